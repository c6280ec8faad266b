from dataclasses import dataclass

from forecast import Coefficient, Component, Shift, side

PENALTY = Coefficient("appointed.penalty", "Appointed, not elected", centre=0, doubt=5)


@dataclass(frozen=True)
class Appointed(Component):
    """An incumbent who was appointed may enjoy less of an incumbent's advantage."""

    label = "Appointed incumbents"

    def races(self, races):
        yield Shift(PENALTY, races.appointed * side(races.incumbent))
