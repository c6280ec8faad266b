"""One finished election, from its folder."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections import electors, tables
from forecast.elections.election import Election, Holdovers, count_holdovers
from forecast.elections.offices import GENERIC, OFFICES, Office
from forecast.elections.race_index import RaceIndex
from forecast.elections.races import built_in
from forecast.elections.seats import Seats
from forecast.elections.tally import ballot
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.approval import approval_covariates
from forecast.readers.campaign.building import build_election
from forecast.readers.campaign.race_edits import unforeseen
from forecast.readers.campaign.races_file import election_dates, read_races
from forecast.readers.cells.grid import Table
from forecast.readers.covariates.checks import checked_covariates
from forecast.readers.history.layout import Files
from forecast.readers.history.revising import revised
from forecast.readers.history.settings import Settings, read_settings
from forecast.readers.polls import read_polls
from forecast.readers.polls.contests import contests
from forecast.readers.results.national import Computed
from forecast.readers.results.reading import placed, results_of
from forecast.readers.results.returns import Returns, read_returns


class Opened(NamedTuple):
    """What an election's files say before its seats are known. `listed` are the offices of its races file.

    `earlier` is the account of it that the history already has.
    """

    files: Files
    settings: Settings
    races: Table | None
    returns: Returns
    listed: set[str]
    earlier: Election | None = None

    @property
    def offices(self) -> set[str]:
        on_record = self.earlier.races["office"].unique() if self.earlier else ()
        return {*(count.office for count in self.returns.counts), *self.listed, *on_record} - {GENERIC, ""}


class Finished(NamedTuple):
    """`ledger` has the fate of each row of the results, and `notes` what every user of the history should read.

    `earlier` is the account that it revises, if any.
    """

    election: Election
    ledger: pd.DataFrame
    notes: tuple[Note, ...]
    computed: dict[str, Computed]
    earlier: Election | None


def open_files(files: Files, known: Mapping[str, Office], *, alone: bool) -> Opened:
    races = read_races(files.races, files.hints) if files.races else None
    settings = read_settings(files, races, known, alone=alone)
    listed = set(contests(replace(races, problems=[]), offices=settings.offices)["office"]) if races else set()
    own = set(settings.offices) - set(OFFICES)
    returns = Returns([], pd.DataFrame(), [])
    if files.results:
        moved = election_dates(replace(races, problems=[])).dropna().dt.date if races else ()
        office, day = _only(listed or own), min([settings.date, *moved])
        returns = read_returns(files.results, files.cycle, settings.offices, office, day=day, hints=files.hints)
    return Opened(files, settings, races, returns, listed)


def finish(opened: Opened, seats: Seats, roster: pd.DataFrame, rated: Iterable[str]) -> Finished:
    """The election of these seats. `roster` has the seats of the user's own offices, as they stood before it."""
    files, settings, cycle = opened.files, opened.settings, opened.files.cycle
    if unseated := opened.offices - opened.listed - set(seats.races["office"]):
        raise ForecastError(
            "unknown_seats",
            "{file} has results for {office}, whose seats of {year} are not known.",
            remedy="List them, each with its lean, in a races.csv beside it.",
            file=files.results,
            office=min(unseated),
            year=cycle,
        )
    president = settings.president or seats.president
    seats = replace(seats, date=settings.date, president=president, offices=settings.offices, notes=())
    seats = replace(seats, races=_with_ballot(_with_specials(seats, opened), opened))
    sheet = None
    if files.polls:
        # --state may be meant for another file, so these polls take it only in an election of one state.
        states = {count.state for count in opened.returns.counts}
        state = min(states) if len(states) == 1 and ("--state", files.hints.state) in files.hints.used else None
        office, hints = _only(opened._replace(earlier=None).offices), replace(files.hints, state=None)
        sheet = read_polls(files.polls, office=office, state=state, cycle=cycle, offices=settings.offices, hints=hints)
    else:
        seats = replace(seats, races=seats.races[seats.races["office"].isin([*opened.offices, electors.OFFICE])])
    election = build_election(
        sheet,
        seats,
        as_of=settings.date,
        races=opened.races,
        only_listed=bool(opened.races),  # a finished election's file has all the races that it held
        offices=opened.offices,
        rated=rated,
    )
    if len(bare := election.races["race_id"][election.races["lean"].isna()]):
        remedy = "Give each of the races a row with its lean."
        race = RaceId(bare.iloc[0])
        raise ForecastError("no_lean", "{file} has no lean for {race}.", remedy=remedy, file=files.races, race=race)
    offices, holdovers = _chambers(election, opened, roster)
    covariates, skipped = _covariates(files, election, with_approval=opened.earlier is None)
    election = replace(
        election,
        covariates=covariates,
        holdovers={**election.holdovers, **holdovers, **settings.holdovers},
        offices=offices,
        simulated=settings.simulated,
    )
    of_races = opened.races.notes if opened.races and not settings.simulated else []
    notes = (*settings.notes, *of_races, *skipped, *_size_notes(election, settings))
    finished = Finished(election, tables.conform(None, tables.LEDGER), notes, {}, opened.earlier)
    if files.results:
        finished = _with_results(finished, opened)
    return _revising(finished, opened.earlier, files) if opened.earlier else finished


