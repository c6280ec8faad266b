"""Showing the first rows of a long table."""

import math

import pandas as pd

from forecast_cli.text import note

MOST_ROWS = 40


def top(rows: pd.DataFrame, what: str, limit: float = MOST_ROWS) -> pd.DataFrame:
    if len(rows) > limit:
        note(f"Showing {limit} of {len(rows):,} {what}; --format table shows all.")
    return rows if math.isinf(limit) else rows.head(int(limit))
