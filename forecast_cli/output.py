"""Writing a command's files, all of them or none."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import click
import pandas as pd

from forecast.folders import write_files
from forecast_cli.text import inert, note

DECIMALS = 6
MOST_NAMED = 7  # files, in the note that says what was written


def csv(table: pd.DataFrame) -> str:
    text = table.select_dtypes(["object", "str"]).columns
    guarded = {
        name: table[name].map({v: inert(v) if isinstance(v, str) else v for v in table[name].unique()}) for name in text
    }
    safe = table.assign(**guarded).rename(columns=lambda name: inert(str(name)))
    return safe.to_csv(index=False, float_format=f"%.{DECIMALS}f", lineterminator="\n")


def json(table: pd.DataFrame) -> str:
    dates = {name: table[name].dt.strftime("%Y-%m-%d") for name in table.select_dtypes("datetime").columns}
    return table.assign(**dates).to_json(orient="records", double_precision=DECIMALS, indent=1) + "\n"


Files = Mapping[str, pd.DataFrame | str | bytes]


def rendered(files: Files) -> dict[str, str | bytes]:
    """Tables as CSV, and the rest as it is."""
    return {name: csv(content) if isinstance(content, pd.DataFrame) else content for name, content in files.items()}


def write(folder: Path, files: Files, *, inputs: Iterable[str | Path | None] = ()) -> None:
    """Writes the running command's files, as its --overwrite allows."""
    context = click.get_current_context()
    command = context.command_path.removeprefix(context.find_root().command_path).strip()
    write_files(
        folder,
        rendered(files),
        writer=f"forecast {command}",
        overwrite=context.meta.get("overwrite", False),
        inputs=[Path(source) for source in inputs if source],
    )
    paths = list(dict.fromkeys(str(folder / Path(name).parts[0]) for name in files))
    note(f"Wrote {', '.join(paths)}" if len(paths) <= MOST_NAMED else f"Wrote {len(files)} files in {folder}")
