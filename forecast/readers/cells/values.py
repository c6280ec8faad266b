"""Parsers of one cell. Each raises ForecastError with the end of a sentence that starts with the cell."""

import html
import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from forecast.elections.names import plain
from forecast.elections.offices import HOUSE, OFFICES, Office
from forecast.elections.parties import SIGN, party_code
from forecast.elections.states import NATION, NEWSPAPER_STYLE, STATES
from forecast.errors import ForecastError

ELSEWHERE = "elsewhere"
_TERRITORIES = "pr puertorico gu guam vi virginislands usvirginislands as americansamoa mp northernmarianaislands"
_BLANKS = {"na", "n/a", "nan", "null", "none", "-", "--", "–", "—", "?", ".", "#n/a", "unknown", "tbd"}


def _key(cell: str) -> str:
    return re.sub(r"[\W_]", "", plain(cell))


def _spellings(**table: str) -> dict[str, str]:
    return {spelling: value for value, spellings in table.items() for spelling in spellings.split()}


_PLACES = {
    **{_key(spelling): code for code, state in STATES.items() for spelling in (code, state.name)},
    **{spelling: code for code, spelling in NEWSPAPER_STYLE.items()},
    **_spellings(US="us usa unitedstates national nationwide nation generic", DC="dc districtofcolumbia washingtondc"),
    **dict.fromkeys(_TERRITORIES.split(), ELSEWHERE),
}
_OFFICES = _spellings(
    senate="senate sen senator s",
    house="house houseofrepresentatives representative congress congressional h",
    governor="governor governors gov gubernatorial g",
    generic="generic genericballot national genericcongressionalballot",
    president="president presidential pres p",
)
_POPULATIONS = _spellings(
    lv="lv likely likelyvoter likelyvoters v voters",
    rv="rv regvoters registered registeredvoter registeredvoters",
    a="a av adult adults all alladults",
)
_FLAGS = _spellings(yes="true t yes y 1 x special", no="false f no n 0 regular")
SUBGROUP, UNKNOWN = "subgroup", "unknown"
_SUBGROUP = re.compile(
    r"(lv|rv|a|v|l|r)[dri]v?|men|.*(dem|republican|gop|primary|independent|women|latino|hispanic|black|white).*"
)
_OVERALL = re.compile(
    r"(?i)\b(all|overall|total|topline|everyone|full sample"
    r"|general|national|job|approval|polls|respondents|americans)\b"
)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:([.,'’])\d{3})(?:\1\d{3})*(?![\deE])")
_INCUMBENT = re.compile(r"(?i)((?<=\()inc(umbent|\.)?|[,-] ?i(nc(umbent|\.)?)?)(?=\))")
_AT_LARGE = re.compile(r"(?i)(?<=\w-)al$|at.?large")
_RACE_WORDS = re.compile(r"(?i)\b(special|regular|general|race|election|ballot|for|(19|20)\d\d)\b|[()]")
_FEDERAL_OFFICE = re.compile(
    r"(?i)\b(u\.?s\W+)?(senat(e|or)|sen|governor|gov|gubernatorial|house|representative|president(ial)?|pres|generic)\b"
)


def is_blank(cell: str) -> bool:
    return not cell or cell.lower() in _BLANKS


def name(cell: str) -> str:
    return "" if is_blank(cell) else html.unescape(cell.replace("\\u0026", "&"))


def number(cell: str) -> float:
    """With a decimal point or comma, any spaces, and with or without a percent sign."""
    if is_blank(cell):
        return math.nan
    text = cell.replace("−", "-").replace(",", ".").removesuffix("%").replace(" ", "")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,2})?", text):
        raise ForecastError("not_a_number", "is not a number.")
    return float(text)


def amount(cell: str) -> float:
    """A number that may be money or be in thousands: `250,000`, `$1,250,000` or `1.250.000,50`, but not `2.125`."""
    text = re.sub(r"[$€£ ]", "", cell.replace("−", "-"))
    if (grouped := _THOUSANDS.match(text)) and not re.fullmatch(r"[-+−]?\d+\.\d{3}%?", cell):
        text = grouped[0].replace(grouped[1], "") + text[grouped.end() :]
    return number(text)


