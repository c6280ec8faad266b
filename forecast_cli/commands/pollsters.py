"""`forecast pollsters`"""

from pathlib import Path
from typing import Any

import click

from forecast.notes import Note
from forecast_cli import options


@click.command()
@click.option("--cycle", type=int, help="Show who was accurate in this finished election.")
@click.option(
    "--days", type=click.IntRange(min=0), default=21, help="With --cycle, count the polls of these last days."
)
@click.option("--through", type=int, help="The last election to learn from.  [default: the history's last]")
@options.model
@options.trust
@options.unnamed_office
@options.state
@options.reading
@options.history
@options.simulated
@options.output
def pollsters(out: Path | None, form: str | None, history: Path | None, archive: bool, **settings: Any) -> None:
    """List house effects and weights, or who polled an election best."""
    import backtests
    from forecast.readers.cells.hints import Hints
    from forecast_cli import output
    from forecast_cli.text import note
    from forecast_cli.views import pollsters as views
    from historical_data import choose_history

    hints = Hints(**{name: settings.pop(name) for name in ("columns", "state", "office", "date_order")})
    past = choose_history(history, archive, settings.pop("simulated"), hints)
    hints.check_used(past.hints_used)
    table = backtests.pollsters(history=past, **settings)
    if past.simulated:
        note(Note("simulated", "SIMULATED data: these pollsters are invented."))
    note(*past.notes, *table.attrs["notes"])
    if out:
        output.write(out, {"pollsters.csv": table}, inputs=[settings["model"]])
    if settings["cycle"] is None:
        views.expectations(table, form)
    else:
        views.accuracy(table, settings["days"], form)
