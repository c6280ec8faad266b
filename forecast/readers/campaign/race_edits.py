"""What a races file changes. A cell that `forecast races` would have written changes nothing."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from forecast.elections.laws import caucus, voting_rules
from forecast.elections.offices import Office, race_id
from forecast.elections.parties import ALL_SIDES, SIDES
from forecast.elections.race_index import RaceIndex
from forecast.elections.races import Race
from forecast.elections.seats import BLANK_RACE, NO_RECORD, Seats
from forecast.elections.states import STATES
from forecast.errors import ForecastError
from forecast.readers.campaign.leans import ROUNDING, check_leans
from forecast.readers.campaign.races_file import carried_edits, edits_cell, race_cells
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, refuse_problems

PLACE = ("cycle", "office", "state", "district", "special")
WRITTEN = ("dem_candidate", "rep_candidate", "other_candidate", "holder", "incumbent", "certain", "member", "seats")
# One ticket runs in every state, so these hold for all of the Electoral College, whichever of its rows gives them.
NATIONWIDE = ("dem_candidate", "rep_candidate", "holder", "incumbent", "member")
# Among a race's edits, this says that its office was cut to the listed races, so that it stays so in the next run.
ONLY_LISTED = "only_listed"


def unedited(seats: pd.DataFrame) -> list[Race]:
    """The seats as races. Each has `given`, the set of the columns that the user filled, which is so far empty."""
    return [seat | {"given": frozenset()} for seat in seats.to_dict("records")]


def unforeseen(seat: Race, cycle: int, special: bool) -> Race:
    """The race for a seat that is not on the schedule. Its member has presumably left."""
    identifier = race_id(cycle, seat["office"], seat["state"], seat["district"], special)
    vacant = {"incumbent": "", "member": "", "holder": "", "senate_class": 0, **NO_RECORD}
    return seat | vacant | {"race_id": identifier, "special": special}


def edited_races(table: Table, seats: Seats, former: dict[str, Race], *, only_listed: bool = False) -> list[Race]:
    """All races of the offices that the file lists, with its edits. What it leaves blank is taken from `seats`.

    `only_listed` drops the races that it does not list, except those of an Electoral College.
    `former` has the races that had other nominees on the forecast's date. To name those is no change either.
    """
    listed, nationwide = _read_rows(table, seats, former)
    races = []
    for name in dict.fromkeys(race["office"] for race in listed.values()):
        office = seats.offices[name]
        theirs = {identifier: race for identifier, race in listed.items() if race["office"] == name}
        scheduled = {seat["race_id"]: seat for seat in unedited(seats.races[seats.races["office"] == name])}
        everything = list((scheduled | theirs).values())
        if office.electoral_college:
            races += [_applied(race, nationwide) for race in everything]
        elif not (only_listed or _are_all(list(theirs.values()), office)):
            races += everything
        elif len(theirs) < len(everything):
            races += [race | {"edits": race["edits"] | {ONLY_LISTED: True}} for race in theirs.values()]
        else:
            races += theirs.values()
    return [_with_edits_cell(race) for race in races]


def _are_all(races: list[Race], office: Office) -> bool:
    """Whether these races fill their chamber, as after a new apportionment, or are those of a forecast cut to them."""
    fill_chamber = sum(race["seats"] for race in races) == office.size
    return fill_chamber or any(race["edits"].get(ONLY_LISTED) for race in races)


def _with_edits_cell(race: Race) -> Race:
    """A listed race's edits, as the text that a forecast's `races.csv` carries."""
    if not isinstance(edits := race.get("edits"), dict):
        return race
    return race | {"edits": edits_cell(edits)} if edits else {name: race[name] for name in race if name != "edits"}


def _read_rows(table: Table, seats: Seats, former: dict[str, Race]) -> tuple[dict[str, Race], dict[str, Any]]:
    """By id, each row's race with the user's `edits`; and the edits that hold for a whole Electoral College."""
    cells = race_cells(table, seats.offices)
    carried = table.apply(lambda cell: carried_edits(cell or "{}"), table.text("edits"), blame="edits", failed={})
    where = table.first_of("state", "race_id", "office", "district")
    scheduled, others = (RaceIndex(unedited(rows), seats.cycle, seats.offices) for rows in (seats.races, seats.others))
    foreseen = {seat["race_id"]: seat for seat in seats.foreseen.to_dict("records")}
    from_forecast = "p_dem" in table.fields
    races: dict[str, Race] = {}
    nationwide: dict[str, Any] = {}
    leans = {}
    for row, parsed in cells.to_dict("index").items():
        said = {name: value for name, value in parsed.items() if not pd.isna(value)}
        try:
            seat = _seat(said, scheduled, others)
            if seat["race_id"] in races:
                raise ForecastError("repeated_race", "is a race that an earlier row has.", remedy="Delete one.")
            if from_forecast and seat["redrawn"]:
                said.pop("holder", None)  # on new lines, the forecast worked it out from the names
            new = _not_foreseen(said, foreseen.get(seat["race_id"]))
            edits = _edits(new, seat, former.get(seat["race_id"], {}), names_member="member" in table.fields)
            earlier = {name: value for name, value in carried[row].items() if name not in ("race_id", *PLACE)}
            # A forecast's table names those whom it inferred too, and only its `edits` were the user's word.
            chosen = earlier if from_forecast else earlier | edits
            edits = {name: value for name, value in (earlier | edits).items() if name != ONLY_LISTED}
            if seats.offices[seat["office"]].electoral_college:
                nationwide = _agreed(nationwide, {name: edits[name] for name in NATIONWIDE if name in edits})
            races[seat["race_id"]] = _applied(seat, edits) | {"edits": chosen}
            if "lean" in said:
                leans[seat["race_id"]] = seat | {"known": seat["lean"], "lean": said["lean"]}
        except ForecastError as problem:
            if all(noted != row for noted, _ in table.problems):
                table.complain([row], where or 0, problem.note)
    refuse_problems([table])
    if leans:
        table.notes += check_leans(table.name, pd.DataFrame.from_dict(leans, orient="index"), seats)
    return races, nationwide


def _seat(said: Race, scheduled: RaceIndex, others: RaceIndex) -> Race:
    """What is known of the row's seat, which is among those that are `scheduled`, among the `others`, or new."""
    _check_place(said, scheduled.cycle, scheduled.offices)
    name, state, district, cycle = said["office"], said["state"], int(said.get("district", 0)), scheduled.cycle
    office = scheduled.offices[name]
    special = said.get("special", False) and not office.districts
    up, not_up = scheduled.find(name, state, district, special), others.find(name, state, district)
    if up.lacks or not_up.lacks or (up.race and not_up.race and office.districts):
        part = up.lacks or not_up.lacks or ("state" if district else "district")
        raise ForecastError("ambiguous_race", "needs a {part} for a {office} race.", part=part, office=office.label)
    if up.race:
        return up.race
    if office.electoral_college:
        remedy = "Check the year and the district."
        raise ForecastError("no_electors", "has no electors of its own in {cycle}.", remedy=remedy, cycle=cycle)
    if not_up.race:
        return unforeseen(not_up.race, cycle, special)
    return _new_seat(said, special, scheduled, others)


