"""A file's own column of leads, held against the shares beside it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import pandas as pd

from forecast.elections.parties import SIGN
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table
from forecast.readers.cells.headers import FOOTNOTE, header_key

ROUNDING = 1.5  # points: half a point for each of two shares, and for their difference
_MARGIN_OF_ERROR = r"([1-6]([.,]\d+)?%?)?"  # which is also headed `margin`
_HEADER = re.compile(r"(d|dem|poll)?(margin|spread|lead|leadingby|diff|difference)%?|net(approv(al|e))?%?")


def lead_columns(table: Table) -> list[int]:
    return [column for column in table.unread() if _HEADER.fullmatch(header_key(table.headers[column]))]


def hold_leads(table: Table, ways: Sequence[pd.Series], sides: pd.DataFrame | None = None) -> None:
    """Names the rows whose stated lead is not that of their shares.

    Each of the `ways` is every row's lead as a file might mean it, and a column is read in the way that suits it best.
    A cell such as `R+3` or `Lee +3` is read by `sides`, which has a row's `option`s, each with its `party` and `lead`.
    """
    for column in lead_columns(table):
        header, cells = table.headers[column], table.text(column).loc[ways[0].index]
        said = pd.DataFrame(cells.map({c: _lead(c) for c in set(cells)}).tolist(), cells.index, ["who", "lead"])
        named = _leads_of(said["who"], sides)
        scales = (1, 100) if said["lead"].abs().max() < 1 else (1,)
        # A name that is not known still says that the lead is the leader's.
        meant = (named.fillna(way.mask(said["who"] != "", way.abs())) for way in ways)
        off = min(((scale * said["lead"] - lead).abs() > ROUNDING for lead in meant for scale in scales), key=sum)
        of_error = "margin" in header.lower() and cells.str.fullmatch(_MARGIN_OF_ERROR).all()
        if off.any() and not (of_error and off.mean() > 1 / 4):
            template = "In {file}, {column!r} does not agree with the shares of {n:#row}: {rows:5}."
            rows = [Note("stated_lead", "row {row} ({cell})", row=k, cell=cell[:30]) for k, cell in cells[off].items()]
            remedy = "The shares are what is read, so look for a slip or a swap in them."
            note = Note(
                "lead_disagrees", template, remedy=remedy, file=table.name, column=header, n=len(rows), rows=rows
            )
            table.notes.append(note)


def _lead(cell: str) -> tuple[str, float]:
    """Whose lead it is, if the cell says, and its size."""
    who, _, size = FOOTNOTE.sub("", cell).strip().rpartition("+")
    with suppress(ValueError):
        if "/" not in cell:
            return who.strip().casefold(), 0.0 if size.lower() in ("tie", "tied", "even") else values.number(size)
    return "", math.nan


def _leads_of(who: pd.Series, sides: pd.DataFrame | None) -> pd.Series:
    if sides is None:
        return pd.Series(math.nan, who.index)
    both = sides.join(who[who != ""], how="inner")
    fits = [
        name in option.casefold().split() or (party in SIGN and party == values.side(name))
        for name, option, party in zip(both["who"], both["option"], both["party"], strict=True)
    ]
    return both.loc[fits, "lead"].groupby(level=0).max().reindex(who.index)
