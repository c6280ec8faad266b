"""A user's folder of elections, as a history of its own or added to another."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from forecast.elections import electors, tables
from forecast.elections.calendar import president_on
from forecast.elections.election import Election
from forecast.elections.history import History, years_in_words
from forecast.elections.offices import OFFICES, Office
from forecast.elections.seats import Seats, shipped_roster
from forecast.elections.succession import roster_after
from forecast.errors import ForecastError
from forecast.models.shipped import shipped_fit
from forecast.readers.campaign.standing import seats_for, seats_from
from forecast.readers.history.finished import Finished, Opened, finish, open_files
from forecast.readers.history.layout import folder_digest, list_files
from forecast.readers.history.national import computed_notes
from forecast.readers.polls import summarise


@dataclass(frozen=True)
class Folder:
    """A folder's elections in order. It has `borrowed` seats if any election took its own from another history."""

    finished: tuple[Finished, ...]
    digest: str
    notes: tuple[str, ...]
    borrowed: bool = False


def read_history(folder: str | Path, base: History | None = None, *, alone: bool = False) -> History:
    """Reads a folder of finished elections. With no `base`, the built-in offices' seats are those that are shipped.

    Parameters
    ----------
    folder
        It has a subfolder for each year, with `results.csv` and any of `polls*`, `races.csv`, `covariates.csv` and
        `election.toml`.
    base
        The history to add them to. A year that it also has is replaced.
    alone
        Whether to leave out the elections of `base`, and take from it only seats that the folder gives no lean for.

    Examples
    --------
    >>> import tempfile
    >>> from forecast.readers.history.writing import write_history
    >>> from historical_data import simulated_legislature
    >>> with tempfile.TemporaryDirectory() as place:
    ...     read_history(write_history(simulated_legislature([2021, 2023]), place))
    <simulated history of 2 elections, 2021 to 2023>
    """
    return combine(read_folder(Path(folder), base, alone=alone), base, alone=alone)


def read_folder(path: Path, base: History | None, *, alone: bool) -> Folder:
    """Each election is read on the seats, offices and pollsters that those before it leave."""
    listed, notes = list_files(path)
    folder = Folder((), folder_digest(path), tuple(notes), borrowed=not alone)
    offices: Mapping[str, Office] = OFFICES
    rated = set() if alone else set(shipped_fit().pollsters.index)
    for files in listed:
        opened = open_files(files, offices, alone=alone)
        folder = replace(folder, borrowed=folder.borrowed or _lacks_seats(opened))
        own_seats = _roster(replace(folder, borrowed=False), None, files.cycle)
        finished = finish(opened, _with_electors(_seats(opened, folder, base, own_seats), opened), own_seats, rated)
        folder, offices = replace(folder, finished=(*folder.finished, finished)), opened.settings.offices
        rated |= set(finished.election.polls["pollster"])
    return folder


def combine(folder: Folder, base: History | None, *, alone: bool) -> History:
    own = {finished.election.cycle: finished.election for finished in folder.finished}
    kept = None if alone else base
    replaced = [str(year) for year in own if kept and year in (*kept.early, *kept.cycles)]
    notes = [_summary(own)] if own else []
    notes += dict.fromkeys([*folder.notes, *(note for finished in folder.finished for note in finished.notes)])
    notes += computed_notes({race: vote for one in folder.finished for race, vote in one.computed.items()})
    notes += [f"Your {', '.join(replaced)} replaces the archive's."] * bool(replaced)

    def load(cycle: int) -> Election:
        return kept.load(cycle) if kept and cycle not in own else own[cycle]

    @cache
    def roster(before: int) -> pd.DataFrame:
        if (seats := _roster(folder, base, before)).empty:
            raise ForecastError(f"The history knows no seats before {before}. Choose a later year.")
        return seats

    ledgers = [table for finished in folder.finished for table in (finished.election.ledger, finished.ledger)]
    return History(
        cycles=tuple(sorted({*own, *(kept.cycles if kept else ())})),
        load=load,
        roster=roster,
        digest=hashlib.sha256(f"{folder.digest} {base and base.digest} {alone}".encode()).hexdigest(),
        early=tuple(year for year in (kept.early if kept else ()) if year not in own),
        own=tuple(own),
        archived=not alone and (base is None or base.archived),
        off_years=tuple(year for year in (kept.off_years if kept else ()) if year not in own),
        offices=own[max(own)].offices if own else OFFICES,
        notes=tuple(notes),
        simulated=any(election.simulated for election in own.values()) or bool(kept and kept.simulated),
        ledger=pd.concat(ledgers, ignore_index=True) if ledgers else pd.DataFrame(),
    )


def _summary(own: Mapping[int, Election]) -> str:
    races = sum(len(election.races) for election in own.values())
    decided = sum((election.results["winner"] != "").sum() for election in own.values())
    polls = summarise(pd.concat(election.ledger for election in own.values()))
    return f"Your history has {years_in_words(tuple(own))}: {decided:,} of {races:,} races are decided. {polls}"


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
    roster = _borrowed_roster(base, before) if folder.borrowed else pd.DataFrame()
    seen = base.cycles if base and len(roster) else ()
    for election in (finished.election for finished in folder.finished if finished.election.cycle < before):
        roster = roster_after(roster, election, base.load(election.cycle) if base and election.cycle in seen else None)
    return roster


def _borrowed_roster(base: History | None, before: int) -> pd.DataFrame:
    if base is None:
        shipped = shipped_roster(before)
        return shipped[shipped["known_through"] < before]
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
        if cycle in so_far.cycles or len(_roster(folder, base, cycle)):
            return seats_for(
                cycle, replace(so_far, roster=lambda year: as_listed(so_far.roster(year)), offices=offices)
            )
    if own_seats.empty:
        return Seats(cycle, date, president_on(date))
    return seats_from(as_listed(own_seats), cycle, offices, president_on(date))
