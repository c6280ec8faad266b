"""The public files that make up the archive: downloading, verifying and keeping them."""

import os
import shutil
import tomllib
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import pandas as pd

from forecast.errors import ForecastError
from historical_data.cache import cache_folder

ORIGIN = "https://raw.githubusercontent.com"
TIMEOUT = 20  # seconds without a byte
RETRIES = 2


class ArchiveUnavailable(ForecastError):
    """A source could not be had, or was not the file that is pinned."""


class Source(NamedTuple):
    publisher: str
    path: str
    sha256: str


SOURCES = {
    name: Source(**entry)
    for listing in sorted((Path(__file__).parent / "data").glob("*.toml"))
    for name, entry in tomllib.loads(listing.read_text(encoding="utf-8")).items()
}


def file_name(name: str) -> str:
    return SOURCES[name].path.rpartition("/")[2]


def fetch(name: str) -> Path:
    """The verified local copy of a source, downloaded if need be from FORECAST_MIRROR or else from GitHub."""
    import pooch

    source, base = SOURCES[name], (os.environ.get("FORECAST_MIRROR") or ORIGIN).rstrip("/")
    remote = base.startswith(("http://", "https://"))
    place = f"{base}/{quote(source.path) if remote else source.path}"
    pooch.get_logger().setLevel("ERROR")
    shelf = pooch.Pooch(
        _copy(name).parent,
        base_url="",
        registry={file_name(name): f"sha256:{source.sha256}"},
        urls={file_name(name): place},
        retry_if_failed=RETRIES if remote else 0,
    )
    shelf.path.mkdir(parents=True, exist_ok=True)
    try:
        return Path(shelf.fetch(file_name(name), downloader=_download if remote else _copy_from_folder))
    except OSError as problem:
        cause = _cause(problem)
    except ValueError:
        cause = "it was cut off or altered, since its checksum is wrong"
    raise ArchiveUnavailable(
        f"The archive's file {file_name(name)} could not be had from {base}: {cause}. "
        "Check the connection, or set FORECAST_MIRROR to a copy of the archive."
    )


def _download(url: str, target: str, shelf: Any) -> None:
    from pooch import HTTPDownloader
    from tqdm import tqdm

    with tqdm(desc=url.rpartition("/")[2], total=1, unit="B", unit_scale=True, leave=False, disable=None) as bar:
        HTTPDownloader(progressbar=False if bar.disable else bar, timeout=TIMEOUT, chunk_size=65536)(url, target, shelf)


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


def read(name: str, **options: Any) -> pd.DataFrame:
    """A source that is a CSV file."""
    return pd.read_csv(fetch(name), encoding="utf-8-sig", low_memory=False, **options)


def status() -> pd.DataFrame:
    """Each source, and whether its copy is `verified`, `missing` or `damaged`."""
    from pooch import file_hash

    def state(name: str) -> str:
        if not _copy(name).is_file():
            return "missing"
        return "verified" if file_hash(str(_copy(name))) == SOURCES[name].sha256 else "damaged"

    rows = [(name, file_name(name), source.publisher, state(name)) for name, source in SOURCES.items()]
    return pd.DataFrame(rows, columns=["source", "file", "publisher", "status"])
