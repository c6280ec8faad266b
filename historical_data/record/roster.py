"""Every seat as it stood after an election, for forecasting the ones that follow."""

import pandas as pd

from forecast.elections.offices import OFFICES
from historical_data.record.leans import Leans, lines
from historical_data.record.memory import Memory

TERMS = {name: office.term for name, office in OFFICES.items()}
# Two sources' leans of one district differ by up to this many points.
SAME_LEAN = 0.5
TWO_YEAR_GOVERNORS = {"NH", "VT"}


def roster(memory: Memory, through: int) -> pd.DataFrame:
    """The table that `seats_up` reads, with the leans and records that the next election would get."""
    rows = []
    for (office, state, seat), member in memory.members.items():
        if office == "house" and member.elected.year < through:
            continue  # a seat lost to reapportionment
        short = office == "governor" and state in TWO_YEAR_GOVERNORS
        rows.append(
            {
                "office": office,
                "state": state,
                "district": seat * (office == "house"),
                "senate_class": seat * (office == "senate"),
                "up_in": 2 * seat + 2022 if office == "senate" else member.regular_cycle,
                "term": 2 if short else TERMS[office],
                "known_through": through,
                "holder": memory.holder(office, state, seat, through + 1),
                "member": member.name,
                "redrawn": office == "house" and _redrawn(memory.leans, state, seat, through),
                **memory.seat_features(office, state, seat, through + TERMS["house"], member.person),
                **memory.incumbent_features(member.person, office),
            }
        )
    order = ["office", "state", "district", "senate_class"]
    return pd.DataFrame(rows).sort_values(order, ascending=[False, True, True, True], ignore_index=True)


def _redrawn(leans: Leans, state: str, district: int, through: int) -> bool:
    """Whether the next election's district is another. A new map often keeps some, which then keep their lean."""
    following, year = through + TERMS["house"], through // 4 * 4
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
