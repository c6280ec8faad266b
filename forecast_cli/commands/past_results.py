"""`forecast candidates` and `forecast years`"""

from pathlib import Path
from typing import Any

import click

from forecast_cli import options
from forecast_cli.text import note

EACH_END = 10  # races, in the digest of who ran ahead


@click.command()
@click.option("--cycle", type=int, required=True, help="A finished election's year.")
@options.office
@options.history
@options.simulated
@options.output
def candidates(out: Path | None, form: str | None, **settings: Any) -> None:
    """List who ran ahead of lean, incumbency and the national vote."""
    import backtests
    from forecast_cli import output, terminal
    from reports.formats import margin

    table = backtests.candidates(**settings)
    note(*table.attrs["notes"])
    if out:
        output.write(out, {"candidates.csv": table})
    if not form and len(table) > 2 * EACH_END:
        note(f"Showing each side's best {EACH_END} of {len(table):,} races; --format table shows all.")
        table = table.drop(table.index[EACH_END:-EACH_END])
    names: terminal.Formats = dict.fromkeys(("race_id", "dem_candidate", "rep_candidate"), "")
    margins = dict.fromkeys(("actual_margin", "expected_margin", "over_performance"), margin)
    terminal.show(table, form, {**names, **margins, **_marks(table)})


@click.command()
@click.argument("question", type=click.Choice(["incumbency", "polls"], case_sensitive=False))
@options.office
@options.history
@options.simulated
@options.output
@click.option(
    "--figures", type=click.Choice(["svg", "png", "pdf", "html"]), default="svg", help="The kind of --out's chart."
)
def years(out: Path | None, form: str | None, figures: str, **settings: Any) -> None:
    """Show what incumbency was worth, or how far the polls missed, in each year.

    Low and high are a 95% interval. A miss of D+2 overrated the Democrats by 2 points.
    """
    import backtests
    from forecast_cli import output, terminal
    from reports.formats import margin

    table = backtests.years(**settings)
    note(*table.attrs["notes"])
    if out:
        import reports

        output.write(out, {f"{settings['question']}.csv": table, **reports.figure_files(table, figures)})
    names: terminal.Formats = dict.fromkeys(("cycle", "office", "n_races"), "")
    points: terminal.Formats = dict.fromkeys(
        ("estimate", "low", "high"), margin if settings["question"] == "polls" else "z.1f"
    )
    terminal.show(table, form, {**names, **points, **_marks(table)})


def _marks(table: Any) -> dict[str, Any]:
    return {"provisional": lambda uncertified: "yes" if uncertified else ""} if table["provisional"].any() else {}
