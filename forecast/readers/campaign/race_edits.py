"""What a races file changes. A cell that `forecast races` would have written changes nothing."""

from collections import defaultdict
from typing import Any

import pandas as pd

from forecast.elections.laws import caucus, voting_rules
from forecast.elections.offices import race_id
from forecast.elections.seats import BLANK_RACE, NO_RECORD, Seats
from forecast.elections.states import STATES
from forecast.readers.campaign.races_file import SIDES, carried_edits, edits_cell, race_cells
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, refuse_problems

# A row of the races table, with `given`, the set of the columns that the user filled.
Race = dict[str, Any]

PLACE = ("cycle", "office", "state", "district", "special")
WRITTEN = ("dem_candidate", "rep_candidate", "other_candidate", "holder", "incumbent", "certain", "member", "seats")
# One ticket runs in every state, so these hold for all of the Electoral College, whichever of its rows gives them.
NATIONWIDE = ("dem_candidate", "rep_candidate", "holder", "incumbent", "member")
ROUNDING = 0.0051


def unedited(seats: pd.DataFrame) -> list[Race]:
    return [seat | {"given": frozenset()} for seat in seats.to_dict("records")]


def unforeseen(seat: Race, cycle: int, special: bool) -> Race:
    """The race for a seat that is not on the schedule. Its member has presumably left."""
    identifier = race_id(cycle, seat["office"], seat["state"], seat["district"], special)
    vacant = {"incumbent": "", "member": "", "holder": "", "senate_class": 0, **NO_RECORD}
    return seat | vacant | {"race_id": identifier, "special": special}


def edited_races(table: Table, seats: Seats, former: dict[str, Race]) -> list[Race]:
    """The file's races, with what it leaves blank taken from `seats`. An Electoral College keeps all its rows.

    `former` has the races that had other nominees on the forecast's date. To name those is no change either.
    """
    cells = race_cells(table, seats.offices)
    carried = table.apply(lambda cell: carried_edits(cell or "{}"), table.text("edits"), blame="edits", failed={})
    where = next(name for name in ("state", "race_id", "office") if name in table.fields)
    scheduled, others = _by_place(seats.races), _by_place(seats.others)
    races: dict[str, Race] = {}
    nationwide: dict[str, Any] = {}
    for row, parsed in cells.to_dict("index").items():
        said = {name: value for name, value in parsed.items() if not pd.isna(value)}
        try:
            seat = _seat(said, scheduled, others, seats)
            if seat["race_id"] in races:
                raise ValueError("is a race that an earlier row has. Delete one.")
            if "p_dem" in table.fields and seat["redrawn"]:
                said.pop("holder", None)  # on new lines, the forecast worked it out from the names
            edits = _edits(said, seat, former.get(seat["race_id"], {}), names_member="member" in table.fields)
            earlier = {name: value for name, value in carried[row].items() if name not in ("race_id", *PLACE)}
            # A forecast's table names those whom it inferred too, and only its `edits` were the user's word.
            chosen = earlier if "p_dem" in table.fields else earlier | edits
            edits = earlier | edits
            seat = seat | {"edits": edits_cell(chosen)} if chosen else seat
            if seats.offices[seat["office"]].electoral_college:
                nationwide = _agreed(nationwide, {name: edits[name] for name in NATIONWIDE if name in edits})
            races[seat["race_id"]] = _applied(seat, edits)
        except ValueError as problem:
            if all(noted != row for noted, _ in table.problems):
                table.complain([row], where, str(problem))
    refuse_problems([table])

    electoral = {race["office"] for race in races.values() if seats.offices[race["office"]].electoral_college}
    college = unedited(seats.races[seats.races["office"].isin(electoral)])
    college = [_applied(races.pop(seat["race_id"], seat), nationwide) for seat in college]
    return [*college, *races.values()]


def _by_place(seats: pd.DataFrame) -> dict[tuple[str, str], list[Race]]:
    found = defaultdict(list)
    for seat in unedited(seats):
        found[seat["office"], seat["state"].casefold()].append(seat)
    return found