def share(cell: str) -> float:
    value = number(cell[1:]) / 2 if cell[0] == "<" else number(cell)
    if value < 0 or value > 100:
        raise ForecastError("not_a_share", "is not a share from 0 to 100.")
    return value


def whole(cell: str) -> float:
    value = number(cell)
    if not (math.isnan(value) or value.is_integer()):
        raise ForecastError("not_whole", "is not a whole number.")
    return value


def margin(cell: str) -> float:
    """A number, or `D+3` or `R+3`."""
    if lead := re.fullmatch(r"([DR])\s*\+\s*(.*)", cell.upper()):
        value = SIGN[party(lead[1])] * number(lead[2])
    else:
        value = 0.0 if cell.lower() == "even" else number(cell)
    if abs(value) > 100:
        raise ForecastError("not_a_margin", "is not a margin from -100 to 100.")
    return value


def sample(cell: str, in_thousands: bool = False) -> tuple[float, str]:
    """A size, a population or both: `1,204`, `973 LV`, `n=600 (RV)`. A size of 0 is unknown."""
    found = re.fullmatch(r"(?:n\s*=\s*|[~≈])?([-−+]?\d[\d.,'’ ]*(?:e\+?\d\d?)?)?(k\b)?\+?(\D*)", cell.lower())
    if not found or (population(found[3]) == UNKNOWN and not found[1]):
        raise ForecastError("not_a_sample_size", "is not a sample size, such as 800 or 800 LV.")
    digits = (found[1] or "").replace(" ", "")
    size = amount(digits.replace(".", ",") if _THOUSANDS.fullmatch(digits) else digits) or math.nan
    size = round(1000 * size, 0) if found[2] or (in_thousands and size < 20) else size
    if size < 10 or size > 10**7:
        raise ForecastError(
            "not_a_sample_size",
            "is not a sample size from 10 to 10,000,000.",
            remedy="Write it in full, or leave it blank.",
        )
    return size, population(found[3])


def population(cell: str) -> str:
    """lv, rv or a; or else SUBGROUP, UNKNOWN or nothing."""
    if is_blank(cell.strip("() ")) or not (key := _key(cell)):
        return ""
    return _POPULATIONS.get(key) or (SUBGROUP if _SUBGROUP.fullmatch(key) else UNKNOWN)


def is_everyone(label: str) -> bool:
    """Whether a row with this label is of the whole sample or of all voters, and not of a subgroup or an issue."""
    return population(_OVERALL.sub("", label)) not in (SUBGROUP, UNKNOWN)


def seat(cell: str, anywhere: bool = False) -> tuple[str, float]:
    """A place, a district or both: `Maine`, `17th`, `NY-17`, `Maine CD-2`. An at-large district is 1.

    The place is a state's postal code, or any other text if it may be `anywhere`.
    """
    text = _AT_LARGE.sub(" 1", re.sub(r"(?i)[()]|statewide|[.,]0$", "", name(cell)))
    found = re.fullmatch(r"(?i)(?!-\d)(.*)(?<!\d)(\d{1,3})(?:st|nd|rd|th)?\b(.*)", text)
    if found:
        text = re.sub(r"(?i)\b(cd|(congressional )?district( of)?)\b|['’]s\b", " ", f"{found[1]} {found[3]}")
    text = " ".join(text.split()).strip(" -–,:#")
    place = _PLACES.get(_key(text), "")
    if text and not place and not anywhere:
        raise ForecastError("not_a_state", "is not a state.", remedy="Write its name or its postal code.")
    return text if anywhere and len(place) != 2 else place, int(found[2]) if found else math.nan


def state(cell: str) -> str:
    return seat(cell)[0]


def office(cell: str, offices: Mapping[str, Office] = OFFICES) -> str:
    own = {_key(text): key for text, key in own_names(offices).items()}
    found = own.get(_key(cell)) or _OFFICES.get(_key(cell).removeprefix("us"), "")
    if not found and not is_blank(cell):
        raise ForecastError(
            "not_an_office",
            "is not an office.",
            remedy="Write {offices} or generic, or a race such as GA Senate.",
            offices=list(offices),
        )
    return found


