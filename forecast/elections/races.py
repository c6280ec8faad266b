"""A race as a row of the races table, and what such a row says of its ballot."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from forecast.elections.names import listed
from forecast.elections.offices import OFFICES

Race = dict[str, Any]


def nominees(race: Mapping[str, Any], side: str) -> list[str]:
    """The names on one side, which is given as `dem` or as `DEM`."""
    return listed(race[f"{side.lower()}_candidate"])


def rivals(race: Mapping[str, Any], side: str) -> list[str]:
    """Those who may yet be nominated in their place."""
    return listed(race.get(f"{side.lower()}_rivals", ""))


def is_crowded(race: Mapping[str, Any]) -> bool:
    """Whether a party runs several candidates."""
    return ";" in race["dem_candidate"] + race["rep_candidate"]


def crowded(races: pd.DataFrame) -> pd.Series:
    """The same for each row of a table."""
    return (races["dem_candidate"] + races["rep_candidate"]).str.contains(";", na=False)


def has_later_round(race: Mapping[str, Any]) -> bool:
    """Whether the leader of the first count may yet lose."""
    return bool(race.get("runoff") or race.get("ranked_choice") or race.get("open_ballot"))


def built_in(races: pd.DataFrame) -> pd.Series:
    """Which rows are of a built-in office, and not of a user's own."""
    return races["office"].isin(list(OFFICES))
