"""Invented polls for the tests of trends."""

import numpy as np
import pandas as pd
from scipy.special import softmax

START = pd.Timestamp("2028-01-01")


def simulated_polls(seed, *, n=50, days=100):
    """Simulated polls of three parties and the rest, and the true daily shares."""
    random, typical = np.random.default_rng(seed), np.array([0.42, 0.35, 0.13, 0.1])
    looseness = np.sqrt(0.5 / typical)
    path = np.log(typical) + (random.normal(0, 0.005, (days, 4)) * looseness).cumsum(axis=0)
    day, firm = np.r_[0, days - 1, random.integers(days, size=n - 2)], random.integers(8, size=n)
    eta = path[day] + (random.normal(0, 0.03, (8, 4))[firm] + random.normal(0, 0.015, (n, 4))) * looseness
    counts = random.multinomial(1000, softmax(eta, axis=1))
    polls = pd.DataFrame(
        {"pollster": [f"Firm {k}" for k in firm], "date": START + pd.to_timedelta(day, "D"), "n": 1000}
    )
    return polls.join(pd.DataFrame(counts[:, :3] / 10, columns=["Amber", "Beige", "Cyan"])), 100 * softmax(path, axis=1)


def last(result):
    return result.table.groupby("option")["mean"].last()


def steady(n=30, **shares):
    days = START + pd.to_timedelta(3 * np.arange(n), "D")
    return pd.DataFrame({"pollster": [f"Firm {k % 5}" for k in range(n)], "date": days, "n": 1000, **shares})
