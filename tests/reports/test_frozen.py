"""The frozen forecasts are the model's one clean test, which any regeneration would spoil."""

import datetime as dt
import hashlib
from importlib.resources import files

import click
import pandas as pd
import pytest

import backtests
from backtests.frozen import judge
from backtests.scoring.provenance import provenance
from historical_data import choose_history, years
from reports.frozen import FROZEN
from scripts.freeze import freeze

CHECKSUMS = {
    "chambers.csv": "aaa7521248527e49624bb468d2afaf8fd5b068cc5fa3f3112590955da2c4816c",
    "national.csv": "75c3fb7b2b045c88376e2ea88a0e7d3e5138505a080d27412e618208f6f2c974",
    "races.csv": "a356c5dfec96431ab78b8743c6771dcdcd531060857753cd910258e899b384c9",
}


@pytest.mark.parametrize("name", CHECKSUMS)
def test_the_forecasts_of_2026_are_as_they_were_frozen(name):
    text = (files("reports") / "published" / "frozen" / "2026" / name).read_text(encoding="utf-8")
    assert hashlib.sha256(text.encode()).hexdigest() == CHECKSUMS[name]


@pytest.mark.parametrize("folder", sorted(FROZEN.iterdir()), ids=lambda folder: folder.name)
def test_every_frozen_table_is_as_its_label_says(folder):
    for table in folder.glob("*.csv"):
        assert [note.kind for note in provenance(table)] == ["frozen"]
    assert (folder / "races.csv").is_file()


@pytest.mark.archive
def test_a_forecast_is_frozen_once_and_says_so_when_it_is_scored(tmp_path):
    folder = freeze(2027, tmp_path, dt.date(2027, 1, 4))
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    for cycle, day in ((2027, dt.date(2027, 2, 1)), (2026, dt.date(2027, 1, 4))):
        with pytest.raises(click.ClickException):
            freeze(cycle, tmp_path, day)
    assert list(tmp_path.iterdir()) == [folder] and before == {
        file.name: file.read_bytes() for file in folder.iterdir()
    }

    results = pd.DataFrame({"office": "governor", "state": ["KY", "LA", "MS"], "margin": [-8.0, -20.0, -9.0]})
    notes = {note.kind: note for note in backtests.score(folder, results=results, cycle=2027).notes}
    assert "made on 2027-01-04" in notes["frozen"] and "thawed" not in notes

    (folder / "races.csv").write_bytes(before["races.csv"].replace(b"\n", b"\r\n"))
    assert [note.kind for note in provenance(folder / "races.csv")] == ["frozen"]
    (folder / "races.csv").write_bytes(before["races.csv"].replace(b"0.0", b"0.1"))
    assert [note.kind for note in provenance(folder / "races.csv")] == ["frozen", "thawed"]
    assert provenance(folder / "mine.csv") == []


@pytest.fixture(scope="module")
def frozen():
    return judge(FROZEN / "2026", choose_history(), ["senate", "house", "governor"])


@pytest.mark.archive
@pytest.mark.parametrize("rival, ours", [("DDHQ", 0), ("ElectIndex", 0), ("Kalshi", 0), ("Jackson Lambert", 30)])
def test_the_frozen_record_is_what_the_bare_files_give(frozen, rival, ours):
    """A side's chance is the Democrat's or the independent's, and no independent won."""
    mine = pd.read_csv(FROZEN / "2026" / "races.csv", index_col="race_id").query("days_out == @ours")
    theirs = pd.read_csv(years.folders()[2026] / "rivals.csv", index_col="race_id").query("forecaster == @rival")
    winner = pd.read_csv(years.folders()[2026] / "results.csv", index_col="race_id")["winner"]
    side = mine["p_dem"].mask(mine["p_dem"] == 0, mine["p_other"])
    chances = {"ours": side[mine["margin_mean"].notna()], "theirs": theirs["p_dem"]}
    both = pd.DataFrame({**chances, "winner": winner[winner.isin(["DEM", "REP"])]}).dropna()
    brier = both[list(chances)].sub(1.0 * (both["winner"] == "DEM"), axis=0).pow(2).mean()
    row = frozen.versus.query("baseline == @rival").iloc[0]
    assert row[["our_days_out", "n_races", "n_transcribed"]].tolist() == [ours, len(both), len(both)]
    assert row[["brier", "baseline_brier"]].tolist() == pytest.approx(brier.tolist(), abs=1e-6)


@pytest.mark.archive
def test_the_frozen_record_says_how_it_was_made_and_gives_no_interval(frozen):
    assert [note.kind for note in frozen.notes] == ["frozen", "provisional_results"]
    assert "computed after the vote" in frozen.notes[0] and frozen.versus["low"].isna().all()
    timing = {note.values["rival"]: note.values["favoured"] for note in frozen.findings if note.kind == "frozen_timing"}
    assert timing == {"Jackson Lambert": "the rival", "ElectIndex": "the frozen one"}
