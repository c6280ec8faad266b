"""Which file of a history folder is which."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import NO_HINTS, Hints

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods", ".json")


@dataclass(frozen=True)
class Files:
    """One election's files."""

    cycle: int
    results: Path | None
    polls: tuple[Source, ...]
    races: Path | None
    covariates: Path | None
    settings: Path | None
    hints: Hints = field(default=NO_HINTS, repr=False)


def list_files(folder: Path, known: Collection[int] = ()) -> tuple[list[Files], list[Note]]:
    """The folder's elections in order, and notes on whatever else is in it. The `known` years need no results."""
    if not folder.is_dir():
        remedy = "A history is a folder with a subfolder for each year, such as 2026."
        problem = "{folder} is a file." if folder.exists() else "{folder} does not exist."
        raise ForecastError("no_history_folder", problem, remedy=remedy, folder=folder)
    found, notes, unused = [], [], []
    for entry in _entries(folder):
        if not _is_year(entry):
            if entry.stem.lower() != "readme":
                unused.append(entry)
            continue
        _check_inside(folder, entry)
        results, races, covariates = (_only(entry, name, _TABLES) for name in ("results", "races", "covariates"))
        polls = tuple(file for file in _entries(entry) if file.name.lower().startswith("polls") and file.is_file())
        settings = _only(entry, "election", (".toml",))
        _check_inside(folder, results, *polls, races, covariates, settings)
        if results or (int(entry.name) in known and (polls or races or covariates)):
            found.append(Files(int(entry.name), results, polls, races, covariates, settings))
            unused += [file for file in _entries(entry) if file not in (results, *polls, races, covariates, settings)]
        else:
            unfinished = "{folder} has no results.csv, so it is no finished election, and is left out."
            notes.append(Note("unfinished_year", unfinished, folder=entry))
    if not found:
        remedy = "Give the folder that has a subfolder for each year, each with its results, as in {example}."
        example = Path("history", "2026", "results.csv")
        problem = "{folder} has no finished election."
        raise ForecastError("empty_history", problem, remedy=remedy, folder=folder, example=example)
    if unused:
        names = [str(path.relative_to(folder)) for path in unused]
        remedy = "A poll file's name must start with `polls`."
        notes.append(
            Note("unread_files", "These in {folder} are not read: {names}.", remedy=remedy, folder=folder, names=names)
        )
    return found, notes


def folder_digest(folder: Path, known: Collection[int] = ()) -> str:
    """Changes with any file that is read, and with the name of any other, since the notes give those."""
    elections, notes = list_files(folder, known)
    digest = hashlib.sha256(repr((elections, notes)).encode())
    for files in elections:
        for path in (files.results, *files.polls, files.races, files.covariates, files.settings):
            if isinstance(path, Path):
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _check_inside(folder: Path, *paths: Path | None) -> None:
    """A folder that someone sends must not make the product read, and quote, the user's other files."""
    for path in paths:
        if path and not path.resolve().is_relative_to(folder.resolve()):
            problem = "{path} is a link to a place outside {folder}, which is not followed."
            raise ForecastError("link_outside", problem, remedy="Put a copy there instead.", path=path, folder=folder)


def _is_year(entry: Path) -> bool:
    return entry.is_dir() and bool(re.fullmatch(r"(19|20|21)\d\d", entry.name))


def _entries(folder: Path) -> list[Path]:
    """All but what file managers and open spreadsheets leave behind."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$", "__", "Thumbs.db")))


def _only(folder: Path, stem: str, suffixes: tuple[str, ...]) -> Path | None:
    found = [file for file in _entries(folder) if file.stem.lower() == stem and file.suffix.lower() in suffixes]
    if len(found) > 1:
        names = [file.name for file in found[:2]]
        raise ForecastError(
            "two_files", "{folder} has both {names:and}.", remedy="Keep one.", folder=folder, names=names
        )
    return found[0] if found else None
