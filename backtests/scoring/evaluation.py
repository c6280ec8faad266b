"""Forecasts beside their outcomes, with their scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape

import pandas as pd

from backtests.scoring.calibration import coverage_table
from backtests.scoring.metrics import scored
from backtests.scoring.scores import differences, shared, summarise
from backtests.scoring.verdict import verdict
from forecast.models.fit import Fit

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
    chambers: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["model"]))
    spread: pd.DataFrame = field(default_factory=_NO_SPREAD.copy)
    fits: Mapping[int, Fit] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    simulated: bool = False
    tournament: bool = False

    @cached_property
    def rows(self) -> dict[str, pd.DataFrame]:
        """Each forecaster's contested races, with a column for each metric."""
        tables = {name: scored(table) for name, table in {self.name: self.predictions, **self.rivals}.items()}
        return dict(zip(tables, shared(list(tables.values())), strict=True)) if self.tournament else tables

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Mean scores by cycle, office and horizon. Rivals have rows only in a tournament; see `comparisons`."""
        tables = {
            name: summarise(self.rows[name], self.chambers[self.chambers["model"] == name])
            for name in (self.rows if self.tournament else [self.name])
        }
        return self._marked(pd.concat(tables, names=["model"]).reset_index(level=0))

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each `model`'s losses less its `baseline`'s, on the forecasts that both made."""
        pairs = [(rival, self.name) if self.tournament else (self.name, rival) for rival in self.rivals]
        tables = {pair: differences(self.rows[pair[0]], self.rows[pair[1]]) for pair in pairs}
        none = {("", ""): differences(self.rows[self.name][:0], self.rows[self.name][:0])} if not pairs else {}
        return self._marked(pd.concat(tables | none, names=["model", "baseline"]).reset_index(level=[0, 1]))

    @cached_property
    def coverage(self) -> pd.DataFrame:
        return coverage_table(self.rows[self.name], self.spread)

    @property
    def verdict(self) -> list[str]:
        """The findings in plain sentences."""
        return verdict(self)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        return (table.assign(simulated=True) if self.simulated else table).reset_index(drop=True)

    def __repr__(self) -> str:
        return "\n".join(self.verdict)

    def _repr_html_(self) -> str:
        overall = self.scores.query("cycle == 'all' and office == 'all'").iloc[:, :15]
        return "".join(f"<p>{escape(line)}</p>" for line in self.verdict) + overall.round(4).to_html(index=False)
