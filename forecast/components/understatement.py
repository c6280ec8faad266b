"""Polls understate lopsided margins, since the undecided break toward the side that dominates."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Shift, Slope, Term, incumbency

MARGIN = Coefficient("understatement.margin", "Polls understate large leads", doubt=0.2)
LEAN = Coefficient("understatement.lean", "Undecided voters follow the lean", doubt=0.1)
INCUMBENT = Coefficient("understatement.incumbent", "Polls flatter incumbents", doubt=2)


@dataclass(frozen=True)
class Understatement(Component):
    """A race poll's error slopes on the true margin, on the seat's lean and on incumbency."""

    label = "Understatement"

    def polls(self, polls: Rows) -> Iterator[Term]:
        yield Slope(MARGIN, ~polls.national)
        yield Shift(LEAN, polls.lean)
        yield Shift(INCUMBENT, incumbency(polls))
