"""The race that a typed name stands for: `2028-senate-GA`, `GA Senate`, `NY-17`, `Georgia` or `popular vote`."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from forecast.elections.offices import GENERIC, Office
from forecast.elections.race_index import Match, RaceIndex
from forecast.elections.states import NATION
from forecast.readers.cells import values

_ID = re.compile(r"(?:\d{4}-)?([^\W\d][\w ]*)(?:-(.+?))??(?:-(\d{1,4}))?(-special)?")


def match_race(name: str, index: RaceIndex) -> Match:
    """The race by its id, or else by the first reading of the name that fits one.

    A state alone stands for its statewide race, if it has only one.
    """
    name = name.strip()
    if race := index.with_id(name):
        return Match((race,))
    for said in _readings(name, index.offices):
        match = index.find(said.office, said.state, said.district, said.special == 1)
        if match.fitting and (math.isnan(said.cycle) or said.cycle == index.cycle):
            return match
    with suppress(ValueError):
        state, district = values.seat(NATION if "popular vote" in name.lower() else name)
        if state and math.isnan(district):
            return index.statewide(state)
    return Match()


def seat_named(name: str, offices: Mapping[str, Office]) -> tuple[str, str, int, bool] | None:
    """The office, state and district of a race that no table lists, and whether it is special.

    An id may name an office that is not among `offices`.
    """
    said = next(_readings(name, offices), values.Race())
    if said.office not in ("", GENERIC) and (said.state or said.district > 0):
        return said.office, said.state, int(said.district) if said.district > 0 else 0, said.special == 1
    parts = _ID.fullmatch(name)
    if not parts or not (parts[2] or parts[3]):
        return None
    return parts[1].lower(), parts[2] or "", int(parts[3] or 0), bool(parts[4])


def _readings(name: str, offices: Mapping[str, Office]) -> Iterator[values.Race]:
    """A bare district, such as `ME-2`, is first read as the House's, and then as each other office's."""
    with suppress(ValueError):
        yield values.race(name, offices)
    for office in offices:
        with suppress(ValueError):
            yield values.race(name, offices, office)
