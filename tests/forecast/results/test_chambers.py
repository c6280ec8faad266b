"""Who is elected when the electors give no majority."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from backtests.scoring.outcomes import seat_outcomes
from forecast import Election, Holdovers, run
from forecast.elections.states import STATES
from forecast.results.control import Outcomes, control
from tests.support import DAY


def tied(dem_states, split_states, dem_senators, president="REP"):
    """A 269-269 tie. The Democrats have the 337 seats of the first state, and each other state has two."""
    pairs = ["DEM", "DEM"] * (dem_states - 1) + ["DEM", "REP"] * split_states
    pairs += ["REP"] * (98 - len(pairs))
    first, *others = STATES
    rows = [("president", "PA", 269, "DEM"), ("president", "TX", 269, "REP"), ("senate", "PA", 1, "DEM")]
    rows += [("house", first, 1, "DEM")] * 337
    rows += [("house", state, 1, won) for state, won in zip(np.repeat(others, 2), pairs, strict=True)]
    races = pd.DataFrame(rows, columns=["office", "state", "seats", "certain"]).assign(lean=0.0)
    races["race_id"] = [f"race-{k}" for k in races.index]
    held = {"senate": Holdovers(dem_senators - 1, 100 - dem_senators)}
    return Election(2028, DAY, president, races, None, holdovers=held)


@pytest.mark.parametrize(
    ("seats", "president", "senate"),
    [
        ((26, 0, 45), 1, 0),
        ((24, 0, 55), 0, 1),  # most of the House's seats are not most of its delegations
        ((25, 5, 55), 1, 1),  # in a deadlock, the Senate's vice-president acts
        ((25, 5, 45), 0, 0),
        ((26, 0, 50, "REP"), 1, 0),  # the outgoing vice-president breaks the tie that elects the next
        ((24, 0, 50, "DEM"), 0, 1),
    ],
)
def test_the_house_chooses_the_president_and_the_senate_the_vice_president(seats, president, senate):
    won = seat_outcomes(tied(*seats))["dem_control"]
    assert (won["president"], won["senate"], won["house"]) == (president, senate, 1)


def test_an_undecided_seat_that_could_turn_the_delegations_leaves_the_presidency_open():
    election = tied(26, 0, 45)
    races = election.races.assign(certain=election.races["certain"].mask(election.races.index == 340, ""))
    assert pd.isna(seat_outcomes(replace(election, races=races)).loc["president", "dem_control"])


def test_without_the_whole_house_a_tie_is_nobodys_win():
    election = tied(26, 0, 55)
    snapshot = replace(election, races=election.races[:-1]).as_of(DAY)
    totals = {"president": ([269], [269]), "senate": ([55], [45])}
    assert control(snapshot, Outcomes(totals, np.ones((len(snapshot.races), 1))))["president"] == [0]


def test_a_forecast_of_the_president_alone_settles_its_ties_by_the_same_draws_house():
    result = run(cycle=2028, as_of="2028-10-01", offices="president", draws=10_000)
    assert set(result.races["office"]) == set(result.chambers["office"]) == {"president"}
    races, ties = result.snapshot.races, np.flatnonzero(result.draws.seats("president") == 269)
    house = (races["office"] == "house").to_numpy()
    assert len(ties) > 10 and (result.winners_of("president") != 0).all()
    for draw in ties:
        states = Counter(
            np.sign(pd.Series(result.draws.winners[house, draw]).groupby(races["state"][house].array).sum())
        )
        chosen = next((party for party in (1, -1) if states[party] >= 26), result.vice_president[draw])
        assert result.winners_of("president")[draw] == chosen
