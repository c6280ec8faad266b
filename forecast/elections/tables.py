"""The columns of an election's tables. Each maps a name to its dtype and to what a missing column means.

Margins, leans and excesses are Democrat minus Republican, in points of all votes.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from forecast.elections.parties import CAUCUSES, PARTIES
from forecast.errors import ForecastError
from forecast.reasons import kinds

Schema = Mapping[str, tuple[str, Any]]
REQUIRED = object()
DATE = "datetime64[s]"

SEAT = ["office", "state", "district", "special"]  # the columns that tell a year's races apart

RACES: Schema = {
    "race_id": ("str", REQUIRED),
    "office": ("str", REQUIRED),
    "state": ("str", REQUIRED),
    "district": ("int64", 0),  # 0 for a statewide office; an at-large House seat is 1
    "special": ("bool", False),
    "seats": ("int64", 1),  # what the race counts for in its chamber: electoral votes, for the president
    # A summed race's margin is the mean, weighted by `turnout`, of its office's other races in its state. Where the
    # state is US, it is that of all of them.
    "summed": ("bool", False),
    "turnout": ("float64", 1.0),  # the votes cast here in the election before
    "date": (DATE, pd.NaT),  # the day that decides it, where that is not the election's
    # The two sides of the margin and the best-placed third candidate. A side with several candidates, as in
    # a jungle primary, lists them with "; " between.
    "dem_candidate": ("str", ""),
    "rep_candidate": ("str", ""),
    "other_candidate": ("str", ""),
    # Whose seat it is if that candidate wins: DEM, REP or OTHER.
    "dem_caucus": ("str", "DEM"),
    "rep_caucus": ("str", "REP"),
    "other_caucus": ("str", "OTHER"),
    "dem_independent": ("bool", False),  # that side's candidate is not of the party
    "rep_independent": ("bool", False),
    "inferred": ("bool", False),  # the matchup was inferred from the polls
    "open_nomination": ("bool", False),  # the polls leave a nominee open, so those of several matchups are used
    "certain": ("str", ""),  # DEM or REP where the race is uncontested or has one party only
    "runoff": ("bool", False),  # the law requires a majority, whether or not a runoff came to be held
    "ranked_choice": ("bool", False),
    "open_ballot": ("bool", False),  # a party may have several candidates in the first round, as in a jungle primary
    "holder": ("str", ""),  # the party that has the seat
    "unknown_holder": ("bool", False),  # the seat was last filled in an election that the history has not seen
    "incumbent": ("str", ""),  # the side, DEM or REP, on which the sitting member runs
    "incumbent_runs": ("float64", 1.0),  # the chance that they are the nominee, while that is open
    "incumbent_name": ("str", ""),
    "first_term": ("bool", False),  # the incumbent has won this office once
    "appointed": ("bool", False),  # the incumbent has never won it
    # The highest office that each side's candidate won earlier: 0 none, 1 the House, 2 statewide.
    "dem_experience": ("int64", 0),
    "rep_experience": ("int64", 0),
    # 1 in the home state of the Democrats' candidate for president or vice-president, and -1 in the Republicans'.
    "home_state": ("int64", 0),
    "running_mate_state": ("int64", 0),
    "last_home_state": ("int64", 0),  # the same, in the election that the lean comes from
    "last_running_mate_state": ("int64", 0),
    "lean": ("float64", REQUIRED),  # the last presidential margin here, less the nation's
    "rough_lean": ("bool", False),  # the lean was measured on other district lines
    # A past race's excess is its margin, less its lean, less that year's national House margin.
    "incumbent_excess": ("float64", np.nan),  # in the incumbent's own last contested race for this office
    "incumbent_was": ("int64", 0),  # who was the incumbent in that race
}

POLLS: Schema = {
    "poll_id": ("int64", -1),  # ties the poll to its input rows in the ledger
    "race_id": ("str", REQUIRED),  # a race's, or `generic_id(cycle)`
    "pollster": ("str", REQUIRED),  # the rated name where there is one
    "start_date": (DATE, REQUIRED),
    "end_date": (DATE, REQUIRED),
    "published": (DATE, REQUIRED),  # the first day on which a forecast may use it
    "superseded": (DATE, pd.NaT),  # the day on which a better version of it was published
    "sample_size": ("float64", REQUIRED),
    "fresh": ("float64", 1.0),  # the part of its sample that the pollster's earlier releases had not used
    "population": ("str", "lv"),  # lv, rv or a
    "partisan": ("str", ""),  # the sponsor's side: DEM, REP or nothing
    "margin": ("float64", REQUIRED),
    # Shares in percent, where the source has them. `other` is the race's `other_candidate`.
    "dem": ("float64", np.nan),
    "rep": ("float64", np.nan),
    "other": ("float64", np.nan),
}

# Races as they stood before a change of nominee. Each row takes its race's place on the days before `until`.
FORMER_RACES: Schema = {**RACES, "until": (DATE, REQUIRED)}

# One row for each race, and one for `generic_id(cycle)` that has a margin alone.
RESULTS: Schema = {
    "race_id": ("str", REQUIRED),
    "margin": ("float64", REQUIRED),  # November's: party sums, or the last ranked-choice round
    "winner": ("str", ""),  # the caucus that ended up with the seat: DEM, REP or OTHER
    "elected": ("str", ""),  # the winner's name
    "other_margin": ("float64", np.nan),  # `other_candidate` less the stronger of the two sides
    "runoff_margin": ("float64", np.nan),
    "votes": ("float64", np.nan),  # the valid votes of the first round
    "reported": ("float64", 100.0),  # the percentage of the votes that are counted
    "margin_sd": ("float64", np.nan),  # how far the final margin may be from this one
    "provisional": ("bool", False),  # the result is not certified
    "rough": ("bool", False),  # a national vote that was guessed from a few races
}

# Anything else with a date on it: expert ratings (`rating`, from -3 for safe Republican to 3), fundraising.
COVARIATES: Schema = {
    "race_id": ("str", REQUIRED),
    "name": ("str", REQUIRED),
    "date": (DATE, REQUIRED),  # when the value became public
    "value": ("float64", REQUIRED),
}

# One row for each row of the input files.
LEDGER: Schema = {
    "file": ("str", REQUIRED),
    "row": ("int64", REQUIRED),  # as a spreadsheet numbers it
    "pollster": ("str", ""),  # as the file spells it
    "fate": ("str", REQUIRED),  # used, merged or left out
    "reason": ("str", ""),
    "race_id": ("str", ""),
    "rated_as": ("str", ""),  # the rated pollster that the name was matched to
    "poll_id": ("int64", -1),  # the poll that the row became, or was merged into
    "kind": ("str", ""),  # the reason's, which stays the same when its wording changes
}
# A ledger may also say whom each row's question named, and when that became public. Only a page's search reads these.
POLLED = ["named", "named_on"]


# The only values that mean anything in these columns.
CHOICES = {
    **dict.fromkeys(("incumbent", "partisan"), ("", *PARTIES)),
    **dict.fromkeys(("certain", "holder", "winner"), ("", *CAUCUSES)),
    **dict.fromkeys(("dem_caucus", "rep_caucus", "other_caucus"), CAUCUSES),
    "population": ("lv", "rv", "a"),
}
# The least and the greatest value of these.
RANGES = {
    **dict.fromkeys(("dem", "rep", "other", "reported"), (0, 100)),
    **dict.fromkeys(("dem_experience", "rep_experience"), (0, 2)),
    **dict.fromkeys(("district", "seats", "turnout", "margin_sd"), (0, 1e9)),
    **dict.fromkeys(("incumbent_was", "home_state", "running_mate_state"), (-1, 1)),
    "incumbent_runs": (0, 1),
    "lean": (-200, 200),
    "margin": (-200, 200),
    "value": (-1e15, 1e15),
    "sample_size": (1, 1e9),
    "fresh": (1e-6, 1),
}


def conform(table: pd.DataFrame | None, schema: Schema) -> pd.DataFrame:
    """`table` with the schema's columns first, typed and filled with their defaults; None is an empty one."""
    if table is None:
        return _empty(tuple((name, dtype) for name, (dtype, _) in schema.items())).copy(deep=False)
    table = table.reset_index(drop=True)
    if schema is LEDGER and "reason" in table and table["reason"].dtype == object:
        table = _spelt_out(table)
    absent = {name: default for name, (_, default) in schema.items() if name not in table}
    if missing := [name for name, default in absent.items() if default is REQUIRED]:
        raise ForecastError(
            "missing_columns", "The table lacks {missing}.", remedy="Add these columns.", missing=list(missing)
        )
    columns = {name: _typed(table, name, dtype, default) for name, (dtype, default) in schema.items()}
    further = {name: table[name] for name in table.columns if name not in schema}
    return pd.DataFrame(columns | further, copy=False)


