"""From a race's count to who stood on each side of its margin, and to its result.

A `race` is a row of the races table, or any part of one. What it says of the nominees stands.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from forecast.elections import tables
from forecast.elections.counts import NOT_DEM, NOT_REP, UNDECIDED, Candidate, Count, Round, votes_of
from forecast.elections.laws import caucus
from forecast.elections.names import listed, may_be, same_person
from forecast.elections.offices import GENERIC
from forecast.elections.parties import CAUCUSES, PARTIES
from forecast.elections.races import has_later_round, nominees
from forecast.errors import ForecastError

Race = Mapping[str, Any]
# The candidates under DEM and REP, and under OTHER the third one, if there is any.
Sides = dict[str, tuple[Candidate, ...]]

BALLOT = (
    *(f"{side.lower()}_{part}" for part in ("candidate", "caucus") for side in CAUCUSES),
    *("dem_independent", "rep_independent", "certain"),
)
# A write-in with a smaller share of the votes is not a race's third candidate.
SERIOUS_WRITE_IN = 0.01
_UNKNOWN = {"office": "", "state": ""} | {
    column: tables.RACES[column][1]
    for column in (*BALLOT, "runoff", "ranked_choice", "open_ballot", "incumbent", "incumbent_name")
}


def ballot(count: Count, race: Race) -> dict[str, Any]:
    """The race's columns that say who stood: each side's candidates and caucus, and `certain` if only one did.

    The two sides rest on who was on the ballot, which was public before the vote. Only the third candidate, the best
    placed of the rest, is chosen by votes.

    Examples
    --------
    >>> people = Candidate("Ann Lee", "DEM", 60), Candidate("Bo Day", "OTHER", 40)
    >>> stood = ballot(Count(Round(people)), {})
    >>> stood["dem_candidate"], stood["other_candidate"], stood["certain"]
    ('Ann Lee', 'Bo Day', 'DEM')
    """
    race = _UNKNOWN | dict(race)
    return _ballot(count, _sides(count, race), race)


def tally(count: Count, race: Race) -> dict[str, Any]:
    """The race's row of `tables.RESULTS`, without its id.

    Raises ForecastError if the count's `winner` is no candidate, or trails with no later round to turn the race.

    Examples
    --------
    >>> people = Candidate("Ann Lee", "DEM", 50), Candidate("Bo Day", "REP", 40), Candidate("Cy Fox", "OTHER", 10)
    >>> result = tally(Count(Round(people)), {})
    >>> result["margin"], result["other_margin"], result["winner"], result["elected"]
    (10.0, -40.0, 'DEM', 'Ann Lee')
    """
    return ballot_and_tally(count, race)[1]


def ballot_and_tally(count: Count, race: Race) -> tuple[dict[str, Any], dict[str, Any]]:
    """Both, for the work of one."""
    race = _UNKNOWN | dict(race)
    sides = _sides(count, race)
    stood = _ballot(count, sides, race)
    return stood, _result(count, sides, race | stood)


def _result(count: Count, sides: Sides, race: Race) -> dict[str, Any]:
    opposed = not _certain(count, sides)
    margin = _first_known(count.margin, _later_margin(count.final, sides), _margin(count.first, sides))
    figures = {
        "margin": margin if opposed else math.nan,
        "other_margin": _first_known(count.other_margin, _other_margin(count.first, sides)) if opposed else math.nan,
        "runoff_margin": _first_known(count.runoff_margin, _later_margin(count.runoff, sides)),
    }
    winner, elected = (
        ("", "") if race["office"] == GENERIC else _winner(count, race, sides, figures | {"margin": margin})
    )
    return figures | {
        "winner": winner,
        "elected": elected if len(listed(elected)) == 1 else "",
        "votes": math.nan if count.in_shares else count.first.votes or math.nan,
        "reported": count.reported,
        "margin_sd": count.margin_sd,
        "provisional": count.provisional,
    }


def _sides(count: Count, race: Race) -> Sides:
    """A side has its party's candidates, or else the one independent who stood in for them."""
    field = sorted(count.first.candidates, key=lambda candidate: candidate.name)
    if count.first.counted and count.complete and math.isnan(count.margin):
        field = [candidate for candidate in field if candidate.votes > 0]
    outsiders = [candidate for candidate in field if candidate.side or candidate.party == "OTHER"]
    sides = {}
    for party in PARTIES:
        members = [candidate for candidate in field if candidate.party == party and not candidate.side]
        stand_ins = [candidate for candidate in outsiders if _stands_in(candidate, party, members, race)]
        sides[party] = tuple(stand_ins[:1] or members)

    rest = [candidate for candidate in field if candidate not in sides["DEM"] + sides["REP"]]
    if third := race["other_candidate"]:
        rest = [c for c in rest if same_person(c.name, third)] or [c for c in rest if not c.name]
    else:
        least = SERIOUS_WRITE_IN * count.first.votes
        rest = [c for c in rest if c.name and (not c.write_in or c.votes > least)]
    return sides | {"OTHER": (_leader(rest),) if rest else ()}


