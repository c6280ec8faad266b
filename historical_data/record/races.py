"""From the sources' contests to each year's races, results and holdovers, and the seats that it leaves."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.election import Holdovers
from forecast.elections.incumbency import SIDES, Row
from forecast.elections.offices import OFFICES, generic_id
from forecast.elections.succession import Succession
from forecast.elections.tally import BALLOT
from historical_data.record.facts import EXPERIENCE, NAMESAKES, OPEN_BEFORE_THE_RECORD, SWITCHES, UNELECTED
from historical_data.record.leans import Leans
from historical_data.record.maps import lean_before, lean_in_hindsight, next_lines

# What was known of a contest before its vote.
_ON_THE_BALLOT = ("race_id", "office", "state", "district", "senate_class", "runoff", "ranked_choice", "open_ballot")


@dataclass(frozen=True)
class Record:
    """`races` and `results` have a `cycle` column. `rosters` and `winners` are as they stood after each year.

    `source_ids` gives the race for each of FiveThirtyEight's numeric race ids.
    """

    races: pd.DataFrame
    results: pd.DataFrame
    holdovers: dict[int, Holdovers]
    rosters: dict[int, pd.DataFrame]
    winners: dict[int, pd.DataFrame]
    source_ids: dict[int, str]


def build(contests: pd.DataFrame, national: Mapping[int, float], leans: Leans, cycles: Sequence[int]) -> Record:
    """Every contest goes through the succession in order of date, and the general elections of `cycles` are kept.

    In an odd year, `national` is a rough stand-in for the national House vote.
    """
    succession, switches = Succession(), dict(SWITCHES)
    races: list[Row] = []
    results: list[Row] = [
        {"cycle": cycle, "race_id": generic_id(cycle), "margin": margin, "rough": cycle % 2 == 1}
        for cycle, margin in national.items()
    ]
    holdovers, rosters, winners = {}, {}, {}
    # A special election that nobody won changed no seat.
    held = sorted(contests[contests["general"] | (contests["winner"] != "")].to_dict("records"), key=_when)
    for (_, general, cycle), together in groupby(held, key=_when):
        group = list(together)
        _switch(succession, switches, cycle)
        asked = [_race(contest, succession, leans) for contest in group]
        outcomes = {contest["race_id"]: _result(contest, leans) for contest in group}
        succession.tell(cycle, asked, outcomes, national.get(cycle, math.nan))
        if general and cycle in cycles:
            races += asked
            results += [{"cycle": cycle, **outcome} for outcome in outcomes.values()]
            if cycle % 2 == 0:
                holdovers[cycle] = _holdovers(succession, asked)
            _switch(succession, switches, cycle + 1)
            rosters[cycle] = next_lines(succession.roster(), leans, cycle)
            winners[cycle] = succession.careers.table()

    order = ["cycle", "office", "state", "district", "special"]
    table = pd.DataFrame(races, columns=["cycle", *tables.RACES, "senate_class"])
    table = table.sort_values(order, ascending=[True, False, True, True, True], ignore_index=True)
    kept = contests[contests["general"] & contests["cycle"].isin(cycles) & (contests["source_id"] >= 0)]
    source_ids = dict(zip(kept["source_id"], kept["race_id"], strict=True))
    return Record(table, pd.DataFrame(results).drop(columns="lean"), holdovers, rosters, winners, source_ids)


def _when(contest: Row) -> tuple[object, bool, int]:
    """A year's general races are all asked about together, before any of them is told."""
    return (
        election_day(contest["cycle"]) if contest["general"] else contest["date"],
        contest["general"],
        contest["cycle"],
    )


def _switch(succession: Succession, pending: dict[tuple[int, str, str, int], str], cycle: int) -> None:
    """Makes the changes of caucus that have come by that year, and takes them off the list."""
    for switch in [switch for switch in pending if switch[0] <= cycle]:
        caucus = pending.pop(switch)
        for seat in succession:
            if (seat["office"], seat["state"], seat["senate_class"]) == switch[1:]:
                seat["holder"] = caucus


def _race(contest: Row, succession: Succession, leans: Leans) -> Row:
    cycle, day = contest["cycle"], contest["date"]
    # Of the source's dates, only those of these kinds are believed to be a day of the race's own.
    own_day = (contest["open_ballot"] or contest["special"]) and day < election_day(cycle)
    race = {name: contest[name] for name in ("cycle", *_ON_THE_BALLOT, *BALLOT)}
    race["special"] = contest["special"] and not (contest["district"] and contest["general"])
    race["date"] = pd.Timestamp(day) if own_day else pd.NaT
    if namesake := NAMESAKES.get(race["race_id"]):
        succession.forget(namesake, race)
    race = succession.ask(cycle, race, _facts(contest))
    return race | lean_before(leans, race["state"], race["district"], cycle, race["incumbent_district"])


def _facts(contest: Row) -> Row:
    """What is known of the race that no earlier result shows."""
    race, holder = contest["race_id"], contest["holder"]
    facts: Row = {"holder": holder} if holder in SIDES else {}
    open_seats = OPEN_BEFORE_THE_RECORD.get((contest["cycle"], contest["office"]), {contest["state"]})
    if race in UNELECTED and contest["general"]:
        facts |= {"incumbent": UNELECTED[race], "appointed": True}
    elif contest["state"] not in open_seats and holder in SIDES:
        facts["incumbent"] = holder
    return facts | EXPERIENCE.get(race, {})


def _result(contest: Row, leans: Leans) -> Row:
    """A special election outside November has another electorate, and so gives its winner no record."""
    result = {name: contest[name] for name in tables.RESULTS if name in contest}
    comparable = contest["general"] or contest["date"].month == 11
    lean = lean_in_hindsight(leans, contest["state"], contest["district"], contest["cycle"])
    return result | {"lean": lean if comparable else math.nan}


def _holdovers(succession: Succession, races: Sequence[Row]) -> Holdovers:
    up = {(race["state"], race["senate_class"]) for race in races}
    staggered = (seat for seat in succession if OFFICES[seat["office"]].staggered)
    held = Counter(seat["holder"] for seat in staggered if (seat["state"], seat["senate_class"]) not in up)
    return Holdovers(held["DEM"], held["REP"], held["OTHER"])
