"""Anyone's forecasts, read from a file and set beside what happened."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from backtests.plans import LONGEST_HORIZON
from backtests.scoring import forecast_file, matching, own_results
from backtests.scoring.forecast_file import CHANCES, MARGINS
from backtests.scoring.metrics import can_be_scored
from backtests.scoring.miswritten import miswritten
from backtests.scoring.outcomes import national_ids, national_outcomes, outcomes
from backtests.scoring.provenance import provenance
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.race_days import days_of
from forecast.elections.vintages import vintage_before
from forecast.errors import ForecastError
from forecast.notes import Audience, Note, RaceId
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.readers.results.seats import OTHER_YEAR

# In a file of forecasts, `modal winner` is one more forecast.
_OUTCOMES = ("winner", "dem_won", "actual_margin", "contested", "simulated", "seats")


class Outside(NamedTuple):
    """Each forecaster's predictions by name, their forecasts of national votes, and the elections with outcomes.

    `history` lacks an election whose results the user gave in full.
    """

    predictions: dict[str, pd.DataFrame]
    national: pd.DataFrame
    elections: list[Election]
    notes: list[Note]
    history: History


def read_outside(
    source: Source,
    history: History,
    *,
    results: Source | None = None,
    cycle: int | None = None,
    offices: Sequence[str] = (),
    hints: Hints = NO_HINTS,
    own_outcomes: bool = True,
) -> Outside:
    """A file's forecasts with their outcomes: those in `results`, or else its own, or else the history's.

    Without `own_outcomes` its own are passed over, as for the rivals of a backtest.
    """
    tables = read_tables(source, forecast_file.FIELDS, hints, exact=_OUTCOMES)
    file = tables[0].name
    sheets = (forecast_file.read_rows(table).assign(sheet=k) for k, table in enumerate(tables))
    rows = pd.concat(sheets, ignore_index=True)
    if (rows["simulated"] == 1).any() and not history.simulated:
        raise ForecastError(
            "simulated_forecasts",
            "{file} forecasts simulated elections.",
            remedy="Score it with --simulated.",
            file=file,
        )
    result_years = own_results.years_of(results, hints) if results is not None else set()
    rows["cycle"] = matching.cycles(rows, history, cycle or (min(result_years) if len(result_years) == 1 else None))
    if rows["cycle"].isna().all():
        raise ForecastError(
            "no_year",
            "{file} does not say which year it forecasts.",
            remedy="Add a year column, or give --cycle.",
            file=file,
        )
    years = set(rows["cycle"].dropna())
    with_results = _years_with_results(result_years, years, cycle, file) if results is not None else set()

    parts, elections, notes = [], [], [note for table in tables for note in table.notes]
    if results is not None and len(years) == 1 and _stands_alone(rows, tables, history, results):
        history = history.through(int(min(years)) - 1)
        template = "Your results cover every race, so the archive's {cycle} is not read, and no rival is shown."
        notes.append(
            Note("own_results_alone", template, remedy="For rivals, leave out --results.", cycle=int(min(years)))
        )
    for year in sorted(years):
        given = results if year in with_results else None
        own, election, said = _one_election(rows[rows["cycle"] == year], tables, history, given, own_outcomes)
        parts.append(own[["cycle", "race_id", "days_out"]])
        elections.append(election)
        # The results are read a year at a time, so rows that one year leaves out may be used by another.
        notes += [note for note in said if not (_of_other_year(note) and result_years <= years)]
    placed = pd.concat(parts)
    unknown = rows[~rows.index.isin(placed.index)]
    # Each step takes the name of the one before, so that a million rows are not held several times over.
    rows = rows.drop(columns=["cycle", "days_out"]).join(placed, how="inner")
    rows["model"] = forecast_file.forecasters(rows, file)
    _refuse(rows, rows.duplicated(["model", "race_id", "days_out"]), tables, _TWICE)
    figures = ["cycle", "race_id", "days_out", "model", *CHANCES, *MARGINS]
    rows = rows.filter([*figures, *forecast_file.CANDIDATES])

    national = rows[figures].join(pd.concat(map(national_outcomes, elections)), on="race_id", how="inner")
    rows = rows.drop(columns="cycle").join(pd.concat(map(outcomes, elections)), on="race_id", how="inner")
    rows = rows[rows["office"].isin(offices)] if offices else rows
    notes += own_results.precedence(elections, history, always=results is not None)
    notes = [*provenance(source), *notes, *_unscored(unknown, rows, file)]
    if not (scorable := can_be_scored(rows)).any():
        causes = [note for note in notes if note.kind in ("left_undecided", "results_left_out", "uncontested")]
        remedy = "For a year that the archive lacks, give --results FILE, or add a dem_won column."
        raise ForecastError(
            "nothing_to_score",
            "{file} has no contested race of these offices with a forecast and a known result."
            + ("{causes:lines}" if causes else ""),
            remedy="" if causes else f"Write ids like 2022-senate-PA. {remedy}",
            causes=causes,
            file=file,
        )
    names = dict.fromkeys([rows["model"][scorable].iloc[0], *rows["model"].unique()])
    by_name = {name: rows[rows["model"] == name].reset_index(drop=True) for name in names}
    notes += dict.fromkeys(note for own in by_name.values() for note in miswritten(own, file))
    return Outside(by_name, national, elections, notes, history)


_TWICE = Note("repeated_row", "is forecast twice for one day.", remedy="Delete one, or add a days_out or model column.")


def _of_other_year(note: Note) -> bool:
    return note.kind == "results_left_out" and note.values["reason"].kind == OTHER_YEAR.kind


def _years_with_results(named: set[int], forecast: set[int], cycle: int | None, file: str) -> set[int]:
    if not named and not cycle and len(forecast) > 1:
        raise ForecastError(
            "several_years",
            "{file} has several years, and the results name none.",
            remedy="Add a year column, or give --cycle.",
            file=file,
        )
    if not (years := (named or ({cycle} if cycle else forecast)) & forecast):
        years_forecast = sorted(map(int, forecast))
        raise ForecastError(
            "other_year",
            "The results are of no year that {file} forecasts: {years_forecast:5}.",
            remedy="Check the files.",
            file=file,
            years_forecast=years_forecast,
        )
    return years


def _stands_alone(rows: pd.DataFrame, tables: list[Table], history: History, results: Source) -> bool:
    """Whether the shipped seats and a result for each race of the offices forecast leave the archive nothing to add."""
    rows = rows.dropna(subset="cycle")
    cycle = int(rows["cycle"].iloc[0])
    if cycle not in history.cycles or not history.archived or history.own or not vintage_before(cycle):
        return False
    try:
        own, election, _ = _one_election(rows, tables, history.through(cycle - 1), results, own_outcomes=False)
    except ForecastError:  # such as for a winner whose party only the archive knows
        return False
    races = election.races[~election.races["race_id"].isin(national_ids(election))]
    wanted = races["office"].isin(races["office"][races["race_id"].isin(own["race_id"])])
    return len(own) == len(rows) and races["race_id"][wanted].isin(election.results["race_id"]).all()


def _one_election(
    rows: pd.DataFrame, tables: list[Table], history: History, results: Source | None, own_outcomes: bool
) -> tuple[pd.DataFrame, Election, list[Note]]:
    """The rows of one year that are of a known race, with their ids and horizons, and that year's election."""
    cycle = int(rows["cycle"].iloc[0])
    known = matching.listed_election(cycle, history)
    ids, election = matching.identify(rows["name"].unique(), known)
    rows = rows.assign(cycle=cycle, race_id=rows["name"].map(ids).astype("str")).dropna(subset="race_id")
    rows["days_out"] = _days_out(rows, election, tables)
    notes: list[Note] = []
    if cycle not in history.cycles:
        election = own_results.as_forecast(election, rows)
    if own_outcomes:
        election, notes = own_results.with_own_columns(election, rows, tables[0].name)
    if results is not None:
        election, said = own_results.with_results(election, results, rows, tables[0].hints)
        notes += said
    if cycle not in history.cycles:
        election = own_results.with_sure_losers_opposed(election)

    # A race that only this file knows of is real if it has a result, or if its office is the user's own and has some.
    races = election.races
    decided = races["race_id"].isin(election.results["race_id"])
    own_office = races["office"].isin(races["office"][decided]) & ~races["office"].isin(known.races["office"])
    election = replace(election, races=races[races["race_id"].isin(known.races["race_id"]) | decided | own_office])
    return rows[rows["race_id"].isin([*election.races["race_id"], *national_ids(election)])], election, notes


