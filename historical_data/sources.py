"""The public files that make up the archive: downloading, verifying and keeping them."""

import datetime as dt
import os
import shutil
import tempfile
import time
import tomllib
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

from forecast.errors import ForecastError
from historical_data.cache import cache_folder, refuse_if_full, writable

ORIGIN = "https://raw.githubusercontent.com"
TIMEOUT = 20  # seconds without a byte
RETRIES = 2
LONGEST_WAIT = 120  # seconds, for a server that asks for one


class ArchiveUnavailable(ForecastError):
    """A source could not be had, or was not the file that is pinned."""


class _BusyError(Exception):
    """The server asks for a longer wait than a user would sit through."""


class PinnedFile(NamedTuple):
    """A pinned file. One with a `layout` is read by that layout's adapter, for its `cycle`, with no code of its own.

    `saved` is the day on which a file whose figures carry no date was made.
    """

    publisher: str
    path: str
    sha256: str
    layout: str = ""
    cycle: int = 0
    saved: dt.date | None = None


SOURCES = {
    name: PinnedFile(**entry)
    for listing in sorted((Path(__file__).parent / "data").glob("*.toml"))
    for name, entry in tomllib.loads(listing.read_text(encoding="utf-8")).items()
}


def in_layout(layout: str, cycle: int | None = None) -> dict[str, PinnedFile]:
    """The sources of that layout, of one election or of all."""
    return {name: s for name, s in SOURCES.items() if s.layout == layout and cycle in (None, s.cycle)}


def file_name(name: str) -> str:
    return SOURCES[name].path.rpartition("/")[2]


def fetch(name: str) -> Path:
    """The verified local copy of a source, downloaded if need be from FORECAST_MIRROR or else from GitHub."""
    import pooch

    source, base = SOURCES[name], (os.environ.get("FORECAST_MIRROR") or ORIGIN).rstrip("/")
    remote = base.startswith(("http://", "https://"))
    place = f"{base}/{quote(source.path) if remote else source.path}"
    pooch.get_logger().setLevel("ERROR")
    folder = _copy(name).parent
    if _state(name) == "verified":
        return _copy(name)
    shelf = pooch.Pooch(
        folder if writable(folder) else Path(_spare_folder().name, folder.name),
        base_url="",
        registry={file_name(name): f"sha256:{source.sha256}"},
        urls={file_name(name): place},
        retry_if_failed=RETRIES if remote else 0,
    )
    try:
        return Path(
            shelf.fetch(
                file_name(name), downloader=partial(_download, not_before=[0.0]) if remote else _copy_from_folder
            )
        )
    except OSError as problem:
        refuse_if_full(problem)
        cause = _cause(problem)
    except _BusyError as busy:
        cause = f"the server asks for a wait of {busy} seconds, and the limit is {LONGEST_WAIT}"
    except ValueError:
        cause = "it was cut off or altered, since its checksum is wrong"
    raise ArchiveUnavailable(
        f"The archive's file {file_name(name)} could not be had from {base}: {cause}. "
        "Check the connection, or set FORECAST_MIRROR to a copy of the archive."
    )


@cache
def _spare_folder() -> tempfile.TemporaryDirectory[str]:
    """Holds the downloads until the process ends, where the cache is read-only."""
    return tempfile.TemporaryDirectory(prefix="election-forecast-")


def _download(url: str, target: str, shelf: Any, *, not_before: list[float]) -> None:
    """One attempt. `not_before` carries a server's Retry-After on to the next."""
    from pooch import HTTPDownloader
    from requests import HTTPError
    from tqdm import tqdm

    time.sleep(max(not_before[-1] - time.monotonic(), 0))
    with tqdm(desc=url.rpartition("/")[2], total=1, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        download = HTTPDownloader(progressbar=False if bar.disable else bar, timeout=TIMEOUT, chunk_size=65536)
        try:
            download(url, target, shelf)
        except HTTPError as refusal:
            if (wait := _wait_asked(refusal.response)) > LONGEST_WAIT:
                raise _BusyError(round(wait)) from None
            not_before.append(time.monotonic() + wait)
            raise


def _wait_asked(response: Any) -> float:
    """Retry-After in seconds, whether it is given so or as a date."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0.0


def _copy_from_folder(path: str, target: str, shelf: Any) -> None:
    shutil.copyfile(Path(path.removeprefix("file://")).expanduser(), target)


def _cause(problem: OSError) -> str:
    from requests import exceptions

    if isinstance(problem, exceptions.HTTPError) and problem.response is not None:
        return f"the server answered {problem.response.status_code}"
    if isinstance(problem, exceptions.RequestException):
        return "the connection failed, timed out or was cut off"
    return (problem.strerror or str(problem)).lower()


def _copy(name: str) -> Path:
    return cache_folder() / "sources" / SOURCES[name].sha256[:16] / file_name(name)


def _state(name: str) -> str:
    from pooch import file_hash

    if not os.access(_copy(name), os.R_OK):
        return "missing"
    return "verified" if file_hash(str(_copy(name))) == SOURCES[name].sha256 else "damaged"


def read(name: str, **options: Any) -> pd.DataFrame:
    """A source that is a CSV file."""
    return pd.read_csv(fetch(name), encoding="utf-8-sig", low_memory=False, **options)


def status() -> pd.DataFrame:
    """Each source, and whether its copy is `verified`, `missing` or `damaged`.

    Examples
    --------
    >>> list(status().columns)
    ['source', 'file', 'publisher', 'status']
    """
    rows = [(name, file_name(name), source.publisher, _state(name)) for name, source in SOURCES.items()]
    return pd.DataFrame(rows, columns=["source", "file", "publisher", "status"])
