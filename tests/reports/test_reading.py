"""A reader's next question of the forecast page, and of its embeds, in a real browser."""

import re
from dataclasses import replace
from functools import cache

import pandas as pd
import pytest

import forecast
import reports
from forecast_cli.views import explanations
from reports.formats import margin, probability
from reports.layouts import campaign
from tests.reports.elections import HOSTILE, congress, page_of, presidential
from tests.reports.test_forecast_page import listed, on_screen, row
from tests.support import poll_rows, race, run


def test_a_race_says_why_as_explain_does_and_can_be_closed(visit, capsys):
    page, parts = visit(page_of(congress()), "#2028-senate-OH"), forecast.explain(congress(), "senate-OH")
    explanations.race(congress(), parts, parts.contributions, None, None, whole=False)
    words = page.inner_text(".why")
    assert words in capsys.readouterr().out and words.startswith("Its 2 polls average")
    assert all(margin(x) in words for x in (*parts.parts["margin"][:2], parts.mean))
    assert page.locator(".detail th:visible").count() == page.locator(".detail th").count()
    page.evaluate("() => { navigator.clipboard.writeText = async (text) => { window.copied = text } }")
    page.locator(".detail").get_by_role("button", name="Copy link").click()
    assert page.evaluate("window.copied") == page.url
    page.get_by_role("button", name="Close", exact=True).click()
    assert page.locator(".detail").count() == 0 and page.locator(":focus").inner_text() == "Ohio Senate"


def test_back_and_reload_keep_the_search_and_the_open_race(visit):
    page = visit(page_of(congress()))
    page.get_by_label("Search").fill("PA")
    row(page, "senate-PA").get_by_role("link").click()
    seat = page.locator(".seats > div", has_text="New York").get_by_text("17", exact=True)
    assert min(seat.bounding_box()[side] for side in ("width", "height")) >= 24
    seat.click()
    assert on_screen(row(page, "house-NY-17")) and page.get_by_label("Search").input_value() == ""
    for step in (page.go_back, page.reload):
        step()
        page.locator(".detail h3", has_text="Pennsylvania Senate").wait_for()
        assert page.get_by_label("Search").input_value() == "PA" and len(listed(page)) == 2


def test_the_house_map_has_the_states_where_they_lie(visit):
    page = visit(house_map())

    def box(state):
        return page.locator(f"[data-place={state}]:visible").first.bounding_box()

    for way, states in (("x", ("CA", "TX", "OH", "NY", "ME")), ("y", ("WA", "OR", "CA")), ("y", ("ME", "NJ", "FL"))):
        assert sorted(states, key=lambda state: box(state)[way]) == list(states)
    corners = page.evaluate("[...document.querySelectorAll('.mark')].map((mark) => mark.getBoundingClientRect())")
    assert len({(corner["x"], corner["y"]) for corner in corners}) == 435
    assert min(corner[side] for corner in corners for side in ("width", "height")) >= 24
    if (shortcut := page.get_by_role("button", name="New York")).is_visible():
        shortcut.click()
    assert on_screen(page.locator("[data-to='2028-house-NY-17']"))


@cache
def house_map():
    result = run(poll_rows({"office": "house", "district": 1}), offices="house", draws=200)
    return reports.figure_files(result, "html")["house-map.html"].decode()


def test_the_odds_of_a_what_if_are_not_passed_off_as_those_of_now():
    def key(result):
        return " ".join(text.get_text() for text in reports.odds_over_time(result, "senate").get_legend().get_texts())

    assert "now" in key(congress()) and "now" not in key(congress().given({"2028-senate-PA": "REP"}))


def test_a_scenario_is_unmistakable_and_orders_follow_it(visit):
    page = visit(page_of(congress()), "#2028-house-NY-10=REP")
    real = probability(congress().chambers["p_dem_control"].iloc[0])
    for media in ("print", "screen"):
        page.emulate_media(media=media)
        assert "the Republican wins NY-10" in page.inner_text(".supposing") and on_screen(page.locator(".supposing"))
        assert f"Real forecast: D {real}" in page.locator(".card").first.inner_text()
    assert page.title().startswith("Your scenario") and "Tipping points, with your picks" in page.inner_text("main")
    safety = page.evaluate(
        """[...document.querySelectorAll("tr.race")].map((row) =>
            Math.max(...[...row.querySelectorAll("[data-caucus]")].map((cell) => +cell.dataset.value)))"""
    )
    assert listed(page)[0] == "house-NY-10" and safety[1:] == sorted(safety[1:])
    page.get_by_role("button", name="Show the real forecast").click()
    assert "Real forecast" not in page.inner_text("main")
    cards = page.locator(".card").all_inner_texts()
    assert "27 of the 435 seats are forecast" in cards[1] and "make up no chamber" in cards[2]


