"""Putting a user's polls and races together as an `Election`."""

import datetime as dt
from collections.abc import Iterable
from typing import Any

import pandas as pd

from forecast.elections import tables
from forecast.elections.election import Election, standing_on
from forecast.elections.laws import law
from forecast.elections.offices import OFFICES
from forecast.elections.race_index import RaceIndex
from forecast.elections.races import Race
from forecast.elections.seats import Seats, caveats
from forecast.errors import ForecastError
from forecast.notes import Audience, Note, RaceId
from forecast.readers.campaign.evidence import asked
from forecast.readers.campaign.incumbents import open_seat_notes, switch_notes, with_careers, with_fading
from forecast.readers.campaign.leans import refuse_swapped_polls
from forecast.readers.campaign.nominees import matchup_notes, one_party_notes, with_nominees
from forecast.readers.campaign.race_edits import edited_races
from forecast.readers.campaign.slate import slate
from forecast.readers.cells.grid import Table
from forecast.readers.polls import Sheet
from forecast.readers.polls.ledger import by_kind
from forecast.readers.polls.screening import placed, screen_placed

MOST_NAMED = 5  # races in a note
_REMEDIES = {
    "no_state": "Add a state column, or give --state.",
    "no_office": "Add an office column, or give one --office.",
    "reversed": "Correct the poll's columns, or the races file.",
    "no_district": "Add a district column.",
    "lacks_side": "Name the parties with --column dem=HEADER "
    "--column rep=HEADER. A main independent's share goes in the column of the party that has no candidate.",
    "no_such_place": "For other contests, use `forecast trend`.",
}


def build_election(
    sheet: Sheet | None,
    seats: Seats,
    *,
    as_of: dt.date,
    races: Table | None = None,
    only_listed: bool = False,
    offices: Iterable[str] = (),
    rated: Iterable[str] = (),
) -> Election:
    """The election that the polls public by `as_of` describe.

    It has every seat that is up for each office that is in the races file, is polled or is in `offices`, or for all
    offices if there is none. With `only_listed`, the file's offices have only the races that it lists.
    """
    cycle, then = seats.cycle, standing_on(seats.former_races, as_of).set_index("race_id").to_dict("index")
    if only_listed and not races:
        raise ForecastError("no_races_file", "--only-listed keeps the races of a races file.", remedy="Give --races.")
    listed = edited_races(races, seats, then, only_listed=only_listed) if races else []
    rows = slate(seats, sheet, listed, set(offices), as_of)
    if not rows:
        raise ForecastError(
            "no_seat_up",
            "No seat of these offices is up in {cycle}.",
            remedy="Check --cycle, or list the races with --races.",
            cycle=cycle,
        )
    rows, day, last_day = _scheduled(rows, seats.date, as_of)
    as_of = min(as_of, last_day)  # or the matchups of an election that is over would go stale day by day
    rows = [_as_it_stood(race, then.get(race["race_id"], {})) for race in rows]
    evidence = {}
    if sheet:
        questions = placed(sheet, RaceIndex(_table(rows), cycle, seats.offices), as_of=as_of, day=day)
        evidence = asked(sheet, questions)
    named = with_nominees(rows, evidence, seats, as_of)
    rows = with_careers(named, seats)

    table = _table(rows)
    notes = [*seats.notes, *caveats(table), *_notes(rows, seats, races), *_already_voted(table, as_of)]
    polls = ledger = None
    if sheet:
        polls, ledger = screen_placed(sheet, questions, RaceIndex(table, cycle, seats.offices), rated)
        _refuse_unplaced(ledger)
        refuse_swapped_polls(polls, ledger, table)
        notes += [*one_party_notes(rows, evidence, seats), *sheet.notes]
        # Only now, or the polls of a member who is back in the running would all return on one day.
        table = _table(with_fading(rows, named, seats))
    former = None
    if sheet is None and len(seats.former_races):
        as_run = [race["race_id"] for race in rows if not race["given"]]
        former = seats.former_races[seats.former_races["race_id"].isin(as_run)]
    return Election(
        cycle,
        last_day,
        seats.president,
        table,
        polls,
        ledger=ledger,
        holdovers=seats.holdovers,
        undecided_holdovers=seats.undecided_holdovers,
        notes=tuple(notes),
        offices=seats.offices,
        former_races=former,
    )


