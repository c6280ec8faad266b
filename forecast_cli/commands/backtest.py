"""`forecast backtest`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.delivery import deliver
from forecast_cli.text import note


@click.command()
@options.model
@options.span
@click.option("--against", type=options.FILE, metavar="FILE", help="Anyone's forecasts, to compare with.")
@click.option("--night", is_flag=True, help="Reveal each election state by state, and score the races that are left.")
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
def backtest(out: Path | None, form: str | None, figures: str | None, night: bool, **settings: Any) -> None:
    """Refit and forecast each past election from what was known then."""
    import backtests

    if night:
        return _nights(out, form, figures, settings)
    evaluation = backtests.backtest(**settings)
    deliver(
        evaluation,
        ("predictions", "chambers", "scores"),
        out,
        form,
        [settings["against"], settings["model"], settings["covariates"]],
        figures,
    )
    return None


def _nights(out: Path | None, form: str | None, figures: str | None, settings: dict[str, Any]) -> None:
    import backtests
    from forecast_cli import output
    from forecast_cli.terminal import show

    chosen = click.get_current_context().get_parameter_source("horizons") != click.core.ParameterSource.DEFAULT
    if chosen or figures or settings["against"]:
        raise click.UsageError(
            "--night starts from election day's forecast, with no --horizons, --against or --figures."
        )
    unused = ("horizons", "against", "draws", "seed", "jobs")
    nights = backtests.backtest_nights(**{name: value for name, value in settings.items() if name not in unused})
    note(*nights.notes)
    if out:
        files = {"night_scores.csv": nights.scores, "night_predictions.csv": nights.predictions}
        output.write(out, files, inputs=[settings["model"], settings["covariates"]])
    show(nights.scores, form)
