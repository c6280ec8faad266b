"""Parsers of one cell. Each raises ValueError with the end of a sentence that starts with the cell."""

import html
import math
import re
from typing import NamedTuple

from forecast.elections.names import plain
from forecast.elections.states import NEWSPAPER_STYLE, STATES

NATIONAL = "US"
ELSEWHERE = "elsewhere"
_BLANKS = {"na", "n/a", "nan", "null", "none", "-", "--", "–", "—", "?", ".", "#n/a", "unknown", "tbd"}


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", plain(cell))


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: value for value, spellings in table.items() for spelling in spellings.split()}


_PLACES = {
    **{_key(spelling): code for code, state in STATES.items() for spelling in (code, state.name)},
    **{spelling: code for code, spelling in NEWSPAPER_STYLE.items()},
    **_spellings({NATIONAL: "us usa unitedstates national nationwide nation generic"}),
    **_spellings({ELSEWHERE: "dc districtofcolumbia washingtondc pr puertorico gu guam vi virginislands"}),
    **_spellings({ELSEWHERE: "usvirginislands as americansamoa mp northernmarianaislands"}),
}
_OFFICES = _spellings(
    {
        "senate": "senate ussenate sen senator ussenator s",
        "house": "house ushouse houseofrepresentatives ushouseofrepresentatives congress congressional h",
        "governor": "governor governors gov gubernatorial g",
        "generic": "generic genericballot national genericcongressionalballot",
        "president": "president uspresident presidential pres p",
    }
)
_PARTIES = _spellings(
    {
        "DEM": "d dem dems democrat democrats democratic democraticparty dfl",
        "REP": "r rep reps republican republicans republicanparty gop",
    }
)
_POPULATIONS = _spellings(
    {
        "lv": "lv likely likelyvoter likelyvoters v voters",
        "rv": "rv regvoters registered registeredvoter registeredvoters",
        "a": "a av adult adults all alladults",
    }
)
PARTY_VOTERS = "one party"
_ONE_PARTY = re.compile(r"(lv|rv|a|v|l|r)[dri]v?|.*(dem|republican|gop|primary|independent).*")


def is_blank(cell: str) -> bool:
    return not cell or cell.lower() in _BLANKS


def name(cell: str) -> str:
    return "" if is_blank(cell) else html.unescape(cell.replace("\\u0026", "&"))


def number(cell: str) -> float:
    """With a decimal point or comma, and with or without a percent sign."""
    if is_blank(cell):
        return math.nan
    text = cell.replace("−", "-").replace(",", ".").removesuffix("%").replace(" ", "")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", text):
        raise ValueError("is not a number.")
    return float(text)


def share(cell: str) -> float:
    value = number(cell[1:]) / 2 if cell[0] == "<" else number(cell)
    if value < 0 or value > 100:
        raise ValueError("is not a share from 0 to 100.")
    return value


def whole(cell: str) -> float:
    value = number(cell)
    if value == value and not value.is_integer():
        raise ValueError("is not a whole number.")
    return value


def margin(cell: str) -> float:
    """A number, or `D+3` or `R+3`."""
    side = re.fullmatch(r"([DR])\s*\+\s*(.*)", cell.upper())
    value = 0.0 if cell.lower() == "even" else number(side[2]) * (-1) ** (side[1] == "R") if side else number(cell)
    if abs(value) > 100:
        raise ValueError("is not a margin from -100 to 100.")
    return value


def sample(cell: str) -> tuple[float, str]:
    """A size, a population or both: `1,204`, `973 LV`, `n=600 (RV)`."""
    cell = re.sub(r"(?i)^(\d+(?:\.\d+)?)k\b", lambda thousands: f"{1000 * float(thousands[1]):.0f}", cell)
    cell = re.sub(r"(?i)^\d[.,]\d+e\+?\d\d?$", lambda scientific: f"{number(scientific[0]):.0f}", cell)
    found = re.fullmatch(r"(?:n\s*=\s*|[~≈])?([-−+]?\d[\d.,' ]*)?\+?\s*\(?([^\d()]*)\)?", cell.lower())
    if not found:
        raise ValueError("is not a sample size, such as 800 or 800 LV.")
    digits = (found[1] or "").strip()
    # A count has no fraction, so 1.204 and 1,204 are both in thousands; a spreadsheet may have cut it to 1.2.
    if grouped := re.fullmatch(r"(\d{1,3}(?:[.,' ]\d{3})+)(?:[.,]0{1,2})?", digits):
        size = float(re.sub(r"\D", "", grouped[1]))
    else:
        size = number(digits)
        size = round(1000 * size) if 0 < size < 20 and not size.is_integer() else size
    if size < 10 or size > 10**7:
        raise ValueError("is not a sample size from 10 to 10,000,000. Leave it blank if it is unknown.")
    return size, population(found[2].strip(" -–—"))


