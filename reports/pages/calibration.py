"""The calibration report, for a backtest, a comparison or anyone's forecasts."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import pandas as pd

from backtests.frozen import ALWAYS_SHOWN
from backtests.scoring import verdict
from backtests.scoring.evaluation import Evaluation
from backtests.scoring.groups import ALL, is_midterm
from backtests.scoring.seat_totals import against_range
from forecast.elections.names import NICKNAMES
from forecast.elections.offices import GENERIC
from reports.formats import place_spellings
from reports.frozen import frozen_records
from reports.pages.office_details import SYNONYMS
from reports.pages.plain_notes import plain_notes
from reports.pages.record_races import record_races
from reports.pages.record_sums import offered_horizons, record_sums
from reports.pages.rendering import render
from reports.plots.calibration import MOST_RANKED, SCORE_NAMES, label, record_charts, spaced
from reports.plots.terms import term_tables

# In bytes. With the scripts and the words, a page stays under 3 MB.
ROOM_FOR_SUMS, ROOM_FOR_RACES = 900_000, 1_700_000
TABLES = {
    "scores": "the scores by election, office and horizon",
    "comparisons": "every comparison of two forecasters, with its margin of error",
    "predictions": "every forecast beside its result",
    "chambers": "the seat totals beside those that were won",
    "seats": "the seat totals beside those that were won",
    "national": "the forecasts of the national votes",
    "misses": "every race, the biggest misses first",
    "error_split": "the national, state and local parts of the error",
    "frozen": "the frozen forecast beside its rivals",
}
Rows = list[dict[Any, Any]]


def calibration_report(evaluation: Evaluation, *, tables: Iterable[str] = ()) -> str:
    """One offline HTML page: the findings in plain words, and then a record that its reader can explore.

    Parameters
    ----------
    evaluation
        From `backtests.backtest`, `compare` or `score`. Sections that it has nothing for are left out.
    tables
        The files that are published beside the page, such as `scores.csv`, for it to name.

    Examples
    --------
    >>> import backtests
    >>> record = backtests.backtest(simulated=True, cycles=2000, horizons=0, draws=500)
    >>> "How good were the forecasts?" in calibration_report(record)
    True
    """
    own, terms = evaluation.rows[evaluation.name], term_tables(evaluation)
    horizons, cycles = spaced(own["days_out"]), sorted(own["cycle"].unique().tolist())
    headlines = verdict.headline_rows(evaluation.comparisons, tournament=evaluation.tournament)
    ranking = _ranking(evaluation, headlines)
    plain = partial(plain_notes, offices=evaluation.offices)
    return render(
        "calibration.html",
        evaluation=evaluation,
        simulated=evaluation.simulated,
        data=_explored(evaluation, cycles, ranking),
        tables={name: TABLES.get(name.removesuffix(".csv").rstrip("_0123456789"), "a table") for name in tables},
        plain=plain,
        label=label,
        when=verdict.when,
        rows=_rows,
        seats=_seats,
        cycles=cycles,
        provisional=set(own["cycle"][own["provisional"].eq(True)]),
        frozen=frozen_records(evaluation),
        ranking=ranking,
        versus=_versus(evaluation),
        most=MOST_RANKED,
        charts=record_charts(evaluation),
        on_chances=verdict.on_chances(evaluation.favourites.query("cycle == 'all'")),
        horizons_left_out=own["days_out"].nunique() - len(horizons),
        chambers=_chambers(evaluation, horizons),
        nations=_nations(evaluation, horizons),
        error_split={cycle: _rows(rows) for cycle, rows in evaluation.error_split.groupby("cycle")},
        entrants=_rows(evaluation.scores.query("cycle == 'all' and office == 'all' and days_out == 'all'")),
        headlines=headlines,
        rungs=terms and _rows(terms[0]),
        score_names=SCORE_NAMES,
    )


def record_source(evaluation: Evaluation) -> str:
    """What a chart must say when it stands apart from its page."""
    cycles = evaluation.rows[evaluation.name]["cycle"]
    years = " to ".join(map(str, sorted({cycles.min(), cycles.max()})))
    caveats = [note.text for note in plain_notes(evaluation.notes) if note.kind in ALWAYS_SHOWN]
    hindsight = ["The model was run after those elections, with some hindsight."] * bool(evaluation.hindsight)
    source = f"Source: election-forecast, scoring “{label(evaluation.name)}” against the results."
    return " ".join([f"Elections of {years}.", *hindsight, *caveats, source])


def _rows(table: pd.DataFrame) -> Rows:
    return table.to_dict("records")


def _explored(evaluation: Evaluation, cycles: list[int], ranking: Rows) -> dict[str, Any]:
    """What the page's scripts need. If not every rival fits, a tournament keeps its best."""
    horizons, own = offered_horizons(evaluation), evaluation.rows[evaluation.name]
    ranked = [row["model"] for row in ranking if row["model"] != evaluation.name]
    compared = evaluation.comparisons["model" if evaluation.tournament else "baseline"].unique()
    rivals = list(dict.fromkeys([*ranked, *compared]))
    sums = record_sums(evaluation, rivals, horizons, ROOM_FOR_SUMS)
    shown = [view["rival"] for view in sums["views"][1:]]
    return {
        "name": evaluation.name,
        "label": label(evaluation.name),
        "tournament": evaluation.tournament,
        "cycles": cycles,
        "midterms": [cycle for cycle in cycles if is_midterm(cycle)],
        "horizons": horizons,
        "nearest": evaluation.days_out,
        "n_left_out": {"rivals": len(rivals) - len(shown), "horizons": len(set(own["days_out"]) - set(horizons))},
        "offices": [
            {"key": key, "label": office.label, "search": f"{office.label} {SYNONYMS.get(key, '')}"}
            for key, office in evaluation.offices.items()
        ],
        "places": place_spellings(evaluation.predictions["state"].unique()),
        "nicknames": NICKNAMES,
        **sums,
        **record_races(evaluation, shown, horizons, ROOM_FOR_RACES),
    }


