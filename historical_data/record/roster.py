"""Every seat as it stood after an election, for forecasting the ones that follow."""

import pandas as pd

from forecast.elections.offices import OFFICES
from historical_data.record.contests import district_of
from historical_data.record.facts import REELECTED
from historical_data.record.leans import Leans, lines
from historical_data.record.memory import Memory

# Two sources' leans of one district differ by up to this many points.
SAME_LEAN = 0.5
SHORT_TERMS = {("governor", "NH"): 2, ("governor", "VT"): 2}
# A year in which each class of the Senate is up.
CLASS_UP_IN = {1: 2024, 2: 2026, 3: 2028}
BETWEEN_ELECTIONS = 2  # years


def roster(memory: Memory, through: int) -> pd.DataFrame:
    """The table that `seats_up` reads, with the leans and records that the next election would get."""
    rows = []
    for (office, state, seat), member in memory.members.items():
        kind, district = OFFICES[office], district_of(office, seat)
        if district and member.elected.year < through:
            continue  # a seat lost to reapportionment
        rows.append(
            {
                "office": office,
                "state": state,
                "district": district,
                "senate_class": seat if kind.staggered else 0,
                "up_in": CLASS_UP_IN[seat] if kind.staggered else member.regular_cycle,
                "term": SHORT_TERMS.get((office, state), kind.term),
                "known_through": through,
                "holder": memory.holder(office, state, seat, through + 1),
                "member": member.name,
                "redrawn": kind.districts and _redrawn(memory.leans, state, seat, through),
                **memory.seat_features(office, state, seat, through + BETWEEN_ELECTIONS, member.person),
                **memory.incumbent_features(member.person, office),
            }
        )
        if (again := member.regular_cycle + kind.term) <= through and (again, office, state) in REELECTED:
            rows[-1] |= {"up_in": again, "first_term": False}
    order = ["office", "state", "district", "senate_class"]
    return pd.DataFrame(rows).sort_values(order, ascending=[False, True, True, True], ignore_index=True)


def _redrawn(leans: Leans, state: str, district: int, through: int) -> bool:
    """Whether the next election's district is another. A new map often keeps some, which then keep their lean."""
    following, year = through + BETWEEN_ELECTIONS, through // 4 * 4
    old, new = (leans.get(state, district, cycle, year) for cycle in (through, following))
    return lines(state, following) != lines(state, through) and not abs(new - old) <= SAME_LEAN


def winners(memory: Memory) -> pd.DataFrame:
    """The table of `forecast.elections.winners`."""
    rows = [
        (person, won.winner.name, won.contest.state, won.caucus(won.winner), won.contest.office, won.contest.cycle)
        for person, wins in memory.wins.items()
        for won in wins
        if won.winner
    ]
    wins = pd.DataFrame(rows, columns=["person", "name", "state", "party", "office", "cycle"])
    careers = wins.groupby(["state", "office", "person"]).agg(
        name=("name", "last"), party=("party", "last"), first_won=("cycle", "min"), last_won=("cycle", "max")
    )
    return careers.reset_index().drop(columns="person").sort_values(["state", "office", "name"], ignore_index=True)
