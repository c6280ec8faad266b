"""`forecast explain`"""

import datetime as dt
import re
from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.commands.election_inputs import input_files, inputs, polls_argument
from forecast_cli.text import note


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
    """Show where a race's forecast comes from, and why it moved."""
    year = re.match(r"\d{4}", race_id)
    if not (cycle := cycle or (int(year[0]) if year else None)):
        raise click.UsageError(f"{race_id!r} is no race id. Write it like 2022-senate-PA or 2022-house-NY-17.")

    import backtests
    import forecast as library
    from forecast_cli import output, terminal
    from forecast_cli.views import explanations

    forecast = backtests.run(polls, cycle=cycle, **settings).shifted(shift_polls)
    explanation = library.explain(forecast, race_id)
    moves = None
    if since and polls and since <= forecast.snapshot.as_of:
        settings["as_of"] = since
        then = backtests.run(polls, cycle=cycle, **settings).shifted(shift_polls)
        moves = library.what_moved(forecast, race_id, then)
    elif since:
        moves = library.what_moved(forecast, race_id, since)
    note(*(line for line in forecast.notes if not line.startswith(("  ", "The matchups"))))
    table = explanation.contributions if moves is None else moves
    table = table.assign(simulated=True) if forecast.simulated else table
    if out:
        output.write(out, {"explanation.csv": table}, inputs=input_files(polls, settings))
    if form in ("csv", "json"):
        terminal.show(table, form)
    else:
        explanations.explanation(forecast, explanation, whole=form == "table")
        if moves is not None:
            explanations.moves(moves, since, whole=form == "table")
