"""What each command shows in a terminal. With no --format that is a digest, and with one the whole main table."""

import datetime as dt
import math
from typing import TYPE_CHECKING

import click
import pandas as pd

from forecast_cli.terminal import Formats, show, table
from forecast_cli.text import note, printable
from reports.formats import margin, probability, shortened, signed

if TYPE_CHECKING:
    from backtests.evaluation import Evaluation
    from forecast.explanation import Explanation
    from forecast.prediction import Forecast
    from forecast.trends.result import Trend

MOST_ROWS = 40
RACES: Formats = {
    "race_id": "",
    "days_out": "",
    **dict.fromkeys(("p_dem", "p_rep", "p_other"), ""),
    **dict.fromkeys(("margin_mean", "margin_p10", "margin_p90", "actual_margin"), margin),
    "n_polls": "",
    "pseudo_poll_weight": ".2f",
    "prior_share": ".0%",
}
SCORES: Formats = {
    **dict.fromkeys(("model", "cycle", "office", "days_out", "n_races"), ""),
    **dict.fromkeys(("brier", "log_score"), ".4f"),
    **dict.fromkeys(("crps", "abs_error"), ".2f"),
    **dict.fromkeys(("coverage_80", "coverage_95"), ".1%"),
}


def _in_words(races: pd.DataFrame) -> pd.DataFrame:
    """The probabilities as text. The chance of a third party shows only where there is one."""
    certain = races["margin_mean"].isna()
    words = {
        name: [probability(p, certain=c) for p, c in zip(races[name], certain, strict=True)]
        for name in ("p_dem", "p_rep", "p_other")
    }
    shown = races.assign(**words)
    has_third = races["p_other"] > 0.001
    return shown.assign(p_other=shown["p_other"].where(has_third)) if has_third.any() else shown.drop(columns="p_other")


def _top(rows: pd.DataFrame, what: str, limit: float = MOST_ROWS) -> pd.DataFrame:
    if len(rows) > limit:
        note(f"Showing {limit} of {len(rows):,} {what}; --format table shows all.")
    return rows if math.isinf(limit) else rows.head(int(limit))


def forecast(result: "Forecast", form: str | None) -> None:
    if form in ("csv", "json"):
        return show(result.races, form)
    closest = result.races.sort_values(
        "p_dem", key=lambda _: result.races[["p_dem", "p_rep", "p_other"]].max(axis=1), kind="stable"
    )
    races = result.races if form else _top(closest, "races, the closest first")
    table(_in_words(races), RACES, title="Races" + " (SIMULATED)" * result.simulated)
    seats = {"dem_seats_mean": ".1f", "dem_seats_p10": "", "dem_seats_p90": "", "seats": ""}
    return table(
        result.chambers,
        {"office": "", "p_dem_control": probability, "p_rep_control": probability, **seats},
        title="Seats",
    )


def explanation(result: "Forecast", parts: "Explanation", *, whole: bool) -> None:
    race = result.races.set_index("race_id").loc[parts.race_id]
    chances = f"Democrats {probability(race['p_dem'])}, Republicans {probability(race['p_rep'])}"
    chances += f", others {probability(race['p_other'])}" * bool(race["p_other"] > 0.001)
    click.echo(
        printable(f"{parts.race_id}: {margin(parts.mean)} with a standard deviation of {parts.sd:.1f}. {chances}.")
    )
    total = pd.DataFrame({"part": ["Forecast"], "contribution": [parts.mean]})
    figures: Formats = {"weight": ".1%", "contribution": signed}
    table(
        pd.concat([parts.parts, total]), {"part": "", "margin": margin, **figures}, title="Where the margin comes from"
    )
    if len(parts.polls):
        reasons = [
            ", ".join(f"{name} {signed(x)}" for name, x in row.items() if abs(x) >= 0.005)
            for _, row in parts.adjustments.iterrows()
        ]
        polls = parts.polls.assign(adjusted_for=reasons).sort_values("weight", ascending=False)
        about: Formats = {
            "pollster": lambda name: shortened(name, 32),
            "end_date": "",
            "sample_size": ".0f",
            "margin": margin,
            "adjusted": margin,
        }
        table(
            _top(polls, "polls", math.inf if whole else 12), {**about, **figures, "adjusted_for": ""}, title="Its polls"
        )
        if (polls["weight"] < -0.005).any():
            click.echo("A poll with a negative weight mainly shows how its pollster leans, or how opinion has moved.")
    if len(parts.fundamentals):
        title = f"Fundamentals: a pseudo-poll worth {parts.pseudo_poll_weight:.2f} polls of 600 voters"
        table(parts.fundamentals, {"term": "", "contribution": signed}, title=title)
    if len(parts.borrowed):
        table(
            _top(parts.borrowed, "lenders", math.inf if whole else 6),
            {"source": "", "contribution": signed},
            title="Borrowed",
        )
    table(parts.uncertainty, {"term": "", "share": ".0%"}, title="Share of the uncertainty")
    click.echo(f"\n{parts.what_would_flip_it}")


