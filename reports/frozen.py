"""The frozen forecasts that are published with the package, with which a backtest's record begins."""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from backtests.frozen import Frozen, judge
from backtests.scoring.evaluation import Evaluation

FROZEN = Path(__file__).parent / "published" / "frozen"


@lru_cache(maxsize=1)  # the terminal and the page both ask
def frozen_records(evaluation: Evaluation) -> list[Frozen]:
    """The record of each frozen forecast of a backtest's elections and offices, the latest first.

    Parameters
    ----------
    evaluation
        From `backtests.backtest`. Any other has none, and nor has a backtest that does not stand on the archive.

    Examples
    --------
    >>> import backtests
    >>> frozen_records(backtests.backtest(cycles=2026))[0].versus  # doctest: +SKIP
    """
    history, records = evaluation.history, []
    if evaluation.tournament or not evaluation.fits or history.simulated or not history.archived:
        return []
    for cycle in sorted(evaluation.fits, reverse=True):
        if (folder := FROZEN / str(cycle)).is_dir():
            forecast = pd.read_csv(folder / "races.csv", usecols=["race_id", "office"])
            judged = forecast["race_id"].isin(evaluation.final["race_id"])
            if offices := list(forecast["office"][judged].unique()):
                records.append(judge(folder, history, offices))
    return records
