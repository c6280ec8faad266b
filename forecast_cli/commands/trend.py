"""The command that smooths polls of any number of candidates or parties, of a primary, or of approval."""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options as shared
from forecast_cli.text import note


@click.command()
@click.argument("polls", nargs=-1, required=True, type=shared.FILE)
@click.option("--model", type=click.Choice(["standard", "trangucci", "walk"]), default="standard")
@click.option("--options", metavar="A,B,...", help="The candidates or parties to show.  [default: all]")
@click.option("--matchup", metavar="A,B", help="Use only the questions that ask these.  [default: the usual leaders]")
@shared.date("--start", help="Use only the polls that ended on or after this day.")
@shared.date("--end", help="Use only the polls that ended on or before this day.")
@shared.date("--election-date", help="Project the trend to this day.")
@click.option(
    "--threshold",
    "thresholds",
    type=click.FloatRange(0, 100),
    multiple=True,
    metavar="PERCENT",
    help="Show each option's chance of passing it. Repeatable.",
)
@click.option(
    "--polling-error",
    type=float,
    metavar="POINTS",
    help="The error that all polls share, in points of margin.  [default: the archive's]",
)
@click.option("--step", type=float, metavar="POINTS", help="The walk model's daily step.  [default: 0.25]")
@click.option("--office", help="Pick one contest from a file of many, with --state, --district and --cycle.")
@click.option("--state")
@click.option("--district", type=int)
@click.option("--cycle", type=int)
@click.option("--primary", metavar="PARTY", help="Follow this party's primary, where the file has other contests too.")
@click.option("--title", help="The contest's name in the report and its charts.  [default: from the polls]")
@shared.reading
@shared.seed
@shared.output
@shared.figures
def trend(
    polls: tuple[Path, ...],
    thresholds: tuple[float, ...],
    out: Path | None,
    form: str | None,
    figures: str | None,
    **settings: Any,
) -> None:
    """Smooth POLLS of any number of candidates or parties, of a primary, or of approval."""
    import forecast
    from forecast.readers.polls import summarise
    from forecast_cli import output
    from forecast_cli.views import trends

    result = forecast.trend(polls, **settings)
    note(*result.notes, summarise(result.ledger))
    if out:
        import reports

        tables = {"trend.csv": result.table, "house_effects.csv": result.house_effects, "polls.csv": result.ledger}
        page = reports.trend_report(result, thresholds=thresholds, tables=tables)
        charts = reports.figure_files(result, figures) if figures else {}
        output.write(out, {**tables, "report.html": page, **charts}, inputs=polls)
    trends.trend(result, thresholds, form)
