"""A trend's charts, described once for its page, for embedding and for print."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from forecast.trends.approval import NET
from forecast.trends.field import REST
from forecast.trends.result import Trend
from reports.formats import day
from reports.option_colours import GREEN, ORANGE, option_colours
from reports.plots import Axis, Mark, Plot

MOST_TOGETHER = 10  # options in the main chart
MOST_POLLSTERS = 40
MOST_DAYS, MOST_DOTS, MOST_TIPS = 2_000, 5_000, 1_200  # over all the options of a chart, which keeps an embed small


def average(trend: Trend) -> pd.Series:
    """The shares on the last day of polling, largest first."""
    return trend.draws(trend.last_polled).mean().astype(float).sort_values(ascending=False, kind="stable")


def contenders(trend: Trend) -> list[str]:
    """The named options that stand on the last day of polling: approval first, or else the largest."""
    shares = average(trend).drop(REST, errors="ignore")
    return [name for name in trend.field.approval or shares.index if shares.get(name, 0) > 0]


def ranked(trend: Trend) -> list[str]:
    """Every option: the contenders, those who have left, and the rest."""
    peaks = trend.table.groupby("option")["mean"].max().sort_values(ascending=False)
    return sorted(dict.fromkeys([*contenders(trend), *peaks.index]), key=lambda name: name == REST)


def leading(trend: Trend) -> list[str]:
    """The options of the main chart: any that ever led, and then the largest."""
    daily = trend.table.pivot(index="date", columns="option", values="mean").drop(columns=REST, errors="ignore")
    first = list(dict.fromkeys([*daily.idxmax(axis=1)[::-1], *average(trend).index]))[:MOST_TOGETHER]
    return [name for name in ranked(trend) if name in first]


def label(trend: Trend, option: str) -> str:
    return option[:1].upper() + option[1:] if trend.field.approval else option


def colours(trend: Trend) -> dict[str, str]:
    # In a primary no candidate has more right to the party's colour than another.
    found = option_colours(ranked(trend), {} if "primary" in trend.field.contest else trend.field.parties)
    return found | dict(zip(trend.field.approval, (GREEN, ORANGE), strict=False)) | {NET: "ink"}


def readings(trend: Trend) -> pd.DataFrame:
    """What each poll found for each option, and for net approval."""
    found = trend.shares.model.percents
    return found if trend.net is None else found.assign(**{NET: -found[trend.field.approval].diff(axis=1).iloc[:, 1]})


def layers(trend: Trend, options: Sequence[str], *, n_days: int, polls: slice, tips: bool) -> dict[str, list[Mark]]:
    """Each option's `polls`, and its line in its 80% range. The lines have about `n_days` points between them."""
    found, colour, known = readings(trend)[polls].round(1), colours(trend), trend.field.polls[polls]
    dots = {"crossed": (trend.weights[polls] < 1).astype(int), "size": 3 if len(known) < 300 else 1.6, "opacity": 0.45}
    marks = {}
    for option in options:
        name, unit = label(trend, option), "" if option == NET else "%"
        said = zip(known["written"], known["end_date"], found[option], strict=True)
        words = [f"{firm}, {day(end)}\n{name}: {x:g}{unit}" for firm, end, x in said] if tips else False
        marks[option] = [
            Mark("dots", known["end_date"], found[option], colour=colour[option], tips=words, **dots),
            *_ribbon(trend, option, colour[option], n_days // len(options)),
        ]
    return marks


def _ribbon(trend: Trend, option: str, colour: str, n_days: int) -> list[Mark]:
    days = trend.table[(trend.table["option"] == option) & (trend.table["mean"] > 0)]
    days = trend.net if option == NET and trend.net is not None else days
    days = days.assign(**{name: _hundredths(days[name]) for name in ("mean", "p10", "p90")})
    last, name = pd.Timestamp(trend.last_polled), label(trend, option)
    vote = days["date"] == pd.Timestamp(trend.election_date or pd.NaT)
    step = -(-len(days) // n_days)
    marks, points = [], [days[vote]]
    for ahead, part in enumerate([days[days["date"] <= last], days[(days["date"] >= last) & ~vote]]):
        if len(part) > 1:
            part = part.iloc[np.unique(np.r_[0 : len(part) : step, len(part) - 1])]
            marks.append(Mark("band", part["date"], low=part["p10"], high=part["p90"], colour=colour))
            marks.append(Mark("line", part["date"], part["mean"], name=name, colour=colour, dashed=bool(ahead)))
        elif not ahead:
            points.append(part)
    if len(bars := pd.concat(points).drop_duplicates("date")):
        marks.append(Mark("dots", bars["date"], bars["mean"], bars["p10"], bars["p90"], name, colour))
    return marks


def _hundredths(values: pd.Series) -> pd.Series:
    """Fine enough for a smooth line, and never so near a boundary that it would be shown as another tenth."""
    return values.clip(values.round(1) - 0.04, values.round(1) + 0.04).round(2)


def frame(trend: Trend, options: Sequence[str], title: str = "") -> Plot:
    """A chart of these options over time, with its words and axes, before their marks are added."""
    caption = "Dots are polls. Each line is the poll average, in its 80% range."
    if (trend.weights < 1).any():
        caption += " Crosses are down-weighted polls, which are far from the rest."
    if trend.dates[-1].date() > trend.last_polled:
        caption += " Dashes are the projection."
    if trend.election_date:
        caption += " The bar on election day is the vote’s 80% range."
    first, last = trend.dates[[0, -1]]
    room = pd.Timedelta(days=3 if len(trend.dates) < 7 else len(trend.dates) // 100)
    x = Axis("date", domain=[first - room, last + room])
    if NET in options:
        return Plot(title, caption, x, Axis("signed", "Points"), [Mark("rule", y=[0], colour="grey")])
    return Plot(title, caption, x, Axis("points"), [], height=400 if len(options) > 5 else None)


def ribbons(trend: Trend, options: Sequence[str], title: str = "") -> Plot:
    """These options on one scale, to stand alone."""
    empty, n_dots = frame(trend, options, title), len(trend.field.polls) * len(options)
    every = -(-n_dots // MOST_DOTS)
    n_days = min(MOST_DAYS, 400 * len(options))
    marks = layers(trend, options, n_days=n_days, polls=slice(None, None, -every), tips=n_dots <= MOST_TIPS)
    now = average(trend)
    latest = [f"{label(trend, name)} {now[name]:.1f}%" for name in options if now.get(name, 0) > 0]
    if NET in options:
        latest = [f"{now[trend.field.approval[0]] - now[trend.field.approval[1]]:+z.1f} points".replace("-", "−")]
    caption = f"On {day(trend.last_polled)}: {', '.join(latest)}. " * bool(latest) + empty.caption
    if every > 1:
        caption += f" One poll in {every} is drawn."
    if len(options) > 1 and (n := len(trend.options) - len(options)):
        caption += f" Smaller options left out: {n}."
    drawn = [*empty.marks, *(mark for layer in marks.values() for mark in layer)]
    # No option's dots may hide another's line.
    return Plot(title, caption, empty.x, empty.y, sorted(drawn, key=lambda mark: bool(mark.name)), empty.height)


def leans(trend: Trend, option: str, over: str | None = None) -> Plot:
    """The points that the busiest pollsters add to an option's share, or to its lead `over` another."""
    every = trend.net_leans(option, over) if over else trend.house_effects[trend.house_effects["option"] == option]
    rows, colour = every.nlargest(MOST_POLLSTERS, "n_polls").sort_values("mean").round(1), colours(trend)
    names = [f"Better for {over}" if over else f"Less for {option}", f"{'Better' if over else 'More'} for {option}"]
    title = f"How each pollster leans between {option} and {over}" if over else f"How each pollster leans on {option}"
    if over and trend.field.approval:
        names, title = ["Lower net approval", "Higher net approval"], "How each pollster leans on net approval"
    marks = [Mark("rule", x=[0])]
    for positive, part in rows.groupby(rows["mean"] >= 0):
        shade = colour[option if positive or not over else over]
        marks.append(
            Mark("dots", part["mean"], part["pollster"], part["p10"], part["p90"], names[int(positive)], shade)
        )
    caption = "Each dot is a pollster’s usual lean, and its line is the 80% range."
    if len(every) > len(rows):
        caption += f" These are the {len(rows)} with the most polls, and {len(every) - len(rows):,} more are left out."
    reach = 1.08 * max(rows[["p10", "p90"]].abs().max(axis=None), 1)
    x = Axis("signed", "Lean, in points", (-reach, reach))
    return Plot(title, caption, x, Axis("names", domain=list(rows["pollster"])), marks)
