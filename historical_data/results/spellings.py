"""One spelling for each person, across sources of which only the first has ids."""

from collections import defaultdict
from typing import Any

import pandas as pd

from forecast.elections.names import same_person, surname
from forecast.elections.offices import OFFICES
from forecast.elections.parties import PARTIES

_PERSON = ["cycle", "office", "state", "district", "name"]


def respelt(lines: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """The lines' names, as `known` spells them where it has that person in the same state and party."""
    namesakes = defaultdict(list)
    for line in known.loc[known["party"].isin(PARTIES), [*_PERSON, "party", "won"]].astype(object).itertuples():
        namesakes[line.state, line.party, surname(line.name)].append(line)
    spellings = {}
    for line in lines.loc[lines["party"].isin(PARTIES), [*_PERSON, "party"]].astype(object).itertuples(index=False):
        if spelling := _spelling(line, namesakes[line.state, line.party, surname(line.name)]):
            spellings[line[: len(_PERSON)]] = spelling
    people = zip(*(lines[column].tolist() for column in _PERSON), strict=True)
    return pd.Series([spellings.get(person, person[-1]) for person in people], lines.index)


def _spelling(line: Any, namesakes: list[Any]) -> str:
    """A namesake who won this very seat in the next or last election is the same person, whatever the first name."""
    nearest = sorted(namesakes, key=lambda other: abs(other.cycle - line.cycle))
    holders = [
        other
        for other in nearest
        if other.won
        and (other.office, other.district) == (line.office, line.district)
        and abs(other.cycle - line.cycle) <= OFFICES[line.office].term
    ]
    found = holders or [other for other in nearest if same_person(other.name, line.name)]
    return found[0].name if found else ""
