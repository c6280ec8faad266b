"""The pages, in a real browser."""

from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.figure import Figure

import backtests
import reports
from forecast import predict, trend
from reports.formats import probability
from tests.support import poll_rows, run, small_fit, small_history

HOSTILE = "</script><img src=x onerror=alert(1)> $\\x$"


@pytest.fixture(scope="module")
def forecast():
    past = small_history()[-1]
    return predict(past.as_of(past.date), small_fit(), draws=2000)


@pytest.fixture(scope="module")
def evaluation():
    return backtests.backtest(cycles="2000-2008", horizons="0,30", simulated=True, draws=500)


def test_sorting_and_search_work_from_the_keyboard(visit, forecast):
    page = visit(reports.forecast_report(forecast))
    shown = page.locator("tr.race:visible")
    page.get_by_role("button", name="Margin", exact=True).press("Enter")
    assert shown.first.get_attribute("id") == forecast.races.loc[forecast.races["margin_mean"].idxmin(), "race_id"]
    page.keyboard.press("Enter")
    assert shown.first.get_attribute("id") == forecast.races.loc[forecast.races["margin_mean"].idxmax(), "race_id"]
    page.get_by_label("Search").fill("ALASKA sen")
    assert [row.get_attribute("id") for row in shown.all()] == ["2024-senate-AK"]
    shown.get_by_role("button").press("Enter")
    assert "Forecast margin" in page.locator(".detail").inner_text() and "SIMULATED" in page.title()


def test_hostile_names_stay_text(visit):
    rows = poll_rows({"pollster": HOSTILE, "dem_candidate": HOSTILE, "rep_candidate": "Cole"})
    page = visit(reports.forecast_report(run(rows, holdovers="35,31")), "#2028-senate-PA")
    assert (
        HOSTILE in page.locator(".detail").inner_text()
        and HOSTILE in page.locator("[id='2028-senate-PA']").inner_text()
    )


@pytest.mark.parametrize("options", [{"model": "average"}, {"model": "textbook"}, {"as_of": "2027-01-01"}])
def test_every_race_opens_whatever_the_model_knows(visit, options):
    listed = pd.DataFrame(
        {"office": ["senate", "senate", "governor"], "state": ["PA", "OH", "NC"], "uncontested": ["", "REP", ""]}
    )
    page = visit(reports.forecast_report(run(poll_rows({}), races=listed, **options)))
    for button in page.locator("tr.race button").all():
        button.click()
    assert page.locator(".detail").count() == 3 and "nan" not in page.locator("main").inner_text().lower().split()


def test_a_what_if_is_announced(visit, forecast):
    page = visit(reports.forecast_report(forecast.shifted(-2).given({"senate-AK": "DEM"})))
    assert page.locator("main .banner").count() >= 2


def test_the_calibration_report(visit, evaluation):
    page = visit(reports.calibration_report(replace(evaluation, rivals={HOSTILE: evaluation.rivals["average"]})))
    assert (
        "the favourite won" in page.locator("#verdict").inner_text()
        and HOSTILE in page.locator("#verdict").inner_text()
    )
    assert page.locator("svg").count() == 13


def test_bare_probabilities_get_a_shorter_report(visit, evaluation):
    bare = evaluation.predictions.query("days_out == 0")[["race_id", "p_dem"]]
    page = visit(reports.calibration_report(backtests.score(bare, simulated=True)))
    assert page.locator("#misses").count() == 1 and page.locator("#ladder, #seats").count() == 0


def test_the_trend_report(visit):
    rows = pd.DataFrame(
        {"pollster": [HOSTILE, "Acme"], "date": ["2028-05-01", "2028-06-01"], "<i>$a$</i>": 48, "Beige": 44}
    )
    page = visit(reports.trend_report(trend(rows, election_date="2028-07-01"), thresholds=[50]))
    assert "<i>$a$</i>" in page.locator("svg").first.text_content()


@pytest.mark.archive
def test_the_whole_of_2022_is_under_3_mb(visit):
    html = reports.forecast_report(backtests.run(cycle=2022))
    assert len(html.encode()) < 3_000_000 and visit(html, "#2022-house-NY-17").locator("tr.race").count() == 506


@pytest.mark.parametrize(
    "name", ["race_polls", "margin_distribution", "contributions", "seat_histogram", "tile_map", "tipping_chart"]
)
def test_a_figure_draws_on_the_axes_that_it_is_given(forecast, name):
    ax = Figure().add_subplot()
    subject = "senate-AK" if name in ("race_polls", "margin_distribution", "contributions") else "senate"
    assert (
        getattr(reports, name)(forecast, subject, ax=ax) is ax
        and ax.has_data()
        and "SIMULATED" in ax.get_title("right")
    )


def test_probabilities_round_honestly():
    assert [probability(p) for p in (1, 0.996, 0.504, 0.004, 0)] == [">99%", ">99%", "50%", "<1%", "<1%"]
    assert probability(1, certain=True) == "100%"
