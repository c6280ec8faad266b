"""`forecast fit`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.text import note


@click.command()
@click.option("--through", type=int, help="The last election to fit on.  [default: the latest]")
@options.model
@options.past_covariates
@options.unnamed_office
@options.state
@options.reading
@options.history
@options.simulated
@options.trust
@options.output
def fit(
    model: str,
    through: int | None,
    covariates: Path | None,
    trust: bool,
    out: Path | None,
    form: str | None,
    **source: Any,
) -> None:
    """Calibrate the model, and write a parameter file for --model."""
    import backtests
    from backtests.refitting import with_covariates
    from forecast.models.choosing import resolve
    from forecast.readers.cells.hints import Hints
    from forecast_cli import output, terminal
    from historical_data import choose_history

    chosen = resolve(model, trust)
    hints = Hints(**{name: source.pop(name) for name in ("columns", "state", "office", "date_order")})
    past = with_covariates(choose_history(**source, hints=hints), covariates, [chosen], hints)
    hints.check_used(past.hints_used)
    fitted = backtests.fit(chosen, through=through, history=past)
    note(*fitted.notes, *past.notes)
    note(f"{repr(fitted)[1:-1]}. Excess kurtosis {fitted.kurtosis:.2f}; runoff error {fitted.runoffs.sd:.1f} points.")
    if out:
        output.write(out, {"parameters.json": fitted.to_json()}, inputs=[model, covariates])
    table = fitted.parameters.reset_index()[["parameter", "value", "se", "label"]]
    table = table.assign(simulated=True) if fitted.simulated else table
    # Slopes and points share a column, and the slopes need the decimals.
    terminal.show(table, form, dict.fromkeys(table, "") | dict.fromkeys(("value", "se"), "z.3f"))
