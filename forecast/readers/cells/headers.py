"""Which field a header names: by a usual spelling, or by one with a word before or after it."""

import re
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, TypeAlias

from forecast.elections.names import plain
from forecast.readers.cells import date_text, values

Fields: TypeAlias = Mapping[str, tuple[str, ...]]
FOOTNOTE = re.compile(r"\[[^\]]{0,12}\]|[*†‡]+$")
# The fields that several kinds of file have, with their spellings as `header_key` gives them, best first.
_SHARED = {
    "race_id": "raceid",
    "office": "office officetype officename race racetype chamber contest",
    "state": "state stateabbrev statecode statepo statepostal statename st",
    "district": "district seatnumber seatnum cd districtnumber dist",
    "special": "special specialelection isspecial",
    "cycle": "cycle electionyear year",
    "stage": "stage electiontype",
    "round": "rankedchoiceround round rcvround",
    "pollster": "pollster pollstername poll pollsource pollingfirm firm pollingorganisation pollingorganization "
    "pollingcompany pollinghouse pollinginstitute organization organisation company institute displayname source",
    "start_date": "startdate start datestart fieldstart fieldworkstart startdt begin begindate from datefrom",
    "end_date": "enddate end dateend fieldend fieldworkend pollend enddt finish to dateto",
    "published": "published publishdate publisheddate publicationdate datepublished createdat createddate released "
    "releasedate",
    "election_date": "electiondate electionday",
    "date": "date",
    "sample_size": "samplesize sample n size respondents #respondents voterspolled observations numberofobservations",
    "population": "population sampletype samplesubpopulation pop votertype voters lvrv rvlv",
    "subpopulation": "subpopulation",
    "candidate": "candidatename candidate",
    "party": "party candidateparty",
    "dem_candidate": "demcandidate democraticcandidate demname",
    "rep_candidate": "repcandidate republicancandidate repname",
    "other_candidate": "othercandidate independentcandidate indcandidate othername othname",
}
# These words make another thing of a field: `dem_votes` is not `dem`, nor `previous margin` the `margin`.
_ANOTHER_THING = re.compile(
    r"\d+|ids?|fips|votes?|margin|error|moe|sd|rank|rating|grade|score|weight|change|swing|diff|net|not?|non|strongly|"
    r"somewhat|prev|previous|prior|last|old|next|expected|predicted|adjusted|sponsors?|endorsed|incumbent|home|url|link|"
    r"min|max|low|high|lo|hi|early|absentee|mail|provisional|registered|primary|runoff|dem|rep|other|winning|winner|"
    r"projected|forecast|likely|estimated|lead|leading|advantage|gap|gain|turnout|favorable|unfavorable|"
    r"gop|republicans?|r|over|under|blank|void|invalid|spoiled|spoilt|rejected|electoral|remaining|left|outstanding"
)


def _words_only(cell: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", cell)) and "://" not in cell and not _reads(values.flag, cell)


# What the cells of a field look like, by the end of its name. All other fields hold numbers.
_CELLS: dict[str, Callable[[str], Any]] = {
    "date|dates|published|through": lambda cell: date_text.span(cell) and not re.fullmatch(r"\d{1,4}\.\d+", cell),
    "state": values.state,
    "district": lambda cell: values.seat(cell)[1] >= 0,
    "office|race_id": lambda cell: len(cell) > 2 and values.race(cell).office,
    "cycle|year": lambda cell: int(cell) in date_text.YEARS,
    "sample_size": lambda cell: values.sample(cell)[0] >= 100,
    "population": lambda cell: values.population(cell) in ("lv", "rv", "a"),
    "party|partisan|holder": lambda cell: values.side(cell) or re.match(r"(?i)ind|lib|gre|oth|non", cell),
    "stage": lambda cell: re.search(r"(?i)gen|primary|runoff", cell),
    "special|won|official|write_in|simulated|contested|elected|runoff": lambda cell: values.flag(cell) >= 0,
    "pollster|subpopulation|candidate|name|president|member|forecaster|model|winner|rating": _words_only,
    "margin|margin_mean|lean": lambda cell: values.margin(cell) <= 100,
    "dem|rep|percent|approve|disapprove": lambda cell: values.share(cell) >= 0,
}


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """A column's name without case, accents, footnotes and punctuation: `Date(s) ` gives `dates`."""
    return re.sub(r"[^\w%#]|_", "", plain(FOOTNOTE.sub("", header[:100])))


def fields(*names: str, **own: str) -> dict[str, tuple[str, ...]]:
    """A kind of file's fields. Each is spelt as its `own` spellings say, as in other files, or as it is named."""
    spelt = {name: f"{own.get(name, '')} {_SHARED.get(name, '')}".split() for name in (*names, *own)}
    return {
        name: tuple(dict.fromkeys(keys if header_key(name) in keys else [header_key(name), *keys]))
        for name, keys in spelt.items()
    }


@lru_cache(maxsize=4096)
def cores(header: str) -> frozenset[str]:
    """The header's keys without its first word, and without its last."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", FOOTNOTE.sub("", header[:100]))
    words = re.findall(r"[^\W_]+|[%#]", plain(spaced))
    if words == ["election", "date"]:  # which is never the row's own
        return frozenset()
    splits = [(words[0], words[1:]), (words[-1], words[:-1])] if len(words) > 1 else []
    kept = {"".join(rest) for extra, rest in splits if not _ANOTHER_THING.fullmatch(extra)}
    return frozenset(key for key in kept if len(key) > 2)


def misspelt(header: str, usual: Collection[str]) -> bool:
    return bool(get_close_matches(header_key(header), [key for key in usual if len(key) > 4], 1, 0.85))


def could_hold(field: str, cells: Collection[str]) -> bool:
    """Whether most of these cells are what the field has."""
    tests = (test for ending, test in _CELLS.items() if re.fullmatch(rf"(.*_)?({ending})", field))
    test = next(tests, lambda cell: abs(values.amount(cell.lstrip("<>"))) >= 0)
    filled = [cell for cell in cells if not values.is_blank(cell)]
    return sum(_reads(test, cell) for cell in filled) > len(filled) / 2


def _reads(test: Callable[[str], Any], cell: str) -> bool:
    try:
        return test(cell) not in (None, False, "") or test is values.flag
    except ValueError:
        return False
