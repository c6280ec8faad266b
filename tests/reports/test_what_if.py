"""A reader's picks in the page, against the same draws counted in Python."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from forecast import Holdovers, tipping_points
from forecast.elections.undecided import UndecidedSeat
from reports.formats import probability
from reports.pages.packed_draws import packed_draws
from tests.reports.elections import congress, page_of, presidential


def figure(page, office, name):
    return page.locator(f"main [data-figure={name}][data-of='{office}']").first.text_content()


def points(words):
    return float(words.strip("<>%"))


def counted(forecast, winners):
    """The forecast with only those of its draws that have these winners, and its chances counted from them."""
    table = forecast.draws.winner_table()
    meets = np.all([table[f"2028-{race}"] == caucus for race, caucus in winners.items()], axis=0)
    kept = replace(forecast)
    vars(kept)["draws"] = forecast.draws.where(meets)
    vars(kept)["all_races"] = forecast.all_races.assign(p_rep=(table[meets] == "REP").mean().to_numpy())
    return kept


def assert_agrees(page, forecast, winners):
    given = counted(forecast, winners)
    assert f"{len(given.draws):,} of {len(forecast.draws):,} simulations" in page.locator("#remaining").inner_text()
    shown = page.evaluate(
        """Object.fromEntries([...document.querySelectorAll("[data-caucus=REP]")]
            .map((cell) => [cell.parentElement.id, +cell.dataset.value]))"""
    )
    chances = given.races.set_index("race_id")["p_rep"]
    assert shown == pytest.approx(chances[list(shown)].to_dict(), abs=2e-4) and len(shown) > 30
    exact = forecast.given(winners).races.set_index("race_id")["p_rep"]
    assert shown == pytest.approx(exact[list(shown)].to_dict(), abs=2.5 / len(given.draws) ** 0.5)
    for totals in given.chambers.itertuples():
        seats = [int(figure(page, totals.office, name)) for name in ("low", "high")]
        assert seats == [totals.dem_seats_p10, totals.dem_seats_p90]
        assert "range, {} to {}.".format(*seats) in page.inner_text(f"[data-chart=seats][data-of={totals.office}]")
        assert int(figure(page, totals.office, "mean")) == pytest.approx(totals.dem_seats_mean, abs=0.5)
        if totals.p_dem_control >= 0:
            assert points(figure(page, totals.office, "DEM")) == pytest.approx(100 * totals.p_dem_control, abs=1)
    return given


def test_picks_on_the_map_and_in_the_list_agree_with_given(visit):
    page = visit(page_of(congress()))
    before = page.locator("main").inner_text()
    page.locator("[id='2028-senate-PA'] [data-pick=DEM]").click()
    page.get_by_role("button", name="Pick winners").first.click()
    page.locator(".tiles [data-to='2028-senate-OH']").click(click_count=2)
    assert page.url.endswith("#2028-senate-PA=DEM&2028-senate-OH=REP")
    given = assert_agrees(page, congress(), {"senate-PA": "DEM", "senate-OH": "REP"})
    assert page.locator(".ranking a").first.get_attribute("data-to") == tipping_points(given, "senate")["race_id"][0]
    assert page.locator(".tiles [data-to='2028-senate-OH']").inner_text().split() == ["OH", "R100"]

    page.go_back()
    page.wait_for_url("**/*OH=DEM")
    assert_agrees(page, congress(), {"senate-PA": "DEM", "senate-OH": "DEM"})
    page.get_by_role("button", name="Clear picks").click()
    page.get_by_role("button", name="Open a race").first.click()
    assert page.locator("main").inner_text() == before and page.locator("#scenario").is_hidden()


def test_a_linked_scenario_moves_the_electoral_vote(visit):
    page = visit(page_of(presidential()), "#2028-president-PA=REP&2028-president-ME-2=rep")
    given = assert_agrees(page, presidential(), {"president-PA": "REP", "president-ME-2": "REP"})
    split = given.popular_vote["p_dem_wins_vote_loses_college"]
    assert points(figure(page, "president", "demSplit")) == pytest.approx(100 * split, abs=1)
    likeliest = page.locator(".combinations tbody tr").first.inner_text().split()[-1]
    assert points(likeliest) == pytest.approx(100 * given.control["p"].max(), abs=1)
    page.locator(".path [data-to='2028-president-TX']").click()
    assert page.url.endswith("#2028-president-TX&2028-president-PA=REP&2028-president-ME-2=REP")
    assert "with your picks" in page.locator(".sentence").inner_text()


def test_few_draws_none_and_unknown_races_are_said(visit):
    page = visit(page_of(congress()), "#2028-senate-AR=DEM&2028-senate-VA=REP&2028-senate-ZZ=DEM")
    assert re.search(
        "too few to rely on.*a pick that this forecast cannot use", page.locator("#remaining").inner_text()
    )
    page.evaluate("location.hash = '2028-senate-PA&2028-house-NY-1=REP&2028-house-NY-2=REP&2028-house-NY-25=DEM'")
    page.locator("#scenario").get_by_text("0 of 6,001 simulations").wait_for()
    assert figure(page, "senate", "DEM") == "–" and "NaN" not in page.locator("body").inner_text()
    page.get_by_role("button", name="Remove NY-25").click()
    assert "NY-25" not in page.url


@pytest.fixture(scope="module")
def conditioned():
    return congress().shifted(-2).given({"senate-PA": "DEM"})


def test_a_forecast_with_given_winners_announces_them_and_takes_more(visit, conditioned):
    page = visit(page_of(conditioned), "#2028-senate-OH=DEM")
    assert page.locator("main .banner").count() >= 2
    assert page.locator("[id='2028-senate-PA'] .chance").first.inner_text() == probability(1, certain=True)
    assert_agrees(page, conditioned, {"senate-OH": "DEM"})


def test_fewer_draws_are_packed_where_room_is_short():
    whole = packed_draws(congress(), ["senate"], room=10**6)
    short = packed_draws(congress(), ["senate"], room=len(whole) * 2 // 3)
    assert (
        json.loads(whole)["n"] == 6001 and 3000 <= json.loads(short)["n"] <= 4000 and len(short) <= len(whole) * 2 // 3
    )


def test_picks_agree_with_given_where_some_holdovers_are_undecided(visit):
    undecided = tuple(UndecidedSeat("senate", state, 1, 0.8) for state in ("GA", "MI", "NH"))
    dem, rep, other = congress().snapshot.holdovers["senate"]
    holdovers = {"senate": Holdovers(dem, rep - 3, other)}
    forecast = replace(
        congress(), snapshot=replace(congress().snapshot, holdovers=holdovers, undecided_holdovers=undecided)
    )
    given = assert_agrees(visit(page_of(forecast), "#2028-senate-PA=DEM"), forecast, {"senate-PA": "DEM"})
    assert given.chambers["p_dem_control"].notna().iloc[0]
