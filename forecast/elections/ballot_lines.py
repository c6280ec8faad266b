"""From a row for each line on a ballot, as most sources publish results, to a count for each race."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from forecast.elections import tables
from forecast.elections.counts import Candidate, Count, Round
from forecast.elections.parties import PARTIES

LINES: tables.Schema = {
    "name": ("str", ""),
    "party": ("str", "OTHER"),  # DEM, REP or OTHER
    "votes": ("float64", math.nan),
    "in_shares": ("bool", False),  # the votes are percentages
    "won": ("bool", False),
    "write_in": ("bool", False),
    "side": ("str", ""),  # as in `Candidate`
    "round": ("float64", 1.0),  # of a ranked-choice count
    "runoff": ("bool", False),
}
_NO_VOTE = (
    r"(?i)(.*/)?(blanks?( votes?.*)?|void|(over|under) ?votes?|spoiled.*)(/.*)?|(continuing|exhausted) ballots|totals?"
)
_NOBODY = r"(?i)(all )?others?|scatter(ing|ed)?|(other )?write.?ins?|none of (these candidates|the above)"
_CAPITALS = re.compile(r"(?<=\bMc)\w|\bI(ii?|v)$")


def chose_nobody(lines: pd.DataFrame) -> pd.Series:
    """The lines of blank, void and exhausted ballots, which are no votes."""
    return _matches(lines["name"], _NO_VOTE)


def middle_rounds(lines: pd.DataFrame, race: Sequence[str]) -> pd.Series:
    """The lines of a ranked-choice round that is neither the first nor the last. `race` names the key's columns."""
    rounds = lines.groupby([*race, "runoff"], dropna=False)["round"]
    return (lines["round"] > rounds.transform("min")) & (lines["round"] < rounds.transform("max"))


def counts_of(lines: pd.DataFrame, race: Sequence[str]) -> dict[tuple[Any, ...], Count]:
    """A count for each value of the columns `race`, in the order of the lines. These may lack any column of `LINES`."""
    lines = tables.conform(lines, LINES)
    lines = lines[~chose_nobody(lines)]
    lines = lines.assign(
        name=lines["name"].mask(_matches(lines["name"], _NOBODY), ""),
        party=lines["party"].mask(lines["write_in"], "OTHER"),
    )
    by_race = defaultdict(list)
    keys = zip(*(lines[column].tolist() for column in race), strict=True)
    for key, line in zip(keys, lines[list(LINES)].astype(object).itertuples(index=False), strict=True):
        by_race[key].append(line)
    return {key: _count(own) for key, own in by_race.items()}


def _matches(names: pd.Series, pattern: str) -> pd.Series:
    return names.isin([name for name in names.unique().tolist() if re.fullmatch(pattern, name)])


def _count(lines: list[Any]) -> Count:
    """A runoff with no earlier round in the source stands for the race."""
    stages: dict[bool, dict[float, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for line in lines:
        stages[line.runoff][line.round].append(line)
    rounds, *later = (stages[stage] for stage in sorted(stages))
    return Count(
        first=_round(rounds[min(rounds)]),
        final=_round(rounds[max(rounds)]) if len(rounds) > 1 else Round(),
        runoff=_round(later[0][max(later[0])]) if later else Round(),
        in_shares=lines[0].in_shares,
    )


def _round(lines: list[Any]) -> Round:
    """Where candidates are named, the scattered votes for unnamed others count only toward the total."""
    by_person = defaultdict(list)
    for line in lines:
        by_person[line.name.casefold() or line.party].append(line)
    people = [_person(own) for own in by_person.values()]
    total = 100.0 if lines[0].in_shares else sum(line.votes for line in lines if line.votes > 0)
    if any(person.name for person in people):
        people = [person for person in people if person.name or person.party in PARTIES]
    return Round(tuple(people), total)


def _person(lines: list[Any]) -> Candidate:
    """A person's lines, by party, county or way of voting, are added. Of two major parties, the larger one wins."""
    votes: dict[str, float] = {}
    won, write_in, side = False, True, ""
    for line in lines:
        votes[line.party] = votes.get(line.party, 0.0) + (line.votes if line.votes > 0 else 0.0)
        won, write_in, side = won or line.won, write_in and line.write_in, side or line.side
    party = lines[0].party if len(votes) == 1 else max(votes, key=lambda label: (label in PARTIES, votes[label]))
    return Candidate(_in_title_case(lines[0].name), party, sum(votes.values()), won, write_in, side)


def _in_title_case(name: str) -> str:
    return _CAPITALS.sub(lambda found: found[0].upper(), name.title()) if name.isupper() else name
