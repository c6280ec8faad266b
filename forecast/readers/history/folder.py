"""A user's folder of elections, as a history of its own or added to another."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from forecast.elections import electors, tables
from forecast.elections.calendar import president_on
from forecast.elections.election import Election
from forecast.elections.history import History, years_in_words
from forecast.elections.offices import OFFICES, Office
from forecast.elections.races import built_in
from forecast.elections.seats import Seats, shipped_roster
from forecast.elections.succession import after, corrected
from forecast.elections.vintages import vintages
from forecast.elections.winners import shipped_winners
from forecast.errors import ForecastError
from forecast.models.shipped import shipped_fit
from forecast.notes import Note
from forecast.readers.campaign.standing import seats_for, seats_from
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.readers.history.finished import Finished, Opened, finish, open_files
from forecast.readers.history.layout import folder_digest, list_files
from forecast.readers.history.revising import joined
from forecast.readers.polls import summarise
from forecast.readers.results.national import computed_notes


@dataclass(frozen=True)
class Folder:
    """A folder's elections in order. It has `borrowed` seats if any election took its own from another history.

    By year, `winners` has each election's own. `accounts` has the borrowed seats as the folder's election leaves them,
    and as the other history's does if it has one.
    """

    finished: tuple[Finished, ...]
    digest: str
    notes: tuple[Note, ...]
    borrowed: bool = False
    winners: Mapping[int, pd.DataFrame] = field(default_factory=dict)
    accounts: Mapping[int, tuple[pd.DataFrame, pd.DataFrame | None]] = field(default_factory=dict)
    hints_used: frozenset[tuple[str, str]] = frozenset()


def read_history(
    folder: str | Path, base: History | None = None, *, alone: bool = False, hints: Hints = NO_HINTS
) -> History:
    """Reads a folder of finished elections. With no `base`, the built-in offices' seats are those that are shipped.

    Parameters
    ----------
    folder
        It has a subfolder for each year, with `results.csv` and any of `polls*`, `races.csv`, `covariates.csv` and
        `election.toml`.
    base
        The history to add them to. In a year that it also has, each file replaces only its own table.
    alone
        Whether to leave out the elections of `base`, and take from it only seats that the folder gives no lean for.
    hints
        What `columns`, `state`, `offices` and `date_order` say of its files.

    Examples
    --------
    >>> import tempfile
    >>> from forecast.readers.history.writing import write_history
    >>> from historical_data import simulated_legislature
    >>> with tempfile.TemporaryDirectory() as place:
    ...     read_history(write_history(simulated_legislature([2021, 2023]), place))
    <simulated history of 2 elections, 2021 to 2023>
    """
    return combine(read_folder(Path(folder), base, alone=alone, hints=hints), base, alone=alone)


def read_folder(
    path: Path,
    base: History | None,
    *,
    alone: bool,
    only: int | None = None,
    rated: Iterable[str] | None = None,
    more_polls: Callable[[int], Sequence[Source]] = lambda cycle: (),
    hints: Hints = NO_HINTS,
) -> Folder:
    """Each election is read on the seats, offices and pollsters that those before it leave.

    `only` is one year to read without the others. `rated` are the pollsters known before the first, and `more_polls`
    gives a year's poll files that lie elsewhere.
    """
    known = revisable(base, alone=alone)
    listed, notes = list_files(path, known)
    folder = Folder((), folder_digest(path, known), tuple(notes), borrowed=not alone)
    offices: Mapping[str, Office] = OFFICES
    hints = replace(hints, used=set())
    pollsters = set(rated if rated is not None else () if alone else shipped_fit().pollsters.index)
    for files in (files for files in listed if only in (None, files.cycle)):
        polls = (*files.polls, *more_polls(files.cycle))
        opened = open_files(replace(files, polls=polls, hints=hints), offices, alone=alone)
        # An invented election, or one of the user's own offices alone, is another election than that year's on record.
        another = opened.settings.simulated or (opened.offices and not opened.offices & set(OFFICES))
        if base and files.cycle in known and not another:
            opened = opened._replace(earlier=base.load(files.cycle))
        folder = replace(folder, borrowed=folder.borrowed or _lacks_seats(opened))
        own_seats = _roster(replace(folder, borrowed=False), None, files.cycle)
        seats = _with_electors(_seats(opened, folder, base, own_seats), opened)
        finished = finish(opened, seats, own_seats, pollsters)
        if base is None and not (alone or another) and files.cycle <= vintages()[-1]:
            # The shipped seats have this election, so what the results lack is not undecided.
            said = tuple(note for note in finished.notes if note.kind != "undecided_results")
            finished = finished._replace(notes=said, computed={})
        folder, offices = _with(folder, finished, base), opened.settings.offices
        pollsters |= set(finished.election.polls["pollster"])
    if hints.used or hints.date_order:  # the same files then give other data
        read_as = f"{folder.digest} {sorted(hints.used)} {hints.date_order}"
        folder = replace(folder, digest=hashlib.sha256(read_as.encode()).hexdigest(), hints_used=frozenset(hints.used))
    return folder


def _with(folder: Folder, finished: Finished, base: History | None) -> Folder:
    election, cycle, accounts = finished.election, finished.election.cycle, dict(folder.accounts)
    if folder.borrowed and built_in(election.races).any():
        # No seats are shipped from before so early a year, but later ones still tell a state's two senators apart.
        too_early = base is None and _borrowed_roster(None, cycle).empty
        stood = shipped_roster(cycle) if too_early else _roster(folder, base, cycle), _winners(folder, base, cycle)
        was = after(finished.earlier, *stood).roster() if finished.earlier else None
        accounts[cycle] = after(election, *stood).roster(), was
    winners = {**folder.winners, cycle: after(election).careers.table()}
    return replace(folder, finished=(*folder.finished, finished), winners=winners, accounts=accounts)


def revisable(base: History | None, *, alone: bool) -> tuple[int, ...]:
    """The years in which a folder's files may stand beside the tables of `base`."""
    return base.cycles if base and not alone else ()


