"""An election's `approval` covariate."""

import datetime as dt
from collections import Counter
from typing import NamedTuple

import pandas as pd

from forecast.elections.calendar import election_day
from forecast.notes import Note
from forecast.readers.approval.checks import of_the_president, screened
from forecast.readers.approval.polls import EXACT, FIELDS, account_for_columns, poll_rows, refuse_several_people
from forecast.readers.approval.readings import for_election, pooled, shipped_approval, weekly_approval
from forecast.readers.cells.grid import Source, read_tables
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.reasons import because


class Approval(NamedTuple):
    covariates: pd.DataFrame
    notes: tuple[Note, ...]


def approval_covariates(source: Source | None, *, cycle: int, as_of: dt.date, hints: Hints = NO_HINTS) -> Approval:
    """The `approval` readings that were public on `as_of`: the shipped ones, with a file's polls added."""
    shipped = shipped_approval()
    if source is None:
        return Approval(for_election(shipped, cycle, as_of), ())
    found = read_tables(source, FIELDS, hints, exact=EXACT)
    file, last_day = found[0].name, min(as_of, election_day(cycle))
    polls = of_the_president(poll_rows(found), shipped, file)
    refuse_several_people(polls, file)
    account_for_columns(found, polls)

    late = Note("not_yet_public", "published after {day}", day=last_day)
    unseen = polls["published"] > pd.Timestamp(last_day)
    polls["reason"] = because(polls["reason"].mask(unseen, ""), {late: unseen})
    shipped = shipped[shipped["date"] <= pd.Timestamp(last_day)]
    polls, warnings = screened(polls, shipped, file)
    notes = [_rows_read(polls), *warnings, *(note for table in found for note in table.notes)]
    own = weekly_approval(polls, also=shipped["date"])
    if for_election(own, cycle, as_of).empty:
        template = "The approval file is not used: by {day} it has no poll of the president of {cycle}."
        notes.append(Note("approval_unused", template, day=last_day, cycle=cycle))
        return Approval(for_election(shipped, cycle, as_of), tuple(notes))
    return Approval(for_election(pooled(shipped, own), cycle, as_of), tuple(notes))


def _rows_read(polls: pd.DataFrame) -> Note:
    counts = Counter(polls["reason"])
    parts = [Note("rows_read", "{n:,}", n=counts.pop("", 0))]
    parts += [Note(why.kind, "left out as {why}: {n:,}", why=why, n=n) for why, n in counts.most_common()]
    return Note("approval_rows", "Approval poll rows read: {parts:;}.", parts=parts)
