"""`forecast backtest`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.delivery import deliver


@click.command()
@options.model
@options.span
@click.option("--against", type=options.FILE, metavar="FILE", help="Anyone's forecasts, to compare with.")
@options.office
@options.past_covariates
@options.state
@options.reading
@options.history
@options.simulated
@options.trust
@options.seed
@options.output
@options.figures
def backtest(out: Path | None, form: str | None, figures: str | None, **settings: Any) -> None:
    """Refit and forecast each past election from what was known then."""
    import backtests

    evaluation = backtests.backtest(**settings)
    deliver(
        evaluation,
        ("predictions", "chambers", "scores"),
        out,
        form,
        [settings["against"], settings["model"], settings["covariates"]],
        figures,
    )
