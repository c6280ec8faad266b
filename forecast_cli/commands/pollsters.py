"""`forecast pollsters`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options


@click.command()
@click.option("--through", type=int, help="The last election to learn from.  [default: the archive's last]")
@options.model
@options.simulated
@options.output
def pollsters(out: Path | None, form: str | None, **settings: Any) -> None:
    """List house effects and weights, with their uncertainty."""
    import backtests
    from forecast_cli import output
    from forecast_cli.views import evaluations

    table = backtests.pollsters(**settings)
    if out:
        output.write(out, {"pollsters.csv": table}, inputs=[settings["model"]])
    evaluations.pollsters(table, form)
