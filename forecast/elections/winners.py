"""Who has won office before, which gives a nominee their experience.

A table of winners has a row for each person, state and office: `name`, `state`, `party`, `office`, and the years
`first_won` and `last_won`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from forecast.elections.names import parse_name, same_full_name, surname
from forecast.elections.offices import Office
from forecast.elections.vintages import shipped_file

COLUMNS = ["state", "office", "name", "party", "first_won", "last_won"]
# For so many years, a surname alone is taken for that of someone who won statewide for the same party.
REMEMBERED = 12


def shipped_winners(before: int | None = None) -> pd.DataFrame:
    """The archive's winners of seats in Congress and of governorships: those who had first won before that year."""
    winners = pd.read_csv(shipped_file("winners.csv", before), keep_default_na=False)
    return winners[winners["first_won"] < before] if before else winners


@dataclass
class Career:
    state: str
    office: str
    name: str
    party: str
    first_won: int
    last_won: int


class Careers:
    """A table of winners, for looking up nominees and for adding to."""

    def __init__(self, winners: pd.DataFrame, offices: Mapping[str, Office]) -> None:
        self.offices = offices
        self._namesakes: dict[tuple[str, str], list[Career]] = defaultdict(list)
        for row in winners.reindex(columns=COLUMNS).itertuples(index=False):
            self._namesakes[row.state, surname(row.name)].append(Career(*row))

    def experience(self, name: str, state: str, party: str, cycle: int) -> int:
        """What the highest office counts for that a candidate has won in this state. `party` is their caucus."""
        return max((self.offices[won.office].experience for won in self._of(name, state, party, cycle)), default=0)

    def in_office(self, office: str, name: str, state: str, party: str, cycle: int) -> Career | None:
        """The candidate's career in this office, if they have ever won it."""
        return next((won for won in self._of(name, state, party, cycle) if won.office == office), None)

    def add(self, office: str, name: str, state: str, party: str, cycle: int) -> None:
        """Enters one win."""
        if career := self.in_office(office, name, state, party, cycle):
            career.name, career.party = name if parse_name(name).given else career.name, party
            career.last_won = max(career.last_won, cycle)
        else:
            self._namesakes[state, surname(name)].append(Career(state, office, name, party, cycle, cycle))

    def forget(self, name: str, state: str) -> None:
        careers = self._namesakes[state, surname(name)]
        careers[:] = [career for career in careers if not same_full_name(name, career.name)]

    def table(self) -> pd.DataFrame:
        rows = sorted(tuple(vars(career).values()) for careers in self._namesakes.values() for career in careers)
        return pd.DataFrame(rows, columns=COLUMNS)

    def _of(self, name: str, state: str, party: str, cycle: int) -> Iterator[Career]:
        for career in self._namesakes.get((state, surname(name)), ()):
            if career.office not in self.offices:
                continue
            if parse_name(name).given:
                theirs = same_full_name(name, career.name)
            else:
                statewide = not self.offices[career.office].districts
                theirs = statewide and career.party == party and cycle - career.last_won <= REMEMBERED
            if theirs:
                yield career
