"""What the nominees bring to their races: incumbency, experience and, for the president, home states."""

from collections import defaultdict

from forecast.elections.incumbency import experience, incumbency, sitting
from forecast.elections.names import same_full_name
from forecast.elections.parties import PARTIES, SIDES
from forecast.elections.races import Race, nominees, rivals
from forecast.elections.seats import NO_RECORD, Seats
from forecast.elections.tickets import home_of
from forecast.elections.winners import Careers
from forecast.notes import Note, RaceId


def with_careers(races: list[Race], seats: Seats) -> list[Race]:
    """The races with all that follows from their candidates' names. What the user gave, or the record has, is kept."""
    careers = Careers(seats.winners, seats.offices)
    members: dict[tuple[str, str], list[Race]] = defaultdict(list)
    running: dict[str, list[str]] = defaultdict(list)
    for member in seats.members[["race_id", "office", "state", "member", "holder", *NO_RECORD]].to_dict("records"):
        members[member["office"], member["state"]].append(member)
    for race in races:
        if not race["open_nomination"] and not seats.offices[race["office"]].electoral_college:
            running[race["state"]] += [name for side in PARTIES for name in nominees(race, side)]

    found = []
    for race in races:
        renamed = [side for side in PARTIES if race["inferred"] or f"{side.lower()}_candidate" in race["given"]]
        if seats.as_run and not renamed and not race["given"] & {"incumbent", "member"}:
            found.append(race)
            continue
        office = seats.offices[race["office"]]
        in_state = members[race["office"], race["state"]]
        own = [member for member in in_state if member["race_id"] == race["race_id"]]
        candidates = sitting(race, own, in_state if office.districts else [])
        changes = incumbency(race, candidates, [] if office.electoral_college else running[race["state"]])
        changes |= _home_state(race) if office.electoral_college else experience(race, careers, seats.cycle)
        kept = race["given"] - {"incumbent_name"} if renamed and not changes["incumbent"] else race["given"]
        found.append(race | {name: value for name, value in changes.items() if name not in kept})
    return found


def with_fading(races: list[Race], before: list[Race], seats: Seats) -> list[Race]:
    """The races with each member's chance of running brought back, as far as the matchup that cut it has faded.

    That matchup either leaves the member out of their own race, or has them in another. `before` has the races as
    they were before `with_careers`.
    """
    fading: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for race in races:
        for side in PARTIES:
            if (faded := race.get(f"{side.lower()}_faded")) and not seats.offices[race["office"]].electoral_college:
                fading[race["state"]] += [(name, faded) for name in nominees(race, side)]

    found = []
    for race, earlier in zip(races, before, strict=True):
        side = earlier["incumbent"]
        if side and race["incumbent"] in (side, "") and not seats.offices[race["office"]].electoral_college:
            race = _with_member_back(race, earlier, fading[race["state"]])
        if max(race.get("dem_faded", 0), race.get("rep_faded", 0)) > 0.5:
            race = race | {"open_nomination": True}
        found.append(race)
    return found


def _with_member_back(race: Race, earlier: Race, fading: list[tuple[str, float]]) -> Race:
    side, member = earlier["incumbent"].lower(), race["member"]
    runs = race["incumbent_runs"] if race["incumbent"] else 0.0
    if nominees(race, side):
        faded = race.get(f"{side}_faded", 0)
    else:
        faded = min((faded for name, faded in fading if same_full_name(member, name)), default=0)
    if not faded or runs == 1 or "incumbent" in race["given"]:
        return race
    if not race["incumbent"]:
        race = race | {name: earlier[name] for name in ("incumbent", "holder", *NO_RECORD)} | {"incumbent_name": member}
        if nominees(race, side):
            race[f"{side}_rivals"] = "; ".join(filter(None, [*rivals(race, side), member]))
    return race | {"incumbent_runs": runs + faded * (1 - runs), "open_nomination": True}


def open_seat_notes(races: list[Race]) -> list[Note]:
    """A note on the seats whose member is not the candidate that the user named for that party."""
    passed_over = [
        RaceId(race["race_id"])
        for race in races
        if f"{race['holder'].lower()}_candidate" in race["given"] and "incumbent" not in race["given"]
        if race["member"] and not (race["incumbent"] or race["inferred"])
    ]
    note = Note(
        "open_seats",
        "Taken as open seats, since your nominee is not the last known member: {races:20}.",
        remedy="If a nominee now holds one, name them under last_known_member.",
        races=passed_over,
    )
    return [note] if passed_over else []


def switch_notes(races: list[Race], seats: Seats) -> list[Note]:
    """A note on the members whom the user names for the other party, as two swapped columns would."""
    members = seats.members[seats.members["holder"].isin(PARTIES)]
    party = dict(zip(zip(members["race_id"], members["member"], strict=True), members["holder"], strict=True))
    switched = [
        RaceId(race["race_id"])
        for race in races
        if (old := party.get((race["race_id"], race["member"])))
        for side in PARTIES
        if side != old and f"{side.lower()}_candidate" in race["given"] and race[f"{side.lower()}_caucus"] != old
        if any(same_full_name(name, race["member"]) for name in nominees(race, side))
    ]
    note = Note(
        "changed_party",
        "The sitting member is named for the other party, and is taken to have changed sides: {races:20}.",
        remedy="If not, swap dem_candidate and rep_candidate.",
        races=switched,
    )
    return [note] if switched else []


def _home_state(race: Race) -> dict[str, int]:
    """A state is nobody's home while the nomination is open."""
    dem, rep = (not race[f"{side}_rivals"] and home_of(race[f"{side}_candidate"]) == race["state"] for side in SIDES)
    return {"home_state": dem - rep}
