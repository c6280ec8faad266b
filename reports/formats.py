"""Numbers as a reader should see them."""

import datetime as dt
import math
from collections.abc import Iterable, Mapping

from forecast.elections.offices import OFFICES, Office
from forecast.elections.states import NATION, NEWSPAPER_STYLE, STATES

OTHER_PLACES = {"DC": "District of Columbia", NATION: "United States"}


def probability(p: float, *, certain: bool = False) -> str:
    """A whole percentage that never rounds to a certainty, unless the outcome is one."""
    if math.isnan(p):
        return ""
    if certain and p in (0, 1):
        return f"{p:.0%}"
    return ">99%" if p > 0.99 else "<1%" if p < 0.01 else f"{p:.0%}"


def margin(points: float, tags: tuple[str, str] = ("D", "R")) -> str:
    """`D+3.2`, `R+0.4` or `Even`. `tags` name the two sides, where one is an independent."""
    if math.isnan(points):
        return ""
    return "Even" if abs(points) < 0.05 else f"{tags[int(points < 0)]}+{abs(points):.1f}"


def signed(points: float) -> str:
    """With its sign, and a true minus."""
    return "" if math.isnan(points) else f"{round(points, 2) + 0:+.2f}".replace("-", "−")


def day(date: dt.date) -> str:
    """`8 November 2022`."""
    return f"{date.day} {date:%B %Y}"


def place_name(code: str) -> str:
    """A state's name. A user's own place is left as they wrote it."""
    return STATES[code].name if code in STATES else OTHER_PLACES.get(code, code)


def place_spellings(places: Iterable[str]) -> dict[str, list[str]]:
    """What people type for each place. A state with no race is listed too, so that "LA" does not find Lamb."""
    codes = set(places)
    codes |= set(STATES) if codes & set(STATES) else set()
    return {code: [place_name(code), code, NEWSPAPER_STYLE.get(code, code)] for code in sorted(codes)}


def _office_and_seat(race_id: str, offices: Mapping[str, Office]) -> tuple[Office, str]:
    rest = race_id.partition("-")[2]
    key = max((key for key in offices if rest.startswith(f"{key}-")), key=len, default=rest.partition("-")[0])
    return offices.get(key, Office(key, key)), rest.removeprefix(f"{key}-")


def seat_name(race_id: str, offices: Mapping[str, Office] = OFFICES) -> str:
    """`Pennsylvania`, `Oklahoma special`, `NY-17` or `ME-2`."""
    _, seat = _office_and_seat(race_id, offices)
    place = seat.removesuffix("-special")
    return "District " * place.isdecimal() + place_name(place) + " special" * (place != seat)


def race_name(race_id: str, offices: Mapping[str, Office] = OFFICES) -> str:
    """`Pennsylvania Senate`, `Arizona governor` or `NY-17`. Give an election's `offices` if it has its own."""
    office, seat = _office_and_seat(race_id, offices)
    if office.electoral_college and seat == NATION:
        return "Popular vote"
    title = office.title if office in OFFICES.values() else office.title or office.label
    return (f"{title} {seat}" if seat.isdecimal() else f"{seat_name(race_id, offices)} {title}").strip()


def shortened(name: str, width: int = 24) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"
