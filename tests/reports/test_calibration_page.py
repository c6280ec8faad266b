import json
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import backtests
import reports
from backtests import Evaluation, plans
from backtests.frozen import Frozen
from backtests.scoring.calibration import beyond_chance
from backtests.walk_forward import walk_forward
from forecast import Audience, Note, fit_model, load_model
from forecast.elections.history import History
from reports.formats import margin, probability, race_name
from reports.pages import calibration, record_races, record_sums
from tests.support import small_history

HOSTILE = '<img src=x onerror="alert(1)"> $a$ & </script>'
JARGON = re.compile(r"Brier|CRPS|PIT|log score|interval|pseudo|logistic")
AUTHORS = re.compile(r"--[a-z]|\w_\w|\b\d{4}-[a-z]")
report = cache(reports.calibration_report)  # both widths open the same page


@pytest.fixture(scope="module")
def walks():
    first, *later = small_history()[:6]
    elections = {election.cycle: election for election in (first, *later)}
    history = History(tuple(elections), elections.get, None, "small", simulated=True)
    fit, average = (fit_model(load_model(name), [first]) for name in ("standard", "average"))
    plan = plans.plan([election.cycle for election in later], (0, 30), ("senate", "governor"), 500, 0, history)
    walk, rival = (walk_forward(later, [one] * len(later), plan) for one in (fit, average))
    return walk, rival, history, dict.fromkeys(plan.cycles, fit)


@pytest.fixture(scope="module")
def evaluation(walks):
    walk, rival, history, fits = walks
    brief = rival.predictions.query("days_out == 30 and cycle == cycle.max()").assign(transcribed=True)
    rivals = {HOSTILE: rival.predictions, "Brief": brief}
    return Evaluation.of({"standard": walk}, history, rivals=rivals, fits=fits)


@pytest.fixture(scope="module")
def html(evaluation):
    return reports.calibration_report(evaluation, tables=["scores.csv"])


@pytest.fixture(scope="module")
def tournament(walks):
    walk, rival, history, _ = walks
    timid = walk._replace(predictions=walk.predictions.assign(p_dem=0.25 + walk.predictions["p_dem"] / 2))
    return Evaluation.of({"timid_one": timid, "standard": walk, HOSTILE: rival}, history, tournament=True)


@pytest.fixture(scope="module")
def post_mortem(tmp_path_factory):
    """Twelve upsets, and a seat left open in each of three chambers of fifteen."""
    folder = tmp_path_factory.mktemp("run")
    offices = ["assembly", "council", "senedd"]
    ids = [f"2031-{office}-NJ-{k}" for office in offices for k in range(1, 16)]
    margins = np.tile([*range(1, 11), -1, -2, -3, -30, np.nan], 3)
    names = {"dem_candidate": ["Ann Vale", *[""] * 44], "rep_candidate": HOSTILE}
    pd.DataFrame({"race_id": ids, "p_dem": 0.6, "margin_mean": 2.0, **names}).to_csv(folder / "races.csv", index=False)
    totals = {"cycle": 2031, "office": offices, "days_out": 0, "seats": 15, "dem_seats_mean": 9, "p_dem_control": 0.7}
    pd.DataFrame(totals).assign(dem_seats_p10=7, dem_seats_p90=[11, 10, 9]).to_csv(folder / "chambers.csv", index=False)
    return backtests.score(folder / "races.csv", results=pd.DataFrame({"race_id": ids, "margin": margins}))


def cells(page, region):
    rows = page.get_by_role("region", name=region, exact=True).locator("tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText.split('\\n')))")


def scores_shown(page):
    """By the score's name, each of its columns' lines."""
    return {name[-1]: rest for name, *rest in cells(page, "Scores")}


def one(table, **keys):
    (row,) = table[(table[list(keys)].astype(str) == pd.Series(keys).astype(str)).all(axis=1)].to_dict("records")
    return row


def packed(html):
    return json.loads(re.search(r'id="record-data">(.*?)</script>', html)[1])


