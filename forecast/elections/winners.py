"""Who has won office before, which gives a nominee their experience.

A table of winners has a row for each person, state and office: `name`, `state`, `party`, `office`, and the years
`first_won` and `last_won`.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.names import listed, parse_name, same_full_name, surname
from forecast.elections.offices import Office
from forecast.elections.vintages import shipped_file

# For so many years, a surname alone is taken for that of someone who won statewide for the same party.
REMEMBERED = 12


def shipped_winners(before: int | None = None) -> pd.DataFrame:
    """The archive's winners of seats in Congress and of governorships."""
    return pd.read_csv(shipped_file("winners.csv", before), keep_default_na=False)


def winners_of(election: Election) -> pd.DataFrame:
    """The winners of a finished election, where the winning side had one named candidate."""
    races = election.races.merge(election.results[["race_id", "winner"]], on="race_id")
    rows = [
        (race[f"{side}_candidate"], race["state"], race["winner"], race["office"], election.cycle, election.cycle)
        for race in races.to_dict("records")
        for side in ("dem", "rep", "other")
        if race[f"{side}_caucus"] == race["winner"] and len(listed(race[f"{side}_candidate"])) == 1
    ]
    return pd.DataFrame(rows, columns=["name", "state", "party", "office", "first_won", "last_won"])


class Careers:
    """The winners of elections before `cycle`, for looking up nominees."""

    def __init__(self, winners: pd.DataFrame, cycle: int, offices: Mapping[str, Office]) -> None:
        self.cycle, self.offices = cycle, offices
        self.by_state: dict[str, list[Any]] = defaultdict(list)
        for winner in winners.itertuples():
            if winner.first_won < cycle:
                self.by_state[winner.state].append(winner)

    def experience(self, name: str, state: str, party: str) -> int:
        """What the highest office counts for that a candidate has won in this state. `party` is their caucus."""
        namesakes = (winner for winner in self.by_state[state] if surname(winner.name) == surname(name))
        theirs = [winner for winner in namesakes if self._is(winner, name, party)]
        return max((self.offices[winner.office].experience for winner in theirs), default=0)

    def _is(self, winner: Any, name: str, party: str) -> bool:
        if parse_name(name).given:
            return same_full_name(name, winner.name)
        statewide = not self.offices[winner.office].districts
        return statewide and winner.party == party and self.cycle - winner.last_won <= REMEMBERED
