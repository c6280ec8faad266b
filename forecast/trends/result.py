"""A fitted trend: daily shares, house effects, draws and chances."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property, partial
from html import escape

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.election import Day, as_date
from forecast.errors import ForecastError
from forecast.notes import Audience, Note
from forecast.readers.arguments import Numbers, as_numbers
from forecast.trends import notes
from forecast.trends.approval import NET
from forecast.trends.diagnostic import Diagnostic
from forecast.trends.field import REST, Field, find
from forecast.trends.projection import reshuffled
from forecast.trends.shares import SUMMARY, ShareDraws, summary


@dataclass(frozen=True, eq=False, repr=False)
class Trend:
    """A poll average, as `forecast.trend` returns it. Shares are in percent.

    The daily shares are what the average pollster would find. The vote differs from that by an error which
    all polls share, `polling_error` points of a two-way margin: every chance includes it, and so does the
    row of `election_date`.

    Examples
    --------
    >>> import pandas as pd
    >>> from forecast import trend
    >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
    >>> trend(polls).options
    ['Blue', 'Red', 'Other']
    """

    name: str  # the model's
    title: str  # the user's name for the contest, if any
    field: Field
    dates: pd.DatetimeIndex
    shares: ShareDraws
    election_date: dt.date | None
    polling_error: float
    seed: int
    order: Array  # shuffles the draws, so that any few of them are a fair sample

    @property
    def options(self) -> list[str]:
        """The candidates or parties, and `Other` for the rest."""
        return self.shares.model.options

    @property
    def diagnostic(self) -> Diagnostic:
        """How good the approximation is."""
        return self.shares.latent.diagnostic

    @property
    def last_polled(self) -> dt.date:
        """The last day of polling."""
        return self.field.polls["end_date"].max().date()

    @property
    def weights(self) -> pd.Series:
        """By `poll_id`: 1 for a poll in good standing, and less for one that is far from the others."""
        return pd.Series(self.shares.latent.weights, self.field.polls.index)

    @cached_property
    def ledger(self) -> pd.DataFrame:
        """Each input row with its fate and the reason, and its poll's `weight` if it is used."""
        rows = self.field.ledger
        weight = rows["poll_id"].map(self.weights).where(rows["fate"] == "used")
        return rows.drop(columns="kind").assign(weight=weight, kind=rows["kind"])

    @cached_property
    def table(self) -> pd.DataFrame:
        """`date, option, mean, sd, p2.5, p97.5, p10, p90`. An option has zeros on the days when it did not stand.

        Polls of approval also give each day's `net`, with `net_sd`, `net_p2.5` and so on.
        """
        figures = self.shares.daily(len(self.dates))
        if self.election_date:
            figures[-1] = summary(self.vote.to_numpy().T)
        index = pd.MultiIndex.from_product([self.dates, self.options], names=["date", "option"])
        table = pd.DataFrame(figures.reshape(len(index), -1), index, SUMMARY).reset_index()
        if self.net is None:
            return table
        return table.join(self.net.set_index("date").add_prefix("net_").rename(columns={"net_mean": "net"}), on="date")

    @cached_property
    def net(self) -> pd.DataFrame | None:
        """Approval less disapproval, in points: `date, mean, sd, p2.5, p97.5, p10, p90`. None for an election."""
        if len(set(self.field.approval) & set(self.options)) < 2:
            return None
        figures = self.shares.daily_lead(len(self.dates), *map(self.options.index, self.field.approval))
        return pd.DataFrame(figures, self.dates.rename("date"), SUMMARY).reset_index()

    @cached_property
    def house_effects(self) -> pd.DataFrame:
        """The points that each pollster adds to each option, at the shares of the day of its last poll."""
        pollsters, draws = self._house_draws()
        rows = pollsters.merge(pd.DataFrame({"option": self.options}), how="cross")
        return rows.join(pd.DataFrame(summary(draws).reshape(len(rows), -1), columns=SUMMARY))

    def net_leans(self, option: str, over: str) -> pd.DataFrame:
        """The points that each pollster adds to one option's lead over another, against the average pollster.

        Parameters
        ----------
        option, over : str
            A positive lean favours `option`.

        Examples
        --------
        >>> import pandas as pd
        >>> from forecast import trend
        >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": [52, 46], "Blue": 40})
        >>> (trend(polls).net_leans("Red", "Blue")["mean"] > 0).tolist()
        [True, False]
        """
        pollsters, draws = self._house_draws()
        first, second = (self.options.index(find(name, self.options)) for name in (option, over))
        return pollsters.join(pd.DataFrame(summary(draws[:, first] - draws[:, second]), columns=SUMMARY))

    def draws(self, date: Day | None = None) -> pd.DataFrame:
        """Posterior draws of the shares on a day, without the shared polling error.

        Parameters
        ----------
        date : date or str, optional
            By default the trend's last day.

        Examples
        --------
        >>> import pandas as pd
        >>> from forecast import trend
        >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
        >>> trend(polls).draws("2028-05-01").shape
        (4000, 3)
        """
        first, last = self.dates[0].date(), self.dates[-1].date()
        day = last if date is None else as_date(date)
        if not first <= day <= last:
            raise ForecastError(
                "day_outside_trend",
                "The trend runs from {first} to {last}.",
                remedy="Choose a day in it.",
                first=first,
                last=last,
            )
        return pd.DataFrame(self.shares.on(np.array([(day - first).days]))[0].T[self.order], columns=self.options)

    @cached_property
    def vote(self) -> pd.DataFrame:
        """Draws of a vote on the last day: the trend, and the error that all polls share."""
        shares = self.draws().to_numpy(float).T / 100
        # The margin of an even two-way race then has a variance of spread / (1 + spread).
        spread = np.full((1, 1), 1 / ((100 / self.polling_error) ** 2 - 1))
        moved = reshuffled(shares, spread, np.random.default_rng([self.seed, 1]))
        return pd.DataFrame(100 * moved[0].T, columns=self.options)

    def chance_of_lead(self, option: str, over: str | None = None) -> float:
        """The chance that an option gets more votes than another, on the last day.

        Parameters
        ----------
        option : str
            A name in any letter case, or a candidate's surname.
        over : str, optional
            By default, every other named option.

        Examples
        --------
        >>> import pandas as pd
        >>> from forecast import trend
        >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
        >>> trend(polls).chance_of_lead("Red", over="Blue") > 0.9
        True
        """
        if self.field.rival and not over:
            raise ForecastError(
                "hidden_rival",
                "{rival} could be ahead.",
                remedy="Add it to the options, or name one rival.",
                rival=self.field.rival,
            )
        option = find(option, self.options)
        rivals = [find(over, self.options)] if over else [o for o in self.options if o not in (option, REST)]
        if not rivals:
            raise ForecastError(
                "one_option",
                "{option} is the only option shown.",
                remedy="Add its rivals to the options.",
                option=option,
            )
        return float((self.vote[option] > self.vote[rivals].max(axis=1)).mean())

    def chance_above(self, option: str, threshold: float) -> float:
        """The chance that an option's share of the vote passes a threshold, on the last day.

        Parameters
        ----------
        option : str
            A name in any letter case, or a candidate's surname.
        threshold : float
            In percent. Those whom the file marks as undecided or not voting cast no vote.

        Examples
        --------
        >>> import pandas as pd
        >>> from forecast import trend
        >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
        >>> round(trend(polls).chance_above("Red", 50), 1)
        0.5
        """
        voting = 1 - self.field.undecided * self.vote.get(REST, 0) / 100
        return float((self.vote[find(option, self.options)] > threshold * voting).mean())

    def standings(self, thresholds: Numbers = ()) -> pd.DataFrame:
        """The last day's shares, largest first, with the chances of leading and of passing each threshold.

        Approval has a first row for net approval, and no chance of leading.

        Parameters
        ----------
        thresholds : float or list of float
            In percent. Each adds a column such as `p_above_5`.

        Examples
        --------
        >>> import pandas as pd
        >>> from forecast import trend
        >>> polls = pd.DataFrame({"pollster": ["Alder", "Birch"], "date": "2028-05-01", "Red": 50, "Blue": 40})
        >>> trend(polls).standings(5)["option"].tolist()
        ['Red', 'Blue', 'Other']
        """
        last = self.table.tail(len(self.options))[["option", *SUMMARY]]
        last = last[last["mean"] > 0].sort_values("mean", ascending=False, ignore_index=True)
        named = last["option"][last["option"] != REST]
        above = {f"p_above_{x:g}": named.map(partial(self.chance_above, threshold=x)) for x in as_numbers(thresholds)}
        if self.field.approval:
            net = [] if self.net is None else [self.net.tail(1).assign(option=NET)[last.columns]]
            return pd.concat([*net, last.assign(**above)], ignore_index=True)
        contested = len(named) > 1 and not self.field.rival
        return last.assign(p_lead=named.map(self.chance_of_lead) if contested else np.nan, **above)

    @property
    def caveats(self) -> list[Note]:
        """Notes on how the polls were read, which are down-weighted, and where the trend does not suit them."""
        return [
            *self.field.notes,
            *notes.outliers(self.field, self.weights),
            *notes.departures(self.shares.model),
            *notes.strays(self.field, self.weights, self.table),
        ]

    @property
    def notes(self) -> list[Note]:
        """All that a reader of the figures should be told."""
        polls = self.field.polls
        summary = Note(
            "trend",
            "The {model} model, on {n:#poll} by {firms:#pollster} that ended from {first} to {last}.",
            audience=Audience.READER,
            model=self.name,
            n=len(polls),
            firms=polls["pollster"].nunique(),
            first=self.dates[0].date(),
            last=self.last_polled,
        )
        chances = Note(
            "chances_for",
            "Chances are for {vote} {day}, with an error of {error:.1f} points of margin shared by all polls.",
            audience=Audience.READER,
            vote="the election of" if self.election_date else "a vote on",
            day=self.election_date or self.dates[-1].date(),
            error=self.polling_error,
        )
        if self.field.approval:
            template = "The ranges are for what the average pollster would find. All the polls could be off together."
            chances = Note("ranges_for", template, audience=Audience.READER)
        return [summary, *self.caveats, chances, self.diagnostic.note]

    def _house_draws(self) -> tuple[pd.DataFrame, Array]:
        polls = self.field.polls.groupby("pollster", as_index=False)["end_date"].agg(n_polls="size", last="max")
        return polls.drop(columns="last"), self.shares.house_effects(self.dates.get_indexer(polls["last"]))

    def __repr__(self) -> str:
        return "\n".join([*self.notes, self.standings().to_string(index=False, float_format="{:.2f}".format)])

    def _repr_html_(self) -> str:
        last = self.standings().to_html(index=False, float_format="{:.2f}".format)
        return "".join(f"<p>{escape(note)}</p>" for note in self.notes) + last
