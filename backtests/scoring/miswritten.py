"""Whether a file of forecasts is miswritten. It is named and not refused, since a forecast has a right to be wrong."""

from collections.abc import Iterator

import pandas as pd
from scipy.special import ndtri

from backtests.scoring.metrics import last_forecasts
from forecast.notes import Note, RaceId
from forecast.readers.expectations import REVERSED, hold

USUAL_MISS = 8.0  # points, of a forecast margin
SURE = 0.01  # a chance nearer than this to 0 or 1 says no more about the margin


def miswritten(predictions: pd.DataFrame, file: str) -> Iterator[Note]:
    """Holds each race's last forecast against its result."""
    last = last_forecasts(predictions[predictions["contested"]]).rename(index=RaceId)
    if (margins := hold(last["margin_mean"], last["actual_margin"], USUAL_MISS, may_be_new=True)).mistake:
        yield margins.diagnosis(file, "forecast margins")
    implied, most = USUAL_MISS * ndtri(last["p_dem"].clip(SURE, 1 - SURE)), USUAL_MISS * ndtri(1 - SURE)
    actual = last["actual_margin"].clip(-most, most)
    if hold(implied, actual, USUAL_MISS, mistakes=[REVERSED], may_be_new=True).mistake:
        template = "{file}: its chances favour the losers so steadily that they seem to be the Republicans'."
        yield Note("chances_reversed", template, remedy="Give the Democrat's chance as p_dem.", file=file)
