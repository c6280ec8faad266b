"""The races file: whatever the user knows of the seats."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.offices import Office
from forecast.elections.parties import ALL_SIDES
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import dates, values
from forecast.readers.cells.grid import Source, Table, read_tables
from forecast.readers.cells.headers import fields
from forecast.readers.cells.hints import NO_HINTS, ORDERS, Hints
from forecast.readers.polls.contests import contests

FIELDS = fields(
    *tables.RACES,
    *("cycle", "simulated", "p_dem", "edits"),
    dem_candidate="demcandidate democrat dem demnominee democraticnominee",
    rep_candidate="repcandidate republican rep gop gopcandidate repnominee republicannominee gopnominee",
    other_candidate="othercandidate independent other",
    certain="uncontested certain",
    lean="lean partisanlean",
    date="electiondate electionday date",
) | {"member": ("lastknownmember",)}
# Only these are sought in longer headers, since a column such as `youth_turnout` is for a user's own component.
SOUGHT = ("race_id", "office", "state", "district", "lean", "holder", "dem_candidate", "rep_candidate")
NOBODY = ("none", "nobody", "unopposed", "uncontested", "no candidate")
NOT_YET_CHOSEN = ("tba", "tbc", "undecided", "to be determined", "to be decided", "pending")


def races_table(seats: pd.DataFrame) -> pd.DataFrame:
    """The seats as a file to edit, and to give back as `races`."""
    races = blank_districts(seats.reset_index(drop=True))
    candidates = [f"{side}_candidate" for side in ALL_SIDES]
    weighted = ["seats"] if (races["seats"] != 1).any() else []
    return races[["office", "state", "district", "special", *candidates, "holder", "incumbent", "lean"]].assign(
        lean=races["lean"].round(2), uncontested=races["certain"], last_known_member=races["member"], **races[weighted]
    )


def blank_districts(table: pd.DataFrame) -> pd.DataFrame:
    """A file leaves the district of a statewide race blank."""
    return table.assign(district=table["district"].astype("Int64").replace(0, pd.NA)) if "district" in table else table


def read_races(source: Source, hints: Hints = NO_HINTS) -> Table:
    """A races file's cells. A forecast's own `races.csv` is one too: its figures and its date are passed over."""
    table, *others = read_tables(source, FIELDS, hints, exact=FIELDS.keys() - SOUGHT)
    if tabs := [other.tab for other in others]:
        template, remedy = "The races are those of {file}. Its other sheets are not read: {tabs:5}.", "Put all on one."
        table.notes.append(Note("unread_sheets", template, remedy=remedy, file=table.name, tabs=tabs))
    if "race_id" not in table.fields and not table.unsaid("office"):
        table.require("office")
    if "p_dem" in table.fields:
        table.fields.pop("date", None)
    return table


def race_cells(table: Table, offices: Mapping[str, Office]) -> pd.DataFrame:
    """The parsed cells under the races table's names, with None or NaN where the file is silent."""
    seat = contests(table, offices=offices)
    ids = table.text("race_id").str.lower()
    columns = [name for name in tables.RACES if name in table.fields and name not in (*seat, "date")]
    cells = {name: table.parse(name, _parser(name), None) for name in columns}
    cells |= {
        **seat[["office", "state", "district", "cycle"]],
        "special": seat["special"].map({1: True, 0: False}).fillna(ids[ids != ""].str.endswith("-special")),
        "certain": table.parse("certain", _side, None),
        "member": table.parse("member", values.name, None),
        **({} if "p_dem" in table.fields else table.further(besides=FIELDS)),  # for a user's own components
    }
    if "date" in table.fields:
        cells["date"] = election_dates(table)
    if "incumbent" in table.fields:
        cells["incumbent"] = cells["incumbent"].fillna("")  # a blank under this header says that the seat is open
    for side in reversed(ALL_SIDES):
        cells |= _candidate(table, side, cells)
    return pd.DataFrame(cells, dtype=object).drop(columns="race_id", errors="ignore")


def election_dates(table: Table) -> pd.Series:
    """A spreadsheet's `11/7/2028` could be in either order, but only one makes it the day of the general election."""
    for order in () if table.hints.date_order else ORDERS:
        trial = replace(table, hints=Hints(date_order=order), problems=[])
        (days,) = dates.read(trial, "date")
        if not trial.problems and any(day.date() == election_day(day.year) for day in days.dropna().unique()):
            return days
    return dates.read(table, "date")[0]


