"""The seats that are up in an election that the archive does not hold."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.election import Holdovers
from forecast.elections.laws import voting_rules
from forecast.elections.offices import race_id
from forecast.errors import ForecastError

SHIPPED = Path(__file__).parent.parent / "data" / "seats.csv"

# (year, state, Senate class): the appointee who holds a seat whose special election is in that year.
SPECIALS = {(2026, "FL", 3): "Ashley Moody", (2026, "OH", 3): "Jon Husted"}
# How many terms in a row a governor may serve: two, except in these states.
GOVERNOR_TERMS = {"VA": 1} | dict.fromkeys(
    ("CT", "ID", "IL", "IA", "MA", "MN", "NH", "NY", "TX", "UT", "VT", "WA", "WI"), 99
)

# What is known of a sitting member, and so counts only if that member runs.
MEMBER = ("first_term", "appointed", "incumbent_excess", "incumbent_was")


@dataclass(frozen=True, eq=False)
class Seats:
    """`races` has the columns of `tables.RACES`, and each seat's last known `member`, who is taken to run again.

    `others` has the statewide seats that are not up, from which an unforeseen special election can be built.
    """

    races: pd.DataFrame
    others: pd.DataFrame
    holdovers: Mapping[str, Holdovers] = field(default_factory=dict)
    note: str = ""


def shipped_roster() -> pd.DataFrame:
    """The Senate seats and governorships, as the archive last knew them."""
    return pd.read_csv(SHIPPED)


def seats_up(roster: pd.DataFrame, cycle: int) -> Seats:
    """The seats whose terms end in `cycle`, by Senate class and length of term, and the known specials."""
    known = int(roster["known_through"].max())
    if not known < cycle <= known + 50:
        raise ForecastError(f"The seats of {cycle} cannot be told from those of {known}. Check the year.")
    seats = roster.assign(special=False, appointed=False, incumbent=roster["holder"].replace("OTHER", ""))
    for (year, state, senate_class), appointee in SPECIALS.items():
        if known < year <= cycle:
            seat = (seats["state"] == state) & (seats["senate_class"] == senate_class)
            new = {name: tables.RACES[name][1] for name in MEMBER} | {"appointed": year == cycle}
            seats.loc[seat, ["member", "special", *new]] = appointee, year == cycle, *new.values()
    served = 2 - seats["first_term"] + (cycle - seats["up_in"] - 1) // seats["term"]
    limited = (seats["office"] == "governor") & (served >= seats["state"].map(GOVERNOR_TERMS).fillna(2))
    seats.loc[limited, "incumbent"] = ""
    up = ((cycle - seats["up_in"]) % seats["term"] == 0) | seats["special"]
    seats = identified(seats.assign(special=seats["special"] | ~up), cycle)

    held = Counter(seats["holder"][~up & (seats["office"] == "senate")])
    lines = f", on the district lines of {known + 2}" if (seats["office"][up] == "house").any() else ""
    return Seats(
        races=seats[up].reset_index(drop=True),
        others=seats[~up & (seats["office"] != "house")].drop_duplicates(["office", "state"]),
        holdovers={"senate": Holdovers(held["DEM"], held["REP"], held["OTHER"])} if cycle == known + 2 else {},
        note=f"Leans are from the presidential vote of {known // 4 * 4}{lines}. Holders are as of "
        f"{election_day(known)}; where no nominee is named, one is taken to run again unless term-limited.",
    )


def identified(races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """The races with their ids and their states' voting rules."""
    seats = races[["office", "state", "district", "special"]].to_numpy()
    rules = pd.DataFrame(
        [voting_rules(cycle, office, state) for office, state, *_ in seats],
        races.index,
        ["runoff", "ranked_choice", "open_ballot"],
    )
    return tables.conform(
        races.assign(race_id=[race_id(cycle, *seat) for seat in seats], **rules), tables.RACES
    ).set_axis(races.index)
