"""Who votes in each race, as loadings on a few demographic factors. None is negative."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from forecast.elections.states import NATION
from forecast.elections.vintages import DATA

PROFILES = DATA / "demographics.csv"
DISTRICT_PROFILES = DATA / "district_demographics.csv"
LEAN_SLOPES = DATA / "demographic_slopes.csv"


@cache
def profiles() -> pd.DataFrame:
    """Those of the Electoral College's places, indexed by `PA` or `ME-2`, and their mean by population, `US`."""
    return pd.read_csv(PROFILES, index_col="place")


@cache
def _lean_slopes() -> NDArray[Any]:
    return pd.read_csv(LEAN_SLOPES)[profiles().columns].to_numpy()[0]


def usual_factors(lean: NDArray[Any]) -> NDArray[Any]:
    """What is usual for a place with each of these leans. With no lean it is the nation's."""
    return profiles().loc[NATION].to_numpy() + np.outer(lean, _lean_slopes())


@cache
def _districts(cycle: int) -> dict[tuple[str, str, int], NDArray[Any]]:
    """By office, state and district, on the lines of that year."""
    rows = pd.read_csv(DISTRICT_PROFILES)
    rows = rows[(rows["first"] <= cycle) & (cycle <= rows["last"] + 1)].set_index(["office", "state", "district"])
    return dict(zip(rows.index, rows[profiles().columns].to_numpy(), strict=True))


def factors(
    cycle: int, office: NDArray[Any], state: NDArray[Any], district: NDArray[Any], electoral_college: NDArray[Any]
) -> NDArray[Any]:
    """A row for each race. A district whose lines have no figures has its state's, and a foreign place has zeros."""
    places, districts = dict(zip(profiles().index, profiles().to_numpy(), strict=True)), _districts(cycle)
    found = np.zeros((len(state), profiles().shape[1]))
    for k, seat in enumerate(zip(office, state, district, strict=True)):
        own = places.get(f"{state[k]}-{district[k]}") if electoral_college[k] else districts.get(seat)
        found[k] = places.get(state[k], 0) if own is None else own
    return found


def profile_leans(cycle: int, races: pd.DataFrame, electoral_college: NDArray[Any]) -> NDArray[Any]:
    """The lean of the place whose factors each race has: its own, or else the mean of its state's districts."""
    districts = _districts(cycle)
    own = [seat in districts for seat in zip(races["office"], races["state"], races["district"], strict=True)]
    of_state = races.groupby(["office", "state"])["lean"].transform("mean")
    return np.where(electoral_college | (races["district"] == 0) | np.array(own, dtype=bool), races["lean"], of_state)