def _days_out(rows: pd.DataFrame, election: Election, tables: list[Table]) -> pd.Series:
    """Each race counts to its own day. A forecast made between that and its last round is one of election day."""
    day = days_of(rows["race_id"], election.races, election.date)
    days_out = rows["days_out"].fillna((day - rows["forecast_date"]).dt.days).fillna(0)
    last_day = rows["race_id"].map(matching.last_days(election)).astype("datetime64[s]").fillna(day)
    fields = ("days_out", "forecast_date")
    too_late = Note("after_election", "is after the election.")
    _refuse(rows, days_out < (day - last_day).dt.days.clip(upper=0), tables, too_late, fields)
    too_early = Note("past_limit", "is more than the limit of {most:,} days before the election.", most=LONGEST_HORIZON)
    _refuse(rows, days_out > LONGEST_HORIZON, tables, too_early, fields[::-1])
    days_out = days_out.clip(lower=0).astype(int)
    # One day's forecast is scored as one, at the horizon of most of its races, though some are held on other days.
    made = rows["forecast_date"]
    if made.isna().any() or (days_out.groupby([made, day, last_day]).nunique() > 1).any():
        return days_out
    horizons = days_out.groupby(made).agg(lambda own: own.mode().min())
    return made.map(horizons) if horizons.is_unique else days_out


