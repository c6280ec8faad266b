"""The race that a user means."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from forecast.elections.offices import race_id
from forecast.readers.cells import values


def match_race(name: str, ids: Mapping[str, str], cycle: int) -> str | None:
    """The id that `name` stands for, among `ids` by their lower case. A lone special election needs no suffix."""
    wanted = f"{cycle}-{name.strip().removeprefix(f'{cycle}-')}"
    with suppress(ValueError):
        if (race := values.race(name)).state:
            year, district = int(np.nan_to_num(race.cycle, nan=cycle)), int(np.nan_to_num(race.district))
            wanted = race_id(year, race.office, race.state, district, race.special == 1)
    return ids.get(wanted.lower()) or ids.get(f"{wanted}-special".lower())
