"""A forecast: the tables that a snapshot and a fit give."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.offices import generic_id
from forecast.errors import ForecastError
from forecast.folders import write_files
from forecast.models.fit import Fit
from forecast.models.solution import Solution
from forecast.notes import Note
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.results import night, what_if
from forecast.results.chambers import chamber_table, chambers
from forecast.results.control import combinations, control, drawn_outcomes, vice_president
from forecast.results.draws import Draws, draw
from forecast.results.evidence import evidence, read_night
from forecast.results.fates import fates
from forecast.results.joint_errors import joint_errors
from forecast.results.latent import Latent
from forecast.results.notes import notes
from forecast.results.odds import Odds, margin_columns, odds, race_table
from forecast.results.popular_vote import popular_vote
from forecast.results.saved import saved_files
from forecast.results.simulation import Simulation
from forecast.results.updating import Update, Updated, updated

DRAWS = 40_000
# Where a snapshot was read from files as of its day: what they give as of another, or None if that is not known.
Reread = Callable[[dt.date], Snapshot | None]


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
    margins: Mapping[str, float] = field(default_factory=dict)
    returns: pd.DataFrame | None = None
    returns_notes: tuple[Note, ...] = ()
    reread: Reread | None = None

    @property
    def conditional(self) -> bool:
        """Whether it has returns, or given winners or margins."""
        return bool(self.winners or self.margins) or self.returns is not None

    @property
    def eve(self) -> "Forecast":
        """The same forecast with no returns, and no given winners or margins."""
        return self._eve if self.conditional else self

    @cached_property
    def _eve(self) -> "Forecast":
        return replace(self, winners={}, margins={}, returns=None, returns_notes=())

    def _knowing(self, **known: Any) -> "Forecast":
        """A copy with other conditions, which shares this one's posterior."""
        other = replace(self, **known)
        vars(other)["_eve"] = self.eve
        return other

    @cached_property
    def posterior(self) -> Solution:
        return self.eve.posterior if self.conditional else self.fit.solve(self.snapshot)

    @cached_property
    def odds(self) -> Odds:
        return self.eve.odds if self.conditional else odds(self.snapshot, self.fit, self.posterior)

    @cached_property
    def _latent(self) -> Latent:
        if self.conditional:
            return self.eve._latent
        return Latent(self.posterior, joint_errors(self.fit, self.posterior), self.fit.cubic)

    @cached_property
    def _evidence(self) -> pd.DataFrame:
        return evidence(self.returns, self.winners, self.margins)

    @cached_property
    def _update(self) -> Updated:
        return updated(self._latent, self.odds, self._evidence)

    @property
    def _weights(self) -> pd.Series:
        return pd.Series(self._update.weight, self.posterior.known.ids)

    @cached_property
    def simulation(self) -> Simulation:
        """What the draws are made from."""
        if not self.conditional:
            chances, update, races = self.odds, Update.none(self._latent), self.snapshot.races
        else:
            chances, update = self._update.odds, self._update
            races = night.with_unopposed(self.snapshot.races, self._evidence)
        return Simulation(races, chances, self._latent, update, self.seed)

    @cached_property
    def draws(self) -> Draws:
        """The simulated elections. Every one has the returns and the given results, if there are any."""
        return draw(self.simulation, self.n_draws)

    @cached_property
    def all_races(self) -> pd.DataFrame:
        """Each race's chances and margin, in every office."""
        if not self.conditional:
            return self._marked(race_table(self.snapshot, self.fit, self.posterior, self.odds))
        table = race_table(self.snapshot, self.fit, self.posterior, self._update.odds)
        return self._marked(night.revised(table, self._update, self._evidence, lambda: self.draws))

    @cached_property
    def races(self) -> pd.DataFrame:
        """The same, in the offices that are shown."""
        return self.all_races[self.all_races["office"].isin(self.offices)].reset_index(drop=True)

    @cached_property
    def chambers(self) -> pd.DataFrame:
        """Seat totals and control, for each office in which the model forecasts every race."""
        whole = set(self.offices) - self.draws.incomplete_offices
        return self._marked(chamber_table(self.snapshot, self.draws, self._control, whole))

    @cached_property
    def _control(self) -> dict[str, Array]:
        return control(self.snapshot, *drawn_outcomes(self.snapshot, self.draws))

    @property
    def vice_president(self) -> Array:
        """The party that breaks the Senate's ties in each draw, where the sitting vice-president will not."""
        return vice_president(self.snapshot, *drawn_outcomes(self.snapshot, self.draws))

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
    def night(self) -> pd.DataFrame:
        """Each shown race's `status` (unopposed, called, counting or open), its returns, and the eve's forecast."""
        return self._marked(self._progress[self._progress["office"].isin(self.offices)].reset_index(drop=True))

    @cached_property
    def _progress(self) -> pd.DataFrame:
        return night.progress(self.snapshot, self.all_races, self.eve.all_races, self._evidence, self._weights)

    @cached_property
    def polls(self) -> pd.DataFrame:
        """Each input row, with its fate in this forecast, the reason, and its weight."""
        return self._marked(fates(self.snapshot, self.fit.model, self.posterior.known, self.odds.poll_weight))

    @cached_property
    def nations(self) -> pd.DataFrame:
        """The national House vote, and the popular vote for president."""
        solved, margins = self.posterior, self.posterior.known.margins
        shown = (margins.race_id == generic_id(self.snapshot.cycle)) | (margins.national & margins.is_race)
        every = self._update.columns() if self.conditional else margin_columns(solved.mean, solved.sd, self.fit.cubic)
        columns = {name: column[shown] for name, column in every.items()}
        return self._marked(pd.DataFrame({"race_id": margins.race_id[shown], **columns, "kurtosis": self.fit.kurtosis}))

    @property
    def national(self) -> tuple[float, float]:
        """The mean and standard deviation of the national House margin."""
        vote = self.nations.set_index("race_id").loc[generic_id(self.snapshot.cycle)]
        return float(vote["margin_mean"]), float(vote["margin_sd"])

    def log_density(self, margins: pd.Series) -> float:
        """The log of the joint density of these margins, by race id, without sums and unforecast races."""
        return self._latent.log_density(margins.reindex(self.posterior.known.ids).to_numpy(float))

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
        said = list(notes(self.snapshot, self.fit, self.posterior, self.odds.poll_weight, self.offices))
        if self.returns is not None:
            expected = pd.Series(self.posterior.mean, self.posterior.known.ids)
            said += self.returns_notes
            said += night.notes(self.eve.all_races, self._progress, self._evidence, self._weights, expected)
        return [*said, *what_if.notes(self.poll_shift, self.winners, self.margins, self.eve.all_races)]

    def given(self, winners: Mapping[str, str | float]) -> "Forecast":
        """The forecast on condition that these races have these winners, or these margins.

        Parameters
        ----------
        winners : DEM, REP or OTHER, or a margin such as `"D+5"` or `-2.5`, by each race's id or name.

        Examples
        --------
        >>> import forecast
        >>> result = forecast.run("polls.csv", cycle=2028, as_of="2028-10-31", draws=2000)
        >>> chambers = result.given({"2028-senate-NC": "DEM", "2028-senate-PA": "D+5"}).chambers
        """
        if not winners:
            return self
        won, margins = what_if.checked(
            winners, self.snapshot, self.eve.all_races, self.eve.nations, set(self.eve.races["race_id"])
        )
        return self._knowing(
            winners={race: caucus for race, caucus in self.winners.items() if race not in margins} | won,
            margins={race: points for race, points in self.margins.items() if race not in won} | margins,
        )

    def with_returns(self, returns: Source, *, hints: Hints = NO_HINTS) -> "Forecast":
        """The forecast on election night, from what is known so far.

        Parameters
        ----------
        returns : a results file or DataFrame, which replaces any earlier one. A race may have only a `winner`,
            a final `margin`, a count with its percentage `reported`, or a `margin` with its `margin_sd`.
        hints : what the file leaves unsaid, which `forecast.run` takes from `columns`, `state` and `offices`.

        Examples
        --------
        >>> import forecast, pandas as pd
        >>> eve = forecast.run("polls.csv", cycle=2028, as_of="2028-11-07", draws=2000)
        >>> count = pd.DataFrame({"race_id": ["2028-senate-NC"], "margin": [2.5], "reported": [60]})
        >>> eve.with_returns(count).night.query("status == 'counting'")["race_id"].tolist()
        ['2028-senate-NC']
        """
        table, said = read_night(returns, self.snapshot, self.eve.all_races, hints)
        return self._knowing(returns=table, returns_notes=said)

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

    def save(self, folder: str | Path, *, overwrite: bool = False) -> None:
        """Keeps the forecast as plain data, which `forecast.load` opens.

        Parameters
        ----------
        folder : where to keep it. An earlier `save` there is replaced, unless its files have changed since.
        overwrite : replaces the files whoever wrote them.

        Examples
        --------
        >>> import forecast
        >>> forecast.run(cycle=2028, as_of="2028-10-01", offices="senate", draws=2000).save("kept")
        """
        write_files(Path(folder), saved_files(self), writer="Forecast.save", overwrite=overwrite)

    @property
    def marks(self) -> dict[str, Any]:
        """The columns by which each of its tables says that it is `simulated`, a `what_if`, or made `after_returns`."""
        marks = {"simulated": self.simulated, "what_if": what_if.label(self.poll_shift, self.winners, self.margins)}
        marks["after_returns"] = self.returns is not None
        return {name: mark for name, mark in marks.items() if mark}

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(**self.marks)

    def __repr__(self) -> str:
        return "\n".join([*self.notes, self.chambers.to_string(index=False, float_format="{:.3f}".format)])

    def _repr_html_(self) -> str:
        closest = self.races.sort_values("p_dem", key=lambda p: (p - 0.5).abs()).head(10).iloc[:, :10]
        tables = (table.to_html(index=False, float_format="{:.3f}".format) for table in (self.chambers, closest))
        return "".join([*(f"<p>{escape(note)}</p>" for note in self.notes), *tables])
