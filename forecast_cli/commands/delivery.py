"""Writing and printing an evaluation."""

from pathlib import Path
from typing import Any

from forecast_cli.text import note

# A post-mortem is often written beside the run that it judges, whose own chambers.csv must survive it.
TABLES = {"seats": "chambers"}


def deliver(
    evaluation: Any,
    names: tuple[str, ...],
    out: Path | None,
    form: str | None,
    inputs: list[Any],
    figures: str | None = None,
) -> None:
    """Writes the evaluation's tables that are named, with its report and figures, and prints the first of them."""
    from forecast_cli import output
    from forecast_cli.views import evaluations
    from reports.frozen import frozen_records

    frozen = frozen_records(evaluation)
    first = [line for each in frozen for line in (*each.notes, *each.findings)]
    note(*dict.fromkeys([*first, *evaluation.hindsight, *evaluation.verdict, *evaluation.notes]))
    if out:
        import reports

        wanted = (*names, "comparisons") if evaluation.national.empty else (*names, "comparisons", "national")
        files = {f"{name}.csv": getattr(evaluation, TABLES.get(name, name)) for name in wanted}
        files |= {f"frozen_{each.cycle}.csv": each.versus for each in frozen}
        files["report.html"] = reports.calibration_report(evaluation, tables=list(files))
        output.write(out, files | (reports.figure_files(evaluation, figures) if figures else {}), inputs=inputs)
    evaluations.evaluation(evaluation, names[0], form, frozen)
