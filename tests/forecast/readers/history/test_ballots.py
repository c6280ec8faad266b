"""Who stood in a finished election, where its races file and its results both have a say."""

from forecast.readers.history.folder import read_history


def test_a_side_that_the_races_file_gives_to_an_independent_is_opposed(tmp_path):
    (year := tmp_path / "2026").mkdir()
    (year / "races.csv").write_text("race_id,dem_caucus\n2026-senate-KS,OTHER\n2026-senate-WY,")
    (year / "results.csv").write_text(
        "race_id,dem_votes,rep_votes,other_votes\n2026-senate-KS,0,55,45\n2026-senate-WY,0,80,20"
    )
    election = read_history(tmp_path, alone=True).election(2026)
    assert list(election.races["certain"]) == ["", "REP"]
    assert election.results.set_index("race_id")["margin"]["2026-senate-KS"] == -10
