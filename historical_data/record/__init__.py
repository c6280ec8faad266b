"""The record of races: candidates, incumbency, leans, results and holdovers."""

from collections.abc import Sequence

from historical_data.polls.odd_year_mood import read_moods
from historical_data.record.leans import read_leans
from historical_data.record.mit_house import read_missing
from historical_data.record.races import Record, build
from historical_data.record.results_files import read_contests

__all__ = ["Record", "read_record"]


def read_record(cycles: Sequence[int]) -> Record:
    contests = read_contests()
    moods = read_moods(sorted({contest.cycle for contest in contests if contest.cycle % 2}))
    return build([*contests, *read_missing(contests)], read_leans(), cycles, moods)
