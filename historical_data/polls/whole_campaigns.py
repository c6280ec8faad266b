"""FiveThirtyEight's whole-campaign files, from 2018, through the same reader as a user's files."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from forecast.notes import Note
from forecast.readers.polls import Screened, Sheet, read_polls, screen
from forecast.reasons import because
from historical_data import sources

FIRST_CYCLE = 2018
NAMES = ("senate_polls", "senate_polls_2024", "house_polls", "governor_polls", "generic_polls")


def read_sheet() -> Sheet:
    """All the files' questions."""
    sheet = read_polls([sources.fetch(name) for name in NAMES], strict=False)
    sheet = replace(sheet, rows=sheet.rows.assign(file=sheet.rows["file"].map(lambda path: Path(path).name)))
    # The files' other columns include pollsters' grades of 2024, which would leak the future.
    return replace(sheet, extras=sheet.extras[["methodology"]])


def screened_campaigns(sheet: Sheet, races: pd.DataFrame, rated: Iterable[str]) -> Screened:
    """The polls and the ledger, with a `cycle` wherever a row belongs to one.

    A poll counts from the day on which it was entered. That is late for those entered in bulk, and never early.
    """
    cycles = [cycle for cycle in races["cycle"].unique().tolist() if cycle >= FIRST_CYCLE]
    polls, ledger = screen_each(sheet, races, cycles, rated)
    year = sheet.questions["cycle"]
    rest = sheet.rows[~sheet.rows["question"].isin(year.index[year.isin(cycles)])]
    reason = because(rest["reason"], {Note("other_year", "it polls a year that the archive lacks"): True})
    odd = rest.assign(fate="left out", reason=reason).drop(columns="question")
    return Screened(polls, pd.concat([ledger, odd]))


def screen_each(sheet: Sheet, races: pd.DataFrame, cycles: Iterable[int], rated: Iterable[str]) -> Screened:
    """The polls and the ledger of each of these years in turn, with their `cycle`."""
    year = sheet.questions["cycle"]
    parts = {c: screen(sheet.only(year == c), races[races["cycle"] == c], cycle=c, rated=rated) for c in cycles}
    return Screened(
        pd.concat(part.polls.assign(cycle=cycle) for cycle, part in parts.items()),
        pd.concat(part.ledger.assign(cycle=cycle) for cycle, part in parts.items()),
    )
