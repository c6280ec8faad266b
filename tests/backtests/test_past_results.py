"""Who ran ahead, and the figures by year, against elections whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

import backtests
from forecast import Election, ForecastError, History
from forecast_cli.main import main
from historical_data import simulated_legislature, write_history

WORTH, N = {2020: 12.0, 2022: 3.0}, 200


def election(cycle):
    random = np.random.default_rng(cycle)
    lean, held = random.normal(0, 15, N), random.integers(-1, 2, N)
    ids = [f"{cycle}-house-CA-{k + 1}" for k in range(N)]
    margin = 4 + lean + WORTH[cycle] * held + random.normal(0, 2, N) + 30 * (np.arange(N) == 7)
    races = pd.DataFrame({"race_id": ids, "office": "house", "state": "CA", "district": range(1, N + 1), "lean": lean})
    races = races.assign(incumbent=np.array(["", "DEM", "REP"])[held], incumbent_excess=30.0 * (np.arange(N) == 7))
    day = pd.to_datetime([f"{cycle}-10-30"] * 4 + [f"{cycle}-06-01"])
    dates = dict.fromkeys(("start_date", "end_date", "published"), day)
    polls = pd.DataFrame({"race_id": ids[:5], "poll_id": range(5), "pollster": "Acme", "sample_size": 600, **dates})
    polls["margin"] = margin[:5] + np.array([1, 2, 3, 6, 50])
    results = pd.DataFrame({"race_id": ids, "margin": margin, "provisional": cycle == 2022})
    return Election(cycle, f"{cycle}-11-03", "DEM", races, polls, results)


@pytest.fixture(scope="module")
def history():
    return History(tuple(WORTH), election, pd.DataFrame, "known")


def test_a_star_keeps_the_credit_for_their_record_and_the_mean_is_zero(history):
    table = backtests.candidates(2022, history=history)
    assert table["race_id"][0] == "2022-house-CA-8" and table["over_performance"][0] == pytest.approx(30, abs=5)
    assert table["over_performance"].mean() == pytest.approx(0, abs=1e-9)
    assert table["provisional"].all() and "provisional_results" in [note.kind for note in table.attrs["notes"]]
    with pytest.raises(ForecastError, match="No such race"):
        backtests.candidates(2022, offices="senate", history=history)


def test_each_years_incumbency_is_recovered(history):
    table = backtests.years("incumbency", history=history)
    assert list(table["estimate"]) == pytest.approx(list(WORTH.values()), abs=0.6)
    assert (table["high"] - table["low"]).between(0.5, 2).all()


def test_the_polls_miss_is_a_t_interval_of_the_late_polls(history):
    row = backtests.years("polls", history=history).iloc[0]
    interval = stats.ttest_1samp([1, 2, 3, 6], 0).confidence_interval()
    assert list(row[["n_races", "estimate", "low", "high"]]) == pytest.approx([4, 3, *interval])


@pytest.mark.parametrize(
    ("line", "files"), [("candidates --cycle 2022", ["candidates.csv"]), ("years polls", ["polls.csv", "polls.svg"])]
)
def test_the_commands_write_marked_files(tmp_path, line, files):
    result = CliRunner().invoke(main, [*line.split(), "--simulated", f"--out={tmp_path}"], catch_exceptions=False)
    assert result.exit_code == 0 and "SIMULATED" in result.output
    assert all("simulated" in (tmp_path / name).read_text().lower() for name in files)


def test_a_users_own_folder_answers_both_questions(tmp_path):
    own = {"history": write_history(simulated_legislature([2021, 2023], seats=20), tmp_path), "archive": False}
    assert not backtests.candidates(2023, **own)["provisional"].any()
    assert backtests.years("polls", **own)["cycle"].tolist() == [2021, 2023]
