"""The forecast page in a real browser: its links, its search, its words and its looks."""

import re

import pandas as pd
import pytest

import backtests
import reports
from reports.formats import margin, probability
from tests.reports.elections import HOSTILE, assembly, congress, page_of, presidential
from tests.support import poll_rows, race, run


def row(page, name):
    return page.locator(f"[id='2028-{name}']")


def listed(page):
    return page.evaluate("[...document.querySelectorAll('tr.race:not([hidden])')].map((row) => row.id.slice(5))")


def on_screen(locator):
    return locator.evaluate(
        "(e) => e.getBoundingClientRect().top > -1 && e.getBoundingClientRect().bottom < innerHeight"
    )


def test_a_linked_race_opens_with_its_chance_range_and_date(visit):
    page, figures = visit(page_of(congress()), "#2028-house-NY-1"), race(congress(), "house-NY-1")
    sentence = page.locator(".sentence")
    assert on_screen(sentence) and sentence.inner_text() == (
        f"As of 7 November 2028, the chance that the Democrat wins is {probability(figures['p_dem'])}. "
        f"The expected lead is {margin(figures['margin_mean'])}, "
        f"with an 80% range of {margin(figures['margin_p10'])} to {margin(figures['margin_p90'])}."
    )
    assert page.title().startswith("NY-1: SIMULATED")


def test_everything_leads_to_its_race_and_back_returns(visit):
    page = visit(page_of(congress()))
    corner = {"position": {"x": 2, "y": 2}}
    for target, name, where in (
        (".tiles [data-to='2028-senate-KS']", "senate-KS", corner),
        (".seats [data-to='2028-house-NY-17']", "house-NY-17", {}),
        (".ranking [data-to='2028-senate-PA'] .bar", "senate-PA", {}),
        (".linked [data-to='2028-senate-OH']", "senate-OH", {}),
        ("[id='2028-senate-WV'] small", "senate-WV", {}),
    ):
        source = page.locator(target).first
        source.click(**where)
        assert page.url.endswith(f"#2028-{name}") and on_screen(row(page, name))
        assert page.locator(f"[id='2028-{name}'] + .detail").count() == 1
        page.go_back()
        page.wait_for_function("!document.querySelector('.detail')")
        assert page.url.endswith(".html") and on_screen(source)
    page.go_forward()
    row(page, "senate-WV").get_by_role("link").click()
    assert page.locator(".detail").count() == 0 and "WV" not in page.url
    assert page.locator("[data-chart=map] .key").count() == 3 and "Toss-up" in page.locator(".key").first.inner_text()


SEARCHES = {
    **{text: ["house-NY-17"] for text in ("NY17", "ny 17", "New York 17th", "New York’s 17th district", "N.Y. 17")},
    **{text: ["house-NY-3"] for text in ("NY-03", "new york third", "2028-house-NY-3")},
    **{text: ["senate-PA"] for text in ("Bob Vale", "rob vale", "PA Senate", "vale ruskin", "Pennsylvania sen")},
    **{text: ["senate-KS"] for text in ("Kansas", "O’Hallow", "ohallow", "Thomas O'Hallow", "Virginia Reed")},
    **{text: ["senate-AR"] for text in ("Arkansas", "jose nunez", "Al Stone")},
    **{text: ["house-AK-1"] for text in ("AK-AL", "Alaska at-large", "ALASKA")},
    **{"PA": ["governor-PA", "senate-PA"], "Virginia": ["senate-VA"], "West Virginia": ["senate-WV"]},
    **{text: [] for text in ("Ray Vale", "Ann Vale", "Eve Hale", "Carl Dunn")},  # near matches are other people
    **{"NY-1": ["house-NY-1"], "NY-40": [], "Zed Vale": [], "Kansas governor": [], "LA": [], "constructor x": []},
}


def test_search_takes_what_people_type(visit):
    page = visit(page_of(congress()))
    found = page.evaluate(
        """(texts) => texts.map((text) => {
            Object.assign(document.getElementById("search"), { value: text }).dispatchEvent(new Event("input"));
            return [...document.querySelectorAll("tr.race:not([hidden])")].map((row) => row.id.slice(5)).sort();
        })""",
        list(SEARCHES),
    )
    assert dict(zip(SEARCHES, found, strict=True)) == SEARCHES


def test_it_works_from_the_keyboard(visit):
    page, margins = visit(page_of(congress())), congress().races.set_index("race_id")["margin_mean"]
    page.get_by_role("button", name="Lead", exact=True).press("Enter")
    assert listed(page)[0] == margins.idxmin()[5:]
    page.keyboard.press("Enter")
    assert listed(page)[0] == margins.idxmax()[5:]
    page.get_by_label("Search").fill("OHIO sen")
    assert listed(page) == ["senate-OH"]
    row(page, "senate-OH").get_by_role("link").press("Enter")
    assert "Expected lead" in page.locator(".detail").inner_text()

    # The map is one stop, which is Ohio's tile. The race that it opens is shown although the search had hidden it.
    page.get_by_role("button", name="Pick winners").first.focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.url.endswith("#2028-senate-PA&sort=-5") and on_screen(row(page, "senate-PA"))
    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    assert page.url.endswith("#2028-senate-PA&2028-senate-PA=DEM&sort=-5")


def test_it_says_only_what_is_known(visit):
    page = visit(page_of(congress()), "#2028-senate-VA")
    assert "Bo Cole (R), Cy Dunn (R, incumbent)" in row(page, "senate-WV").text_content()
    assert "Vale Jr. (D, incumbent)" in row(page, "senate-PA").text_content()
    independent = row(page, "senate-VA").text_content() + page.locator(".detail").text_content()
    assert "Eve Finch (I) wins" in independent and "I+" in independent and "D+" not in independent
    assert page.locator("tr.race em").all_inner_texts() in (["inferred", "party sums"], ["party sums", "inferred"])
    assert "party sums" in row(page, "senate-WV").inner_text() and "inferred" in row(page, "senate-OH").inner_text()
    row(page, "senate-OH").get_by_role("link").click()
    assert "inferred from the polls" in page.locator(".detail").inner_text()