def _seat(said: Race, scheduled: dict[Any, list[Race]], others: dict[Any, list[Race]], seats: Seats) -> Race:
    """What is known of the row's seat. Raises ValueError if it is none that can be forecast."""
    name, state = said["office"], said["state"]
    if said.get("cycle", seats.cycle) != seats.cycle:
        raise ValueError(f"is in a race of {said['cycle']:.0f}, and not of {seats.cycle}. Check --cycle.")
    if name not in seats.offices:
        raise ValueError(f"is in a row with no office to forecast. Choose from: {', '.join(seats.offices)}.")
    office, own = seats.offices[name], values.is_own(name, seats.offices)
    if own and not state and len(places := {place for of, place in (*scheduled, *others) if of == name}) == 1:
        state = places.pop()  # a legislature's files seldom name its state
    if not (own or office.electoral_college or state in STATES):
        raise ValueError("is none of the fifty states. Give one in a state column.")
    up, not_up = (by_place.get((name, state.casefold()), []) for by_place in (scheduled, others))

    if office.districts and "district" not in said and len(up + not_up) > 1:
        raise ValueError(f"needs a district for a {office.label} race.")
    first = (up + not_up)[0]["district"] if up + not_up else int(not own)
    district = (int(said.get("district", 0)) or first) if office.districts else int(said.get("district", 0))
    special = said.get("special", False) and not office.districts
    up, not_up = ([seat for seat in found if seat["district"] == district] for found in (up, not_up))
    if special or len(up) > 1:
        up = [seat for seat in up if seat["special"] == special]
    if up:
        return up[0]
    if office.electoral_college:
        raise ValueError(f"has no electors of its own in {seats.cycle}. Check the year and the district.")
    if not_up:
        return unforeseen(not_up[0], seats.cycle, special)
    if "lean" not in said:
        raise ValueError(f"has no {name} seat {district or 'here'} whose lean is known. Give its lean.")
    new = {"office": name, "state": state, "district": district, "lean": float("nan"), "given": frozenset()}
    return unforeseen(BLANK_RACE | new | voting_rules(seats.cycle, name, state), seats.cycle, special)


def _edits(said: Race, seat: Race, former: Race, *, names_member: bool) -> dict[str, Any]:
    """The cells that say something new."""
    same = {name for name in WRITTEN if name in said and said[name] in (seat[name], former.get(name))}
    for side in SIDES:
        # The record tells some namesakes apart by a state in brackets, which reads as a party.
        if (said.get(f"{side}_candidate"), said.get(f"{side}_party")) == values.candidate(seat[f"{side}_candidate"]):
            same |= {f"{side}_candidate", f"{side}_party"}
    if said.get("other_candidate") == "":
        same.discard("other_candidate")  # a blank that is known, where the seat's is only unknown
    if abs(said.get("lean", seat["lean"]) - seat["lean"]) <= ROUNDING:
        same.add("lean")
    # Beside `last_known_member`, `incumbent` speaks of that member. Elsewhere it speaks of the named candidates.
    sides = [said["incumbent"].lower()] if said.get("incumbent") else ["dem", "rep"]
    if not names_member and any(said.get(f"{side}_candidate") or seat[f"{side}_candidate"] for side in sides):
        same.discard("incumbent")
    edits = {name: value for name, value in said.items() if name not in (*same, *PLACE)}
    for side in SIDES:
        if party := edits.pop(f"{side}_party", None):
            name = said.get(f"{side}_candidate", "")
            edits.setdefault(f"{side}_caucus", caucus(seat["state"], seat["office"], name, party))
            edits |= {f"{side}_independent": party == "OTHER"} if side != "other" else {}
    return edits


def _applied(seat: Race, edits: dict[str, Any]) -> Race:
    implied: dict[str, Any] = {}
    if "member" in edits or edits.get("incumbent", seat["incumbent"]) != seat["incumbent"]:
        implied |= NO_RECORD
    if any(f"{side}_candidate" in edits and not seat[f"{side}_candidate"] for side in ("dem", "rep")):
        implied["certain"] = ""
    if edits.get("holder") or edits.get("incumbent"):
        implied |= {"unknown_holder": False, "holder": seat["holder"] or edits.get("incumbent")}
    implied = {name: value for name, value in implied.items() if name not in seat["given"]}
    return seat | implied | edits | {"given": seat["given"] | set(edits)}


def _agreed(earlier: dict[str, Any], edits: dict[str, Any]) -> dict[str, Any]:
    for name, value in edits.items():
        if earlier.get(name, value) != value:
            raise ValueError(f"has another {name} than an earlier row, {earlier[name]!r}. Give it in one row only.")
    return earlier | edits
