"""From one race's count of votes to its margin and its winner."""

import math
from collections.abc import Mapping
from typing import Any

from forecast.elections.laws import caucus
from forecast.elections.names import same_person
from forecast.elections.offices import GENERIC
from forecast.readers.history.returns import UNDECIDED, Candidate, Count

PARTIES = ("DEM", "REP")
Side = tuple[Candidate, ...]


def sides(count: Count, race: Mapping[str, Any]) -> dict[str, Side]:
    """Who carried each side of the margin: the party's candidates, or the independent who stood in for them."""
    counted = any(candidate.votes > 0 for candidate in count.candidates)
    field = [candidate for candidate in count.candidates if candidate.votes > 0 or not counted]
    independents = [candidate for candidate in field if candidate.party == "OTHER"]
    found = {}
    for party in PARTIES:
        nominee, caucuses = race[f"{party.lower()}_candidate"], race[f"{party.lower()}_caucus"]
        members = [candidate for candidate in field if candidate.party == party]
        listed = any(same_person(member.name, nominee) for member in members)
        stand_in = [
            candidate
            for candidate in independents
            if (same_person(candidate.name, nominee) and not listed)
            or caucus(count.state, count.office, candidate.name, "") == party
            or (caucuses != party and not members and not candidate.name)
        ]
        found[party] = tuple(stand_in[:1] or members)
    return found


def tally(count: Count, race: Mapping[str, Any]) -> dict[str, Any]:
    """The race's row of `tables.RESULTS`, its votes, the `elected` candidate, and `certain` if one side was empty."""
    side = sides(count, race)
    dem, rep, cast = (_votes(group) for group in (side["DEM"], side["REP"], count.candidates))
    cast = max(cast, count.total) if cast and count.total > 0 else cast
    margin = 100 * (dem - rep) / cast if cast and math.isnan(count.margin) else count.margin
    certain = ""
    if abs(margin) == 100 or (cast and math.isnan(count.margin) and not (dem and rep)):
        certain = "DEM" if margin > 0 else "REP" if margin < 0 else ""
    elected = _elected(count, race, side, margin)
    return {
        "margin": math.nan if certain else margin,
        "winner": "" if count.office == GENERIC else _caucus(count, race, side, elected),
        "other_margin": _other_margin(count, race, side),
        "runoff_margin": _runoff_margin(count, side),
        "votes": cast or count.total,
        "lead": dem - rep if cast else math.nan,
        "elected": elected.name if elected else "",
        "certain": certain,
    }


def _votes(candidates: Side) -> float:
    return sum(candidate.votes for candidate in candidates if candidate.votes > 0)


def _elected(count: Count, race: Mapping[str, Any], side: dict[str, Side], margin: float) -> Candidate | None:
    """The winner that the file names, or else the one that its figures show."""
    if count.winner == UNDECIDED:
        return None
    if count.winner:
        return _named(count, race, side, margin)
    last = count.runoff or count.candidates
    if flagged := [candidate for candidate in (*count.runoff, *count.candidates) if candidate.won]:
        return flagged[0]
    if (cast := _votes(last)) and math.isnan(count.margin) and math.isnan(count.runoff_margin):
        first, *rest = sorted((c for c in last if c.votes > 0), key=lambda c: -c.votes)
        awaits_runoff = race["runoff"] and first.votes <= cast / 2
        return None if awaits_runoff or (rest and rest[0].votes == first.votes) else first
    deciding = margin if math.isnan(count.runoff_margin) else count.runoff_margin
    if count.other_margin > 0:
        return _leader(count, side, "OTHER")
    return _leader(count, side, "DEM" if deciding > 0 else "REP") if abs(deciding) > 0 else None


def _named(count: Count, race: Mapping[str, Any], side: dict[str, Side], margin: float) -> Candidate | None:
    party = count.winner
    if party not in (*PARTIES, "OTHER"):
        nominees = [Candidate(race[f"{p.lower()}_candidate"], p, math.nan) for p in (*PARTIES, "OTHER")]
        found = next((c for c in (*count.candidates, *nominees) if same_person(c.name, count.winner)), None)
        if found is None:
            count.table.complain(count.rows, "winner", "is none of the race's candidates. Write DEM, REP or OTHER.")
        return found
    trails = margin < 0 if party == "DEM" else party == "REP" and margin > 0
    later_round = race["runoff"] or race["ranked_choice"] or race["open_ballot"] or not math.isnan(count.runoff_margin)
    if trails and not later_round and race["other_caucus"] != party:
        remedy = "Margins are Democrat minus Republican; if a runoff turned the race, give its runoff_margin."
        count.table.complain(count.rows, "winner", f"has lost by its margin of {margin:+.1f}. {remedy}")
    return _leader(count, side, party)


def _leader(count: Count, side: dict[str, Side], party: str) -> Candidate:
    field = side.get(party) or [candidate for candidate in count.candidates if candidate.party == party]
    return max(field, key=lambda candidate: candidate.votes, default=Candidate("", party, math.nan))


def _caucus(count: Count, race: Mapping[str, Any], side: dict[str, Side], elected: Candidate | None) -> str:
    if elected is None or count.winner in (*PARTIES, "OTHER"):
        return count.winner if elected else ""
    party = next((party for party in PARTIES if elected in side[party]), elected.party)
    if party != elected.party and not same_person(elected.name, race[f"{party.lower()}_candidate"]) and elected.name:
        return party
    named = same_person(elected.name, race[f"{party.lower()}_candidate"]) or not elected.name
    return race[f"{party.lower()}_caucus"] if named else caucus(count.state, count.office, elected.name, party)


def _other_margin(count: Count, race: Mapping[str, Any], side: dict[str, Side]) -> float:
    """That of the race's third candidate. Unnamed other votes are taken as theirs."""
    others = [c for c in count.candidates if c not in side["DEM"] + side["REP"] and c.votes > 0]
    third = [c for c in others if same_person(c.name, race["other_candidate"])] or [c for c in others if not c.name]
    if not (math.isnan(count.other_margin) and race["other_candidate"] and third):
        return count.other_margin
    return 100 * (third[0].votes - max(map(_votes, side.values()))) / _votes(count.candidates)


def _runoff_margin(count: Count, side: dict[str, Side]) -> float:
    dem, rep = (_votes(tuple(c for c in count.runoff if c.name in {x.name for x in side[p]})) for p in PARTIES)
    return 100 * (dem - rep) / _votes(count.runoff) if dem and rep else count.runoff_margin