def _check_place(said: Race, cycle: int, offices: Mapping[str, Office]) -> None:
    if (year := int(said.get("cycle", cycle))) != cycle:
        template = "is in a race of {year}, and not of {cycle}."
        raise ForecastError("other_year", template, remedy="Check --cycle.", year=year, cycle=cycle)
    if (name := said["office"]) not in offices:
        template = "is in a row with no office to forecast."
        raise ForecastError("no_office", template, remedy="Choose from: {offices}.", offices=list(offices))
    if not (values.is_own(name, offices) or offices[name].electoral_college or said["state"] in STATES):
        raise ForecastError("no_state", "is none of the fifty states.", remedy="Give one in a state column.")


def _new_seat(said: Race, special: bool, scheduled: RaceIndex, others: RaceIndex) -> Race:
    """A seat that nothing knows of. That of a user's own office is in the one state that its other seats are in."""
    name, cycle = said["office"], scheduled.cycle
    numbered = scheduled.offices[name].districts and not values.is_own(name, scheduled.offices)
    district = int(said.get("district", 0)) or int(numbered)
    if "lean" not in said:
        template = "has no {office} seat {district} whose lean is known."
        raise ForecastError("no_lean", template, remedy="Give its lean.", office=name, district=district or "here")
    states = {race["state"] for index in (scheduled, others) for race in index.races.values() if race["office"] == name}
    state = said["state"] or (states.pop() if len(states) == 1 else "")
    new = {"office": name, "state": state, "district": district, "lean": float("nan"), "given": frozenset()}
    return unforeseen(BLANK_RACE | new | voting_rules(cycle, name, state), cycle, special)


def _not_foreseen(said: Race, seat: Race | None) -> Race:
    """Without the cells that only repeat how a finished election's seat stood before its campaign."""
    if seat is None:
        return said
    same = {"lean"} if abs(said.get("lean", seat["lean"]) - seat["lean"]) <= ROUNDING else set()
    if said.get("member", "") == seat["member"]:
        same |= {name for name in ("holder", "incumbent", "member") if said.get(name) == seat[name]}
    return {name: value for name, value in said.items() if name not in same}


def _edits(said: Race, seat: Race, former: Race, *, names_member: bool) -> dict[str, Any]:
    """The cells that say something new."""
    same = {name for name in WRITTEN if name in said and said[name] in (seat[name], former.get(name))}
    for side in ALL_SIDES:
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
    for side in ALL_SIDES:
        if party := edits.pop(f"{side}_party", None):
            name = said.get(f"{side}_candidate", "")
            edits.setdefault(f"{side}_caucus", caucus(seat["state"], seat["office"], name, party))
            edits |= {f"{side}_independent": party == "OTHER"} if side != "other" else {}
    return edits


def _applied(seat: Race, edits: dict[str, Any]) -> Race:
    implied: dict[str, Any] = {}
    if "member" in edits or edits.get("incumbent", seat["incumbent"]) != seat["incumbent"]:
        implied |= NO_RECORD
    if any(f"{side}_candidate" in edits and not seat[f"{side}_candidate"] for side in SIDES):
        implied["certain"] = ""
    if edits.get("holder") or edits.get("incumbent"):
        implied |= {"unknown_holder": False, "holder": seat["holder"] or edits.get("incumbent")}
    implied = {name: value for name, value in implied.items() if name not in seat["given"]}
    return seat | implied | edits | {"given": seat["given"] | set(edits)}


def _agreed(earlier: dict[str, Any], edits: dict[str, Any]) -> dict[str, Any]:
    for name, value in edits.items():
        if earlier.get(name, value) != value:
            template, remedy = "has another {name} than an earlier row, {value!r}.", "Give it in one row only."
            raise ForecastError("tickets_differ", template, remedy=remedy, name=name, value=earlier[name])
    return earlier | edits
