import io
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import forecast
from forecast_cli.main import main
from reports.formats import margin
from reports.pages.changes import changes
from tests.examples import run_command, work_offline
from tests.support import poll_rows


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    work_offline(tmp_path, monkeypatch)


def run(polls, day, **options):
    return forecast.run(polls, cycle=2028, as_of=day, offices="senate", holdovers="35,31", draws=400, **options)


def test_two_days_are_compared_from_their_folders_alone():
    late = {"pollster": "Zenith", "dem": 43, "start_date": "2028-10-28", "end_date": "2028-10-30"}
    run(poll_rows({}, {"state": "OH"}), "2028-10-29").save("old")
    now = run(poll_rows(late, {"state": "OH"}, {"dem": 49}), "2028-11-01")
    now.save("new")

    said = run_command("forecast diff old new --out changes")
    assert "from 29 October 2028 to 1 November 2028" in said
    assert "Zenith" in said and "R+2.0" in said and "D+3.0, now D+4.0" in said
    races, chambers, causes = (pd.read_csv(f"changes/{name}.csv") for name in ("races", "chambers", "causes"))
    assert list(races)[:5] == ["race_id", "p_dem_before", "p_dem_after", "margin_before", "margin_after"]
    published = now.races.set_index("race_id")["p_dem"][races["race_id"]]
    assert races["p_dem_after"].tolist() == pytest.approx(published.tolist(), abs=1e-6)
    moved = chambers["p_dem_control_after"][0] - chambers["p_dem_control_before"][0]
    assert causes["p_dem_control_change"].sum() == pytest.approx(moved, abs=1e-5)
    assert pd.read_csv(io.StringIO(run_command("forecast diff old new --format csv"))).equals(races)
    typeset = run_command("forecast diff old new --format markdown").splitlines()[2]
    assert typeset.count("%") == 2 and margin(races["margin_after"][0]) in typeset
    assert "Nothing changed" in run_command("forecast diff new new")

    refused = CliRunner().invoke(main, ["diff", "old", "history"], catch_exceptions=False)
    assert refused.exit_code and "history is no saved forecast" in refused.stderr


def test_the_page_compares_with_what_was_published_on_the_previous_logged_day():
    forecast.add_to_log(run(poll_rows({"dem": 60, "rep": 35}), "2028-10-30"), "log")
    now = run(poll_rows({}), "2028-11-01")
    logged, alone = changes(now, ["senate"], Path("log")), changes(now, ["senate"])
    assert (str(logged["since"]), str(alone["since"])) == ("2028-10-30", "2028-10-25")
    assert "Corrected polls" in dict(logged["offices"][0]["causes"])
    _, _, then, today = logged["offices"][0]["races"][0]
    assert int(then[:-1]) > int(today[:-1]) and not alone["offices"][0]["races"]
