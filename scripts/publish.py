"""Regenerates the published results from the real archive: `python -m scripts.publish reports/published`."""

import sys
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

import backtests
from reports.figures.calibration import reliability, seats_against_truth
from reports.figures.style import STYLE
from reports.pages.calibration import calibration_report


def publish(folder: Path) -> None:
    """Writes the default backtest's report and scores, and the README's figure."""
    evaluation = backtests.backtest()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.html").write_text(calibration_report(evaluation), encoding="utf-8")
    for name in ("scores", "comparisons"):
        getattr(evaluation, name).to_csv(folder / f"{name}.csv", index=False, float_format="%.4f")
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(9.2, 3.4), layout="constrained")
        left, right = figure.subplots(1, 2)
        reliability(evaluation, ax=left).set_title("Chances against outcomes, 2006–2024", loc="left", pad=30)
        seats_against_truth(evaluation, "house", ax=right).set_title("House seats, on election day", loc="left", pad=30)
        figure.savefig(folder / "record.png", dpi=110, metadata={"Software": None})


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