def _ranking(evaluation: Evaluation, headlines: pd.DataFrame) -> Rows:
    """A tournament's models by Brier score, the best first. The first model is among them, with no difference."""
    rows = headlines[headlines["metric"] == "brier"]
    if not evaluation.tournament or rows.empty:
        return []
    first = rows[:1].assign(model=evaluation.name, score=rows["baseline_score"].iloc[0], difference=0.0)
    return _rows(pd.concat([first, rows]).sort_values("difference", kind="stable"))


def _versus(evaluation: Evaluation) -> Rows:
    """Each rival at the nearest horizon that it shares, and at how many others it is met."""
    rows = evaluation.versus[evaluation.versus["office"] == ALL]
    rows = rows.assign(more=rows.groupby("baseline")["days_out"].transform("size") - 1)
    return _rows(rows.drop_duplicates("baseline").sort_values("n_cycles", ascending=False, kind="stable"))


def _seats(evaluation: Evaluation) -> Rows:
    """The seat totals at the nearest horizon."""
    totals = evaluation.own(evaluation.chambers, nearest=True)
    return _rows(totals.assign(against_range=against_range(totals))) if len(totals) else []


def _chambers(evaluation: Evaluation, horizons: list[int]) -> Rows:
    """For each office and horizon, how the forecasts of its seat total and of its control did."""
    if (rows := evaluation.own(evaluation.chambers)).empty:
        return []
    rows = rows[rows["days_out"].isin(horizons)].dropna(subset="seats_abs_error")
    table = (
        rows.assign(called=rows["control_brier"] < 0.25)
        .groupby(["office", "days_out"], as_index=False)
        .agg(
            miss=("seats_abs_error", "mean"),
            inside=("seats_coverage_80", "sum"),
            ranges=("seats_coverage_80", "count"),
            called=("called", "sum"),
            calls=("control_brier", "count"),
        )
    )
    return _rows(table)


def _nations(evaluation: Evaluation, horizons: list[int]) -> Rows:
    """For each national vote and horizon, how its forecasts did."""
    if (rows := evaluation.own(evaluation.national)).empty:
        return []
    rows = rows[rows["days_out"].isin(horizons)]
    vote = (rows["race_id"].str.endswith(GENERIC)).map({True: "National vote", False: "Presidential popular vote"})
    table = (
        rows.assign(vote=vote)
        .groupby(["vote", "days_out"], as_index=False)
        .agg(miss=("abs_error", "mean"), inside=("coverage_80", "sum"), ranges=("coverage_80", "count"))
    )
    return _rows(table)
