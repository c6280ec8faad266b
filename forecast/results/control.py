"""Who controls each chamber and the presidency, with the vice-president's vote and the Twelfth Amendment."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.parties import PARTIES
from forecast.results.chambers import chambers
from forecast.results.draws import Draws
from forecast.results.simulation import CODES, UNKNOWN

Totals = Mapping[str, tuple[ArrayLike, ArrayLike]]  # by office: the Democrats' and the Republicans'


class Outcomes(NamedTuple):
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


def _delegations_choice(snapshot: Snapshot, winners: Array) -> Array:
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


def vice_president(snapshot: Snapshot, outcomes: Outcomes, toss: ArrayLike = 0) -> Array:
    """The next vice-president's party, as CODES: the electors' choice, or else the new Senate's.

    `toss` stands for a party that is not known.
    """
    if (college := _electors_choice(snapshot, outcomes.totals)) is None:
        return np.asarray(toss)
    _, elected, hung = college
    return np.where(hung, _senators_choice(snapshot, outcomes.totals, toss), elected)


def control(snapshot: Snapshot, outcomes: Outcomes, toss: ArrayLike = 0) -> dict[str, Array]:
    """Who controls each whole chamber, as CODES.

    With no majority of the electors, the House's delegations choose the president. If they are deadlocked, the new
    vice-president acts as one. Where the House is not forecast, neither party is counted as the winner.
    """
    totals, deciding = outcomes.totals, vice_president(snapshot, outcomes, toss)
    whole = {name: chamber for name, chamber in chambers(snapshot).items() if chamber.needed and name in totals}
    found = {name: chamber.winner(*totals[name], deciding) for name, chamber in whole.items()}
    if college := _electors_choice(snapshot, totals):
        name, _, hung = college
        chosen = _delegations_choice(snapshot, outcomes.winners[:, hung])
        found[name][hung] = np.select([chosen == UNKNOWN, chosen == 0], [0, deciding[hung]], chosen)
    return found


def drawn_outcomes(snapshot: Snapshot, draws: Draws) -> tuple[Outcomes, Array]:
    """Each draw's totals in the chambers whose every seat is forecast, and a toss that each party wins by turns."""
    totals = {
        name: (chamber.totals(draws, "DEM"), chamber.totals(draws, "REP"))
        for name, chamber in chambers(snapshot).items()
        if chamber.needed and name not in draws.incomplete_offices
    }
    pair = draws.kept // 2  # mirrored draws share a toss, so that it is independent of their sign
    return Outcomes(totals, draws.winners), np.where(pair % 2 == 0, 1, -1)


def combinations(winners: Mapping[str, Array]) -> pd.DataFrame:
    """The chance `p` of each combination of control that any draw has, likeliest first."""
    if not winners:
        return pd.DataFrame({"p": []})
    names = {CODES[party]: party for party in PARTIES} | {0: "NEITHER"}
    table = pd.DataFrame(winners).value_counts(normalize=True).rename("p").reset_index()
    return table.assign(**{office: table[office].map(names) for office in winners})
