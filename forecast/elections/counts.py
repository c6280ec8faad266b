"""What is known of one race's vote: votes or a margin, a winner or none, and the share reported."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from forecast.elections.parties import PARTIES

UNDECIDED = "undecided"
NOT_DEM, NOT_REP = "not DEM", "not REP"  # all that a `dem_won` or a `rep_won` of 0 says of the winner
WHOLE = 100.0  # percent reported


class Candidate(NamedTuple):
    """A person, with the votes of all their ballot lines. One with no name stands for all of a party's candidates.

    party: DEM, REP or OTHER.
    side: the side of the margin, DEM or REP, that they are known to carry in place of the party's own candidates.
    """

    name: str
    party: str
    votes: float = math.nan
    won: bool = False
    write_in: bool = False
    side: str = ""


@dataclass(frozen=True)
class Round:
    """One round of voting. `total` has every valid vote, where some were for none of the candidates."""

    candidates: tuple[Candidate, ...] = ()
    total: float = math.nan

    @property
    def votes(self) -> float:
        """The valid votes, or 0 if they are not known."""
        listed = votes_of(self.candidates)
        return self.total if self.total > listed else listed

    def party_votes(self, party: str) -> float:
        return votes_of(candidate for candidate in self.candidates if candidate.party == party)

    @property
    def counted(self) -> bool:
        """Whether the candidates have votes."""
        return any(candidate.votes > 0 for candidate in self.candidates)


@dataclass(frozen=True)
class Count:
    """A figure is NaN where the source does not give it. A margin that is given wins over the one that votes show.

    first: the first round of voting; `final` is the last under ranked choice, and `runoff` a later day's.
    winner: a caucus (DEM, REP or OTHER), a name, NOT_DEM, NOT_REP or UNDECIDED. With none, the figures decide.
    winner_party: the party of a `winner` that is a name, if the source gives it.
    elected: the winner's name, where `winner` is a caucus.
    certain: the side, DEM or REP, that the source says was the only one to stand.
    reported: the percentage of the votes that are counted.
    margin_sd: how far the final margin may be from this one.
    in_shares: the votes are percentages.
    provisional: the result is not certified.
    """

    first: Round
    final: Round = Round()
    runoff: Round = Round()
    winner: str = ""
    winner_party: str = ""
    elected: str = ""
    certain: str = ""
    margin: float = math.nan
    other_margin: float = math.nan
    runoff_margin: float = math.nan
    reported: float = WHOLE
    margin_sd: float = math.nan
    in_shares: bool = False
    provisional: bool = False

    @property
    def complete(self) -> bool:
        """Only then do the figures show that nobody stood on a side."""
        return self.reported >= WHOLE and not self.margin_sd > 0

    def settles(self, lead: float) -> bool:
        """Whether a lead, in points of the votes so far, is more than all the votes that are still out."""
        return self.complete or (not self.margin_sd > 0 and lead * self.reported > WHOLE * (WHOLE - self.reported))


def votes_of(candidates: Iterable[Candidate]) -> float:
    return sum(candidate.votes for candidate in candidates if candidate.votes > 0)


def summed(counts: Iterable[Count]) -> Count:
    """Many races' first rounds as one count, such as the nation's. An independent's votes count for neither party."""
    votes: dict[tuple[str, str], float] = defaultdict(float)
    total = 0.0
    for count in counts:
        total += count.first.votes
        for candidate in count.first.candidates:
            if candidate.votes > 0:
                votes["" if candidate.party in PARTIES else candidate.name, candidate.party] += candidate.votes
    return Count(Round(tuple(Candidate(name, party, own) for (name, party), own in votes.items()), total))
