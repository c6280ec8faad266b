"""The prior on θ: what a race would be expected to do with no polls of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Effect, Noise, Scale, Shift, Slope, Term, or_zero, side
from forecast.elections.offices import OFFICES

MIDTERM = Coefficient("fundamentals.midterm", "Midterm, for the president's party", -4, doubt=4)
APPROVAL = Coefficient("fundamentals.approval", "President's net approval", 0.1, doubt=0.15)
MOOD = Scale("fundamentals.mood", "Error of the national vote before any poll", 6, doubt=0.4)
# The archive always has an approval rating, so this stays at its prior: about a fifth of approval's spread.
NO_APPROVAL = Scale("fundamentals.no_approval", "Further error where approval is unknown", 4)

NATIONAL = Scale("fundamentals.national", "Error shared by all races", 2)
STATE = Scale("fundamentals.state", "Error shared by a state's races", 3)
ROUGH = Coefficient("fundamentals.rough_lean", "Widening for a lean from other district lines", 0.5, doubt=0.5)
HOSTILE = Coefficient("fundamentals.hostile_seat", "Widening for an incumbent in the other party's seat", doubt=0.3)


@dataclass(frozen=True)
class Fundamentals(Component):
    """`θ = lean + incumbency + the incumbent's record + national mood + error`, with weights for each office."""

    label = "Fundamentals"

    def nation(self, nation: Rows) -> Iterator[Term]:
        president, approval = side(nation.president), nation.covariate("approval")
        yield Shift(MIDTERM, president * (nation.cycle % 4 != 0))
        yield Shift(APPROVAL, president * or_zero(approval))
        yield Noise(MOOD)
        yield Noise(NO_APPROVAL, np.isnan(approval))

    def races(self, races: Rows) -> Iterator[Term]:
        incumbent, record = side(races.incumbent), or_zero(races.incumbent_excess)
        widen = {ROUGH: races.rough_lean, HOSTILE: np.maximum(-incumbent * races.lean, 0) / 20}
        for office in (name for name, kind in OFFICES.items() if not kind.electoral_college):
            here, name = races.office == office, f"fundamentals.{office}"
            yield Shift(Coefficient(f"{name}.lean", "Partisan lean", 0.8, doubt=0.3), here * races.lean)
            yield Shift(Coefficient(f"{name}.incumbent", "Incumbency", 8, doubt=8), here * incumbent)
            yield Shift(Coefficient(f"{name}.record", "Incumbent's last result", 0.3, doubt=0.3), here * record)
            yield Slope(Coefficient(f"{name}.mood", "National mood", 0.8, doubt=0.3), here)
            yield Noise(Scale(f"{name}.sd", "Error of one race", 10), here, widen=widen)
        yield Effect(NATIONAL)
        yield Effect(STATE, by=(races.state,))
