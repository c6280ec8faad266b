"""How a frozen file of forecasts was made, which must be said wherever it is shown.

A `frozen.toml` beside the file has that sentence as `made`, and each frozen file's checksum under `sha256`.
"""

import hashlib
import tomllib
from pathlib import Path

import pandas as pd

from forecast.errors import ForecastError
from forecast.notes import Audience, Note
from forecast.readers.cells.grid import Source

LABEL = "frozen.toml"
KINDS = ("frozen", "thawed")


def checksum(file: Path) -> str:
    """It is the same whichever line endings a checkout gives the file."""
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def provenance(source: Source) -> list[Note]:
    """Nothing, unless the file is among those that a label beside it names."""
    if isinstance(source, pd.DataFrame) or not (label := (file := Path(source)).with_name(LABEL)).is_file():
        return []
    try:
        about = tomllib.loads(label.read_text(encoding="utf-8"))
        made, frozen = about["made"], dict(about["sha256"])
    except (ValueError, KeyError, TypeError):
        problem = "{file} does not say how the forecasts were `made`, with a table of their `sha256`."
        raise ForecastError("bad_label", problem, remedy="Restore it, or delete it.", file=label) from None
    if file.name not in frozen:
        return []
    notes = [Note("frozen", "{made}", audience=Audience.READER, made=made)]
    changed = Note("thawed", "{file} has been changed since it was frozen.", audience=Audience.READER, file=file.name)
    return notes if checksum(file) == frozen[file.name] else [*notes, changed]
