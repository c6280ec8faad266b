"""The race that a user means."""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from forecast.elections.offices import OFFICES, Office, race_id
from forecast.elections.states import NATION
from forecast.readers.cells import values


def match_race(
    name: str, ids: Mapping[str, str], cycle: int | None = None, offices: Mapping[str, Office] = OFFICES
) -> str | None:
    """The id that `name` stands for, among `ids` by their lower case. `cycle` is the year of a name with none.

    A lone special election needs no suffix, and `ME-2` is the House's seat if `ids` has it, or else another office's.
    A state alone stands for its statewide race, if it has only one.
    """
    name = name.strip()
    if (spelt := (name if re.match(r"\d{4}-", name) else f"{cycle}-{name}").lower()) in ids:
        return ids[spelt]
    for numbered in ("house", *offices):
        with suppress(ValueError):
            race = values.race(name, offices, numbered)
            year, district = int(np.nan_to_num(race.cycle, nan=cycle or 0)), int(np.nan_to_num(race.district))
            wanted = race_id(year, race.office, race.state, district, race.special == 1).lower()
            for spelt in (wanted, f"{wanted}-special", f"{wanted}-{NATION}".lower()):
                if spelt in ids:
                    return ids[spelt]
    with suppress(ValueError):
        place, number = values.seat(NATION if "popular vote" in name.lower() else name)
        statewide = [ids[spelt] for spelt in ids if re.fullmatch(rf"{cycle}-\w+-{place.lower()}(-special)?", spelt)]
        if len(statewide) == 1 and np.isnan(number):
            return statewide[0]
    return None
