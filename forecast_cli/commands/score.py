"""`forecast score`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.delivery import deliver


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--results", type=options.FILE, metavar="FILE", help="Your own results, which win over the archive's.")
@click.option("--cycle", type=int, help="The year of rows that name none.")
@options.state
@options.reading
@options.office
@options.history
@options.simulated
@options.output
@options.figures
def score(file: Path, out: Path | None, form: str | None, figures: str | None, **settings: Any) -> None:
    """Score anyone's forecasts, and hold a post-mortem.

    FILE has p_dem, and race_id or else office and state. It may also have days_out or forecast_date, forecaster or
    model, and the margins that a run's races.csv has. FILE may also be a run's folder, or a log, whose days are
    all scored.
    """
    import backtests

    evaluation = backtests.score(file, **settings)
    names = ("scores", "seats", "misses", "error_split")
    deliver(evaluation, names, out, form, [file, settings["results"]], figures)
