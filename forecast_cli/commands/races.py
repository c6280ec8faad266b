"""`forecast races`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.election_inputs import history_files, president
from forecast_cli.text import note


@click.command()
@click.option("--cycle", type=int, required=True, help="The election's year.")
@options.office
@president
@options.state
@options.reading
@options.history
@options.output
def races(cycle: int, out: Path | None, form: str | None, **settings: Any) -> None:
    """List the seats that are up, as a file to edit for --races."""
    import backtests
    from forecast_cli import output, terminal

    table = backtests.races(cycle, **settings)
    note(f"{len(table)} seats are up in {cycle}. {table.attrs['note']}")
    if out:
        output.write(out, {"races.csv": table}, inputs=history_files(settings))
    if form or not out:
        terminal.show(table, form or "csv")