def is_own(office: str, offices: Mapping[str, Office]) -> bool:
    """Whether the user defined this office."""
    return office in offices and offices[office] != OFFICES.get(office)


def own_names(offices: Mapping[str, Office]) -> dict[str, str]:
    """The user's own offices, by key and by label."""
    return {text: key for key in offices if is_own(key, offices) for text in (offices[key].label, key) if _key(text)}


class RaceName(NamedTuple):
    office: str = ""
    state: str = ""
    district: float = math.nan
    special: float = math.nan
    cycle: float = math.nan


def race(cell: str, offices: Mapping[str, Office] = OFFICES, numbered: str = HOUSE) -> RaceName:
    """An office, or a race: `Ohio Senate (special)`, `2026-governor-AZ`, or `NY-17`, of the office `numbered`."""
    text = cell.replace("_", " ")
    own = "|".join(re.sub(r"[\W_]+", r"\\W*", name) for name in sorted(own_names(offices), key=len, reverse=True))
    named = (own and re.search(rf"(?i)\b({own})\b", text)) or _FEDERAL_OFFICE.search(text)
    found = office(named[0], offices) if named else numbered
    rest = _RACE_WORDS.sub(" ", text.replace(named[0], " ", 1) if named else text)
    kind, rest = {**OFFICES, **offices}.get(found), rest.strip(" -–,:")
    place, district = seat(_AT_LARGE.sub("", rest) if kind and kind.electoral_college else rest, anywhere=True)
    fits = bool(named) if math.isnan(district) else kind and (kind.districts or kind.electoral_college)
    known = place in (*STATES, "DC", NATION) or (named and not place)
    if not ((fits and known) or (is_own(found, offices) and (named or fits))):
        return RaceName(office(cell, offices))
    is_id = re.fullmatch(r"\d{4}-[a-z]+-\w\w", text.lower())
    special = 1 if "special" in text.lower() else 0 if "regular" in text.lower() or is_id else math.nan
    return RaceName(found, place, district, special, year_in(text))


def year_in(name: str) -> float:
    """The year that a race's name gives, or NaN."""
    found = re.search(r"\b(19|20)\d\d\b", name)
    return int(found[0]) if found else math.nan


def party(cell: str) -> str:
    """DEM or REP, even if cut short or misspelt, or OTHER for any other party."""
    return "" if is_blank(cell) else party_code(_key(cell.partition(",")[0]))


def side(cell: str) -> str:
    """DEM or REP, or nothing for any other party."""
    return found if (found := party(cell)) != "OTHER" else ""


def sponsor(cell: str) -> str:
    """The same, where other parties' short codes and words for nobody are all that is allowed besides."""
    neutral = r"(?!yes|y$)[a-z0]{0,3}|false|neutral|nonpartisan|bipartisan|independent|libertarian|green|other"
    if not (side(cell) or re.fullmatch(neutral, _key(cell)) or is_blank(cell)):
        raise ForecastError(
            "not_a_side", "does not give the sponsor's side.", remedy="Write DEM or REP, or leave it blank."
        )
    return side(cell)


def flag(cell: str) -> float:
    """1 or 0, or NaN if the cell does not say."""
    key = cell.lower().removesuffix(".0").removesuffix(",0")
    if key not in _FLAGS and not is_blank(cell):
        raise ForecastError("not_a_flag", "is not true or false.")
    return float(_FLAGS[key] == "yes") if key in _FLAGS else math.nan


def candidate(cell: str) -> tuple[str, str]:
    """A name, and the party that follows it in brackets, if any: `Ann Lee (D)`.

    `(inc.)`, `(D, incumbent)` and a small `(i)` after capitals mark an incumbent, and no independent.
    """
    cell = _INCUMBENT.sub("", cell if cell.islower() else cell.replace("(i)", "")).replace("()", "").strip()
    if found := re.fullmatch(r"(.*?)\s*[(（]\s*([A-Za-z]+)\.?(?:-\w\w)?\s*[)）]", cell):
        return name(found[1]), party(found[2])
    return name(cell), ""