def _spelt_out(ledger: pd.DataFrame) -> pd.DataFrame:
    """Each reason that is a note, as its sentence and its kind."""
    kind = kinds(ledger["reason"])
    codes, sentences = pd.factorize(ledger["reason"].fillna(""))
    plain = pd.array([str(sentence) for sentence in sentences], dtype="str")
    return ledger.assign(reason=plain[codes], kind=kind.mask(kind == "", ledger.get("kind", "")))


@cache
def _empty(columns: tuple[tuple[str, str], ...]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in columns})


def _typed(table: pd.DataFrame, name: str, dtype: str, default: Any) -> pd.Series:
    if name not in table:
        return pd.Series(default, table.index, dtype=dtype)
    column = table[name]
    if default is not REQUIRED and not pd.isna(default) and column.hasnans:
        column = column.astype(object).where(column.notna(), default)
    if dtype == "bool" and column.dtype != bool:
        _refuse(column, ~column.isin([True, False]), "Write True or False.")
    try:
        return column if column.dtype == dtype else column.astype(dtype)
    except (ValueError, TypeError) as problem:
        raise ForecastError(
            "bad_column",
            "The column {name} cannot be read as {dtype}: {problem}.",
            remedy="Correct it.",
            name=name,
            dtype=dtype,
            problem=problem,
        ) from None


def check(table: pd.DataFrame, schema: Schema) -> None:
    """Raises ForecastError at the first value that means nothing. Only a result may lack its margin."""
    for name, (_, default) in schema.items() if len(table) else ():
        column = table[name]
        if default is REQUIRED and schema is not RESULTS:
            _refuse(column, column.isna(), "Fill it, or delete the row.")
        if name in CHOICES:
            _refuse(column, ~column.isin(CHOICES[name]), f"Write one of {', '.join(map(repr, CHOICES[name]))}.")
        if name in RANGES:
            low, high = RANGES[name]
            _refuse(column, (column < low) | (column > high), f"Give a number from {low:g} to {high:g}.")
    if schema is POLLS:
        _refuse(table["end_date"], table["end_date"] < table["start_date"], "It is before the poll's start.")
    if schema is RACES or schema is RESULTS:
        _refuse(table["race_id"], table["race_id"].duplicated(), "An earlier row has that race. Delete one.")


def _refuse(column: pd.Series, bad: pd.Series, remedy: str) -> None:
    if bad.any():
        row = bad.idxmax()
        template = "The column {column} has {cell!r} in row {row}."
        raise ForecastError("bad_cell", template, remedy=remedy, column=column.name, cell=str(column[row]), row=row)
