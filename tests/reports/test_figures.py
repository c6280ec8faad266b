"""Figures on a caller's axes, and as files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import reports
from forecast import ForecastError, over_time
from forecast.elections.offices import OFFICES, Office
from forecast.elections.tables import COVARIATES, conform
from reports.formats import margin, probability, race_name
from reports.layouts import campaign
from tests.reports.elections import assembly, congress, presidential


@pytest.mark.parametrize(
    "name", ["race_polls", "margin_distribution", "contributions", "seat_histogram", "tile_map", "tipping_chart"]
)
def test_a_figure_draws_on_the_axes_that_it_is_given(name):
    ax, forecast = Figure().add_subplot(), congress()
    subject = "senate-PA" if name in ("race_polls", "margin_distribution", "contributions") else "senate"
    options = {"timeline": over_time(forecast, [0, 30])} if name == "race_polls" else {}
    assert getattr(reports, name)(forecast, subject, ax=ax, **options) is ax
    assert ax.has_data() and "SIMULATED" in ax.get_title("right")


def test_the_presidents_figures_add_up():
    forecast = presidential()
    votes = [text.get_text() for text in reports.electoral_map(forecast).texts]
    assert sum(int(text) for text in votes if text.isdigit()) == 538
    steps = reports.path_to_270(forecast).patches
    assert sum(step.get_x() < 270 <= step.get_x() + step.get_width() for step in steps) == 1
    assert sum(bar.get_height() for bar in reports.seat_histogram(forecast, "president").patches) > 0.998
    assert sum(bar.get_width() for bar in reports.control_chart(forecast).patches) > 0.95


def test_a_key_is_clear_of_the_year_below_the_dates():
    ax = reports.odds_over_time(congress(), "senate")
    ax.figure.draw_without_rendering()
    year = ax.xaxis.get_offset_text()
    assert "2028" in year.get_text() and ax.get_legend().get_window_extent().y1 <= year.get_window_extent().y0


def test_a_covariates_first_value_makes_a_jump_in_the_charts_as_it_did_in_the_runs():
    approval = pd.DataFrame({"race_id": ["2028-generic"], "name": "approval", "date": "2028-11-03", "value": -30.0})
    forecast = replace(congress(), snapshot=replace(congress().snapshot, covariates=conform(approval, COVARIATES)))

    def jump(timeline):
        return np.ptp(timeline.races.query("race_id == '2028-house-NY-13'")["margin_mean"].to_numpy()[:2])

    assert jump(over_time(forecast, [3, 5], hold_covariates=True)) < 0.05 < 0.5 < jump(campaign(forecast, [3, 5]))


def test_each_chart_becomes_a_file_with_its_title_date_and_source():
    files = reports.figure_files(assembly(), "svg")
    assert sorted(files) == [f"assembly-{kind}.svg" for kind in ("map", "odds", "seats", "tipping")]
    assert b"Left out: 1" in files["assembly-tipping.svg"]
    for words in ("Assembly: ", "November 2028", "Source:", "SIMULATED"):
        assert all(words in drawing.decode() for drawing in files.values())


@pytest.mark.parametrize(("form", "signature"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_files_for_print_are_the_same_each_time(form, signature):
    forecast = replace(congress(), offices=("governor",))
    files = reports.figure_files(forecast, form)
    assert files[f"governor-map.{form}"].startswith(signature) and files == reports.figure_files(forecast, form)


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ForecastError, match="svg, png, pdf"):
        reports.figure_files(congress(), "gif")
    with pytest.raises(ForecastError, match="no president races"):
        reports.path_to_270(congress())
    with pytest.raises(ForecastError, match="house_seats"):
        reports.tile_map(assembly(), "assembly")


def test_probabilities_round_honestly():
    assert [probability(p) for p in (1, 0.996, 0.504, 0.004, 0)] == [">99%", ">99%", "50%", "<1%", "<1%"]
    assert probability(1, certain=True) == "100%"


def test_races_and_leads_in_words():
    offices = {**OFFICES, "state-senate": Office("State Senate")}
    names = {
        "senate-OK-special": "Oklahoma special Senate",
        "house-NY-17": "NY-17",
        "president-ME-2": "ME-2 president",
        "president-US": "Popular vote",
        "state-senate-WI-4": "WI-4 State Senate",
        "council-Leeds": "Leeds council",
    }
    assert {race: race_name(f"2028-{race}", offices) for race in names} == names
    assert [margin(x, ("I", "R")) for x in (5, 0.01, -3.66)] == ["I+5.0", "Even", "R+3.7"]
