import json
import os

import pytest

from forecast import ForecastError
from forecast.folders import MANIFEST, write_files


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if not path.name.startswith(".")}


def test_a_command_replaces_its_own_files_and_removes_its_stale_ones(tmp_path):
    write_files(tmp_path, {"page": "1", "chart": "1", "edited": "1"}, writer="run")
    write_files(tmp_path, {"scores": "1"}, writer="score")
    (tmp_path / "edited").write_text("mine")
    write_files(tmp_path, {"page": "2"}, writer="run")
    assert contents(tmp_path) == {"page": "2", "edited": "mine", "scores": "1"}


@pytest.mark.parametrize("name", ["edited", "scores", "mine"])
def test_nothing_is_written_if_another_file_would_be_lost(tmp_path, name):
    write_files(tmp_path, {"page": "1", "edited": "1"}, writer="run")
    write_files(tmp_path, {"scores": "1"}, writer="score")
    for own in ("edited", "mine"):
        (tmp_path / own).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(ForecastError, match=f"{name}.*--overwrite"):
        write_files(tmp_path, {"page": "2", name: "2"}, writer="run")
    assert contents(tmp_path) == before
    write_files(tmp_path, {name: "2"}, writer="run", overwrite=True)
    assert contents(tmp_path)[name] == "2"


def test_a_year_of_a_history_gains_no_file_that_it_would_read(tmp_path):
    (tmp_path / "2026").mkdir()
    (tmp_path / "2026" / "results.csv").write_text("mine")
    for year in ("2026", "2024"):
        with pytest.raises(ForecastError, match="history"):
            write_files(tmp_path / year, {"polls.csv": "1"}, writer="run")
    assert [path.name for path in tmp_path.rglob("*")] == ["2026", "results.csv"]


def test_a_manifest_has_no_say_outside_its_folder(tmp_path):
    write_files(tmp_path, {"mine": "1"}, writer="run")
    sums = json.loads((tmp_path / MANIFEST).read_text())["run"]["mine"]
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent" / MANIFEST).write_text(json.dumps({"run": {"../mine": sums}}))
    write_files(tmp_path / "sent", {"page": "1"}, writer="run")
    assert (tmp_path / "mine").exists()


def test_a_command_that_was_stopped_while_writing_can_be_run_again(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": "1", "b": "1"}, writer="run")
    move = os.replace

    def stop_at_b(source, target):
        if str(target) == str(tmp_path / "b"):
            raise KeyboardInterrupt
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", stop_at_b)
        write_files(tmp_path, {"a": "2", "b": "2"}, writer="run")
    write_files(tmp_path, {"a": "3", "b": "3"}, writer="run")
    assert contents(tmp_path) == {"a": "3", "b": "3"}
