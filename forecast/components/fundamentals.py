"""The prior on θ: what a race would be expected to do with no polls of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecast.offices import OFFICES
from forecast.rows import Rows
from forecast.terms import Coefficient, Component, Effect, Noise, Scale, Shift, Slope, Term, or_zero, side


@dataclass(frozen=True)
class Fundamentals(Component):
    """Lean, incumbency and the national mood."""

    label = "Fundamentals"

    def nation(self, nation: Rows) -> Iterator[Term]:
        midterm = side(nation.president) * (nation.cycle % 4 != 0)
        yield Shift(Coefficient("fundamentals.midterm", "Midterm of the president's party", -4, 4), midterm)
        yield Noise(Scale("fundamentals.mood", "National vote, before any poll", 6.0, doubt=0.4))

    def races(self, races: Rows) -> Iterator[Term]:
        for office in OFFICES:
            here = races.office == office
            name = f"fundamentals.{office}"
            yield Shift(Coefficient(f"{name}.lean", "Lean", 0.8, 0.3), here * races.lean)
            yield Shift(Coefficient(f"{name}.incumbent", "Incumbency", 8, 8), here * side(races.incumbent))
            yield Shift(
                Coefficient(f"{name}.record", "Record", 0.3, 0.3), here * or_zero(races.incumbent_excess)
            )
            yield Slope(Coefficient(f"{name}.mood", "National mood", 0.8, 0.3), here)
            yield Noise(Scale(f"{name}.sd", "Race", 10.0), here)
        yield Effect(Scale("fundamentals.national", "National", 2.0))
        yield Effect(Scale("fundamentals.state", "State", 3.0), by=(races.state,))
