"""Writing and printing an evaluation."""

from pathlib import Path
from typing import Any

from forecast_cli.text import note


def deliver(evaluation: Any, names: tuple[str, ...], out: Path | None, form: str | None, inputs: list[Any]) -> None:
    """Writes the evaluation's tables that are named, with its report, and prints the first of them."""
    from forecast_cli import output
    from forecast_cli.views import evaluations

    note(*evaluation.verdict, *evaluation.notes)
    if out:
        from reports import calibration_report

        tables = {f"{name}.csv": getattr(evaluation, name) for name in (*names, "comparisons")}
        output.write(out, {**tables, "report.html": calibration_report(evaluation)}, inputs=inputs)
    evaluations.evaluation(evaluation, names[0], form)
