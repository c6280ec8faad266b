"""`forecast run`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.election_inputs import input_files, inputs, polls_argument
from forecast_cli.text import note


@click.command()
@polls_argument
@click.option("--cycle", type=int, required=True, help="The election's year.")
@inputs
@click.option(
    "--given",
    multiple=True,
    callback=options.pairs,
    metavar="RACE_ID=DEM|REP|OTHER",
    help="What if this side won this race? Repeatable.",
)
@click.option("--draws", type=int, default=40_000, help="How many elections to simulate.")
@click.option("--export-draws", is_flag=True, help="Also write each draw's winners and margins to --out.")
def run(
    polls: tuple[Path, ...],
    shift_polls: float,
    given: dict[str, str],
    export_draws: bool,
    out: Path | None,
    form: str | None,
    **settings: Any,
) -> None:
    """Forecast one election, from the archive or your POLLS files."""
    import backtests
    from forecast.readers.polls import summarise
    from forecast_cli import output
    from forecast_cli.views import races

    if export_draws and not out:
        raise click.UsageError("--export-draws needs --out, to say where.")
    forecast = backtests.run(polls, **settings).shifted(shift_polls).given(given)
    note(*forecast.notes, summarise(forecast.polls))
    if out:
        from reports import forecast_report

        files = {"races.csv": forecast.races, "chambers.csv": forecast.chambers, "polls.csv": forecast.polls}
        if export_draws:
            marks = {"simulated": True} if forecast.simulated else {}
            files["draws_winners.csv"] = forecast.draws.winner_table().reset_index().assign(**marks)
            files["draws_margins.csv"] = forecast.draws.margin_table().reset_index().assign(**marks)
        output.write(out, {**files, "report.html": forecast_report(forecast)}, inputs=input_files(polls, settings))
    races.forecast(forecast, form)
