"""What a backtest hands over to be judged."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd


class Walk(NamedTuple):
    """The tables of one model's backtest. `Evaluation` describes them."""

    predictions: pd.DataFrame
    chambers: pd.DataFrame = pd.DataFrame()
    national: pd.DataFrame = pd.DataFrame()
    joint: pd.DataFrame = pd.DataFrame()

    @classmethod
    def joined(cls, walks: Iterable["Walk"]) -> "Walk":
        return cls(*(pd.concat(tables, ignore_index=True) for tables in zip(*walks, strict=True)))

    def named(self, model: str) -> "Walk":
        return Walk(*(table.assign(model=model) for table in self))
