"""The seats that are up in an election, from a roster of all seats.

A roster has a row for each seat: its `office`, `state`, `district`, `senate_class` and `lean`; its `term`, and a year
that it is `up_in`; its `holder`, its `member` and that member's record; `known_through`, the last year through which
the holder is known; and `redrawn`, where the member was elected on other lines than those of the lean. A seat that its
last race left `undecided` has that race's id there, and its count so far as `count_margin` and the share
`count_reported`.
"""

import datetime as dt
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import after_a_census, election_day
from forecast.elections.election import Holdovers, count_holdovers
from forecast.elections.laws import term_limit, voting_rules
from forecast.elections.offices import OFFICES, Office, race_id
from forecast.elections.provisional import provisional_seats
from forecast.elections.undecided import UndecidedSeat, chance
from forecast.elections.vintages import DATA, shipped_file
from forecast.errors import ForecastError
from forecast.notes import Audience, Note, RaceId
from forecast.wording import count

FURTHEST = 50  # years ahead

# The Senate's special elections that are known to be coming, each with the appointee who holds the seat until then.
SPECIALS = DATA / "specials.csv"

# What is known of a sitting member, and so counts only if that member runs; and its values where nobody does.
NO_RECORD = {name: tables.RACES[name][1] for name in ("first_term", "appointed", "incumbent_excess", "incumbent_was")}
# A race of which nothing is known.
BLANK_RACE = {name: default for name, (_, default) in tables.RACES.items() if default is not tables.REQUIRED}
BLANK_RACE |= {"member": "", "senate_class": 0, "redrawn": False, "undecided": ""}


def _no_seats() -> pd.DataFrame:
    return tables.conform(None, tables.RACES).assign(member="", redrawn=False)


@dataclass(frozen=True, eq=False)
class Seats:
    """An election before any poll or races file is read.

    races: the columns of `tables.RACES`, and each seat's last known `member`.
    others: the seats that are not up, from which an unforeseen special election can be built.
    members: the rows of those who are known to sit, with their party as `holder` and their record.
    winners: those who have won office before, as `forecast.elections.winners` lists them.
    undecided_holdovers: the seats that are not up and have no known holder. `holdovers` counts the others.
    as_run: the races are a past election's, whose nominees and incumbents are on record.
    foreseen: for such an election, its seats as `forecast races` writes them, from before the campaign.
    """

    cycle: int
    date: dt.date
    president: str = ""
    races: pd.DataFrame = field(default_factory=_no_seats)
    others: pd.DataFrame = field(default_factory=_no_seats)
    members: pd.DataFrame = field(default_factory=_no_seats)
    winners: pd.DataFrame = field(default_factory=pd.DataFrame)
    former_races: pd.DataFrame = field(default_factory=lambda: tables.conform(None, tables.FORMER_RACES))
    holdovers: Mapping[str, Holdovers] = field(default_factory=dict)
    undecided_holdovers: tuple[UndecidedSeat, ...] = ()
    offices: Mapping[str, Office] = field(default_factory=OFFICES.copy)
    notes: tuple[Note, ...] = ()
    as_run: bool = False
    foreseen: pd.DataFrame = field(default_factory=pd.DataFrame)


def shipped_roster(before: int | None = None) -> pd.DataFrame:
    """The seats of Congress and the governorships, as the latest vintage before that year has them."""
    blank = dict.fromkeys(("holder", "member", "undecided"), "")
    return pd.read_csv(shipped_file("seats.csv", before), dtype=dict.fromkeys(blank, "str")).fillna(blank)


def seats_up(roster: pd.DataFrame, cycle: int, offices: Mapping[str, Office] = OFFICES) -> Seats:
    """The seats whose terms end in `cycle`, and the known specials. A sitting member is taken to run again."""
    known = int(roster["known_through"].max())
    if not known < cycle <= known + FURTHEST:
        problem = "The seats of {year} cannot be told from those of {known}."
        raise ForecastError("seats_unknown", problem, remedy="Check the year.", year=cycle, known=known)
    seats = _with_specials(_filled(roster, cycle), cycle)
    seats = _after_a_census(seats, cycle)
    up = ((cycle - seats["up_in"]) % seats["term"] == 0) | seats["special"]
    seats = identified(seats.assign(special=seats["special"] & up), cycle)

    unseen = seats["unknown_holder"]
    members = seats[~unseen]
    seats = seats.assign(incumbent=seats["holder"].replace("OTHER", ""), redrawn=seats["redrawn"] & ~unseen)
    seats.loc[_term_limited(seats), ["incumbent", *NO_RECORD]] = "", *NO_RECORD.values()
    # On new lines, a district's number does not say whose it is.
    vacant = {"unknown_holder": True, "holder": "", "incumbent": "", **NO_RECORD}
    seats.loc[unseen | seats["redrawn"], list(vacant)] = tuple(vacant.values())

    seats = seats.drop(columns=["up_in", "term", "known_through"])
    holdovers, undecided_holdovers = _holdovers(seats[~up], offices)
    return Seats(
        cycle,
        election_day(cycle),
        races=seats[up].reset_index(drop=True),
        others=seats[~up].drop_duplicates("race_id"),
        members=members,
        holdovers=holdovers,
        undecided_holdovers=undecided_holdovers,
        offices=offices,
        notes=(
            Note(
                "seats_as_of",
                "Leans and holders are as they were known after {year}. "
                "Where no nominee is named, a known holder is taken to run again unless term-limited.",
                audience=Audience.READER,
                year=known,
            ),
            *provisional_seats(roster),
        ),
    )


