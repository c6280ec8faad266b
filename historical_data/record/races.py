"""From the sources' contests to each year's races, results and holdovers, and the seats that it leaves."""

import math
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from forecast.elections import tables
from forecast.elections.election import Holdovers, count_holdovers
from forecast.elections.incumbency import Row
from forecast.elections.offices import OFFICES
from forecast.elections.parties import PARTIES
from forecast.elections.succession import Succession
from forecast.elections.tally import BALLOT
from historical_data.days import election_days
from historical_data.record.facts import EXPERIENCE, NAMESAKES, OPEN_BEFORE_THE_RECORD, SWITCHES, UNELECTED
from historical_data.record.leans import Leans
from historical_data.record.maps import lean_before, lean_in_hindsight, next_lines

# What was known of a contest before its vote.
_ON_THE_BALLOT = (
    *("cycle", "race_id", "office", "state", "district", "senate_class", "special", "date"),
    *("runoff", "ranked_choice", "open_ballot", *BALLOT),
)


@dataclass(frozen=True)
class Record:
    """One year's general election, whose `races` have a `cycle` column, and the seats and winners that it leaves.

    The `succession` is pickled, so that the next year starts from a copy of its own.
    """

    races: pd.DataFrame
    results: pd.DataFrame
    holdovers: dict[str, Holdovers]
    roster: pd.DataFrame
    winners: pd.DataFrame
    succession: bytes


def as_races(contests: pd.DataFrame) -> pd.DataFrame:
    """The contests with `special` and `date` as a race has them, the day that each was `held`, and when it is told.

    That is on the day `told_on`, which is that of the general election of `told_in` or comes before it.
    """
    held, november = pd.to_datetime(contests["date"]), election_days(contests["cycle"])
    # Of the source's dates, only those of these kinds are believed to be a day of the race's own.
    own_day = (contests["open_ballot"] | contests["special"]) & (held < november)
    told = november.where(contests["general"], held)
    return contests.assign(
        special=contests["special"] & ~(contests["general"] & (contests["district"] > 0)),
        date=held.where(own_day),
        held=held,
        told_on=told,
        told_in=told.dt.year + (told > election_days(told.dt.year)),
    )


def build(
    cycle: int, contests: pd.DataFrame, national: Mapping[int, float], leans: Leans, before: Record | None
) -> Record:
    """The contests since the year `before` go through the succession in order of date. The general election is last.

    In an odd year, `national` is a rough stand-in for the national House vote.
    """
    succession = pickle.loads(before.succession) if before else Succession()
    # A special election that nobody won changed no seat.
    held = sorted(contests[contests["general"] | (contests["winner"] != "")].to_dict("records"), key=_when)
    for (*_, year), together in groupby(held, key=_when):
        group = list(together)
        races = [_race(contest, succession, leans) for contest in group]
        results = {contest["race_id"]: _result(contest, leans) for contest in group}
        succession.tell(year, races, results, national[year])
    holdovers = {} if cycle % 2 else _holdovers(succession, races)
    _switch(succession, cycle + 1)

    table = pd.DataFrame(races, columns=["cycle", *tables.RACES, "senate_class"])
    return Record(
        races=table.sort_values(tables.SEAT, ascending=[False, True, True, True], ignore_index=True),
        results=pd.DataFrame(results.values()).drop(columns="lean"),
        holdovers=holdovers,
        roster=next_lines(succession.roster(), leans, cycle),
        winners=succession.careers.table(),
        succession=pickle.dumps(succession),
    )


def _when(contest: Row) -> tuple[pd.Timestamp, bool, int]:
    """A year's general races are all asked about together, before any of them is told."""
    return contest["told_on"], contest["general"], contest["cycle"]


def _switch(succession: Succession, year: int) -> None:
    """Makes that year's changes of caucus."""
    for seat in succession:
        seat["holder"] = SWITCHES.get((year, seat["office"], seat["state"], seat["senate_class"]), seat["holder"])


def _race(contest: Row, succession: Succession, leans: Leans) -> Row:
    cycle, race = contest["cycle"], {name: contest[name] for name in _ON_THE_BALLOT}
    if namesake := NAMESAKES.get(race["race_id"]):
        succession.forget(namesake, race)
    race = succession.ask(cycle, race, _facts(contest))
    return race | lean_before(leans, race["state"], race["district"], cycle, race["incumbent_district"])


def _facts(contest: Row) -> Row:
    """What is known of the race that no earlier result shows."""
    race, holder = contest["race_id"], contest["holder"]
    facts: Row = {"holder": holder} if holder in PARTIES else {}
    open_seats = OPEN_BEFORE_THE_RECORD.get((contest["cycle"], contest["office"]), {contest["state"]})
    if race in UNELECTED and contest["general"]:
        facts |= {"incumbent": UNELECTED[race], "appointed": True}
    elif contest["state"] not in open_seats and holder in PARTIES:
        facts["incumbent"] = holder
    return facts | EXPERIENCE.get(race, {})


def _result(contest: Row, leans: Leans) -> Row:
    """A special election outside November has another electorate, and so gives its winner no record."""
    result = {name: contest[name] for name in tables.RESULTS if name in contest}
    comparable = contest["general"] or contest["held"].month == 11
    lean = lean_in_hindsight(leans, contest["state"], contest["district"], contest["cycle"])
    return result | {"lean": lean if comparable else math.nan}


def _holdovers(succession: Succession, races: Sequence[Row]) -> dict[str, Holdovers]:
    up = {(race["state"], race["senate_class"]) for race in races}
    rest = [seat for seat in succession if (seat["state"], seat["senate_class"]) not in up]
    staggered = (name for name, office in OFFICES.items() if office.staggered)
    return {name: count_holdovers(seat["holder"] for seat in rest if seat["office"] == name) for name in staggered}
