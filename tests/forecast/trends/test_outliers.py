from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from forecast import trend
from tests.forecast.trends.invented import START, last, simulated_polls, steady

WITH_OUTLIER = Path(__file__).with_name("with_outlier.csv")


def lead(result):
    return last(result)["Amber"] - last(result)["Beige"]


@pytest.mark.parametrize("model", ["standard", "trangucci", "walk"])
def test_a_wild_last_poll_is_an_outlier_and_named(model):
    result = trend(WITH_OUTLIER, model=model)
    assert result.chance_of_lead("Red") > 0.6
    assert (result.ledger["weight"][:11] == 1).all() and result.ledger["weight"][11] < 0.2
    outlier = next(note for note in result.notes if note.kind == "downweighted_poll")
    assert "Made-Up Strategies that ended on 2028-05-21" in outlier and "with_outlier.csv, row 13" in outlier


@pytest.mark.parametrize("seed", range(6))
def test_no_one_row_takes_over(seed):
    random, polls = np.random.default_rng(seed), simulated_polls(seed, n=20, days=40)[0]
    day = START + pd.Timedelta(days=[39, 0, 20][seed % 3])
    shares = [(12, 60, 13), (70, 10, 13), (4, 35, 13), (35, 13, 42), (15, 49, 14), (20, 15, 60)][seed]
    typo = pd.DataFrame([("Newcomer", day, random.choice([600, 2000, 100_000]), *shares)], columns=polls.columns)
    model = "walk" if seed == 4 else "standard"
    clean, spoilt = trend(polls, model=model), trend(pd.concat([polls, typo]), model=model)
    assert (spoilt.table["mean"] - clean.table["mean"]).abs().max() < 0.75
    assert spoilt.ledger["weight"].iloc[-1] < 0.3 and "Newcomer" in "".join(spoilt.notes)


@pytest.mark.parametrize(("swing", "model"), [(15, "standard"), (30, "standard"), (15, "walk")])
def test_three_pollsters_who_agree_on_a_swing_are_believed(swing, model):
    moved = np.r_[np.zeros(17), np.full(3, swing / 2)]
    result = trend(steady(20, Amber=45 + moved, Beige=45 - moved), model=model)
    assert (result.weights.tail(3) == 1).all() and lead(result) > swing / 2


def test_a_lone_pollster_is_believed_when_its_swing_lasts():
    moved = np.r_[np.zeros(10), np.full(4, 10)]
    assert lead(trend(steady(14, Amber=45 + moved, Beige=45 - moved).assign(pollster="Acme"))) > 15


def test_a_weight_falls_with_no_cliff():
    weights, leads = [], []
    for miss in np.arange(6, 14):
        moved = np.r_[np.zeros(9), miss]
        result = trend(steady(10, Amber=45 + moved, Beige=45 - moved))
        weights.append(result.weights.iloc[-1])
        leads.append(lead(result))
    assert weights[0] > 0.9 and weights[-1] < 0.2 and (np.diff(weights) <= 0).all()
    # Each step moves the poll's own lead by two points.
    assert np.abs(np.diff(leads)).max() < 2


def test_ordinary_polls_keep_their_weight_and_unused_rows_have_none():
    polls, _ = simulated_polls(8, n=150)
    rows = trend(pd.concat([polls, polls[:1]])).ledger
    used = rows["fate"] == "used"
    assert rows["weight"][used].min() > 0.9 and (rows["weight"][used] == 1).mean() > 0.98
    assert rows["weight"][~used].isna().all() and not used.all()
