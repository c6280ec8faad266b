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
from forecast.notes import Audience, Note
from forecast.wording import count

# A scored file is known by its name, which for a run's is races.csv.
NAMES = {"average": "the poll average", "races": "this forecast"}
MOST_RIVALS = 4
# An election with under this share of the largest one's races would be the best or the worst by luck.
COMPARABLE = 0.1


def finding(kind: str, template: str, **values: Any) -> Note:
    return Note(kind, template, audience=Audience.READER, **values)


SIMULATED = finding("simulated", "SIMULATED data: this shows the method at work, not its accuracy.")


def when(days_out: int | str) -> str:
    """`on election day`, `7 days out` or `over all horizons`."""
    if days_out == ALL:
        return "over all horizons"
    return f"{count(int(days_out), 'day')} out" if int(days_out) else "on election day"


def on_favourites(name: str, final: pd.DataFrame) -> list[Note]:
    """`final` has the scored rows of one horizon."""
    if (final := final.dropna(subset="brier")).empty:
        return []
    note = finding(
        "favourites_won",
        "{when}, the favourite won {won:.1%} of {n:#contested race} in {elections:#election}; "
        "{forecaster} expected {expected:.1%}.",
        when=when(final["days_out"].iloc[0]).capitalize(),
        won=final["favourite_won"].mean(),
        n=len(final),
        elections=final["cycle"].nunique(),
        forecaster=NAMES.get(name, name),
        expected=chances(final).max(axis=1).mean(),
    )
    return [note]


def on_elections(final: pd.DataFrame) -> list[Note]:
    """The best and the worst election, by Brier score."""
    final = final.dropna(subset="brier")
    by_cycle = final.groupby("cycle")["brier"]
    brier = by_cycle.mean()[by_cycle.size() >= COMPARABLE * by_cycle.size().max()]
    if brier.nunique() < 2:
        return []
    lost, n = (final["favourite_won"] == 0).groupby(final["cycle"]).sum(), by_cycle.size()
    best, worst = (
        finding("upsets", "{cycle}, when {lost:,} of {n:#favourite} lost", cycle=cycle, lost=lost[cycle], n=n[cycle])
        for cycle in (brier.idxmin(), brier.idxmax())
    )
    template = "Judged by its chances {when}, its best election was {best}; its worst, {worst}."
    return [finding("best_and_worst", template, when=when(final["days_out"].iloc[0]), best=best, worst=worst)]


def on_ranges(coverage: pd.DataFrame, offices: Mapping[str, Office]) -> list[Note]:
    """The test of the 80% ranges at the nearest horizon, and where else that same test finds them off."""
    if (table := coverage_shown(coverage, 80)).empty:
        return []
    off = beyond_chance(table, "covered")
    width = (table["covered"] < 0.8).map({True: "narrow", False: "wide"})
    k = table["days_out"][table["office"] == ALL].idxmin()
    if np.isnan(table["expected_low"][k]):
        judged = finding("too_few", "fewer than {n} elections cannot show whether the gap is chance", n=FEWEST_CYCLES)
    elif off[k]:
        judged = finding("beyond_chance", "the ranges were too {width}", width=width[k])
    else:
        judged = finding("within_chance", "that is within chance of 80%")
    template = "{when}, the result fell inside its 80% range in {covered:.1%} of races: {judgement}."
    horizon = when(table["days_out"][k]).capitalize()
    notes = [finding("ranges_held", template, when=horizon, covered=table["covered"][k], judgement=judged)]
    for kind, others in table.drop(k)[off.drop(k)].groupby(width):
        places = _places(others, offices)
        notes.append(finding("ranges_off", "The ranges were too {width} for {places:3}.", width=kind, places=places))
    return notes


def _places(rows: pd.DataFrame, offices: Mapping[str, Office]) -> list[str]:
    return [
        f"{'all offices' if office == ALL else offices[office].label} {when(days_out)}"
        for office, days_out in rows[["office", "days_out"]].to_numpy()
    ]


def headline_rows(comparisons: pd.DataFrame, *, tournament: bool) -> pd.DataFrame:
    """The pooled comparisons with each `rival`: at the nearest horizon that it shares, or over all in a tournament."""
    rows = comparisons.query("cycle == 'all' and office == 'all'")
    rows = rows.assign(rival=rows["model" if tournament else "baseline"])
    rows = rows[(rows["days_out"] == ALL) == tournament]
    return rows[rows["days_out"] == rows.groupby("rival")["days_out"].transform("first")]


def on_rivals(rivals: Iterable[str], headlines: pd.DataFrame, *, scores: bool) -> list[Note]:
    """A sentence for each rival, or among many for those of the most elections. `scores` adds the figures."""
    brier = headlines[headlines["metric"] == "brier"]
    absent = [NAMES.get(rival, rival) for rival in rivals if rival not in set(brier["rival"])]
    told = brier
    if len(brier) > MOST_RIVALS + 1:
        # An arbitrary few of one election's rivals could flatter, so those after the first are counted.
        several = brier[brier["n_cycles"] > 1]
        told = several[:MOST_RIVALS] if len(several) else brier[:1]
    notes = [_comparison(row, scores) for row in told.to_dict("records")]
    if len(rest := brier[~brier["rival"].isin(told["rival"])]):
        template = "In {n:#more comparison}, its odds were the better in {better}."
        ahead = (rest["difference"] < 0) == (rest["rival"] == rest["baseline"])
        notes.append(finding("more_rivals", template, n=len(rest), better=int(ahead.sum())))
    if absent:
        template = "There are no odds to compare with, for these races and horizons, from {rivals}."
        notes.append(finding("no_odds", template, rivals=absent))
    return notes


