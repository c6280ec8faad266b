"""A results file of any layout, as one count of votes for each race."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections.counts import UNDECIDED, WHOLE
from forecast.elections.offices import Office
from forecast.elections.tables import SEAT
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, codes, refuse_problems
from forecast.readers.cells.headers import header_key
from forecast.readers.cells.hints import NO_HINTS, Hints, ignoring
from forecast.readers.results import layout
from forecast.readers.results.by_candidate import by_candidate
from forecast.readers.results.by_race import by_race, take_candidates_columns
from forecast.readers.results.layout import Entry
from forecast.readers.results.seats import read_seats

_TO_COME = re.compile(
    r".*(remaining|outstanding|uncounted|progress|(votes|ballots)left)|(est(imated)?|expected).*votes?(in)?"
)


class Returns(NamedTuple):
    """`rows` has each input row's `file` and `row`, and the `reason`, if any, that it is in no count."""

    counts: list[Entry]
    rows: pd.DataFrame
    notes: list[Note]


def read_returns(
    source: Source,
    cycle: int,
    offices: Mapping[str, Office],
    office: str = "",
    *,
    day: dt.date,
    hints: Hints = NO_HINTS,
) -> Returns:
    """That year's counts, from one row for each race or for each candidate.

    `office` is for rows that name none, and `day` is the first on which any race is held.
    """
    tables, entries, ledgers = layout.result_tables(source, hints), [], []
    for table in tables:
        take_candidates_columns(table)
        has_lines = "votes" in table.fields and bool({"party", "candidate"} & set(table.fields))
        if has_lines and not any(values.candidate(name)[1] for name in table.text("candidate").unique()[:1000]):
            table.require("party")
        if not (has_lines or {"margin", "winner", "dem_won", "rep_won", "dem_votes", "rep_votes"} & set(table.fields)):
            remedy = "Give margin, or dem_votes and rep_votes, or a row for each candidate with party and votes."
            raise table.lacks("column of results", remedy + " Name an unusual header with --column NAME=HEADER.")
        if layout.in_shares(table):
            _check_shares(table)
        seats, reason = read_seats(table, cycle, day, offices, office)
        _check_progress(table)
        _name_margin(table)
        refuse_problems([table])
        if len(seats):
            found, why = (by_candidate if has_lines else by_race)(table, seats)
            reason.loc[why.index] = why
            entries += _with_status(table, _with_progress(table, seats, found))
        # Another spelling of a field that is read, such as a state's name beside its code, needs no word.
        spellings = {key for name in table.fields for key in layout.FIELDS.get(name, ())}
        table.account(quiet=[header for header in table.headers if header_key(header) in spellings])
        ledgers.append(pd.DataFrame({"file": table.name, "row": reason.index, "reason": reason}))
    refuse_problems(tables)
    return Returns(entries, pd.concat(ledgers, ignore_index=True), [note for table in tables for note in table.notes])


def _check_shares(table: Table) -> None:
    """Shares are of all votes, so they cannot be those of several places."""
    if layout.places_of(table).nunique().max() > 1:
        raise table.lacks("column of votes", "Give votes, or else percentages from 0 to 100 for each whole race.")


def _check_progress(table: Table) -> None:
    """A count whose progress is in an unread column would be taken as final."""
    headers = [table.headers[k] for k in table.unread() if _TO_COME.fullmatch(header_key(table.headers[k]))]
    if headers and "reported" not in table.fields:
        raise ForecastError(
            "unread_progress",
            "{file}: the column {header!r} is not read, but may show that the count is not finished.",
            remedy="Give the percentage counted in a column headed reported, or pass over it with --column {ignore}.",
            file=table.name,
            header=headers[0],
            ignore=ignoring(*headers),
        )


def _name_margin(table: Table) -> None:
    """A word more may make it another margin, such as the polls' or one candidate's, and its figures cannot tell."""
    if "margin" not in table.fields or any(name == "margin" for name, _ in table.hints.pairs()):
        return
    if header_key(header := table.headers[table.fields["margin"]]) not in layout.FIELDS["margin"]:
        template = "The column {header!r} of {file} is read as the result, Democrat less Republican."
        remedy = "If it is not, give --column {ignore}."
        table.notes.append(
            Note("taken_for_margin", template, remedy=remedy, header=header, file=table.name, ignore=ignoring(header))
        )


def _with_status(table: Table, entries: list[Entry]) -> list[Entry]:
    """A race is called if any of its rows says so. If they say that it is not, any winner is only its leader."""
    if "status" not in table.fields:
        return entries
    calls, found = table.parse("status", layout.is_called).astype(float), []
    for entry in entries:
        call = calls.loc[list(entry.rows)].max()
        count = replace(entry.result, winner=UNDECIDED, winner_party="") if call == 0 else entry.result
        found.append(entry._replace(result=count, called=call == 1))
    return found


def _with_progress(table: Table, seats: pd.DataFrame, entries: list[Entry]) -> list[Entry]:
    """Each entry with its share counted. It is as official as the least of its rows."""
    unofficial = (table.parse("official", values.flag) == 0) | (table.parse("unofficial", values.flag) == 1)
    said = layout.reported(table)
    # It may be given once for a race, as on its total's row.
    reported = said.fillna(said.groupby(codes(*(seats[name] for name in SEAT))).transform("min")).to_numpy()
    if np.isnan(reported).all() and not unofficial.any():
        return entries
    columns = [name for name in ("votes", "dem_votes", "rep_votes") if name in table.fields]
    votes = pd.DataFrame({name: layout.votes_in(table, name) for name in columns}, table.cells.index, dtype=float)
    cast, found = votes.sum(axis=1).to_numpy(), []
    for entry in entries:
        own = table.cells.index.get_indexer(entry.rows)
        count = replace(entry.result, reported=_share(reported[own], cast[own]), provisional=unofficial.iloc[own].any())
        found.append(entry._replace(result=count, progress=not np.isnan(reported[own]).all()))
    return found


def _share(reported: np.ndarray, votes: np.ndarray) -> float:
    """The percentage counted of several rows together. One with nothing in yet is taken to be of the usual size."""
    reported = np.nan_to_num(reported, nan=WHOLE)
    if reported.min() == reported.max() or not votes[reported > 0].any():
        return float(reported.min())
    expected = votes[reported > 0] / reported[reported > 0]
    return float(votes[reported > 0].sum() / (expected.mean() * len(votes)))
