"""The prior on θ: what a race would be expected to do with no polls of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components import national
from forecast.components.rows import Rows
from forecast.components.terms import (
    Coefficient,
    Component,
    Effect,
    Noise,
    Scale,
    Shift,
    Slope,
    Term,
    era_decay,
    incumbency,
    last_result,
)

NATIONAL = Scale("fundamentals.national", "Error shared by all races", 2, national=True)
STATE = Scale("fundamentals.state", "Error shared by a state's races", 3)
ROUGH = Coefficient("fundamentals.rough_lean", "Widening for a lean from other district lines", 0.5, doubt=0.5)
PERSONAL = Coefficient("fundamentals.hostile_seat", "Widening for an incumbent who far outran the lean", doubt=0.3)
CROWDED = Scale("fundamentals.crowded", "Further error where a party runs several candidates", 8)
# No past election has an unknown holder, so this stays at its prior: about what incumbency and a record are worth.
UNKNOWN_HOLDER = Scale("fundamentals.unknown_holder", "Further error where the holder is unknown", 5)


@dataclass(frozen=True)
class Fundamentals(Component):
    """`θ = lean + incumbency + the incumbent's record + national mood + error`, with weights for each office."""

    label = "Fundamentals"

    def nation(self, nation: Rows) -> Iterator[Term]:
        return national.house_vote(nation)

    def popular_vote(self, vote: Rows) -> Iterator[Term]:
        return national.popular_vote(vote)

    def races(self, races: Rows) -> Iterator[Term]:
        incumbent, record = incumbency(races), last_result(races)
        # A large personal vote may or may not hold. The widening is bounded, and does not move with the lean.
        widen = {ROUGH: races.rough_lean, PERSONAL: np.tanh(np.maximum(incumbent * record, 0) / 20)}
        for key, office in races.offices.items():
            here, name = races.office == key, f"fundamentals.{key}"
            if office.electoral_college:  # its lean and its national margin are of this very office
                yield Shift(Coefficient(f"{name}.lean", "Partisan lean", 1, doubt=0.1), here * races.lean)
                yield Slope(Coefficient(f"{name}.mood", "National mood", 1, doubt=0.02), here)
                yield Noise(Scale(f"{name}.sd", "Error of one race", 3), here)
                continue
            yield Shift(Coefficient(f"{name}.lean", "Partisan lean", 0.8, doubt=0.3), here * races.lean)
            yield Shift(Coefficient(f"{name}.incumbent", "Incumbency: the constant part", 8, doubt=8), here * incumbent)
            yield Shift(Coefficient(f"{name}.record", "Incumbent's last result", 0.3, doubt=0.3), here * record)
            # The national vote is the sum of the districts', so on average they must move with it point for point.
            centre, doubt = (1.0, 0.1) if office.districts else (0.8, 0.3)
            yield Slope(Coefficient(f"{name}.mood", "National mood", centre, doubt), here)
            # As voters have sorted by party, races have come to stray less from their fundamentals.
            sorting = {Coefficient(f"{name}.fading", "Widening in earlier years", doubt=0.4): era_decay(races) - 0.5}
            yield Noise(Scale(f"{name}.sd", "Error of one race", 10), here, widen={**widen, **sorting})
        yield Noise(CROWDED, races.crowded)
        yield Noise(UNKNOWN_HOLDER, races.unknown_holder & ~races.electoral_college)
        yield Effect(NATIONAL, loading=~races.electoral_college)
        yield Effect(STATE, by=(races.state,))
