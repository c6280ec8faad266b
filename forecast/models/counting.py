"""How far the margin of a partial count lies from the final one.

    count - final = (share left) · (margin of the votes counted - margin of the votes left)

The two differ by the way in which people voted and where, and states that count in the same order differ alike.
"""

import numpy as np

from forecast.components.terms import Array

# Standard deviations of that difference, in points: a race's own part, and the part that all share. Together they are
# about what it was in the states' counts for president on the morning after the election of 2020.
OWN_SD, SHARED_SD = 27.0, 12.0
# The first precincts are less typical still. Both parts are twice as large at this share counted, and ten times at 5%.
EARLY = 0.15
# A count that is said to be whole still moves by this much, since the votes left are themselves an estimate.
LAST_SD = 0.15


def count_error(reported: Array) -> tuple[Array, Array]:
    """The standard deviations of a count's own error and of its shared one, from the percentage reported."""
    counted = reported / 100
    scale = (1 - counted) * (1 + (EARLY / counted) ** 2)
    return np.hypot(OWN_SD * scale, LAST_SD), SHARED_SD * scale
