"""Forecasts beside their outcomes, with their scores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

import pandas as pd

from backtests.scoring.calibration import coverage_table
from backtests.scoring.groups import GROUP
from backtests.scoring.metrics import scored
from backtests.scoring.scores import differences, shared, summarise
from backtests.scoring.verdict import verdict
from backtests.scoring.wholes import whole_differences, whole_summary, wholes
from backtests.walk_forward import Walk
from forecast.elections.history import History
from forecast.models.fit import Fit

_NO_MODEL = pd.DataFrame(columns=["model"])
_NO_SPREAD = pd.DataFrame(columns=["cycle", "office", "days_out", "level", "variance"])


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """One forecaster's record, and that of its `rivals`, each a table like `predictions`.

    `chambers` has the seat totals of all that forecast them, by `model`. `fits` has the fit that forecast
    each cycle, where the forecaster is one of this package's models. In a `tournament` every forecaster is
    scored only on the races that all of them forecast, and each rival is compared with the first.
    """

    name: str
    predictions: pd.DataFrame
    rivals: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    chambers: pd.DataFrame = field(default_factory=_NO_MODEL.copy)
    spread: pd.DataFrame = field(default_factory=_NO_SPREAD.copy)
    national: pd.DataFrame = field(default_factory=_NO_MODEL.copy)
    joint: pd.DataFrame = field(default_factory=_NO_MODEL.copy)
    fits: Mapping[int, Fit] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    simulated: bool = False
    tournament: bool = False
    history: History | None = None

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
        every = Walk(*(pd.concat(tables, ignore_index=True) for tables in zip(*named.values(), strict=True)))
        return cls(
            name,
            first.predictions,
            rivals={**{other: walk.predictions for other, walk in others}, **(rivals or {})},
            chambers=every.chambers,
            spread=first.spread,
            national=every.national,
            joint=every.joint,
            fits=fits or {},
            notes=tuple(notes),
            simulated=history.simulated,
            tournament=tournament,
            history=history,
        )

    @cached_property
    def rows(self) -> dict[str, pd.DataFrame]:
        """Each forecaster's contested races, with a column for each metric."""
        tables = {name: scored(table) for name, table in {self.name: self.predictions, **self.rivals}.items()}
        return dict(zip(tables, shared(list(tables.values())), strict=True)) if self.tournament else tables

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Mean scores by cycle, office and horizon. Rivals have rows only in a tournament; see `comparisons`."""
        tables = {}
        for name in self.rows if self.tournament else [self.name]:
            tables[name] = summarise(self.rows[name])
            if len(wholes := self._wholes(name)):
                tables[name] = tables[name].merge(whole_summary(wholes), on=GROUP, how="left")
        return self._marked(pd.concat(tables, names=["model"]).reset_index(level=0))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each `model`'s losses less its `baseline`'s, on the forecasts that both made."""
        pairs = [(rival, self.name) if self.tournament else (self.name, rival) for rival in self.rivals]
        tables = {pair: self._differences(*pair) for pair in pairs}
        none = {("", ""): differences(self.rows[self.name][:0], self.rows[self.name][:0])} if not pairs else {}
        return self._marked(pd.concat(tables | none, names=["model", "baseline"]).reset_index(level=[0, 1]))

    def _differences(self, model: str, baseline: str) -> pd.DataFrame:
        by_race = differences(self.rows[model], self.rows[baseline])
        ours, theirs = self._wholes(model), self._wholes(baseline)
        return pd.concat([by_race, whole_differences(ours, theirs)]) if len(ours) and len(theirs) else by_race

    def _wholes(self, name: str) -> pd.DataFrame:
        return wholes(*(table[table["model"] == name] for table in (self.chambers, self.joint)))

    @cached_property
    def coverage(self) -> pd.DataFrame:
        return coverage_table(self.rows[self.name], self.spread)

    @property
    def verdict(self) -> list[str]:
        """The findings in plain sentences."""
        return verdict(self.name, self.rows, self.comparisons, simulated=self.simulated, tournament=self.tournament)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return (table.assign(simulated=True) if self.simulated else table).reset_index(drop=True)

    def __repr__(self) -> str:
        return "\n".join(self.verdict)

    def _repr_html_(self) -> str:
        overall = self.scores.query("cycle == 'all' and office == 'all'").iloc[:, :15]
        return "".join(f"<p>{escape(line)}</p>" for line in self.verdict) + overall.round(4).to_html(index=False)