def test_the_page_is_plain_first_and_accessible(visit, violations, html):
    page = visit(html)
    verdict, text = page.locator("#verdict").inner_text(), page.locator("main").inner_text()
    assert "the favourite won" in verdict and "its best election was" in verdict and "only what was public" not in text
    (hostile, brief), top = cells(page, "Rivals"), text.partition("Explore the record")[0]
    assert hostile[0][0] == HOSTILE and "in 5 elections" in hostile[3][1] and "all transcribed†" in brief[3]
    assert not JARGON.search(top) and not AUTHORS.search(text) and "SIMULATED" in page.title()
    assert page.get_by_role("link", name="scores.csv").count() == 1
    assert page.locator("figure").count() == page.locator("figure svg").count() > 12
    assert violations(page) == []


def test_each_choice_gives_the_figures_of_the_tables_and_is_kept_in_the_address(visit, html, evaluation):
    page = visit(html)

    def agrees(**group):
        row, shown = one(evaluation.scores, **group), scores_shown(page)
        for name, column, form in (
            ("Brier score", "brier", ".4f"),
            ("log score", "log_score", ".4f"),
            ("CRPS", "crps", ".2f"),
            ("margin error", "abs_error", ".2f"),
            ("Inside the 80% range", "coverage_80", ".1%"),
        ):
            assert shown[name] == [[format(row[column], form)]]

    agrees(cycle="all", office="all", days_out=0)
    page.get_by_label("Office").first.select_option("senate")
    page.locator("[name=horizon]").select_option("all")
    page.get_by_role("button", name="Midterms").click()
    agrees(cycle="midterms", office="senate", days_out="all")
    page.get_by_role("link", name="Upsets and misses").click()
    page.reload()
    agrees(cycle="midterms", office="senate", days_out="all")
    page.go_back()
    page.go_back()
    agrees(cycle="all", office="senate", days_out="all")

    cycles = sorted(evaluation.fits)
    page.get_by_role("button", name="None").click()
    assert "No forecast fits" in page.locator("[data-view=summary]").inner_text()
    for cycle in cycles[:2]:
        page.get_by_role("checkbox", name=str(cycle)).check()
    rows = evaluation.predictions.query("contested and office == 'senate' and cycle in @cycles[:2]")
    assert scores_shown(page)["Brier score"] == [[f"{((rows['p_dem'] - rows['dem_won']) ** 2).mean():.4f}"]]
    upsets = ((rows["p_dem"] > 0.5) != rows["dem_won"]).sum()
    assert page.get_by_role("heading", name=f"{upsets} upsets").count() == 1
    worst = rows.loc[(rows["margin_mean"] - rows["actual_margin"]).abs().idxmax()]
    assert cells(page, "Largest errors")[0][0][0] == f"{worst['cycle']} {race_name(worst['race_id'])}"


def test_a_rival_is_judged_on_the_shared_races_with_the_interval_of_the_tables(visit, html, evaluation):
    page = visit(html, "#office=senate")
    page.locator("[name=rival]").select_option(HOSTILE)
    row = one(evaluation.comparisons, baseline=HOSTILE, metric="brier", cycle="all", office="senate", days_out=0)
    ours, theirs, (_, luck) = scores_shown(page)["Brier score"]
    assert [*ours, *theirs] == [f"{row['score']:.4f}", f"{row['baseline_score']:.4f}"]
    assert luck == ("could be chance" if row["low"] < 0 < row["high"] else "more than chance")
    chart = page.locator("[data-view=breakdowns] .chart").first
    chart.press("Home")
    told = "Election day\n{difference:+.4f}\n{low:+.4f} to {high:+.4f}".format(**row)
    assert chart.locator(".tip").inner_text() == told.replace("-", "−")

    page.locator("[name=rival]").select_option("Brief")
    assert page.locator("#ranges").is_hidden()
    page.get_by_role("button", name="Show those").click()
    assert "copied out by a language model" in page.locator("[data-view=summary]").inner_text()


def test_the_favourites_and_the_reliability_chart_count_the_races(visit, html, evaluation):
    page, table = visit(html), evaluation.favourites.query("cycle == 'all'")
    shown = {chance: rest for (chance,), *rest in cells(page, "Favourites")}
    for row, off in zip(table.itertuples(), beyond_chance(table, "won"), strict=True):
        won, n = shown[row.chance][["DEM", "REP", "all"].index(row.party)]
        assert (n, won.endswith("*")) == (f"of {row.n_races}", off)
        assert float(won.strip("%*")) == pytest.approx(100 * row.won, abs=0.51)
    page.locator("[name=horizon]").select_option("30")
    rows = evaluation.predictions.query("days_out == 30 and contested and p_dem >= 0.95")
    chart = page.locator("[data-view=chances] .chart")
    chart.press("End")
    assert f"{rows['dem_won'].mean():.1%} of {len(rows)} won" in chart.locator(".tip").inner_text()


