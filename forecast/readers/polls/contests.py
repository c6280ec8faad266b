"""Which contest each row polls, however the file spreads that over its columns."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from forecast.elections.offices import GENERIC, HOUSE, OFFICES, Office
from forecast.elections.states import NATION, STATES
from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table
from forecast.readers.cells.headers import header_key
from forecast.readers.cells.values import RaceName

SENATE_CLASSES = {"classi": 1, "classii": 2, "classiii": 3}
_NOWHERE = ("", math.nan)
_PRIMARY = re.compile(r"(?i)\b(primary|caucus(es)?|nomination)( runoff)?\b")
_PARTY = re.compile(r"(?i)\b(dem(ocrat(ic)?)?|rep(ublican)?|gop)( party)?\b|\([dr]\)")


def contests(
    table: Table, office: str = "", state: str = "", offices: Mapping[str, Office] = OFFICES, *, primaries: bool = False
) -> pd.DataFrame:
    """`office`, `state`, `district`, `special`, `senate_class` and `cycle`, blank where nothing says.

    What a row leaves unsaid comes from its id or subject, or its tab in a workbook, or else from `office` and `state`,
    which by default are the table's hints. With `primaries`, a race may be named as one, as in `Iowa GOP caucus`.
    """
    with suppress(ForecastError):  # the office may be one that only another file knows
        office = office or values.office(table.unsaid("office"), offices)
    office, state = _defaults(office, state or table.unsaid("state"), offices)
    districted = [key for key, kind in offices.items() if kind.districts]
    electoral = [key for key, kind in offices.items() if kind.electoral_college]
    own_offices = list(values.own_names(offices).values())
    numbered = office if office in districted + electoral else HOUSE

    def title(race_id: str, topic: str, subject: str) -> RaceName:
        texts = [] if "office" in table.fields else [race_id, f"{topic} {subject}".strip()]
        found = _titled([*texts, table.tab], offices, numbered)
        return RaceName() if office in electoral and found == RaceName(GENERIC) else found  # a tab named National

    def whole(race: RaceName, title: RaceName, place: tuple[str, float]) -> RaceName:
        if race.state not in ("", NATION) and place[0] and race.state.casefold() != place[0].casefold():
            raise ForecastError("other_state", "is not in the row's state.")
        where = place[0] or race.state or title.state or state
        cycle = title.cycle if math.isnan(race.cycle) else race.cycle
        race = race if race.office else title._replace(office=title.office or office, cycle=cycle)
        return race._replace(state=where, district=race.district if math.isnan(place[1]) else place[1])

    def race(cell: str) -> RaceName:
        return (_race_of_primary if primaries and _PRIMARY.search(cell) else values.race)(cell, offices, numbered)

    races = table.parse("office", race, RaceName())
    titles = table.apply(title, *map(table.text, ("race_id", "topic", "subject")), blame="office", failed=RaceName())
    own = pd.Series([a.office or b.office or office for a, b in zip(races, titles, strict=True)]).isin(own_offices)
    states, districts = (table.parse(name, values.name, "") for name in ("state", "district"))
    places = table.apply(_in_state, states, own, districts != "", blame="state", failed=_NOWHERE)
    places = table.apply(_in_district, districts, own, places, blame="district", failed=_NOWHERE)
    races = table.apply(whole, races, titles, places, blame="office", failed=RaceName())
    found = pd.DataFrame(races.tolist(), races.index, list(RaceName._fields))

    seat = table.parse("seat_name", header_key, "")
    nowhere = (found["state"] == "") & found["district"].isna() & ("state" in table.fields)
    generic = found["office"].isin(districted) & ((found["state"] == NATION) | (seat == GENERIC) | nowhere)
    has_districts = found["office"].isin([*districted, *electoral, *own_offices, ""])
    if (president := found["office"].isin(electoral)).any():
        # For the president, at large means the whole state.
        at_large = (table.text("state") + " " + table.text("district")).str.contains(r"(?i)(?:\w-|\S )al ?$|at.?large")
        has_districts &= ~(president & at_large)
    return found.assign(
        office=found["office"].mask(generic, GENERIC),
        state=found["state"].mask(president & (found["state"] == ""), NATION),
        district=found["district"].astype(float).where(has_districts & ~generic),
        special=table.parse("special", values.flag).astype(float).fillna(found["special"]),
        senate_class=seat.map(SENATE_CLASSES).astype(float),
    )


def primary_party(cell: str) -> str | None:
    """Whose primary a race's name says it is: DEM, REP, or nothing if it does not say. None if it is no primary."""
    if not _PRIMARY.search(cell):
        return None
    return values.side(found[1] or found[0].strip("()")) if (found := _PARTY.search(cell)) else ""


def _race_of_primary(cell: str, offices: Mapping[str, Office], numbered: str) -> RaceName:
    """The race that a primary leads to. `2028 Democratic primary` gives only its year."""
    rest = " ".join(_PARTY.sub(" ", _PRIMARY.sub(" ", cell)).split()).strip(" -–,:")
    with suppress(ForecastError):
        return values.race(rest, offices, numbered)
    return RaceName(state=values.state(re.sub(r"\b\d{4}\b", "", rest).strip()), cycle=values.year_in(rest))


def _defaults(office: str, state: str, offices: Mapping[str, Office]) -> tuple[str, str]:
    given = office
    try:
        office, given = values.office(office, offices), state
        anywhere = values.is_own(office, offices) if office else bool(values.own_names(offices))
        return office, values.seat(state, anywhere)[0]
    except ForecastError as problem:
        raise ForecastError(problem.note.kind, "{given!r} {problem}", given=given, problem=problem.note) from None


def _titled(titles: list[str], offices: Mapping[str, Office], numbered: str) -> RaceName:
    """The first race or state that any of these names. A title may name neither, as `Sheet1` does."""
    for title in filter(None, titles):
        with suppress(ValueError):
            race = values.race(title, offices, numbered)
            if race.state not in STATES:
                values.race(title, offices, "")  # raises for a bare number, which is no district here
            return race
        if (place := values.seat(title, anywhere=True)[0]) in STATES:
            return RaceName(state=place)
    return RaceName()


def _in_state(cell: str, own: bool, has_district: bool) -> tuple[str, float]:
    """An own office's place keeps a number, as in `Region 3`, if the district has a cell of its own."""
    place, district = values.seat(cell, anywhere=own)
    return (cell, math.nan) if own and has_district and place not in STATES and district >= 0 else (place, district)


def _in_district(cell: str, own: bool, place: tuple[str, float]) -> tuple[str, float]:
    """An own office's district that has no number, such as `12A` or `Kent North`, is part of its place's name."""
    words, district = values.seat("1" if cell.upper() == "AL" else cell, anywhere=True)
    if math.isnan(district):
        if words.lower() in ("", "state", place[0].lower()):
            return place
        if not (own or words in STATES or words == NATION):
            raise ForecastError("not_a_district", "is not a district.", remedy="Write its number.")
        return f"{place[0]} {words}".strip() if own else place[0], place[1]
    if words in STATES and place[0] not in ("", words) and not own:
        raise ForecastError("other_state", "is not in the row's state.")
    # Seat 0 is no district, so it leaves the one in `Nebraska CD-2` standing.
    return place[0] or (words if words in STATES else ""), place[1] if district == 0 and place[1] > 0 else district
