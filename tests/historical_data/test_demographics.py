import numpy as np
import pandas as pd
import pytest

from forecast.elections.demographics import DISTRICT_PROFILES, LEAN_SLOPES, profiles
from historical_data.demographics.districts import KEY
from historical_data.demographics.factors import factor_loadings, lean_slopes


@pytest.mark.archive
def test_the_shipped_factors_are_those_of_the_sources():
    places, districts = factor_loadings()
    pd.testing.assert_frame_equal(places, profiles(), atol=0.02)
    shipped = pd.read_csv(DISTRICT_PROFILES, index_col=KEY)
    assert list(districts.index) == list(shipped.index) and np.abs(districts - shipped).max(axis=None) < 0.03
    assert np.allclose(lean_slopes(districts), pd.read_csv(LEAN_SLOPES).iloc[0], atol=2e-4)
