"""Money: the side that raises more from individuals has the stronger candidate, and donors know it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecast.components.rows import Rows
from forecast.components.terms import (
    Array,
    Coefficient,
    Component,
    Noise,
    Scale,
    Shift,
    Term,
    incumbency,
    last_result,
    or_zero,
)

RATIO = Coefficient("fundraising.ratio", "Fundraising", 1.5, doubt=1.5)
LEAN = Coefficient("fundraising.lean", "Interaction of known fundraising with the lean", doubt=0.2)
INCUMBENT = Coefficient("fundraising.incumbent", "Interaction of known fundraising with incumbency", doubt=4)
RECORD = Coefficient("fundraising.record", "Interaction of known fundraising with the last result", doubt=0.2)
UNKNOWN = Scale("fundraising.unknown", "Further error where the money is unknown", 2.5)

# Each side is credited with this share of a typical race's money, so that token sums do not count.
TOKEN = 0.04
LEAST_TYPICAL = 500_000  # dollars, for when only a few poor races have figures
CYCLE_DAYS = 730


@dataclass(frozen=True)
class Fundraising(Component):
    """The log ratio of the two sides' individual contributions, `dem_raised` and `rep_raised`.

    Only ratios to this election's typical race enter, so inflation cannot matter. An early report, made before
    challengers have begun to raise, counts for the share of the two-year cycle that had passed.
    """

    label = "Fundamentals"

    @property
    def often_missing(self) -> tuple[str, ...]:
        return ("dem_raised", "rep_raised")

    def races(self, races: Rows) -> Iterator[Term]:
        dem, rep = races.covariate("dem_raised"), races.covariate("rep_raised")
        known = (dem >= 0) & (rep >= 0) & ~races.electoral_college
        weight = known * np.clip(1 - or_zero(races.covariate_days_out("dem_raised")) / CYCLE_DAYS, 0, 1)
        token = TOKEN * _typical(np.where(known, dem + rep, np.nan), races.office)
        ratio = np.log(np.where(known, (dem + token) / (rep + token), 1.0))
        yield Shift(RATIO, weight * ratio)
        yield Shift(LEAN, weight * races.lean)
        yield Shift(INCUMBENT, weight * incumbency(races))
        yield Shift(RECORD, weight * last_result(races))
        yield Noise(UNKNOWN, np.sqrt(1 - weight) * ~races.electoral_college)


def _typical(raised: Array, office: Array) -> Array:
    """The median of what both sides have raised in the races of each row's office."""
    return np.fmax(pd.Series(raised).groupby(office).transform("median").to_numpy(), LEAST_TYPICAL)
