"""What else is known of the candidates, and how the worth of incumbency changes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import (
    Coefficient,
    Component,
    Effect,
    Scale,
    Shift,
    Term,
    era_decay,
    incumbency,
    last_result,
)

DECAYING = Coefficient("candidates.fading", "Incumbency: the part that decays over the years", doubt=5)
FIRST_DEFENCE = Coefficient("candidates.first_defence", "Incumbent's first defence", doubt=4)
EXPERIENCE = {
    True: Coefficient("candidates.experience.house", "Challenger's experience, in a district", 3, doubt=4),
    False: Coefficient("candidates.experience.statewide", "Challenger's experience, statewide", 3, doubt=4),
}
INCUMBENCY = Scale("candidates.incumbency", "Change in incumbency's worth in one election", 1.5)
RECORD = Scale("candidates.record", "Change in the weight of the last result in one election", 0.1)


@dataclass(frozen=True)
class Candidates(Component):
    """Incumbency has a part that halves every twelve years, and polls of some incumbents inform the others."""

    label = "Fundamentals"

    def races(self, races: Rows) -> Iterator[Term]:
        incumbent = incumbency(races)
        yield Shift(DECAYING, incumbent * era_decay(races))
        # A result that was won without incumbency understates the member who now has it.
        gained = incumbent - races.incumbent_was * races.incumbent_runs
        yield Shift(FIRST_DEFENCE, ~np.isnan(races.incumbent_excess) * gained)
        dem = (races.dem_experience > 0) * (1 - (races.incumbent == "DEM") * races.incumbent_runs)
        rep = (races.rep_experience > 0) * (1 - (races.incumbent == "REP") * races.incumbent_runs)
        challenger = (dem - rep) * ~races.electoral_college
        for in_districts, coefficient in EXPERIENCE.items():
            yield Shift(coefficient, (races.districts == in_districts) * challenger)
        yield Effect(INCUMBENCY, loading=incumbent)
        yield Effect(RECORD, loading=last_result(races))
