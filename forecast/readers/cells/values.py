"""Parsers of one cell. Each raises ValueError with the end of a sentence that starts with the cell."""

import html
import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from forecast.elections.names import plain
from forecast.elections.offices import OFFICES, Office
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
    **_spellings({"DC": "dc districtofcolumbia washingtondc", ELSEWHERE: "pr puertorico gu guam vi virginislands"}),
    **_spellings({ELSEWHERE: "usvirginislands as americansamoa mp northernmarianaislands"}),
}
_OFFICES = _spellings(
    {
        "senate": "senate ussenate sen senator ussenator s",
        "house": "house ushouse houseofrepresentatives ushouseofrepresentatives congress congressional h "
        "representative usrepresentative",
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
    if found := re.fullmatch(r"\D*?(?<![^\w ])-?(\d{1,3})(\.0)?\D*", cell) if cell[0] != "-" else None:
        return int(found[1])
    if is_blank(cell) or _key(cell) in _PLACES or _key(cell) in ("state", "statewide"):
        return math.nan
    raise ValueError("is not a district. Write its number.")


def place(cell: str) -> str:
    """Where a race for a user's own office is: a state's postal code, or else the text itself."""
    return code if len(code := _PLACES.get(_key(cell), "")) == 2 else name(cell)


def office(cell: str, offices: Mapping[str, Office] = OFFICES) -> str:
    if is_blank(cell):
        return ""
    if found := _own_offices(offices).get(_key(cell)) or _OFFICES.get(_key(cell)):
        return found
    raise ValueError(f"is not an office. Write {', '.join(offices)} or generic.")


def is_own(office: str, offices: Mapping[str, Office]) -> bool:
    """Whether the user defined this office."""
    return office in offices and offices[office] != OFFICES.get(office)


def _own_offices(offices: Mapping[str, Office]) -> dict[str, str]:
    own = [key for key in offices if is_own(key, offices)]
    return {_key(spelling): key for key in own for spelling in (offices[key].label, key) if _key(spelling)}


class Race(NamedTuple):
    office: str = ""
    state: str = ""
    district: float = math.nan
    special: float = math.nan
    cycle: float = math.nan


_RACE_WORDS = re.compile(r"(?i)\b(special|regular|general|cd|district|race|election|ballot|for|(19|20)\d\d)\b")
_FEDERAL_OFFICE = re.compile(
    r"(?i)\b(senat(e|or)|sen|governor|gov|gubernatorial|house|representative|president(ial)?|pres|generic)\b"
)


def race(cell: str, offices: Mapping[str, Office] = OFFICES, numbered: str = "house") -> Race:
    """An office, or a whole race: `GA Senate`, `Ohio Senate (special)`, `2026-governor-AZ` or `Assembly 12`.

    A district with no office, as in `NY-17`, is one of the office `numbered`.
    """
    own = _own_offices(offices)
    if is_blank(cell) or _key(cell) in own or _key(cell) in _OFFICES:
        return Race(office(cell, offices))
    text = re.sub(r"(?i)(?:(?<=^\w\w)|(?<=house-\w\w))-al$|at.?large", " 1", cell.replace("_", " "))
    spellings = (r"\b" + r"\W*".join(key) + r"\b" for key in sorted(own, key=len, reverse=True))
    named = re.search("(?i)" + "|".join(spellings), text) if own else None
    named = named or _FEDERAL_OFFICE.search(text)
    found = office(named[0], offices) if named else numbered
    rest = _RACE_WORDS.sub(" ", text.replace(named[0], " ", 1) if named else text)
    # An own office's place may have a number in it, as `12A` and `Ward 3 East` do, so its district comes last.
    digits = (
        r"\b(\d{1,3})(st|nd|rd|th)?\W*$" if is_own(found, offices) else r"(?:\b|(?<=[a-z]{2}))(\d\d?)(st|nd|rd|th)?\b"
    )
    seat = re.search(digits, rest, re.IGNORECASE)
    rest = (rest[: seat.start()] + rest[seat.end() :] if seat else rest).strip(" -–,:()")
    if is_own(found, offices):
        where = place(" ".join(rest.split()))
    else:
        where = _PLACES.get(_key(re.sub(r"(?i)\bu\.?s\b", "", rest)) or _key(rest), "" if not rest else ELSEWHERE)
        kind = offices.get(found) or OFFICES.get(found)
        misnumbered = seat and not (kind and (kind.districts or kind.electoral_college))
        if where == ELSEWHERE or misnumbered or not (named or (seat and where)):
            raise ValueError(f"is not an office. Write {', '.join(offices)} or generic, or a race such as GA Senate.")
    is_id = re.fullmatch(r"\d{4}-[a-z]+-\w\w", text.lower())
    special = 1 if "special" in text.lower() else 0 if "regular" in text.lower() or is_id else math.nan
    year = re.search(r"\b(19|20)\d\d\b", text)
    return Race(found, where, int(seat[1]) if seat else math.nan, special, int(year[0]) if year else math.nan)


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
