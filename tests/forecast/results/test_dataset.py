"""Draws as an xarray dataset."""

import sys

import pytest

from forecast import ForecastError
from forecast.results.dataset import netcdf
from tests.reports.elections import congress


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_arviz_opens_the_draws_and_finds_the_forecast(tmp_path):
    arviz, forecast = pytest.importorskip("arviz"), congress().given({"senate-PA": "DEM"})
    (tmp_path / "draws.nc").write_bytes(netcdf(forecast.to_xarray()))
    opened = arviz.from_netcdf(tmp_path / "draws.nc")
    means, races = arviz.summary(opened, kind="stats", round_to=6)["mean"], forecast.races.set_index("race_id")
    assert means["dem_seats[senate]"] == pytest.approx(forecast.chambers["dem_seats_mean"][0], abs=1e-4)
    assert means["margin[2028-senate-OH]"] == pytest.approx(races["margin_mean"]["2028-senate-OH"], abs=0.05)
    assert means["winner[2028-senate-PA]"] == means["winner[2028-house-NY-26]"] == 1 and means.notna().all()
    assert opened.posterior.attrs["simulated"] == 1


def test_without_xarray_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "xarray", None)
    with pytest.raises(ForecastError, match=r"\[arviz\]"):
        congress().to_xarray()
