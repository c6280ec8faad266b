"""The one way to find the race that a row of any file, or a typed name, is about."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import pandas as pd

from forecast.elections.offices import GENERIC, OFFICES, Office, generic_id
from forecast.elections.races import Race
from forecast.elections.states import NATION


class Match(NamedTuple):
    """The races that fit what a row says.

    Where the row says too little, `lacks` names the part that would settle it. With neither a `race` nor a part that
    it `lacks`, there is no such race.
    """

    fitting: tuple[Race, ...] = ()
    lacks: Literal["", "office", "state", "district", "special"] = ""

    @property
    def race(self) -> Race | None:
        return self.fitting[0] if self.fitting and not self.lacks else None

    @property
    def race_id(self) -> str:
        """The race's id, or nothing."""
        return self.race["race_id"] if self.race else ""


class RaceIndex:
    """One election's races and its national House vote. A row may leave out what only one race fits.

    So an at-large seat needs no number, a state's only race needs no word on whether it is special, and a user's own
    office needs no state. Any other office with no state stands for its national vote, if it has one.

    The races need `race_id`, `office`, `state`, `district` and `special`, and are given back whole.

    Examples
    --------
    >>> seat = {"race_id": "2028-house-WY-1", "office": "house", "state": "WY", "district": 1, "special": False}
    >>> index = RaceIndex([seat], 2028)
    >>> index.find("house", "WY").race_id, index.find("house", "WY", 2).race_id, index.find("house").lacks
    ('2028-house-WY-1', '', 'state')
    """

    def __init__(self, races: pd.DataFrame | Iterable[Race], cycle: int, offices: Mapping[str, Office] = OFFICES):
        self.cycle, self.offices = cycle, offices
        rows = races.to_dict("records") if isinstance(races, pd.DataFrame) else races
        self.races: dict[str, Race] = {race["race_id"]: race for race in rows}
        generic = {"race_id": generic_id(cycle), "office": GENERIC, "state": "", "district": 0, "special": False}
        self.races.setdefault(generic_id(cycle), generic)
        self._by_lower_id = {race_id.lower(): race for race_id, race in self.races.items()}
        self._by_place: dict[str, dict[str, list[Race]]] = defaultdict(dict)
        for race in self.races.values():
            self._by_place[race["office"]].setdefault(race["state"].upper(), []).append(race)

    def with_id(self, text: str) -> Race | None:
        """The race with that id, in any letter case, with or without its year."""
        return self._by_lower_id.get(text.lower()) or self._by_lower_id.get(f"{self.cycle}-{text.lower()}")

    def find(self, office: str, state: str = "", district: float | None = 0, special: float | None = False) -> Match:
        """The race of that seat.

        A `district` of 0, None or NaN is not given. Where a state has a special election beside its regular one, a
        `special` of None or NaN leaves the choice open. A numbered seat has only one race, so there it is not read.
        """
        if not office:
            return Match(lacks="office")
        kind = self.offices.get(office, Office(office))
        races = self._in_state(office, state.upper())
        if races is None:
            return Match(lacks="state")

        number = 0 if district is None or pd.isna(district) else int(district)
        exact = [race for race in races if race["district"] == number]
        races = exact if exact or number or kind.electoral_college else races

        if not pd.isna(special) and (special or len(races) > 1):
            races = [race for race in races if race["district"] or race["special"] == bool(special)]

        for part in ("state", "district", "special"):
            if len({race[part] for race in races}) > 1:
                return Match(tuple(races), part)
        return Match(tuple(races))

    def statewide(self, state: str) -> Match:
        """The race of the whole state, whatever its office."""
        there = (race for by_state in self._by_place.values() for race in by_state.get(state.upper(), []))
        races = tuple(race for race in there if not race["district"])
        return Match(races, "office" if len(races) > 1 else "")

    def _in_state(self, office: str, state: str) -> list[Race] | None:
        """The office's races in that state, or None if a state is needed and not given."""
        by_state = self._by_place.get(office, {})
        if office == GENERIC:
            return by_state[""] if state in ("", NATION) else []
        kind = self.offices.get(office, Office(office))
        if kind.electoral_college:
            return by_state.get(state or NATION, [])
        if kind == OFFICES.get(office):
            return by_state.get(state, []) if state else None
        # A legislature's state may be named in only some of its files.
        if state:
            return by_state.get(state) or [race for race in by_state.get("", []) if race["district"]]
        return by_state.get("") or [race for races in by_state.values() for race in races]
