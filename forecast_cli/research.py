"""The commands that fit, test and compare models."""

import json
from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.text import note


def _deliver(evaluation: Any, names: tuple[str, ...], out: Path | None, form: str | None, inputs: list[Any]) -> None:
    """Writes the evaluation's tables that are named, with its report, and prints the first of them."""
    from forecast_cli import output, views

    note(*evaluation.verdict, *evaluation.notes)
    if out:
        from reports import calibration_report

        tables = {f"{name}.csv": getattr(evaluation, name) for name in (*names, "comparisons")}
        output.write(out, {**tables, "report.html": calibration_report(evaluation)}, inputs=inputs)
    views.evaluation(evaluation, names[0], form)


@click.command()
@options.model
@options.span
@click.option("--against", type=options.FILE, metavar="FILE", help="Anyone's forecasts, to compare with.")
@options.office
@options.simulated
@options.seed
@options.output
def backtest(out: Path | None, form: str | None, **settings: Any) -> None:
    """Refit and forecast each past election from what was known then."""
    import backtests

    evaluation = backtests.backtest(**settings)
    _deliver(evaluation, ("predictions", "chambers", "scores"), out, form, [settings["against"], settings["model"]])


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

    _deliver(backtests.score(file, **settings), ("scores",), out, form, [file])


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
@options.simulated
@options.seed
@options.output
def compare(
    models: tuple[str, ...], grid: dict[str, str], jobs: int | None, out: Path | None, form: str | None, **settings: Any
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
    _deliver(evaluation, ("scores",), out, form, list(models))


@click.command()
@click.option("--through", type=int, default=2024, help="The last election to fit on.")
@options.model
@options.simulated
@options.output
def fit(model: str, out: Path | None, form: str | None, **settings: Any) -> None:
    """Calibrate the model, and write a parameter file for --model."""
    import backtests
    from forecast_cli import output, terminal

    fitted = backtests.fit(model, **settings)
    note(f"{repr(fitted)[1:-1]}. Excess kurtosis {fitted.kurtosis:.2f}; runoff error {fitted.runoff_sd:.1f} points.")
    if out:
        output.write(out, {"parameters.json": fitted.to_json()}, inputs=[model])
    table = fitted.parameters.reset_index()[["parameter", "value", "se", "label"]]
    terminal.show(table.assign(simulated=True) if fitted.simulated else table, form)


@click.command()
@click.option("--through", type=int, help="The last election to learn from.  [default: the archive's last]")
@options.model
@options.simulated
@options.output
def pollsters(out: Path | None, form: str | None, **settings: Any) -> None:
    """List house effects and weights, with their uncertainty."""
    import backtests
    from forecast_cli import output, views

    table = backtests.pollsters(**settings)
    if out:
        output.write(out, {"pollsters.csv": table}, inputs=[settings["model"]])
    views.pollsters(table, form)
