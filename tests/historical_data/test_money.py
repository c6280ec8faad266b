import numpy as np
import pandas as pd
import pytest

from historical_data import archive, sources

pytestmark = pytest.mark.archive


@pytest.fixture(scope="module")
def money():
    rows = pd.concat(e.covariates.assign(cycle=e.cycle, day=pd.Timestamp(e.date)) for e in archive.history())
    return rows[rows["name"].str.contains("raised")]


@pytest.fixture(scope="module")
def nominees():
    return archive.fundraising_matches()


def test_both_sides_or_neither_and_final_totals_only_after_the_election(money):
    final = money["name"].str.endswith("final")
    assert set(money.groupby(["race_id", "date"]).size()) == {2} and (money["value"] >= 0).all()
    assert (money["date"] <= money["day"])[~final].all() and (money["date"] > money["day"])[final].all()
    assert set(money["cycle"][final]) == set(range(2006, 2024, 2))
    assert set(money["cycle"][~final]) == {2012, 2016, 2018, 2020, 2022, 2024, 2026}


def test_no_figure_is_dated_before_its_report_could_be_filed(nominees):
    used = nominees.dropna(subset=["raised", "through"]).query("not source.str.endswith('final')")
    assert (used["public"] - used["through"]).min() == pd.Timedelta(days=8)
    assert set(used["public"][used["through"] == "2022-09-30"]) == {pd.Timestamp("2022-10-15")}


def test_every_nominee_is_accounted_for_and_nearly_all_races_are_known(nominees):
    for (cycle, source), own in nominees.groupby(["cycle", "source"]):
        races = archive.load(cycle).races.query("office in ('house', 'senate') and certain == ''")
        names = (races["dem_candidate"] + "; " + races["rep_candidate"]).str.split("; ").explode()
        assert sorted(own["nominee"]) == sorted(names) and (own["reason"] != "").all()
        known = own["raised"].notna().groupby(own["race_id"]).all()
        if not source.startswith("fec"):
            assert (known.sum(), len(known)) == (353, 452)  # the file has August's presumed nominees, and no others
            continue
        assert known.mean() > (0.85 if cycle == 2018 and "final" not in source else 0.95)


def test_matches_made_by_hand(nominees):
    ids = nominees.query("source == 'fec_2018_december'").set_index("nominee")["fec_id"]
    # Kelly files as George, and has an idle id as Mike. Sinema had a House id too.
    assert ids["Mike Kelly"] == "H0PA03271" and ids["Kyrsten Sinema"].startswith("S")
    lines = sources.fetch("fec_2022_october").read_text().splitlines()
    own = [float(next(x for x in lines if x[0] == "S" and f"|{n}," in x).split("|")[17]) for n in ("FETTERMAN", "OZ")]
    assert (
        archive.load(2022)
        .covariates.query("race_id == '2022-senate-PA' and name.str.endswith('raised')")["value"]
        .tolist()
        == own
    )


def test_snapshots_agree_with_the_end_of_the_cycle(money):
    last = money.sort_values("date").pivot_table("value", ["cycle", "race_id"], "name", "last")
    logs = np.log(last.dropna() + 50_000)
    early, final = (logs[f"dem_raised{end}"] - logs[f"rep_raised{end}"] for end in ("", "_final"))
    assert early.groupby("cycle").corr(final).min() > 0.95