def test_a_race_is_found_and_opened_beside_its_result_and_rivals(visit, html, evaluation):
    race = evaluation.rows["Brief"].query("office == 'senate'").iloc[0]
    own, name = evaluation.predictions.query("race_id == @race.race_id"), race_name(race["race_id"])
    page = visit(html)
    page.get_by_role("searchbox").fill(f"{name} {race['cycle']}")
    assert [row[0][0] for row in cells(page, "Races found")] == [f"{race['cycle']} {name}"]
    page.locator("#found").get_by_role("link", name=f"{race['cycle']} {name}").click()
    page.reload()
    rows = cells(page, "Its forecasts")
    assert [row[1][0] for row in rows] == ["standard", HOSTILE, "Brief", "standard", HOSTILE]
    for shown, days_out in ((rows[0], 30), (rows[3], 0)):
        made = one(own, days_out=days_out)
        assert (shown[2][0], shown[3][0]) == (probability(made["p_dem"]), margin(made["margin_mean"]))
    assert margin(race["actual_margin"]) in page.get_by_role("dialog").inner_text()
    page.keyboard.press("Escape")
    assert page.get_by_role("dialog").is_hidden() and "race=" not in page.url
    page.get_by_role("searchbox").fill("Nobody Atall")
    assert "No race matches" in page.locator("#found").inner_text()


def test_the_keyboard_reaches_each_section(visit, html):
    page = visit(html)
    for anchor in page.locator("nav a").evaluate_all("links => links.map(link => link.hash)"):
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.hash") == anchor and page.locator(anchor).count() == 1


def test_it_prints_on_a_few_pages(tab, html):
    page, _ = tab
    page.set_content(html)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) <= 8


def test_a_comparison_opens_with_its_winner(visit, tournament):
    page = visit(report(tournament))
    order = tournament.scores.query("cycle == 'all' and office == 'all' and days_out == 'all'").sort_values("brier")
    names = [name.replace("_", " ") for name in order["model"]]
    assert [row[0][0] for row in cells(page, "Models, best first")] == names
    verdict = page.locator("#verdict")
    gain = 1 - order["brier"].iloc[0] / one(order, model="timid_one")["brier"]
    assert f"those of {names[0]}: {gain:.0%} better than those of timid one" in verdict.inner_text()
    assert "chance" in verdict.inner_text() and verdict.bounding_box()["y"] < page.viewport_size["height"] / 2
    assert page.locator("[data-view=breakdowns] h3").all_inner_texts() == ["By office", "By horizon", "By election"]
    assert f"{gain:.0%} better" in page.locator("[data-view=summary]").inner_text()
    assert not AUTHORS.search(page.locator("main").inner_text())
    row = one(
        tournament.comparisons, model=order["model"].iloc[0], metric="brier", cycle="all", office="all", days_out=0
    )
    chart = page.locator("[data-view=breakdowns] .chart").nth(1)
    chart.press("Home")
    assert f"{row['difference']:+.4f}".replace("-", "−") in chart.locator(".tip").inner_text().split()


def test_a_post_mortem_judges_each_total_and_lists_every_upset(visit, post_mortem):
    page = visit(report(post_mortem))
    assert list(post_mortem.chambers["against_range"]) == ["inside", "undecided", "outside"]
    assert [row[2][1] for row in cells(page, "Seat totals")] == [
        "Inside the range",
        "Cannot yet be told",
        "Outside the range",
    ]
    assert len(cells(page, "Upsets")) == 12 and page.locator("#ranges").is_hidden()
    assert cells(page, "Largest errors")[0][1] == ["32.0"]
    # The mean result is D+19/14, so a Democrat who won by 10 beat the others by 8.6.
    assert (cells(page, "Democratic side")[0][1], cells(page, "Republican side")[0][1]) == (["8.6"], ["31.4"])
    assert "ahead of this forecast, less the forecast’s average miss" in page.inner_text("main")
    assert "32 more are left out" in page.locator("[data-view=misses]").inner_text()
    page.get_by_role("button", name="Show them").first.click()
    assert len(cells(page, "Largest errors")) == 42
    page.get_by_role("searchbox").fill("vale")
    assert cells(page, "Races found") == [[["2031 NJ-1 assembly", f"Ann Vale (D) v. {HOSTILE} (R)"], ["D+1.0"]]]


