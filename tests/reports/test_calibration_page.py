import re

import pandas as pd
import pytest

import backtests
import reports
from backtests import Evaluation, plans
from backtests.walk_forward import walk_forward
from forecast import fit_model, load_model
from forecast.elections.history import History
from tests.support import small_history

HOSTILE = '<img src=x onerror="alert(1)"> $a$ & </script>'
JARGON = re.compile(r"Brier|CRPS|PIT|log score|interval|pseudo|logistic")


@pytest.fixture(scope="module")
def evaluation():
    first, *later = small_history()[:6]
    elections = {election.cycle: election for election in (first, *later)}
    history = History(tuple(elections), elections.get, None, "small", simulated=True)
    fit, average = (fit_model(load_model(name), [first]) for name in ("standard", "average"))
    plan = plans.plan([election.cycle for election in later], (0, 30), "senate", 500, 0, history)
    walk, rival = (walk_forward(later, [one] * len(later), plan) for one in (fit, average))
    fits = dict.fromkeys(plan.cycles, fit)
    return Evaluation.of({"standard": walk}, history, rivals={HOSTILE: rival.predictions}, fits=fits)


@pytest.fixture(scope="module")
def html(evaluation):
    return reports.calibration_report(evaluation)


@pytest.fixture(scope="module")
def post_mortem():
    ids = [f"2031-assembly-NJ-{k}" for k in (1, 2, 3)]
    forecasts = pd.DataFrame({"race_id": ids, "p_dem": [0.9, 0.6, 0.2]})
    results = pd.DataFrame({"race_id": ids, "margin": [5, -1, None]})
    return reports.calibration_report(backtests.score(forecasts, results=results))


def test_the_page_is_plain_first_and_accessible(visit, violations, html):
    page = visit(html)
    verdict = page.locator("#verdict").inner_text()
    assert "the favourite won" in verdict and "its best election was" in verdict and HOSTILE in verdict
    plain, _, technical = page.locator("main").inner_text().partition("For specialists: the scores")
    assert not JARGON.search(plain) and "Calibration slope" in technical and plain.count("R+3.7 means") == 1
    titles = page.locator("figure h3").all_inner_texts()
    assert len(titles) == page.locator("svg").count() == 12
    assert all(re.search("election day|horizon|three weeks|days before", title) for title in titles)
    assert violations(page) == []


def test_the_table_of_favourites_counts_the_races(visit, html, evaluation):
    final = evaluation.predictions.query("days_out == 0 and contested and 0.05 < p_dem <= 0.15")
    region = visit(html).get_by_role("region", name="Favourites, all")
    cell = region.locator("tr", has_text="85–95%").locator("td").nth(2).inner_text()
    assert cell.replace("*", "").split() == [f"{1 - final['dem_won'].mean():.0%}", "of", str(len(final))]
    assert region.evaluate("region => region.scrollWidth <= region.clientWidth")


def test_the_keyboard_reaches_each_section(visit, html):
    page = visit(html)
    for anchor in page.locator("nav a").evaluate_all("links => links.map(link => link.hash)"):
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.hash") == anchor and page.locator(anchor).count() == 1


def test_it_prints_on_a_few_pages(tab, html):
    page, _ = tab
    page.set_content(html)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) <= 8


def test_bare_probabilities_get_a_shorter_report(visit, post_mortem):
    page = visit(post_mortem)
    assert page.locator("#misses").count() == 1 and page.locator("#ladder, #ranges, #error").count() == 0
    assert "1 undecided" in page.get_by_role("region", name="Seat totals").inner_text()
    assert "NJ-2 assembly" in page.get_by_role("region", name="Biggest misses").locator("tbody tr").first.inner_text()
