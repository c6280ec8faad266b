"""An election's results, with every row of the file accounted for."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.counts import UNDECIDED, WHOLE, Count, Round, votes_of
from forecast.elections.names import listed
from forecast.elections.offices import OFFICES, Office
from forecast.elections.parties import PARTIES
from forecast.elections.race_index import RaceIndex
from forecast.elections.races import Race
from forecast.elections.tally import ballot_and_tally
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.cells.grid import Source, refuse_problems
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.readers.results import checks
from forecast.readers.results.checks import UNCALLED
from forecast.readers.results.layout import Entry, marks_percent
from forecast.readers.results.national import Computed, national_votes
from forecast.readers.results.returns import Returns, read_returns
from forecast.readers.results.totals import IN_A_TOTAL

NOT_UP = Note("no_such_race", "it is no race that was up, or that races.csv lists")
NO_RESULT = Note("no_result", "it has no result, so its race is undecided")
BESIDE_REGULAR = Note("beside_regular", "it is a special election beside the regular one")
REPEATED = Note("repeated", "it repeats an earlier row")
# Why a race with figures is undecided.
BLANK_SIDE = Note("blank_side", "one side's votes are blank, and not 0")
NO_MAJORITY = Note("no_majority", "it has no winner, and a sum of several candidates shows no majority")
PARTLY_COUNTED = Note("partly_counted", "the votes that are still out could turn it")
_UNSAID = {
    "district": Note("no_district", "does not say which district.", remedy="Give its number."),
    "state": Note("no_state", "does not say which state.", remedy="Give it in every row."),
}
FEW_PROBLEMS = 3
# The percentage reported below which a margin may be far from the final one with no mistake.
NEARLY_COUNTED = 80


class Results(NamedTuple):
    """`table` has the columns of `tables.RESULTS`, and `certain` for a race in which only one side stood.

    `computed` has the national votes that the file has no row for. One that rests on a few races is `rough`.
    A race that is undecided has no row, or a blank winner. `ledger` has the fate of each row of the file.
    `named` are the races whose winner the file itself gives, and `counted` those whose share reported it gives.
    `before_transfers` are ranked-choice races whose margin is of first choices, with no majority to end the count.
    """

    table: pd.DataFrame
    ledger: pd.DataFrame
    notes: tuple[Note, ...]
    computed: dict[str, Computed]
    named: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    before_transfers: frozenset[str] = frozenset()


def read_results(
    source: Source,
    races: pd.DataFrame,
    *,
    cycle: int,
    day: dt.date | None = None,
    offices: Mapping[str, Office] = OFFICES,
    hints: Hints = NO_HINTS,
    forecast: pd.DataFrame | None = None,
) -> Results:
    """The results of these races, which need only `race_id`, `office`, `state`, `district` and `special`.

    They are held against the races' leans, and against any `forecast`: `margin_mean` and `margin_sd` by race id.
    `day` is the election's, where that is not November's.
    """
    only = races["office"].unique()
    first = min([day or election_day(cycle), *pd.to_datetime(races.get("date", pd.Series())).dropna().dt.date])
    returns = read_returns(source, cycle, offices, only[0] if len(only) == 1 else "", day=first, hints=hints)
    return results_of(returns, races, cycle, offices, forecast)


def results_of(
    returns: Returns,
    races: pd.DataFrame,
    cycle: int,
    offices: Mapping[str, Office],
    forecast: pd.DataFrame | None = None,
) -> Results:
    races = tables.conform(races if "lean" in races else races.assign(lean=np.nan), tables.RACES)
    index, file = RaceIndex(races, cycle, offices), returns.rows["file"].iloc[0]
    found: dict[str, dict[str, Any]] = {}
    used: dict[str, Entry] = {}
    fates: list[tuple[Entry, str, str, str]] = []
    entries = [(_as_meant(entry, race), race) for entry, race in placed(returns, index)]
    # A whole column that is miswritten contradicts many winners, so it is the cause to name.
    far = _held(file, [(entry.result, race) for entry, race in entries if race], races, forecast)
    for entry, race in entries:
        if not race and (part := index.find(entry.office, entry.state, entry.district).lacks) in _UNSAID:
            entry.table.complain(entry.rows, _column(entry, part, "office", "state"), _UNSAID[part])
        fate, reason = _enter(entry, race, found, used) if race else ("left out", NOT_UP)
        fates.append((entry, fate, reason, race["race_id"] if race else ""))
    refuse_problems(list({id(entry.table): entry.table for entry in returns.counts}.values()))
    counts = {race: entry.result for race, entry in used.items()}
    named = frozenset(race for race, count in counts.items() if _is_called(count))
    called = named | {race for race, entry in used.items() if entry.called}
    open_races = _leave_open(found, used, called, index.races)
    open_races[BLANK_SIDE] = [RaceId(race) for _, _, why, race in fates if why == BLANK_SIDE and race not in found]

    if not (decided := races["race_id"].isin(list(found))).any():
        why = _left_out(_ledger(returns, fates))[:1]
        raise ForecastError(
            "no_results",
            "{file} has a result for no race of {cycle}." + (" {why}" if why else ""),
            remedy="Name races like {example}." if all(race == "" for *_, race in fates) else "",
            why=why,
            file=file,
            cycle=cycle,
            example=races["race_id"].iloc[0],
            blank=not found and any(race for _, race in entries),
        )
    table = pd.DataFrame([{"race_id": race, **result} for race, result in found.items()])
    given = set(table.dropna(subset="margin")["race_id"])
    outcomes = races[decided].merge(table[["race_id", "margin", "votes"]])
    votes = national_votes(races, outcomes, counts, cycle, offices)
    computed = {race: vote for race, vote in votes.items() if race not in given}
    provisional = table["provisional"].any()
    sums = [
        {"race_id": race, "margin": vote.margin, "rough": vote.rough, "provisional": provisional, "certain": ""}
        for race, vote in computed.items()
    ]
    table = pd.concat([table[~table["race_id"].isin(list(computed))], pd.DataFrame(sums)])

    ledger = _ledger(returns, fates)
    notes = [*returns.notes, *_left_out(ledger), *far]
    if repeats := list(ledger["row"][ledger["reason"] == REPEATED]):
        template = "{file} repeats a race's result, which counts once: rows {rows:5}."
        notes.append(
            Note("repeated_results", template, remedy="Check that no other race was meant.", file=file, rows=repeats)
        )
    notes += checks.trailing_winners(file, counts, found)
    notes += _taken_as_final(file, used, [race for race in used if found[race]["winner"] and race not in called])
    notes += checks.low_turnouts(file, [(index.races[race], result) for race, result in found.items()], races)
    notes += [checks.left_undecided(file, ids, why) for why, ids in open_races.items() if ids]
    settled = {*computed, *(race for race, result in found.items() if result["winner"])}
    if undecided := [RaceId(race) for race in races["race_id"] if race not in settled]:
        notes.append(Note("undecided_results", "Undecided in {file}: {races:5}.", file=file, races=undecided))
    ledger = tables.conform(ledger, tables.LEDGER)[list(tables.LEDGER)]
    counted = frozenset(race for race, entry in used.items() if entry.progress)
    ranked = frozenset(race for race, count in counts.items() if _before_transfers(count, index.races[race]))
    return Results(tables.conform(table, tables.RESULTS), ledger, tuple(notes), computed, named, counted, ranked)


def _taken_as_final(file: str, used: Mapping[str, Entry], by_figures: list[str]) -> list[Note]:
    """A note on the races that their figures decide, with no share reported, while others are still being counted."""
    counting = any(entry.result.reported < WHOLE for entry in used.values())
    unqualified = [race for race in by_figures if not used[race].progress and np.isnan(used[race].result.margin_sd)]
    races = list(map(RaceId, unqualified)) if counting else []
    template = "{file} does not say how much of {races:5} is counted, so the figures are taken as final."
    return [Note("taken_as_final", template, remedy="If not, give reported.", file=file, races=races)] if races else []


def _before_transfers(count: Count, race: Race) -> bool:
    """A typed margin is the last round's, unless it is that of a count under way."""
    if not race.get("ranked_choice") or count.final.counted:
        return False
    if not count.first.counted:
        return count.reported < WHOLE
    return 2 * max(votes_of([person]) for person in count.first.candidates) <= count.first.votes


