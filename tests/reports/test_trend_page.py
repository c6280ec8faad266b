import re
from itertools import pairwise

import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.colors import to_rgb

import reports
from forecast import trend
from forecast_cli.main import main
from reports.figures.drawing import COLOURS
from reports.option_colours import DEM, REP, option_colours
from reports.pages.trend import contest_name
from tests.forecast.trends.invented import steady
from tests.forecast.trends.test_outliers import WITH_OUTLIER

HOSTILE = "</script><img src=x onerror=alert(1)> $\\x$"
LONG_NAME = "Imaginary University Institute for the Study of Opinion"


@pytest.fixture(scope="module")
def parties():
    polls = pd.read_csv(WITH_OUTLIER).replace("Imaginary University", LONG_NAME)
    return trend(polls, election_date="2028-06-15")


@pytest.fixture(scope="module")
def html(parties):
    return reports.trend_report(parties, thresholds=[5])


def test_the_page_names_the_contest_and_gives_both_leads(visit, html, parties):
    page = visit(html)
    assert page.title() == page.locator("h1").inner_text() == "Red, Blue, Green and Yellow, 2028"
    polled, projected = page.locator(".card").all_inner_texts()
    red, blue = map(float, re.findall(r"on (\d+\.\d)%", page.locator("#summary").inner_text()))
    assert red == pytest.approx(parties.draws("2028-05-21")["Red"].mean(), abs=0.06)
    assert "last day of polling" in polled and f"Red by {red - blue:.1f} points" in polled
    low, high = (parties.vote["Red"] - parties.vote["Blue"]).quantile([0.1, 0.9])
    assert "15 June 2028" in projected and f"Blue by {-low:.1f} to Red by {high:.1f}" in projected
    assert f"Red\t{red:.1f}%" in page.locator("#on-day").inner_text()
    assert page.locator("#shares-chart .key li").all_inner_texts() == ["Red", "Blue", "Green", "Yellow", "Other"]
    assert "Made-Up Strategies" in page.locator("#caveats").inner_text()
    assert set(re.findall(r"\d+% (?:range|interval)", page.locator("main").text_content())) == {"80% range"}


def test_one_chart_has_every_pollsters_whole_name(visit, html):
    page = visit(html)
    chart = page.locator("#leans svg")
    words = " ".join(chart.locator("text").all_text_contents())
    assert LONG_NAME in words and "Invented Research" in words
    assert page.locator("#leans .key li").all_inner_texts() == ["Better for Blue", "Better for Red"]
    frame = chart.bounding_box()
    assert all(label.bounding_box()["x"] >= frame["x"] - 1 for label in chart.locator("text").all())


def test_the_dates_of_a_long_campaign_stand_apart(visit):
    polls = pd.DataFrame({"pollster": "Alder", "date": ["2026-07-01", "2026-12-22"], "Red": 40, "Blue": 35})
    page = visit(reports.trend_report(trend(polls, election_date="2027-11-01", model="walk")))
    page.locator("#shares-chart svg:not([viewBox^='0 0 400 '])").wait_for()  # until it is drawn at its own width
    labels = [label.bounding_box() for label in page.locator("#shares-chart text[text-anchor=middle]").all()]
    assert len(labels) > 2 and all(a["x"] + a["width"] + 8 < b["x"] for a, b in pairwise(labels))


def test_the_page_works_by_keyboard_in_both_themes_and_on_paper(visit, violations, html):
    page = visit(html)
    page.locator("summary").press("Enter")
    assert page.locator("#leans").get_by_role("cell", name=LONG_NAME).is_visible()
    assert violations(page) == []
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) <= 3


def figures_on(result, day, option):
    row = result.table.set_index(["date", "option"]).loc[(pd.Timestamp(day), option)]
    return f"{option}\t{row['mean']:.1f}%\t{row['p10']:.1f}% to {row['p90']:.1f}%"


def test_any_day_is_read_by_date_by_keyboard_and_by_pointer(visit, html, parties):
    page = visit(html, "#day=2028-06-15")
    table, chart = page.locator("#on-day"), page.locator("#shares-chart .chart")
    assert figures_on(parties, "2028-06-15", "Blue") in table.inner_text()
    page.fill("#day", "2028-04-09")
    page.press("#slider", "ArrowRight")
    assert figures_on(parties, "2028-04-10", "Red") in table.inner_text() and page.url.endswith("#day=2028-04-10")
    for key in ("End", *["ArrowLeft"] * 5, "Enter"):
        chart.press(key)
    assert "14 June 2028" in chart.locator(".tip").inner_text() and "14 June 2028" in table.inner_text()
    chart.click(position={"x": 0.85 * chart.bounding_box()["width"], "y": 60})
    day = page.url.rpartition("=")[2]
    assert "2028-05-22" < day < "2028-06-12" and figures_on(parties, day, "Green") in table.inner_text()


