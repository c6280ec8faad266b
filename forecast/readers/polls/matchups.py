"""Which race a question polls, and which of its answers stand on which side of the margin."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from forecast.elections.names import listed, may_be, misspelt, same_person
from forecast.elections.offices import GENERIC, OFFICES, generic_id
from forecast.elections.parties import ALL_SIDES, PARTIES, SIDES
from forecast.elections.race_index import Match, RaceIndex
from forecast.elections.races import Race, is_crowded, nominees, rivals
from forecast.elections.states import NATION, STATES
from forecast.notes import Note
from forecast.readers.polls.sheet import Sheet
from forecast.reasons import LACKS_SIDE, NOT_FORECAST, UNCONTESTED

# A ballot's `special` where its row does not say, though the file marks other rows of that state as special.
UNMARKED = -2
REVERSED = Note("reversed", "its candidates' parties are the other way round in the races file or the other polls")
NO_SUCH_PLACE = Note("no_such_place", "it polls no state's race")
SEVERAL = Note("several_of_party", "it has several candidates of one party, as a primary does")
LACKING = {
    "office": Note("no_office", "it names no office"),
    "state": Note("no_state", "it names no state"),
    "district": Note("no_district", "it names no district"),
    "special": Note("two_races", "the state has two such races: say in a special column which this is"),
}


class Answer(NamedTuple):
    option: str
    party: str
    kind: str


class Ballot(NamedTuple):
    """What a question asks, without its figures. Numbers that the file does not give are -1."""

    office: str
    state: str
    district: int
    special: int
    senate_class: int
    answers: tuple[Answer, ...]


class Reading(NamedTuple):
    """A ballot's race and each answer's side (`dem`, `rep`, `other`, `minor` or nothing), or why it has none.

    `n_rivals` counts the sides that a rival for an open nomination takes, in the likelier nominee's place.
    """

    race_id: str = ""
    sides: tuple[str, ...] = ()
    reason: str = ""
    n_rivals: int = 0


def ballots(sheet: Sheet) -> tuple[np.ndarray, list[Ballot]]:
    """The distinct ballots, and the number of each question's."""
    asked = defaultdict(list)
    columns = (sheet.answers[name].tolist() for name in ("question", *Answer._fields))
    for question, *answer in zip(*columns, strict=True):
        asked[question].append(tuple(answer))
    numbers = sheet.questions[["district", "special", "senate_class"]].fillna(-1).astype(int)
    marks = sheet.questions.groupby(["file", "office", "state"])["special"].transform("max") == 1
    numbers.loc[marks & sheet.questions["special"].isna(), "special"] = UNMARKED
    seats = sheet.questions[["office", "state"]].join(numbers).itertuples(name=None)
    distinct: dict[tuple[Any, ...], int] = {}
    codes = [distinct.setdefault((*seat, tuple(asked[question])), len(distinct)) for question, *seat in seats]
    found = [Ballot._make([*seat, tuple(map(Answer._make, answers))]) for *seat, answers in distinct]
    return np.array(codes, dtype=int), found


def find(ballot: Ballot, index: RaceIndex) -> Race | str:
    """The ballot's race, or the reason that it has none."""
    special = None if ballot.special < 0 else ballot.special
    match = index.find(ballot.office, ballot.state, max(ballot.district, 0), special)
    if race := match.race or _told_apart(ballot, match):
        beside = ballot.special == 1 and race["district"] and not race["special"]
        return Note("special_election", "it polls a special election for the seat") if beside else race
    if match.lacks:
        return LACKING[match.lacks]
    by_state = ballot.office in OFFICES and not OFFICES[ballot.office].electoral_college
    return NO_SUCH_PLACE if by_state and ballot.state.upper() not in STATES else NOT_FORECAST


def _told_apart(ballot: Ballot, match: Match) -> Race | None:
    """Of a state's races, the one that has the ballot's candidates or its Senate class."""
    if match.lacks == "state":
        return None
    races = list(match.fitting)
    of_its_class = [race for race in races if race.get("senate_class", 0) == ballot.senate_class]
    races = _with_its_candidates(ballot, races) or of_its_class or races
    if len(races) > 1 and ballot.special == UNMARKED:
        races = [race for race in races if not race["special"]]
    return races[0] if len(races) == 1 else None


