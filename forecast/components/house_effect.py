"""h: how a pollster leans against the field."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Effect, Scale, Shift, Term, side

SHARED = Scale("house_effect.shared", "House effect in all of a pollster's races", 2.0)
RACE = Scale("house_effect.race", "House effect in one race", 1.5)
PAST_LEAN = Coefficient("house_effect.past_lean", "Pollster's past lean", 0.7, doubt=0.4)
PAST_NOISE = Coefficient("house_effect.past_noise", "Widening for a noisy record", 0.5, doubt=0.5)
SPONSOR = Coefficient("house_effect.sponsor", "Partisan sponsor", 2.0, doubt=3.0)
POPULATION = Coefficient("house_effect.population", "Registered voters or adults", 0.0, doubt=2.0)


@dataclass(frozen=True)
class HouseEffect(Component):
    """A random effect per pollster, centred on its past lean and as wide as its record suggests."""

    label = "House effects"

    def polls(self, polls: Rows) -> Iterator[Term]:
        record = {PAST_NOISE: polls.past_noise}
        yield Effect(SHARED, by=(polls.pollster,), widen=record)
        yield Effect(RACE, by=(polls.pollster, polls.race), widen=record)
        yield Shift(PAST_LEAN, polls.past_lean)
        yield Shift(SPONSOR, side(polls.partisan))
        yield Shift(POPULATION, polls.population != "lv")
