"""The exact posterior against NUTS on the same model: for speed in 2022, and for agreement in 2020."""

import json
from importlib.util import find_spec

from benchmarks.speed.checkouts import Checkout, Unmeasured
from benchmarks.speed.tables import Table, seconds, verdict
from benchmarks.speed.targets import whole_forecast

TIMES_FASTER = 500


def _twin(now: Checkout, *words: str) -> dict[str, float]:
    if not find_spec("numpyro"):
        raise Unmeasured("skipped: no numpyro")
    now.need_archive(fitted=True)
    return json.loads(now.python("-m", "benchmarks.sampler_twin", *words).succeeded().output)


def report_speed(now: Checkout) -> Table:
    table = Table("Against a sampler", "Election", "NUTS", "Its draws", "Exact", "Times faster", "Target", "Met")
    try:
        nuts, ours = _twin(now, "time", "2022"), whole_forecast(2022)(now).seconds
    except Unmeasured as reason:
        table.row("2022", reason)
        return table
    ratio = nuts["seconds"] / ours
    figures = (seconds(nuts["seconds"]), f"{nuts['draws']:,}", seconds(ours), f"{ratio:,.0f}", str(TIMES_FASTER))
    table.row("2022", *figures, verdict([("time", ratio < TIMES_FASTER)]))
    return table


def report_agreement(now: Checkout) -> Table:
    headers = ("Draws", "Least effective size", "Divergences", "Typical gap", "Largest gap", "Ratio of sds", "Agrees")
    table = Table("The sampler as a check", "Election", *headers)
    label = "2020, all four offices"
    try:
        nuts = _twin(now, "compare", "2020")
    except Unmeasured as reason:
        table.row(label, reason)
        return table
    counts = (f"{nuts[name]:,.0f}" for name in ("draws", "least_ess", "divergences"))
    gaps = (f"{nuts[name]:.1f}" for name in ("typical_gap", "largest_gap"))
    sds = f"{nuts['least_sd_ratio']:.2f} to {nuts['most_sd_ratio']:.2f}"
    table.row(label, *counts, *gaps, sds, "yes" if nuts["agrees"] else "FAILED")
    return table
