"""The seats that count toward each chamber, and their totals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecast.components.terms import Array
from forecast.elections.election import Holdovers, Snapshot
from forecast.elections.parties import PARTIES
from forecast.elections.undecided import UndecidedSeat
from forecast.models.third_candidates import three_cornered
from forecast.results.draws import Draws
from forecast.results.simulation import CODES


@dataclass(frozen=True)
class Chamber:
    """The seats that are counted for one office.

    Where every seat is accounted for, they include the holdovers, and `needed` gives the number with which
    each caucus is sure of control. Otherwise only the forecast races count, and `needed` is empty,
    as it is for an Electoral College with three strong candidates.
    `holdovers` has those whose holders are known, and each of the `undecided` ones is drawn.
    """

    office: str
    seats: int
    holdovers: Holdovers
    needed: dict[str, int]
    open_tie: bool = False  # the party of a vice-president who is not yet known needs one seat fewer
    undecided: tuple[UndecidedSeat, ...] = ()

    @property
    def undecided_seats(self) -> int:
        return sum(seat.seats for seat in self.undecided)

    @property
    def expected_undecided(self) -> float:
        """How many of the undecided seats are the Democrats', on average."""
        return sum(seat.seats * seat.p_dem for seat in self.undecided)

    def held(self, draws: Draws, caucus: str = "DEM") -> Array:
        """The caucus's seats that are not up, in each draw."""
        to_dem = draws.undecided_to_dem(self.undecided)
        drawn = {"DEM": to_dem, "REP": self.undecided_seats - to_dem, "OTHER": np.zeros_like(to_dem)}
        return getattr(self.holdovers, caucus.lower()) + drawn[caucus]

    def totals(self, draws: Draws, caucus: str = "DEM") -> Array:
        """The caucus's seats in each draw."""
        return self.held(draws, caucus) + draws.seats(self.office, caucus)

    def winner(self, dem: ArrayLike, rep: ArrayLike, vice_president: ArrayLike = 0) -> Array:
        """Who has control with these totals, as CODES, where 0 is neither."""
        deciding_vote = self.open_tie * np.asarray(vice_president)
        dem_control = np.asarray(dem) + (deciding_vote == 1) >= self.needed["DEM"]
        rep_control = np.asarray(rep) + (deciding_vote == -1) >= self.needed["REP"]
        return dem_control.astype(np.int8) - rep_control


def chambers(snapshot: Snapshot) -> dict[str, Chamber]:
    offices, seats = snapshot.races["office"].to_numpy(), snapshot.races["seats"].to_numpy()
    elected_now = any(snapshot.offices[name].electoral_college for name in set(offices))
    vice_president = "" if elected_now else snapshot.president
    found = {}
    for name, office in snapshot.offices.items():
        up, holdovers = int(seats[offices == name].sum()), snapshot.holdovers.get(name, Holdovers(0, 0))
        accounted = up + sum(holdovers)
        undecided = tuple(s for s in snapshot.undecided_holdovers if s.office == name and accounted != office.size)
        whole = accounted + sum(seat.seats for seat in undecided) == office.size
        if up and office.size and whole and not three_cornered(snapshot, name):
            ties = office.vice_president_breaks_ties
            needed = dict.fromkeys(PARTIES, office.size // 2 + 1)
            if ties and vice_president in needed:
                needed[vice_president] -= 1
            found[name] = Chamber(name, office.size, holdovers, needed, ties and not vice_president, undecided)
        elif up:
            found[name] = Chamber(name, up, Holdovers(0, 0), {})
    return found


COLUMNS = [
    *("cycle", "office", "days_out", "p_dem_control", "p_rep_control"),
    *("dem_seats_mean", "dem_seats_sd", "dem_seats_p10", "dem_seats_p90", "seats", "dem_holdovers", "p_tie"),
]


def chamber_table(snapshot: Snapshot, draws: Draws, winners: Mapping[str, Array], offices: set[str]) -> pd.DataFrame:
    """One row for each of `offices` that has races. Control is NaN where some seats are not accounted for."""
    rows = []
    for name, chamber in chambers(snapshot).items():
        if name not in offices:
            continue
        dem, chances, tie = chamber.totals(draws), [np.nan, np.nan], np.nan
        if name in winners:
            chances = [np.mean(winners[name] == CODES[party]) for party in PARTIES]
            tie = np.mean((2 * dem == chamber.seats) & (chamber.totals(draws, "REP") == dem))
        summary = (dem.mean(), dem.std(), *np.quantile(dem, (0.1, 0.9), method="inverted_cdf"))
        counted = (chamber.seats, chamber.holdovers.dem)
        rows.append((snapshot.cycle, name, snapshot.days_out, *chances, *summary, *counted, tie))
    return pd.DataFrame(rows, columns=COLUMNS)
