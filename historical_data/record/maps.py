"""Which lean a seat has in a given year, as its lines are redrawn."""

import math

import pandas as pd

from forecast.elections.electors import TERM
from historical_data.record.leans import Leans, lines

# Two sources' leans of one district differ by up to this many points.
SAME_LEAN = 0.5
BETWEEN_ELECTIONS = 2  # years


def lean_before(leans: Leans, state: str, district: int, cycle: int, old_district: int) -> dict[str, float]:
    """The `lean` that was known before the election, and whether it is a `rough_lean`.

    For a new district that has none, the sitting member's old one stands in, or else the state.
    """
    year = (cycle - 1) // TERM * TERM
    if not math.isnan(lean := leans.get(state, district, cycle, year)):
        return {"lean": lean, "rough_lean": False}
    lean = leans.get(state, old_district, cycle - BETWEEN_ELECTIONS, year)
    return {"lean": leans.get(state, 0, cycle, year) if math.isnan(lean) else lean, "rough_lean": True}


def lean_in_hindsight(leans: Leans, state: str, district: int, cycle: int) -> float:
    """The lean in the latest presidential vote, which may be that same year's; or NaN."""
    return leans.get(state, district, cycle, cycle // TERM * TERM)


def next_lines(roster: pd.DataFrame, leans: Leans, through: int) -> pd.DataFrame:
    """The roster after that year, with the leans that the next even year's election would get."""
    last = through - through % BETWEEN_ELECTIONS
    following = last + BETWEEN_ELECTIONS
    rows = []
    for state, district in zip(roster["state"].tolist(), roster["district"].tolist(), strict=True):
        # A new map often keeps some districts, which then keep their lean.
        old, new = (leans.get(state, district, cycle, last // TERM * TERM) for cycle in (last, following))
        redrawn = bool(district) and not abs(new - old) <= SAME_LEAN and lines(state, following) != lines(state, last)
        rows.append(lean_before(leans, state, district, following, district) | {"redrawn": redrawn})
    return roster.assign(**pd.DataFrame(rows))
