"""`forecast compare`"""

import json
from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.delivery import deliver
from forecast_cli.text import note


@click.command()
@click.argument("models", nargs=-1, metavar="[MODEL]...")
@click.option(
    "--without",
    multiple=True,
    metavar="TERM",
    help="Also run the first model without this component or parameter. Repeatable.",
)
@click.option(
    "--grid",
    multiple=True,
    callback=options.pairs,
    metavar="NAME=A,B,...",
    help="Also run it at these values of an option or parameter. Repeatable.",
)
@options.span
@click.option("--jobs", type=click.IntRange(min=1), help="How many processes.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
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
def compare(
    models: tuple[str, ...],
    grid: dict[str, str],
    jobs: int | None,
    out: Path | None,
    form: str | None,
    figures: str | None,
    **settings: Any,
) -> None:
    """Backtest models, ablations and grids on the same races.

    Each is compared with the first. An interrupted run resumes where it stopped.
    """
    import backtests

    try:
        values = {name: json.loads(f"[{listed}]") for name, listed in grid.items()}
    except ValueError:
        raise click.UsageError("--grid takes numbers, true or false, as in half_life=4,8,16.") from None
    evaluation = backtests.compare(
        models or "standard", grid=values, jobs=jobs or -1, on_done=lambda name: note(f"Finished {name}"), **settings
    )
    deliver(evaluation, ("scores",), out, form, [*models, settings["covariates"]], figures)
