"""Fleishman tails: a standardised error is a cubic `a + bZ + cZ² + dZ³` of a standard normal Z.

Reference: A. I. Fleishman (1978), "A method for simulating non-normal distributions", Psychometrika 43.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from forecast.components.terms import Array
from forecast.errors import ForecastError


@dataclass(frozen=True)
class Cubic:
    """An increasing cubic with mean 0 and variance 1, so `a = -c`. The default is the normal itself."""

    b: float = 1.0
    c: float = 0.0
    d: float = 0.0

    def __call__(self, z: Array) -> Array:
        return -self.c + z * (self.b + z * (self.c + z * self.d))

    def inverse(self, x: ArrayLike) -> Array:
        """The Z that gives `x`: the one real root, in its hyperbolic form."""
        x = np.asarray(x, dtype=float)
        if abs(self.d) < 1e-100:  # normal, or so nearly that dividing by d would overflow
            return x
        turn = -self.c / (3 * self.d)
        p = (self.b + self.c * turn) / self.d
        q = (self(np.asarray(turn)) - x) / self.d
        return turn - 2 * np.sqrt(p / 3) * np.sinh(np.arcsinh(1.5 * q / p * np.sqrt(3 / p)) / 3)

    def cdf(self, x: ArrayLike) -> Array:
        return ndtr(self.inverse(x))

    def quantile(self, p: ArrayLike) -> Array:
        return self(ndtri(p))

    def log_density(self, x: ArrayLike) -> Array:
        z = self.inverse(x)
        return -0.5 * (z**2 + np.log(2 * np.pi)) - np.log(self.b + 2 * self.c * z + 3 * self.d * z**2)


@lru_cache
def fleishman(kurtosis: float, skew: float = 0.0) -> Cubic:
    """The increasing cubic with this excess kurtosis and skew.

    Raises ForecastError where there is none. A symmetric one exists for kurtosis from 0 to just under 43.2.

    Parameters
    ----------
    kurtosis : the excess over the normal's.
    skew : the third standardised moment.

    Examples
    --------
    >>> round(float(fleishman(2.0).cdf(-3)), 4)
    0.0053
    """
    target = np.array([1.0, skew, kurtosis])
    within_reach = np.clip(np.nan_to_num(target), -50, 50)
    point = np.array([1.0, 0.0, 0.0])
    # Following the root out from the normal keeps Newton's method on the branch that increases.
    for share in np.linspace(0, 1, 2 + int(np.fmin(abs(kurtosis) + 4 * abs(skew), 60)))[1:]:
        goal = within_reach * (1, share, share)
        for _ in range(8):
            # The derivative by a complex step: f'(x) = Im f(x + ih) / h, with no cancellation.
            jacobian = _moments(*(point[:, None] + 1e-20j * np.eye(3))).imag / 1e-20
            point = point - np.linalg.lstsq(jacobian, _moments(*point) - goal)[0]
    b, c, d = map(float, point)
    increasing = (b > 0 and c**2 < 3 * b * d) or c == d == 0
    if not (increasing and np.allclose(_moments(b, c, d), target, rtol=0, atol=1e-9)):
        raise ForecastError(
            "bad_tails",
            "No increasing cubic has excess kurtosis {kurtosis:g} and skew {skew:g}.",
            remedy="Choose a kurtosis from 0 to 43, and a larger one for a larger skew.",
            kurtosis=kurtosis,
            skew=skew,
        )
    return Cubic(b, c, d)


def _moments(b: float, c: float, d: float) -> Array:
    """Fleishman's equations: the variance and, where that is 1, the skew and the excess kurtosis."""
    variance = b**2 + 6 * b * d + 2 * c**2 + 15 * d**2
    skew = 2 * c * (b**2 + 24 * b * d + 105 * d**2 + 2)
    kurtosis = 24 * (b * d + c**2 * (1 + b**2 + 28 * b * d) + d**2 * (12 + 48 * b * d + 141 * c**2 + 225 * d**2))
    return np.array([variance, skew, kurtosis])
