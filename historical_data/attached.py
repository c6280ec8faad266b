"""What the archive has of an election besides its history folder's own tables."""

from pathlib import Path

import pandas as pd

from historical_data import electindex, sources, years

ADAPTERS = {"electindex_race_polls": electindex.race_polls, "electindex_generic_polls": electindex.generic_polls}


def polls(cycle: int) -> list[pd.DataFrame]:
    """That election's pinned poll files, as tables for the poll reader, each with its file's name and its rows."""
    tables = []
    for layout, adapter in ADAPTERS.items():
        for name in sources.in_layout(layout, cycle):
            tables.append(adapter(name))
            tables[-1].attrs["name"] = sources.file_name(name)
    return tables


def beside_results(name: str) -> dict[int, Path]:
    """By year, the files of that name in the elections' folders."""
    return {int(path.parent.name): path for path in sorted(years.ELECTIONS.glob(f"*/{name}"))}
