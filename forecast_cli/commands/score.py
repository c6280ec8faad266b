"""`forecast score`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.delivery import deliver


@click.command()
@click.argument("file", type=options.FILE)
@options.office
@options.simulated
@options.output
def score(file: Path, out: Path | None, form: str | None, **settings: Any) -> None:
    """Score anyone's forecasts: a FILE of race_id and p_dem.

    It may also have days_out, model, margin_mean, margin_sd and the quantiles that races.csv has.
    """
    import backtests

    deliver(backtests.score(file, **settings), ("scores",), out, form, [file])
