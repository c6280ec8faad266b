"""A forecast: the tables that a snapshot and a fit give."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape

import numpy as np
import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.election import Snapshot
from forecast.elections.offices import OFFICES
from forecast.engine.posterior import Posterior
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.results import what_if
from forecast.results.chambers import chamber_table
from forecast.results.correlation import correlation
from forecast.results.draws import Draws, draw
from forecast.results.fates import fates
from forecast.results.notes import notes
from forecast.results.odds import Odds, odds, race_table, solve

DRAWS = 40_000
MOST_DRAWS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Forecast:
    """One election as of one day. Each table is computed when it is first asked for.

    `offices` only chooses the rows to show: the polls of the other offices still inform them.
    """

    snapshot: Snapshot
    fit: Fit
    offices: tuple[str, ...] = tuple(OFFICES)
    n_draws: int = DRAWS
    seed: int = 0
    winners: Mapping[str, str] = field(default_factory=dict)
    poll_shift: float = 0.0

    @cached_property
    def posterior(self) -> Posterior:
        return solve(self.snapshot, self.fit)

    @cached_property
    def odds(self) -> Odds:
        return odds(self.snapshot, self.fit, self.posterior)

    @cached_property
    def draws(self) -> Draws:
        """The draws that meet the conditions, if there are any."""
        together = correlation(self.fit.model, self.posterior)
        every = draw(self.snapshot.races, self.odds, together, self.fit.cubic, n=self.n_draws, seed=self.seed)
        return what_if.meeting(every, self.winners) if self.winners else every

    @cached_property
    def races(self) -> pd.DataFrame:
        table = race_table(self.snapshot, self.fit, self.posterior, self.odds)
        if self.winners:
            table = what_if.recounted(table, self.draws, self.winners)
        return self._marked(table[table["office"].isin(self.offices)].reset_index(drop=True))

    @cached_property
    def chambers(self) -> pd.DataFrame:
        """Seat totals, for each office in which the model forecasts every race."""
        incomplete = set(self.posterior.known.races.office[np.isnan(self.odds.mean)])
        return self._marked(chamber_table(self.snapshot, self.draws, set(self.offices) - incomplete))

    @cached_property
    def polls(self) -> pd.DataFrame:
        """Each input row, with its fate in this forecast and the reason."""
        return self._marked(fates(self.snapshot, self.fit.model, self.posterior.known))

    @property
    def national(self) -> tuple[float, float]:
        """The mean and standard deviation of the national House margin."""
        return float(self.posterior.mean[-1]), float(self.posterior.sd[-1])

    @property
    def simulated(self) -> bool:
        return self.snapshot.simulated or self.fit.simulated

    @property
    def notes(self) -> list[str]:
        """What a reader must know about this forecast, in sentences."""
        return notes(self)

    def given(self, winners: Mapping[str, str]) -> "Forecast":
        """The forecast on condition that these caucuses win these races: `{"2022-senate-PA": "DEM"}`."""
        if not winners:
            return self
        return replace(self, winners={**self.winners, **what_if.checked(winners, self.snapshot)})

    def shifted(self, points: float) -> "Forecast":
        """The forecast if every poll were `points` better for the Democrats; negative is for the Republicans."""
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
    snapshot: Snapshot, fit: Fit, *, offices: Iterable[str] = (), draws: int = DRAWS, seed: int = 0
) -> Forecast:
    """The forecast of an election from what was public on one day, by a fit on earlier elections."""
    chosen = tuple(offices) or tuple(OFFICES)
    if unknown := set(chosen) - set(OFFICES):
        raise ForecastError(f"There is no office {unknown.pop()!r}. Choose from: {', '.join(OFFICES)}.")
    if not 100 <= draws <= MOST_DRAWS:
        raise ForecastError(f"{draws:,} draws were asked for. Choose from 100 to {MOST_DRAWS:,}.")
    if snapshot.as_of <= (seen := election_day(fit.through)) and fit.through < snapshot.cycle:
        raise ForecastError(f"The model is fitted on the election of {seen}. Choose an as-of date after it.")
    forecast = Forecast(snapshot, fit, chosen, draws, seed)
    _ = forecast.posterior  # so that a fit which cannot be used is refused here
    return forecast