def combine(folder: Folder, base: History | None, *, alone: bool) -> History:
    own = {finished.election.cycle: finished.election for finished in folder.finished}
    kept = None if alone else base
    revisions = {finished.election.cycle for finished in folder.finished if finished.earlier}
    beside = {
        year
        for year, election in own.items()
        if kept and year in kept.off_years and not (election.simulated or built_in(election.races).any())
    }
    replaced = [year for year in own if kept and year in (*kept.early, *kept.cycles) and year not in beside]
    notes = _notes(folder, on_shipped_seats=base is None and not alone)
    if replaced:
        notes.append(Note("replaced_years", "What your files give of {years} replaces the archive's.", years=replaced))

    @cache
    def load(cycle: int) -> Election:
        if kept and cycle in beside:
            return joined(kept.load(cycle), own[cycle])
        return kept.load(cycle) if kept and cycle not in own else own[cycle]

    @cache
    def roster(before: int) -> pd.DataFrame:
        if (seats := _roster(folder, base, before)).empty:
            problem = "The history knows no seats before {year}."
            raise ForecastError("no_seats_before", problem, remedy="Choose a later year.", year=before)
        return seats

    ledgers = [table for finished in folder.finished for table in (finished.election.ledger, finished.ledger)]
    return History(
        cycles=tuple(sorted({*own, *(kept.cycles if kept else ())})),
        load=load,
        roster=roster,
        winners=lambda before: _winners(replace(folder, borrowed=True), base if folder.borrowed else None, before),
        digest=hashlib.sha256(f"{folder.digest} {base and base.digest} {alone}".encode()).hexdigest(),
        early=tuple(year for year in (kept.early if kept else ()) if year not in own),
        own=tuple(own),
        archived=not alone and (base is None or base.archived),
        off_years=tuple(year for year in (kept.off_years if kept else ()) if year not in own or year in revisions),
        offices=own[max(own)].offices if own else OFFICES,
        notes=tuple(notes),
        simulated=any(election.simulated for election in own.values()) or bool(kept and kept.simulated),
        ledger=pd.concat(ledgers, ignore_index=True).drop(columns=tables.POLLED, errors="ignore")
        if ledgers
        else pd.DataFrame(),
        hints_used=folder.hints_used,
    )


def _notes(folder: Folder, *, on_shipped_seats: bool) -> list[Note]:
    """Real results of a year that the shipped seats have seen only amend them, so what they omit is not undecided."""

    def amends(election: Election) -> bool:
        seen = election.cycle in folder.accounts and election.cycle <= vintages()[-1]
        return on_shipped_seats and seen and election.polls.empty and not election.simulated

    whole = [one for one in folder.finished if not amends(one.election)]
    notes = [_summary({one.election.cycle: one.election for one in whole})] if whole else []
    notes += folder.notes
    for one in folder.finished:
        notes += [note for note in one.notes if not (amends(one.election) and note.kind == "undecided_results")]
    notes += computed_notes({race: vote for one in whole for race, vote in one.computed.items()})
    if years := [one.election.cycle for one in folder.finished if amends(one.election)]:
        template = "Your results of {years:and} replace the archive's in the races that they name."
        notes.append(Note("amended_years", template, years=years))
    return list(dict.fromkeys(notes))


