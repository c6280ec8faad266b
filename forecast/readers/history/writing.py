"""Elections written out as a history folder."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from forecast.elections import tables
from forecast.elections.counts import WHOLE
from forecast.elections.election import Election
from forecast.elections.offices import OFFICES, generic_id
from forecast.errors import ForecastError
from forecast.folders import write_files
from forecast.readers.campaign.races_file import blank_districts

# What the reader works out again, from the other columns or from the earlier elections.
_DERIVED = ("race_id", "poll_id", "superseded", "fresh", "margin", "member", "senate_class", "inferred",
            "open_nomination", "dem_rivals", "rep_rivals")  # fmt: skip


def write_history(elections: Election | Iterable[Election], folder: str | Path, *, overwrite: bool = False) -> Path:
    """Writes finished elections as a folder that `history=` and `--history` read, and gives its path.

    A change of nominee is not written: the folder has the last nominees and their polls.

    Parameters
    ----------
    elections
        One election or several, with their results.
    folder
        Where to put a subfolder for each year. A year that is there already is refused.
    overwrite
        Whether to replace the files of such a year instead.

    Examples
    --------
    >>> import tempfile
    >>> from historical_data import simulated_legislature
    >>> with tempfile.TemporaryDirectory() as place:
    ...     folder = write_history(simulated_legislature([2021, 2023]), place)
    ...     sorted(file.name for file in (folder / "2023").iterdir())
    ['election.toml', 'polls.csv', 'races.csv', 'results.csv']
    """
    listed = [elections] if isinstance(elections, Election) else list(elections)
    years = [Path(folder, str(election.cycle)) for election in listed]
    for year in years:
        if not overwrite and year.exists() and any(year.iterdir()):
            raise ForecastError(
                "out_not_empty",
                "{year} is not empty, and would be overwritten.",
                remedy="Choose another folder, or add --overwrite (overwrite=True).",
                year=year,
            )
    files = {}
    for election in listed:
        files[f"{election.cycle}/election.toml"] = _settings(election)
        tables = {"races": _races(election), "polls": _polls(election), "covariates": election.covariates}
        # The results go last, since a year without them is not read.
        for name, table in {**tables, "results": _results(election)}.items():
            if len(table):
                guarded = table.replace(r"^(?=[=+\-@])", "'", regex=True)  # a spreadsheet would run these
                text = guarded.to_csv(index=False, float_format="%.10g", lineterminator="\n")
                files[f"{election.cycle}/{name}.csv"] = text
    # With its years in the writer's name, adding a year does not make the others stale.
    writer = f"write_history {' '.join(year.name for year in years)}"
    write_files(Path(folder), files, writer=writer, overwrite=overwrite)
    return Path(folder)


def _settings(election: Election) -> str:
    lines = [f"date = {election.date}"]
    if election.president:
        lines.append(f'president = "{election.president}"')
    if election.simulated:
        lines.append("simulated = true")
    for name in election.races["office"].unique():
        office, said = election.offices[name], []
        if name not in OFFICES:
            said += [f"label = {json.dumps(office.label, ensure_ascii=False)}", f"term = {office.term}"]
            said += [f"size = {office.size}"] if office.size else []
        if held := election.holdovers.get(name):
            said.append(f"holdovers = {{dem = {held.dem}, rep = {held.rep}, other = {held.other}}}")
        lines += ["", f"[offices.{json.dumps(name, ensure_ascii=False)}]", *said] if said else []
    return "\n".join(lines) + "\n"


def _races(election: Election) -> pd.DataFrame:
    races = election.races.drop(columns=list(_DERIVED), errors="ignore")
    if not set(races["office"]) & set(OFFICES):
        # Nothing else knows an own office's seats, so a column of defaults says nothing.
        optional = {name: default for name, (_, default) in tables.RACES.items() if name not in ("incumbent", "holder")}
        races = races.drop(
            columns=[name for name in races if _all_are(races[name], optional.get(name, tables.REQUIRED))]
        )
    return blank_districts(races).rename(columns={"certain": "uncontested"})


def _all_are(column: pd.Series, default: object) -> bool:
    return bool(column.isna().all() or (column.astype(object) == default).all())


def _polls(election: Election) -> pd.DataFrame:
    polls, former = election.polls, election.former_races
    last_change = former.groupby("race_id")["until"].max().reindex(polls["race_id"]).to_numpy()
    polls = polls[~(polls["superseded"] <= last_change)]
    seats = election.races.set_index("race_id")[tables.SEAT].astype(object)
    seats.loc[generic_id(election.cycle)] = ["generic", "", 0, False]
    # A poll that has only a margin gets the two shares that give it.
    shares = {
        "dem": polls["dem"].fillna(50 + polls["margin"] / 2),
        "rep": polls["rep"].fillna(50 - polls["margin"] / 2),
    }
    # The reader leaves out averages, but one that the election has stands in for polls that it lacks.
    polls = polls.assign(pollster=polls["pollster"].str.replace(r"\baverage\b", "series", regex=True))
    table = polls.assign(**shares).drop(columns=list(_DERIVED), errors="ignore").dropna(axis=1, how="all")
    return blank_districts(seats.reindex(polls["race_id"]).set_axis(polls.index)).join(table)


def _results(election: Election) -> pd.DataFrame:
    results = election.results[~election.results["rough"]]
    undecided = results["race_id"].isin(election.races["race_id"]) & (results["winner"] == "")
    table = results[list(tables.RESULTS)].assign(
        winner=results["winner"].mask(undecided, "undecided"),
        elected=results["elected"].mask(results["elected"] == ""),
        reported=results["reported"].where(results["reported"] < WHOLE),
        official=(~results["provisional"]).astype(int) if results["provisional"].any() else None,
    )
    table = table.drop(columns=["rough", "provisional"]).rename(columns={"votes": "total_votes"})
    return table.dropna(axis=1, how="all")