def population(cell: str) -> str:
    key = _key(cell)
    if is_blank(cell) or not key:
        return ""
    if key in _POPULATIONS:
        return _POPULATIONS[key]
    if _ONE_PARTY.fullmatch(key):
        return PARTY_VOTERS
    raise ValueError("is not a population. Write LV, RV or A.")


def state(cell: str) -> str:
    """A postal code. A district after the state, as in `NY-17` or `Maine CD-2`, is ignored."""
    if is_blank(cell):
        return ""
    without_district = re.sub(r"(?i)(?<=\w\w)[\s-]*(cd)?[\s-]*(\d+|-al)$", "", cell)
    if found := _PLACES.get(_key(cell)) or _PLACES.get(_key(without_district)):
        return found
    raise ValueError("is not a state. Write its name or its postal code.")


def district(cell: str) -> float:
    """The number in `17`, `NY-17` or `17th`; 1 for an at-large seat."""
    if re.search(r"(?i)at.?large|(^|-)al$", cell):
        return 1
    if found := re.fullmatch(r"\D*?(?<![^\w ])-?(\d{1,2})(\.0)?\D*", cell) if cell[0] != "-" else None:
        return int(found[1])
    if is_blank(cell) or _key(cell) in _PLACES or _key(cell) in ("state", "statewide"):
        return math.nan
    raise ValueError("is not a district. Write its number.")


def office(cell: str) -> str:
    if is_blank(cell):
        return ""
    if _key(cell) not in _OFFICES:
        raise ValueError("is not an office. Write senate, house, governor or generic.")
    return _OFFICES[_key(cell)]


class Race(NamedTuple):
    office: str = ""
    state: str = ""
    district: float = math.nan
    special: float = math.nan
    cycle: float = math.nan


_RACE_WORD = re.compile(
    r"senate|sen|governor|gov|house|special|regular|us|cd|district|race|election|\d{4}|\d\d?(st|nd|rd|th)?"
)


def race(cell: str) -> Race:
    """An office, or a whole race: `GA Senate`, `Ohio Senate (special)`, `NY-17` or `2026-governor-AZ`."""
    if is_blank(cell) or _key(cell) in _OFFICES:
        return Race(office(cell))
    text = re.sub(r"(?:(?<=^\w\w)|(?<=house-\w\w))-al$|at.?large", " 1", plain(cell).replace(".", ""))
    words = re.findall(r"[a-z]+|\d+[a-z]*", text)
    place = _PLACES.get("".join(word for word in words if not _RACE_WORD.fullmatch(word)))
    numbers = [int(found[1]) for word in words if (found := re.fullmatch(r"(\d\d?)\D*", word))]
    offices = {_OFFICES[word] for word in words if word in _OFFICES} | ({"house"} if numbers else set())
    if place not in STATES or len(offices) != 1 or len(numbers) > 1:
        raise ValueError("is not an office. Write senate, house, governor or generic, or a race such as GA Senate.")
    is_id = re.fullmatch(r"\d{4}-[a-z]+-\w\w", text)
    special = 1 if "special" in words else 0 if "regular" in words or is_id else math.nan
    cycle = next((int(word) for word in words if re.fullmatch(r"\d{4}", word)), math.nan)
    return Race(offices.pop(), place, numbers[0] if numbers else math.nan, special, cycle)


def party(cell: str) -> str:
    """DEM, REP, or OTHER for any other party."""
    return "" if is_blank(cell) else _PARTIES.get(_key(cell.partition(",")[0]), "OTHER")


def side(cell: str) -> str:
    """DEM or REP, or nothing for any other party."""
    return found if (found := party(cell)) != "OTHER" else ""


def sponsor(cell: str) -> str:
    """The same, where other parties' short codes and words for nobody are all that is allowed besides."""
    neutral = re.fullmatch(
        r"(?!yes|y$)[a-z0]{0,3}|false|neutral|nonpartisan|bipartisan|independent|libertarian|green|other", _key(cell)
    )
    if not (side(cell) or neutral or is_blank(cell)):
        raise ValueError("does not give the sponsor's side. Write DEM or REP, or leave it blank.")
    return side(cell)


def flag(cell: str) -> float:
    """1 or 0, or NaN if the cell does not say."""
    key = cell.lower().removesuffix(".0").removesuffix(",0")
    if key in ("true", "t", "yes", "y", "1", "x", "special"):
        return 1
    if key in ("false", "f", "no", "n", "0", "regular"):
        return 0
    if is_blank(cell):
        return math.nan
    raise ValueError("is not true or false.")


def candidate(cell: str) -> tuple[str, str]:
    """A name, and the party that follows it in brackets, if any: `Ann Lee (D)`."""
    if found := re.fullmatch(r"(.*?)\s*\(\s*([A-Za-z]+)\.?(?:-\w\w)?\s*\)", cell):
        return name(found[1]), party(found[2])
    return name(cell), ""
