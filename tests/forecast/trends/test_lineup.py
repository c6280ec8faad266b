import numpy as np
import pandas as pd
import pytest

from forecast import trend
from tests.forecast.trends.invented import START, steady

MAIN = {"Amber": 40, "Teal": 30, "Plum": 20}


def daily(result):
    return result.table.pivot(index="date", columns="option", values="mean")


@pytest.mark.parametrize("model", ["standard", "walk"])
@pytest.mark.parametrize("name", ["Sonstige", "Kleine"])
def test_a_rest_that_is_listed_later_counts_once(name, model):
    dates = START + pd.to_timedelta(np.r_[0:84:14, 273:357:14], "D")
    polls = steady(12, **MAIN, **{name: [None] * 6 + [10] * 6}).assign(date=dates)
    assert trend(polls, model=model).standings()["mean"].tolist() == pytest.approx([40, 30, 20, 10], abs=0.3)


@pytest.mark.parametrize("seed", range(6))
def test_listing_part_of_the_rest_moves_no_other_option(seed):
    """Whether early or late, in one column or two, and whether or not it leaves any rest."""
    random = np.random.default_rng(seed)
    listed = (np.arange(16) < random.integers(5, 12)) == (seed % 2 == 0)
    parts = [{"Kleine": 10}, {"Kleine": 6, "Neue": 4}, {"Kleine": 7}][seed // 2]
    polls = steady(16, **MAIN, **{name: np.where(listed, share, np.nan) for name, share in parts.items()})
    assert (daily(trend(polls))[list(MAIN)] - pd.Series(MAIN)).abs().max(axis=None) < 0.6


def test_one_mistyped_row_makes_no_rest():
    result = trend(steady(3, Amber=[52, 52, 25], Teal=48))
    assert result.options == ["Amber", "Teal"] and daily(result)["Amber"].iloc[-1] > 50
