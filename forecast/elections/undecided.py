"""A seat that is not up and has no known holder: its race is uncalled, or its last election is not in the history."""

import math
from statistics import NormalDist
from typing import NamedTuple

# Rough standard deviations of the final margin, in points: about a count so far, which the last ballots or a runoff
# may overturn; and about a state's lean, when nothing is known of the year or the candidates.
COUNT_SD, LEAN_SD = 3.0, 15.0
LEAST_CHANCE = 0.01


class UndecidedSeat(NamedTuple):
    """It goes to the Democrats with the chance `p_dem`, and otherwise to the Republicans."""

    office: str
    place: str
    seats: int
    p_dem: float


def chance(lean: float, margin_so_far: float = math.nan, reported: float = math.nan) -> float:
    """The Democrats' chance, which is never certain. The votes not yet counted are expected to follow the lean.

    `reported` is the share that is counted, from 0 to 1. A count that does not give it is taken to be complete.
    """
    mean, sd = 0.0 if math.isnan(lean) else lean, LEAN_SD
    if not math.isnan(margin_so_far):
        left = 0.0 if math.isnan(reported) else 1 - reported
        mean, sd = (1 - left) * margin_so_far + left * mean, math.hypot(COUNT_SD, left * LEAN_SD)
    return min(max(NormalDist().cdf(mean / sd), LEAST_CHANCE), 1 - LEAST_CHANCE)
