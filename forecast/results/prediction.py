"""A forecast: the tables that a snapshot and a fit give."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.offices import generic_id
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.solution import Solution
from forecast.notes import Note
from forecast.results import what_if
from forecast.results.chambers import chamber_table, chambers, combinations, control, drawn_totals, vice_president
from forecast.results.draws import Draws, draw
from forecast.results.fates import fates
from forecast.results.joint_errors import JointErrors, joint_errors
from forecast.results.notes import notes
from forecast.results.odds import Odds, margin_columns, odds, race_table
from forecast.results.popular_vote import popular_vote
from forecast.results.simulation import Simulation

DRAWS = 40_000
MOST_DRAWS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Forecast:
    """One election as of one day. Each table is computed when it is first asked for.

    `offices` only chooses the rows to show: the polls of the other offices still inform them.

    Examples
    --------
    >>> import forecast
    >>> result = forecast.run(cycle=2028, as_of="2028-10-01", offices="president", draws=2000)
    >>> int(result.chambers.loc[0, "seats"]), len(result.given({"2028-president-PA": "DEM"}).races)
    (538, 57)
    """

    snapshot: Snapshot
    fit: Fit
    offices: tuple[str, ...]
    n_draws: int = DRAWS
    seed: int = 0
    winners: Mapping[str, str] = field(default_factory=dict)
    poll_shift: float = 0.0

    @cached_property
    def posterior(self) -> Solution:
        return self.fit.solve(self.snapshot)

    @cached_property
    def odds(self) -> Odds:
        return odds(self.snapshot, self.fit, self.posterior)

    @cached_property
    def _errors(self) -> JointErrors:
        return joint_errors(self.fit, self.posterior)

    @cached_property
    def draws(self) -> Draws:
        """The draws that meet the conditions, if there are any."""
        n = len(self.posterior.known.races)
        weights = self.posterior.known.weights[:n][:, :n]
        every = draw(
            Simulation(self.snapshot.races, self.odds, self._errors, weights, self.fit.cubic, self.seed), self.n_draws
        )
        return what_if.meeting(every, self.winners) if self.winners else every

    @cached_property
    def all_races(self) -> pd.DataFrame:
        """Each race's chances and margin, in every office."""
        table = race_table(self.snapshot, self.fit, self.posterior, self.odds)
        return self._marked(what_if.recounted(table, self.draws, self.winners) if self.winners else table)

    @cached_property
    def races(self) -> pd.DataFrame:
        """The same, in the offices that are shown."""
        return self.all_races[self.all_races["office"].isin(self.offices)].reset_index(drop=True)

    @cached_property
    def chambers(self) -> pd.DataFrame:
        """Seat totals and control, for each office in which the model forecasts every race."""
        incomplete = set(self.posterior.known.races.office[np.isnan(self.odds.mean)])
        return self._marked(chamber_table(self.snapshot, self.draws, self._control, set(self.offices) - incomplete))

    @cached_property
    def _control(self) -> dict[str, Array]:
        return control(self.snapshot, *drawn_totals(self.snapshot, self.draws))

    @property
    def vice_president(self) -> Array:
        """The party that breaks the Senate's ties in each draw, where the sitting vice-president will not."""
        return vice_president(self.snapshot, *drawn_totals(self.snapshot, self.draws))

    def winners_of(self, office: str) -> Array:
        """Who controls a chamber in each draw: 1 the Democrats, -1 the Republicans and 0 neither."""
        if office not in self._control:
            raise ForecastError(
                "no_control",
                "Control of {office!r} is not forecast: that needs a chamber whose every seat is forecast, or is one "
                "of the --holdovers.",
                office=office,
            )
        return self._control[office]

    @cached_property
    def control(self) -> pd.DataFrame:
        """The chance `p` of each combination of the presidency and the chambers whose every seat is accounted for."""
        return self._marked(combinations({name: won for name, won in self._control.items() if name in self.offices}))

    @cached_property
    def popular_vote(self) -> pd.Series | None:
        """The president's national vote, and the chances of winning it and losing. None if that is not forecast."""
        return popular_vote(self.snapshot, self.races, self.draws, self._control)

    @cached_property
    def polls(self) -> pd.DataFrame:
        """Each input row, with its fate in this forecast, the reason, and its weight."""
        return self._marked(fates(self.snapshot, self.fit.model, self.posterior.known, self.odds.trust))

    @cached_property
    def nations(self) -> pd.DataFrame:
        """The national House vote, and the popular vote for president, with no given winners."""
        solved, margins = self.posterior, self.posterior.known.margins
        shown = (margins.race_id == generic_id(self.snapshot.cycle)) | (margins.national & margins.is_race)
        columns = margin_columns(solved.mean[shown], solved.sd[shown], self.fit.cubic)
        return self._marked(pd.DataFrame({"race_id": margins.race_id[shown], **columns, "kurtosis": self.fit.kurtosis}))

    @property
    def national(self) -> tuple[float, float]:
        """The mean and standard deviation of the national House margin."""
        place = self.posterior.known.ids.get_loc(generic_id(self.snapshot.cycle))
        return float(self.posterior.mean[place]), float(self.posterior.sd[place])

    def log_density(self, margins: pd.Series) -> float:
        """The log of the joint density of these margins, by race id, without sums and unforecast races."""
        solved, cubic, places = self.posterior, self.fit.cubic, self._errors.places
        actual = margins.reindex(solved.known.ids[places]).to_numpy(float)
        chosen = np.flatnonzero(~np.isnan(actual))
        if not len(chosen):
            return np.nan
        sd = solved.sd[places[chosen]]
        error = (actual[chosen] - solved.mean[places[chosen]]) / sd
        return float((cubic.log_density(error) - np.log(sd)).sum()) + self._errors.log_copula(
            chosen, cubic.inverse(error)
        )

    def to_xarray(self) -> Any:
        """The draws as an xarray dataset that ArviZ opens. It needs the `arviz` extra."""
        from forecast.results.dataset import dataset

        counted = {name: chambers(self.snapshot)[name] for name in self.chambers["office"]}
        about = {"cycle": self.snapshot.cycle, "as_of": str(self.snapshot.as_of), "model": self.fit.model.name}
        return dataset(
            self.draws,
            counted,
            {**about, "seed": self.seed, "simulated": int(self.simulated), "notes": "\n".join(self.notes)},
        )

    @property
    def simulated(self) -> bool:
        return self.snapshot.simulated or self.fit.simulated

    @property
    def notes(self) -> list[Note]:
        """What to know about this forecast. Each sentence is a `Note`, with a `kind`, an `audience` and `values`."""
        kept = len(self.draws) if self.winners else self.n_draws
        what_ifs = what_if.notes(self.poll_shift, self.winners, kept, self.n_draws)
        return [*notes(self.snapshot, self.fit, self.posterior, self.odds.trust, self.offices), *what_ifs]

    def given(self, winners: Mapping[str, str]) -> "Forecast":
        """The forecast on condition that these caucuses win these races.

        Parameters
        ----------
        winners : DEM, REP or OTHER, by each race's id or name.

        Examples
        --------
        >>> import forecast
        >>> result = forecast.run("polls.csv", cycle=2028, as_of="2028-10-31", draws=2000)
        >>> chambers = result.given({"2028-senate-NC": "DEM"}).chambers
        """
        if not winners:
            return self
        return replace(self, winners={**self.winners, **what_if.checked(winners, self.snapshot)})

    def shifted(self, points: float) -> "Forecast":
        """The forecast if every poll were better for one side.

        Parameters
        ----------
        points : how much better for the Democrats. A negative number is better for the Republicans.

        Examples
        --------
        >>> import forecast
        >>> races = forecast.run("polls.csv", cycle=2028, as_of="2028-10-31").shifted(-3).races
        """
        if not points:
            return self
        return replace(self, snapshot=what_if.shifted(self.snapshot, points), poll_shift=self.poll_shift + points)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(simulated=True) if self.simulated else table

    def __repr__(self) -> str:
        return "\n".join([*self.notes, self.chambers.to_string(index=False, float_format="{:.3f}".format)])

    def _repr_html_(self) -> str:
        closest = self.races.sort_values("p_dem", key=lambda p: (p - 0.5).abs()).head(10).iloc[:, :10]
        tables = (table.to_html(index=False, float_format="{:.3f}".format) for table in (self.chambers, closest))
        return "".join([*(f"<p>{escape(note)}</p>" for note in self.notes), *tables])


