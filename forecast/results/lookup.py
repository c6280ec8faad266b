"""The race or the chamber that a user means."""

from collections.abc import Collection
from difflib import get_close_matches

from forecast.elections.election import Snapshot
from forecast.elections.offices import GENERIC, generic_id
from forecast.elections.race_index import RaceIndex
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.cells.race_names import match_race

MOST_OFFERED = 5


def find_chamber(snapshot: Snapshot, name: str) -> str | None:
    """The office, if `name` is a whole one such as `2026-senate` or `Senate`."""
    office = _without_year(snapshot, name)
    return office if office in snapshot.offices else None


def find_margin(snapshot: Snapshot, name: str, shown: Collection[str] = ()) -> str:
    """The id of the generic ballot, or else of a race."""
    if _without_year(snapshot, name).removesuffix(" ballot") == GENERIC:
        return generic_id(snapshot.cycle)
    return find_race(snapshot, name, shown)


def find_race(snapshot: Snapshot, name: str, shown: Collection[str] = ()) -> str:
    """The id of one of the races, given in any letter case, without its year, or as `GA Senate`.

    Of several that fit, it is the one whose id is among those `shown`.
    """
    match = match_race(name, RaceIndex(snapshot.races, snapshot.cycle, snapshot.offices))
    if match.lacks and len(seen := [race["race_id"] for race in match.fitting if race["race_id"] in shown]) == 1:
        return seen[0]
    ids = {race.lower(): RaceId(race) for race in snapshot.races["race_id"]}
    if match.race_id.lower() in ids:
        return match.race_id
    if match.lacks:
        races = [RaceId(race["race_id"]) for race in match.fitting[:MOST_OFFERED]]
        template, remedy = "{name!r} fits {n} races.", "Name one, as in {races}."
        raise ForecastError(
            Note("ambiguous_race", template, remedy=remedy, name=name, n=len(match.fitting), races=races)
        )
    wanted = _without_year(snapshot, name)
    if (office := wanted.partition("-")[0]) in snapshot.offices and office not in set(snapshot.races["office"]):
        template = "This forecast has no {office} races, since none is polled."
        raise ForecastError(Note("office_not_forecast", template, remedy="Add --office {office}.", office=office))
    similar = [ids[race] for race in get_close_matches(f"{snapshot.cycle}-{wanted}", ids, cutoff=0)]
    template, remedy = "There is no race {name!r} in this forecast.", "The most similar are {races}."
    raise ForecastError(Note("no_such_race", template, remedy=remedy, name=name, races=similar))


def _without_year(snapshot: Snapshot, name: str) -> str:
    return name.strip().lower().removeprefix(f"{snapshot.cycle}-")
