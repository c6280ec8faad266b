"""Putting a user's polls and races together as an `Election`."""

import datetime as dt
import re
from collections.abc import Iterable

import pandas as pd

from forecast.elections.calendar import election_day, president_on
from forecast.elections.election import Election, Holdovers
from forecast.elections.offices import OFFICES, generic_id
from forecast.elections.seats import Seats
from forecast.errors import ForecastError
from forecast.readers.campaign.nominees import with_nominees
from forecast.readers.campaign.races_file import chosen_races
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table
from forecast.readers.polls import Sheet, screen
from forecast.readers.polls.screening import dated
from forecast.readers.polls.sheet import PRIMARY


def build_election(
    sheet: Sheet | None,
    seats: Seats,
    *,
    cycle: int,
    as_of: dt.date,
    races: Table | None = None,
    offices: Iterable[str] = (),
    rated: Iterable[str] = (),
) -> Election:
    """The election that the polls public by `as_of` describe.

    Its races are those of the races file. Without one, they are all the seats that are up for each office that
    is polled or is in `offices`; a generic ballot polls the House.
    """
    public = primaries = None
    if sheet:
        in_time = dated(sheet.questions.assign(reason=""), cycle=cycle, as_of=as_of)["reason"] == ""
        public, primaries = (sheet.only(in_time & (sheet.questions["reason"] == why)) for why in ("", PRIMARY))
    table = chosen_races(races, seats, cycle) if races else _seats_polled(sheet, public, seats, set(offices))
    if table.empty:
        raise ForecastError(
            f"No seat of these offices is up in {cycle}. Check --cycle, or list the races with --races."
        )
    table, matchups = with_nominees(table, public, primaries, seats, generic_id(cycle))
    notes = [seats.note] if seats.note else []
    notes += races.unread(["last_known_member"]) if races else []
    statewide = table["race_id"][table["office"] != "house"]
    if unscheduled := sorted(set(statewide) - set(seats.races["race_id"])):
        notes.append(f"Not on the schedule, but in your files: {', '.join(unscheduled)}. Check the state and the year.")
    if matchups:
        notes += ["The matchups, from each race's newest poll (to choose others, give --races):", *matchups]
    polls, ledger = screen(sheet, table, cycle=cycle, as_of=as_of, rated=rated) if sheet else (None, None)
    if sheet:
        _refuse_unplaced(ledger)
        notes += sheet.notes
    return Election(
        cycle,
        election_day(cycle),
        president_on(as_of),
        table,
        polls,
        ledger=ledger,
        holdovers=seats.holdovers,
        notes=tuple(notes),
    )


def _seats_polled(sheet: Sheet | None, public: Sheet | None, seats: Seats, offices: set[str]) -> pd.DataFrame:
    """Every seat of the offices in question, and any statewide race that is polled though it is not scheduled."""
    if sheet is None or public is None:
        return seats.races[seats.races["office"].isin(offices or OFFICES)]
    unnamed = sheet.questions["office"] == ""
    if unnamed.all():
        raise ForecastError(f"{sheet.questions['file'].iloc[0]} does not say which office it polls. Give --office.")
    polled = set(sheet.questions["office"].replace("generic", "house"))
    scheduled = seats.races[seats.races["office"].isin(polled | offices)]
    asked = public.questions[["office", "state"]].assign(special=public.questions["special"] == 1).drop_duplicates()
    asked = asked.merge(
        scheduled.groupby(["office", "state"])["special"].agg(["any", "size"]).reset_index(), how="left"
    )
    extra = asked[asked["size"].isna() | (asked["special"] & ~asked["any"].eq(True))].sort_values("special")
    unforeseen = seats.others.merge(
        extra.drop_duplicates(["office", "state"], keep="last"), on=["office", "state"], suffixes=("_", "")
    )
    unforeseen["race_id"] = unforeseen["race_id"].where(
        unforeseen["special"], unforeseen["race_id"].str.removesuffix("-special")
    )
    unknown = {"incumbent": "", "member": "", "holder": "", "senate_class": 0}
    if unforeseen.empty:
        return scheduled
    return pd.concat([scheduled, unforeseen.assign(**unknown)[scheduled.columns]], ignore_index=True)


_REMEDIES = {
    "it names no state": "Add a state column, or give --state.",
    "it names no office": "Add an office column, or give one --office.",
    "its candidates' parties are the other way round in the races file": "Correct one of the two.",
    "it names no district": "Add a district column.",
    "it lacks the Democratic or the Republican side": "Name the parties with --column dem=HEADER "
    "--column rep=HEADER. A main independent's share goes in the column of the party that has no candidate.",
    "it polls no state's race": "For other contests, use `forecast trend`.",
}


def _refuse_unplaced(ledger: pd.DataFrame) -> None:
    """A file of which nothing can be placed in a race is a mistake, and no ground for a forecast from fundamentals."""
    for file, rows in ledger.groupby("file", sort=False):
        reason = rows["reason"].mode().iloc[0]
        if (rows["fate"] == "left out").all() and reason in _REMEDIES:
            raise ForecastError(f"No poll in {file} can be used: {reason}. {_REMEDIES[reason]}")


def parse_holdovers(given: str | Holdovers) -> Holdovers:
    """`DEM=32,REP=34`, with `OTHER=1` if need be, or just `32,34`."""
    if not isinstance(given, str):
        return Holdovers(*given)
    parts = [re.fullmatch(r"(?:([A-Za-z]+)\s*[=:]?\s*)?(\d+)", part.strip()) for part in re.split("[,;]", given)]
    counts = {
        values.party(p[1]) if p[1] else default: int(p[2])
        for p, default in zip(parts, ("DEM", "REP", "OTHER"), strict=False)
        if p
    }
    if len(counts) != len(parts) or not {"DEM", "REP"} <= set(counts):
        raise ForecastError(
            f"The holdovers {given!r} cannot be read. Give the Senate seats that are not up, as DEM=32,REP=34."
        )
    if sum(counts.values()) > 100:
        raise ForecastError(f"The holdovers {given!r} add up to more than the Senate's 100 seats. Correct them.")
    return Holdovers(counts["DEM"], counts["REP"], counts.get("OTHER", 0))
