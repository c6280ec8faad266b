import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.linalg import block_diag
from scipy.special import softmax

from forecast import ForecastError, trend
from forecast.trends.banded import Layout, Prior, Readings, solve
from tests.support import beside_mirror

START = pd.Timestamp("2028-01-01")


def simulated_polls(seed, *, n=50, days=100):
    """Simulated polls of three parties and the rest, and the true daily shares."""
    random, typical = np.random.default_rng(seed), np.array([0.42, 0.35, 0.13, 0.1])
    looseness = np.sqrt(0.5 / typical)
    path = np.log(typical) + (random.normal(0, 0.005, (days, 4)) * looseness).cumsum(axis=0)
    day, firm = np.r_[0, days - 1, random.integers(days, size=n - 2)], random.integers(8, size=n)
    eta = path[day] + (random.normal(0, 0.03, (8, 4))[firm] + random.normal(0, 0.015, (n, 4))) * looseness
    counts = random.multinomial(1000, softmax(eta, axis=1))
    polls = pd.DataFrame(
        {"pollster": [f"Firm {k}" for k in firm], "date": START + pd.to_timedelta(day, "D"), "n": 1000}
    )
    return polls.join(pd.DataFrame(counts[:, :3] / 10, columns=["Amber", "Beige", "Cyan"])), 100 * softmax(path, axis=1)


def last(result):
    return result.table.groupby("option")["mean"].last()


def test_the_banded_solution_equals_the_dense_one():
    random, (n, knots, width) = np.random.default_rng(0), (9, 6, 2)
    weights = np.zeros((n, knots))
    for row, first in zip(weights, random.integers(knots - 2, size=n), strict=True):
        row[first : first + 3] = random.dirichlet(np.ones(3))
    firm, y, precision = np.arange(n) % 3, random.normal(size=(n, width)), np.array([[2.0, 0.5], [0.5, 1.0]])
    rho, step, house, poll = (
        np.array([0.5, 0.9]),
        np.array([0.3, 0.2]),
        np.array([[0.5, 0.2], [0.2, 0.4]]),
        0.1 * np.eye(2),
    )
    prior = Prior(rho, step, step / (1 - rho**2), np.zeros(2), np.array([1.0, 2.0]), house, poll)
    solution = solve(
        Layout(sparse.csr_array(weights), firm, width), prior, Readings(y @ precision, np.tile(precision, (n, 1, 1)), np.ones(n))
    )

    lag = np.abs(np.subtract.outer(*[np.arange(knots)] * 2))
    signal = sum(
        np.kron(weights @ (rho[j] ** lag * prior.first[j]) @ weights.T, np.diag(np.arange(2) == j)) for j in range(2)
    )
    signal += (
        np.kron(np.ones((n, n)), np.diag(prior.level))
        + np.kron(firm[:, None] == firm, house)
        + np.kron(np.eye(n), poll)
    )
    noise = block_diag(*[np.linalg.inv(precision)] * n)
    ratio = [stats.multivariate_normal(cov=cov).logpdf(y.ravel()) for cov in (signal + noise, noise)]
    assert solution.log_evidence == pytest.approx(ratio[0] - ratio[1])
    assert np.allclose(solution.mode().ravel(), signal @ np.linalg.solve(signal + noise, y.ravel()))


def test_intervals_have_their_stated_coverage_on_simulated_polls():
    inside = []
    for seed in range(25):
        polls, truth = simulated_polls(seed)
        table = trend(polls).table
        inside.append(((table["p2.5"] <= truth.ravel()) & (truth.ravel() <= table["p97.5"])).mean())
    assert 0.9 < np.mean(inside) < 0.99


@pytest.mark.parametrize("model", ["standard", "trangucci", "walk"])
def test_shares_sum_to_100_and_stay_in_bounds(model):
    result = trend(simulated_polls(0)[0].assign(Dun=0), model=model)
    assert np.allclose(result.table.groupby("date")["mean"].sum(), 100, atol=1e-3)
    assert result.table["p2.5"].min() >= 0 and result.table["p97.5"].max() <= 100
    assert model == "trangucci" or last(result)["Dun"] < 0.5
    assert len(result.ledger) == 50 and np.allclose(result.draws().sum(axis=1), 100, atol=1e-3)


def test_the_order_of_columns_changes_nothing():
    polls, _ = simulated_polls(1)
    pd.testing.assert_frame_equal(trend(polls).table, trend(polls[polls.columns[::-1]]).table, check_exact=True)


def test_no_number_of_polls_makes_a_small_lead_certain():
    polls = pd.DataFrame(
        {"pollster": [f"Firm {k}" for k in range(60)], "date": START, "n": 5000, "Amber": 51.5, "Beige": 48.5}
    )
    result = trend(polls, polling_error=3)
    assert result.chance_of_lead("amber") == pytest.approx(stats.norm.cdf(1), abs=0.025)
    assert result.chance_above("Amber", 50) == result.chance_of_lead("Amber", "Beige")


