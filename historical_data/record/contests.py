"""A past contest, as every results source is read."""

import datetime as dt
from dataclasses import dataclass, field

from forecast.elections.offices import OFFICES


@dataclass(frozen=True)
class Candidate:
    """`person` is the same in every race of theirs. `party` is DEM, REP or empty; `votes` sums their ballot lines."""

    person: str
    name: str
    party: str
    votes: float
    write_in: bool = False


@dataclass(frozen=True)
class Count:
    """One round of voting. `total` has every valid vote, and no blank or spoilt one."""

    candidates: tuple[Candidate, ...]
    total: float


@dataclass(frozen=True)
class Contest:
    """`seat` is the district, the Senate class, or 0 for a governor. `winner` is a person, or empty if void."""

    cycle: int
    date: dt.date
    office: str
    state: str
    seat: int
    special: bool
    first: Count
    winner: str
    holder: str = ""
    jungle: bool = False
    last_round: Count | None = None
    runoff: Count | None = None
    source_ids: tuple[int, ...] = field(default=())

    @property
    def district(self) -> int:
        return district_of(self.office, self.seat)


def district_of(office: str, seat: int) -> int:
    """A seat's district, which is 0 for a statewide office."""
    return seat if OFFICES[office].districts else 0
