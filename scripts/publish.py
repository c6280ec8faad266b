"""Regenerates the published results from the real archive: `python -m scripts.publish reports/published`."""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import backtests
import forecast
from reports import calibration_report, forecast_report, frozen_records

AS_OF = "2027-01-04"  # the day of the README's forecast


def publish(folder: Path) -> None:
    """Writes the default backtest's report and scores, and the README's picture of the 2028 forecast."""
    evaluation = backtests.backtest()
    folder.mkdir(parents=True, exist_ok=True)
    tables = {"scores.csv": evaluation.scores, "comparisons.csv": evaluation.comparisons}
    tables |= {f"frozen_{frozen.cycle}.csv": frozen.versus for frozen in frozen_records(evaluation)}
    for name, table in tables.items():
        table.to_csv(folder / name, index=False, float_format="%.4f")
    (folder / "report.html").write_text(calibration_report(evaluation, tables=tables), encoding="utf-8")

    with sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("FORECAST_BROWSER") or "chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        page = browser.new_page(viewport={"width": 1100, "height": 1430})
        page.set_content(forecast_report(forecast.run(cycle=2028, as_of=AS_OF)))
        page.screenshot(path=folder / "forecast.png")


if __name__ == "__main__":
    publish(Path(sys.argv[1]))