def placed(returns: Returns, index: RaceIndex) -> list[tuple[Entry, Race | None]]:
    """Each entry with its race, if it has one. Specials come last, to stand for a seat only where nothing else does."""
    entries = sorted(returns.counts, key=lambda entry: bool(entry.special))
    return _in_percent(
        [(entry, index.find(entry.office, entry.state, entry.district, bool(entry.special)).race) for entry in entries]
    )


def _in_percent(entries: list[tuple[Entry, Race | None]]) -> list[tuple[Entry, Race | None]]:
    """Where `reported` has only 0s and 1s, a 1 is the whole count if there are far too many votes for 1%."""
    said = [(entry, race) for entry, race in entries if entry.progress]
    if not said or any(entry.result.reported not in (0, 1) for entry, _ in said) or marks_percent(said[0][0].table):
        return entries
    if not any(race and checks.is_well_under_way(entry.result, race) for entry, race in said):
        return entries
    return [
        (entry._replace(result=replace(entry.result, reported=WHOLE)) if entry.result.reported == 1 else entry, race)
        for entry, race in entries
    ]


def _as_meant(entry: Entry, race: Race | None) -> Entry:
    """One side's votes alone show no margin and no winner, unless the race is known to be unopposed."""
    if not entry.blank_side or entry.result.certain or (race and race.get("certain")):
        return entry
    first = Round(tuple(candidate._replace(votes=np.nan) for candidate in entry.result.first.candidates))
    return entry._replace(result=replace(entry.result, first=first))


