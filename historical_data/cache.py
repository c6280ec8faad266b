"""Results kept on disk between commands. Any number of processes may share the cache."""

import errno
import hashlib
import logging
import os
import pickle
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import scipy
from platformdirs import user_cache_path

from forecast.errors import ForecastError

T = TypeVar("T")
_PROJECT = Path(__file__).parent.parent


def cache_folder() -> Path:
    return Path(os.environ.get("FORECAST_CACHE") or user_cache_path("election-forecast")).expanduser()


def lookup(kind: str, key: str) -> Any:
    """The stored value, or None if there is none that can be read."""
    try:
        return pickle.loads((cache_folder() / kind / key).read_bytes())
    except Exception:  # a damaged pickle can raise anything, and the remedy is always to compute it again
        return None


def store(kind: str, key: str, value: T) -> T:
    """Stores the value, unless the cache is read-only. It appears whole or not at all."""
    folder = cache_folder() / kind
    if not writable(folder):
        return value
    try:
        with tempfile.TemporaryDirectory(dir=folder) as staging:
            Path(staging, key).write_bytes(pickle.dumps(value))
            Path(staging, key).replace(folder / key)
    except OSError as problem:
        refuse_if_full(problem)
        raise
    return value


def cached(kind: str, key: str, compute: Callable[[], T]) -> T:
    found = lookup(kind, key)
    return store(kind, key, compute()) if found is None else found


def writable(folder: Path) -> bool:
    """Makes a folder of the cache, and says whether files can be put in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as problem:
        refuse_if_full(problem)
        _say_read_only(cache_folder())
        return False
    return True


def refuse_if_full(problem: OSError) -> None:
    if problem.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        raise ForecastError(
            "cache_full",
            "There is no room left in the cache, {folder}.",
            remedy="Free some space there, or set FORECAST_CACHE to a folder on another disk.",
            folder=cache_folder(),
        ) from None


@cache
def _say_read_only(folder: Path) -> None:
    logging.getLogger(__name__).warning(
        f"The cache {folder} cannot be written to, so this work will not be kept. FORECAST_CACHE names another."
    )


@cache
def source_digest(*places: str) -> str:
    """A hash of these files and folders of this project, data included, and of the libraries' versions."""
    digest = hashlib.sha256(f"{np.__version__} {pd.__version__} {scipy.__version__}".encode())
    for path in (_PROJECT / place for place in places):
        # A path that does not exist is no folder, so it is read, and raises.
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if not file.is_dir() and file.parent.name != "__pycache__":
                digest.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()[:16]
