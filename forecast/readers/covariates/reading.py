"""A user's dated ratings and other values."""

import re
from collections.abc import Sequence

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.offices import GENERIC
from forecast.elections.parties import SIGN
from forecast.elections.race_index import RaceIndex
from forecast.elections.states import NATION
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.cells import dates, values
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.readers.cells.headers import fields
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.readers.cells.race_names import match_race, race_names
from forecast.readers.cells.values import year_in

FIELDS = fields(
    *("value", "rating", "state", "district", "cycle"),
    race_id="raceid race",
    office="office",
    name="covariate variable",
    date="date published asof",
)
LIMITS = {"rating": 3, "approval": 100, "growth": 100}
NATIONAL = ("approval", "growth")
_EITHER_WAY = r"[-+−]?[1-9]\d{0,2}[.,]\d{3}"
_DECIMAL_COMMA = r"[^,]*,(\d\d?|\d{4,})\D*|\W*0,.*|.*\.\d{3}\..*"  # or points between thousands
_STRENGTH = {"tilt": 0.5, "lean": 1.0, "likely": 2.0, "safe": 3.0, "solid": 3.0}


def rating(cell: str) -> float:
    """A number, or a rating in words on the scale from -3 for `Safe R` to 3 for `Safe D`."""
    if re.fullmatch(r"toss.?up", cell.lower()):
        return 0.0
    if (found := re.fullmatch(r"(tilt|lean|likely|safe|solid)s? (\w+)", cell.lower())) and values.side(found[2]):
        return _STRENGTH[found[1]] * SIGN[values.side(found[2])]
    try:
        return values.amount(cell)
    except ValueError:
        raise ForecastError("not_a_rating", "is neither a number nor a rating such as Lean D.") from None


def read_covariates(
    source: Source, elections: Sequence[Election], *, hints: Hints = NO_HINTS, other_years: bool = False
) -> pd.DataFrame:
    """A table of `race_id, date` and either `rating`, or `name` and `value`, for the races of these elections.

    A race's year is in its name or in the row's `cycle`, unless there is only one election. With `other_years`, an
    id of another year is kept unchecked.
    """
    indexes = {e.cycle: RaceIndex(e.races, e.cycle, e.offices) for e in elections}
    only = elections[0].cycle if len(elections) == 1 else 0

    def race(name: str, cycle: float) -> str:
        named = year_in(name)
        if (index := indexes.get(int(cycle if pd.isna(named) else named))) is None:
            if other_years and name[:4].isdecimal():
                return name
            if pd.notna(named):
                raise ForecastError("no_such_race", "is of another year.", remedy="Keep only this election's rows.")
        elif found := match_race(name, index).race_id:
            return found
        example = RaceId(elections[0].races["race_id"].iloc[0])
        raise ForecastError(
            "no_such_race", "is no race in this forecast.", remedy="Write it like {race}.", race=example
        )

    tables, found = read_tables(source, FIELDS, hints), []
    for table in tables:
        rows = _dated_values(table)
        years = table.parse("cycle", values.whole).astype(float).fillna(only)
        names = race_names(table)
        rows.insert(0, "race_id", table.apply(race, names, years, blame="race_id", failed=""))
        found.append(_national(table, rows))
        keys = rows.loc[rows["race_id"] != "", ["race_id", "name", "date"]].dropna()
        table.account(keys)
        differ = rows.loc[keys.index].groupby(list(keys))["value"].transform("nunique") > 1
        if twice := list(differ.index[differ]):
            template = "These rows of {file} give one race different values on one day: {rows:6}."
            table.notes.append(Note("two_values", template, remedy="Keep one of each.", file=table.name, rows=twice))
    refuse_problems(tables)
    rows = pd.concat(found, ignore_index=True)
    rows.attrs["notes"] = list(dict.fromkeys(note for table in tables for note in table.notes))
    return rows


def _national(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """The model reads approval and growth on the generic row alone. The popular vote's row stands for it."""
    ids, national = rows["race_id"].astype(str), rows["name"].isin(NATIONAL)
    ids = ids.mask(national, ids.str.replace(rf"-\w+-{NATION}$", f"-{GENERIC}", regex=True))
    local = national & (ids != "") & ~ids.str.endswith(GENERIC)
    problem = Note("not_national", "is one race, but this figure is the nation's.", remedy=f"Write {GENERIC}.")
    table.complain(ids.index[local], "race_id", problem)
    return rows.assign(race_id=ids)


def _dated_values(table: Table) -> pd.DataFrame:
    column = "rating" if "rating" in table.fields else "value"
    needed = ("date", column, *(["name"] if column == "value" else []))
    table.require(*needed)
    for field in needed:
        table.complain(table.blank(field), field, Note("blank", "is blank.", remedy="Fill it, or delete the row."))
    (date,) = dates.read(table, "date")
    name = table.text("name").str.lower() if column == "value" else pd.Series("rating", date.index)
    value, cells = table.parse(column, rating).astype(float), table.text(column)
    for kind, limit in LIMITS.items():
        problem = Note("out_of_range", "is not from -{limit} to {limit}.", limit=limit)
        table.complain(name.index[(name == kind) & (value.abs() > limit)], column, problem)
    ambiguous = cells.str.fullmatch(_EITHER_WAY) & cells.str.fullmatch(_DECIMAL_COMMA).groupby(name).transform("any")
    problem = Note("ambiguous_number", "is ambiguous among decimal commas.", remedy="Write it like 2125 or 2,1250.")
    table.complain(name.index[ambiguous], column, problem)
    return pd.DataFrame({"name": name, "date": date, "value": value})
