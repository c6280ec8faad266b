"""What the nominees bring to their races: incumbency, experience and, for the president, home states."""

from collections import defaultdict
from typing import Any

from forecast.elections.names import listed, may_be, same_full_name, same_person
from forecast.elections.seats import NO_RECORD, Seats
from forecast.elections.tickets import home_of
from forecast.elections.winners import Careers
from forecast.readers.campaign.race_edits import Race

SIDES = ("DEM", "REP")


def with_careers(races: list[Race], seats: Seats) -> list[Race]:
    """The races with all that follows from their candidates' names. What the user gave, or the record has, is kept."""
    careers = Careers(seats.winners, seats.cycle, seats.offices)
    members: dict[tuple[str, str], list[Race]] = defaultdict(list)
    running: dict[str, list[str]] = defaultdict(list)
    for member in seats.members[["race_id", "office", "state", "member", "holder", *NO_RECORD]].to_dict("records"):
        members[member["office"], member["state"]].append(member)
    for race in races:
        if not race["open_nomination"] and not seats.offices[race["office"]].electoral_college:
            running[race["state"]] += [name for side in SIDES for name in _named(race, side)]

    found = []
    for race in races:
        renamed = [side for side in SIDES if race["inferred"] or f"{side.lower()}_candidate" in race["given"]]
        if seats.as_run and not renamed and not race["given"] & {"incumbent", "member"}:
            found.append(race)
            continue
        office = seats.offices[race["office"]]
        sitting = _sitting(race, members[race["office"], race["state"]], districts=office.districts)
        changes = _incumbency(race, sitting, [] if office.electoral_college else running[race["state"]])
        changes |= _home_state(race) if office.electoral_college else _experience(race, careers)
        kept = race["given"] - {"incumbent_name"} if renamed and not changes["incumbent"] else race["given"]
        found.append(race | {name: value for name, value in changes.items() if name not in kept})
    return found


def open_seat_notes(races: list[Race]) -> list[str]:
    """A note on the seats whose member is not the candidate that the user named for that party."""
    passed_over = [
        race["race_id"]
        for race in races
        if f"{race['holder'].lower()}_candidate" in race["given"] and "incumbent" not in race["given"]
        if race["member"] and not (race["incumbent"] or race["inferred"])
    ]
    note = (
        f"Taken as open seats, since your nominee is not the last known member: {', '.join(passed_over[:20])}"
        f"{' and more' * (len(passed_over) > 20)}. If a nominee now holds one, name them under last_known_member."
    )
    return [note] if passed_over else []


def _named(race: Race, side: str) -> list[str]:
    return listed(race[f"{side.lower()}_candidate"])


def _sitting(race: Race, members: list[Race], *, districts: bool) -> dict[str, Race]:
    """By side, the named candidate who holds this office. A district's may have moved from another of the state's."""
    own = [member for member in members if member["race_id"] == race["race_id"]]
    if "member" in race["given"] or (race["member"] and race["incumbent"] and not own):
        own = [{"member": race["member"], "holder": race["incumbent"] or race["holder"] or "OTHER", **NO_RECORD}]
    could_be = same_person if race["redrawn"] else same_full_name
    sitting = {}
    for side in SIDES:
        # A member who is only a plausible nominee counts in part, by `incumbent_runs`.
        rivals = listed(race[f"{side.lower()}_rivals"]) if race["incumbent_runs"] < 1 else []
        for name in (*rivals, *_named(race, side)):
            matches = [m for m in own if may_be(name, m["member"])]
            matches += [m for m in members if districts and name not in rivals and could_be(name, m["member"])]
            if matches := [member for member in matches if member["holder"] in (side, "OTHER")]:
                sitting[side] = matches[0] | {"name": name}
    return sitting


def _incumbency(race: Race, sitting: dict[str, Race], running: list[str]) -> dict[str, Any]:
    """`running` has the names of the state's nominees, since a member who seeks another seat leaves their own."""
    side = race["incumbent"]
    if "incumbent" not in race["given"]:
        if sitting:
            side = next(iter(sitting)) if len(sitting) == 1 else ""
        elif side and (_named(race, side) or any(same_full_name(race["member"], name) for name in running)):
            side = ""
    changes = {"incumbent": side}
    if race["redrawn"] and (sitting or all(_named(race, party) for party in SIDES)):
        changes |= {"unknown_holder": False, "holder": side}
    if side in sitting:
        return changes | {"incumbent_name": sitting[side]["name"]} | {name: sitting[side][name] for name in NO_RECORD}
    if side and not _named(race, side):
        return changes | {"incumbent_name": "" if "incumbent" in race["given"] else race["member"]}
    alone = _named(race, side) if side else []
    return changes | NO_RECORD | {"incumbent_name": alone[0] if len(alone) == 1 else ""}


def _experience(race: Race, careers: Careers) -> dict[str, int]:
    found = {}
    for side in ("dem", "rep"):
        levels = [careers.experience(name, race["state"], race[f"{side}_caucus"]) for name in _named(race, side)]
        found[f"{side}_experience"] = max(levels, default=0)
    return found


def _home_state(race: Race) -> dict[str, int]:
    """A state is nobody's home while the nomination is open."""
    dem, rep = (
        not race[f"{side}_rivals"] and home_of(race[f"{side}_candidate"]) == race["state"] for side in ("dem", "rep")
    )
    return {"home_state": dem - rep}