def _held(
    file: str, counts: list[tuple[Count, Race]], races: pd.DataFrame, forecast: pd.DataFrame | None
) -> list[Note]:
    """The margins that the file gives, or else those of its votes, held against what was expected."""
    counts = [(count, race) for count, race in counts if count.reported >= NEARLY_COUNTED]
    typed = {race["race_id"]: count.margin for count, race in counts if abs(count.margin) < 100}
    worked = {}
    for count, race in counts:
        dem, rep = count.first.party_votes("DEM"), count.first.party_votes("REP")
        if dem and rep and race["race_id"] not in typed and count.complete:
            worked[race["race_id"]] = 100 * (dem - rep) / count.first.votes
    return [
        note
        for margins in filter(None, (typed, worked))
        for note in checks.hold_margins(file, pd.Series(margins), races, forecast, typed=margins is typed)
    ]


def _enter(entry: Entry, race: Race, found: dict[str, dict[str, Any]], used: dict[str, Entry]) -> tuple[str, str]:
    """Adds the entry's result to `found`, and gives the fate of its rows."""
    try:
        checks.check_count(entry.result, race)
        stood, result = ballot_and_tally(entry.result, race)
    except ForecastError as contradiction:
        call = _column(entry, "winner", "dem_won", "rep_won")
        column = "margin" if contradiction.note.kind == "margin_against_votes" else call
        marked = [row for row in entry.rows if entry.table.text(column)[row]]
        entry.table.complain((marked or entry.rows)[:1], column, contradiction.note)
        return "left out", contradiction.note
    result["certain"] = stood["certain"]
    if np.isnan(result["margin"]) and not result["winner"]:
        return "left out", BLANK_SIDE if entry.blank_side else NO_RESULT
    if (earlier := found.setdefault(race["race_id"], result)) is result:
        used[race["race_id"]] = entry
        return "used", ""
    if entry.special and not race["special"]:
        return "left out", BESIDE_REGULAR
    if not pd.Series(result).equals(pd.Series(earlier)):
        template, row = "is a race that row {row} has another result for.", used[race["race_id"]].rows[0]
        problem = Note("two_results", template, remedy="Delete one.", row=row)
        if len(entry.table.problems) < FEW_PROBLEMS:  # each names another row, and so is a cause of its own
            entry.table.complain(entry.rows[:1], _column(entry, "state", "district", "office", "race_id"), problem)
    return "merged", REPEATED


