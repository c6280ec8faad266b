"""Who holds each seat once an election is over, and with what record.

A `Succession` is told of elections in order of date, and asked about one before it is told of it. It is asked with
the races alone, so nothing that it answers can rest on their results or on later ones.
"""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

import pandas as pd

from forecast.elections import electors
from forecast.elections.election import Election
from forecast.elections.incumbency import Row, experience, incumbency, sitting
from forecast.elections.laws import term_length
from forecast.elections.names import same_full_name, same_person
from forecast.elections.offices import OFFICES, Office, generic_id
from forecast.elections.parties import ALL_SIDES, PARTIES, SIGN
from forecast.elections.races import is_crowded, nominees
from forecast.elections.seats import BLANK_RACE, NO_RECORD
from forecast.elections.winners import Careers

PLACE = ("office", "state", "district")
DECIDED = {"unknown_holder": False, "undecided": "", "count_margin": math.nan, "count_reported": math.nan}
# A roster's columns after its place, as they are for a seat of which nothing is known.
BLANK_SEAT: Row = {
    **{"senate_class": 0, "seats": 1, "up_in": 0, "term": 0, "known_through": 0, "holder": "", "member": ""},
    **{"redrawn": False, "lean": math.nan, "rough_lean": False, "provisional": False, **NO_RECORD, **DECIDED},
}


class Succession:
    """The seats of a roster and the careers of a table of winners, which each election that it is told of moves on."""

    def __init__(
        self,
        roster: pd.DataFrame | None = None,
        winners: pd.DataFrame | None = None,
        offices: Mapping[str, Office] = OFFICES,
    ) -> None:
        self.offices = offices
        self.careers = Careers(pd.DataFrame() if winners is None else winners, offices)
        self._seats: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for seat in [] if roster is None else roster.fillna(BLANK_SEAT).to_dict("records"):
            self._in_state(seat).append(BLANK_SEAT | seat)

    def __iter__(self) -> Iterator[Row]:
        """The seats. A source may amend one between elections, for a change of party or a new map."""
        return (seat for seats in self._seats.values() for seat in seats)

    def roster(self) -> pd.DataFrame:
        """The table that `seats_up` reads."""
        table = pd.DataFrame(list(self), columns=[*PLACE, *BLANK_SEAT])
        return table.sort_values([*PLACE, "senate_class"], ascending=[False, True, True, True], ignore_index=True)

    def ask(self, cycle: int, race: Row, given: Row) -> Row:
        """The race with its holder, its incumbent and their record, and its nominees' experience.

        `given` has what the source knows of these and no earlier result shows, such as that a member was appointed.
        `incumbent_district` is the district that the incumbent was elected in, or 0.
        """
        seat = self._seat(cycle, race) or BLANK_SEAT
        race = {**BLANK_RACE, **race, "holder": seat["holder"], **given, "given": set(given)}
        members = sitting(race, [seat], self._neighbours(race))
        race |= incumbency(race, members) | experience(race, self.careers, cycle) | given
        return race | {"incumbent_district": members.get(race["incumbent"], {}).get("district", 0)}

    def tell(self, cycle: int, races: Sequence[Row], results: Mapping[str, Row], nation: float) -> None:
        """Seats the winners of races that were held together. One with no winner leaves its seat `undecided`.

        `results` are by race id, and `nation` is the national margin. A result may have the seat's `lean` in that same
        year's presidential vote, which is a better yardstick for a record than the race's.
        """
        seats = [self._entered(cycle, race) for race in races]
        # Members move between districts, so every winner is looked up before any is seated.
        changes = [
            self._after(cycle, seat, race, results.get(race["race_id"], {}), nation)
            for seat, race in zip(seats, races, strict=True)
        ]
        for seat, changed in zip(seats, changes, strict=True):
            seat |= changed
            if seat["member"]:
                self.careers.add(seat["office"], seat["member"], seat["state"], seat["holder"], cycle)
        self._drop_abolished(seats)

    def forget(self, name: str, race: Row) -> None:
        """Forgets the earlier winner who would be taken for this newcomer to the race."""
        self.careers.forget(name, race["state"])
        for seat in self._in_state(race):
            if seat["district"] == race["district"] and same_person(name, seat["member"]):
                seat["member"] = ""

    def _in_state(self, race: Row) -> list[Row]:
        return self._seats[race["office"], race["state"].casefold()]

    def _neighbours(self, race: Row) -> list[Row]:
        return self._in_state(race) if self.offices[race["office"]].districts else []

    def _seat(self, cycle: int, race: Row) -> Row | None:
        """The seat that the race fills. Of a state's two in the Senate, it is that of its class or its schedule."""
        there = [seat for seat in self._in_state(race) if seat["district"] == race["district"]]
        if race.get("senate_class"):
            return next((seat for seat in there if seat["senate_class"] == race["senate_class"]), None)

        def scheduled(seat: Row) -> bool:
            return (cycle - seat["up_in"]) % seat["term"] == 0

        def fit(seat: Row) -> tuple[bool, bool]:
            return scheduled(seat) != race["special"], seat["holder"] == race.get("holder")

        lone_senator = self.offices[race["office"]].staggered and len(there) == 1 and not race["district"]
        if lone_senator and not race["special"] and not scheduled(there[0]):
            return None
        return max(there, key=fit, default=None)

    def _entered(self, cycle: int, race: Row) -> Row:
        """The race's seat, added if it is new, and with its calendar brought up to date."""
        office = race["office"]
        if (seat := self._seat(cycle, race)) is None:
            seat = BLANK_SEAT | {name: race[name] for name in PLACE} | {"senate_class": race.get("senate_class", 0)}
            seat |= {"up_in": cycle, "term": term_length(office, race["state"], self.offices[office].term)}
            self._in_state(race).append(seat)
        if not race["special"]:
            # A user's own office keeps to no calendar but the one that its elections show.
            if office not in OFFICES and cycle > seat["up_in"]:
                seat["term"] = cycle - seat["up_in"]
            seat["up_in"] = cycle
        return seat

    def _after(self, cycle: int, seat: Row, race: Row, result: Row, nation: float) -> Row:
        """What the race changes in its seat."""
        changes = {name: race[name] for name in ("lean", "rough_lean", "seats")} | NO_RECORD | DECIDED
        changes |= {
            "known_through": cycle,
            "redrawn": False,
            "member": "",
            "provisional": result.get("provisional", False),
        }
        if result.get("winner"):
            return changes | self._winner(cycle, seat, race, result, nation)
        if race["certain"]:
            return changes | {"holder": race["certain"]}
        count = {
            "count_margin": result.get("margin", math.nan),
            "count_reported": result.get("reported", math.nan) / 100,
        }
        return changes | count | {"holder": "", "unknown_holder": True, "undecided": race["race_id"]}

    def _winner(self, cycle: int, seat: Row, race: Row, result: Row, nation: float) -> Row:
        """The winner, and the record that they take to the next election."""
        party, (side, name) = result["winner"], _elected(race, result)
        incumbent = race["incumbent_name"] or race.get("member") or seat["member"]
        unopposed_on_side = len(nominees(race, side)) <= 1
        if race["incumbent"] == side.upper() and (unopposed_on_side or same_person(name, incumbent)):
            name, before = name or incumbent, race
        else:  # two members may have met, or one may have run as a third candidate
            before = next((m for m in (seat, *self._neighbours(race)) if same_full_name(name, m["member"])), {})
        re_elected = bool(before) and not before["appointed"]
        returned = self.careers.in_office(race["office"], name, race["state"], party, cycle) is not None

        excess = result["margin"] - result.get("lean", race["lean"]) - nation
        # The sum of several candidates' votes is not one person's record.
        if math.isnan(excess) or race["certain"] or is_crowded(race):
            record = {key: (before or NO_RECORD)[key] for key in ("incumbent_excess", "incumbent_was")}
        else:
            record = {"incumbent_excess": excess, "incumbent_was": SIGN.get(race["incumbent"], 0)}
        return {"holder": party, "member": name, "first_term": not (re_elected or returned), **record}

    def _drop_abolished(self, filled: Sequence[Row]) -> None:
        """A whole chamber's races also say which districts are gone."""
        kept = set(map(id, filled))
        for office in {seat["office"] for seat in filled}:
            if sum(seat["seats"] for seat in filled if seat["office"] == office) == self.offices[office].size:
                for (of, _), seats in self._seats.items():
                    seats[:] = [seat for seat in seats if of != office or id(seat) in kept]


