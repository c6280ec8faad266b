import numpy as np
import pandas as pd
from scipy.special import ndtr

from backtests.scoring.miswritten import miswritten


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
