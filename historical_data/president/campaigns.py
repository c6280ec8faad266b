"""Whole presidential campaigns, through the same reader and screening as a user's files."""

import datetime as dt
from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from forecast.elections import tables
from forecast.elections.election import Election
from forecast.elections.electors import OFFICE
from forecast.elections.names import same_person
from forecast.notes import Note
from forecast.readers.polls import Screened, Sheet, read_polls, screen
from forecast.reasons import because
from historical_data import sources
from historical_data.president import economist, fivethirtyeight
from historical_data.president.facts import WITHDRAWALS

CYCLES = (*economist.FILES, 2016, 2020, 2024)


def read_campaign(election: Election, last_weeks: pd.DataFrame, rated: Collection[str]) -> Screened:
    """The polls of one of `CYCLES`, and the ledger of all its files' rows."""
    cycle = election.cycle
    if cycle == 2024:
        return _read(fivethirtyeight.read_2024(), election, rated)
    if cycle in economist.FILES:
        rows = economist.read_economist(cycle, last_weeks)
    else:
        rows = {2016: fivethirtyeight.read_2016, 2020: fivethirtyeight.read_2020}[cycle](last_weeks)
    return _read({f"campaign_{cycle}": rows}, election, rated)


def _read(files: Mapping[str, pd.DataFrame], election: Election, rated: Collection[str]) -> Screened:
    """Each table has the index of its source's rows, and a `reason` on those that the reader is not to see."""
    rows = pd.concat(
        [table.assign(file=sources.file_name(name), row=table.index + 2) for name, table in files.items()],
        ignore_index=True,
    )
    offered = rows[rows["reason"] == ""].reset_index(drop=True)
    cells = offered.drop(columns=["file", "row", "reason"])
    sheet = read_polls(cells, office=OFFICE, date_order="mdy", strict=False)
    unread = sheet.rows[sheet.rows["question"] < 0].assign(fate="left out").drop(columns="question")
    polls, ledger = _screen(sheet.only(pd.Series(True, sheet.questions.index)), election, rated)
    ledger = pd.concat([ledger, unread], ignore_index=True).fillna({"poll_id": -1})
    ledger[["file", "row"]] = offered.loc[ledger["row"] - 2, ["file", "row"]].reset_index(drop=True)
    withheld = rows.loc[rows["reason"] != "", ["file", "row", "pollster", "reason"]].assign(fate="left out", poll_id=-1)
    # One row of a source may have become a row for each candidate.
    ledger = pd.concat([ledger, withheld]).drop_duplicates(["file", "row"])
    return Screened(polls.filter([*tables.POLLS, "methodology"]), tables.conform(ledger, tables.LEDGER))


def _screen(sheet: Sheet, election: Election, rated: Collection[str]) -> Screened:
    """A candidate's polls count until they withdraw, and the successor's from that day, however old they are."""
    if election.cycle not in WITHDRAWALS:
        return screen(sheet, election.races, cycle=election.cycle, rated=rated)
    day, _, ticket = WITHDRAWALS[election.cycle]
    switch, questions, options = pd.Timestamp(day), sheet.questions, sheet.answers["option"]
    theirs = options.isin([name for name in options.unique() if same_person(name, ticket.candidate)])
    former = questions.index.to_series().isin(sheet.answers["question"][theirs])
    late = {
        Note("withdrawn", "{name} had withdrawn", name=ticket.candidate): former & (questions["published"] >= switch)
    }
    published = questions["published"].where(former, questions["published"].clip(lower=switch))
    sheet = replace(sheet, questions=questions.assign(published=published, reason=because(questions["reason"], late)))

    before = screen(sheet.only(former), election.as_of(day - dt.timedelta(1)).races, cycle=election.cycle, rated=rated)
    after = screen(sheet.only(~former), election.races, cycle=election.cycle, rated=rated)
    ended = before.polls.assign(superseded=before.polls["superseded"].fillna(switch))
    return Screened(pd.concat([ended, after.polls]), pd.concat([before.ledger, after.ledger]))
