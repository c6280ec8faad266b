import re

import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.colors import to_rgb

import reports
from forecast import trend
from forecast_cli.main import main
from reports.figures.option_colours import option_colours
from reports.figures.style import DEM, REP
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
    assert f"Red {red:.1f}%" in page.locator("svg").first.text_content()
    assert "Made-Up Strategies" in page.locator("#caveats").inner_text()
    assert set(re.findall(r"\d+% (?:range|interval)", page.locator("main").text_content())) == {"80% range"}


def test_one_chart_has_every_pollsters_whole_name(visit, html):
    page = visit(html)
    chart = page.locator("#leans svg")
    words = " ".join(chart.locator("text").all_text_contents())
    assert all(name in words for name in (LONG_NAME, "Invented Research", "Better for Red", "Better for Blue"))
    frame = chart.bounding_box()
    assert all(label.bounding_box()["x"] >= frame["x"] - 1 for label in chart.locator("text").all())


def test_the_page_works_by_keyboard_in_both_themes_and_on_paper(visit, violations, html):
    page = visit(html)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.get_by_role("cell", name=LONG_NAME).is_visible()
    assert violations(page) == []
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) <= 3


def test_the_trend_report(visit):
    rows = pd.DataFrame(
        {"pollster": [HOSTILE, "Acme"], "date": ["2028-05-01", "2028-06-01"], "<i>$a$</i>": 48, "Beige": 44}
    )
    page = visit(reports.trend_report(trend(rows, election_date="2028-07-01"), thresholds=[50]))
    assert "<i>$a$</i>" in page.locator("svg").first.text_content()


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
    assert [max(range(3), key=to_rgb(colours[name]).__getitem__) for name in ("Red", "The Greens", "Blue")] == [0, 1, 2]
    assert len(set(colours.values())) == 5 and colours["Fredson"] != colours["Red"]
    assert option_colours(["Brown", "Green"], {"Brown": "DEM", "Green": "REP"}) == {"Brown": DEM, "Green": REP}


def test_the_command_writes_weights_and_charts(tmp_path):
    line = ["trend", str(WITH_OUTLIER), "--title", "Ruritania", "--out", str(tmp_path), "--figures", "svg"]
    done = CliRunner().invoke(main, line)
    assert done.exit_code == 0 and "is an outlier" in done.stderr and "row 13." in done.stderr
    assert (pd.read_csv(tmp_path / "polls.csv")["weight"] < 1).tolist() == [False] * 11 + [True]
    chart = (tmp_path / "trend.svg").read_text(encoding="utf-8")
    assert all(words in chart for words in ("Ruritania", "21 May 2028", "Source"))
    assert (tmp_path / "pollster-leans.svg").exists()
