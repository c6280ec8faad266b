"""Which race decides a chamber."""

import numpy as np
import pandas as pd

from forecast.errors import ForecastError
from forecast.results.chambers import chambers
from forecast.results.draws import CODES
from forecast.results.prediction import Forecast

MOST_DRAWS = 10_000


def tipping_points(forecast: Forecast, office: str) -> pd.DataFrame:
    """Each race's chance of being the tipping point, as `race_id` and `p_tipping`, likeliest first.

    In a draw, rank the races from the Democrats' best margin to their worst. The tipping point is the one
    that brings them to the seats that they need. Races whose margin cannot give them the seat, or whose
    winner the margin did not decide, stay at the ends of the ranking.
    """
    chamber = chambers(forecast.snapshot).get(office)
    if chamber is None or not chamber.needed or office not in set(forecast.chambers["office"]):
        raise ForecastError(f"Control of {office!r} is not forecast, so it has no tipping point.")
    draws = forecast.draws.where(np.arange(len(forecast.draws)) < MOST_DRAWS)
    here = draws.races["office"].to_numpy() == office
    races = draws.races[here]
    won = draws.winners[here] == CODES["DEM"]
    in_play = (races["dem_caucus"] == "DEM") != (races["rep_caucus"] == "DEM")
    distance = np.where(in_play.to_numpy()[:, None], np.abs(draws.margins[here]), np.nan)
    distance[np.isnan(distance)] = np.inf
    order = np.argsort(np.where(won, -distance, distance), axis=0)

    total = chamber.holdovers.dem + races["seats"].to_numpy(np.int32)[order].cumsum(axis=0, dtype=np.int32)
    enough = total >= chamber.needed["DEM"]
    column = np.arange(len(draws))
    decider = order[enough.argmax(axis=0), column]
    decided = enough[-1] & (chamber.holdovers.dem < chamber.needed["DEM"]) & np.isfinite(distance[decider, column])
    chance = np.bincount(decider[decided], minlength=len(races)) / len(draws)
    table = pd.DataFrame({"race_id": races["race_id"], "p_tipping": chance})
    return table[chance > 0].sort_values("p_tipping", ascending=False, ignore_index=True)
