import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from backtests import score
from backtests.scoring.miswritten import miswritten
from forecast import ForecastError


def test_reversed_forecasts_are_named_and_poor_ones_are_not():
    rng = np.random.default_rng(0)
    actual = rng.normal(0, 20, 35)

    def said(mean):
        figures = {"margin_mean": mean, "p_dem": ndtr(mean / 7), "actual_margin": actual}
        rows = pd.DataFrame({"race_id": list(map(str, range(35))), "days_out": 0, "contested": True, **figures})
        return [note.kind for note in miswritten(rows, "forecast.csv")]

    assert said(actual + rng.normal(-12, 8, 35)) == said(rng.normal(0, 20, 35)) == []
    assert said(-actual) == ["column_reversed", "chances_reversed"]
    assert said(actual / 100) == ["column_in_fractions"]


def test_a_bare_one_among_percentages_is_refused():
    def scored(*chances):
        races = {"race_id": [f"2028-senate-{state}" for state in ("AZ", "PA", "OH")], "days_out": 0, "dem_won": 1}
        return score(pd.DataFrame(races | {"p_dem": chances})).predictions["p_dem"].max()

    assert scored("60%", "55%", "1%") == 0.6
    assert scored("60%", "55%", "100%") == scored("0.6", "0.55", "1") == 1
    with pytest.raises(ForecastError, match="may be 1% or 100%"):
        scored("60%", "55%", "1")