def moves(changes: pd.DataFrame, since: dt.date | None, *, whole: bool) -> None:
    causes = changes.groupby("cause", as_index=False)["change"].sum()
    table(
        causes,
        {"cause": "", "change": signed},
        title=f"Since {since} the margin moved by {signed(changes['change'].sum())}",
    )
    polls = _top(changes.dropna(subset="pollster"), "new polls", math.inf if whole else 12)
    table(
        polls,
        {"race_id": "", "pollster": "", "end_date": "", "margin": margin, "expected": margin, "change": signed},
        title="New polls",
    )


def ledger(rows: pd.DataFrame, form: str | None) -> None:
    read = {
        "pollster": "",
        "rated_as": "",
        "state": "",
        "end_date": "",
        "sample_size": ".0f",
        "population": "",
        "shares": "",
    }
    if form or len(rows) <= MOST_ROWS:
        return show(
            rows,
            form,
            {**({"file": ""} if rows["file"].nunique() > 1 else {}), "row": "", **read, "fate": "", "reason": ""},
        )
    reasons = (
        rows.assign(reason=rows["reason"].replace({r"so \d+%": "so part", r"^(column .*?): '.*'": r"\1"}, regex=True))
        .groupby(["fate", "reason"])
        .agg(rows=("row", "size"), first_row=("row", "first"))
    )
    table(reasons.reset_index().sort_values(["fate", "rows"], ascending=False), title="Rows by fate")
    table(
        rows.drop_duplicates(["file", "shares"]).groupby("file").head(5),
        {"row": "", **read},
        title="The first polls, as read",
    )
    names = rows.groupby(["pollster", "rated_as"]).size().rename("rows").sort_values(ascending=False).reset_index()
    return table(
        _top(names.replace({"rated_as": {"": "(unrated: the field's prior)"}}), "names", 20), title="Pollsters"
    )


def evaluation(result: "Evaluation", main: str, form: str | None) -> None:
    if form == "table" and main == "predictions":
        return table(_in_words(result.predictions), RACES)
    if form:
        return show(getattr(result, main), form, SCORES)
    scores, mark = result.scores, " (SIMULATED)" * result.simulated
    pooled = scores[["cycle", "office", "days_out"]] == "all"
    overall = result.comparisons.query("cycle == 'all' and office == 'all' and days_out == 'all'")
    if result.tournament:
        table(scores[pooled.all(axis=1)], SCORES, title=f"Scores on the same races{mark}")
    else:
        nearest = str(result.predictions["days_out"].min())
        by_one = (scores["days_out"] == nearest) & (pooled["cycle"] | pooled["office"])
        table(scores[by_one], SCORES, title=f"By office and by cycle, {nearest} days out{mark}")
        table(scores[pooled["cycle"] & pooled["office"]], SCORES, title="By horizon")
    figures = dict.fromkeys(("score", "baseline_score", "difference", "low", "high"), ".4f")
    names = dict.fromkeys(("model", "baseline", "metric", "n_cycles", "n_forecasts"), "")
    title = "Differences on shared forecasts (negative is better), with 95% intervals"
    return table(overall, names | figures, title=title) if len(overall) else None


def pollsters(rows: pd.DataFrame, form: str | None) -> None:
    formats: Formats = {
        "pollster": "",
        "n_polls": "",
        "last_cycle": "",
        "house_effect": margin,
        "house_effect_se": ".1f",
    }
    show(
        rows if form else _top(rows, "pollsters"),
        form,
        {**formats, **dict.fromkeys(("weight", "weight_low", "weight_high"), ".2f")},
    )


def trend(result: "Trend", thresholds: tuple[float, ...], form: str | None) -> None:
    if form:
        return show(result.table, form)
    last = result.standings(thresholds)
    chances = dict.fromkeys(last.columns[5:], probability)
    figures = dict.fromkeys(("mean", "sd", "p2.5", "p97.5"), ".1f")
    return table(last, {"option": "", **figures, **chances}, title=f"Shares on {result.dates[-1].date()}")