def _column(entry: Entry, *names: str) -> str:
    """The field to blame: the first of these that the entry's table has."""
    return entry.table.first_of(*names, *entry.table.fields)


def _is_called(count: Count) -> bool:
    marked = any(person.won for votes in (count.first, count.final, count.runoff) for person in votes.candidates)
    return marked or count.winner not in ("", UNDECIDED)


def _leave_open(
    found: Mapping[str, dict[str, Any]], used: Mapping[str, Entry], named: frozenset[str], races: Mapping[str, Race]
) -> dict[Note, list[RaceId]]:
    """Takes the winner from each close race that its file leaves uncalled. Gives the undecided races by their cause."""
    calling = {id(used[race].table) for race in named}
    causes: dict[Note, list[RaceId]] = {UNCALLED: [], NO_MAJORITY: [], PARTLY_COUNTED: []}
    for race, result in found.items():
        lead = result["margin"] if np.isnan(result["runoff_margin"]) else result["runoff_margin"]
        uncalled = race not in named and id(used[race].table) in calling and not used[race].result.elected
        if uncalled and result["winner"] and abs(lead) <= checks.CLOSE:
            result |= {"winner": "", "elected": ""}
            causes[UNCALLED].append(RaceId(race))
        elif uncalled and result["winner"] and races[race].get("runoff") and _has_party_sums(used[race].result):
            result |= {"winner": "", "elected": ""}
            causes[NO_MAJORITY].append(RaceId(race))
        elif not result["winner"] and result["reported"] < WHOLE:
            causes[PARTLY_COUNTED].append(RaceId(race))
    return causes


def _has_party_sums(count: Count) -> bool:
    parties = [person.party for person in count.first.candidates for _ in listed(person.name)]
    return np.isnan(count.runoff_margin) and not count.first.counted and max(map(parties.count, PARTIES)) > 1


def _ledger(returns: Returns, fates: list[tuple[Entry, str, str, str]]) -> pd.DataFrame:
    rows = returns.rows
    columns = {"fate": np.full(len(rows), "left out", object), "reason": rows["reason"].to_numpy(object, copy=True)}
    columns["fate"][columns["reason"] == IN_A_TOTAL] = "merged"
    columns["race_id"] = np.full(len(rows), "", object)
    files = {file: pd.Series(own.index, own) for file, own in rows.groupby("file")["row"]}
    for entry, *fate in fates:
        places = files[entry.table.name]
        own = places.to_numpy()[places.index.get_indexer(entry.rows)]
        for column, value in zip(columns.values(), fate, strict=True):
            column[own] = np.array([value], object)
    return rows[["file", "row"]].join(pd.DataFrame(columns, dtype=object))


def _left_out(ledger: pd.DataFrame) -> list[Note]:
    groups: dict[tuple[str, Note], list[int]] = {}
    for file, row, reason in ledger.loc[ledger["fate"] == "left out", ["file", "row", "reason"]].to_numpy():
        if reason != BLANK_SIDE:  # which has a note of its own
            groups.setdefault((file, reason), []).append(row)
    return [
        Note(
            "results_left_out",
            "Left out of {file}, because {reason}: " + ("rows" if len(rows) > 1 else "row") + " {rows:5}.",
            file=file,
            reason=reason,
            rows=rows,
        )
        for (file, reason), rows in groups.items()
    ]