def _comparison(row: Any, scores: bool) -> Note:
    direction = "better than" if row["difference"] < 0 else "worse than"
    if row["score"] == row["baseline_score"]:
        direction, judgement = "as good as", ""
    elif np.isnan(row["se"]):
        judgement = ", though {elections:#election} cannot rule out chance"
    else:
        judgement = ", but within chance" if row["low"] <= 0 <= row["high"] else ", by more than chance"
    template = "On the {n:#forecast} that both made {when}, the odds of {model} were {direction} those of {baseline}"
    template += judgement + (" (Brier score {score:.4f} against {baseline_score:.4f})." if scores else ".")
    if round(row["effective_cycles"]) < row["n_cycles"]:
        template += " Being of uneven sizes, the {elections} elections count as {effective:.1f}."
    if row["n_transcribed"]:
        template += " Of the rival's chances, {transcribed:,} are model-transcribed."
    return finding(
        "comparison",
        template,
        n=row["n_forecasts"],
        when=when(row["days_out"]),
        direction=direction,
        **{side: NAMES.get(row[side], row[side]) for side in ("model", "baseline")},
        **{name: row[name] for name in ("score", "baseline_score")},
        elections=row["n_cycles"],
        effective=row["effective_cycles"],
        transcribed=row["n_transcribed"],
    )


def on_horizons(versus: pd.DataFrame, offices: Mapping[str, Office]) -> list[Note]:
    """Where a lead over a rival of several elections, at the nearest horizon, does not hold."""
    notes = []
    for rival, rows in versus.dropna(subset="ratio").groupby("baseline", sort=False):
        nearest, behind = rows.iloc[0], rows[(rows["ratio"] >= 1) & (rows["office"] != ALL)]
        if nearest["ratio"] < 1 and nearest["n_cycles"] > 1 and len(behind):
            template = "There is no such lead over {rival} for {places:6}."
            notes.append(finding("lead_lost", template, rival=NAMES.get(rival, rival), places=_places(behind, offices)))
    return notes


def on_error_split(split: pd.DataFrame, days_out: int) -> list[Note]:
    """`split` is of one election."""
    if split.empty or split["share"].isna().any():
        return []
    national = split["points"].iloc[0]
    lean = "overrated the {side} by {points:.1f} points" if abs(national) >= 0.05 else "leant to neither side"
    note = finding(
        "error_split",
        "{when}, its margins " + lean + " on average. Its error was {shares}.",
        when=when(days_out).capitalize(),
        side="Democrats" if national > 0 else "Republicans",
        points=abs(national),
        shares=[
            finding("error_share", "{share:.0%} {part}", share=share, part=part)
            for part, share in split[["part", "share"]].to_numpy()
        ],
    )
    return [note]


def on_chances(favourites: pd.DataFrame) -> list[Note]:
    """How often favourites near 60%, 70%, 80% and 90% won, and how many groups strayed further than chance allows."""
    about = {chance: start + 0.05 for chance, start in list(CHANCES.items())[1:-1]}
    middling, notes = favourites[favourites["chance"].isin(list(about))], []
    for cycles, rows in middling[middling["party"] == ALL].groupby("cycle"):
        first, later = (
            "given about {given:.0%} won {won:.0%} of the time",
            "those given about {given:.0%} won {won:.0%}",
        )
        rates = [
            finding("rate", later if k else first, given=about[row.chance], won=row.won)
            for k, row in enumerate(rows.itertuples())
        ]
        opening = when(rows["days_out"].iloc[0]).capitalize() if cycles == ALL else "In midterms alone"
        notes.append(finding("favourites_by_chance", "{opening}, favourites {rates:;}.", opening=opening, rates=rates))
    for party, name in (("DEM", "Democratic"), ("REP", "Republican")):
        if len(rows := middling[(middling["cycle"] == ALL) & (middling["party"] == party)]):
            sums = {column: rows[column] @ rows["n_races"] for column in ("won", "expected")}
            template = (
                "Of {n:#" + name + " favourite} given 55% to 95%, {won:,.0f} won, against {expected:,.0f} expected."
            )
            notes.append(finding("favourites_by_party", template, party=party, n=rows["n_races"].sum(), **sums))
    if tested := int(favourites["expected_low"].count()):
        off = int(beyond_chance(favourites, "won").sum())
        template = (
            "Of the {tested} figures below that rest on enough elections, "
            + ("none is" if not off else "{off} is" if off == 1 else "{off} are")
            + " further from the forecast than chance allows, and so starred. "
            "Even with the right odds, about one in twenty would be."
        )
        return [*notes, finding("favourites_tested", template, tested=tested, off=off)]
    return [
        *notes,
        finding("too_few", "Fewer than {n} elections cannot show whether a gap is chance.", n=FEWEST_CYCLES),
    ]
