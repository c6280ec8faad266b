"""`forecast races`"""

from pathlib import Path

import click

from forecast_cli import options
from forecast_cli.text import note


@click.command()
@click.option("--cycle", type=int, required=True, help="The election's year.")
@options.office
@options.output
def races(cycle: int, offices: tuple[str, ...], out: Path | None, form: str | None) -> None:
    """List the seats that are up, as a file to edit for --races."""
    import backtests
    from forecast_cli import output, terminal

    table = backtests.races(cycle, offices=offices)
    note(f"{len(table)} seats are up in {cycle}. {table.attrs['note']}")
    if out:
        output.write(out, {"races.csv": table})
    if form or not out:
        terminal.show(table, form or "csv")
