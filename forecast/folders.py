"""Writing files in a user's folder: all of them or none, and never over their own work.

A manifest in the folder has the checksum of each file that each command wrote there. A command may replace or remove
only what it finds there under its own name, unchanged.
"""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from forecast.errors import ForecastError

MANIFEST = ".forecast-files.json"
# By command and file, the checksums that the file may have. It has two only while it is being replaced.
Manifest = dict[str, dict[str, list[str]]]
_READ_FROM_HISTORY = ("polls", "races", "covariates")


def write_files(
    folder: Path, files: Mapping[str, str | bytes], *, writer: str, overwrite: bool = False, inputs: Iterable[Path] = ()
) -> None:
    """Writes the files, and removes those that `writer` left earlier and no longer writes. `inputs` are kept always."""
    contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    sources = [source for source in inputs if source.exists()]
    try:
        manifest = _manifest(folder)
        own = [name for name, sums in manifest.get(writer, {}).items() if _is_unchanged(folder, name, sums)]
        _check_targets([folder / name for name in contents], sources)
        if not overwrite:
            _check_nothing_lost(folder, [name for name in contents if name not in own], writer)
        stale = [name for name in own if name not in contents and not _is_among(folder / name, sources)]
        _replace(folder, contents, stale, manifest, writer)
    except OSError as problem:
        raise ForecastError(
            "cannot_write",
            "Nothing could be written in {folder}: {cause}.",
            remedy="Choose another place.",
            folder=folder,
            cause=problem.strerror or problem,
        ) from None


def _manifest(folder: Path) -> Manifest:
    """One that is missing or damaged vouches for no file."""
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
        return {writer: {name: list(sums) for name, sums in files.items()} for writer, files in stored.items()}
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return {}


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_unchanged(folder: Path, name: str, sums: list[str]) -> bool:
    # A folder may come from someone else, so its manifest has no say over a file outside it.
    path = folder / name
    inside = not path.is_symlink() and path.resolve().is_relative_to(folder.resolve())
    return inside and path.is_file() and _checksum(path.read_bytes()) in sums


def _is_among(path: Path, sources: list[Path]) -> bool:
    return path.exists() and any(path.samefile(source) for source in sources)


def _check_targets(targets: list[Path], sources: list[Path]) -> None:
    remedy = "Choose another place with --out."
    for target in targets:
        if target.is_dir():
            raise ForecastError("out_is_folder", "{target} is a folder.", remedy=remedy, target=target)
        if _is_among(target, sources):
            problem = "{target} is one of the inputs, and would be overwritten."
            raise ForecastError("out_is_input", problem, remedy=remedy, target=target)


def _check_nothing_lost(folder: Path, names: list[str], writer: str) -> None:
    if taken := [name for name in names if (folder / name).exists() or (folder / name).is_symlink()]:
        raise ForecastError(
            "would_overwrite",
            "Nothing was written. {folder} has {names:5}, which `{writer}` did not write, or which changed since.",
            remedy="Choose another folder, or add --overwrite (overwrite=True).",
            folder=folder,
            names=taken,
            writer=writer,
        )
    if (misread := [name for name in names if Path(name).stem in _READ_FROM_HISTORY]) and _is_in_history(folder):
        raise ForecastError(
            "out_is_history",
            "Nothing was written. {folder} is a year of a history, which would take {names:and} for its own.",
            remedy="Choose another folder, or add --overwrite if it is no history.",
            folder=folder,
            names=misread,
        )


def _is_in_history(folder: Path) -> bool:
    folder = folder.resolve()
    marks = (folder.parent.glob(f"[12][0-9][0-9][0-9]/{name}") for name in ("results.*", "election.toml"))
    return bool(re.fullmatch(r"\d{4}", folder.name)) and any(any(found) for found in marks)


def _replace(folder: Path, contents: Mapping[str, bytes], stale: list[str], manifest: Manifest, writer: str) -> None:
    before, after = manifest.get(writer, {}), {name: [_checksum(content)] for name, content in contents.items()}
    either = before | {name: before.get(name, []) + sums for name, sums in after.items()}
    # The first manifest vouches for the old files and the new, so that a killed command can be run again.
    steps = [
        (MANIFEST, json.dumps(manifest | {writer: either}).encode()),
        *contents.items(),
        *((name, None) for name in stale),
        (MANIFEST, json.dumps(manifest | {writer: after}, indent=1, sort_keys=True).encode()),
    ]
    for parent in sorted({(folder / name).parent for name, _ in steps}):
        parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        for step, (_, content) in enumerate(steps):
            if content is not None:
                Path(staging, str(step)).write_bytes(content)
        for step, (name, content) in enumerate(steps):
            if content is None:
                (folder / name).unlink(missing_ok=True)
            else:
                Path(staging, str(step)).replace(folder / name)
