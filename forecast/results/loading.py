"""Opening a saved forecast."""

import datetime as dt
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from forecast.elections.election import Holdovers, Snapshot
from forecast.elections.offices import Office
from forecast.elections.undecided import UndecidedSeat
from forecast.errors import ForecastError, damage
from forecast.models.component_code import still_has
from forecast.models.parameter_files import read_fit
from forecast.notes import Note
from forecast.results import saved
from forecast.results.prediction import Forecast


def load(folder: str | Path, *, trust: bool = False) -> Forecast:
    """Opens a saved forecast, which needs none of the files that it was made from.

    Raises ForecastError if it is damaged, or in a newer format.

    Parameters
    ----------
    folder : one that `forecast run --out` or `Forecast.save` wrote, or a day of a log.
    trust : lets its model run the Python of the components that it names. Without it, such a forecast is refused.

    Examples
    --------
    >>> import forecast
    >>> forecast.run(cycle=2028, as_of="2028-10-01", offices="senate", draws=2000).save("kept")
    >>> len(load("kept").given({"2028-senate-NC": "DEM"}).races)
    34
    """
    folder = Path(folder)
    with opened(folder) as head:
        checked_text(folder, saved.FIT, head)
        inputs = json.loads(checked_text(folder, saved.INPUTS, head))
        # The original is preferred, since it may read files that lie beside it.
        moved = {
            place: str((folder / name).resolve())
            for place, name in head.get("code", {}).items()
            if not still_has(place, checked_text(folder, name, head))
        }
        parts = {
            "snapshot": _snapshot(head, inputs),
            "offices": tuple(head["shown"]),
            "returns": saved.table_of(inputs["returns"]) if "returns" in inputs else None,
            "returns_notes": tuple(map(Note.from_dict, head["returns_notes"])),
            "reread": _files_are_gone if head["read_as_of_day"] else None,
            **{name: head[name] for name in saved.SETTINGS if name in head},
        }
    return Forecast(fit=read_fit(folder / saved.FIT, trust, moved), **parts)


def is_saved(folder: Path) -> bool:
    return (folder / saved.HEAD).is_file()


@contextmanager
def opened(folder: Path) -> Iterator[dict[str, Any]]:
    """A saved forecast's head. Whatever goes wrong while it is open is put down to damage."""
    if not is_saved(folder):
        remedy = "Give a folder that `forecast run --out` wrote, or one day's folder of a log."
        raise ForecastError("not_saved", "{folder} is no saved forecast.", remedy=remedy, folder=folder)
    try:
        head = json.loads((folder / saved.HEAD).read_bytes())
        if head["format"] <= saved.FORMAT:
            if "checksum" in head and head["checksum"] != saved.head_checksum(head):
                raise _changed(saved.HEAD)
            yield head
            return
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as problem:
        raise ForecastError(
            "damaged_forecast",
            "The forecast in {folder} is damaged: {cause}.",
            remedy="Restore it from a copy, or run it again.",
            folder=folder,
            cause=damage(problem),
        ) from None
    raise ForecastError(
        "newer_format",
        "The forecast in {folder} is in format {format}, and this release reads up to format {newest}.",
        remedy="Open it with a newer release.",
        folder=folder,
        format=head["format"],
        newest=saved.FORMAT,
    )


def published(folder: Path, name: str) -> tuple[str, dict[str, list[Any]]]:
    """A saved forecast's day, and the columns of one of the tables that it published."""
    with opened(folder) as head:
        columns = json.loads(checked_text(folder, name, head))["columns"]
        return head["as_of"], {column: stored["values"] for column, stored in columns.items()}


def checked_text(folder: Path, name: str, head: dict[str, Any]) -> str:
    text = (folder / name).read_text(encoding="utf-8")
    if saved.checksum(text) != head["checksums"][name]:
        raise _changed(name)
    return text


def _changed(name: str) -> ForecastError:
    return ForecastError("changed_file", "{name} has changed since it was saved", name=name)


def _snapshot(head: dict[str, Any], inputs: dict[str, Any]) -> Snapshot:
    notes = [Note.from_dict(note) for note in head["notes"]]
    if head["release"] != saved.release():
        template = "Release {release} saved this forecast. Its figures are worked out again, and may differ a little."
        notes.append(Note("other_release", template, release=head["release"]))
    return Snapshot(
        cycle=int(head["cycle"]),
        date=dt.date.fromisoformat(head["date"]),
        as_of=dt.date.fromisoformat(head["as_of"]),
        president=head["president"],
        simulated=head["simulated"],
        notes=tuple(notes),
        offices={name: Office(**office) for name, office in head["offices"].items()},
        holdovers={office: Holdovers(**seats) for office, seats in head["holdovers"].items()},
        undecided_holdovers=tuple(UndecidedSeat(**seat) for seat in head["undecided_holdovers"]),
        **{name: saved.table_of(inputs[name], schema) for name, schema in saved.SCHEMAS.items()},
    )


def _files_are_gone(day: dt.date) -> None:
    """An earlier day's matchups and money came from the original files, so that day cannot be told."""
    warnings.warn(
        "A loaded forecast's earlier days are left out, since their matchups and money need the original files. "
        "Run it again from those, or read what was published with forecast.read_log.",
        stacklevel=4,
    )