def test_bare_probabilities_get_a_shorter_report(visit):
    ids = [f"2031-assembly-NJ-{k}" for k in (1, 2, 3)]
    forecasts = pd.DataFrame({"race_id": ids, "p_dem": [0.9, 0.6, 0.2]})
    record = backtests.score(forecasts, results=pd.DataFrame({"race_id": ids, "margin": [5, -1, None]}))
    page = visit(reports.calibration_report(record))
    assert page.locator("#ladder, #error").count() == 0 and page.locator("#ranges").is_hidden()
    assert cells(page, "Seat totals")[0][2] == ["1", "No range was given", "1 undecided"]
    page.get_by_role("link", name="2031 NJ-2 assembly").click()
    assert "The Republican won" in page.get_by_role("dialog").inner_text()


def test_a_record_too_large_to_list_keeps_its_scores_and_says_what_is_left_out(visit, evaluation, monkeypatch):
    monkeypatch.setattr(record_races, "MOST_RACES", 20)
    monkeypatch.setattr(record_sums, "MOST_HORIZONS", 2)
    monkeypatch.setattr(calibration, "ROOM_FOR_SUMS", 1)
    own = evaluation.predictions
    daily = pd.concat([own, *(own.query("days_out == 30").assign(days_out=day) for day in range(31, 35))])
    record = replace(evaluation, predictions=daily, fits={})
    html = reports.calibration_report(record)
    page = visit(html, "#horizon=all")
    row, text = one(record.scores, cycle="all", office="all", days_out="all"), page.locator("main").inner_text()
    assert scores_shown(page)["Brier score"] == [[f"{row['brier']:.4f}"]]
    assert len(packed(html)["races"]["data"]) == 20 and f"Races left out here: {own['race_id'].nunique() - 20}." in text
    assert "Those left out here: 1." in text and "Single horizons left out here: 3." in text


def test_a_frozen_forecast_leads_the_record_and_is_kept_apart_from_it(visit, evaluation, post_mortem, monkeypatch):
    made = Note("frozen", "It was computed after the vote.", audience=Audience.READER)
    frozen = Frozen(2031, replace(post_mortem, notes=(made,)), evaluation.versus[:1].assign(our_days_out=0))
    monkeypatch.setattr(calibration, "frozen_records", lambda _: [frozen])
    monkeypatch.setattr(Evaluation, "hindsight", [Note("ballot", "It knew.", audience=Audience.READER)])
    last = evaluation.predictions["cycle"] == max(evaluation.fits)
    record = replace(
        evaluation,
        predictions=evaluation.predictions.assign(provisional=last),
        fits={},
        rivals={"Brief": evaluation.rivals["Brief"]},
    )
    text = visit(reports.calibration_report(record)).locator("main").inner_text()
    order = ["are provisional", "after the vote", "not the frozen forecast", "the favourite won", "It knew", "rests on"]
    assert sorted(order, key=text.index) == order and f"{max(evaluation.fits)} (provisional)" in text
    assert re.search("some hindsight.*PROVISIONAL", calibration.record_source(record))


@pytest.fixture(scope="module")
def files(evaluation, tournament):
    return reports.figure_files(evaluation, "html") | reports.figure_files(tournament, "html")


def test_each_chart_is_a_small_page(visit, files):
    assert {"reliability.html", "tails.html", "models.html", "against-standard-by-office.html"} <= set(files)
    assert all(len(page) < 300_000 and b"SIMULATED" in page for page in files.values())
    page = visit(files["against-standard-by-office.html"].decode())
    page.locator(".chart").press("End")
    assert page.locator(".tip").inner_text().startswith(("Senate", "Governors"))


@pytest.mark.parametrize("name", ["favourites", "reliability", "pit_histogram", "coverage", "differences", "tails"])
def test_a_figure_draws_on_the_axes_that_it_is_given(name, evaluation):
    ax = Figure().add_subplot()
    assert getattr(reports, name)(evaluation, *[HOSTILE] * (name == "differences"), ax=ax) is ax
    assert ax.has_data() and "SIMULATED" in ax.get_title("right")
