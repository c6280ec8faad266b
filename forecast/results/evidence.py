"""What is known of the result, or supposed: returns and what-ifs, as one table."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections.counts import WHOLE
from forecast.elections.election import Snapshot
from forecast.models.counting import count_error
from forecast.notes import Note
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from forecast.readers.results.reading import read_results

# `reported` is blank unless the margin is a count's, and `winner` unless the race is called.
RETURNS = {"race_id": "str", "winner": "str"} | dict.fromkeys(
    ("margin", "other_margin", "reported", "margin_sd"), float
)


class Night(NamedTuple):
    returns: pd.DataFrame
    notes: tuple[Note, ...]


def read_night(source: Source, snapshot: Snapshot, hints: Hints) -> Night:
    """A results file as returns. Final figures call their race, unless a runoff may follow. A count never does."""
    results = read_results(source, snapshot.races, cycle=snapshot.cycle, offices=snapshot.offices)
    table = results.table[~results.table["race_id"].isin(list(results.computed))]
    named = table["race_id"].isin(getattr(results, "named", table["race_id"][table["margin"].isna()]))
    counted = table["race_id"].isin(getattr(results, "counted", ())) | (table["reported"] < WHOLE)
    counted &= ~(named & (table["reported"] == WHOLE))
    needs_majority = table["race_id"].isin(snapshot.races["race_id"][snapshot.races["runoff"]])
    shown = ~needs_majority | table["votes"].notna() | table["runoff_margin"].notna()
    returns = table.assign(
        winner=table["winner"].where(named | (shown & ~counted), ""), reported=table["reported"].where(counted)
    )
    notes = tuple(note for note in results.notes if note.kind != "undecided_results")
    return Night(returns[list(RETURNS)].reset_index(drop=True), notes)


def evidence(returns: pd.DataFrame | None, winners: Mapping[str, str], margins: Mapping[str, float]) -> pd.DataFrame:
    """By race id: a `winner`, and a `margin` whose error has the standard deviations `own_sd` and `shared_sd`.

    A what-if is `supposed`. It takes the place of all that was returned of its race but a count.
    """
    known = (pd.DataFrame(columns=list(RETURNS)) if returns is None else returns).astype(RETURNS).set_index("race_id")
    known = known.reindex(list(dict.fromkeys([*known.index, *winners, *margins])))
    is_count = known["reported"].notna() & known["margin_sd"].isna()
    supposed = known.index.isin([*winners, *margins])
    known.loc[(supposed & ~is_count) | known.index.isin(list(margins))] = np.nan
    known.loc[is_count & (known["reported"] == 0), ["margin", "other_margin"]] = np.nan
    own, shared = count_error(known["reported"].where(is_count & (known["reported"] > 0)).to_numpy())
    return known.assign(
        winner=pd.Series(winners, dtype="str").reindex(known.index).fillna(known["winner"]).fillna(""),
        margin=pd.Series(margins, dtype=float).reindex(known.index).fillna(known["margin"]),
        own_sd=np.where(np.isnan(own), known["margin_sd"].fillna(0), own),
        shared_sd=np.nan_to_num(shared),
        supposed=supposed,
    )
