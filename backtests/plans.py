"""Which forecasts a backtest makes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from forecast.elections.offices import OFFICES
from forecast.errors import ForecastError
from historical_data.archive import CYCLES

DEFAULT_CYCLES = tuple(cycle for cycle in CYCLES if cycle >= 2006)
DEFAULT_HORIZONS = (0, 7, 30, 60)
LONGEST_HORIZON = 365

Cycles = str | int | Iterable[int]
Horizons = str | int | Iterable[int]


@dataclass(frozen=True)
class Plan:
    cycles: tuple[int, ...]
    horizons: tuple[int, ...]
    offices: tuple[str, ...]
    draws: int
    seed: int


def plan(cycles: Cycles, horizons: Horizons, offices: Iterable[str], draws: int, seed: int) -> Plan:
    """`cycles` may be text such as `2006-2020`, `2018,2022` or `midterms`, and `horizons` such as `0,7,30`."""
    chosen = (offices,) if isinstance(offices, str) else tuple(offices)
    return Plan(_cycles(cycles), _horizons(horizons), chosen or tuple(OFFICES), draws, seed)


def _items(given: Cycles) -> list[str]:
    return [str(item).strip().lower() for item in (str(given).split(",") if isinstance(given, str | int) else given)]


def _cycles(given: Cycles) -> tuple[int, ...]:
    cycles: set[int] = set()
    for item in _items(given):
        span = re.fullmatch(r"(\d{4})(?:\s*-\s*(\d{4}))?", item)
        if item in ("all", "midterms"):
            found = [cycle for cycle in DEFAULT_CYCLES if item == "all" or cycle % 4 == 2]
        else:
            found = [year for year in range(int(span[1]), int(span[2] or span[1]) + 1) if year % 2 == 0] if span else []
        if not found or not set(found) <= set(CYCLES[1:]):
            raise ForecastError(
                f"The cycles {item!r} cannot be backtested. Give even years from {CYCLES[1]} to {CYCLES[-1]}, "
                "such as 2018,2022 or 2006-2020, or the word midterms."
            )
        cycles.update(found)
    if not cycles:
        raise ForecastError("No cycle was given. Name at least one.")
    return tuple(sorted(cycles))


def _horizons(given: Horizons) -> tuple[int, ...]:
    items = _items(given)
    if not items or not all(item.isdecimal() and int(item) <= LONGEST_HORIZON for item in items):
        raise ForecastError(
            f"The horizons {','.join(items)!r} cannot be used. "
            f"Give whole days before the election, from 0 to {LONGEST_HORIZON}, such as 0,7,30."
        )
    return tuple(sorted(set(map(int, items))))
