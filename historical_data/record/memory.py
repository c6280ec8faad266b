"""What earlier elections say about a seat and its candidates.

A `Memory` is told of contests in order of date, and asked about one before it is told of it. So nothing that
it answers can rest on that contest's result or on a later one.
"""

import datetime as dt
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from forecast.elections.calendar import election_day
from forecast.elections.offices import OFFICES
from historical_data.record.contests import Candidate, district_of
from historical_data.record.facts import SWITCHES
from historical_data.record.leans import Leans
from historical_data.record.sides import Sides

SIGN = {"DEM": 1, "REP": -1}


class Past(NamedTuple):
    """A contested race: its margin less its lean and the national margin, and who was the incumbent."""

    excess: float
    incumbent: int


class Member(NamedTuple):
    person: str
    name: str
    caucus: str
    elected: dt.date
    regular_cycle: int


@dataclass
class Memory:
    leans: Leans
    national: dict[int, float]
    members: dict[tuple[str, str, int], Member] = field(default_factory=dict)  # by office, state and seat
    wins: dict[str, list[Sides]] = field(default_factory=lambda: defaultdict(list))  # by person
    records: dict[tuple[str, str], Past] = field(default_factory=dict)  # by person and office

    def learn(self, race: Sides, incumbent: str, margin: float) -> None:
        contest = race.contest
        seat = (contest.office, contest.state, contest.seat)
        # With hindsight, that same year's presidential vote is the better yardstick.
        year = contest.cycle - contest.cycle % 4
        lean = self.leans.get(contest.state, contest.district, contest.cycle, year)
        mood = self.national.get(contest.cycle, math.nan)
        by_election = contest.special and contest.date.month != 11
        # The sum of several candidates' votes is not one person's record.
        if (
            race.winner
            and len(race.dem + race.rep) == 2
            and not by_election
            and not math.isnan(excess := margin - lean - mood)
        ):
            self.records[race.winner.person, contest.office] = Past(excess, SIGN.get(incumbent, 0))
        if winner := race.winner:
            earlier = self.members.get(seat)
            regular = earlier.regular_cycle if contest.special and earlier else contest.cycle
            self.members[seat] = Member(winner.person, winner.name, race.caucus(winner), contest.date, regular)
            self.wins[winner.person].append(race)

    def sits(self, candidate: Candidate, office: str, state: str, seat: int, cycle: int) -> bool:
        """Whether the candidate holds this office. A House member may have moved to another district."""
        if not OFFICES[office].districts:
            member = self.members.get((office, state, seat))
            return member is not None and member.person == candidate.person
        term = OFFICES[office].term
        since = election_day(cycle - (cycle % term or term))  # the election that began the current term
        return any(w.contest.office == office and w.contest.date >= since for w in self.wins[candidate.person])

    def holder(self, office: str, state: str, seat: int, cycle: int) -> str:
        member = self.members.get((office, state, seat))
        for (year, *switched), caucus in SWITCHES.items():
            if member and switched == [office, state, seat] and member.elected.year < year <= cycle:
                return caucus
        return member.caucus if member else ""

    def experience(self, person: str) -> int:
        return max((OFFICES[win.contest.office].experience for win in self.wins[person]), default=0)

    def seat_features(self, office: str, state: str, seat: int, cycle: int, incumbent: str = "") -> dict[str, Any]:
        """`incumbent` is the sitting member's person, whose old district stands in for a new one with no lean."""
        district = district_of(office, seat)
        year = min((cycle - 1) // 4 * 4, max(self.national))
        lean = self.leans.get(state, district, cycle, year)
        if rough := math.isnan(lean):
            old = [win.contest for win in self.wins[incumbent] if win.contest.district]
            lean = self.leans.get(state, old[-1].seat, old[-1].cycle, year) if old else math.nan
            lean = self.leans.get(state, 0, cycle, year) if math.isnan(lean) else lean
        return {"lean": lean, "rough_lean": rough}

    def incumbent_features(self, person: str, office: str) -> dict[str, Any]:
        """Those of a sitting member, or with no person those of an open seat."""
        last = self.records.get((person, office), Past(math.nan, 0))
        terms = {win.contest.date for win in self.wins[person] if win.contest.office == office}
        return {"first_term": len(terms) == 1, "incumbent_excess": last.excess, "incumbent_was": last.incumbent}