@pytest.mark.parametrize("model", ["standard", "trangucci", "walk"])
def test_one_poll_or_one_pollster_gives_a_sensible_answer(model):
    polls, _ = simulated_polls(2)
    for few in (polls[:1], polls.assign(pollster="Acme")):
        assert last(trend(few, model=model))["Amber"] == pytest.approx(
            few["Amber"].mean(), abs=12 if model == "trangucci" else 4
        )


def test_a_year_without_polls_widens_the_ribbon():
    polls, _ = simulated_polls(3)
    sd = trend(pd.concat([polls, polls.assign(date=polls["date"] + pd.Timedelta(days=465))])).table.query(
        "option == 'Amber'"
    )["sd"]
    assert sd.iloc[280] > 1.25 * sd.iloc[50]


def test_unasked_options_and_forced_choices_do_not_throw_it():
    polls, _ = simulated_polls(4)
    plain, parties = last(trend(polls)), ["Amber", "Beige", "Cyan"]
    forced = polls.copy()
    forced.loc[::4, parties] = 100 * polls[parties].div(polls[parties].sum(axis=1), axis=0)
    assert (last(trend(forced)) - plain).abs().max() < 0.7
    assert (last(trend(polls.assign(Cyan=polls["Cyan"].where(polls.index % 3 > 0)))) - plain).abs().max() < 0.7


def test_counts_near_zero_make_the_diagnostic_say_poor():
    polls, _ = simulated_polls(5)
    assert not trend(polls).diagnostic.poor
    assert "POOR" in trend(polls[:2].assign(Dun=0.0)).notes[-1]


def test_a_mixture_of_contests_or_an_unknown_option_is_refused():
    polls, _ = simulated_polls(6)
    with pytest.raises(ForecastError, match="--state"):
        trend(polls.assign(state=["PA", "OH"] * 25))
    with pytest.raises(ForecastError, match="Amber, Beige, Cyan"):
        trend(polls, options=["Amber", "Mauve"])


def test_a_fit_that_fails_says_so(monkeypatch):
    monkeypatch.setattr("forecast.trends.tridiagonal.lapack.dpotrf", lambda matrix, lower: (matrix, 1))
    with pytest.raises(ForecastError, match="fit failed"):
        trend(simulated_polls(7)[0])


@pytest.mark.archive
def test_trangucci_matches_stan():
    ours = trend(beside_mirror("reference/trend_2016_polls.csv"), model="trangucci").table
    stan = pd.read_csv(beside_mirror("reference/trend_2016_posterior.csv"), parse_dates=["date"])
    both = ours.merge(stan, on=["date", "option"]).query("option != 'Other'")
    assert len(both) == 226
    assert (both["mean_x"] - both["mean_y"]).abs().max() < 0.3
    assert (both["sd_x"] / both["sd_y"] - 1).abs().max() < 0.15


def steady(n=30, **shares):
    days = START + pd.to_timedelta(3 * np.arange(n), "D")
    return pd.DataFrame({"pollster": [f"Firm {k % 5}" for k in range(n)], "date": days, "n": 1000, **shares})


def test_a_candidate_who_withdraws_leaves_the_trend():
    polls = steady(Amber=[30] * 15 + [47] * 15, Beige=[29] * 15 + [46] * 15, Cyan=[33] * 15 + [None] * 15)
    result = trend(polls, matchup=["Amber", "Beige"])
    assert last(result)[["Amber", "Beige", "Cyan"]].to_numpy() == pytest.approx([47, 46, 0], abs=1.5)
    assert "Cyan is taken to have left" in "".join(result.notes)


def test_a_candidate_who_is_seldom_asked_stays():
    assert last(trend(steady(Amber=44, Beige=42, Cyan=[6, None, None, None, None] * 6)))["Cyan"] > 4


def test_the_undecided_cast_no_vote():
    result = trend(steady(Amber=42, Beige=28, Cyan=4, Undecided=26))
    assert result.chance_above("Amber", 100 * 42 / 74) == pytest.approx(0.5, abs=0.1)


def test_no_lead_is_claimed_over_a_hidden_leader():
    polls = steady(Amber=42, Beige=30, Cyan=12, Dun=8)
    hidden, shown = (trend(polls, options=options) for options in (["Cyan", "Dun"], ["Amber", "Beige"]))
    assert hidden.standings()["p_lead"].isna().all() and hidden.chance_of_lead("Cyan", over="Dun") > 0.9
    assert shown.chance_of_lead("Amber") > 0.9


def test_priors_that_overrule_the_polls_are_flagged():
    polls = steady(Amber=30, Beige=13)
    assert ["from its average poll" in "".join(trend(polls, model=m).notes) for m in ("trangucci", "standard")] == [
        True,
        False,
    ]