def _refuse(
    rows: pd.DataFrame,
    bad: pd.Series,
    tables: list[Table],
    problem: Note,
    fields: Sequence[str] = ("race_id", "state", "district"),
) -> None:
    """Raises ForecastError for the bad rows, blaming the first of these fields that their sheet has."""
    for sheet, own in rows["row"][bad].groupby(rows["sheet"]):
        tables[sheet].complain(own, tables[sheet].first_of(*fields), problem)
    refuse_problems(tables)


def _unscored(unknown: pd.DataFrame, predictions: pd.DataFrame, file: str) -> Iterator[Note]:
    """A note on each kind of row that gets no score, or only a part of one."""
    if len(unknown):
        first = [f"{name or 'blank'} (row {row})" for name, row in unknown[["name", "row"]][:5].to_numpy()]
        template = "Left out: {n:#row} of {file} with no known race, year or result: {rows}"
        template += " and {more:,} more." if (more := len(unknown) - len(first)) else "."
        yield Note("forecasts_left_out", template, n=len(unknown), file=file, rows=first, more=more)
    contested = predictions.loc[predictions["contested"], ["race_id", "p_dem", "dem_won"]]
    if undecided := [RaceId(race) for race in contested["race_id"][contested["dem_won"].isna()].unique()]:
        template = "No winner is known in {n:#race}, whose chances are not scored: {races:5}."
        yield Note("no_winner", template, audience=Audience.READER, n=len(undecided), races=undecided)
    if blank := int(contested["p_dem"].isna().sum()):
        yield Note(
            "no_chance", "{file} has no p_dem in {n:#row}, so only a margin there is scored.", file=file, n=blank
        )
    if unopposed := predictions["race_id"][~predictions["contested"] & predictions["actual_margin"].isna()].nunique():
        template = "Not scored, being uncontested or of one party: {n:#race}."
        yield Note("uncontested", template, audience=Audience.READER, n=unopposed)
