"""`forecast check`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.text import note


@click.command()
@click.argument("polls", nargs=-1, required=True, type=options.FILE)
@click.option("--cycle", type=int, help="Leave out the polls of other elections, and date those with no year.")
@options.date("--as-of", help="Leave out the polls that were not public on this day.")
@options.unnamed_office
@options.state
@options.reading
@options.output
def check(polls: tuple[Path, ...], out: Path | None, form: str | None, **settings: Any) -> None:
    """Show what was read, merged or left out in POLLS, and why."""
    from forecast import check_polls
    from forecast.readers.polls import summarise
    from forecast_cli import output
    from forecast_cli.views import ledgers

    ledger = check_polls(polls, **settings)
    note(*ledger.attrs["notes"], summarise(ledger))
    if out:
        output.write(out, {"polls.csv": ledger}, inputs=polls)
    ledgers.ledger(ledger, form)
