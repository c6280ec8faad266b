"""What the package ships of the archive: a folder for each year through which it was made, found by listing.

A vintage has the seats, the electors, the past winners and the built-in models' fits as they stood after that year.
"""

from functools import cache
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"


@cache
def vintages() -> tuple[int, ...]:
    """The years that are shipped, oldest first."""
    return tuple(sorted(int(folder.name) for folder in DATA.iterdir() if folder.name.isdecimal()))


def vintage_before(cycle: int | None = None) -> int | None:
    """The latest shipped year before `cycle`, or of all. None if every one has seen that election."""
    return max((year for year in vintages() if cycle is None or year < cycle), default=None)


def shipped_file(name: str, before: int | None = None) -> Path:
    """A file of the latest vintage before that year. For a year that every vintage has seen, it is the oldest's."""
    return DATA / str(vintage_before(before) or vintages()[0]) / name
