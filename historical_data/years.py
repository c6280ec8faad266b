"""The archive's years, which are known without any download."""

import tomllib
from pathlib import Path

ELECTIONS = Path(__file__).parent / "data" / "elections"

_SPAN = tomllib.loads((ELECTIONS / "pinned.toml").read_text(encoding="utf-8"))
EARLY = tuple(range(_SPAN["first_national_vote"], _SPAN["first"], 2))  # national votes and polls only
PINNED = tuple(range(_SPAN["first"], _SPAN["last"] + 1))


def folders() -> dict[int, Path]:
    """By year, the finished elections that the package holds as history folders."""
    return {int(results.parent.name): results.parent for results in sorted(ELECTIONS.glob("*/results.*"))}


def years() -> tuple[int, ...]:
    """Every year with races. An odd one has only governors'."""
    return (*PINNED, *folders())
