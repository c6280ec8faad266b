"""Which race decides a chamber."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.simulation import CODES

MOST_DRAWS = 10_000
SENSITIVITY_DRAWS = 4_000


class Ranking(NamedTuple):
    """A chamber's races in the first draws. The Democrats' `leads` are infinite where no margin decides."""

    rows: Array
    seats: Array
    leads: Array  # (draws, races)
    needed: Array  # in each draw, from these races

    def tipping(self, shift: Array | float = 0.0) -> tuple[Array, Array]:
        """In each draw, the race that brings the Democrats to what they need, and their lead in it; or -1 and NaN."""
        leads = self.leads + np.asarray(shift, dtype=np.float32)
        order = np.argsort(-leads, axis=1)
        short = (self.seats[order].cumsum(axis=1, dtype=np.int32) < self.needed[:, None]).sum(axis=1)
        draw = np.arange(len(leads))
        decider = order[draw, np.minimum(short, len(self.rows) - 1)]
        decided = (self.needed > 0) & (short < len(self.rows)) & np.isfinite(leads[draw, decider])
        return np.where(decided, decider, -1), np.where(decided, leads[draw, decider], np.nan)


def ranking(forecast: Forecast, office: str, n: int = MOST_DRAWS) -> Ranking:
    forecast.winners_of(office)  # refuses an office whose control is not forecast
    chamber = chambers(forecast.snapshot)[office]
    draws = forecast.draws.where(slice(n))
    rows = np.flatnonzero((draws.races["office"] == office) & (draws.races["seats"] > 0))
    races, won = draws.races.iloc[rows], draws.winners[rows] == CODES["DEM"]
    in_play = ((races["dem_caucus"] == "DEM") != (races["rep_caucus"] == "DEM")) & (races["certain"] == "")
    distance = np.full(won.shape, np.inf, dtype=np.float32)
    distance[in_play] = np.abs(draws.margins_of(rows[in_play]))

    needed = chamber.needed["DEM"] - chamber.held(draws)
    if chamber.open_tie:
        needed -= forecast.vice_president[:n] == CODES["DEM"]
    leads = np.ascontiguousarray(np.where(won, distance, -distance).T)
    return Ranking(rows, races["seats"].to_numpy(np.int16), leads, needed)


def deciders(forecast: Forecast, office: str) -> Array:
    """In each of the first draws, the tipping point's row in `draws.races`, or -1 if there is none."""
    ranked = ranking(forecast, office)
    return np.append(ranked.rows, -1)[ranked.tipping()[0]]


def sensitivity(forecast: Forecast, office: str, move: pd.Series) -> pd.Series:
    """The change in the chance of control for a point of each margin, averaged along the `move` that led here.

    That is the density of the draws in which the race is the tipping point and is tied. Both are by race id.
    """
    ranked = ranking(forecast, office, SENSITIVITY_DRAWS)
    races = forecast.snapshot.races.iloc[ranked.rows].set_index("race_id")
    side = np.where(races["dem_caucus"] == "DEM", 1, -1)
    found = np.zeros(len(races))
    for back, weight in ((0.211, 0.5), (0.789, 0.5)):  # Gauss-Legendre
        decider, lead = ranked.tipping(-back * side * move.reindex(races.index, fill_value=0.0).to_numpy())
        if (decided := decider >= 0).sum() > 1 and (width := lead[decided].std() / 5):
            density = np.exp(-((lead[decided] / width) ** 2) / 2) / (width * np.sqrt(2 * np.pi) * len(lead))
            found += weight * np.bincount(decider[decided], density, len(races))
    return pd.Series(found * side, races.index)


def tipping_points(forecast: Forecast, office: str) -> pd.DataFrame:
    """Each race's chance of being the tipping point, as `race_id` and `p_tipping`, likeliest first.

    In a draw, rank the races from the Democrats' best margin to their worst. The tipping point is the one
    that brings them to the seats that they need. Races whose margin cannot give them the seat stay at the ends.

    Parameters
    ----------
    forecast : a forecast that states who controls this office.
    office : such as `senate` or `president`.

    Examples
    --------
    >>> import forecast
    >>> result = forecast.run(cycle=2028, as_of="2028-10-01", offices="president")
    >>> list(tipping_points(result, "president").columns)
    ['race_id', 'p_tipping']
    """
    decider, ids = deciders(forecast, office), forecast.snapshot.races["race_id"]
    chance = np.bincount(decider[decider >= 0], minlength=len(ids)) / len(decider)
    table = pd.DataFrame({"race_id": ids.to_numpy(), "p_tipping": chance})
    return table[chance > 0].sort_values("p_tipping", ascending=False, kind="stable", ignore_index=True)
