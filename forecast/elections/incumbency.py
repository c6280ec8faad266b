"""What the nominees bring to a race: which of them holds the office, with what record, and what each has won before.

A race here is a row of the races table, with its seat's last known `member`, and `given`, the columns that its source
filled. A member is a row of a roster.
"""

from collections.abc import Collection, Sequence
from typing import Any

from forecast.elections.names import may_be, same_full_name, same_person
from forecast.elections.parties import PARTIES, SIDES
from forecast.elections.races import nominees, rivals
from forecast.elections.seats import NO_RECORD
from forecast.elections.winners import Careers

Row = dict[str, Any]


def sitting(race: Row, own: Sequence[Row], neighbours: Sequence[Row]) -> dict[str, Row]:
    """By side, the member who is a candidate, with the `name` that they run under.

    `own` are the members of the race's seat, and `neighbours` those of the districts that one may have moved from.
    """
    if "member" in race["given"] or (race["member"] and race["incumbent"] and not own):
        own = [{"member": race["member"], "holder": race["incumbent"] or race["holder"] or "OTHER", **NO_RECORD}]
    could_be = same_person if race["redrawn"] else same_full_name
    found = {}
    for side in PARTIES:
        # A member who is only a plausible nominee counts in part, by `incumbent_runs`.
        plausible = rivals(race, side) if race["incumbent_runs"] < 1 else []
        for name in (*plausible, *nominees(race, side)):
            matches = [member for member in own if may_be(name, member["member"])]
            if not matches and name not in plausible:
                matches = [member for member in neighbours if could_be(name, member["member"])]
            matches = [member for member in matches if _may_run_on(side, name, member, race, member in own)]
            if matches:
                found[side] = matches[0] | {"name": name}
    return found


def _may_run_on(side: str, name: str, member: Row, race: Row, own_seat: bool) -> bool:
    """A member has changed party only if their whole name is in their own seat's race, and not on their old side."""
    if member["holder"] in (side, "OTHER"):
        return True
    old_side = nominees(race, member["holder"]) if member["holder"] else []
    theirs = [same_full_name(candidate, member["member"]) for candidate in (name, *old_side)]
    return own_seat and theirs[0] and not any(theirs[1:])


def incumbency(race: Row, members: dict[str, Row], running: Collection[str] = ()) -> Row:
    """The race's incumbent and their record, from the `members` who are `sitting`.

    `running` has the names of the state's nominees, since a member who seeks another seat leaves their own.
    """
    side = race["incumbent"]
    if "incumbent" not in race["given"]:
        if members:
            side = next(iter(members)) if len(members) == 1 else ""
        elif side and (nominees(race, side) or any(same_full_name(race["member"], name) for name in running)):
            side = ""
    changes = {"incumbent": side}
    standing = [race["certain"]] if race["certain"] else PARTIES
    if race["redrawn"] and (members or all(nominees(race, party) for party in standing)):
        changes |= {"unknown_holder": False, "holder": side}
    if side in members:
        return changes | {"incumbent_name": members[side]["name"]} | {name: members[side][name] for name in NO_RECORD}
    if side and not nominees(race, side):
        return changes | {"incumbent_name": "" if "incumbent" in race["given"] else race["member"]}
    alone = nominees(race, side) if side else []
    return changes | NO_RECORD | {"incumbent_name": alone[0] if len(alone) == 1 else ""}


def experience(race: Row, careers: Careers, cycle: int) -> dict[str, int]:
    """For each side, the highest office that one of its candidates has won."""
    found = {}
    for side in SIDES:
        party = race[f"{side}_caucus"]
        levels = [careers.experience(name, race["state"], party, cycle) for name in nominees(race, side)]
        found[f"{side}_experience"] = max(levels, default=0)
    return found
