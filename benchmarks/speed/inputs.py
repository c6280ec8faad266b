"""Simulated input files of any size. Each function writes one into a folder, and gives its path."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from forecast.elections.calendar import election_day
from forecast.elections.states import NATION
from forecast.results.saved import CHAMBERS, HEAD, RACES, checksum, head_checksum
from historical_data import simulated_legislature, write_history

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
CYCLE, DAY = 2028, "2028-11-01"  # an election that has not happened, so that no real poll or result is mixed in
PLACE = ["office", "state", "district", "special"]
# The election and the day, on a command line and in a Python call.
ON_THE_DAY, KEYWORDS = f"--cycle {CYCLE} --as-of {DAY}", f"cycle={CYCLE}, as_of='{DAY}'"


def _names(n: int, random: np.random.Generator) -> np.ndarray:
    """Invented words, too unlike to be taken for misspellings of each other."""
    return np.array(["".join(parts).title() for parts in random.choice(SYLLABLES, (n, 5))])


def _firms(n: int, firms: int, random: np.random.Generator) -> np.ndarray:
    return random.choice([f"Simulated {name}" for name in _names(firms, random)], n)


def _days_before(day: object, n: int, span: int, random: np.random.Generator) -> pd.DatetimeIndex:
    return pd.Timestamp(day) - pd.to_timedelta(random.integers(3, span, n), "D")


def _written(table: pd.DataFrame, path: Path) -> Path:
    table.to_csv(path, index=False)
    return path


def _races(offices: str | tuple[()] = ()) -> pd.DataFrame:
    races = forecast.races(CYCLE, offices=offices)
    return races[races["state"] != NATION].assign(lean=races["lean"].clip(-60, 60))


def _polls_of(races: pd.DataFrame, n: int, firms: int) -> pd.DataFrame:
    """Close races are polled most, and statewide races more than districts."""
    random = np.random.default_rng(n)
    interest = np.exp(-((races["lean"] / 25) ** 2)) * np.where(races["office"] == "house", 0.05, 1)
    polled = races.sample(n, replace=True, weights=interest, random_state=random)
    margin = polled["lean"].to_numpy() + random.normal(0, 4, n)
    return polled[PLACE].assign(
        pollster=_firms(n, firms, random),
        end_date=_days_before(election_day(CYCLE), n, 300, random),
        sample_size=random.integers(400, 1500, n),
        dem=(46 + margin / 2).round(1),
        rep=(46 - margin / 2).round(1),
    )


def polls(folder: Path, n: int, firms: int = 100) -> Path:
    return _written(_polls_of(_races(), n, firms), folder / "polls.csv")


def polls_of_one_race(folder: Path, n: int, firms: int) -> Path:
    return _written(_polls_of(_races("senate").head(1), n, firms), folder / "polls.csv")


def _margins(races: pd.DataFrame) -> pd.DataFrame:
    margin = races["lean"] + np.random.default_rng(0).normal(0, 5, len(races))
    return races[PLACE].assign(margin=margin.round(2))


def finished_election(folder: Path, n: int) -> Path:
    """A history folder with one election of n polls."""
    (year := folder / str(CYCLE)).mkdir()
    polls(year, n)
    _written(_margins(_races()), year / "results.csv")
    (year / "election.toml").write_text("simulated = true\n")
    return folder


def night(folder: Path, n: int) -> Path:
    """`polls.csv`, and `returns.csv` with n races. A third each are called, counting and final."""
    polls(folder, 1_000)
    known = _margins(_races()).sample(n, random_state=0)
    called, counting = np.arange(n) % 3 == 0, np.arange(n) % 3 == 1
    known["winner"] = np.where(called, np.where(known["margin"] > 0, "DEM", "REP"), "")
    known["reported"] = np.where(counting, 60, np.nan)
    _written(known.assign(margin=known["margin"].mask(called)), folder / "returns.csv")
    return folder


def two_forecasts(folder: Path, n: int) -> Path:
    """`old` and `new` are saved a week apart, from n polls."""
    for name, day in (("old", pd.Timestamp(DAY) - pd.Timedelta(days=7)), ("new", pd.Timestamp(DAY))):
        forecast.run(polls(folder, n), cycle=CYCLE, as_of=day.date()).save(folder / name)
    return folder


def log(folder: Path, days: int) -> Path:
    """`polls.csv`, `results.csv`, and a `log` of these many days before DAY. Each is the last one, redated."""
    *earlier, last = pd.date_range(end=DAY, periods=days + 1).date[:-1]
    first = forecast.add_to_log(forecast.run(polls(folder, 1_000), cycle=CYCLE, as_of=last), folder / "log")
    head, *published = (json.loads((first / name).read_bytes()) for name in (HEAD, RACES, CHAMBERS))
    for day in earlier:
        dated, files = {"forecast_date": str(day), "days_out": (election_day(CYCLE) - day).days}, {}
        for name, table in zip((RACES, CHAMBERS), published, strict=True):
            for column in dated.keys() & table["columns"].keys():
                table["columns"][column]["values"] = [dated[column]] * len(table["index"])
            files[name] = json.dumps(table)
            head["checksums"][name] = checksum(files[name])
        copy = shutil.copytree(first, first.with_name(str(day)), copy_function=os.link)
        head["as_of"] = str(day)
        head["checksum"] = head_checksum(head)
        for name, text in (files | {HEAD: json.dumps(head)}).items():
            (copy / name).unlink()
            (copy / name).write_text(text)
    _written(_margins(_races()), folder / "results.csv")
    return folder


def legislature(folder: Path, seats: int) -> Path:
    return write_history(simulated_legislature(seats=seats, seed=1), folder)


def forecasts_and_results(folder: Path, n: int) -> Path:
    """`forecasts.csv` has each race day after day, by as many forecasters as n rows need."""
    races, row = _races(), np.arange(n)
    _written(_margins(races), folder / "results.csv")
    rounds, race = np.divmod(row, len(races))
    margin = races["lean"].to_numpy()[race] + np.random.default_rng(n).normal(0, 3, n)
    table = races[PLACE].iloc[race].assign(days_out=rounds % 200, p_dem=(1 / (1 + np.exp(-margin / 4))).round(4))
    _written(table.assign(forecaster=[f"Simulated {k + 1}" for k in rounds // 200]), folder / "forecasts.csv")
    return folder


def county_results(folder: Path, n: int) -> Path:
    """One day's `forecasts.csv`, and `results.csv` with n rows, each of one candidate in one county."""
    random, races = np.random.default_rng(n), _margins(_races("senate,house"))
    forecasts_and_results(folder, len(_races()))
    county, race = np.divmod(np.arange(n // 2), len(races))
    counted = races[PLACE].iloc[race].assign(county=_names(county.max() + 1, random)[county])
    share, cast = 0.5 + races["margin"].to_numpy()[race] / 200, random.integers(2_000, 20_000, len(race))
    sides = [
        counted.assign(candidate=_names(len(races), random)[race], party=party, votes=(cast * own).astype(int))
        for party, own in (("DEM", share), ("REP", 1 - share))
    ]
    _written(pd.concat(sides), folder / "results.csv")
    return folder


def filers(folder: Path, n: int) -> Path:
    """The FEC's candidate summary."""
    random, races = np.random.default_rng(n), _races("senate,house")
    seats = races.iloc[random.integers(len(races), size=n)]
    letters = seats["office"].str[0].str.upper()
    table = {
        "Cand_Id": [f"{letter}8{k:07d}" for k, letter in enumerate(letters)],
        "Cand_Name": [f"{last}, {first}".upper() for last, first in _names(2 * n, random).reshape(n, 2)],
        "Cand_Incumbent_Challenger_Open_Seat": "CHALLENGER",
        "Cand_Party_Affiliation": random.choice(["DEM", "REP", "LIB"], n, p=[0.45, 0.45, 0.1]),
        "Cand_Office_St": seats["state"].to_numpy(),
        "Cand_Office_Dist": seats["district"].to_numpy(),
        "Individual_Contribution": random.lognormal(11, 2, n).round(2),
        "Cash_On_Hand_COP": random.lognormal(10, 2, n).round(2),
        "Coverage_End_Date": "09/30/2028",
    }
    return _written(pd.DataFrame(table), folder / "filers.csv")


def approval_polls(folder: Path, n: int) -> Path:
    random = np.random.default_rng(n)
    asked = {"pollster": _firms(n, 100, random), "end_date": _days_before(election_day(CYCLE), n, 300, random)}
    shares = {"yes": random.normal(38, 2, n).round(1), "no": random.normal(58, 2, n).round(1)}
    return _written(pd.DataFrame(asked | shares), folder / "approval.csv")


def ragged(folder: Path, size: int, columns: int = 500) -> Path:
    """A poll file of `size` bytes. Nearly every row stops after a cell or two, so its full grid would be huge."""
    needed = ["office", "state", "pollster", "end_date", "dem", "rep"]
    header = ",".join(needed + [f"extra{k}" for k in range(columns - len(needed))])
    whole = "senate,NC,Simulated,2028-10-01,48,45" + ",1" * (columns - len(needed))
    block = "\n".join([whole, *["1", "1,2"] * 2_000, ""])
    (path := folder / "ragged.csv").write_text(f"{header}\n{block * (size // len(block))}")
    return path
