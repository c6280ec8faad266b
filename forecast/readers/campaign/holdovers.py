"""A user's count of the seats that are not up."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from forecast.elections.election import Election, Holdovers
from forecast.errors import ForecastError
from forecast.readers.cells import values

GivenHoldovers: TypeAlias = str | Sequence[int] | Mapping[str, Any]
CAUCUSES = ("DEM", "REP", "OTHER")


def read_holdovers(given: GivenHoldovers, election: Election) -> dict[str, Holdovers]:
    """By chamber, from `DEM=32,REP=34`, `32,34`, a tuple, a dictionary by party, or a dictionary of these by office."""
    if isinstance(given, Mapping) and set(given) <= set(election.offices):
        by_office = given
    else:
        staggered = [name for name, office in election.offices.items() if office.staggered]
        up = [name for name in staggered if name in set(election.races["office"])]
        by_office = {(up or staggered)[0]: given}
    found = {name: _counts(counts) for name, counts in by_office.items()}
    for name, counts in found.items():
        office = election.offices[name]
        if office.size and sum(counts) > office.size:
            raise ForecastError(
                "too_many_holdovers",
                "The holdovers {given} add up to more than the {office}'s {size} seats.",
                remedy="Correct them.",
                given=repr(given),
                office=office.label,
                size=office.size,
            )
    return found


def _counts(given: GivenHoldovers) -> Holdovers:
    if isinstance(given, Mapping):
        parts = [f"{party}={seats}" for party, seats in given.items()]
    else:
        parts = re.split("[,;]", given) if isinstance(given, str) else list(map(str, given))
    counts = {}
    for part, by_position in zip(parts, CAUCUSES, strict=False):
        if found := re.fullmatch(r"(?:([A-Za-z]+)\s*[=:]?\s*)?(\d+)(\.0)?", part.strip()):
            counts[values.party(found[1]) if found[1] else by_position] = int(found[2])
    if len(counts) != len(parts) or not {"DEM", "REP"} <= set(counts):
        raise ForecastError(
            "unreadable_holdovers",
            "The holdovers {given} cannot be read.",
            remedy="Give the seats that are not up, as DEM=32,REP=34.",
            given=repr(given),
        )
    return Holdovers(counts["DEM"], counts["REP"], counts.get("OTHER", 0))
