import datetime as dt
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from backtests.scoring.metrics import scored
from backtests.walk_forward import outcomes, races
from forecast import ForecastError, fit_model, load_fit, load_model, predict, shipped_fit
from forecast.engine.optimiser import maximise
from forecast.models.estimation import fits
from forecast.models.observations import decided, observe
from forecast.results.house_effects import pollster_table
from historical_data.simulated import TRUTH, simulated_history
from tests.support import DAY, election, race, small_fit, small_history

# A variance whose true value is zero has no standard error to be judged by.
NOT_SIMULATED = ("fundraising", "candidates.incumbency", "candidates.record")


@pytest.fixture(scope="module")
def long_fit():
    model, data = replace(load_model("standard"), without=NOT_SIMULATED), []
    for past in simulated_history(range(2000, 2120, 2), house_seats=100):
        truth = past.results.set_index("race_id")["margin"]
        data += [(o, 1.0) for o in observe(model, decided(past.as_of(past.date), truth, None), truth).values()]
    return maximise(data, fixed={}, start={}).table


def test_a_long_simulated_history_gives_back_the_known_parameters(long_fit):
    z = ((long_fit["value"] - pd.Series(TRUTH)) / long_fit["se"]).dropna()
    assert len(z) == len(TRUTH) and z.abs().max() < 3
    assert long_fit.loc["general_bias.national", "se"] < 0.35


def test_intervals_have_their_stated_coverage_on_later_simulated_elections(long_fit):
    fit = replace(
        small_fit(),
        model=replace(small_fit().model, without=NOT_SIMULATED),
        parameters=long_fit,
        kurtosis=0.0,
        pollsters=small_fit().pollsters[:0],
    )
    later = simulated_history(range(2120, 2200, 2), house_seats=100)
    tables = [races(predict(e.as_of(e.date - dt.timedelta(d)), fit), outcomes(e)) for e in later for d in (0, 60)]
    rows = scored(pd.concat(tables))
    assert rows["coverage_80"].mean() == pytest.approx(0.8, abs=0.025)
    assert rows["coverage_95"].mean() == pytest.approx(0.95, abs=0.015)


def test_a_pollster_that_leans_or_is_noisy_gets_that_record():
    random = np.random.default_rng(0)

    def spoilt(past):
        firm = past.polls["pollster"]
        error = 6 * (firm == "Simulated Pollster 1") + (firm == "Simulated Pollster 2") * random.normal(
            0, 10, len(firm)
        )
        return replace(past, polls=past.polls.assign(margin=past.polls["margin"] + error))

    table = pollster_table(fit_model(load_model("standard"), list(map(spoilt, small_history())))).set_index("pollster")
    assert table["house_effect"].idxmax() == "Simulated Pollster 1"
    assert table["weight"].idxmin() == "Simulated Pollster 2" and table["weight"].min() < 0.5


def test_a_chain_of_fits_ends_where_one_plain_fit_of_the_same_elections_does():
    model, history, data = load_model("standard"), small_history()[:-1], []
    records = [None, *(fit.pollsters for fit in fits(model, history))]
    half_lives = {"polls": model.half_life, "races": model.race_half_life, "nation": model.national_half_life}
    for past, record in zip(history, records, strict=False):
        truth = past.results.set_index("race_id")["margin"]
        for table, observed in observe(model, decided(past.as_of(past.date), truth, record), truth).items():
            data.append((observed, 0.5 ** ((2022 - past.cycle) / half_lives.get(table, 1))))
    plain = maximise(data, fixed={}, start={}).table
    assert ((small_fit().parameters["value"] - plain["value"]) / plain["se"]).abs().max() < 0.1


def test_a_parameter_file_gives_the_same_forecast(tmp_path):
    past = small_history()[-1]
    small_fit().save(tmp_path / "fit.json")
    first, second = (predict(past.as_of(past.date), f).races for f in (small_fit(), load_fit(tmp_path / "fit.json")))
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_a_file_in_format_1_still_opens():
    fit = load_fit(Path(__file__).parent / "format_1.json")
    row = race(predict(election([{"margin": 10, "pollster": "Acme"}]).as_of(DAY), fit))
    assert (row["margin_mean"], row["margin_sd"]) == pytest.approx((10 - 0.5 * 2, (100**2 / 600) ** 0.5))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 99}, "format 99"), ({"parameters": {}}, "it has no"), ({"kurtosis": "x"}, "usable")],
)
def test_a_damaged_parameter_file_is_refused(tmp_path, change, message):
    (tmp_path / "fit.json").write_text(json.dumps(json.loads(shipped_fit().to_json()) | change))
    with pytest.raises(ForecastError, match=message):
        load_fit(tmp_path / "fit.json")


def test_a_model_file_can_drop_and_fix_terms(tmp_path):
    (tmp_path / "mine.toml").write_text(
        'extends = "standard"\nwithout = ["day_effect"]\n[fixed]\ngeneral_bias.state = 4'
    )
    values = fit_model(load_model(tmp_path / "mine.toml"), small_history()[:2]).values
    assert values["general_bias.state"] == pytest.approx(4) and "day_effect.race" not in values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends = ", "line 1|end of document"),
        ('extend = "standard"', "no setting"),
        ('extends = "standard"\nwithout = ["tials"]', "no 'tials'"),
        ('extends = "standard"\nhalf_life = -1', "above zero"),
        ('extends = "standard"\n[fixed]\n"sampling.floor" = -1', "0 or more"),
        ("[components]\nmagic = {}", "no component 'magic'"),
    ],
)
def test_a_mistake_in_a_model_file_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(ForecastError, match=message):
        load_model(tmp_path / "mine.toml")
