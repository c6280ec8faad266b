"""b: the error that all pollsters share."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecast.components.rows import Rows
from forecast.components.terms import Component, Effect, Scale, Term

NATIONAL = Scale("general_bias.national", "National polling bias", 2.5, doubt=0.4, national=True)
STATE = Scale("general_bias.state", "State polling bias", 2.0)
RACE = Scale("general_bias.race", "Race polling bias", 2.0)


@dataclass(frozen=True)
class GeneralBias(Component):
    """Zero-mean effects that no number of polls averages away."""

    label = "General polling bias"

    def polls(self, polls: Rows) -> Iterator[Term]:
        yield Effect(NATIONAL)
        yield Effect(STATE, by=(polls.state,), loading=~polls.national)
        yield Effect(RACE, by=(polls.race,))
