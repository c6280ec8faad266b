"""The record of forecasts that were frozen: the only test that no choice of the model's terms has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from backtests import plans, rivals
from backtests.judging import alone
from backtests.scoring import provenance
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.groups import ALL
from backtests.scoring.metrics import scored
from backtests.scoring.outside import read_outside
from backtests.scoring.scores import differences, side_by_side
from backtests.scoring.verdict import finding, when
from forecast.elections.history import History
from forecast.notes import Note

ALWAYS_SHOWN = (*provenance.KINDS, "provisional_results")


@dataclass(frozen=True, eq=False)
class Frozen:
    """One election's frozen forecasts, judged.

    `versus` is like `Evaluation.versus`, over all offices. Its `days_out` is the rival's, and `our_days_out` that of
    the frozen forecast which it is set against.
    """

    cycle: int
    record: Evaluation
    versus: pd.DataFrame

    @property
    def notes(self) -> tuple[Note, ...]:
        """What must be said wherever the forecasts are shown."""
        notes = [note for note in self.record.notes if isinstance(note, Note)]
        return tuple(note for kind in ALWAYS_SHOWN for note in notes if note.kind == kind)

    @property
    def findings(self) -> list[Note]:
        return [*self._on_margins(), *self._on_rivals(), *self._on_timing()]

    def _on_margins(self) -> list[Note]:
        if (final := self.record.final.dropna(subset="error")).empty:
            return []
        note = finding(
            "frozen_margins",
            "{when}, the frozen forecast of {cycle} overrated the {side} by {points:.1f} points on average, "
            "and its 80% ranges held {covered:.0%} of the margins.",
            when=when(self.record.days_out).capitalize(),
            cycle=self.cycle,
            side="Democrats" if final["error"].mean() > 0 else "Republicans",
            points=abs(final["error"].mean()),
            covered=final["coverage_80"].mean(),
        )
        return [note]

    def _on_rivals(self) -> list[Note]:
        rows = self.versus[self.versus["days_out"] == self.record.days_out].sort_values("ratio")
        sides = {"better than": rows["ratio"] < 1, "as good as": rows["ratio"] == 1, "worse than": rows["ratio"] > 1}
        ranks = [
            finding("rank", "{direction} those of {rivals:and}", direction=direction, rivals=list(rows["baseline"][k]))
            for direction, k in sides.items()
            if k.any()
        ]
        template = "On the races that both forecast, its odds were {ranks:;}. One election cannot rule out chance."
        return [finding("frozen_rank", template, ranks=ranks)] if ranks else []

    def _on_timing(self) -> list[Note]:
        template = "{rival}'s forecast of {theirs} is set against the frozen one of {ours}, which favours {favoured}."
        return [
            finding(
                "frozen_timing",
                template,
                rival=row.baseline,
                theirs=when(row.days_out).removeprefix("on "),
                ours=when(row.our_days_out).removeprefix("on "),
                favoured="the rival" if row.our_days_out > row.days_out else "the frozen one",
            )
            for row in self.versus[self.versus["days_out"] != self.versus["our_days_out"]].itertuples()
        ]


def judge(folder: Path, history: History, offices: Sequence[str]) -> Frozen:
    """The record of a folder's `races.csv` and `chambers.csv`, in these offices, beside every published rival's."""
    record = alone(read_outside(folder / "races.csv", history, offices=offices), folder / "chambers.csv", history)
    ours, cycle = record.rows[record.name], int(record.final["cycle"].iloc[0])
    horizons = sorted(ours["days_out"].unique())
    plan = plans.plan(cycle, horizons, offices, plans.DEFAULT_DRAWS, 0, history)
    tables = [differences(ours[:0], ours[:0]).assign(baseline="")]
    for rival, theirs in rivals.published(plan, history, last_days=True).items():
        for days_out, rows in theirs.groupby("days_out"):
            paired = differences(ours, scored(rows.assign(days_out=_no_later(horizons, days_out))))
            pooled = paired[(paired["office"] == ALL) & (paired["days_out"] == ALL)]
            tables.append(pooled.assign(baseline=rival, days_out=str(days_out)))
    versus = side_by_side(pd.concat(tables).assign(model=f"frozen {cycle}"))
    versus = versus.assign(
        our_days_out=[_no_later(horizons, days_out) for days_out in versus["days_out"]],
        provisional=ours["provisional"].any(),
    )
    return Frozen(cycle, record, versus.sort_values(["days_out", "ratio"], ignore_index=True))


def _no_later(horizons: Sequence[int], theirs: int) -> int:
    """Our nearest horizon that knew no more than the rival did, or failing that our earliest."""
    return int(min((days_out for days_out in horizons if days_out >= theirs), default=max(horizons)))