def test_odds_over_time_tell_their_values(visit):
    page, days = visit(page_of(congress())), campaign(congress()).chambers.query("office == 'senate'")
    chart, first, last = page.locator("[data-plot] .chart"), *map(probability, days["p_dem_control"].iloc[[0, -1]])
    chart.hover(position={"x": chart.bounding_box()["width"] - 2, "y": 50})
    assert f"7 November 2028\nDemocrats {last}" in chart.locator(".tip").inner_text()
    chart.press("Home")
    assert f"{days['date'].min():%B %Y}\nDemocrats {first}" in chart.locator(".tip").inner_text()


@cache
def polled():
    """A real election's seats, with a nominee, one who was only polled, and one whose poll is not yet public."""
    days = {"Charles Booker": "2028-10-17", "Zed Quill": "2028-10-17", "Una Later": "2028-11-01"}
    rows = poll_rows(*({"dem_candidate": name, "published": day} for name, day in days.items()))
    rows["rep_candidate"] = "Al Stone"
    races = pd.DataFrame([{"office": "senate", "state": "PA", "dem_candidate": "Charles Booker"}])
    result = run(rows, races=races.assign(rep_candidate="Al Stone"), offices="senate", as_of="2028-10-31")
    return reports.forecast_report(
        replace(result, snapshot=replace(result.snapshot, simulated=False)), tables=["races.csv"]
    )


def test_search_finds_the_polled_and_the_sitting_and_no_near_match(visit):
    page = visit(polled())
    assert "Una Later" not in polled()
    for name, races, words in (
        ("Cory Booker", [], "New Jersey Senate"),
        ("Donald Trump", [], "is the sitting president"),
        ("Chuck Booker", ["senate-PA"], ""),
        ("Quill", ["senate-PA"], "Zed Quill was polled"),
        ("Murkowski", ["senate-AK"], "last known holder"),
    ):
        page.get_by_label("Search").fill(name)
        assert listed(page) == races and words in page.inner_text("#people")
    assert re.findall(r"\S+\.csv|--\w+|20\d\d-[a-z]+", page.text_content("main")) == ["races.csv"]


@cache
def embeds():
    files = reports.figure_files(presidential(), "html", races=["PA president"])
    return {name.removesuffix(".html"): page.decode() for name, page in files.items()}


def test_every_chart_has_a_small_embed():
    kinds = {f"president-{kind}" for kind in ("map", "path", "seats", "odds", "tipping")}
    assert set(embeds()) > {*kinds, "control", "2028-president-pa"}
    assert all(len(page.encode()) < 300_000 and "Source:" in page for page in embeds().values())
    supposed = reports.figure_files(replace(congress(), offices=("governor",)).shifted(2), "html")
    assert len(supposed) == 2 and all(b"<h1>What if? " in page for page in supposed.values())
    with pytest.raises(forecast.ForecastError, match="no race"):
        reports.figure_files(presidential(), "html", races=[HOSTILE])


def test_embeds_answer_a_press(visit):
    figures = race(presidential(), "president-PA")
    chance = probability(max(figures["p_dem"], figures["p_rep"]))
    for kind in ("map", "path", "tipping"):
        page = visit(embeds()[f"president-{kind}"])
        page.locator("[data-to='2028-president-PA']").last.click()
        assert re.match(f"Pennsylvania president. .* wins is {chance}", page.inner_text("#told"))
    assert probability(presidential().control["p"].max()) in visit(embeds()["control"]).inner_text("tbody tr")
    low, high = presidential().chambers.set_index("office").loc["president", ["dem_seats_p10", "dem_seats_p90"]]
    page = visit(embeds()["president-seats"])
    page.locator(".chart").press("Home")
    assert f"{low:.0f} to {high:.0f}" in page.inner_text("main") and "or more: " in page.inner_text(".tip")
    page = visit(embeds()["2028-president-pa"])
    page.locator(".chart").first.press("End")
    assert margin(figures["margin_mean"]) in page.inner_text(".tip") and "Its one poll" in page.inner_text(".why")
