"""The exact posterior against NUTS on the same model: for speed in 2022, and for agreement in 2020."""

import json
from importlib.util import find_spec

from benchmarks.speed.checkouts import Checkout, Unmeasured
from benchmarks.speed.everyday import whole_forecast
from benchmarks.speed.tables import Table, seconds


def _twin(now: Checkout, *words: str) -> dict[str, float]:
    if not find_spec("numpyro"):
        raise Unmeasured("skipped: no numpyro")
    return json.loads(now.python("-m", "benchmarks.sampler_twin", *words, fitted=True).succeeded().output)


def report_speed(now: Checkout) -> Table:
    table = Table("Election", "NUTS", "Exact", "Times faster")
    with table.row("2022") as cells:
        nuts, exact = _twin(now, "time", "2022")["seconds"], whole_forecast(now).seconds
        cells |= {"NUTS": seconds(nuts), "Exact": seconds(exact), "Times faster": f"{nuts / exact:,.0f}"}
    return table


def report_agreement(now: Checkout) -> Table:
    table = Table("Election", "Draws", "Divergences", "Typical gap", "Largest gap", "Ratio of sds")
    with table.row("2020") as cells:
        nuts = _twin(now, "compare", "2020")
        cells |= {"Draws": f"{nuts['draws']:,}", "Divergences": f"{nuts['divergences']:,}"}
        cells |= {"Typical gap": f"{nuts['typical_gap']:.1f}", "Largest gap": f"{nuts['largest_gap']:.1f}"}
        cells["Ratio of sds"] = f"{nuts['least_sd_ratio']:.2f} to {nuts['most_sd_ratio']:.2f}"
        if not nuts["agrees"]:
            raise Unmeasured("FAILED: the sampler disagrees")
    return table
