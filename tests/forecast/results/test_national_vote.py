"""The national votes, explained."""

import datetime as dt

import pandas as pd
import pytest

import forecast
from forecast.results.news import News

POLLS = pd.DataFrame(
    [
        ("2028-generic", "Acme", "2028-09-01", 48, 42),
        ("2028-generic", "Bell", "2028-09-20", 46, 44),
        ("2028-president-US", "Acme", "2028-09-10", 50, 44),
        ("2028-president-US", "Cole", "2028-09-25", 47, 45),
        ("2028-president-PA", "Bell", "2028-09-22", 44, 49),
        ("2028-senate-PA", "Cole", "2028-09-22", 51, 42),
    ],
    columns=["race_id", "pollster", "end_date", "dem", "rep"],
)


@pytest.mark.parametrize("model", ["standard", "textbook"])
def test_the_steps_lead_from_the_average_to_the_forecast(model):
    bare, polled = (forecast.run(polls, cycle=2028, as_of="2028-10-01", model=model) for polls in (None, POLLS))
    for name in ("2028-generic", "popular vote"):
        before, after = forecast.explain(bare, name), forecast.explain(polled, name)
        for result, parts in ((bare, before), (polled, after)):
            mean = result.nations.set_index("race_id").loc[parts.race_id, "margin_mean"]
            assert parts.steps["margin"].iloc[-1] == pytest.approx(mean)
            assert parts.contributions["contribution"].sum() == pytest.approx(mean)
            assert parts.uncertainty["variance"].sum() == pytest.approx(parts.sd**2)
            assert parts.fundamentals["contribution"].sum() == pytest.approx(before.mean)
        assert after.steps["margin"].iloc[0] == pytest.approx(4)
    moved = forecast.explain(polled, "generic").mean - forecast.explain(bare, "generic").mean
    news = News(polled, dt.date(2028, 8, 1))
    assert news.of_race("2028-generic")["change"].sum() == pytest.approx(moved, abs=0.2)
    assert news.race_chance("2028-generic")[1] == pytest.approx(
        forecast.explain(polled, "generic").odds["chance"].iloc[-1]
    )
