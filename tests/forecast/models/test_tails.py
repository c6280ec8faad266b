import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from forecast import ForecastError, fleishman

Z, WEIGHTS = np.polynomial.hermite_e.hermegauss(20)


def moments(cubic):
    return [WEIGHTS @ cubic(Z) ** k / WEIGHTS.sum() for k in (1, 2, 3, 4)]


@given(st.floats(0, 43))
def test_a_symmetric_cubic_has_the_moments_asked_for(kurtosis):
    cubic = fleishman(kurtosis)
    assert moments(cubic) == pytest.approx([0, 1, 0, 3 + kurtosis], abs=1e-7)
    assert np.allclose(cubic.inverse(cubic(Z)), Z, atol=1e-6)


def test_a_skewed_cubic_has_them_too():
    cubic = fleishman(2.5, 0.75)
    assert moments(cubic) == pytest.approx([0, 1, 0.75, 5.5], abs=1e-8)
    assert np.allclose(cubic.inverse(cubic(Z)), Z)


@pytest.mark.parametrize(("kurtosis", "skew"), [(-0.5, 0), (44, 0), (0.5, 2), (float("nan"), 0), (1e12, 0)])
def test_moments_with_no_increasing_cubic_are_refused(kurtosis, skew):
    with pytest.raises(ForecastError, match="No increasing cubic"):
        fleishman(kurtosis, skew)


def test_tails_make_far_upsets_likelier_and_moderate_ones_rarer():
    assert fleishman(3).cdf(-3) > fleishman(0).cdf(-3)
    assert fleishman(3).cdf(-1) < fleishman(0).cdf(-1)
