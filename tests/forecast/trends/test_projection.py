import numpy as np
import pandas as pd
import pytest

from forecast import trend
from forecast.trends.projection import reshuffled
from tests.forecast.trends.invented import steady


def crowded(seed):
    """Invented polls of a restless primary, in which Five and One hold still."""
    random = np.random.default_rng(seed)
    names = ["Amber", "Beige", "Cyan", "Dun", "Ecru"]
    walks = np.array([21, 17, 12, 9, 7]) * np.exp(random.normal(0, 0.07, (24, 5)).cumsum(axis=0))
    return steady(24, **dict(zip(names, (70 * walks / walks.sum(axis=1, keepdims=True)).T, strict=True)), Five=5, One=1)


@pytest.mark.parametrize(("seed", "day"), [(0, "2028-06-01"), (1, "2029-03-01"), (2, "2032-12-01")])
def test_with_no_new_polls_shares_stay_and_the_larger_has_the_better_chance(seed, day):
    result = trend(crowded(seed), election_date=day, polling_error=3 + 6 * seed)
    daily = result.table.pivot(index="date", columns="option")[pd.Timestamp(result.last_polled) :]
    assert (daily["mean"] - daily["mean"].iloc[0]).abs().max(axis=None) < 0.05
    assert daily["sd"].iloc[[0, 10, 40, -2]].diff().min(axis=None) > 0
    chances = result.standings([3, 10, 30]).set_index("option").filter(regex="^p_")
    assert (chances.loc["Five"] >= chances.loc["One"]).all() and chances.loc["Five", "p_above_10"] > 0


def test_an_election_date_changes_no_day_before_it():
    polls = crowded(3)
    plain = trend(polls).table
    pd.testing.assert_frame_equal(trend(polls, election_date="2029-01-01").table[: len(plain)], plain)


def test_a_reshuffle_has_the_dirichlet_variance_at_every_step():
    shares, spreads = np.array([[0.6], [0.35], [0.05]]), np.array([[0.001], [0.05], [0.5]])
    moved = reshuffled(shares.repeat(20_000, axis=1), spreads, np.random.default_rng(0))
    assert moved.var(axis=2) == pytest.approx((shares * (1 - shares)).T * spreads / (1 + spreads), rel=0.06)
