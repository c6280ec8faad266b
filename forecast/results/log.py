"""A log of what was published: a saved forecast for each day, in a folder named by its date.

A day's folder is written aside and moved in whole. One that it replaces is first moved to `replaced/`, and stands for
the day until the new one is in. Every step is one rename, so neither a killed run nor two at once can break the log.
"""

import datetime as dt
import errno
import re
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import pandas as pd

from forecast.errors import ForecastError
from forecast.folders import write_files
from forecast.results import saved
from forecast.results.loading import opened, published
from forecast.results.prediction import Forecast
from forecast.results.timeline import Timeline

REPLACED = "replaced"
_DAY = r"\d{4}-\d\d-\d\d"


def add_to_log(forecast: Forecast, log: str | Path, files: Mapping[str, str | bytes] | None = None) -> Path:
    """Saves a forecast as its day's figure, and gives that day's folder. An earlier run of the day is kept.

    Parameters
    ----------
    forecast : it may have returns, but no what-ifs.
    log : the log's folder, which holds one election.
    files : anything else to keep with it, such as the page, by file name.

    Examples
    --------
    >>> import forecast
    >>> add_to_log(forecast.run(cycle=2028, as_of="2028-10-01", offices="senate", draws=2000), "log").name
    '2028-10-01'
    """
    log = Path(log)
    check_fits(forecast, log)
    day = log / forecast.snapshot.as_of.isoformat()
    log.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=log, prefix=".writing-") as staging:
        new = Path(staging, day.name)
        write_files(new, {**(files or {}), **saved.saved_files(forecast)}, writer="log")
        while not _moved(new, day):
            (log / REPLACED).mkdir(exist_ok=True)
            run = 1 + max((run for name, run, _ in _replaced(log) if name == day.name), default=0)
            with suppress(FileNotFoundError):  # another run has just moved it
                _moved(day, log / REPLACED / f"{day.name}.{run}")
    return day


def check_fits(forecast: Forecast, log: Path) -> None:
    """Raises ForecastError if the forecast does not belong in the log."""
    snapshot = forecast.snapshot
    if "what_if" in forecast.marks:
        raise ForecastError("what_if_in_log", "A what-if is no day's forecast.", remedy="Leave out --log.")
    if log.is_file():
        raise ForecastError("not_a_log", "{log} is a file.", remedy="Give --log a folder.", log=log)
    day = log / snapshot.as_of.isoformat()
    with suppress(FileNotFoundError):
        if day.is_file() or ("saved" not in (names := [entry.name for entry in day.iterdir()]) and names):
            raise ForecastError("not_a_log", "{day} is no saved forecast.", remedy="Move it away.", day=day)
    # This day's own folder is not looked at, since another run may be moving it.
    if others := [folder for date, folder in logged_days(log).items() if date != snapshot.as_of]:
        with opened(others[0]) as head:
            cycle, simulated = head["cycle"], head["simulated"]
        if (cycle, simulated) != (snapshot.cycle, snapshot.simulated):
            kind = "simulated election" if simulated else "election"
            problem, remedy = "{log} is the log of the {election} of {cycle}.", "Give each election its own log."
            raise ForecastError("other_log", problem, remedy=remedy, log=log, election=kind, cycle=cycle)


def logged_days(log: Path) -> dict[dt.date, Path]:
    """The folder that has each day's figure, in order. One that has lost files is listed, and refused when read."""
    current = {day.name: day for day in log.glob("*") if _is_date(day.name) and (day / saved.HEAD).parent.is_dir()}
    days = {name: folder for name, _, folder in _replaced(log)} | current
    return {dt.date.fromisoformat(name): days[name] for name in sorted(days)}


def read_log(log: str | Path) -> Timeline:
    """The `races` and `chambers` that were published on each day of a log, before any returns. It runs no model.

    Parameters
    ----------
    log : a folder that `forecast run --log` or `add_to_log` wrote.

    Examples
    --------
    >>> import forecast
    >>> day = add_to_log(forecast.run(cycle=2028, as_of="2028-10-01", offices="senate", draws=2000), "log")
    >>> len(read_log("log").chambers)
    1
    """
    if not (days := logged_days(Path(log))):
        remedy = "Give a folder that `forecast run --log` or `--out` wrote."
        raise ForecastError("not_a_log", "{log} has no saved forecast.", remedy=remedy, log=Path(log))
    return Timeline(figures(days.values(), saved.RACES), figures(days.values(), saved.CHAMBERS))


def figures(folders: Iterable[Path], name: str) -> pd.DataFrame:
    """One published table of each of these saved forecasts, stacked, with its `date`."""
    # A DataFrame for each day would take most of the time.
    stacked: dict[str, list] = {}
    rows = 0
    for folder in folders:
        day, columns = published(folder, name)
        length = len(columns["office"])
        columns["date"] = [day] * length
        for column in columns | stacked:
            stacked.setdefault(column, [None] * rows).extend(columns.get(column, [None] * length))
        rows += length
    table = pd.DataFrame(stacked)
    blank = [column for column in table.select_dtypes("object", exclude="str") if table[column].isna().all()]
    return table.astype(dict.fromkeys(blank, float)).assign(date=pd.to_datetime(table["date"]))


def _is_date(name: str) -> bool:
    try:
        return dt.date.fromisoformat(name).isoformat() == name
    except ValueError:
        return False


def _replaced(log: Path) -> list[tuple[str, int, Path]]:
    """Each replaced run's day, number and folder, in order."""
    found = ((re.fullmatch(rf"({_DAY})\.(\d+)", folder.name), folder) for folder in (log / REPLACED).glob("*"))
    return sorted((match[1], int(match[2]), folder) for match, folder in found if match)


def _moved(folder: Path, target: Path) -> bool:
    """False if the target is taken."""
    try:
        folder.rename(target)
    except OSError as problem:
        if problem.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        return False
    return True
