"""Election night on the page and in the terminal."""

import pandas as pd
from click.testing import CliRunner

from forecast_cli.main import main
from reports.formats import probability
from tests.reports.elections import congress, page_of


def test_the_page_tells_what_is_called_counted_and_open(visit):
    rows = [("2028-senate-PA", "DEM", None, None), ("2028-senate-OH", "", -1.5, 64.8)]
    now = congress().with_returns(pd.DataFrame(rows, columns=["race_id", "winner", "margin", "reported"]))
    page = visit(page_of(now))
    counted, called = (page.locator(".night tbody").nth(k).inner_text() for k in (0, 1))
    chance = now.races.set_index("race_id")["p_dem"]["2028-senate-OH"]
    assert counted.split()[:4] == ["Ohio", "Senate", "64%", "R+1.5"] and probability(chance) in counted.split()
    assert called.startswith("Pennsylvania Senate") and "Being counted: 1." in page.locator(".night").inner_text()
    assert page.evaluate("[...document.querySelectorAll('.night .scroll')].every(t => t.scrollWidth <= t.clientWidth)")
    assert page.locator("[id='2028-senate-PA'] .chance").first.inner_text() == "100%"


def test_too_many_draws_to_export_are_refused_before_any_is_made(tmp_path):
    line = ["run", "--cycle", "2028", "--draws", "400000", "--export-draws", "--out", str(tmp_path / "out")]
    result = CliRunner().invoke(main, line)
    assert result.exit_code == 1 and "too many to export" in result.output and not (tmp_path / "out").exists()
