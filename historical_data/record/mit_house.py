"""MIT's House results, for the seats and years that FiveThirtyEight's file lacks. It has names but no ids."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.elections.names import same_person, surname
from forecast.elections.states import STATES
from historical_data import sources
from historical_data.record.contests import Candidate, Contest, Count

# Early enough to give the incumbents of 1998 their records.
FIRST_YEAR = 1992
_NOT_VOTES = r"BLANKS?|BLANK VOTES?.*|VOID|(?:OVER|UNDER) ?VOTES|(?:CONTINUING|EXHAUSTED) BALLOTS|TOTAL|SPOILED.*"


def read_missing(known: Sequence[Contest]) -> list[Contest]:
    return missing(sources.read("mit_house"), known)


def missing(lines: pd.DataFrame, known: Sequence[Contest]) -> list[Contest]:
    """The regular contests that `known` lacks, with each candidate matched by name to the state's politicians."""
    lines = lines[(lines["year"] >= FIRST_YEAR) & lines["state_po"].isin(list(STATES)) & (lines["stage"] == "GEN")]
    lines = lines.assign(
        candidate=lines["candidate"].fillna(""), party=lines["party"].fillna(""), seat=lines["district"].clip(lower=1)
    )
    have = {(c.cycle, c.state, c.seat) for c in known if c.office == "house" and c.date >= election_day(c.cycle)}
    by_seat = defaultdict(list)
    for line in lines[~lines["candidate"].str.fullmatch(_NOT_VOTES)].itertuples():
        if (seat := (line.year, line.state_po, line.seat)) not in have:
            by_seat[seat].append(line)

    people = defaultdict(list)
    for contest in known:
        for candidate in contest.first.candidates:
            people[contest.state, candidate.party, surname(candidate.name)].append((contest, candidate))

    found = []
    for (cycle, state, seat), own in by_seat.items():
        by_name = defaultdict(list)
        for line in own:
            by_name[line.candidate].append(line)
        candidates = []
        for name, named in by_name.items():
            party = _party(named)
            namesakes = people[state, party, surname(name)] if party else []
            nearest = sorted(
                namesakes,
                key=lambda entry: (not _just_won(entry[0], entry[1], cycle, seat), abs(entry[0].cycle - cycle)),
            )
            match = next(
                (c for contest, c in nearest if same_person(c.name, name) or _just_won(contest, c, cycle, seat)), None
            )
            person, shown = (match.person, match.name) if match else (f"{state} {party} {name}", _shown(name))
            write_in = all(line.writein or not line.party for line in named)
            candidates.append(Candidate(person, shown, party, sum(line.candidatevotes for line in named), write_in))
        count = Count(tuple(candidates), sum(c.votes for c in candidates))
        winner = max(candidates, key=lambda c: c.votes).person
        found.append(
            Contest(cycle, election_day(cycle), "house", state, seat, False, count, winner, jungle=state == "LA")
        )
    return found


def _just_won(contest: Contest, candidate: Candidate, cycle: int, seat: int) -> bool:
    """A namesake who holds this very seat is the same person, whatever first name the file gives."""
    here = contest.office == "house" and contest.seat == seat
    return here and abs(contest.cycle - cycle) <= 2 and contest.winner == candidate.person


def _party(lines: list[Any]) -> str:
    for line in sorted(lines, key=lambda line: -line.candidatevotes):
        if not line.writein and line.party.startswith(("DEMOCRAT", "REPUBLICAN")):
            return line.party[:3]
    return ""


def _shown(name: str) -> str:
    return re.sub(r"(?<=\bMc)\w|\bI(ii?|v)$", lambda found: found[0].upper(), name.replace("\\", "").title())
