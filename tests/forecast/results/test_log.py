import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from forecast import ForecastError, add_to_log, load, read_log

KEPT = load(Path(__file__).parents[2] / "saved_format_1")
STORED_LOG = Path(__file__).parents[2] / "log_format_1"


def on(day, seed=0):
    return replace(KEPT, snapshot=KEPT.snapshot.earlier(f"2028-10-{day:02}"), seed=seed)


def seeds(log):
    return sorted(load(head.parents[1]).seed for head in log.rglob("forecast.json"))


def test_a_second_run_becomes_the_days_figure_and_no_other_day_changes(tmp_path):
    first = add_to_log(on(2), tmp_path)
    before = {path: path.read_bytes() for path in first.rglob("*.json")}
    add_to_log(on(9, seed=1), tmp_path)
    assert load(add_to_log(on(9, seed=2), tmp_path)).seed == 2
    assert load(tmp_path / "replaced" / "2028-10-09.1").seed == 1
    assert {path: path.read_bytes() for path in first.rglob("*.json")} == before
    races = read_log(tmp_path).races
    assert races["date"].dt.day.tolist() == [2, 2, 9, 9]
    assert races["p_dem"].tolist() == [*on(2).races["p_dem"], *on(9).races["p_dem"]]


@pytest.mark.parametrize("step", range(3))
def test_a_run_that_is_stopped_at_any_step_leaves_the_log_whole(tmp_path, monkeypatch, step):
    add_to_log(on(9, seed=1), tmp_path)
    before, rename, steps = read_log(tmp_path), os.rename, iter(range(3))

    def stopping(*paths):
        if next(steps) == step:
            raise KeyboardInterrupt
        rename(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "rename", stopping)
        add_to_log(on(9, seed=2), tmp_path)
    assert read_log(tmp_path).chambers.equals(before.chambers)
    add_to_log(on(9, seed=3), tmp_path)
    assert seeds(tmp_path) == [1, 3]


def test_runs_at_once_are_all_kept(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda seed: add_to_log(on(9, seed), tmp_path), range(6)))
    assert seeds(tmp_path) == list(range(6)) and len(read_log(tmp_path).chambers) == 1


def test_a_log_takes_no_what_if_no_other_election_and_no_folder_of_the_users(tmp_path):
    add_to_log(on(2), tmp_path)
    (tmp_path / "2028-10-03").mkdir()
    (tmp_path / "2028-10-03" / "story.txt").write_text("mine")
    other = replace(KEPT, snapshot=replace(KEPT.snapshot, cycle=2030))
    for refused, kind in ((on(9).shifted(1), "what_if_in_log"), (other, "other_log"), (on(3), "not_a_log")):
        with pytest.raises(ForecastError) as refusal:
            add_to_log(refused, tmp_path)
        assert refusal.value.note.kind == kind


def test_a_log_of_format_1_opens_and_takes_another_day(tmp_path):
    """The stored log is never written again. Its last day has returns, and the run that they replaced."""
    log = shutil.copytree(STORED_LOG, tmp_path / "log")
    add_to_log(on(10), log)
    races = read_log(log).races
    assert races["date"].dt.day.tolist() == [2, 2, 9, 9, 10, 10]
    night, eve = load(log / "2028-10-09"), load(log / "replaced" / "2028-10-09.1")
    assert night.night["status"].tolist() == ["called", "counting"]
    assert eve.races["p_dem"].tolist() == pytest.approx(races["p_dem"][2:4].tolist(), abs=0.02)


def test_a_day_that_has_lost_its_head_is_refused_and_a_folder_of_no_date_is_passed_over(tmp_path):
    days = [add_to_log(on(day), tmp_path) for day in (2, 9)]
    shutil.copytree(days[0], tmp_path / "2028-19-02")
    assert read_log(tmp_path).races["date"].nunique() == 2
    (days[0] / "saved" / "forecast.json").unlink()
    with pytest.raises(ForecastError, match="2028-10-02"):
        read_log(tmp_path)