def _elected(race: Row, result: Row) -> tuple[str, str]:
    """The winner's side, and their name if it is known."""
    name = result.get("elected", "")
    names = {side: nominees(race, side) for side in ALL_SIDES}
    sides = [side for side in names if name in names[side]]
    if race["certain"] == result["winner"] and race["certain"] in PARTIES:
        sides.append(race["certain"].lower())
    sides += [side for side in names if race[f"{side}_caucus"] == result["winner"]]
    side = sides[0] if sides else "other"
    return side, name or (names[side][0] if len(names[side]) == 1 else "")


def after(election: Election, roster: pd.DataFrame | None = None, winners: pd.DataFrame | None = None) -> Succession:
    """The seats and the winners that stood before a finished election, as it leaves them."""
    succession, leans = Succession(roster, winners, election.offices), _state_leans(election)
    races = [race for race in election.races.to_dict("records") if race["office"] != electors.OFFICE]
    results = election.results.set_index("race_id").to_dict("index")
    for race in races:
        results.get(race["race_id"], {})["lean"] = _lean(race, leans)
    succession.tell(election.cycle, races, results, results.get(generic_id(election.cycle), {}).get("margin", math.nan))
    for seat in succession:
        seat["lean"] = _lean(seat, leans)
    return succession


def corrected(
    roster: pd.DataFrame, cycle: int, now: pd.DataFrame, was: pd.DataFrame | None, named: Container[str] = ()
) -> pd.DataFrame:
    """A roster that has seen another account of `cycle`, which left the seats as in `was`, and not as in `now`.

    Only the cells in which the two differ change, and none of a seat that has been filled again since. Where the other
    account is not at hand, a seat changes only if another party is found to have won it, or if its race is one of those
    `named` and is undecided; and a result may cease to be provisional.
    """

    def by_seat(table: pd.DataFrame | None) -> dict[tuple[object, ...], Row]:
        return {(*(seat[name] for name in PLACE), seat["senate_class"]): seat for seat in Succession(table)}

    seats, old = by_seat(roster), by_seat(was)
    for key, new in by_seat(now).items():
        abolished = key not in seats and (key in old or new["office"] in OFFICES)
        if new["known_through"] != cycle or abolished:
            continue
        seat = seats.setdefault(key, new)
        if seat["known_through"] > cycle:
            continue
        if key in old:
            seat |= {name: value for name, value in new.items() if not _same(value, old[key][name])}
        elif new["holder"] not in ("", seat["holder"]) or new["undecided"] in named:
            seat |= new
        elif new["holder"]:
            seat["provisional"] = new["provisional"]
    return pd.DataFrame(seats.values(), columns=[*PLACE, *BLANK_SEAT])


def _same(a: object, b: object) -> bool:
    return bool(a == b or (pd.isna(a) and pd.isna(b)))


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