def _stands_in(candidate: Candidate, party: str, members: list[Candidate], race: Race) -> bool:
    if candidate.side:
        return candidate.side == party
    nominee = race[f"{party.lower()}_candidate"]
    if not candidate.name:
        return race[f"{party.lower()}_caucus"] != party and not members
    if nominee and same_person(candidate.name, nominee):
        return not any(same_person(member.name, nominee) for member in members)
    return not candidate.write_in and caucus(race["state"], race["office"], candidate.name, "") == party


def _ballot(count: Count, sides: Sides, race: Race) -> dict[str, Any]:
    columns = {column: race[column] for column in BALLOT} | {"certain": _certain(count, sides) or race["certain"]}
    for side, people in sides.items():
        if (named := [person for person in people if person.name]) and not race[f"{side.lower()}_candidate"]:
            first = named[0]
            columns[f"{side.lower()}_candidate"] = "; ".join(person.name for person in named)
            columns[f"{side.lower()}_caucus"] = caucus(race["state"], race["office"], first.name, first.party)
            if side in PARTIES:
                columns[f"{side.lower()}_independent"] = first.party != side
    return columns


def _certain(count: Count, sides: Sides) -> str:
    """The only side that stood, or nothing if both did."""
    if count.certain or not count.complete:
        return count.certain
    if not math.isnan(count.margin):
        return {100.0: "DEM", -100.0: "REP"}.get(count.margin, "")
    stood = [party for party in PARTIES if sides[party]]
    return stood[0] if len(stood) == 1 else ""


def _margin(votes: Round, sides: Sides) -> float:
    return 100 * (votes_of(sides["DEM"]) - votes_of(sides["REP"])) / votes.votes if votes.counted else math.nan


def _later_margin(votes: Round, sides: Sides) -> float:
    """That of a later round, if both sides reached it."""
    if not votes.candidates:
        return math.nan
    reached = {party: _in_round(sides[party], votes) for party in PARTIES}
    return _margin(votes, reached) if all(map(votes_of, reached.values())) else math.nan


def _in_round(people: tuple[Candidate, ...], votes: Round) -> tuple[Candidate, ...]:
    names = {person.name.casefold() or person.party for person in people}
    return tuple(candidate for candidate in votes.candidates if (candidate.name.casefold() or candidate.party) in names)


def _other_margin(votes: Round, sides: Sides) -> float:
    dem, rep, other = (votes_of(sides[side]) for side in CAUCUSES)
    return 100 * (other - max(dem, rep)) / votes.votes if other else math.nan


def _winner(count: Count, race: Race, sides: Sides, figures: Mapping[str, float]) -> tuple[str, str]:
    """The caucus and the name of the winner that the count names, or else of the one that its figures show."""
    if count.winner == UNDECIDED:
        return "", ""
    ahead = _side_ahead(count, sides, figures)
    if count.winner in (NOT_DEM, NOT_REP):
        loser, rival = ("DEM", "rep_caucus") if count.winner == NOT_DEM else ("REP", "dem_caucus")
        leading = race[f"{ahead.lower()}_caucus"] if ahead else loser
        count = replace(count, winner=race[rival] if leading == loser else leading)
    if count.winner == "OTHER" and (carried := _independents_side(count, race, ahead)):
        count = replace(count, winner=race[f"{carried.lower()}_caucus"])
    if count.winner in CAUCUSES:
        if count.complete:  # a race may be called for someone who trails in a partial count
            _check_call(count.winner, race, figures)
        fitting = [side for side in (ahead, *CAUCUSES) if side and race[f"{side.lower()}_caucus"] == count.winner]
        return count.winner, count.elected or _name_on(fitting[0] if fitting else count.winner, count, race, sides)

    if person := _named(count, race, ahead) if count.winner else _called(count) or _most_votes(count, race):
        side = next((side for side in CAUCUSES if _in_round(sides[side], Round((person,)))), person.party)
        if count.winner and count.complete and side != ahead:
            _check_call(side, race, figures)
        if not person.name or any(same_person(person.name, nominee) for nominee in nominees(race, side)):
            return race[f"{side.lower()}_caucus"], person.name or race[f"{side.lower()}_candidate"]
        return caucus(race["state"], race["office"], person.name, person.party), person.name
    lead = abs(_first_known(figures["runoff_margin"], figures["margin"]))
    if ahead and count.settles(min(lead, abs(figures["other_margin"]))) and not _shown_by_votes(count):
        return race[f"{ahead.lower()}_caucus"], _name_on(ahead, count, race, sides)
    return "", ""