def caveats(races: pd.DataFrame) -> list[Note]:
    """Notes on what is not known of these seats."""
    notes = []

    def say(kind: str, template: str, **values: Any) -> None:
        notes.append(Note(kind, template, audience=Audience.READER, **values))

    unknown, redrawn = races["unknown_holder"], races["redrawn"].astype(bool)
    undecided = unknown & (races.get("undecided", "") != "")
    if undecided.any():
        say(
            "undecided_holders",
            "The holder is unknown in {races:5}, whose last election is undecided.",
            remedy="Give its winner with --history, or `holder` and `incumbent` in a races file.",
            races=list(map(RaceId, races["race_id"][undecided])),
        )
    if unseen := int((unknown & ~redrawn & ~undecided).sum()):
        say(
            "unknown_holders",
            "The holder is unknown in {races}, whose last election is not in the history.",
            remedy="Add it with --history, or give `holder` and `incumbent` in a races file.",
            races=count(unseen, "race"),
        )
    if states := sorted(set(races["state"][unknown & redrawn])):
        say(
            "redrawn",
            "On the new district lines of {states}, a member is an incumbent only where named.",
            states=states,
        )
    if races["rough_lean"].any():
        say("rough_leans", "Some leans were measured on other district lines, so those races are less sure.")
    return notes


def identified(races: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """The races with their ids and their states' voting rules."""
    seats = list(races[tables.SEAT].itertuples(index=False))
    rules = pd.DataFrame([voting_rules(cycle, seat.office, seat.state) for seat in seats], races.index)
    races = races.assign(race_id=[race_id(cycle, *seat) for seat in seats], **rules)
    return tables.conform(races, tables.RACES).set_axis(races.index)


def completed(races: pd.DataFrame) -> pd.DataFrame:
    """With every column of `BLANK_RACE`, and its value in their blank cells."""
    absent = {name: default for name, default in BLANK_RACE.items() if name not in races}
    return races.fillna(BLANK_RACE).assign(**absent)


def _filled(roster: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """The roster with its optional columns, and `unknown_holder` where it has missed a seat's last election."""
    seats = completed(roster.reset_index(drop=True))
    years_since = (cycle - seats["up_in"] - 1) % seats["term"] + 1
    unseen = (cycle - years_since > seats["known_through"]) | seats["unknown_holder"].astype(bool)
    return seats.assign(special=False, unknown_holder=unseen).astype({"redrawn": bool, "senate_class": int})


def _with_specials(seats: pd.DataFrame, cycle: int) -> pd.DataFrame:
    seats = seats.copy()
    for year, state, senate_class, appointee in pd.read_csv(SPECIALS).itertuples(index=False):
        seat = (seats["state"] == state) & (seats["senate_class"] == senate_class) & (seats["known_through"] < year)
        if year <= cycle:
            changes = {**NO_RECORD, "member": appointee}
            changes |= {"special": True, "appointed": True} if year == cycle else {"unknown_holder": True}
            seats.loc[seat, list(changes)] = tuple(changes.values())
    return seats


def _after_a_census(seats: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """Congress's districts are redrawn for the years that end in 2. The roster's leans are for the next election."""
    districted = seats["office"].isin([name for name, office in OFFICES.items() if office.districts])
    several = seats.groupby(["office", "state"])["district"].transform("size") > 1
    redrawn = districted & several & seats["known_through"].map(lambda known: after_a_census(cycle, known))
    return seats.assign(redrawn=seats["redrawn"] | redrawn, rough_lean=seats["rough_lean"].astype(bool) | redrawn)


def _term_limited(seats: pd.DataFrame) -> pd.Series:
    served = seats["first_term"].map({True: 1, False: 2}).mask(seats["appointed"], 0)
    return served >= list(map(term_limit, seats["office"], seats["state"]))


def _holdovers(
    not_up: pd.DataFrame, offices: Mapping[str, Office]
) -> tuple[dict[str, Holdovers], tuple[UndecidedSeat, ...]]:
    """In the staggered chambers, the count of the seats whose holders are known, and the other seats."""
    staggered = not_up[not_up["office"].isin([name for name, office in offices.items() if office.staggered])]
    known = {}
    for name, seats in staggered.groupby("office"):
        held = seats[~seats["unknown_holder"]]
        known[name] = count_holdovers(held["holder"].repeat(held["seats"]))
    undecided = tuple(
        UndecidedSeat(
            seat["office"],
            f"{seat['state']}-{seat['district']}" if seat["district"] else seat["state"],
            int(seat["seats"]),
            chance(seat["lean"], seat.get("count_margin", math.nan), seat.get("count_reported", math.nan)),
        )
        for seat in staggered[staggered["unknown_holder"]].to_dict("records")
    )
    return known, undecided
