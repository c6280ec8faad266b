"""Who lives in each state and district."""

import numpy as np
import pandas as pd

from historical_data import sources
from historical_data.record.leans import lines


def with_demographics(races: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """Each race with the latest figures up to its cycle that were counted on its own district lines."""

    def keyed(table: pd.DataFrame) -> pd.DataFrame:
        seats = table[["state", "district", "cycle"]].to_numpy()
        return table.assign(
            lines=np.array(
                [lines(state, cycle) if district else 0 for state, district, cycle in seats], dtype=int
            )
        )

    joined = pd.merge_asof(keyed(races), keyed(people), on="cycle", by=["state", "district", "lines"])
    return joined.drop(columns="lines")


def read_demographics() -> pd.DataFrame:
    rows = sources.read("demographics").sort_values("year", kind="stable")
    income = np.log(rows["median_income"])
    return rows[["state", "district"]].assign(
        cycle=rows["year"],
        white=rows["white_pct"],
        black=rows["black_pct"],
        log_income=income - income.groupby(rows["year"]).transform("median"),
    )
