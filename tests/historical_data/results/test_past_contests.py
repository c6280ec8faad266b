"""The archive's results, against figures that are published elsewhere."""

import datetime as dt

import pytest

from historical_data.results import read_contests
from historical_data.results.corrections import CORRECTIONS

pytestmark = pytest.mark.archive


@pytest.fixture(scope="module")
def contests():
    return read_contests()


@pytest.fixture(scope="module")
def general(contests):
    return contests.table[contests.table["general"]].set_index("race_id")


def test_each_seat_is_filled_once_and_every_house_is_whole(general, contests):
    assert general.index.is_unique and (general["winner"] != "").all()
    assert set(general.query("office == 'house'").groupby("cycle").size()) == {435}
    assert [contests.national[year] for year in (1994, 2010, 2018)] == pytest.approx([-6.8, -6.8, 8.6], abs=0.3)


@pytest.mark.parametrize(
    ("race", "margin", "elected"),
    [
        ("2024-house-CT-1", 28.3, "John B. Larson"),
        ("2024-house-CT-5", 6.8, "Jahana Hayes"),
        ("2022-house-CA-17", 41.9, "Ro Khanna"),
        ("2022-house-CA-52", 33.3, "Juan Vargas"),
        ("2010-governor-ME", -20.3, "LePage"),
        ("2018-house-ME-2", 1.2, "Golden"),
        ("2023-governor-KY", 5.1, "Andy Beshear"),
        ("2025-governor-VA", 15.4, "Spanberger"),
    ],
)
def test_known_results(general, race, margin, elected):
    assert general["margin"][race] == pytest.approx(margin, abs=0.06) and elected in general["elected"][race]


def test_every_odd_year_has_its_governors_on_their_own_days(general):
    odd = general[(general["cycle"] % 2 == 1) & (general["cycle"] >= 1999) & ~general["special"]]
    states = odd.groupby("cycle")["state"].agg(lambda own: " ".join(sorted(own)))
    assert states.to_dict() == {year: "NJ VA" if year % 4 == 1 else "KY LA MS" for year in range(1999, 2026, 2)}
    assert general["date"]["2023-governor-LA"] == dt.date(2023, 10, 14)
    assert general["date"]["2011-governor-WV-special"] == dt.date(2011, 10, 4)


def test_the_main_challengers_carry_their_sides(general):
    challengers = [fix for fix in CORRECTIONS if "side" in fix.change]
    found = [general["dem_candidate"]["{}-{}-{}".format(*fix.seat)] for fix in challengers]
    assert found == [fix.name for fix in challengers]