def _rounds(race: Race, day: dt.date) -> tuple[dt.date, dt.date]:
    moved = race["date"].date() if "date" in race["given"] else None
    return law(day.year, race["office"], race["state"]).rounds(day, moved)


def _scheduled(races: list[Race], day: dt.date, as_of: dt.date) -> tuple[list[Race], dt.date, dt.date]:
    """The races with the day of their next round, where that is not the last of all; the usual day; and the last."""
    rounds = [_rounds(race, day) for race in races]
    if all("date" in race["given"] for race in races):
        day = max(first for first, _ in rounds)
    last_day = max(day, *(last for _, last in rounds))
    found = []
    for race, (first, last) in zip(races, rounds, strict=True):
        if first < as_of and first < last:
            race = race | {"runoff": False, "open_ballot": False}  # two candidates are left
        next_round = first if as_of <= first else last
        found.append(race | {"date": pd.Timestamp(next_round)} if next_round != last_day else race)
    return found, day, last_day


def _already_voted(races: pd.DataFrame, as_of: dt.date) -> list[str]:
    over = [RaceId(race) for race in races["race_id"][races["date"] < pd.Timestamp(as_of)]]
    which = "{races}" if len(over) <= MOST_NAMED else "{n} races"
    template = f"The vote is over in {which}, but the results are not known to this forecast."
    return [Note("already_voted", template, audience=Audience.READER, races=over, n=len(over))] if over else []


def _as_it_stood(race: Race, former: dict[str, Any]) -> Race:
    return race | {name: value for name, value in former.items() if name not in race["given"]}


def _table(races: list[Race]) -> pd.DataFrame:
    table = pd.DataFrame(races).drop(columns=["given", "matchup_age", "dem_faded", "rep_faded"], errors="ignore")
    return tables.conform(table.fillna({"edits": ""}), tables.RACES)


def _notes(races: list[Race], seats: Seats, listed: Table | None) -> list[Note]:
    laws = (law(seats.cycle, race["office"], race["state"]) for race in races)
    notes = [found.note for found in laws if found.note]
    if not seats.president and any(race["office"] in OFFICES for race in races):
        template, remedy = (
            "The president's party is unknown, so the national mood is less sure.",
            "Give it with --president.",
        )
        notes.append(Note("unknown_president", template, audience=Audience.READER, remedy=remedy))
    if listed and "p_dem" not in listed.fields:
        listed.account()
    notes += listed.notes if listed else []
    scheduled = set(seats.races["race_id"])
    statewide = (race["race_id"] for race in races if not seats.offices[race["office"]].districts)
    if scheduled and (unscheduled := sorted(set(statewide) - scheduled)):
        template, remedy = "Not on the schedule, but in your files: {races}.", "Check the state and the year."
        notes.append(Note("unscheduled", template, remedy=remedy, races=list(map(RaceId, unscheduled))))
    return [*notes, *open_seat_notes(races), *switch_notes(races, seats), *matchup_notes(races, seats)]


def _refuse_unplaced(ledger: pd.DataFrame) -> None:
    """A file of which nothing can be placed in a race is a mistake, and no ground for a forecast from fundamentals."""
    for file, rows in ledger.groupby("file", sort=False):
        kind, reason = by_kind(rows)[["kind", "reason"]].iloc[0]
        if (rows["fate"] == "left out").all() and kind in _REMEDIES:
            raise ForecastError(
                kind, "No poll in {file} can be used: {reason}.", remedy=_REMEDIES[kind], file=file, reason=reason
            )
