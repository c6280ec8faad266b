"""Which forecasts a backtest makes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from forecast.elections.history import History, years_in_words
from forecast.errors import ForecastError
from forecast.readers.arguments import office_names

DEFAULT_CYCLES = "all"
DEFAULT_HORIZONS = (0, 7, 30, 60)
# Race figures are exact at any number of draws. These give a chance of control to half a point.
DEFAULT_DRAWS = 10_000
LONGEST_HORIZON = 1461  # four years, the longest wait for a president or a governor

Cycles = str | int | Iterable[int]
Horizons = str | int | Iterable[int]


@dataclass(frozen=True)
class Plan:
    cycles: tuple[int, ...]
    horizons: tuple[int, ...]
    offices: tuple[str, ...]
    draws: int
    seed: int


def plan(cycles: Cycles, horizons: Horizons, offices: Iterable[str], draws: int, seed: int, history: History) -> Plan:
    """`cycles` may be text such as `2006-2020`, `2018,2022`, `midterms`, `odd` or `all`.

    Off years are had only by `odd` or by their own numbers. `horizons` may be text such as `0,7,30`.
    """
    chosen = office_names(offices, history.offices) or tuple(history.offices)
    return Plan(_cycles(cycles, history), _horizons(horizons), chosen, int(draws), int(seed))


def usual_cycles(history: History) -> tuple[int, ...]:
    """All but the first third of the elections, or the first four, which are kept for the first fit to learn from."""
    return history.main_years[min(max(len(history.main_years) // 3, 1), 4) :]


def _items(given: Cycles) -> list[str]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else str(given).split(",")
    return [str(item).strip().lower().removesuffix(".0") for item in items]


def _cycles(given: Cycles, history: History) -> tuple[int, ...]:
    first, *testable = history.cycles
    if not testable:
        raise ForecastError(
            "one_election",
            "The history has one election, {first}, and a backtest needs an earlier one to fit on.",
            remedy="Add another.",
            first=first,
        )
    cycles: set[int] = set()
    word = "midterms" if _years("midterms", history) else "all"
    for item in _items(given):
        if not (found := _years(item, history)):
            raise ForecastError(
                "bad_cycles",
                "The cycles {item!r} cannot be backtested.",
                remedy="Choose among {years}: give years, a range such as {first}-{last}, or the word {word}.",
                item=item,
                years=years_in_words(tuple(testable)),
                first=testable[0],
                last=testable[-1],
                word=word,
            )
        cycles.update(found)
    if not cycles:
        raise ForecastError("no_cycle", "No cycle was given.", remedy="Name at least one.")
    return tuple(sorted(cycles))


def _years(item: str, history: History) -> list[int]:
    """The history's years that a word, a year or a range stands for. None, if a range reaches outside it."""
    if item in ("all", "midterms"):
        return [cycle for cycle in usual_cycles(history) if item == "all" or cycle % 4 == 2]
    if item == "odd":
        return [cycle for cycle in history.cycles[1:] if cycle % 2]
    if not (span := re.fullmatch(r"(\d{4})(?:\s*-\s*(\d{4}))?", item)):
        return []
    start, end = int(span[1]), int(span[2] or span[1])
    inside = history.cycles[0] < start and end <= history.cycles[-1] + 1
    years = history.main_years if start < end else history.cycles
    return [cycle for cycle in years if inside and start <= cycle <= end]


def _horizons(given: Horizons) -> tuple[int, ...]:
    items = _items(given)
    if not items or not all(item.isdecimal() and int(item) <= LONGEST_HORIZON for item in items):
        raise ForecastError(
            "bad_horizons",
            "The horizons {horizons!r} cannot be used.",
            remedy="Give whole days before the election, from 0 to {longest_horizon}, such as 0,7,30.",
            horizons=",".join(items),
            longest_horizon=LONGEST_HORIZON,
        )
    return tuple(sorted(set(map(int, items))))
