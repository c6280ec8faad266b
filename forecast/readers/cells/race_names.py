"""The race that a typed name stands for: `2028-senate-GA`, `GA Senate`, `NY-17`, `Georgia` or `popular vote`."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import pandas as pd

from forecast.elections.offices import GENERIC, OFFICES, Office
from forecast.elections.race_index import Match, RaceIndex
from forecast.elections.states import NATION, STATES
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table

_ID = re.compile(r"(?:\d{4}-)?([^\W\d][\w ]*)(?:-(.+?))??(?:-(\d{1,4}))?(-special)?")


def race_names(table: Table) -> pd.Series:
    """Each row's name for its race: its id, or else one spelt from its office, state and district.

    Problems with the name are those of the field `race_id`, which the nearest column stands for if there is none.
    """
    if "race_id" not in table.fields:
        place = table.first_of("district", "state", "office")
        if not ((place or table.hints.state) and (table.hints.office or "office" in table.fields)):
            remedy = "Name it with --column race_id=HEADER, or say what the file lacks with --office or --state."
            raise table.lacks("column for office" if place else "column for race_id", remedy)
    elif not ({"state", "district", "office"} & set(table.fields) or table.hints.state or table.hints.office):
        return table.text("race_id")
    else:
        place = "race_id"
    office, state = (table.text(name).replace("", table.unsaid(name)) for name in ("office", "state"))
    seat = (table.text("race_id"), office, state, table.text("district"), table.parse("special", values.flag) == 1)
    table.fields.setdefault("race_id", table.fields.get(place, 0))
    return table.apply(_spelt, *seat, blame="race_id", failed="")


def _spelt(name: str, office: str, state: str, district: str, special: bool) -> str:
    """A name that is only an office, or only a state, is completed from the rest of its row."""
    if name[:1].isdigit() or (name and not (office or state)):
        return name
    if office and values.seat(name, anywhere=True)[0] in STATES and not re.search(r"\d", name):
        name, state = "", name
    with suppress(ValueError):
        if state and values.office(name) in OFFICES:
            name, office = "", name
    if name or not office:
        return name
    (place, in_state), (also, number) = values.seat(state, anywhere=True), values.seat(district, anywhere=True)
    number = in_state if math.isnan(number) else number
    parts = (office, place or also, f"{number:.0f}" if number > 0 else "", "special" if special else "")
    return "-".join(filter(None, parts))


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
    said = next(_readings(name, offices), values.RaceName())
    if said.office not in ("", GENERIC) and (said.state or said.district > 0):
        return said.office, said.state, int(said.district) if said.district > 0 else 0, said.special == 1
    parts = _ID.fullmatch(name)
    if not parts or not (parts[2] or parts[3]):
        return None
    return parts[1].lower(), parts[2] or "", int(parts[3] or 0), bool(parts[4])


def _readings(name: str, offices: Mapping[str, Office]) -> Iterator[values.RaceName]:
    """A bare district, such as `ME-2`, is first read as the House's, and then as each other office's."""
    with suppress(ValueError):
        yield values.race(name, offices)
    for office in offices:
        with suppress(ValueError):
            yield values.race(name, offices, office)
