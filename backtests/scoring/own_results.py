"""A user's own outcomes, from a results file or from the forecasts' own columns. They win over the history's."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from backtests.scoring.metrics import has_no_democrat, last_forecasts
from backtests.scoring.outcomes import winners
from forecast.elections.counts import WHOLE, Candidate, Count, Round
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.parties import PARTIES
from forecast.elections.race_index import RaceIndex
from forecast.elections.races import Race, has_later_round
from forecast.elections.tally import ballot_and_tally
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.readers.cells.values import year_in
from forecast.readers.results import checks, layout
from forecast.readers.results.national import computed_notes
from forecast.readers.results.reading import read_results

SAME_MARGIN = 0.051  # points: margins that were rounded to one decimal still agree


def years_of(results: Source, hints: Hints = NO_HINTS) -> set[int]:
    """The years that a results file names."""
    years = set()
    for table in layout.result_tables(results, hints):
        columns = ["office", "race_id"] if "cycle" in table.fields else ["office", "race_id", "election_date"]
        # A source's own id, such as 2014, is no year.
        years |= {year_in(name) for column in columns for name in table.text(column).unique() if not name.isdigit()}
        years |= set(table.parse("cycle", values.whole))
    return {int(year) for year in years if not np.isnan(year)}


def as_forecast(election: Election, rows: pd.DataFrame) -> Election:
    """An election that the history lacks, with what the forecasts show: its seats, the unopposed and independents."""
    latest = last_forecasts(rows).reindex(election.races["race_id"]).set_axis(election.races.index)
    no_margin = latest["margin_mean"].isna() & latest["margin_mean"].notna().any()
    unopposed = (latest["contested"] == 0) | (latest["contested"].isna() & no_margin)
    no_republican = (latest["p_rep"] == 0) & (latest["p_other"] > 0)
    races = election.races.assign(
        certain=latest["p_dem"].where(unopposed).map({1: "DEM", 0: "REP"}).fillna(""),
        seats=latest["seats"].fillna(election.races["seats"]),
        dem_caucus=np.where(has_no_democrat(latest), "OTHER", "DEM"),
        rep_caucus=np.where(no_republican, "OTHER", "REP"),
    )
    return replace(election, races=races)


def with_sure_losers_opposed(election: Election) -> Election:
    """A side that was taken to be unopposed, and lost, was not: its forecast must be scored."""
    certain = election.races["certain"]
    return replace(
        election, races=election.races.assign(certain=certain.where(certain == winners(election).to_numpy(), ""))
    )


def with_own_columns(election: Election, rows: pd.DataFrame, file: str) -> tuple[Election, list[Note]]:
    """The election with the outcomes in the forecasts' `dem_won`, `actual_margin` and `winner`.

    `winner` counts only beside one of the others, since alone it may as well be a prediction.
    """
    given = rows.dropna(subset=["dem_won", "actual_margin"], how="all")
    if given.empty:
        return election, []
    for name in ("dem_won", "actual_margin"):
        distinct = given.dropna(subset=name).drop_duplicates(["race_id", name])
        if len(twice := distinct[distinct.duplicated("race_id")]):
            race, row = twice[["race_id", "row"]].iloc[0]
            raise ForecastError(
                "two_results",
                "{file}, row {row}: {race} has another {column} in an earlier row.",
                remedy="Make them agree.",
                file=file,
                row=int(row),
                race=RaceId(race),
                column=name,
            )
    own = given[["race_id", "dem_won", "actual_margin"]].assign(winner=given["winner"].replace("", None))
    known = election.results.set_index("race_id").to_dict("index")
    races = RaceIndex(election.races, election.cycle, election.offices).races
    own = own.groupby("race_id").first()
    margins = own["actual_margin"]
    notes = checks.hold_margins(file, margins[margins.abs() < 100], election.races, last_forecasts(rows))
    results = {
        race: _own_result(dem_won, margin, races[race], known.get(race, {}))
        | ({} if pd.isna(said) else {"winner": said})
        for race, dem_won, margin, said in own.itertuples()
    }
    called, settled = (
        own[["dem_won", "winner"]].notna().any(axis=1),
        set(winners(election).loc[lambda w: w != ""].index),
    )
    close = own.index[~called & called.any() & (margins.abs() <= checks.CLOSE)]
    if uncalled := [RaceId(race) for race in close if race not in settled and results[race]["winner"]]:
        results |= {race: results[race] | {"winner": "", "elected": ""} for race in uncalled}
        notes.append(checks.left_undecided(file, uncalled, checks.UNCALLED))
    trailing = own.index[(2 * own["dem_won"] - 1) * margins < 0].difference(list(settled))
    if odd := [RaceId(r) for r in trailing if not has_later_round(races[r]) and races[r].get("dem_caucus") == "DEM"]:
        template = "{file} has a dem_won that disagrees with the actual_margin, and both are used: {races:5}."
        notes.append(Note("winner_against_margin", template, remedy="Check them.", file=file, races=odd))
    return _replaced(election, pd.DataFrame.from_dict(results, orient="index")), notes


def _own_result(dem_won: float, margin: float, race: Race, known: Mapping[str, Any]) -> dict[str, Any]:
    """Where the history's winner fits the user's figures it stands, since it knows of runoffs and third candidates."""
    no_democrat, known_margin = race.get("dem_caucus") == "OTHER", known.get("margin", np.nan)
    # That no Democrat won does not say whether the independent on their side did.
    called = "" if no_democrat and dem_won == 0 and pd.notna(margin) else {1.0: "DEM", 0.0: "REP"}.get(dem_won, "")
    sides = Round(tuple(Candidate("", party, won=party == called) for party in PARTIES))
    stood, result = ballot_and_tally(Count(sides, margin=known_margin if pd.isna(margin) else margin), race)
    result["certain"] = stood["certain"]

    fits = np.sign(margin) == np.sign(known_margin)
    if pd.notna(dem_won):
        fits = dem_won == (known.get("winner") == "DEM") and (fits or pd.isna(margin) or not no_democrat)
    if fits and known.get("winner"):
        result |= {"winner": known["winner"], "elected": known["elected"]}
    # A copy of a provisional result, such as a backtest writes, is no less provisional.
    return result | {"provisional": bool(known.get("provisional")) and not abs(margin - known_margin) > SAME_MARGIN}


def with_results(
    election: Election, results: Source, rows: pd.DataFrame, hints: Hints = NO_HINTS
) -> tuple[Election, list[Note]]:
    """The election with a results file's outcomes. `rows` are its forecasts."""
    table, ledger, notes, votes, *_ = read_results(
        results,
        election.races,
        cycle=election.cycle,
        day=election.date,
        offices=election.offices,
        hints=hints,
        forecast=last_forecasts(rows),
    )
    wanted = set(rows["race_id"])
    file, given = ledger["file"].iloc[0], set(ledger["race_id"]) - {""}
    known = set(election.results["race_id"])
    computed = set(table["race_id"][~table["rough"]]) & wanted - given - known
    kept = [note for note in notes if note.kind != "undecided_results"]
    kept += computed_notes({race: vote for race, vote in votes.items() if race in computed})
    if filled := [RaceId(race) for race in sorted(known & wanted - given)]:
        template = "{file} has no row for {races:5}, so the results on record are used there."
        kept.append(Note("results_on_record", template, file=file, races=filled))
    # The margin of a count that may yet turn is no outcome.
    unfinished = (table["winner"] == "") & (table["reported"] < WHOLE)
    table = table.assign(margin=table["margin"].mask(unfinished)).set_index("race_id")
    return _replaced(election, table.reindex(sorted(given | computed))), kept


