"""Seats that are not up and have no known holder."""

import numpy as np
import pandas as pd
import pytest

from backtests.scoring.outcomes import seat_outcomes
from backtests.scoring.seat_totals import seat_totals
from forecast import Holdovers, predict, shipped_fit, tipping_points
from forecast.elections.undecided import UndecidedSeat, chance
from forecast.notes import Audience
from forecast.results.chambers import chambers
from tests.support import DAY, election

GEORGIA = (UndecidedSeat("senate", "GA", 1, 0.3),)


def senate(dem, rep, undecided=GEORGIA, **extras):
    """One even race is up, and a Republican vice-president breaks ties."""
    return election(holdovers={"senate": Holdovers(dem, rep)}, undecided_holdovers=undecided, **extras)


def test_the_chance_follows_the_count_or_else_the_lean_and_is_never_certain():
    assert chance(15) == chance(-40, 3) == pytest.approx(0.8413, abs=1e-4)
    assert chance(-10, 10, reported=0.5) == chance(np.nan) == 0.5
    assert (chance(90), chance(0, -90)) == (0.99, 0.01)


def test_control_needs_both_the_race_and_the_undecided_seat():
    result = predict(senate(49, 49).as_of(DAY), shipped_fit())
    row, p_race = result.chambers.iloc[0], result.races["p_dem"].item()
    assert row["p_dem_control"] == pytest.approx(0.3 * p_race, abs=0.01)
    assert row["dem_seats_mean"] == pytest.approx(49.3 + p_race, abs=0.01) and row["seats"] == 100
    chamber = chambers(result.snapshot)["senate"]
    assert (chamber.totals(result.draws, "DEM") + chamber.totals(result.draws, "REP") == 100).all()
    assert result.given({"2028-senate-PA": "DEM"}).chambers["p_dem_control"].item() == pytest.approx(0.3, abs=0.015)
    assert tipping_points(result, "senate")["p_tipping"].item() == pytest.approx(0.3, abs=0.015)
    (note,) = (note for note in result.notes if getattr(note, "kind", "") == "undecided_holdovers")
    assert note.audience == Audience.READER and "GA 30%" in note


def test_holdovers_that_fill_the_chamber_leave_nothing_to_chance():
    assert chambers(senate(50, 49).as_of(DAY))["senate"].undecided == ()


@pytest.mark.parametrize(("dem", "settled"), [(49, False), (50, True)])
def test_scoring_counts_the_seat_as_undecided(dem, settled):
    results = pd.DataFrame([{"race_id": "2028-senate-PA", "margin": 2.0, "winner": "DEM"}])
    over = senate(dem, 98 - dem, results=results)
    outcome = seat_outcomes(over).loc["senate"]
    assert outcome["undecided_seats"] == 1 and pd.notna(outcome["dem_control"]) == settled
    said = pd.DataFrame([{"race_id": "2028-senate-PA", "cycle": 2028, "office": "senate", "days_out": 0, "p_dem": 0.6}])
    totals = seat_totals(said, [over]).iloc[0]
    assert (totals["dem_seats_mean"], totals["undecided_seats"]) == (pytest.approx(dem + 0.9), 1)
