"""Forecasts beside their outcomes, with their scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

import pandas as pd

from backtests.scoring import calibration, hindsight, post_mortem, provenance, verdict
from backtests.scoring.groups import GROUP, is_midterm
from backtests.scoring.metrics import scored
from backtests.scoring.scores import differences, shared, side_by_side, summarise
from backtests.scoring.walks import Walk
from backtests.scoring.wholes import whole_differences, whole_summary, wholes
from forecast.elections.history import History
from forecast.elections.offices import Office
from forecast.elections.provisional import provisional_results
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.notes import Note

_NO_ROWS = pd.DataFrame(columns=["model"])


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """One forecaster's record, and that of its rivals. Each table of scores is computed when it is first asked for.

    Parameters
    ----------
    name
        The forecaster's.
    predictions
        Its forecast of each race at each horizon, beside the outcome.
    history
        The elections that it is judged on.
    rivals
        Other forecasters' tables like `predictions`, by name.
    peers
        The rivals that came in the same file, each of which is also scored on its own races.
    chambers
        Seat totals and chances of control beside what happened, by `model`.
    national
        Forecasts of the national votes beside their results, by `model`.
    joint
        Minus the log density of each election's actual margins taken together, by `model`.
    fits
        The fit that forecast each cycle, where the forecaster is one of this package's models.
    notes
        Sentences that a reader must know. One is added for each election whose results are provisional.
    tournament
        Whether all are scored only on the races that all of them forecast, and each rival is compared with the first.
    on_rivals_days
        More rows like `predictions`, made for the days on which a rival's forecasts end. Only comparisons use them.

    Examples
    --------
    >>> import backtests
    >>> record = backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500)
    >>> list(record.rivals), record.days_out
    (['average'], 0)
    """

    name: str
    predictions: pd.DataFrame
    history: History
    rivals: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    peers: tuple[str, ...] = ()
    chambers: pd.DataFrame = field(default_factory=_NO_ROWS.copy)
    national: pd.DataFrame = field(default_factory=_NO_ROWS.copy)
    joint: pd.DataFrame = field(default_factory=_NO_ROWS.copy)
    fits: Mapping[int, Fit] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    tournament: bool = False
    on_rivals_days: tuple[pd.DataFrame, ...] = ()

    def __post_init__(self) -> None:
        marks = provisional_results(self.predictions) if "provisional" in self.predictions else []
        object.__setattr__(self, "notes", tuple(dict.fromkeys([*marks, *self.notes])))

    @classmethod
    def of(
        cls,
        walks: Mapping[str, Walk],
        history: History,
        *,
        rivals: Mapping[str, pd.DataFrame] | None = None,
        fits: Mapping[int, Fit] | None = None,
        notes: Iterable[str] = (),
        tournament: bool = False,
    ) -> "Evaluation":
        """The record of the first of these backtests, with the others among its rivals."""
        named = {name: walk.named(name) for name, walk in walks.items()}
        (name, first), *others = named.items()
        every = Walk.joined(named.values())
        tables = {**{other: walk.predictions for other, walk in others}, **(rivals or {})}
        return cls(
            name,
            first.predictions,
            history,
            rivals=tables,
            chambers=every.chambers,
            national=every.national,
            joint=every.joint,
            fits=fits or {},
            notes=tuple(notes),
            tournament=tournament,
        )

    @property
    def simulated(self) -> bool:
        return self.history.simulated

    @cached_property
    def offices(self) -> dict[str, Office]:
        """The offices that were forecast. One that only a scored file names has nothing but its label."""
        present = self.predictions["office"].unique()
        unknown = {name: Office(name.capitalize(), name) for name in present if name not in self.history.offices}
        return {name: office for name, office in self.history.offices.items() if name in present} | unknown

    @cached_property
    def rows(self) -> dict[str, pd.DataFrame]:
        """Each forecaster's contested races, with a column for each metric."""
        tables = {name: scored(table) for name, table in {self.name: self.predictions, **self.rivals}.items()}
        tables = dict(zip(tables, shared(list(tables.values())), strict=True)) if self.tournament else tables
        if tables[self.name].empty:
            raise ForecastError(
                "nothing_to_score",
                "No contested race has a result and a forecast by {forecaster}.",
                remedy="Choose other cycles, offices or horizons.",
                forecaster="every model" if self.tournament else self.name,
            )
        return tables

    @cached_property
    def days_out(self) -> int:
        """The horizon nearest to the election. Whatever is said of a single horizon is said of this one."""
        return int(self.rows[self.name]["days_out"].min())

    @cached_property
    def final(self) -> pd.DataFrame:
        """The forecaster's scored races at that horizon."""
        rows = self.rows[self.name]
        return rows[rows["days_out"] == self.days_out]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Mean scores by cycle, office and horizon. Only peers and a tournament's rivals have rows here."""
        tables = {}
        for name in self.rows if self.tournament else [self.name, *self.peers]:
            tables[name] = summarise(self.rows[name])
            if len(totals := self._wholes(name)):
                tables[name] = tables[name].merge(whole_summary(totals), on=GROUP, how="left")
        return self._marked(pd.concat(tables, names=["model"]).reset_index(level=0))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each `model`'s losses less its `baseline`'s, on the forecasts that both made."""
        pairs = [(rival, self.name) if self.tournament else (self.name, rival) for rival in self.rivals]
        tables = {pair: self._differences(*pair) for pair in pairs}
        none = {("", ""): differences(self.final[:0], self.final[:0])} if not pairs else {}
        return self._marked(pd.concat(tables | none, names=["model", "baseline"]).reset_index(level=[0, 1]))

    @cached_property
    def versus(self) -> pd.DataFrame:
        """Brier scores and margin errors beside each rival's, by horizon and office, with what each rests on."""
        return self._marked(side_by_side(self.comparisons))

    @property
    def hindsight(self) -> tuple[Note, ...]:
        """What a backtest of real elections knew that a forecaster of the time did not."""
        ours = bool(self.fits) or self.tournament
        return hindsight.of_backtest(self.history, self.predictions["cycle"].unique()) if ours else ()

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """How often the ranges held the result, by office, horizon and level, beside what chance allows."""
        return self._marked(calibration.coverage_table(self.rows[self.name]))

    @cached_property
    def favourites(self) -> pd.DataFrame:
        """How often favourites won at the nearest horizon, by chance and party, in `all` cycles and in `midterms`."""
        tables = {"all": calibration.favourites(self.final)}
        if 0 < len(midterms := self.final[is_midterm(self.final["cycle"])]) < len(self.final):
            tables["midterms"] = calibration.favourites(midterms)
        return self._marked(pd.concat(tables, names=["cycle"]).reset_index(level=0).assign(days_out=self.days_out))

    @cached_property
    def calibration_line(self) -> pd.DataFrame:
        """The calibration intercept and slope at the nearest horizon, with errors clustered by election."""
        return self._marked(calibration.calibration_line(self.final).assign(days_out=self.days_out))

    @cached_property
    def misses(self) -> pd.DataFrame:
        """The races at the nearest horizon, the biggest misses first."""
        return self._marked(post_mortem.misses(self.final))

    @cached_property
    def error_split(self) -> pd.DataFrame:
        """How much of each election's error at the nearest horizon was national, state and local."""
        return self._marked(post_mortem.error_split(self.final).assign(days_out=self.days_out))

    @property
    def verdict(self) -> list[Note]:
        """The findings in plain sentences, after what must be said of simulated or frozen forecasts."""
        made = [note for note in self.notes if isinstance(note, Note) and note.kind in provenance.KINDS]
        simulated = [verdict.SIMULATED] if self.simulated else []
        return [*simulated, *made, *self.findings(scores=True)]

    def findings(self, *, scores: bool = False) -> list[Note]:
        """The verdict's sentences, which quote Brier scores only if asked to."""
        one_election = self.final["cycle"].nunique() == 1
        headlines = verdict.headline_rows(self.comparisons, tournament=self.tournament)
        return [
            *verdict.on_favourites(self.name, self.final),
            *verdict.on_ranges(self.coverage, self.offices),
            *verdict.on_elections(self.final),
            *(verdict.on_error_split(self.error_split, self.days_out) if one_election else []),
            *verdict.on_rivals(self.rivals, headlines, scores=scores),
            *([] if self.tournament else verdict.on_horizons(self.versus, self.offices)),
        ]

    def own(self, table: pd.DataFrame, *, nearest: bool = False) -> pd.DataFrame:
        """The forecaster's own rows of a table with a `model` column, at every horizon or at the nearest alone."""
        rows = table[table["model"] == self.name]
        return rows[rows["days_out"] == self.days_out] if nearest and len(rows) else rows

    def rows_to_compare(self, model: str) -> pd.DataFrame:
        """A forecaster's scored `rows`, followed by those that were made `on_rivals_days`."""
        return pd.concat([self.rows[model], *map(scored, self.on_rivals_days)], ignore_index=True)

    def _differences(self, model: str, baseline: str) -> pd.DataFrame:
        by_race = differences(self.rows_to_compare(model), self.rows[baseline])
        ours, theirs = self._wholes(model), self._wholes(baseline)
        return pd.concat([by_race, whole_differences(ours, theirs)]) if len(ours) and len(theirs) else by_race

    def _wholes(self, name: str) -> pd.DataFrame:
        return wholes(*(table[table["model"] == name] for table in (self.chambers, self.joint)))

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return (table.assign(simulated=True) if self.simulated else table).reset_index(drop=True)

    def __repr__(self) -> str:
        return "\n".join(self.verdict)

    def _repr_html_(self) -> str:
        overall = self.scores.query("cycle == 'all' and office == 'all'").iloc[:, :15]
        return "".join(f"<p>{escape(line)}</p>" for line in self.verdict) + overall.round(4).to_html(index=False)
