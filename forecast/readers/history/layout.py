"""Which file of a history folder is which."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from forecast.errors import ForecastError

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".json")


@dataclass(frozen=True)
class Files:
    """One election's files."""

    cycle: int
    results: Path
    polls: tuple[Path, ...]
    races: Path | None
    covariates: Path | None
    settings: Path | None


def list_files(folder: Path) -> tuple[list[Files], list[str]]:
    """The folder's elections in order, and a note on whatever else is in it."""
    if not folder.is_dir():
        what = "is a file" if folder.exists() else "does not exist"
        raise ForecastError(f"{folder} {what}. A history is a folder with a subfolder for each year, such as 2026.")
    found, notes, unused = [], [], []
    for entry in _entries(folder):
        if not (entry.is_dir() and re.fullmatch(r"(19|20|21)\d\d", entry.name)):
            unused += [entry] * (entry.stem.lower() != "readme")
        elif results := _only(entry, "results", _TABLES):
            polls = tuple(file for file in _entries(entry) if file.name.lower().startswith("polls") and file.is_file())
            others = [_only(entry, name, _TABLES) for name in ("races", "covariates")]
            settings = _only(entry, "election", (".toml",))
            found.append(Files(int(entry.name), results, polls, others[0], others[1], settings))
            unused += [file for file in _entries(entry) if file not in (results, *polls, *others, settings)]
        else:
            notes.append(f"{entry} has no results.csv, so it is no finished election, and is left out.")
    if not found:
        raise ForecastError(
            f"{folder} has no finished election. Give the folder that has a subfolder for each year, "
            f"each with its results, as in {Path('history', '2026', 'results.csv')}."
        )
    if unused:
        names = ", ".join(str(path.relative_to(folder)) for path in unused)
        notes.append(f"These in {folder} are not read: {names}. A poll file's name must start with `polls`.")
    return found, notes


def folder_digest(folder: Path) -> str:
    """Changes with any file that is read, and with the name of any other, since the notes give those."""
    elections, notes = list_files(folder)
    digest = hashlib.sha256(repr((elections, notes)).encode())
    for files in elections:
        for path in filter(None, (files.results, *files.polls, files.races, files.covariates, files.settings)):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _entries(folder: Path) -> list[Path]:
    """All but what file managers and open spreadsheets leave behind."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$", "__", "Thumbs.db")))


def _only(folder: Path, stem: str, suffixes: tuple[str, ...]) -> Path | None:
    found = [file for file in _entries(folder) if file.stem.lower() == stem and file.suffix.lower() in suffixes]
    if len(found) > 1:
        raise ForecastError(f"{folder} has both {found[0].name} and {found[1].name}. Keep one.")
    return found[0] if found else None
