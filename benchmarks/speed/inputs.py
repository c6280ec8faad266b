"""Simulated input files of any size. Each function writes one into a folder, and gives its path."""

from pathlib import Path

import numpy as np
import pandas as pd

import forecast
from forecast.elections.calendar import election_day
from forecast.elections.states import STATES
from historical_data import simulated_legislature, write_history

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
PLACE = ["office", "state", "district", "special"]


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


def _races(cycle: int, offices: str | tuple[()] = ()) -> pd.DataFrame:
    races = forecast.races(cycle, offices=offices)
    return races.assign(lean=races["lean"].clip(-60, 60))


def _polls_of(races: pd.DataFrame, cycle: int, n: int, firms: int) -> pd.DataFrame:
    """Close races are polled most, and statewide races more than districts."""
    random = np.random.default_rng(n)
    interest = np.exp(-((races["lean"] / 25) ** 2)) * np.where(races["office"] == "house", 0.05, 1)
    polled = races.sample(n, replace=True, weights=interest, random_state=random)
    margin = polled["lean"].to_numpy() + random.normal(0, 4, n)
    return polled[PLACE].assign(
        pollster=_firms(n, firms, random),
        end_date=_days_before(election_day(cycle), n, 300, random),
        sample_size=random.integers(400, 1500, n),
        dem=(46 + margin / 2).round(1),
        rep=(46 - margin / 2).round(1),
    )


def midterm_polls(folder: Path, n: int, firms: int = 100) -> Path:
    return _written(_polls_of(_races(2026), 2026, n, firms), folder / "polls.csv")


def polls_of_one_race(folder: Path, n: int, firms: int) -> Path:
    return _written(_polls_of(_races(2026, "senate").head(1), 2026, n, firms), folder / "polls.csv")


def presidential_polls(folder: Path, n: int) -> Path:
    return _written(_polls_of(_races(2028, "president"), 2028, n, 100), folder / "polls.csv")


def governor_polls(folder: Path, n: int) -> Path:
    """The file that the release was measured on: whole percentages from 60 firms in all fifty states."""
    random = np.random.default_rng(0)
    end = pd.Timestamp("2026-11-01") - pd.to_timedelta(random.integers(0, 500, n), "D")
    firms = [f"Simulated {k}" for k in random.integers(0, 60, n)]
    shares = {"dem": random.integers(40, 50, n), "rep": random.integers(40, 50, n)}
    polls = {"office": "governor", "state": random.choice(list(STATES), n), "pollster": firms, "end_date": end}
    return _written(pd.DataFrame(polls | shares), folder / "polls.csv")


def _results(races: pd.DataFrame, folder: Path) -> Path:
    margin = races["lean"] + np.random.default_rng(0).normal(0, 5, len(races))
    return _written(races[PLACE].assign(margin=margin.round(2)), folder / "results.csv")


def finished_midterm(folder: Path, n: int) -> Path:
    """A history folder with one election of n polls."""
    (year := folder / "2026").mkdir()
    midterm_polls(year, n)
    _results(_races(2026), year)
    (year / "election.toml").write_text("simulated = true\n")
    return folder


def legislature(folder: Path, seats: int) -> Path:
    return write_history(simulated_legislature(seats=seats, seed=1), folder)


def forecasts_and_results(folder: Path, n: int) -> Path:
    """`forecasts.csv` has each race of 2026 day after day, by as many forecasters as n rows need."""
    races, row = _races(2026), np.arange(n)
    _results(races, folder)
    rounds, race = np.divmod(row, len(races))
    margin = races["lean"].to_numpy()[race] + np.random.default_rng(n).normal(0, 3, n)
    table = races[PLACE].iloc[race].assign(days_out=rounds % 200, p_dem=(1 / (1 + np.exp(-margin / 4))).round(4))
    _written(table.assign(forecaster=[f"Simulated {k + 1}" for k in rounds // 200]), folder / "forecasts.csv")
    return folder


def filers(folder: Path, n: int) -> Path:
    """The FEC's candidate summary."""
    random, races = np.random.default_rng(n), _races(2026, "senate,house")
    seats = races.iloc[random.integers(len(races), size=n)]
    letters = seats["office"].str[0].str.upper()
    table = {
        "Cand_Id": [f"{letter}6{k:07d}" for k, letter in enumerate(letters)],
        "Cand_Name": [f"{last}, {first}".upper() for last, first in _names(2 * n, random).reshape(n, 2)],
        "Cand_Incumbent_Challenger_Open_Seat": "CHALLENGER",
        "Cand_Party_Affiliation": random.choice(["DEM", "REP", "LIB"], n, p=[0.45, 0.45, 0.1]),
        "Cand_Office_St": seats["state"].to_numpy(),
        "Cand_Office_Dist": seats["district"].to_numpy(),
        "Individual_Contribution": random.lognormal(11, 2, n).round(2),
        "Cash_On_Hand_COP": random.lognormal(10, 2, n).round(2),
        "Coverage_End_Date": "09/30/2026",
    }
    return _written(pd.DataFrame(table), folder / "filers.csv")


def approval_polls(folder: Path, n: int) -> Path:
    random = np.random.default_rng(n)
    polls = {"pollster": _firms(n, 100, random), "end_date": _days_before(election_day(2026), n, 600, random)}
    shares = {"yes": random.normal(42, 2, n).round(1), "no": random.normal(53, 2, n).round(1)}
    return _written(pd.DataFrame(polls | shares), folder / "approval.csv")


def ragged(folder: Path, size: int, columns: int = 500) -> Path:
    """A poll file of `size` bytes. Nearly every row stops after a cell or two, so its full grid would be huge."""
    needed = ["office", "state", "pollster", "end_date", "dem", "rep"]
    header = ",".join(needed + [f"extra{k}" for k in range(columns - len(needed))])
    whole = "senate,NC,Simulated,2026-10-01,48,45" + ",1" * (columns - len(needed))
    block = "\n".join([whole, *["1", "1,2"] * 2_000, ""])
    (path := folder / "ragged.csv").write_text(f"{header}\n{block * (size // len(block))}")
    return path