def test_it_speaks_plainly_and_its_figures_agree(visit):
    page, senate = visit(page_of(congress()), "#2028-senate-PA"), congress().chambers.iloc[0]
    plain, _ = page.locator("main").inner_text().split("Technical details")
    assert plain.count("R+3.7 means") == 1 and not re.search("pseudo|95% (range|interval)|standard deviation", plain)
    seats = 48 + congress().draws.seats("senate")
    inside = ((seats >= senate["dem_seats_p10"]) & (seats <= senate["dem_seats_p90"])).mean()
    assert f"its bars add to {inside:.0%}" in page.locator("[data-chart=seats][data-of=senate]").inner_text()
    for part in (".card", "[data-plot] .key", "#changes ~ h3 + p"):
        assert probability(senate["p_dem_control"]) in page.locator(part).first.text_content()
    assert "Ohio" in page.locator(".week .linked tbody tr").first.inner_text()
    assert "Best’s (Ohio Senate)" in page.locator("#changes ~ h3 + p").first.inner_text()


def test_it_prints_with_headings_and_an_opened_race_keeps_its_name(visit):
    page = visit(page_of(congress()), "#2028-senate-PA")
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    assert page.locator("#races > thead").inner_text().split()[:3] == ["Race", "Dem.", "Rep."]
    assert page.locator("#races > thead").evaluate("(e) => getComputedStyle(e).display") == "table-header-group"
    assert page.locator(".detail h3").inner_text() == "Pennsylvania Senate"
    assert all(heading.startswith("Pennsylvania Senate: ") for heading in page.locator(".detail h4").all_inner_texts())
    assert "30 of the 34 races" in page.locator("#unprinted").inner_text()
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) <= 7
    page.emulate_media(media="screen")


def test_axe_finds_nothing_in_either_theme(visit, violations):
    assert violations(visit(page_of(assembly()))) == []
    page = visit(page_of(presidential()), "#2028-president-PA&2028-president-WI=REP")
    assert violations(page) == []
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 23, 28)"


def test_the_president_has_a_map_a_path_and_the_popular_vote(visit):
    forecast = presidential()
    page, college = visit(page_of(forecast)), forecast.chambers.set_index("office").loc["president"]
    votes = page.locator("[data-chart=map][data-of=president] .mark span").all_inner_texts()
    assert len(votes) == 56 and sum(map(int, votes)) == 538
    _, own, _, dem_total, rep_total = page.locator(".decider td").all_inner_texts()
    assert int(dem_total) >= 270 > int(dem_total) - int(own) and int(dem_total) + int(rep_total) == 538 + int(own)
    words = page.locator("#president + p").inner_text()
    assert f"popular vote is {probability(race(forecast, 'president-US')['p_dem'])}" in words
    assert f"269–269 tie is {probability(college['p_tie'])}" in words
    likeliest = page.locator(".combinations tbody tr").first.inner_text()
    assert likeliest.split()[-1] == probability(forecast.control["p"].max())
    page.locator(".decider td").last.click()
    assert "#2028-president-" in page.url


def test_a_users_own_office(visit):
    page = visit(page_of(assembly()))
    assert page.locator(".seats .mark").count() == 9 and "5 to win" in page.locator("main").inner_text()
    assert "House" not in page.locator("main").inner_text().partition("About this forecast")[0]
    page.get_by_label("Search").fill("ost 2")
    row(page, "assembly-Öst-2").get_by_role("link").click()
    page.reload()
    assert page.locator(".detail h3").inner_text() == "Öst-2 Assembly"


@pytest.fixture(scope="module")
def hostile():
    rows = poll_rows({"pollster": HOSTILE, "dem_candidate": HOSTILE, "rep_candidate": "Cole"})
    return reports.forecast_report(run(rows, holdovers="35,31", offices="senate"))


def test_hostile_names_stay_text(visit, hostile):
    page = visit(hostile, "#2028-senate-PA&<img src=x>=DEM")
    assert HOSTILE in page.locator(".polls").inner_text() and HOSTILE in row(page, "senate-PA").inner_text()


@pytest.fixture(scope="module", params=[{"model": "average"}, {"model": "textbook"}, {"as_of": "2027-01-01"}])
def sparse(request):
    races = {"office": ["senate", "senate", "governor"], "state": ["PA", "OH", "NC"], "uncontested": ["", "REP", ""]}
    return reports.forecast_report(run(poll_rows({}), races=pd.DataFrame(races), only_listed=True, **request.param))


def test_every_race_opens_whatever_the_model_knows(visit, sparse):
    page = visit(sparse)
    for name in ("senate-PA", "senate-OH", "governor-NC"):
        row(page, name).get_by_role("link").press("Enter")
        assert page.locator(".sentence").inner_text().startswith("As of")
        assert not {"nan", "null", "undefined"} & set(re.findall("[a-z]+", page.locator("main").inner_text().lower()))


@pytest.mark.archive
def test_four_offices_are_under_3_mb_and_print_on_a_few_pages(tab, tmp_path):
    forecast, (page, _) = backtests.run(cycle=2024), tab
    assert (tmp_path / "report.html").write_bytes(reports.forecast_report(forecast).encode()) < 3_000_000
    page.goto((tmp_path / "report.html").as_uri() + "#2024-house-NY-17")
    assert page.locator("tr.race").count() == len(forecast.races) > 530
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) <= 12
