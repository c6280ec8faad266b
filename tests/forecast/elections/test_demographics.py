import numpy as np
import pandas as pd
import pytest

from forecast.components.inputs import inputs
from forecast.components.shared_errors import SharedErrors
from forecast.elections.demographics import DISTRICT_PROFILES, factors, profiles, usual_factors
from forecast.elections.election import Election
from tests.support import election


def of(cycle, state, district, office="house"):
    seat = (np.array([x]) for x in (office, state, district, office == "president"))
    return pd.Series(factors(cycle, *seat)[0], profiles().columns)


def test_a_district_has_the_people_of_that_years_lines():
    # Philadelphia's majority-Black seat was the 2nd until the map of 2018, which made it the 3rd.
    assert of(2016, "PA", 2)["black"] > 1 > of(2018, "PA", 2)["black"]
    assert of(2016, "PA", 3)["black"] < 1 < of(2018, "PA", 3)["black"]
    assert of(2030, "TX", 16).idxmax() == "hispanic" and of(2030, "TX", 16).equals(of(2026, "TX", 16))


@pytest.mark.parametrize(
    ("cycle", "state", "district", "office"),
    [
        (2000, "TX", 16, "house"),
        (2020, "NC", 6, "house"),  # the survey of 2020 is on the older lines
        (2022, "NY", 4, "house"),  # its source's row is wrong
        (2024, "NC", 1, "house"),
        (2032, "TX", 16, "house"),
        (2028, "TX", 60, "house"),
        (2028, "TX", 16, "assembly"),
        (2028, "ME", 0, "senate"),
    ],
)
def test_lines_with_no_figures_have_their_states(cycle, state, district, office):
    assert list(of(cycle, state, district, office)) == list(profiles().loc[state])


def test_the_presidents_districts_have_their_own_and_a_foreign_place_none():
    assert list(of(2028, "ME", 2, "president")) == list(profiles().loc["ME-2"])
    assert not of(2028, "Bavaria", 2).any()


def test_no_seat_has_two_rows_in_one_year_and_the_present_lines_have_all():
    rows = pd.read_csv(DISTRICT_PROFILES)
    for cycle in range(2002, 2032, 2):
        assert not rows.query(f"first <= {cycle} <= last").duplicated(["state", "district"]).any()
    assert len(rows.query("first <= 2028 <= last")) == 435


def test_districts_with_only_their_states_people_load_alike_whatever_their_leans():
    def loadings(state):
        seats = [
            {"race_id": f"2024-house-{state}-{n}", "office": "house", "state": state, "district": n, "lean": lean}
            for n, lean in ((1, -50.0), (2, 30.0))
        ]
        snapshot = Election(2024, "2024-11-05", "DEM", pd.DataFrame(seats), election().polls).as_of("2024-11-05")
        *_, people = SharedErrors().races(inputs(snapshot).races)
        return people.loading

    state = profiles().loc["NC"].to_numpy() - usual_factors(np.array([-10.0]))
    assert np.allclose(loadings("NC"), state)
    own = np.array([of(2024, "PA", 1), of(2024, "PA", 2)]) - usual_factors(np.array([-50.0, 30.0]))
    assert np.allclose(loadings("PA"), own)
