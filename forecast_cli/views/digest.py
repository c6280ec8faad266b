"""Showing the first rows of a long table."""

import pandas as pd

from forecast_cli.text import note

MOST_ROWS = 40


def top(rows: pd.DataFrame, what: str, limit: int = MOST_ROWS, *, whole: bool = False) -> pd.DataFrame:
    if whole or len(rows) <= limit:
        return rows
    note(f"Showing {limit} of {len(rows):,} {what}; --format table shows all.")
    return rows.head(limit)
