"""Experts' ratings, from the day on which they were published."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Shift, Slope, Term, incumbency, last_result, or_zero

INTERACTION = "Interaction of a known rating with the fundamentals"


@dataclass(frozen=True)
class Ratings(Component):
    """A rating runs from -3 for safe Republican to 3. Raters know the fundamentals, so those then count less."""

    label = "Fundamentals"

    def races(self, races: Rows) -> Iterator[Term]:
        rating = races.covariate("rating")
        rated = ~np.isnan(rating)
        yield Shift(Coefficient("ratings.step", "Expert rating", 3, doubt=3), or_zero(rating))
        yield Shift(Coefficient("ratings.lean", INTERACTION, doubt=0.5), rated * races.lean)
        yield Shift(Coefficient("ratings.incumbent", INTERACTION, doubt=5), rated * incumbency(races))
        yield Shift(Coefficient("ratings.record", INTERACTION, doubt=0.3), rated * last_result(races))
        yield Slope(Coefficient("ratings.mood", INTERACTION, doubt=0.5), rated)
