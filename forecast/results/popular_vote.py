"""The popular vote for president, and how it can differ from the Electoral College."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.states import NATION
from forecast.results.draws import Draws
from forecast.results.odds import QUANTILES


def popular_vote(
    snapshot: Snapshot, races: pd.DataFrame, draws: Draws, control: Mapping[str, Array]
) -> pd.Series | None:
    """The national row of `races`, with each party's chance of winning it while the other wins the presidency."""
    national = races[(races["state"] == NATION) & races["office"].isin(list(control))]
    if national.empty:
        return None
    row = national.iloc[0]
    vote, college = draws.winners[snapshot.races["race_id"].to_numpy() == row["race_id"]][0], control[row["office"]]
    splits = {
        "p_dem_wins_vote_loses_college": np.mean((vote == 1) & (college == -1)),
        "p_rep_wins_vote_loses_college": np.mean((vote == -1) & (college == 1)),
    }
    return pd.Series({**row[["p_dem", "p_rep", "margin_mean", "margin_sd", *QUANTILES]], **splits}, name=row["race_id"])
