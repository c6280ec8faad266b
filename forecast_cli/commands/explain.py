"""`forecast explain`"""

import datetime as dt
import re
from functools import partial
from pathlib import Path
from typing import Any

import click

from forecast.notes import Note
from forecast_cli import options
from forecast_cli.commands.election_inputs import input_files, inputs, polls_argument
from forecast_cli.text import note

_SERVE_A_SAVED_FORECAST = ("race_id", "polls", "cycle", "since", "shift_polls", "trust", "out", "overwrite", "form")


@click.command()
@click.argument("race_id")
@polls_argument
@click.option("--cycle", type=int, help="The election's year.  [default: the id's]")
@options.date("--since", help="Trace the change since this day to each new poll.")
@inputs
def explain(
    race_id: str,
    polls: tuple[Path, ...],
    cycle: int | None,
    since: dt.date | None,
    shift_polls: float,
    out: Path | None,
    form: str | None,
    **settings: Any,
) -> None:
    """Show where a forecast comes from, and why it moved.

    RACE_ID is a race, such as 2022-senate-PA, a national vote, such as 2022-generic, or a chamber, such as
    2022-senate. In place of POLLS, give a folder that `run --out` wrote, or a day of a log.
    """
    year = re.match(r"\d{4}", race_id)
    if not (cycle := cycle or (int(year[0]) if year else None)):
        raise click.UsageError(f"{race_id!r} is no race id. Write it like 2022-senate-PA or 2022-house-NY-17.")

    import backtests
    from forecast import explain, load, tipping_points
    from forecast.results.lookup import find_chamber
    from forecast.results.news import News
    from forecast_cli import output, terminal
    from forecast_cli.views import explanations

    def run(as_of: dt.date | None) -> Any:
        return backtests.run(polls, cycle=cycle, **{**settings, "as_of": as_of}).shifted(shift_polls)

    if is_saved := len(polls) == 1 and polls[0].is_dir():
        _refuse_inputs()
    forecast = load(polls[0], trust=settings["trust"]).shifted(shift_polls) if is_saved else run(settings["as_of"])
    news = None
    if since:
        # A user's polls may have implied other nominees on that day.
        news = News(forecast, run(since) if polls and not is_saved and since <= forecast.snapshot.as_of else since)
        if is_saved and forecast.reread:
            note(Note("matchups_kept", "A saved forecast's matchups stand for {since} too.", since=since))
    whole = form == "table"
    if office := find_chamber(forecast.snapshot, race_id):
        table = news.of_chamber(office) if news else tipping_points(forecast, office)
        show = partial(explanations.chamber, forecast, office, table, news, since, whole=whole)
    else:
        parts = explain(forecast, race_id)
        table = news.of_race(race_id) if news else parts.contributions
        show = partial(explanations.race, forecast, parts, table, news, since, whole=whole)

    note(*(said for said in forecast.notes if said.kind != "matchups"))
    marked = table.assign(**forecast.marks)
    if out:
        output.write(out, {"explanation.csv": marked}, inputs=input_files(polls, settings))
    if form and not whole:
        terminal.show(marked, form)
    else:
        show()


def _refuse_inputs() -> None:
    """A saved forecast has its own inputs, so an option that gives others would be ignored."""
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is click.core.ParameterSource.COMMANDLINE
        if is_given and option.name not in _SERVE_A_SAVED_FORECAST:
            raise click.UsageError(f"A saved forecast is explained as it was run, so leave out {option.opts[0]}.")