def _replaced(election: Election, own: pd.DataFrame) -> Election:
    """`own` has results by race id, and `certain` for a race in which only one side stood."""
    unopposed = election.races["race_id"].map(own["certain"].replace("", None))
    kept = election.results[~election.results["race_id"].isin(own.index)]
    return replace(
        election,
        races=election.races.assign(certain=unopposed.fillna(election.races["certain"])),
        results=pd.concat([kept, own.drop(columns="certain").rename_axis("race_id").reset_index()]),
    )


def precedence(elections: Iterable[Election], history: History, *, always: bool) -> list[Note]:
    """A note on where the user's outcomes differ from the history's. If they nowhere do, only if `always`."""
    held = [election for election in elections if election.cycle in history.cycles]
    changed: list[str] = []
    for election in held:
        known = history.election(election.cycle).results.set_index("race_id")
        own = election.results.set_index("race_id").reindex(known.index)
        differs = ((own["margin"] - known["margin"]).abs() > SAME_MARGIN) | (own["winner"] != known["winner"])
        changed += list(known.index[differs])
    opening, source = "Your own outcomes are used in place of the {source}'s.", "history" if history.own else "archive"
    if changed:
        template = opening + " They differ in {number:#race}: {races:5}."
        races = [RaceId(race) for race in changed]
        return [Note("own_outcomes_differ", template, source=source, number=len(races), races=races)]
    return [Note("own_outcomes_agree", opening + " The two agree.", source=source)] if held and always else []
