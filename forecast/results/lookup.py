"""The race or the chamber that a user means."""

from difflib import get_close_matches

from forecast.elections.election import Snapshot
from forecast.errors import ForecastError
from forecast.readers.cells.race_names import match_race


def find_chamber(snapshot: Snapshot, name: str) -> str | None:
    """The office, if `name` is a whole one such as `2026-senate` or `Senate`."""
    office = name.strip().lower().removeprefix(f"{snapshot.cycle}-")
    return office if office in snapshot.offices else None


def find_race(snapshot: Snapshot, name: str) -> str:
    """The id of one of the races, given in any letter case, without its year, or as `GA Senate`."""
    ids = {race.lower(): race for race in snapshot.races["race_id"]}
    if found := ids.get(name.lower()) or match_race(name, ids, snapshot.cycle, snapshot.offices):
        return found
    wanted = name.strip().lower().removeprefix(f"{snapshot.cycle}-")
    if (office := wanted.partition("-")[0]) in snapshot.offices and office not in set(snapshot.races["office"]):
        raise ForecastError(f"This forecast has no {office} races, since none is polled. Add --office {office}.")
    similar = ", ".join(ids[race] for race in get_close_matches(f"{snapshot.cycle}-{wanted}", ids, cutoff=0))
    raise ForecastError(f"There is no race {name!r} in this forecast. The most similar are {similar}.")
