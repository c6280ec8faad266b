"""Writing a command's files, all of them or none."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from forecast.errors import ForecastError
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


def write(
    folder: Path, files: Mapping[str, pd.DataFrame | str | bytes], *, inputs: Iterable[str | Path | None] = ()
) -> None:
    """Writes tables as CSV, and the rest as it is. Earlier files are replaced only once all the new ones are whole."""
    sources = [Path(source) for source in inputs if source and Path(source).exists()]
    for name in files:
        target = folder / name
        if target.is_dir():
            raise ForecastError(
                "out_is_folder", "{target} is a folder.", remedy="Choose another place with --out.", target=target
            )
        if target.exists() and any(target.samefile(source) for source in sources):
            raise ForecastError(
                "out_is_input",
                "{target} is one of the inputs, and would be overwritten.",
                remedy="Choose another --out.",
                target=target,
            )
    try:
        _replace(folder, files)
    except OSError as problem:
        cause = problem.strerror or problem
        raise ForecastError(
            "cannot_write",
            "Nothing could be written in {folder}: {cause}.",
            remedy="Choose another place with --out.",
            folder=folder,
            cause=cause,
        ) from None
    paths = ", ".join(str(folder / name) for name in files)
    note(f"Wrote {paths}" if len(files) <= MOST_NAMED else f"Wrote {len(files)} files in {folder}")


def _replace(folder: Path, files: Mapping[str, pd.DataFrame | str | bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        for name, content in files.items():
            text = csv(content) if isinstance(content, pd.DataFrame) else content
            Path(staging, name).write_bytes(text.encode() if isinstance(text, str) else text)
        for name in files:
            Path(staging, name).replace(folder / name)
