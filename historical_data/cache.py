"""Results kept on disk between commands. Any number of processes may share the cache."""

import hashlib
import os
import pickle
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from platformdirs import user_cache_path

T = TypeVar("T")


def cache_folder() -> Path:
    return Path(os.environ.get("FORECAST_CACHE") or user_cache_path("election-forecast")).expanduser()


def lookup(kind: str, key: str) -> Any:
    """The stored value, or None if there is none that can be read."""
    try:
        return pickle.loads((cache_folder() / kind / key).read_bytes())
    except Exception:  # a damaged pickle can raise anything, and the remedy is always to compute it again
        return None


def store(kind: str, key: str, value: T) -> T:
    """Stores the value. It appears whole or not at all."""
    folder = cache_folder() / kind
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        Path(staging, key).write_bytes(pickle.dumps(value))
        Path(staging, key).replace(folder / key)
    return value


def cached(kind: str, key: str, compute: Callable[[], T]) -> T:
    found = lookup(kind, key)
    return store(kind, key, compute()) if found is None else found


@cache
def source_digest(*places: str) -> str:
    """A hash of these files and folders of this project, and of the versions of the libraries that they use."""
    digest = hashlib.sha256(f"{np.__version__} {pd.__version__}".encode())
    for place in places:
        path = Path(__file__).parent.parent / place
        for file in [path] if path.is_file() else sorted([*path.rglob("*.py"), *path.rglob("*.toml")]):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