def predict(
    snapshot: Snapshot, fit: Fit, *, offices: Iterable[str] | str = (), draws: int = DRAWS, seed: int = 0
) -> Forecast:
    """The forecast of an election from what was public on one day, by a fit on earlier elections.

    Parameters
    ----------
    snapshot : the election as of that day, from `Election.as_of`.
    fit : from `fit_model`, `load_fit` or `shipped_fit`.
    offices : the offices to show; by default all.
    draws, seed : how many elections to simulate, and the seed that makes them repeatable.

    Examples
    --------
    >>> from forecast import fit_model, load_model
    >>> from historical_data import simulated_history
    >>> *past, election = simulated_history([2020, 2022], house_seats=20)
    >>> result = predict(election.as_of("2022-10-01"), fit_model(load_model("standard"), past), offices="house")
    >>> len(result.races)
    20
    """
    chosen = ((offices,) if isinstance(offices, str) else tuple(offices)) or tuple(snapshot.offices)
    if unknown := set(chosen) - set(snapshot.offices):
        raise ForecastError(
            "unknown_office",
            "There is no office {office!r}.",
            remedy="Choose from: {choices}.",
            office=unknown.pop(),
            choices=list(snapshot.offices),
        )
    if not 100 <= draws <= MOST_DRAWS:
        raise ForecastError(
            "bad_draws",
            "{draws:,} draws were asked for.",
            remedy="Choose from 100 to {most_draws:,}.",
            draws=draws,
            most_draws=MOST_DRAWS,
        )
    if seed < 0:
        raise ForecastError("bad_seed", "The seed is {seed}.", remedy="Give a whole number from 0 up.", seed=seed)
    if snapshot.as_of <= fit.seen_until and fit.through < snapshot.cycle:
        raise ForecastError(
            "fit_has_seen",
            "The model is fitted on the election of {through}, with figures up to {seen_until}.",
            remedy="Choose an as-of date after it.",
            through=fit.through,
            seen_until=fit.seen_until,
        )
    forecast = Forecast(snapshot, fit, chosen, int(draws), int(seed))
    _ = forecast.posterior  # so that a fit which cannot be used is refused here
    return forecast
