from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forecast import ForecastError, Holdovers, load_model, predict, shipped_fit
from tests.support import DAY, election


@pytest.mark.parametrize(
    ("polls", "seat", "message"),
    [
        ([], {"incumbent": "D"}, "incumbent has 'D'"),
        ([], {"certain": "dem"}, "certain has 'dem'"),
        ([], {"office": "sennate"}, "no office 'sennate'"),
        ([], {"runoff": "False"}, "runoff has 'False'"),
        ([], {"lean": np.nan}, "lean has 'nan'"),
        ([], {"lean": "R+4"}, "lean cannot be read"),
        ([{"margin": 1, "population": "LV"}], {}, "population has 'LV'"),
        ([{"margin": 1, "sample_size": 0}], {}, "sample_size has"),
        ([{"margin": np.inf}], {}, "margin has 'inf'"),
        ([{"margin": 1, "partisan": "R"}], {}, "partisan has 'R'"),
    ],
)
def test_a_value_that_means_nothing_is_refused(polls, seat, message):
    with pytest.raises(ForecastError, match=message):
        election(polls, races=[seat])


def test_it_takes_what_people_pass():
    whole = replace(
        election(), cycle=np.int64(2028), date="2028-11-07", holdovers={"senate": {"DEM": np.int64(49), "REP": 50}}
    )
    assert whole.date == DAY and whole.holdovers["senate"] == Holdovers(49, 50)
    result = predict(whole.as_of("2028-10-01"), shipped_fit(), offices="senate", draws=np.int64(200), seed=np.int32(1))
    assert result.snapshot.earlier(pd.Timestamp("2028-09-30")).days_out == 38 and len(result.draws) == 200
    assert replace(load_model("standard"), half_life=np.float32(8), without="day_effect").without == ("day_effect",)
    with pytest.raises(ForecastError, match="cannot be read"):
        whole.as_of("10/01/2028")
