"""Seat totals and control."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.election import Holdovers, Snapshot
from forecast.elections.offices import OFFICES
from forecast.results.draws import Draws


@dataclass(frozen=True)
class Chamber:
    """The seats that are counted for one office.

    Where every seat is accounted for, they include the holdovers, and `needed` gives the number with which
    each caucus has control. Otherwise only the forecast races count, and `needed` is empty.
    """

    office: str
    seats: int
    holdovers: Holdovers
    needed: dict[str, int]

    def totals(self, draws: Draws, caucus: str = "DEM") -> Array:
        """The caucus's seats in each draw."""
        return getattr(self.holdovers, caucus.lower()) + draws.seats(self.office, caucus)


def chambers(snapshot: Snapshot) -> dict[str, Chamber]:
    found = {}
    for name, office in OFFICES.items():
        up = int(snapshot.races["seats"].to_numpy()[snapshot.races["office"].to_numpy() == name].sum())
        holdovers = snapshot.holdovers.get(name, Holdovers(0, 0))
        if up and up + sum(holdovers) == office.size:
            tie_break = snapshot.president if office.vice_president_breaks_ties else None
            needed = {p: (office.size + 1 + (p != tie_break)) // 2 for p in ("DEM", "REP")}
            found[name] = Chamber(name, office.size, holdovers, needed)
        elif up:
            found[name] = Chamber(name, up, Holdovers(0, 0), {})
    return found


COLUMNS = [
    *("cycle", "office", "days_out", "p_dem_control", "p_rep_control"),
    *("dem_seats_mean", "dem_seats_sd", "dem_seats_p10", "dem_seats_p90", "seats", "dem_holdovers"),
]


def chamber_table(snapshot: Snapshot, draws: Draws, offices: set[str]) -> pd.DataFrame:
    """One row for each of `offices` that has races. Control is NaN where some seats are not accounted for."""
    rows = []
    for name, chamber in chambers(snapshot).items():
        if name not in offices:
            continue
        totals = {caucus: chamber.totals(draws, caucus) for caucus in {"DEM", *chamber.needed}}
        control = [np.mean(totals[p] >= chamber.needed[p]) if chamber.needed else np.nan for p in ("DEM", "REP")]
        dem = totals["DEM"]
        summary = (dem.mean(), dem.std(), *np.quantile(dem, (0.1, 0.9), method="inverted_cdf"))
        rows.append((snapshot.cycle, name, snapshot.days_out, *control, *summary, chamber.seats, chamber.holdovers.dem))
    return pd.DataFrame(rows, columns=COLUMNS)
