"""The sources that are published as spreadsheets."""

from pathlib import Path

import pandas as pd


def first_sheet(path: Path) -> pd.DataFrame:
    """Its cells as they are stored, under its first row. pandas' own reader leans on a deprecated default."""
    from python_calamine import CalamineWorkbook

    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    return pd.DataFrame(rows, columns=header)
