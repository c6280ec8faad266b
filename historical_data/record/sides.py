"""Who stood on each side of a contest's margin, and what the margin was."""

import math
from dataclasses import dataclass

from forecast.elections.laws import caucus
from forecast.elections.names import surname
from historical_data.record.contests import Candidate, Contest, Count
from historical_data.record.facts import MAIN_CHALLENGERS


@dataclass(frozen=True)
class Sides:
    """The sides rest on who was on the ballot. Only `other`, the best placed of the rest, is chosen by votes."""

    contest: Contest
    dem: tuple[Candidate, ...]
    rep: tuple[Candidate, ...]
    other: Candidate | None

    @property
    def certain(self) -> str:
        return "" if self.dem and self.rep else "DEM" if self.dem else "REP"

    def caucus(self, candidate: Candidate | None) -> str:
        if candidate is None:
            return "OTHER"
        return caucus(self.contest.state, self.contest.office, candidate.name, candidate.party)

    @property
    def winner(self) -> Candidate | None:
        return next((c for c in self.contest.first.candidates if c.person == self.contest.winner), None)

    @property
    def margin(self) -> float:
        """November's: that of the last ranked-choice round if both sides reached it, else of the first count."""
        last = self.margin_in(self.contest.last_round)
        return self.margin_in(self.contest.first) if math.isnan(last) else last

    def margin_in(self, count: Count | None) -> float:
        dem, rep = (_share(side, count) for side in (self.dem, self.rep))
        return dem - rep

    @property
    def other_margin(self) -> float:
        if self.other is None or self.certain:
            return math.nan
        dem, rep, other = (_share(side, self.contest.first) for side in (self.dem, self.rep, (self.other,)))
        return other - max(dem, rep)


def sides(contest: Contest) -> Sides:
    field = sorted(contest.first.candidates, key=lambda c: c.name)
    members = {party: tuple(c for c in field if c.party == party) for party in ("DEM", "REP")}
    for candidate in field:
        if party := MAIN_CHALLENGERS.get((contest.cycle, contest.office, contest.state, surname(candidate.name))):
            members[party] = (candidate,)
    rest = [
        c
        for c in field
        if c not in members["DEM"] + members["REP"] and (c.votes > 0.01 * contest.first.total or not c.write_in)
    ]
    return Sides(contest, members["DEM"], members["REP"], max(rest, key=lambda c: c.votes, default=None))


def _share(side: tuple[Candidate, ...], count: Count | None) -> float:
    """NaN where the side had no votes in this count."""
    people = {candidate.person for candidate in side}
    votes = sum(c.votes for c in count.candidates if c.person in people) if count else 0
    return 100 * votes / count.total if count and votes else math.nan
