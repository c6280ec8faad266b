"""A fitted trend: daily shares, house effects, draws and chances."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.errors import ForecastError
from forecast.trends.field import REST, Field, find
from forecast.trends.laplace import Diagnostic, Latent
from forecast.trends.models import TrendModel
from forecast.wording import count

FAR = 3  # points between a trend and its polls, on average, that call for a warning
_CHUNK = 64  # days that are turned into shares at once


@dataclass(frozen=True, eq=False, repr=False)
class Trend:
    """Shares are in percent.

    The daily shares are what the average pollster would find. The vote differs from that by an error which
    all polls share, `polling_error` points of a two-way margin: every chance includes it, and so does the
    row of `election_date`.
    """

    name: str
    model: TrendModel
    field: Field
    dates: pd.DatetimeIndex
    latent: Latent
    election_date: dt.date | None
    polling_error: float
    shared_noise: Array  # standard normals, by draw and option

    @property
    def options(self) -> list[str]:
        return self.model.options

    @property
    def diagnostic(self) -> Diagnostic:
        return self.latent.diagnostic

    @property
    def ledger(self) -> pd.DataFrame:
        return self.field.ledger

    @cached_property
    def table(self) -> pd.DataFrame:
        """`date, option, mean, sd, p2.5, p97.5`. An option has zeros on the days on which it did not stand."""
        days = np.arange(len(self.dates))
        parts = [_summary(self._shares(chunk)) for chunk in np.split(days, days[_CHUNK::_CHUNK])]
        if self.election_date:
            parts[-1][-1] = _summary(self.vote.to_numpy()[:, None])[0]
        index = pd.MultiIndex.from_product([self.dates, self.options], names=["date", "option"])
        return pd.DataFrame(
            np.concatenate(parts).reshape(len(index), -1), index, ["mean", "sd", "p2.5", "p97.5"]
        ).reset_index()

    @cached_property
    def house_effects(self) -> pd.DataFrame:
        """The points that each pollster adds to each option, at the shares of the day of its last poll."""
        polls, rows = self.field.polls.groupby("pollster")["end_date"].agg(["size", "max"]), []
        for k, (pollster, n, last) in enumerate(polls.itertuples()):
            day = self.dates.get_indexer([last])
            lean = self._shares(day, self.latent.houses[:, k : k + 1]) - self._shares(day)
            rows += [
                (pollster, n, option, *figures) for option, figures in zip(self.options, _summary(lean)[0], strict=True)
            ]
        return pd.DataFrame(rows, columns=["pollster", "n_polls", "option", "mean", "sd", "p2.5", "p97.5"])

    def draws(self, date: dt.date | str | None = None) -> pd.DataFrame:
        """Posterior draws of the shares on a day, by default the last, without the shared polling error."""
        day = self.dates.get_indexer([pd.Timestamp(date or self.dates[-1])])
        if day[0] < 0:
            raise ForecastError(
                f"The trend runs from {self.dates[0].date()} to {self.dates[-1].date()}. Choose a day in it."
            )
        return pd.DataFrame(self._shares(day)[:, 0], columns=self.options)

    @cached_property
    def vote(self) -> pd.DataFrame:
        """Draws of a vote on the last day: the trend, and the error that all polls share."""
        shares = self.draws().to_numpy()
        # Independent errors in the log shares, sized to give `polling_error` in the margin of an even two-way race.
        sd = self.polling_error / 100 / np.sqrt(np.clip(shares.mean(axis=0) / 100, 0.01, 0.5))
        moved = shares * np.exp(sd * self.shared_noise)
        return pd.DataFrame(100 * moved / moved.sum(axis=1, keepdims=True), columns=self.options)

    def chance_of_lead(self, option: str, over: str | None = None) -> float:
        """The chance that the option gets more votes than another, or by default than every other named one."""
        if self.field.rival and not over:
            raise ForecastError(f"{self.field.rival} could be ahead. Add it to the options, or name one rival.")
        option = find(option, self.options)
        rivals = [find(over, self.options)] if over else [o for o in self.options if o not in (option, REST)]
        return float((self.vote[option] > self.vote[rivals].max(axis=1)).mean())

    def chance_above(self, option: str, threshold: float) -> float:
        """The chance that the option's share of the vote passes a threshold, in percent.

        Those whom the file marks as undecided or not voting cast no vote.
        """
        voting = 1 - self.field.undecided * self.vote.get(REST, 0) / 100
        return float((self.vote[find(option, self.options)] > threshold * voting).mean())

    def standings(self, thresholds: Iterable[float] = ()) -> pd.DataFrame:
        """The last day's shares, largest first, with the chances of leading and of passing each threshold."""
        last = self.table.tail(len(self.options)).drop(columns="date")
        last = last[last["mean"] > 0].sort_values("mean", ascending=False, ignore_index=True)
        named = last["option"][last["option"] != REST]
        above = {f"p_above_{x:g}": named.map(partial(self.chance_above, threshold=x)) for x in thresholds}
        return last.assign(p_lead=np.nan if self.field.rival else named.map(self.chance_of_lead), **above)

    @property
    def notes(self) -> list[str]:
        polls = self.field.polls
        when = f"the election of {self.election_date}" if self.election_date else f"a vote on {self.dates[-1].date()}"
        firms = count(polls["pollster"].nunique(), "pollster")
        return [
            f"The {self.name} model, on {count(len(polls), 'poll')} by {firms} "
            f"that ended from {polls['end_date'].min().date()} to {polls['end_date'].max().date()}.",
            *self.field.notes,
            *self._caveats(),
            f"Chances are for {when}, with an error of {self.polling_error:.1f} points of margin shared by all polls.",
            str(self.diagnostic),
        ]

    def _caveats(self) -> Iterator[str]:
        for option, last in zip(self.options, self.model.lifetime[:, 1], strict=True):
            if np.isfinite(last):
                day = np.datetime64(int(last), "D")
                yield f"{option} is taken to have left the contest: no poll lists it after {day}."
        fitted = self.table.pivot(index="date", columns="option", values="mean").loc[self.field.polls["end_date"]]
        gap = (fitted.set_axis(self.field.shares.index) - self.field.shares).mean().abs()
        if gap.max() > FAR:
            yield (
                f"The trend of {gap.idxmax()} lies {gap.max():.0f} points from its average poll. Either the model's "
                "priors do not suit this contest, or the polls differ much in what they ask."
            )

    def _shares(self, days: Array, plus: Array | float = 0.0) -> Array:
        """By draw, day and option."""
        knot, part = np.divmod(days, self.model.days_per_knot)
        share = (part / self.model.days_per_knot).astype(np.float32)[:, None]
        eta = self.latent.path[:, knot] * (1 - share) + self.latent.path[:, knot + 1] * share + plus
        day = self.dates.to_numpy("datetime64[D]").astype(int)[days, None]
        return 100 * self.model.shares(eta, (self.model.lifetime[:, 0] <= day) & (day <= self.model.lifetime[:, 1]))

    def __repr__(self) -> str:
        return "\n".join([*self.notes, self.standings().to_string(index=False, float_format="{:.2f}".format)])

    def _repr_html_(self) -> str:
        last = self.standings().to_html(index=False, float_format="{:.2f}".format)
        return "".join(f"<p>{escape(note)}</p>" for note in self.notes) + last


def _summary(shares: Array) -> Array:
    """By day and option: the mean, the standard deviation and the ends of the 95% interval."""
    ordered = np.array(shares.transpose(1, 2, 0), order="C")
    ordered.sort()
    ends = ordered[:, :, [round(p * (len(shares) - 1)) for p in (0.025, 0.975)]]
    return np.dstack([ordered.mean(axis=2, dtype=float), ordered.std(axis=2, dtype=float), ends])
