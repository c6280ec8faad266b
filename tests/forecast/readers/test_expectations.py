import numpy as np
import pandas as pd
import pytest

from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.expectations import FRACTIONS, REVERSED, SHARES, UNSIGNED, hold

DAMAGE = {REVERSED: lambda m: -m, UNSIGNED: abs, FRACTIONS: lambda m: m / 100, SHARES: lambda m: 50 + m / 2}


def election(seed, n, swing=0.0, range_=20):
    rng = np.random.default_rng(seed)
    expected = rng.normal(0, range_, n)
    return pd.Series(expected + swing + rng.normal(0, 6, n)), expected


@pytest.mark.parametrize("mistake", DAMAGE, ids=lambda mistake: mistake.kind)
def test_a_miswritten_column_is_refused_with_its_cause(mistake):
    for seed in range(5):
        margins, expected = election(seed, 35, swing=4)
        with pytest.raises(ForecastError, match=mistake.cause):
            hold(DAMAGE[mistake](margins), expected, 6).refuse("results.csv", "margins")


@pytest.mark.parametrize("n", [0, 1, 3, 10, 400])
def test_a_landslide_passes_even_among_tossups(n):
    for seed, swing in enumerate([-25, -12, 0, 8, 12, 25]):
        for range_ in (2, 20):
            assert hold(*election(seed, n, swing, range_), 6).mistake is None


def test_two_rows_are_too_few_to_refuse_and_zeros_prove_nothing():
    assert hold(pd.Series([40.0, -40.0]), [-40, 40], 3).mistake is None
    assert hold(pd.Series([0.0] * 9), [1] * 9, 6).mistake is None


def test_one_far_value_is_named_apart_from_the_swing():
    margins = pd.Series([12, 22, -8, 60, None, 2], list("abcdef"))
    held = hold(margins, [0, 10, -20, 5, 0, -10], 3)
    assert held.mistake is None and list(held.far.index) == ["d"]


def test_values_that_may_be_new_are_not_taken_for_a_mistake_by_chance():
    for seed in range(10):
        (margins, expected), (_, other) = election(seed, 200), election(seed + 10, 200)
        assert hold(margins, other, 2.5, may_be_new=True).mistake is None
        assert hold(-margins, expected, 2.5, may_be_new=True).mistake == REVERSED


def test_a_misspelt_party_is_read_and_a_third_party_is_not():
    for cell in ("Democart", "Demcorat", "DEMOCRATC", "Demacrot", "Democratc Party", "Dme", "Demo"):
        assert values.party(cell) == "DEM", cell
    for cell in ("Repubican", "Rebulican", "REPUBLCIAN", "Repub.", "RPE", "Republicn Party"):
        assert values.party(cell) == "REP", cell
    for cell in ("Reform", "REF", "Democratic Socialist", "Social Democrat", "Republican Moderate", "Green", "DCG"):
        assert values.party(cell) == "OTHER", cell


@pytest.mark.parametrize("shift", np.linspace(-14, -8, 13))
def test_many_rows_that_only_swung_are_not_taken_for_reversed(shift):
    values = pd.Series(np.random.default_rng(0).normal(shift, 3, 1500))
    assert hold(values, np.full(1500, -26), 6, swing=11, mistakes=[REVERSED]).mistake is None
