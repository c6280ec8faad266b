"""Each pollster's record: its lean against the field, and its noise, learnt from past elections.

An election gives a noisy reading of both. The record is the precision-weighted mean of the readings, with
older ones discounted, shrunk toward the field by a normal prior. The fit then learns what weight to give it.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from forecast.components.terms import Array
from forecast.engine.equation import Values
from forecast.engine.likelihood import Observed
from forecast.engine.threads import one_thread

# Weak priors on how much pollsters differ for good: in lean, and in the log of their noise.
LEAN_SD = 1.5
NOISE_SD = 0.3
HALF_LIFE = 6.0  # years

CHUNK = 64  # pollsters at a time, which bounds the memory
RECORD = ["n_polls", "last_cycle", "past_lean", "past_lean_se", "past_noise", "past_noise_se"]


@one_thread
def readings(polls: Observed, pollster: Array, values: Values, cycle: int) -> pd.DataFrame:
    """For each pollster, the score and the information of a shift in its lean and in its log noise."""
    code, names = pd.factorize(pollster)
    covariance = polls.equation.covariance(values)
    alpha = covariance.solve(polls.residual(values))
    precision, _ = covariance.diagonals()
    member = sparse.csc_array((np.ones(len(code)), (np.arange(len(code)), code)), shape=(len(code), len(names)))
    information = np.zeros(len(names))
    for start in range(0, len(names), CHUNK):
        columns = member[:, start : start + CHUNK].toarray()
        information[start : start + CHUNK] = (columns * covariance.solve(columns)).sum(axis=0)
    return pd.DataFrame(
        {
            "pollster": pd.array(names, dtype="str"),
            "cycle": cycle,
            "n_polls": np.bincount(code, minlength=len(names)),
            "lean_score": alpha @ member,
            "lean_information": information,
            "noise_score": (covariance.noise * (alpha**2 - precision)) @ member,
            "noise_information": 2 * (covariance.noise * precision) ** 2 @ member,
        }
    )


def readings_behind(table: pd.DataFrame, through: int) -> pd.DataFrame:
    """The readings that give back this record, so that it can be carried on without its elections."""
    table = table.assign(past_noise=np.expm1(2 * table["past_noise"]) / 2)
    # `record` will discount them again, from each pollster's last election.
    undiscounted = 2 ** ((through - table["last_cycle"]) / HALF_LIFE)
    found = pd.DataFrame({"cycle": table["last_cycle"], "n_polls": table["n_polls"]})
    for name, prior_sd in (("lean", LEAN_SD), ("noise", NOISE_SD)):
        precision = table[f"past_{name}_se"] ** -2
        found[f"{name}_score"] = undiscounted * precision * table[f"past_{name}"]
        found[f"{name}_information"] = undiscounted * (precision - prior_sd**-2)
    return found.reset_index()


def record(past: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One row for each pollster."""
    every = pd.concat(past, ignore_index=True)
    discount = 0.5 ** ((every["cycle"].max() - every["cycle"]) / HALF_LIFE)
    total = every.filter(regex="score|information").mul(discount, axis=0).groupby(every["pollster"]).sum()
    table = every.groupby("pollster").agg(n_polls=("n_polls", "sum"), last_cycle=("cycle", "max"))
    for name, prior_sd in (("lean", LEAN_SD), ("noise", NOISE_SD)):
        precision = total[f"{name}_information"] + prior_sd**-2
        table[f"past_{name}"] = total[f"{name}_score"] / precision
        table[f"past_{name}_se"] = precision**-0.5
    # The score is quadratic in the errors, so one wild poll could otherwise brand a pollster.
    table["past_noise"] = np.log1p(2 * table["past_noise"].clip(lower=-0.4)) / 2
    return table[RECORD]