def _candidate(table: Table, side: str, cells: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """A side's name and its party mark. `none` gives the side to the other candidate, or the seat to its rival.

    As the other candidate, `none` is an empty name: there is no third, whomever the polls ask about.
    """
    column = f"{side}_candidate"
    named = table.parse(column, values.candidate, ("", ""))
    nobody = table.text(column).str.lower().str.strip("()").isin(NOBODY)
    name = named.map(lambda pair: None if pair[0].lower() in ("", *NOT_YET_CHOSEN) else pair[0]).mask(nobody, None)
    party = named.map(lambda pair: pair[1] or None).mask(nobody, None)
    if side == "other":
        return {column: name.mask(nobody, ""), "other_party": party}
    stands_in = nobody & (cells["other_candidate"].fillna("") != "")
    caucus = table.parse(f"{side}_caucus", _party, None).mask(stands_in, table.parse("other_caucus", _party, None))
    party = party.mask(stands_in, cells["other_party"].fillna("OTHER"))
    rival = "REP" if side == "dem" else "DEM"
    unopposed = (nobody & ~stands_in) | (caucus.fillna(party) == rival)
    return {
        column: name.mask(stands_in, cells["other_candidate"]),
        f"{side}_party": party,
        f"{side}_caucus": caucus,
        "certain": cells["certain"].mask(unopposed & cells["certain"].isna(), rival),
    }


def _party(cell: str) -> str | None:
    if values.party(cell) == "OTHER" and cell.lower() not in ("other", "ind", "i", "independent"):
        raise ForecastError("not_a_party", "is not a party.", remedy="Write DEM, REP or OTHER.")
    return values.party(cell) or None


def _side(cell: str) -> str:
    if values.party(cell) == "OTHER" and cell.lower() not in ("open", "no", "false"):
        raise ForecastError("not_a_side", "is not a side.", remedy="Write DEM or REP, or leave it blank.")
    return values.side(cell)


def _one_of(allowed: range, problem: str) -> Callable[[str], float]:
    def parse(cell: str) -> float:
        if not np.isnan(number := values.whole(cell)) and int(number) not in allowed:
            raise ForecastError("out_of_range", problem)
        return number

    return parse


def _flag(cell: str) -> bool | None:
    return None if values.is_blank(cell) else bool(values.flag(cell))


def _turnout(cell: str) -> float:
    if (votes := values.amount(cell)) <= 0:
        raise ForecastError("out_of_range", "is not a number of votes.")
    return votes


_EXPERIENCE = _one_of(range(3), "is not 0 (none), 1 (has won a House seat) or 2 (a Senate seat or a governorship).")
_SIGN = _one_of(range(-1, 2), "is not 1 (the Democrats'), -1 (the Republicans') or 0.")
_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(("holder", "other_caucus", "dem_caucus", "rep_caucus"), _party),
    **dict.fromkeys(("incumbent", "certain"), _side),
    **dict.fromkeys(("dem_experience", "rep_experience"), _EXPERIENCE),
    **dict.fromkeys(("home_state", "running_mate_state", "incumbent_was"), _SIGN),
    "lean": values.margin,
    "seats": _one_of(range(10_000), "is not a number of seats."),
    "turnout": _turnout,
}
_BY_TYPE = {"str": values.name, "bool": _flag, "int64": values.whole, "float64": values.number}


def _parser(name: str) -> Callable[[str], Any]:
    dtype, _ = tables.RACES.get(name, ("str", ""))
    return _PARSERS.get(name) or _BY_TYPE[dtype]


def edits_cell(edits: Mapping[str, Any]) -> str:
    """What a races file changed in a race, for the forecast's own `races.csv` to carry into another run."""
    return json.dumps(edits, default=str, ensure_ascii=False, sort_keys=True)


def carried_edits(cell: str) -> dict[str, Any]:
    """Reads `edits_cell`, and holds each value to its column's rules."""
    try:
        edits = json.loads(cell)
        for name in edits.keys() & FIELDS.keys():
            edits[name] = _parser(name)(str(edits[name])) if name in (*tables.RACES, "member") else None
    except (ValueError, AttributeError, RecursionError):
        remedy = "Clear it, and edit the races file itself."
        raise ForecastError("garbled_edits", "is not as the forecast wrote it.", remedy=remedy) from None
    return {name: value for name, value in edits.items() if not pd.isna([value]).all()}
