"""An election's results, with every row of the file accounted for."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.offices import GENERIC, OFFICES, Office, generic_id
from forecast.errors import ForecastError
from forecast.readers.cells.grid import Source, refuse_problems
from forecast.readers.history.national import Computed, national_votes
from forecast.readers.history.returns import Count, Returns, read_returns
from forecast.readers.history.tallies import tally

_TALLY = ["race_id", "margin", "winner", "other_margin", "runoff_margin", "votes", "lead", "elected", "certain"]
_MOST_NAMED = 5


class Results(NamedTuple):
    """`table` has the columns of `tables.RESULTS`, `votes`, the `elected` candidate, and `certain`.

    `computed` has the national votes that the file has no row for. One that rests on a few races is `rough`.
    A race that is undecided has no row, or a blank winner. `ledger` has the fate of each row of the file.
    """

    table: pd.DataFrame
    ledger: pd.DataFrame
    notes: tuple[str, ...]
    computed: dict[str, Computed]


def read_results(
    source: Source, races: pd.DataFrame, *, cycle: int, offices: Mapping[str, Office] = OFFICES
) -> Results:
    """The results of these races, which need only `race_id`, `office`, `state`, `district` and `special`."""
    only = races["office"].unique()
    return results_of(read_returns(source, cycle, offices, only[0] if len(only) == 1 else ""), races, cycle, offices)


def results_of(returns: Returns, races: pd.DataFrame, cycle: int, offices: Mapping[str, Office]) -> Results:
    races = tables.conform(races if "lean" in races else races.assign(lean=np.nan), tables.RACES)
    nation = pd.DataFrame([{"race_id": generic_id(cycle), "office": GENERIC, "state": "", "lean": 0.0}])
    find = Finder(pd.concat([races, tables.conform(nation, tables.RACES)]))
    found: dict[str, dict[str, Any]] = {}
    fates = []
    # A special election's count stands for its seat only where there is no regular one.
    for count in sorted(returns.counts, key=lambda count: bool(count.special)):
        race = find(count)
        fate, reason = (
            _enter(count, race, found) if race else ("left out", "it is no race that was up, or that races.csv lists")
        )
        fates += [(count.table.name, row, fate, reason, race["race_id"] if race else "") for row in count.rows]
    refuse_problems(list({id(count.table): count.table for count in returns.counts}.values()))

    placed = pd.DataFrame(fates, columns=["file", "row", "fate", "why", "race_id"]).astype({"row": int})
    ledger = returns.rows.merge(placed, how="left", on=["file", "row"]).fillna({"fate": "left out"})
    ledger = tables.conform(ledger.assign(reason=ledger["why"].fillna(ledger["reason"])), tables.LEDGER)
    table = pd.DataFrame([{"race_id": race, **row} for race, row in found.items()], columns=_TALLY)
    table = table.astype({"margin": float, "votes": float, "lead": float})
    table = table[table["margin"].notna() | (table["winner"] != "")]
    decided = races.drop(columns=table.columns.intersection(races.columns).drop("race_id")).merge(table)
    if decided.empty:
        raise ForecastError(
            f"{ledger['file'].iloc[0]} has a result for no race of {cycle}. Name races like {races['race_id'].iloc[0]}."
        )
    given = set(table.dropna(subset="margin")["race_id"])
    computed = {
        race: vote for race, vote in national_votes(races, decided, cycle, offices).items() if race not in given
    }
    sums = pd.DataFrame({"race_id": list(computed), "margin": [vote.margin for vote in computed.values()]})
    table = pd.concat([table[~table["race_id"].isin(list(computed))], sums]).drop(columns="lead")
    table["rough"] = table["race_id"].isin([race for race, vote in computed.items() if vote.rough])
    notes = returns.notes + _notes(ledger, races[~races["race_id"].isin(list(computed))], decided)
    table = tables.conform(table.fillna({"elected": "", "certain": ""}), tables.RESULTS)
    return Results(table, ledger[list(tables.LEDGER)], tuple(notes), computed)


class Finder:
    """The race that a count is of. A seat's only race needs no word on whether it is special."""

    def __init__(self, races: pd.DataFrame) -> None:
        self._races = defaultdict(list)
        for race in races.to_dict("records"):
            for place in {race["state"].casefold(), ""} if race["district"] else {race["state"].casefold()}:
                self._races[race["office"], place, race["district"]].append(race)

    def __call__(self, count: Count) -> dict[str, Any] | None:
        there = self._races.get((count.office, count.state.casefold(), count.district), [])
        if not there and count.district:  # a legislature's state may be named in one of its files only
            there = [race for race in self._races.get((count.office, "", count.district), []) if not race["state"]]
        if len(there) > 1 or (count.special and not count.district):
            there = [race for race in there if race["special"] == bool(count.special)]
        return there[0] if len(there) == 1 else None


def _enter(count: Count, race: dict[str, Any], found: dict[str, dict[str, Any]]) -> tuple[str, str]:
    """Adds the count's result to `found`, and gives the fate of its rows."""
    result, earlier = tally(count, race), found.get(race["race_id"])
    if np.isnan(result["margin"]) and not result["winner"]:
        return "left out", "it has no result, so its race is undecided"
    if earlier is None:
        found[race["race_id"]] = result
        return "used", ""
    if count.special and not race["special"]:
        return "left out", "it is a special election beside the regular one"
    if not pd.Series(result).equals(pd.Series(earlier)):
        column = next(name for name in ("state", "district", "office", "race_id") if name in count.table.fields)
        count.table.complain(
            count.rows[:1], column, "is a race that an earlier row has another result for. Delete one."
        )
    return "merged", "it repeats an earlier row"


def _notes(ledger: pd.DataFrame, races: pd.DataFrame, decided: pd.DataFrame) -> list[str]:
    notes = []
    for (file, reason), rows in ledger[ledger["fate"] == "left out"].groupby(["file", "reason"], sort=False):
        notes.append(f"Left out of {file}, because {reason}: row{'s' * (len(rows) > 1)} {_some(rows['row'])}.")
    settled = races["race_id"].isin(decided["race_id"][decided["winner"] != ""])
    if len(open_races := races["race_id"][~settled]):
        notes.append(f"Undecided in {ledger['file'].iloc[0]}: {_some(open_races)}.")
    return notes


def _some(items: pd.Series) -> str:
    more = f" and {len(items) - _MOST_NAMED:,} more" * (len(items) > _MOST_NAMED)
    return ", ".join(map(str, items[:_MOST_NAMED])) + more
