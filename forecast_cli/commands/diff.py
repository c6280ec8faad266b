"""`forecast diff`"""

from pathlib import Path

import click

from forecast_cli import options
from forecast_cli.text import note

TABLES = ("races", "chambers", "causes", "race_causes", "polls")


@click.command()
@click.argument("old", type=options.FILE)
@click.argument("new", type=options.FILE)
@options.trust
@options.output
def diff(old: Path, new: Path, trust: bool, out: Path | None, form: str | None) -> None:
    """Say what changed between two saved forecasts, and why.

    OLD and NEW are folders that `run --out` wrote, or days of a log. They may be of two days, or differ in any input.
    """
    import forecast
    from forecast_cli import output, terminal
    from forecast_cli.views import differences

    changes = forecast.diff(old, new, trust=trust)
    note(*changes.notes)
    if out:
        output.write(out, {f"{name}.csv": getattr(changes, name) for name in TABLES})
    if form in (None, "table"):
        differences.show(changes, whole=form == "table")
    else:
        terminal.show(changes.races, form, differences.RACES)
