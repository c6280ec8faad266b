"""From contests to the races, results and holdovers of each November."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.election import Holdovers
from forecast.elections.laws import voting_rules
from forecast.elections.offices import OFFICES, generic_id, race_id
from historical_data.record.contests import Candidate, Contest
from historical_data.record.facts import CORRECTED_MARGINS, OPEN_BEFORE_THE_RECORD, UNELECTED
from historical_data.record.leans import Leans
from historical_data.record.memory import Memory
from historical_data.record.roster import roster, winners
from historical_data.record.sides import Sides, sides


@dataclass(frozen=True)
class Record:
    """`races` and `results` have a `cycle` column. `rosters` has every seat as it stood after each even year.

    `source_ids` gives the race for each of FiveThirtyEight's numeric race ids.
    """

    races: pd.DataFrame
    results: pd.DataFrame
    holdovers: dict[int, Holdovers]
    rosters: dict[int, pd.DataFrame]
    source_ids: dict[int, str]
    winners: pd.DataFrame


def build(contests: Sequence[Contest], leans: Leans, cycles: Sequence[int], moods: Mapping[int, float]) -> Record:
    """`moods` stand in for the national House vote in the years that have none."""
    regular = {(c.cycle, c.office, c.state, c.seat) for c in contests if not c.special}
    november = {id(c) for c in contests if _counts(c, regular)}
    national = _national([c for c in contests if id(c) in november and c.district])
    national = {**moods, **national}
    memory = Memory(leans, national)
    races, holdovers, rosters = [], {}, {}
    source_ids: dict[int, str] = {}
    results: list[dict[str, Any]] = [
        {"cycle": c, "race_id": generic_id(c), "margin": national[c], "rough": c in moods} for c in cycles
    ]

    def when(contest: Contest) -> tuple[Any, bool]:
        """A cycle's races are all asked about together, before any of them is learnt."""
        counts = id(contest) in november
        return election_day(contest.cycle) if counts else contest.date, counts

    # A special election beside the regular one fills only the term's last weeks, so it is skipped.
    lasting = [c for c in contests if id(c) in november or c.date < election_day(c.cycle) or c.cycle % 2]
    for (day, counts), together in groupby(sorted(lasting, key=when), key=when):
        group = [sides(contest) for contest in together]
        rows = [_race(race, memory) for race in group]
        kept = counts and day.year in cycles
        if general := kept and day.year % 2 == 0:
            up = {(r.contest.office, r.contest.state, r.contest.seat) for r in group}
            held = Counter(
                memory.holder(*seat, day.year) for seat in set(memory.members) - up if OFFICES[seat[0]].staggered
            )
            holdovers[day.year] = Holdovers(held["DEM"], held["REP"], held["OTHER"])
        for race, row in zip(group, rows, strict=True):
            margin = CORRECTED_MARGINS.get(row["race_id"], race.margin)
            memory.learn(race, row["incumbent"], margin)
            if kept:
                races.append(row)
                results.append({"cycle": day.year, "race_id": row["race_id"], "margin": margin, **_result(race)})
                source_ids |= dict.fromkeys(race.contest.source_ids, row["race_id"])
        if general:
            rosters[day.year] = roster(memory, day.year)
    order = ["cycle", "office", "state", "district", "special"]
    table = pd.DataFrame(races).sort_values(order, ascending=[True, False, True, True, True], ignore_index=True)
    return Record(table, pd.DataFrame(results), holdovers, rosters, source_ids, winners(memory))


def _counts(contest: Contest, regular: set[tuple[int, str, str, int]]) -> bool:
    """Whether the contest fills a seat at an even year's general election, and is the only one that does.

    In an odd year it is whether the contest is for governor, on whichever day.
    """
    if contest.cycle % 2:
        return contest.office == "governor"
    on_the_day = contest.date == election_day(contest.cycle)
    alone = (contest.cycle, contest.office, contest.state, contest.seat) not in regular
    return not contest.special or (on_the_day and alone)


def _national(house: Sequence[Contest]) -> dict[int, float]:
    lead: dict[int, float] = defaultdict(float)
    total: dict[int, float] = defaultdict(float)
    for contest in house:
        lead[contest.cycle] += sum(
            c.votes * ((c.party == "DEM") - (c.party == "REP")) for c in contest.first.candidates
        )
        total[contest.cycle] += contest.first.total
    return {cycle: 100 * lead[cycle] / total[cycle] for cycle in total}


def _race(race: Sides, memory: Memory) -> dict[str, Any]:
    c = race.contest
    place = (c.office, c.state, c.seat, c.cycle)
    special, district = c.special and not c.district, c.district
    identifier = race_id(c.cycle, c.office, c.state, district, special)
    members = {"DEM": race.dem, "REP": race.rep}
    sitting = {party: x.person for party, side in members.items() for x in side if memory.sits(x, *place)}
    incumbent, person = sitting.popitem() if len(sitting) == 1 else ("", "")
    appointed = UNELECTED.get(identifier, "")
    if appointed:
        incumbent, person = appointed, ""
    elif c.state not in OPEN_BEFORE_THE_RECORD.get((c.cycle, c.office), {c.state}) and c.holder in members:
        incumbent = c.holder
    rules = voting_rules(c.cycle, c.office, c.state)
    on_ballot = sum(not x.write_in for x in c.first.candidates)
    row = {
        "cycle": c.cycle,
        "race_id": identifier,
        "office": c.office,
        "state": c.state,
        "district": district,
        "special": special,
        # The source misdates some regular elections, so only these kinds are believed to have a day of their own.
        "date": pd.Timestamp(c.date) if (c.jungle or c.special) and c.date < election_day(c.cycle) else pd.NaT,
        "other_candidate": race.other.name if race.other else "",
        "other_caucus": race.caucus(race.other),
        "certain": race.certain,
        "runoff": (c.jungle or rules["runoff"]) and on_ballot > 2,
        "ranked_choice": rules["ranked_choice"],
        "open_ballot": c.jungle or rules["open_ballot"],
        "holder": c.holder if c.holder in members else memory.holder(*place),
        "incumbent": incumbent,
        "incumbent_name": _incumbent_name(members.get(incumbent, ()), person),
        "appointed": bool(appointed),
        **memory.seat_features(*place, person),
        **memory.incumbent_features(person, c.office),
    }
    for party, side in members.items():
        row[f"{party.lower()}_candidate"] = "; ".join(x.name for x in side)
        row[f"{party.lower()}_caucus"] = race.caucus(side[0]) if side else party
        row[f"{party.lower()}_independent"] = any(x.party != party for x in side)
        row[f"{party.lower()}_experience"] = max((memory.experience(x.person) for x in side), default=0)
    return row


def _incumbent_name(side: Sequence[Candidate], person: str) -> str:
    """An appointee is no known `person`, and so is named only when alone on their side."""
    return next((candidate.name for candidate in side if candidate.person == person or len(side) == 1), "")


def _result(race: Sides) -> dict[str, Any]:
    return {
        "winner": race.caucus(race.winner),
        "other_margin": race.other_margin,
        "runoff_margin": race.margin_in(race.contest.runoff),
    }
