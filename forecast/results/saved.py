"""The files of a saved forecast, as plain JSON. `docs/outputs.md` describes them.

Everything is stored by name. A later release gives a column or a setting that it has added its default, so adding one
needs no new format. Changing what one means does, along with a step that reads the old one.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import pandas as pd

from forecast.elections import tables
from forecast.models.component_code import code_texts
from forecast.notes import as_note

FORMAT = 1
HEAD, FIT, INPUTS = "saved/forecast.json", "saved/fit.json", "saved/inputs.json"
# The figures as they were published, which a log reads without running the model.
RACES, CHAMBERS = "saved/races.json", "saved/chambers.json"
# The snapshot's tables, and the forecast's settings that JSON holds as they are.
SCHEMAS = {
    "races": tables.RACES,
    "polls": tables.POLLS,
    "replaced": tables.POLLS,
    "covariates": tables.COVARIATES,
    "ledger": tables.LEDGER,
    "former_races": tables.FORMER_RACES,
}
SETTINGS = ("n_draws", "seed", "winners", "margins", "poll_shift")


def release() -> str:
    return version("election-forecast")


def saved_files(forecast: Any) -> dict[str, str]:
    """The text of each file that keeps a `Forecast`."""
    snapshot = forecast.snapshot
    inputs = {name: getattr(snapshot, name) for name in SCHEMAS}
    if forecast.returns is not None:
        inputs["returns"] = forecast.returns
    # What the count has shown is no forecast, and must not be scored as one.
    shown = forecast if forecast.returns is None else forecast.eve
    files = {
        FIT: forecast.fit.to_json(),
        INPUTS: _compact({name: _table(table) for name, table in inputs.items()}),
        RACES: _compact(_table(shown.races)),
        CHAMBERS: _compact(_table(shown.chambers)),
    }
    copies = {}
    for k, (place, text) in enumerate(code_texts(forecast.fit.model).items(), 1):
        copies[place] = f"saved/component_{k}.py"
        files[copies[place]] = text
    head = {
        "format": FORMAT,
        "release": release(),
        "cycle": snapshot.cycle,
        "date": snapshot.date.isoformat(),
        "as_of": snapshot.as_of.isoformat(),
        "president": snapshot.president,
        "simulated": bool(snapshot.simulated),
        "shown": forecast.offices,
        **{name: getattr(forecast, name) for name in SETTINGS},
        "read_as_of_day": forecast.reread is not None,
        "offices": {name: asdict(office) for name, office in snapshot.offices.items()},
        "holdovers": {office: seats._asdict() for office, seats in snapshot.holdovers.items()},
        "undecided_holdovers": [seat._asdict() for seat in snapshot.undecided_holdovers],
        "notes": [as_note(note).to_dict() for note in snapshot.notes],
        "returns_notes": [note.to_dict() for note in forecast.returns_notes],
        "code": copies,
        "checksums": {name: checksum(text) for name, text in files.items()},
    }
    head = json.loads(_compact(head))
    return {**files, HEAD: json.dumps(head | {"checksum": head_checksum(head)}, indent=1) + "\n"}


def head_checksum(head: Mapping[str, Any]) -> str:
    """Of all that the head says of the forecast, however its JSON is laid out."""
    said = {name: value for name, value in head.items() if name not in ("format", "release", "checksum")}
    return checksum(json.dumps(said, sort_keys=True))


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _compact(stored: dict[str, Any]) -> str:
    return json.dumps(stored, separators=(",", ":"), default=_plain) + "\n"


def _table(table: pd.DataFrame) -> dict[str, Any]:
    return {"index": table.index.tolist(), "columns": {name: _column(table[name]) for name in table}}


def _column(column: pd.Series) -> dict[str, Any]:
    cells = column.dt.strftime("%Y-%m-%dT%H:%M:%S") if column.dtype.kind == "M" else column
    return {"type": str(column.dtype), "values": cells.astype(object).where(column.notna(), None).tolist()}


def _plain(value: Any) -> Any:
    """A value that JSON has no type for."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.item() if hasattr(value, "item") else str(value)


def table_of(stored: Mapping[str, Any], schema: tables.Schema | None = None) -> pd.DataFrame:
    """A stored table, with the defaults of any columns that the schema has gained since."""
    table = pd.DataFrame({name: pd.Series(c["values"], dtype=c["type"]) for name, c in stored["columns"].items()})
    if schema and set(schema) - set(table):
        table = tables.conform(table, schema)
    return table.set_axis(pd.Index(stored["index"], dtype="int64"))
