"""Who holds each seat once an election is over, and with what record."""

import math
from collections import defaultdict
from typing import Any

import pandas as pd

from forecast.elections import electors
from forecast.elections.election import Election
from forecast.elections.names import same_person
from forecast.elections.offices import OFFICES, generic_id

Row = dict[str, Any]
SIGN = {"DEM": 1, "REP": -1}


def roster_after(roster: pd.DataFrame, election: Election, replaced: Election | None = None) -> pd.DataFrame:
    """The roster with the election's winners in their seats. A seat that it left undecided is not known since.

    If the roster has already seen this year, as `replaced`, only the seats that now have another winner change.
    """
    seats: dict[tuple[str, str, int], list[Row]] = defaultdict(list)
    for seat in roster.to_dict("records"):
        seats[_place(seat)].append(seat)
    results = election.results.set_index("race_id").to_dict("index")
    earlier = replaced.results.set_index("race_id")["winner"].to_dict() if replaced else {}
    leans = {} if replaced else _state_leans(election)
    nation = results.get(generic_id(election.cycle), {}).get("margin", math.nan)

    contested = []
    for race in election.races.to_dict("records"):
        result = results.get(race["race_id"], {"winner": ""})
        if election.offices[race["office"]].electoral_college:
            continue
        contested.append(seat := _seat_of(race, seats[_place(race)], election))
        if earlier.get(race["race_id"]) == result["winner"] or election.cycle + seat["term"] <= seat["known_through"]:
            continue
        seat |= {"lean": race["lean"], "rough_lean": race["rough_lean"], "seats": race["seats"]}
        if result["winner"]:
            # That year's own presidential vote is the better yardstick for a record, as it is in the archive.
            yardstick = _lean(seat, leans) + nation
            seat |= _member(seat, race, result, result["margin"] - yardstick)
            seat |= {"known_through": max(election.cycle, seat["known_through"]), "redrawn": False}
        else:
            seat["known_through"] = election.cycle - 1

    rows = [seat | {"lean": _lean(seat, leans)} for there in seats.values() for seat in there]
    # A whole chamber's races also say which districts are gone.
    up = election.races.groupby("office")["seats"].sum()
    whole = {office for office, total in up.items() if total == election.offices[office].size and not replaced}
    standing = set(map(_place, contested))
    return pd.DataFrame([seat for seat in rows if seat["office"] not in whole or _place(seat) in standing])


def _place(seat: Row) -> tuple[str, str, int]:
    return seat["office"], seat["state"].casefold(), seat["district"]


def _seat_of(race: Row, there: list[Row], election: Election) -> Row:
    """The roster's row for the race, which is added to `there` if it is new. A state has two Senate seats."""
    cycle, term = election.cycle, election.offices[race["office"]].term

    def fit(seat: Row) -> tuple[bool, ...]:
        scheduled = (cycle - seat["up_in"]) % seat["term"] == 0
        same_class = seat.get("senate_class") == race.get("senate_class", -1)
        return same_class, scheduled != race["special"], seat["holder"] == race["holder"]

    seat = max(there, key=fit, default=None)
    shares_its_place = election.offices[race["office"]].staggered and len(there) == 1 and not race["special"]
    if seat is None or (shares_its_place and (cycle - seat["up_in"]) % seat["term"]):
        seat = {name: race[name] for name in ("office", "state", "district", "holder", "lean")}
        there.append(seat := seat | {"member": "", "up_in": cycle, "term": term, "known_through": cycle - 1})
    if not race["special"] and cycle > seat["known_through"]:
        # A user's own office keeps to no calendar but the one that its elections show.
        if race["office"] not in OFFICES and cycle > seat["up_in"]:
            seat["term"] = cycle - seat["up_in"]
        seat["up_in"] = cycle
    return seat


def _member(seat: Row, race: Row, result: Row, excess: float) -> Row:
    """The winner, and the record that they take to the next election."""
    sides = [side for side in ("dem", "rep", "other") if race[f"{side}_caucus"] == result["winner"]]
    side = (race["certain"] or sides[0]).lower() if sides else "other"
    nominee = race[f"{side}_candidate"]
    name = result.get("elected") or ("" if ";" in nominee else nominee)
    stays = race["incumbent"] == side.upper() and (";" not in nominee or same_person(name, seat["member"]))
    one_each = ";" not in race["dem_candidate"] + race["rep_candidate"]
    if one_each and not math.isnan(excess):
        record = excess, SIGN.get(race["incumbent"], 0)
    else:
        record = (race["incumbent_excess"], race["incumbent_was"]) if stays else (math.nan, 0)
    return {
        "holder": result["winner"],
        "member": name or (race.get("member") or seat["member"] if stays else ""),
        "first_term": not stays or race["appointed"],
        "appointed": False,
        "incumbent_excess": record[0],
        "incumbent_was": record[1],
    }


def _state_leans(election: Election) -> dict[str, tuple[float, float]]:
    """Each state's lean before and after the election's presidential vote, if it had one."""
    races = election.races[election.races["office"] == electors.OFFICE].reset_index(drop=True)
    if races.empty:
        return {}
    states = races.assign(after=electors.places_after(election)["lean"])[races["district"] == 0]
    return {state.state: (state.lean, state.after) for state in states.itertuples()}


def _lean(seat: Row, leans: dict[str, tuple[float, float]]) -> float:
    """A district is taken to move with its state. The leans of a user's own office are the user's to give."""
    if seat["office"] not in OFFICES or seat["state"] not in leans:
        return seat["lean"]
    before, after = leans[seat["state"]]
    return seat["lean"] + after - before if seat["district"] or after == before else after
