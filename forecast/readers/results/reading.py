"""An election's results, with every row of the file accounted for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.counts import Count
from forecast.elections.offices import OFFICES, Office
from forecast.elections.race_index import Race, RaceIndex
from forecast.elections.tally import ballot_and_tally
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.cells.grid import Source, refuse_problems
from forecast.readers.results.national import Computed, national_votes
from forecast.readers.results.returns import Entry, Returns, read_returns

NOT_UP = Note("no_such_race", "it is no race that was up, or that races.csv lists")
NO_RESULT = Note("no_result", "it has no result, so its race is undecided")
BESIDE_REGULAR = Note("beside_regular", "it is a special election beside the regular one")
REPEATED = Note("repeated", "it repeats an earlier row")
_TWO_RESULTS = Note("two_results", "is a race that an earlier row has another result for.", remedy="Delete one.")


class Results(NamedTuple):
    """`table` has the columns of `tables.RESULTS`, and `certain` for a race in which only one side stood.

    `computed` has the national votes that the file has no row for. One that rests on a few races is `rough`.
    A race that is undecided has no row, or a blank winner. `ledger` has the fate of each row of the file.
    """

    table: pd.DataFrame
    ledger: pd.DataFrame
    notes: tuple[Note, ...]
    computed: dict[str, Computed]


def read_results(
    source: Source, races: pd.DataFrame, *, cycle: int, offices: Mapping[str, Office] = OFFICES
) -> Results:
    """The results of these races, which need only `race_id`, `office`, `state`, `district` and `special`."""
    only = races["office"].unique()
    return results_of(read_returns(source, cycle, offices, only[0] if len(only) == 1 else ""), races, cycle, offices)


def results_of(returns: Returns, races: pd.DataFrame, cycle: int, offices: Mapping[str, Office]) -> Results:
    races = tables.conform(races if "lean" in races else races.assign(lean=np.nan), tables.RACES)
    found: dict[str, dict[str, Any]] = {}
    counts: dict[str, Count] = {}
    fates: dict[tuple[str, int], tuple[str, str, str]] = {}
    for entry, race in placed(returns, RaceIndex(races, cycle, offices)):
        fate, reason = _enter(entry, race, found) if race else ("left out", NOT_UP)
        if race and fate == "used":
            counts[race["race_id"]] = entry.result
        fates |= {(entry.table.name, row): (fate, reason, race["race_id"] if race else "") for row in entry.rows}
    refuse_problems(list({id(entry.table): entry.table for entry in returns.counts}.values()))

    file = returns.rows["file"].iloc[0]
    if not (decided := races["race_id"].isin(list(found))).any():
        raise ForecastError(
            "no_results",
            "{file} has a result for no race of {cycle}.",
            remedy="Name races like {example}.",
            file=file,
            cycle=cycle,
            example=races["race_id"].iloc[0],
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

    rows = [(*place, *fates.get(tuple(place), ("left out", why, ""))) for *place, why in returns.rows.to_numpy()]
    ledger = pd.DataFrame(rows, columns=["file", "row", "fate", "reason", "race_id"], dtype=object)
    notes = [*returns.notes, *_left_out(ledger)]
    settled = {*computed, *(race for race, result in found.items() if result["winner"])}
    if undecided := [RaceId(race) for race in races["race_id"] if race not in settled]:
        notes.append(Note("undecided_results", "Undecided in {file}: {races:5}.", file=file, races=undecided))
    ledger = tables.conform(ledger, tables.LEDGER)[list(tables.LEDGER)]
    return Results(tables.conform(table, tables.RESULTS), ledger, tuple(notes), computed)


def placed(returns: Returns, index: RaceIndex) -> list[tuple[Entry, Race | None]]:
    """Each entry with its race, if it has one. Specials come last, to stand for a seat only where nothing else does."""
    entries = sorted(returns.counts, key=lambda entry: bool(entry.special))
    return [
        (entry, index.find(entry.office, entry.state, entry.district, bool(entry.special)).race) for entry in entries
    ]


def _enter(entry: Entry, race: Race, found: dict[str, dict[str, Any]]) -> tuple[str, Note | str]:
    """Adds the entry's result to `found`, and gives the fate of its rows."""
    try:
        stood, result = ballot_and_tally(entry.result, race)
    except ForecastError as contradiction:
        entry.table.complain(entry.rows, "winner", contradiction.note)
        return "left out", contradiction.note
    result["certain"] = stood["certain"]
    if np.isnan(result["margin"]) and not result["winner"]:
        return "left out", NO_RESULT
    if (earlier := found.setdefault(race["race_id"], result)) is result:
        return "used", ""
    if entry.special and not race["special"]:
        return "left out", BESIDE_REGULAR
    if not pd.Series(result).equals(pd.Series(earlier)):
        column = next(name for name in ("state", "district", "office", "race_id") if name in entry.table.fields)
        entry.table.complain(entry.rows[:1], column, _TWO_RESULTS)
    return "merged", REPEATED


def _left_out(ledger: pd.DataFrame) -> list[Note]:
    groups: dict[tuple[str, Note], list[int]] = {}
    for file, row, reason in ledger.loc[ledger["fate"] == "left out", ["file", "row", "reason"]].to_numpy():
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