def _with_results(finished: Finished, opened: Opened) -> Finished:
    election, races = finished.election, finished.election.races
    results = results_of(opened.returns, races, election.cycle, opened.settings.offices)
    unopposed = races["race_id"].map(results.table.set_index("race_id")["certain"]).fillna("")
    races = races.assign(certain=unopposed.mask(unopposed == "", races["certain"]))
    election = replace(election, races=races, results=results.table.drop(columns="certain"))
    return Finished(election, results.ledger, (*finished.notes, *results.notes), results.computed, finished.earlier)


def _revising(finished: Finished, earlier: Election, files: Files) -> Finished:
    """What the results file lacks is on record, so it is neither undecided nor worked out."""
    election = revised(earlier, finished.election, files, set(finished.ledger["race_id"]))
    on_record = set(earlier.results["race_id"])
    return finished._replace(
        election=election,
        notes=tuple(note for note in finished.notes if note.kind != "undecided_results"),
        computed={race: vote for race, vote in finished.computed.items() if race not in on_record},
    )


def _size_notes(election: Election, settings: Settings) -> list[Note]:
    notes = []
    for name in election.races["office"].unique():
        office = election.offices[name]
        if name in OFFICES or settings.offices[name].size:
            continue
        if office.size:
            taken = "The {office} is taken to have the {size} seats that are listed."
            remedy = "If it has more, give its size in election.toml."
            notes.append(Note("size_assumed", taken, remedy=remedy, office=office.label, size=office.size))
        else:
            sizeless = "The {office} has no odds of control, since no election.toml gives its size."
            notes.append(Note("no_size", sizeless, office=office.label))
    return notes


def _only(offices: set[str]) -> str:
    """The office of rows that name none."""
    return min(offices) if len(offices) == 1 else ""


def _with_specials(seats: Seats, opened: Opened) -> pd.DataFrame:
    """The seats, and the statewide special elections that only the results tell of."""
    entries = placed(opened.returns, RaceIndex(seats.races, seats.cycle, seats.offices))
    held = {(e.office, e.state) for e, race in entries if e.special and not race and e.office not in opened.listed}
    others = seats.others[seats.others["district"] == 0].to_dict("records")
    added = [unforeseen(seat, seats.cycle, True) for seat in others if (seat["office"], seat["state"]) in held]
    return pd.concat([seats.races, pd.DataFrame(added)], ignore_index=True) if added else seats.races


def _with_ballot(races: pd.DataFrame, opened: Opened) -> pd.DataFrame:
    """The seats with the candidates that the results name. Who was on the ballot was public before the vote."""
    stood: dict[str, dict[str, Any]] = {}
    for entry, race in placed(opened.returns, RaceIndex(races, opened.files.cycle, opened.settings.offices)):
        if race:
            # A races file may yet give an empty side to an independent, so the tally says later who was unopposed.
            stood.setdefault(race["race_id"], ballot(entry.result, race) | {"certain": race.get("certain", "")})
    races = races.set_index("race_id", drop=False)
    races.update(pd.DataFrame.from_dict(stood, orient="index"))
    return races.reset_index(drop=True)


def _chambers(
    election: Election, opened: Opened, roster: pd.DataFrame
) -> tuple[dict[str, Office], dict[str, Holdovers]]:
    """The offices, with an own chamber staggered if only some of it was up; and who held the rest, if that is known."""
    offices, holdovers = dict(election.offices), {}
    for name, races in election.races[~built_in(election.races)].groupby("office"):
        size, up = offices[name].size, int(races["seats"].sum())
        if not size and sorted(races["district"]) == list(range(1, len(races) + 1)):  # no district is missing
            offices[name] = replace(offices[name], size=up + sum(opened.settings.holdovers.get(name, ())))
            size = offices[name].size
        given = sum(opened.settings.holdovers.get(name, ()))
        if size and (up + given > size or (given and up + given < size)):
            counted = "{up} {office} seats" + (" and election.toml {holdovers} holdovers" if given else "")
            raise ForecastError(
                "wrong_size",
                "{file} has " + counted + ", but the chamber's size is {size}.",
                remedy="Correct the size in election.toml.",
                file=opened.files.races or opened.files.results,
                up=up,
                office=name,
                holdovers=given,
                size=size,
            )
        if size and up < size:
            offices[name] = replace(offices[name], staggered=True)
            contested = set(zip(races["state"], races["district"], strict=True))
            rest = [s for s in roster.itertuples() if s.office == name and (s.state, s.district) not in contested]
            held = count_holdovers(seat.holder for seat in rest for _ in range(seat.seats))
            if up + sum(held) == size:
                holdovers[name] = held
    return offices, holdovers


def _covariates(files: Files, election: Election, *, with_approval: bool) -> tuple[pd.DataFrame, list[Note]]:
    """The user's own, and for the built-in offices the approval that the package has, unless they give theirs."""
    own = election.covariates
    notes: list[Note] = []
    if files.covariates:
        own, notes = checked_covariates(files.covariates, [election], files.hints)
    if not (with_approval and built_in(election.races).any()):
        return own, notes
    shipped = approval_covariates(None, cycle=election.cycle, as_of=election.date).covariates
    return pd.concat([shipped[~shipped["name"].isin(own["name"])], own]), notes
