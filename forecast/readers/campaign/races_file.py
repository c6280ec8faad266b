"""The races file: the seats to forecast, with whatever the user knows of them."""

from typing import Any

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.offices import OFFICES
from forecast.elections.seats import MEMBER, Seats, identified
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.readers.polls.contests import contests

FIELDS = {
    "office": ("office", "officetype", "chamber", "race", "raceid"),
    "state": ("state", "st"),
    "district": ("district", "cd", "seatnumber"),
    "special": ("special",),
    "dem_candidate": ("demcandidate", "democrat", "dem"),
    "rep_candidate": ("repcandidate", "republican", "rep"),
    "other_candidate": ("othercandidate", "independent", "other"),
    **{name: (name.replace("_", ""),) for name in ("holder", "incumbent", "uncontested", "runoff", "ranked_choice")},
    **{f"{side}_{what}": (side + what,) for side in ("dem", "rep") for what in ("caucus", "experience")},
    "other_caucus": ("othercaucus",),
    "lean": ("lean", "partisanlean"),
}
NOBODY = ("none", "nobody", "unopposed", "uncontested", "no candidate")
# What we derive from past votes on our own lean. A user's lean takes the place of all of it.
FROM_LEAN = ("rough_lean", *MEMBER)


def races_table(seats: Seats) -> pd.DataFrame:
    """The seats as a file to edit, and to give back as `races`."""
    candidates = ["dem_candidate", "rep_candidate", "other_candidate"]
    shown = ["office", "state", "district", "special", *candidates, "holder", "incumbent", "lean"]
    races = seats.races
    return races[shown].assign(
        district=races["district"].astype("Int64").replace(0, pd.NA),
        lean=races["lean"].round(2),
        uncontested=races["certain"],
        last_known_member=races.get("member", ""),
    )


def read_races(source: Source) -> Table:
    table, *_ = read_tables(source, FIELDS)
    table.require("office")
    return table


def chosen_races(table: Table, seats: Seats, cycle: int) -> pd.DataFrame:
    """The file's races, with what it leaves blank taken from `seats`. `given` lists the columns that it fills."""
    said = _cells(table)
    table.fields.setdefault("state", table.fields["office"])  # the cell to name in a complaint
    rows = []
    for row, cells in said.iterrows():
        given = {name: value for name, value in cells.items() if value == value and value is not None}
        if seat := _seat(table, row, given, seats):
            if abs(given.get("lean", seat["lean"]) - seat["lean"]) > 0.0051:
                seat |= {name: tables.RACES[name][1] for name in FROM_LEAN}
            elif seat["lean"] == seat["lean"]:
                given.pop("lean", None)
            if given.get("incumbent", seat["incumbent"]) != seat["incumbent"]:
                seat |= {name: tables.RACES[name][1] for name in MEMBER}
            rows.append({"row": row, **seat, **given, "special": seat["special"], "given": tuple(given)})
    refuse_problems([table])
    races = pd.DataFrame(rows)
    races["race_id"] = identified(races, cycle)["race_id"]
    table.complain(
        races["row"][races["race_id"].duplicated()], "state", "is a race that an earlier row has. Delete one."
    )
    refuse_problems([table])
    return tables.conform(races.drop(columns="row"), tables.RACES)


def _cells(table: Table) -> pd.DataFrame:
    """The parsed cells, with None where the file is silent."""
    seat = contests(table)
    cells = {
        **seat[["office", "state", "district"]],
        "special": seat["special"].map({1: True, 0: False}),
        "lean": table.parse("lean", values.margin),
        "holder": table.parse("holder", _party, None),
        # A blank under this header says that the seat is open.
        "incumbent": table.parse("incumbent", _side, "" if "incumbent" in table.fields else None),
        "certain": table.parse("uncontested", _side, None),
        **{name: table.parse(name, values.flag).map({1: True, 0: False}) for name in ("runoff", "ranked_choice")},
        **{f"{side}_experience": table.parse(f"{side}_experience", _experience) for side in ("dem", "rep")},
    }
    for side in ("other", "dem", "rep"):
        named = table.parse(f"{side}_candidate", values.candidate, ("", ""))
        nobody = table.text(f"{side}_candidate").str.lower().str.strip("()").isin(NOBODY)
        name = named.map(lambda pair: pair[0] or None).mask(nobody, None)
        caucus = table.parse(f"{side}_caucus", _party, None)
        caucus = caucus.where(caucus.notna(), named.map(lambda pair: pair[1] or None))
        if side != "other":
            stands_in, rival = nobody & cells["other_candidate"].notna(), "REP" if side == "dem" else "DEM"
            name = name.mask(stands_in, cells["other_candidate"])
            caucus = caucus.mask(stands_in, cells["other_caucus"].fillna("OTHER"))
            cells["certain"] = cells["certain"].mask((nobody & ~stands_in) | (caucus == rival), rival)
        cells[f"{side}_candidate"], cells[f"{side}_caucus"] = name, caucus
    return pd.DataFrame(cells, dtype=object)


def _party(cell: str) -> str | None:
    if values.party(cell) == "OTHER" and cell.lower() not in ("other", "ind", "i", "independent"):
        raise ValueError("is not a party. Write DEM, REP or OTHER.")
    return values.party(cell) or None


def _side(cell: str) -> str:
    if values.party(cell) == "OTHER" and cell.lower() not in ("open", "no", "false"):
        raise ValueError("is not a side. Write DEM or REP, or leave it blank.")
    return values.side(cell)


def _experience(cell: str) -> float:
    if (level := values.whole(cell)) not in (0, 1, 2):
        raise ValueError("is not 0 (none), 1 (has won a House seat) or 2 (has won a Senate seat or a governorship).")
    return level


def _seat(table: Table, row: Any, given: dict[str, Any], seats: Seats) -> dict[str, Any] | None:
    """What is known of the row's seat, or None with the problem noted."""
    office, state = given["office"], given["state"]
    if office not in OFFICES or len(state) != 2 or state == values.NATIONAL:
        if all(problem_row != row for problem_row, _ in table.problems):
            table.complain([row], "state" if office in OFFICES else "office", "is not one that can be forecast.")
        return None
    known = seats.races[(seats.races["office"] == office) & (seats.races["state"] == state)]
    if office == "house":
        if "district" not in given and len(known) != 1:
            table.complain([row], "state", "needs a district for a House race.")
            return None
        given["district"] = max(given.get("district", 1), 1)
        known = known[known["district"] == given["district"]]
    else:
        given["district"] = 0
        if given.get("special") or len(known) > 1:
            known = known[known["special"] == given.get("special", False)]
        if known.empty:
            known = seats.others[(seats.others["office"] == office) & (seats.others["state"] == state)]
            known = known.assign(
                special=given.get("special", False), incumbent="", member="", holder="", senate_class=0
            )
    if len(known):
        return known.iloc[0].to_dict()
    if "lean" not in given:
        table.complain([row], "state", f"has no {office} seat {given['district']} whose lean is known. Give its lean.")
        return None
    return {name: default for name, (_, default) in tables.RACES.items()} | {"lean": np.nan, "member": ""}
