"""The archive is parsed in parts, each when it is first needed, and then kept in memory and in the cache.

A part is a function of the pinned sources and of its own arguments alone. So it is the same whatever was asked before.
"""

from collections.abc import Callable
from functools import lru_cache, wraps
from importlib.resources import files
from typing import Any, TypeVar, cast

from historical_data import cache

F = TypeVar("F", bound=Callable[..., Any])

# All that the parsed form depends on. The list of sources, with their checksums, is in `historical_data`.
_TABLES = sorted(str(file) for file in (files("forecast") / "data").iterdir() if file.name.endswith(".csv"))
PARSING = ("historical_data", "forecast/readers", "forecast/elections", *_TABLES)


def part(parse: F) -> F:
    """Marks a function as a part. It takes years and names, by position, and no caller may change what it gives."""

    @lru_cache(maxsize=64)
    def kept(place: str, *arguments: int | str) -> Any:
        """`place` keeps two caches' contents apart in memory."""
        return cache.cached(folder(), _key(parse, arguments), lambda: parse(*arguments))

    return cast(F, wraps(parse)(lambda *arguments: kept(str(cache.cache_folder()), *arguments)))


def is_cached(parse: Callable[..., Any], *arguments: int | str) -> bool:
    return (cache.cache_folder() / folder() / _key(parse, arguments)).is_file()


def folder() -> str:
    return f"parsed/{cache.source_digest(*PARSING)}"


def _key(parse: Callable[..., Any], arguments: tuple[int | str, ...]) -> str:
    return "-".join(map(str, (parse.__module__, parse.__name__, *arguments)))
