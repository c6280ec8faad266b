"""Why a row of a file met its fate.

While rows are screened, their `reason` column holds a `Note` for each, or "" where nothing has been found. Its dtype
is `object`, since a column of text would keep only the sentences. A ledger has each as a `reason` and a `kind`.
"""

from collections.abc import Mapping

import pandas as pd
from numpy.typing import ArrayLike

from forecast.notes import Note

PRIMARY = Note("primary", "it polls a primary")
RUNOFF = Note("runoff", "it polls a runoff")
NOT_FORECAST = Note("not_forecast", "its race is not in this forecast")
UNCONTESTED = Note("uncontested", "its race is uncontested or has one party only")
LACKS_SIDE = Note("lacks_side", "it lacks the Democratic or the Republican side")
ENTERED_TWICE = Note("entered_twice", "the same survey is entered twice")
SUPERSEDED = Note("superseded", "a later version of it is used")
OWN_POLL = Note("own_poll", "it is a poll of its own")


def because(reason: pd.Series, causes: Mapping[Note, ArrayLike]) -> pd.Series:
    """The reasons, with the first cause that holds for each row that has none. A cause may hold for all, as True."""
    found = reason.to_numpy(object, copy=True)
    unexplained = found == ""
    for cause, holds in causes.items():
        rows = unexplained & pd.Series(holds, reason.index).to_numpy(bool, na_value=False)
        found[rows] = cause
        unexplained &= ~rows
    return pd.Series(found, reason.index, dtype=object)


def first_cause(rows: pd.Index, causes: Mapping[Note, ArrayLike]) -> pd.Series:
    """For each row, the first cause that holds, or ""."""
    return because(pd.Series("", rows, dtype=object), causes)


def kinds(reason: pd.Series) -> pd.Series:
    """The kind of each reason, or ""."""
    return pd.Series([getattr(note, "kind", "") for note in reason.tolist()], reason.index, dtype="str")


def settle(ledger: pd.DataFrame, rows: pd.Series, fate: str, reason: Note) -> None:
    """Gives these rows of a ledger another fate."""
    ledger.loc[rows, ["fate", "reason", "kind"]] = fate, str(reason), reason.kind
