"""A user's count of the seats that are not up."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from forecast.elections.election import Election, Holdovers, as_holdovers
from forecast.errors import ForecastError

GivenHoldovers: TypeAlias = str | Sequence[int] | Mapping[str, Any]


def read_holdovers(given: GivenHoldovers, election: Election) -> dict[str, Holdovers]:
    """By chamber, from one chamber's seats or from a dictionary of them by office."""
    if isinstance(given, Mapping) and set(given) <= set(election.offices):
        by_office = given
    else:
        staggered = [name for name, office in election.offices.items() if office.staggered]
        up = [name for name in staggered if name in set(election.races["office"])]
        by_office = {(up or staggered)[0]: given}
    found = {name: as_holdovers(counts) for name, counts in by_office.items()}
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
