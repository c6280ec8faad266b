"""Districts are not polled at random: one that draws a poll is closer than its fundamentals say."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Noise, Scale, Shift, Term, or_zero, side

LABEL = "Polled districts run closer"


@dataclass(frozen=True)
class Attention(Component):
    """In a district with any public poll, the fundamentals get other weights and a wider error.

    No built-in model has it, since a district's first poll then pulls it toward a tie whatever that poll says.
    """

    label = "Fundamentals"

    def races(self, races: Rows) -> Iterator[Term]:
        polled = races.districts & (races.n_polls > 0)
        yield Shift(Coefficient("attention.lean", LABEL, doubt=0.2), polled * races.lean)
        yield Shift(Coefficient("attention.incumbent", LABEL, doubt=3), polled * side(races.incumbent))
        yield Shift(Coefficient("attention.record", LABEL, doubt=0.2), polled * or_zero(races.incumbent_excess))
        yield Noise(Scale("attention.sd", "Further error of a polled district", 3), polled)
