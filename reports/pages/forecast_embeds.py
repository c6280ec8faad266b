"""Each of a forecast's charts, and any one race, as a small page with only the data that it shows, and no draws."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from forecast.results.prediction import Forecast
from forecast.results.tipping import tipping_points
from reports import layouts
from reports.captions import TOGETHER
from reports.pages.embeds import embed
from reports.pages.forecast_data import as_json, forecast_data
from reports.pages.rendering import render
from reports.plots.forecast import odds_plot, seat_chances

# All that a map or a list needs to know of a race.
BRIEF = (
    "id",
    "name",
    "seat",
    "office",
    "seats",
    "college",
    "chances",
    "certain",
    "outcomes",
    "sides",
    "tags",
    "margin",
    "summed",
)


def forecast_embeds(forecast: Forecast, source: str, log: str | Path | None, races: Iterable[str]) -> dict[str, str]:
    timeline = layouts.campaign(forecast, log=log)
    data = forecast_data(forecast, timeline)
    what_if = "What if? " * ("what_if" in forecast.marks)
    by_id = {race["id"]: race for race in data["races"]}

    def page(kind: str, of: str, title: str, caption: str, **shown: Any) -> str:
        offices = [{**office, "vote": None} for office in data["offices"] if of in ("", office["key"])]
        part = as_json(data | {"offices": offices, "races": []} | shown)
        words = {
            "chart": {"title": what_if + title, "caption": caption},
            "source": source,
            "simulated": forecast.simulated,
        }
        return render("forecast_embed.html", kind=kind, of=of, data=part, **words)

    pages = {}
    for office in data["offices"]:
        key, label = office["key"], office["label"]
        own = [{name: race[name] for name in BRIEF} for race in data["races"] if race["office"] == key]
        drawn: dict[str, dict[str, Any]] = {"map": {"races": own}}
        if office["counted"]:
            drawn["seats"] = {"chamber": seat_chances(forecast, key)}
        if office["needed"]:
            odds = odds_plot(forecast, key, timeline)
            odds = replace(odds, title=f"{what_if}{label}: {odds.title}")
            pages[f"{key}-odds"] = embed(odds, source, simulated=forecast.simulated)
            tipping = tipping_points(forecast, key)
            tipping = tipping[(tipping["p_tipping"] > 0) & tipping["race_id"].isin(list(by_id))]
            drawn["tipping"] = {"races": own, "tipping": tipping[["race_id", "p_tipping"]].to_numpy().tolist()}
            if office["college"]:
                drawn["path"] = {"races": own}
        for kind, shown in drawn.items():
            title, caption = office["words"][kind]
            pages[f"{key}-{kind}"] = page(kind, key, f"{label}: {title}", caption, **shown)
    if len(data["contested"]) > 1:
        pages["control"] = page("combinations", "", *TOGETHER)
    for race in map(by_id.__getitem__, races):
        pages[race["id"]] = page("race", race["office"], race["name"], ", ".join(race["ballot"]), races=[race])
    return pages
