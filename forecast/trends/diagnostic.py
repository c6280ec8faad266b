"""How good a trend's approximate posterior is."""

from typing import NamedTuple

import numpy as np

from forecast.components.terms import Array
from forecast.notes import Audience, Note
from forecast.trends.banded import Solution
from forecast.trends.models import TrendModel

FEWEST_EFFECTIVE = 15
LARGEST_MISFIT = 0.25


class Diagnostic(NamedTuple):
    """How good the approximation is.

    effective: how many equally weighted hyperparameter samples the weighted ones are worth.
    misfit: the root mean square gap between a poll's log likelihood and its quadratic stand-in, over
        posterior draws. It is large where a few polls have counts near zero.
    """

    effective: float
    samples: int
    misfit: float

    @property
    def poor(self) -> bool:
        return self.effective < min(FEWEST_EFFECTIVE, self.samples) or self.misfit > LARGEST_MISFIT

    @property
    def note(self) -> Note:
        """The verdict and the figures, in a sentence."""
        samples = "{effective:.0f} effective hyperparameter samples of {samples}; " if self.samples > 1 else ""
        return Note(
            "approximation",
            "The approximation is {verdict} (" + samples + "likelihood misfit {misfit:.2f}).",
            audience=Audience.READER,
            verdict="POOR, so the intervals may be wrong" if self.poor else "good",
            **self._asdict(),
        )

    def __str__(self) -> str:
        return str(self.note)


def misfit(model: TrendModel, solution: Solution, eta: Array, random: np.random.Generator) -> float:
    """The diagnostic's `misfit`, for the expansion around `eta`."""
    gradient, curvature = model.derivatives(eta)
    at_mode = model.log_likelihood(eta)
    mode, *draws = solution.predictor(*solution.sample(40, random)).transpose(2, 0, 1)
    gaps = []
    for move in draws - mode:
        quadratic = ((gradient - 0.5 * np.einsum("nij,nj->ni", curvature, move)) * move).sum(axis=1)
        gaps.append(solution.readings.weight * (model.log_likelihood(eta + move) - at_mode - quadratic))
    return float(np.sqrt(np.mean(np.square(gaps))))
