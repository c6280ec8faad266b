"""An evaluation's findings, in sentences that a newspaper's reader can follow."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from backtests.scoring.bands import FEWEST_CYCLES
from backtests.scoring.calibration import CHANCES, beyond_chance, coverage_shown
from backtests.scoring.groups import ALL
from backtests.scoring.metrics import chances
from forecast.elections.offices import Office
from forecast.wording import count

# A scored file is known by its name, which for a run's is races.csv.
NAMES = {"average": "the poll average", "races": "this forecast"}
MOST_RIVALS = 4
# An election with under this share of the largest one's races would be the best or the worst by luck.
COMPARABLE = 0.1


def when(days_out: int | str) -> str:
    """`on election day`, `7 days out` or `over all horizons`."""
    if days_out == ALL:
        return "over all horizons"
    return f"{count(int(days_out), 'day')} out" if int(days_out) else "on election day"


def on_favourites(name: str, final: pd.DataFrame) -> list[str]:
    """`final` has the scored rows of one horizon."""
    if (final := final.dropna(subset="brier")).empty:
        return []
    expected = chances(final).max(axis=1).mean()
    return [
        f"{when(final['days_out'].iloc[0]).capitalize()}, the favourite won {final['favourite_won'].mean():.1%} of "
        f"{count(len(final), 'contested race')} in {count(final['cycle'].nunique(), 'election')}; "
        f"{NAMES.get(name, name)} expected {expected:.1%}."
    ]


def on_elections(final: pd.DataFrame) -> list[str]:
    """The best and the worst election, by Brier score."""
    final = final.dropna(subset="brier")
    by_cycle = final.groupby("cycle")["brier"]
    brier = by_cycle.mean()[by_cycle.size() >= COMPARABLE * by_cycle.size().max()]
    if brier.nunique() < 2:
        return []
    best, worst = (
        f"{cycle}, when {(own['favourite_won'] == 0).sum():,} of {count(len(own), 'favourite')} lost"
        for cycle in (brier.idxmin(), brier.idxmax())
        for own in [final[final["cycle"] == cycle]]
    )
    return [
        f"Judged by its chances {when(final['days_out'].iloc[0])}, its best election was {best}; its worst, {worst}."
    ]


def on_ranges(coverage: pd.DataFrame, offices: Mapping[str, Office]) -> list[str]:
    """The test of the 80% ranges at the nearest horizon, and where else that same test finds them off."""
    if (table := coverage_shown(coverage, 80)).empty:
        return []
    off = beyond_chance(table, "covered")
    width = (table["covered"] < 0.8).map({True: "narrow", False: "wide"})
    k = table["days_out"][table["office"] == ALL].idxmin()
    if np.isnan(table["expected_low"][k]):
        judgement = f"fewer than {FEWEST_CYCLES} elections cannot show whether the gap is chance"
    else:
        judgement = f"the ranges were too {width[k]}" if off[k] else "that is within chance of 80%"
    line = (
        f"{when(table['days_out'][k]).capitalize()}, the result fell inside its 80% range in "
        f"{table['covered'][k]:.1%} of races: {judgement}."
    )
    for kind, others in table.drop(k)[off.drop(k)].groupby(width):
        places = [
            f"{'all offices' if office == ALL else offices[office].label} {when(days_out)}"
            for office, days_out in others[["office", "days_out"]][:3].to_numpy()
        ]
        line += (
            f" The ranges were too {kind} for {', '.join(places)}{f' and {len(others) - 3} more' * (len(others) > 3)}."
        )
    return [line]


def headline_rows(comparisons: pd.DataFrame, *, tournament: bool) -> pd.DataFrame:
    """The pooled comparisons with each `rival`: at the nearest horizon that it shares, or over all in a tournament."""
    rows = comparisons.query("cycle == 'all' and office == 'all'")
    rows = rows.assign(rival=rows["model" if tournament else "baseline"])
    rows = rows[(rows["days_out"] == ALL) == tournament]
    return rows[rows["days_out"] == rows.groupby("rival")["days_out"].transform("first")]


def on_rivals(rivals: Iterable[str], headlines: pd.DataFrame, *, scores: bool) -> list[str]:
    """A sentence for each of the first few rivals. `scores` adds the figures."""
    brier = headlines[headlines["metric"] == "brier"]
    lines = [_comparison(row, scores) for row in brier.to_dict("records")]
    absent = [NAMES.get(rival, rival) for rival in rivals if rival not in set(brier["rival"])]
    if len(lines) > MOST_RIVALS + 1:
        lines[MOST_RIVALS:] = [f"It is also compared with {len(lines) - MOST_RIVALS} more."]
    if absent:
        lines.append(f"There are no odds to compare with, for these races and horizons, from {', '.join(absent)}.")
    return lines


def _comparison(row: Any, scores: bool) -> str:
    direction = "better than" if row["difference"] < 0 else "worse than"
    if row["score"] == row["baseline_score"]:
        direction, judgement = "as good as", ""
    elif np.isnan(row["se"]):
        few = count(row["n_cycles"], "election") + " of such uneven sizes" * (row["n_cycles"] >= FEWEST_CYCLES)
        judgement = f", though {few} cannot rule out chance"
    else:
        judgement = ", but within chance" if row["low"] <= 0 <= row["high"] else ", by more than chance"
    model, baseline = (NAMES.get(row[side], row[side]) for side in ("model", "baseline"))
    figures = f" (Brier score {row['score']:.4f} against {row['baseline_score']:.4f})" * scores
    return (
        f"On the {count(row['n_forecasts'], 'forecast')} that both made {when(row['days_out'])}, the odds of {model} "
        f"were {direction} those of {baseline}{judgement}{figures}."
    )


def on_error_split(split: pd.DataFrame, days_out: int) -> list[str]:
    """`split` is of one election."""
    if split.empty or split["share"].isna().any():
        return []
    national = split["points"].iloc[0]
    side = "Democrats" if national > 0 else "Republicans"
    lean = f"overrated the {side} by {abs(national):.1f} points" if abs(national) >= 0.05 else "leant to neither side"
    shares = ", ".join(f"{share:.0%} {part}" for part, share in split[["part", "share"]].to_numpy())
    return [f"{when(days_out).capitalize()}, its margins {lean} on average. Its error was {shares}."]


def on_chances(favourites: pd.DataFrame) -> list[str]:
    """How often favourites near 60%, 70%, 80% and 90% won, and how many groups strayed further than chance allows."""
    about = {chance: f"{start + 0.05:.0%}" for chance, start in list(CHANCES.items())[1:-1]}
    middling, lines = favourites[favourites["chance"].isin(list(about))], []
    for cycles, rows in middling[middling["party"] == ALL].groupby("cycle"):
        rates = [f"given about {about[row.chance]} won {row.won:.0%}" for row in rows.itertuples()]
        opening = when(rows["days_out"].iloc[0]).capitalize() if cycles == ALL else "In midterms alone"
        lines.append(f"{opening}, favourites {'; those '.join([f'{rates[0]} of the time', *rates[1:]])}.")
    for party, name in (("DEM", "Democratic"), ("REP", "Republican")):
        if len(rows := middling[(middling["cycle"] == ALL) & (middling["party"] == party)]):
            won, expected = (rows[column] @ rows["n_races"] for column in ("won", "expected"))
            lines.append(
                f"Of {count(rows['n_races'].sum(), f'{name} favourite')} given 55% to 95%, {won:,.0f} won, "
                f"against {expected:,.0f} expected."
            )
    if tested := int(favourites["expected_low"].count()):
        off = int(beyond_chance(favourites, "won").sum())
        return [
            *lines,
            f"Of the {tested} figures below that rest on enough elections, {off or 'none'} "
            f"{'is' if off < 2 else 'are'} further from the forecast than chance allows, and so starred. "
            "Even with the right odds, about one in twenty would be.",
        ]
    return [*lines, f"Fewer than {FEWEST_CYCLES} elections cannot show whether a gap is chance."]
