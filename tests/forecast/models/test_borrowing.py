"""An own office's priors."""

from dataclasses import replace

import numpy as np
import pytest

from forecast import Audience, Office, fit_model, load_model, shipped_fit
from forecast.elections.offices import OFFICES
from forecast.models.borrowing import borrowed_priors, hindsight
from historical_data import simulated_legislature

OWN = {"assembly": Office("Assembly"), "auditor": Office("Auditor", districts=False)}


@pytest.mark.parametrize("name", ["standard", "textbook"])
def test_districts_borrow_from_the_house_and_others_from_the_statewide_offices(name):
    priors, fitted = borrowed_priors(load_model(name), OWN, alone=True), shipped_fit(name).values
    house, senate, governor = (fitted[f"fundamentals.{office}.sd"] for office in ("house", "senate", "governor"))
    assert priors["fundamentals.assembly.sd"].centre == pytest.approx(house)
    assert priors["fundamentals.auditor.sd"].centre == pytest.approx(np.sqrt(senate * governor))
    gaps = np.log([house / senate, house / governor, senate / governor])
    assert priors["fundamentals.assembly.sd"].doubt == pytest.approx(np.sqrt(np.mean(gaps**2)))


def test_nothing_is_borrowed_about_polls_or_the_nation_nor_by_a_built_in_office():
    model = load_model("standard")
    names = set(borrowed_priors(model, OWN, alone=True))
    assert "fundamentals.state" in names
    assert not names & {"fundamentals.midterm", "fundamentals.mood", "fundamentals.approval", "general_bias.national"}
    assert not borrowed_priors(model, OFFICES, alone=True)
    assert all(name.split(".")[1] in OWN for name in borrowed_priors(model, OFFICES | OWN, alone=True))


def with_half_the_lean(election):
    lean = election.results["race_id"].map(election.races.set_index("race_id")["lean"]).fillna(0)
    margin = 0.5 * lean + np.random.default_rng(election.cycle).normal(0, 2, len(lean))
    return replace(election, polls=None, results=election.results.assign(margin=margin))


def test_a_fit_starts_from_the_house_and_its_own_elections_overrule_that():
    # In one election alone, a flatter slope could be that year's swing among the seats that lean one way.
    elections = [with_half_the_lean(election) for election in simulated_legislature()[:4]]
    values = fit_model(replace(load_model("standard"), tails=False), elections).values
    assert values["fundamentals.assembly.lean"] == pytest.approx(0.5, abs=0.08)
    # No race has money, so this one has only its prior.
    assert values["fundraising.ratio"] == pytest.approx(shipped_fit().values["fundraising.ratio"], abs=0.02)


def test_only_years_that_the_lender_has_seen_are_hindsight():
    last = shipped_fit().through
    (note,) = hindsight(OFFICES | OWN, [last, last + 1])
    assert note.audience == Audience.READER and note.values["cycles"] == [last]
    assert not hindsight(OFFICES | OWN, [last + 1]) and not hindsight(OFFICES, [last])
