"""What is known of the result, or supposed: returns and what-ifs, as one table."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections.counts import WHOLE
from forecast.elections.election import Snapshot
from forecast.errors import ForecastError
from forecast.models.counting import count_error
from forecast.notes import Note
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from forecast.readers.results.reading import read_results

# `reported` is blank unless the margin is a count's, and `winner` unless the race is called. `to_runoff` is 1 where the
# first round is known to have given nobody a majority, and `before_transfers` where ranked choices may yet move it.
RETURNS = {"race_id": "str", "winner": "str"} | dict.fromkeys(
    ("margin", "other_margin", "reported", "margin_sd", "to_runoff", "before_transfers"), float
)
# The reader's notes that the night says better.
REWORDED = ("undecided_results", "left_undecided", "far_results")
# How far ranked-choice transfers move the margin of the first choices. It is a judgement, from a handful of races.
TRANSFER_SD = 3.0


class Night(NamedTuple):
    returns: pd.DataFrame
    notes: tuple[Note, ...]


def read_night(source: Source, snapshot: Snapshot, expected: pd.DataFrame, hints: Hints) -> Night:
    """A results file as returns. Final figures call their race, unless a runoff may follow. A count never does.

    `expected` is the forecast's table of races, against which a file that is reversed or in fractions is refused.
    """
    expected = expected.set_index("race_id")
    try:
        results = read_results(
            source,
            snapshot.races,
            cycle=snapshot.cycle,
            day=snapshot.date,
            offices=snapshot.offices,
            hints=hints,
            forecast=expected,
        )
    except ForecastError as error:
        if error.note.kind != "no_results" or not error.note.values.get("blank"):
            raise
        return Night(pd.DataFrame(columns=list(RETURNS)).astype(RETURNS), ())  # the night has not begun
    table = results.table[~results.table["race_id"].isin(list(results.computed))]
    named, whole = table["race_id"].isin(results.named), table["reported"] == WHOLE
    needs_majority = table["race_id"].isin(snapshot.races["race_id"][snapshot.races["runoff"]])
    is_race = table["race_id"].isin(snapshot.races["race_id"])
    has_votes, undecided = table["votes"].notna(), (table["winner"] == "") & is_race
    # A result that is too close to call is a whole count.
    counted = table["race_id"].isin(results.counted) | (undecided & ~needs_majority & table["margin_sd"].isna())
    before_transfers = table["race_id"].isin(results.before_transfers)
    counted = (counted & ~(named & whole)) | before_transfers
    _check_finished(results.notes, set(table["race_id"][~counted & ~named & table["margin"].notna()]))
    decided = ~counted & (~needs_majority | has_votes | table["runoff_margin"].notna())
    returns = table.assign(
        winner=table["winner"].where(named | decided, ""),
        reported=table["reported"].where(counted),
        to_runoff=needs_majority & has_votes & whole & undecided,
        before_transfers=before_transfers,
    )
    notes = tuple(note for note in results.notes if note.kind not in REWORDED)
    return Night(returns[list(RETURNS)].astype(RETURNS).reset_index(drop=True), notes)


def _check_finished(notes: Iterable[Note], unqualified: set[str]) -> None:
    """Few votes, with no call and no share counted, are a count under way. So may any others in their file be."""
    for note in notes:
        if note.kind == "low_turnout" and (races := [race for race in note.values["races"] if race in unqualified]):
            raise ForecastError(
                "count_without_share",
                "{file} has too few votes for {races:5} to be final, and does not say how much is counted.",
                remedy="Give each count's percentage in a column headed reported, or name the winner.",
                file=note.values["file"],
                races=races,
            )


def evidence(returns: pd.DataFrame | None, winners: Mapping[str, str], margins: Mapping[str, float]) -> pd.DataFrame:
    """By race id: a `winner`, and a `margin` whose error has the standard deviations `own_sd` and `shared_sd`.

    A what-if is `supposed`. It takes the place of all that was returned of its race but a count.
    """
    known = (pd.DataFrame() if returns is None else returns).reindex(columns=list(RETURNS))
    known = known.astype(RETURNS).set_index("race_id")
    known = known.reindex(list(dict.fromkeys([*known.index, *winners, *margins])))
    is_count = known["reported"].notna() & known["margin_sd"].isna()
    supposed = known.index.isin([*winners, *margins])
    known.loc[(supposed & ~is_count) | known.index.isin(list(margins))] = np.nan
    known.loc[is_count & (known["reported"] == 0), ["margin", "other_margin"]] = np.nan
    own, shared = count_error(known["reported"].where(is_count & (known["reported"] > 0)).to_numpy())
    own = np.hypot(own, TRANSFER_SD * known["before_transfers"].fillna(0).to_numpy())
    return known.assign(
        winner=pd.Series(winners, dtype="str").reindex(known.index).fillna(known["winner"]).fillna(""),
        margin=pd.Series(margins, dtype=float).reindex(known.index).fillna(known["margin"]),
        own_sd=np.where(np.isnan(own), known["margin_sd"].fillna(0), own),
        shared_sd=np.nan_to_num(shared),
        supposed=supposed,
    )
