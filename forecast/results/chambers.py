"""Seat totals and control."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecast.components.terms import Array
from forecast.elections.election import Holdovers, Snapshot
from forecast.elections.undecided import UndecidedSeat
from forecast.models.third_candidates import three_cornered
from forecast.results.draws import Draws
from forecast.results.simulation import CODES, UNKNOWN

PARTIES = ("DEM", "REP")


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

    def held(self, draws: Draws, caucus: str = "DEM") -> Array:
        """The caucus's seats that are not up, in each draw."""
        to_dem = draws.undecided_to_dem(self.undecided)
        drawn = {"DEM": to_dem, "REP": self.undecided_seats - to_dem, "OTHER": 0 * to_dem}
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
            needed = {party: office.size // 2 + 1 - (ties and party == vice_president) for party in PARTIES}
            found[name] = Chamber(name, office.size, holdovers, needed, ties and not vice_president, undecided)
        elif up:
            found[name] = Chamber(name, up, Holdovers(0, 0), {})
    return found


Totals = Mapping[str, tuple[ArrayLike, ArrayLike]]  # by office: the Democrats' and the Republicans'


class Count(NamedTuple):
    """Some outcomes of an election, a column each: the chambers' totals, and each race's winner as CODES."""

    totals: Totals
    winners: Array


def _electors_choice(snapshot: Snapshot, totals: Totals) -> tuple[str, Array, Array] | None:
    """The Electoral College's office, the party with a majority in it as CODES, and whether nobody has one.

    It is None if the college is not counted.
    """
    for name, chamber in chambers(snapshot).items():
        if snapshot.offices[name].electoral_college and chamber.needed and name in totals:
            elected, third = chamber.winner(*totals[name]), chamber.seats - np.add(*totals[name])
            return name, elected, (elected == 0) & (2 * third <= chamber.seats)
    return None


def _senators_choice(snapshot: Snapshot, totals: Totals, toss: ArrayLike) -> Array:
    """The party whose vice-president the new Senate would elect. The outgoing one breaks its ties."""
    for name, chamber in chambers(snapshot).items():
        if snapshot.offices[name].vice_president_breaks_ties and chamber.needed and name in totals:
            return chamber.winner(*totals[name], CODES.get(snapshot.president, toss))
    return np.asarray(0)


def delegations_choice(snapshot: Snapshot, winners: Array) -> Array:
    """The party with a majority in most states' delegations, as CODES, for each column of the races' `winners`.

    It is 0 in a deadlock, and UNKNOWN unless every seat of the House has a winner.
    """
    races = snapshot.races
    for name, office in snapshot.offices.items():
        if office.delegations_elect_president and (here := races["office"].to_numpy() == name).sum() == office.size:
            members, won = pd.get_dummies(races["state"][here], dtype=float).to_numpy().T, winners[here]
            majority = members.sum(axis=1, keepdims=True) / 2
            dem, rep = ((members @ (won == CODES[party]) > majority).mean(axis=0) > 0.5 for party in PARTIES)
            return np.where((won == UNKNOWN).any(axis=0), UNKNOWN, dem.astype(np.int8) - rep)
    return np.full(winners.shape[1], UNKNOWN)


def vice_president(snapshot: Snapshot, count: Count, toss: ArrayLike = 0) -> Array:
    """The next vice-president's party, as CODES: the electors' choice, or else the new Senate's.

    `toss` stands for a party that is not known.
    """
    if (college := _electors_choice(snapshot, count.totals)) is None:
        return np.asarray(toss)
    _, elected, hung = college
    return np.where(hung, _senators_choice(snapshot, count.totals, toss), elected)


def control(snapshot: Snapshot, count: Count, toss: ArrayLike = 0) -> dict[str, Array]:
    """Who controls each whole chamber, as CODES.

    With no majority of the electors, the House's delegations choose the president. If they are deadlocked, the new
    vice-president acts as one. Where the House is not forecast, neither party is counted as the winner.
    """
    totals, deciding = count.totals, vice_president(snapshot, count, toss)
    whole = {name: chamber for name, chamber in chambers(snapshot).items() if chamber.needed and name in totals}
    found = {name: chamber.winner(*totals[name], deciding) for name, chamber in whole.items()}
    if college := _electors_choice(snapshot, totals):
        name, _, hung = college
        chosen = delegations_choice(snapshot, count.winners[:, hung])
        found[name][hung] = np.select([chosen == UNKNOWN, chosen == 0], [0, deciding[hung]], chosen)
    return found


def drawn_totals(snapshot: Snapshot, draws: Draws) -> tuple[Count, Array]:
    """Each draw's totals in the chambers whose every seat is forecast, and a toss that each party wins by turns."""
    blank = set(draws.races["office"].to_numpy()[draws.winners[:, 0] == UNKNOWN])
    totals = {
        name: (chamber.totals(draws, "DEM"), chamber.totals(draws, "REP"))
        for name, chamber in chambers(snapshot).items()
        if chamber.needed and name not in blank
    }
    return Count(totals, draws.winners), 1 - 2 * (draws.kept // 2 % 2)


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


def combinations(winners: Mapping[str, Array]) -> pd.DataFrame:
    """The chance `p` of each combination of control that any draw has, likeliest first."""
    if not winners:
        return pd.DataFrame({"p": []})
    names = {1: "DEM", -1: "REP", 0: "NEITHER"}
    table = pd.DataFrame(winners).value_counts(normalize=True).rename("p").reset_index()
    return table.assign(**{office: table[office].map(names) for office in winners})
