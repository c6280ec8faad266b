"""A user's own outcomes, from a results file or from the forecasts' own columns. They win over the history's."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from backtests.scoring.forecast_file import listed
from backtests.scoring.metrics import has_no_democrat
from backtests.scoring.outcomes import winners
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, read_tables
from forecast.readers.cells.race_names import year_in
from forecast.readers.results import returns
from forecast.readers.results.national import computed_notes
from forecast.readers.results.reading import read_results
from forecast.wording import count

SAME_MARGIN = 0.051  # points: margins that were rounded to one decimal still agree


def years_of(results: Source) -> set[int]:
    """The years that a results file names."""
    years = set()
    for table in read_tables(results, returns.FIELDS):
        years |= {year_in(name) for column in ("race_id", "office") for name in table.text(column).unique()}
        years |= set(table.parse("cycle", values.whole))
    return {int(year) for year in years if not np.isnan(year)}


def as_forecast(election: Election, rows: pd.DataFrame) -> Election:
    """An election that the history lacks, with what the forecasts show: its seats, the unopposed and independents."""
    latest = rows.sort_values("days_out", kind="stable").drop_duplicates("race_id").set_index("race_id")
    latest = latest.reindex(election.races["race_id"]).set_axis(election.races.index)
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


def with_own_columns(election: Election, rows: pd.DataFrame, file: str) -> Election:
    """The election with the outcomes in the forecasts' `dem_won`, `actual_margin` and `winner`.

    `winner` counts only beside one of the others, since alone it may as well be a prediction.
    """
    given = rows.dropna(subset=["dem_won", "actual_margin"], how="all")
    if given.empty:
        return election
    for name in ("dem_won", "actual_margin"):
        distinct = given.dropna(subset=name).drop_duplicates(["race_id", name])
        if len(twice := distinct[distinct.duplicated("race_id")]):
            race, row = twice[["race_id", "row"]].iloc[0]
            raise ForecastError(f"{file}, row {row}: {race} has another {name} in an earlier row. Make them agree.")
    own = given[["race_id", "dem_won", "actual_margin"]].assign(winner=given["winner"].replace("", None))
    own = own.groupby("race_id").first()
    known = election.results.set_index("race_id").reindex(own.index)
    margin = own["actual_margin"].fillna(known["margin"])
    winner = own["winner"].fillna(_winners(own, known, election.races.set_index("race_id").reindex(own.index)))
    # A copy of a provisional result, such as a backtest writes, is no less provisional.
    provisional = known["provisional"].eq(True) & ~((margin - known["margin"]).abs() > SAME_MARGIN)
    return _replaced(election, pd.DataFrame({"margin": margin, "winner": winner, "provisional": provisional}))


def _winners(own: pd.DataFrame, known: pd.DataFrame, races: pd.DataFrame) -> pd.Series:
    """Where the history's winner fits the user's figures it stands, since it knows of runoffs and third candidates."""
    margin, dem_won = own["actual_margin"], own["dem_won"]
    no_democrat = races["dem_caucus"] != "DEM"
    side_won = dem_won.mask(no_democrat & (dem_won == 0) & margin.notna()).fillna(np.sign(margin).map({1: 1, -1: 0}))
    implied = races["dem_caucus"].where(side_won == 1, races["rep_caucus"]).where(side_won.notna())
    same_lead = np.sign(margin) == np.sign(known["margin"])
    same_call = (dem_won == (known["winner"] == "DEM")) & (same_lead | margin.isna() | ~no_democrat)
    fits = known["winner"].isin(["DEM", "REP", "OTHER"]) & same_call.where(dem_won.notna(), same_lead)
    return known["winner"].where(fits, implied).fillna("")


def with_results(election: Election, results: Source, wanted: Collection[str]) -> tuple[Election, list[str]]:
    """The election with a results file's outcomes. `wanted` has the ids that were forecast."""
    table, ledger, notes, votes = read_results(results, election.races, cycle=election.cycle, offices=election.offices)
    file, given = ledger["file"].iloc[0], set(ledger["race_id"]) - {""}
    known = set(election.results["race_id"])
    computed = set(table["race_id"][~table["rough"]]) & set(wanted) - given - known
    own = table.set_index("race_id").reindex(sorted(given | computed))
    unopposed = election.races["race_id"].map(own["certain"].replace("", None))
    races = election.races.assign(certain=unopposed.fillna(election.races["certain"]))
    kept = [note for note in notes if note.kind == "results_left_out"]
    kept += computed_notes({race: vote for race, vote in votes.items() if race in computed})
    if filled := sorted(known & set(wanted) - given):
        kept.append(f"{file} has no row for {listed(filled, len(filled))}, so the results on record are used there.")
    return _replaced(replace(election, races=races), own[["margin", "winner", "provisional"]]), kept


def _replaced(election: Election, own: pd.DataFrame) -> Election:
    kept = election.results[~election.results["race_id"].isin(own.index)]
    return replace(election, results=pd.concat([kept, own.rename_axis("race_id").reset_index()]))


def precedence(elections: Iterable[Election], history: History, *, always: bool) -> list[str]:
    """A note on where the user's outcomes differ from the history's. If they nowhere do, only if `always`."""
    held = [election for election in elections if election.cycle in history.cycles]
    changed: list[str] = []
    for election in held:
        known = history.election(election.cycle).results.set_index("race_id")
        own = election.results.set_index("race_id").reindex(known.index)
        differs = ((own["margin"] - known["margin"]).abs() > SAME_MARGIN) | (own["winner"] != known["winner"])
        changed += list(known.index[differs])
    opening = f"Your own outcomes are used in place of the {'history' if history.own else 'archive'}'s."
    if changed:
        return [f"{opening} They differ in {count(len(changed), 'race')}: {listed(changed, len(changed))}."]
    return [f"{opening} The two agree."] if held and always else []