def test_a_period_a_search_and_the_options_narrow_the_chart_and_stay_in_the_address(visit, html, parties):
    page = visit(html)
    rows, ended = page.locator("#poll-list tbody tr"), parties.field.polls["end_date"]
    page.get_by_role("button", name="Last month").click()
    assert rows.count() == (ended >= "2028-04-21").sum() < len(ended)
    assert "Mar" not in page.locator("#shares-chart svg").text_content()
    page.get_by_label("Yellow").uncheck()
    page.fill("#find", "made-up 21 may")
    page.reload()
    assert rows.count() == 1 and "Down-weighted" in rows.inner_text() and page.input_value("#from") == "2028-04-21"
    assert "1 of the 5 options is left out" in page.inner_text("#left-out")
    assert "Yellow" not in page.inner_text("#shares-chart")
    page.go_back()
    assert "Yellow" in page.inner_text("#shares-chart")


def test_approval_is_no_election(visit, violations):
    result = trend(steady(20, approve=41, disapprove=55), election_date="2028-04-01")
    page = visit(reports.trend_report(result, tables=["trend.csv"]))
    said, net = page.inner_text("main"), f"−{-result.net['mean'][57]:.1f}"
    assert f"net approval of {net} points" in said and f"Net approval\t{net}" in said
    assert not re.search("(?i)chance|vote|election|lead", said) and "trend.csv" in said
    assert "with 5 more left out" in said and violations(page) == []
    page.click("#more")
    assert page.locator("#poll-list tbody tr").count() == 20


def test_the_trend_report(visit):
    rows = pd.DataFrame(
        {"pollster": [HOSTILE, "Acme"], "date": ["2028-05-01", "2028-06-01"], "<i>$a$</i>": 48, "Beige": 44}
    )
    page = visit(reports.trend_report(trend(rows, election_date="2028-07-01"), thresholds=[50]))
    assert (
        "<i>$a$</i>" in page.locator("#shares-chart").inner_text()
        and HOSTILE in page.locator("#poll-list").inner_text()
    )


@pytest.mark.parametrize(
    ("settings", "said"),
    [({"options": "Cyan"}, "Amber is not shown"), ({"election_date": "2028-01-01"}, "Amber by 12")],
)
def test_one_poll_gets_a_page(settings, said):
    assert said in reports.trend_report(trend(steady(1, Amber=42, Beige=30, Cyan=12), model="walk", **settings))


def test_a_contest_is_named_by_its_seat_or_by_the_user():
    polls = steady(3, Ruskin=42, Vale=47, state="OH", office="senate")
    assert contest_name(trend(polls, model="walk")) == "Vale against Ruskin, Ohio Senate, 2028"
    assert contest_name(trend(polls, model="walk", title="The Ohio race")) == "The Ohio race"


def test_no_colour_contradicts_a_name_or_a_party():
    colours = option_colours(["Blue", "The Greens", "Red", "Fredson", "Brown"], {})
    assert [
        max(range(3), key=to_rgb(COLOURS.get(colours[name], colours[name])).__getitem__)
        for name in ("Red", "The Greens", "Blue")
    ] == [0, 1, 2]
    assert len(set(colours.values())) == 5 and colours["Fredson"] != colours["Red"]
    assert option_colours(["Brown", "Green"], {"Brown": "DEM", "Green": "REP"}) == {"Brown": DEM, "Green": REP}


def test_the_command_writes_weights_and_charts(tmp_path):
    line = ["trend", str(WITH_OUTLIER), "--title", "Ruritania", "--out", str(tmp_path), "--figures", "svg"]
    done = CliRunner().invoke(main, line)
    assert done.exit_code == 0 and "is down-weighted" in done.stderr and "row 13." in done.stderr
    assert (pd.read_csv(tmp_path / "polls.csv")["weight"] < 1).tolist() == [False] * 11 + [True]
    chart = (tmp_path / "trend.svg").read_text(encoding="utf-8")
    assert all(words in chart for words in ("Ruritania", "21 May 2028", "Source"))
    assert (tmp_path / "pollster-leans.svg").exists()
