"""`forecast run`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from forecast_cli import options
from forecast_cli.commands.election_inputs import input_files, inputs, polls_argument
from forecast_cli.commands.exported_draws import check_size, exported_draws
from forecast_cli.text import note

if TYPE_CHECKING:
    from forecast import Forecast


@click.command()
@polls_argument
@click.option("--cycle", type=int, required=True, help="The election's year.")
@inputs
@click.option(
    "--given",
    multiple=True,
    callback=options.pairs,
    metavar="RACE_ID=DEM|REP|OTHER|D+5",
    help="What if this side won this race, or it ended at this margin? Repeatable.",
)
@click.option("--returns", type=options.FILE, metavar="FILE", help="Election night's calls, counts and results.")
@click.option("--log", type=options.FILE, metavar="DIR", help="Add the run to this log, and chart its earlier days.")
@click.option("--draws", type=int, default=40_000, help="How many elections to simulate.")
@click.option("--export-draws", is_flag=True, help="Also write each draw's winners and margins to --out.")
@options.figures
@click.option("--race", "charted", multiple=True, metavar="RACE_ID", help="With --figures, this race too. Repeatable.")
def run(
    polls: tuple[Path, ...],
    shift_polls: float,
    given: dict[str, str],
    log: Path | None,
    export_draws: bool,
    figures: str | None,
    charted: tuple[str, ...],
    out: Path | None,
    form: str | None,
    **settings: Any,
) -> None:
    """Forecast one election, from your POLLS files, the archive or the fundamentals alone."""
    import backtests
    from forecast.readers.polls import summarise
    from forecast.results.log import add_to_log, check_fits
    from forecast.results.saved import saved_files
    from forecast_cli import output
    from forecast_cli.views import races

    if export_draws and not out:
        raise click.UsageError("--export-draws needs --out, to say where.")
    if charted and not figures:
        raise click.UsageError("--race needs --figures, to say in what form.")
    forecast = backtests.run(polls, **settings).shifted(shift_polls).given(given)
    if export_draws:
        check_size(forecast)
    note(*forecast.notes, *([summarise(forecast.polls)] if len(forecast.polls) else []))
    if log:
        check_fits(forecast, log)
    if out or log:
        tables = _files(forecast, figures, charted, log) | (exported_draws(forecast) if export_draws else {})
        files = output.rendered(tables)
        if out:
            read = [*input_files(polls, settings), settings["returns"]]
            output.write(out, files | saved_files(forecast), inputs=read)
        if log:
            note(f"Logged {add_to_log(forecast, log, files)}")
    races.forecast(forecast, form)


def _files(forecast: "Forecast", figures: str | None, charted: tuple[str, ...], log: Path | None) -> dict[str, Any]:
    import reports

    files = {"races.csv": forecast.races, "chambers.csv": forecast.chambers, "polls.csv": forecast.polls}
    files["national.csv"] = forecast.nations
    if forecast.returns is not None:
        files["night.csv"] = forecast.night
    if forecast.snapshot.fundraising is not None:
        files["fundraising.csv"] = forecast.snapshot.fundraising
    files["report.html"] = reports.forecast_report(forecast, log=log, tables=list(files))
    return files | (reports.figure_files(forecast, figures, log=log, races=charted) if figures else {})
