"""Freezes today's forecast of coming elections, for a later clean test: `python -m scripts.freeze 2027 2028`."""

import datetime as dt
import tempfile
from configparser import ConfigParser
from pathlib import Path

import click

import forecast
from backtests.scoring.provenance import LABEL, checksum
from forecast_cli.output import csv
from reports.frozen import FROZEN

MADE = (
    "The frozen forecast of {cycle} was made on {today}, before the vote, by release {release}, with parameters "
    "fitted through {through}. It had no polls of these races, and knew no nominees."
)
README = """\
# The frozen forecast of {cycle}

{made}

**It is never regenerated**, and a test holds it to the checksums in `{label}`. The tables have the
[usual columns](../../../../docs/outputs.md#tables), from {draws:,} draws with seed {seed}. Once the results are in,
`forecast score races.csv --results FILE` scores it, and when the archive has them `forecast backtest` leads with it.

The run gave these notes:

{notes}
"""


def freeze(cycle: int, into: Path, today: dt.date) -> Path:
    """Writes the year's folder, whole or not at all. One that exists is never replaced."""
    if (folder := into / str(cycle)).exists():
        raise click.ClickException(f"{folder} exists, and a frozen forecast is never regenerated.")
    if today.year > cycle or (result := forecast.run(cycle=cycle, as_of=today)).snapshot.days_out <= 0:
        raise click.ClickException(f"It is too late to freeze a forecast of {cycle}.")
    dated = {"cycle": cycle, "forecast_date": today, "days_out": result.snapshot.days_out}
    tables = {
        "races.csv": result.races,
        "chambers.csv": result.chambers,
        "national.csv": result.nations.assign(**dated),
    }
    made = MADE.format(cycle=cycle, today=today, release=_release(), through=result.fit.through)
    notes = "\n".join(f"- {note.fact(lambda value: value)}" for note in result.notes)
    readme = README.format(cycle=cycle, made=made, label=LABEL, draws=result.n_draws, seed=result.seed, notes=notes)

    into.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=into) as place:
        (staged := Path(place, folder.name)).mkdir()
        for name, table in tables.items():
            if len(table):
                (staged / name).write_text(csv(table), encoding="utf-8", newline="")
        sums = "".join(f'"{file.name}" = "{checksum(file)}"\n' for file in sorted(staged.iterdir()))
        (staged / LABEL).write_text(f'made = "{made}"\n\n[sha256]\n{sums}', encoding="utf-8")
        (staged / "README.md").write_text(readme, encoding="utf-8")
        return staged.rename(folder)


def _release() -> str:
    """The checkout's own, which an editable install's record may lag behind."""
    settings = ConfigParser()
    settings.read(Path(__file__).parent.parent / "setup.cfg", encoding="utf-8")
    return settings["metadata"]["version"]


@click.command(help=__doc__)
@click.argument("cycles", type=int, nargs=-1, required=True)
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), default=FROZEN, help="The years' parent.")
def main(cycles: tuple[int, ...], into: Path) -> None:
    for cycle in cycles:
        click.echo(f"Wrote {freeze(cycle, into, dt.date.today())}")


if __name__ == "__main__":
    main()
