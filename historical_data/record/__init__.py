"""The record of races: candidates, incumbency, leans, results and holdovers."""

from collections.abc import Sequence

from historical_data.record.leans import read_leans
from historical_data.record.odd_year_mood import read_moods
from historical_data.record.races import Record, build
from historical_data.results import read_contests

__all__ = ["Record", "read_record"]


def read_record(cycles: Sequence[int]) -> Record:
    contests, national = read_contests()
    moods = read_moods(sorted({int(cycle) for cycle in contests["cycle"] if cycle % 2}))
    return build(contests, moods | national, read_leans(), cycles)
