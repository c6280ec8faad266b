"""The record of races: candidates, incumbency, leans, results and holdovers."""

from collections.abc import Sequence
from dataclasses import replace

from historical_data.record.demographics import read_demographics, with_demographics
from historical_data.record.leans import read_leans
from historical_data.record.mit_house import read_missing
from historical_data.record.races import Record, build
from historical_data.record.results_files import read_contests

__all__ = ["Record", "read_record"]


def read_record(cycles: Sequence[int]) -> Record:
    contests = read_contests()
    record = build([*contests, *read_missing(contests)], read_leans(), cycles)
    people = read_demographics()
    rosters = {
        c: with_demographics(r.assign(cycle=c + 2), people.query(f"cycle <= {c}")).drop(columns="cycle")
        for c, r in record.rosters.items()
    }
    return replace(record, races=with_demographics(record.races, people), rosters=rosters)