def _independents_side(count: Count, race: Race, ahead: str) -> str:
    """The side that a call for "an independent" means, if one carries it and the figures show no other winner."""
    sides = [party for party in PARTIES if race[f"{party.lower()}_independent"]]
    if len(sides) != 1 or count.elected or ahead == "OTHER" or (count.complete and ahead not in ("", *sides)):
        return ""
    return sides[0]


def _side_ahead(count: Count, sides: Sides, figures: Mapping[str, float]) -> str:
    if figures["other_margin"] > 0:
        return "OTHER"
    deciding = _first_known(figures["runoff_margin"], figures["margin"])
    return "DEM" if deciding > 0 else "REP" if deciding < 0 else _certain(count, sides)


def _name_on(side: str, count: Count, race: Race, sides: Sides) -> str:
    """The name of a side's strongest candidate in the deciding round, who with no votes is the first listed."""
    people = _in_round(sides[side], _deciding(count))
    return (_leader(people).name if people else "") or race[f"{side.lower()}_candidate"]


def _named(count: Count, race: Race, ahead: str) -> Candidate:
    """The candidate of that name. A stranger is of the party in their brackets, or else of the side that leads."""
    nominated = [Candidate(name, side) for side in CAUCUSES for name in nominees(race, side)]
    people = [person._replace(name=name) for person in count.first.candidates for name in listed(person.name)]
    sitting = [Candidate(race["incumbent_name"], race["incumbent"])] if race["incumbent"] else []
    for fits in (same_person, may_be):
        for person in (*people, *nominated, *sitting):
            if person.name and fits(person.name, count.winner):
                return person
    side = count.winner_party or (ahead if count.complete else "")
    if side and not race[f"{side.lower()}_candidate"]:
        return Candidate(count.winner, side)
    remedy = "Write DEM, REP or OTHER, or add the party, as in Ann Lee (D)."
    raise ForecastError("unknown_winner", "is none of the race's candidates.", remedy=remedy)


def _called(count: Count) -> Candidate | None:
    """Both who advance to a runoff may be marked as winners, so only the last day's marks count."""
    rounds = (count.runoff,) if count.runoff.candidates else (count.final, count.first)
    marked = next((won for votes in rounds if (won := [c for c in votes.candidates if c.won])), None)
    return _leader(marked) if marked else None


def _most_votes(count: Count, race: Race) -> Candidate | None:
    """Nobody has won a tie, a round that needs a majority and gave none, or a count that may yet turn."""
    if not _shown_by_votes(count):
        return None
    votes = _deciding(count)
    first = _leader(votes.candidates)
    rival = max((votes_of([candidate]) for candidate in votes.candidates if candidate is not first), default=0)
    if race["runoff"] and votes is not count.runoff:
        rival = votes.votes - first.votes
    return first if first.votes > rival and count.settles(100 * (first.votes - rival) / votes.votes) else None


def _check_call(winner: str, race: Race, figures: Mapping[str, float]) -> None:
    margin = figures["margin"]
    trails = margin < 0 if winner == "DEM" else winner == "REP" and margin > 0
    later_round = has_later_round(race) or not math.isnan(figures["runoff_margin"])
    if trails and not later_round and race["other_caucus"] != winner:
        remedy = "Margins are Democrat minus Republican; if a runoff turned the race, give its runoff_margin."
        raise ForecastError("trailing_winner", "has lost by its margin of {margin:+.1f}.", remedy=remedy, margin=margin)


def _shown_by_votes(count: Count) -> bool:
    return _deciding(count).counted and math.isnan(count.margin) and math.isnan(count.runoff_margin)


def _deciding(count: Count) -> Round:
    return next((votes for votes in (count.runoff, count.final) if votes.candidates), count.first)


def _leader(people: Iterable[Candidate]) -> Candidate:
    return max(people, key=lambda candidate: votes_of([candidate]))


def _first_known(*figures: float) -> float:
    return next((figure for figure in figures if not math.isnan(figure)), math.nan)