def _summary(own: Mapping[int, Election]) -> Note:
    races = sum(len(election.races) for election in own.values())
    decided = sum((election.results["winner"] != "").sum() for election in own.values())
    polls = summarise(pd.concat(election.ledger for election in own.values()))
    template = "Your history has {years}: {decided:,} of {races:,} races are decided. {polls}"
    return Note("own_history", template, years=years_in_words(tuple(own)), decided=decided, races=races, polls=polls)


def _lacks_seats(opened: Opened) -> bool:
    """Whether the election has a built-in office whose seats its races file does not describe."""
    needed = {"lean", "seats"} if electors.OFFICE in opened.offices else {"lean"}
    described = opened.listed if opened.races and needed <= set(opened.races.fields) else set()
    return bool(opened.offices & set(OFFICES) - described)


def _with_electors(seats: Seats, opened: Opened) -> Seats:
    """A past Electoral College that only the races file knows. The later vote that is shipped must tell it nothing."""
    if electors.OFFICE not in opened.listed - set(seats.races["office"]) or seats.cycle % electors.TERM:
        return seats
    college = electors.presidential_races(seats.cycle, electors.shipped_places(seats.cycle), seats.president)
    college = college[list(tables.RACES)].assign(lean=np.nan, member="", senate_class=0, redrawn=False)
    return replace(seats, races=pd.concat([college, seats.races], ignore_index=True))


def _roster(folder: Folder, base: History | None, before: int) -> pd.DataFrame:
    """The seats that the folder borrows, as its elections before that year leave them."""
    roster = _borrowed_roster(base, before) if folder.borrowed else pd.DataFrame()
    seen = roster["known_through"].max() if len(roster) else 0
    for finished in (finished for finished in folder.finished if finished.election.cycle < before):
        if (election := finished.election).cycle <= seen and election.cycle in folder.accounts:
            now, was = folder.accounts[election.cycle]
            # With no history behind the shipped seats, real results can only be held against their holders.
            holders_only = base is None and not election.simulated
            was = roster if was is None and not holders_only else was
            roster = corrected(roster, election.cycle, now, was, named=set(finished.ledger["race_id"]) - {""})
        else:
            roster = after(election, roster, _winners(folder, base, election.cycle)).roster()
    return roster


def _winners(folder: Folder, base: History | None, before: int) -> pd.DataFrame:
    own = [winners for cycle, winners in folder.winners.items() if cycle < before]
    if not folder.borrowed:
        return pd.concat(own) if own else pd.DataFrame()
    return pd.concat([base.winners(before) if base else shipped_winners(before), *own])


def _borrowed_roster(base: History | None, before: int) -> pd.DataFrame:
    if base is None:
        shipped = shipped_roster(before)
        return shipped if shipped["known_through"].max() < before else pd.DataFrame()
    return base.roster(before) if before > base.cycles[0] and not base.simulated else pd.DataFrame()


def _seats(opened: Opened, folder: Folder, base: History | None, own_seats: pd.DataFrame) -> Seats:
    """The seats that the election's files choose among."""
    cycle, date, offices = opened.files.cycle, opened.settings.date, opened.settings.offices

    def as_listed(roster: pd.DataFrame) -> pd.DataFrame:
        """An own office's races file says which seats were up, whatever their terms had been until then."""
        listed = roster["office"].isin(opened.listed - set(OFFICES))
        return roster.assign(term=roster["term"].mask(listed, cycle - roster["up_in"]))

    if folder.borrowed and opened.offices & set(OFFICES):
        so_far = combine(folder, base, alone=False)
        if opened.settings.simulated:  # so it has not the real nominees
            so_far = replace(so_far, cycles=tuple(year for year in so_far.cycles if year != cycle))
        if cycle in so_far.cycles or len(_roster(folder, base, cycle)):
            return seats_for(
                cycle, replace(so_far, roster=lambda year: as_listed(so_far.roster(year)), offices=offices)
            )
    if own_seats.empty:
        return Seats(cycle, date, president_on(date))
    return seats_from(as_listed(own_seats), cycle, offices, president_on(date))
