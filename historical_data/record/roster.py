"""Every seat as it stood after an election, for forecasting the ones that follow."""

import pandas as pd

from historical_data.record.memory import Memory

TERMS = {"senate": 6, "house": 2, "governor": 4}
TWO_YEAR_GOVERNORS = {"NH", "VT"}


def roster(memory: Memory, through: int) -> pd.DataFrame:
    """The table that `forecast.seats.seats_up` reads, with the leans and records that the next election would get."""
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
                **memory.seat_features(office, state, seat, through + 2, member.person),
                **memory.incumbent_features(member.person, office),
            }
        )
    order = ["office", "state", "district", "senate_class"]
    return pd.DataFrame(rows).sort_values(order, ascending=[False, True, True, True], ignore_index=True)
