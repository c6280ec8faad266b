"""Election nights replayed, on the simulated history."""

import pytest
from click.testing import CliRunner

import backtests
from backtests.nights import CLOSINGS
from forecast.elections.states import STATES
from forecast_cli.main import main


def test_every_state_closes_once():
    assert sorted(" ".join(CLOSINGS.values()).split()) == sorted({*STATES, "DC"})


def test_only_races_of_states_that_are_still_open_are_scored():
    nights = backtests.backtest_nights("textbook", cycles=2000, simulated=True)
    at_seven = nights.predictions.query("closing == '7 pm'")
    assert not set(at_seven["state"]) & {"IN", "KY", "FL", "GA"} and {"OH", "CA"} <= set(at_seven["state"])
    row = nights.scores.set_index("closing").loc["7 pm"]
    assert row["n_races"] == len(at_seven) and row["simulated"]
    assert row["abs_error"] == pytest.approx((at_seven["margin_mean"] - at_seven["actual_margin"]).abs().mean())
    assert row["abs_error"] != row["eve_abs_error"]


def test_the_command_refuses_what_a_night_has_no_use_for():
    result = CliRunner().invoke(main, ["backtest", "--night", "--simulated", "--horizons", "7"])
    assert result.exit_code == 2 and "--horizons" in result.output