def read_ballot(ballot: Ballot, index: RaceIndex) -> Reading:
    if ballot.office == GENERIC:
        if ballot.state not in ("", NATION):
            return Reading(reason=Note("state_generic", "it is one state's generic ballot"))
        sides = tuple(a.party.lower() if a.party in PARTIES else "" for a in ballot.answers)
        return _complete(generic_id(index.cycle), sides)
    race = find(ballot, index)
    if isinstance(race, str):
        return Reading(reason=race)
    if race["certain"]:
        return Reading(race["race_id"], reason=UNCONTESTED)
    sides, n_rivals = _sides(ballot, race)
    if "absent" in sides:
        absent = ballot.answers[sides.index("absent")].option
        return Reading(race["race_id"], reason=Note("not_nominee", "{name} is not a nominee", name=absent))
    if {("dem", "REP"), ("rep", "DEM")} <= {(side, a.party) for side, a in zip(sides, ballot.answers, strict=True)}:
        return Reading(race["race_id"], reason=REVERSED)
    allows_several = is_crowded(race) or race["ranked_choice"] or race["open_ballot"]
    if max(map(sides.count, SIDES)) > 1 and not allows_several:
        return Reading(race["race_id"], reason=SEVERAL)
    return _complete(race["race_id"], sides)._replace(n_rivals=n_rivals)


def _with_its_candidates(ballot: Ballot, races: list[Race]) -> list[Race]:
    return [race for race in races if any(_runs_or_sits(answer, race) for answer in ballot.answers)]


def _sides(ballot: Ballot, race: Race) -> tuple[tuple[str, ...], int]:
    """Each answer's side, and how many are rivals. A side whose candidate is not named goes to the next best match."""
    sides = [_side(answer, race) for answer in ballot.answers]
    n_rivals = 0
    for side in ALL_SIDES:
        free = [k for k, answer in enumerate(ballot.answers) if answer.kind == "named" and not sides[k]]
        if side in sides or not free:
            continue
        slips = [k for k in free if any(misspelt(ballot.answers[k].option, name) for name in nominees(race, side))]
        others = [k for k in free if any(may_be(ballot.answers[k].option, name) for name in rivals(race, side))]
        for k in slips or others:
            sides[k] = side
        n_rivals += bool(others and not slips)
    pairs = zip(sides, ballot.answers, strict=True)
    return tuple(side or _unnamed_side(answer, race, sides) for side, answer in pairs), n_rivals


def _side(answer: Answer, race: Race) -> str:
    """The side whose candidate the answer names. Between namesakes, the party decides."""
    if answer.kind != "named":
        return ""
    found = [side for side in ALL_SIDES if any(same_person(answer.option, name) for name in nominees(race, side))]
    return max(found, key=lambda side: side.upper() == answer.party, default="")


def _runs_or_sits(answer: Answer, race: Race) -> bool:
    others = [race.get(column, "") for column in ("member", "dem_rivals", "rep_rivals")]
    hinted = any(same_person(answer.option, name) for name in listed(";".join(others)))
    return answer.kind == "named" and (hinted or bool(_side(answer, race)))


def _unnamed_side(answer: Answer, race: Race, taken: list[str]) -> str:
    """The side of an answer that names none of the race's candidates, given the sides of those that do."""
    if answer.kind in ("no vote", "others"):
        return ""
    if answer.party not in PARTIES:
        return "other" if answer.kind == "side" else "minor"
    side = answer.party.lower()
    if answer.kind == "side" or not race[f"{side}_candidate"]:
        return side
    if race["open_ballot"] and side in taken:
        # A jungle primary's margin is between the parties' sums, and a ranked one's between the last two left.
        return "minor" if race["ranked_choice"] else side
    return "minor" if race[f"{side}_caucus"] == "OTHER" else "absent"


def _complete(race_id: str, sides: tuple[str, ...]) -> Reading:
    if "dem" in sides and "rep" in sides:
        return Reading(race_id, sides)
    return Reading(race_id, reason=LACKS_SIDE)
