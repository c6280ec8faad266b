"""Each row's shares, whether a file has a column for each candidate or a row for each."""

import re

import numpy as np
import pandas as pd

from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, header_key
from forecast.readers.polls.headers import FIELDS, ID_OR_OPTION, ID_WORD, NO_SHARE, NO_VOTE, SOMEONE_ELSE

SIDES = {"dem": "DEM", "rep": "REP", "other": "OTHER"}
GENERIC = re.compile(r"(?i)generic|^(an? |the )?(democrat(ic)?|republican)( candidate| party)?$")
_SHARE = re.compile(r"<?(\d*[.,]?\d+(E[+-]\d\d)?) ?%?[*†]*(\[.*\])?")


def is_long(table: Table) -> bool:
    return "percent" in table.fields and bool({"candidate", "party"} & set(table.fields))


def answers(table: Table) -> pd.DataFrame:
    """One row for each share, indexed by the table's row: `option`, `party`, `percent` and `kind`.

    `kind` is `named` for a candidate or a party by name, `side` for an unnamed one such as a `dem` column,
    `generic` for a "generic Democrat", `others` for someone else, and `no vote` for the undecided.
    """
    if is_long(table):
        found = _named(table, "candidate", "percent", table.parse("party", values.party, ""))
        found["option"] = found["option"].mask(found["option"] == "", table.text("party"))
        found.loc[(table.text("candidate") == "") & found["party"].isin(["DEM", "REP"]), "kind"] = "side"
    else:
        found = pd.concat(_wide(table))
    found = found.dropna(subset="percent").sort_index(kind="stable")
    kinds = {option: _kind(option) for option in found["option"].unique()}
    return found.assign(kind=found["kind"].mask(found["kind"] == "", found["option"].map(kinds)))


def _kind(option: str) -> str:
    key = header_key(option)
    if NO_VOTE.fullmatch(key):
        return "no vote"
    if SOMEONE_ELSE.fullmatch(key) or key == "other":
        return "others"
    return "generic" if GENERIC.search(option) else "named"


def _named(table: Table, names: str | int, shares: str | int, party: pd.Series | str) -> pd.DataFrame:
    named = table.parse(names, values.candidate, ("", ""))
    found = pd.DataFrame(named.tolist(), named.index, ["option", "party"])
    found["party"] = found["party"].mask(found["party"] == "", party)
    return found.assign(percent=table.parse(shares, values.share).astype(float), kind="")


def _wide(table: Table) -> list[pd.DataFrame]:
    taken: set[int | None] = set(table.fields.values())
    found = []
    for side, party in SIDES.items():
        names, shares = table.fields.get(f"{side}_candidate"), table.fields.get(side)
        if names is None and shares is not None and (beside := _shares_beside(table, shares, side)) is not None:
            names, shares = shares, beside
        elif shares is None and names is not None:
            shares = _shares_beside(table, names, side)
        taken.add(shares)
        if shares is not None:
            header = table.headers[shares]
            part = _named(table, f"{side}_candidate" if names is None else names, shares, party)
            unnamed = part["option"] == ""
            part.loc[unnamed, "option"] = values.candidate(header)[0]
            part.loc[unnamed & (header_key(header) in (*FIELDS[side], "%")), "kind"] = "side"
            found.append(part)
    has_sides = len(found) > 1 and (found[0]["kind"] == "side").any()

    has_parties = bool(found) or any(values.candidate(header)[1] in ("DEM", "REP") for header in table.headers)
    sizes = [] if "sample_size" in table.fields else [k for k in table.cells if _in_thousands(table.text(k))]

    guessed = {}
    for column, header in enumerate(table.headers):
        key = header_key(header)
        option, party = values.candidate(re.sub(r"\[.*?\]|\(?%\)?", "", header).strip())
        if (
            column in taken
            or NO_SHARE.fullmatch(key)
            or ID_WORD.search(header)
            or any(key in keys for keys in FIELDS.values())
        ):
            continue
        if key == "%" and column:
            found.append(_named(table, column - 1, column, ""))
            continue
        if not party and (word := re.fullmatch(r"(?i)(.+) (democratic|republican)", option)):
            option, party = word[1], values.party(word[2])
        sure = bool(party) or _kind(option) != "named"
        if key in ID_OR_OPTION and (has_parties or not _varies(table.text(column))):
            continue
        if (sure or not has_sides) and _holds_shares(table.text(column)) and sizes != [column]:
            shares_here = table.parse(column, values.share).astype(float)
            found.append(pd.DataFrame({"option": option, "party": party, "percent": shares_here, "kind": ""}))
            if not sure:
                guessed[len(found) - 1] = column
    if len(found) < 2:
        raise ForecastError(
            f"{table.name} has no two columns of shares. Its columns are: {', '.join(table.headers)[:300]}. "
            "Name them with --column dem=HEADER --column rep=HEADER."
        )
    return _without_strays(table, found, guessed)


def _shares_beside(table: Table, names: int, side: str) -> int | None:
    """The column after one of names, if it is headed `%` or, as in `Democrat, Dem %`, with the same side."""
    after = "".join(map(header_key, table.headers[names + 1 : names + 2]))
    return names + 1 if after == "%" or (after in FIELDS[side] and not _holds_shares(table.text(names))) else None


def _in_thousands(column: pd.Series) -> bool:
    """Whether it reads like 1.204, 950, 2.502: a lone such column counts respondents."""
    cells = column[:200][column[:200] != ""]
    return not cells.empty and cells.str.fullmatch(r"[1-9]\d?[.,]\d{3}|\d{3,5}").all() and not cells.str.isdigit().all()


def _varies(column: pd.Series) -> bool:
    """Whether it moves as shares do, and not always one way as ids do."""
    numbers = pd.to_numeric(column, errors="coerce")
    return len(column) < 4 or not (
        numbers.is_unique and (numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing)
    )


def _holds_shares(column: pd.Series) -> bool:
    """Mostly numbers up to 100, and not a running count."""
    cells = [cell for cell in column.iloc[:: max(1, len(column) // 2000)] if not values.is_blank(cell)]
    numbers = [values.number(found[1]) for cell in cells if (found := _SHARE.fullmatch(cell))]
    counts = len(numbers) > 2 and set(np.diff(numbers)) in ({1}, {-1}) and min(numbers) <= 1
    return bool(cells) and sum(number <= 100 for number in numbers) >= len(cells) / 2 and not counts


def _without_strays(table: Table, found: list[pd.DataFrame], guessed: dict[int, int]) -> list[pd.DataFrame]:
    """Drops an unknown numeric column that takes the shares past 100 percent, if it is the only one that can be."""
    shares = pd.concat(
        [part["percent"] * (_kind(part["option"].iloc[0]) != "no vote") for part in found], axis=1, ignore_index=True
    )
    total = shares.sum(axis=1)
    whole = 1.0 if shares.median().median() < 1 else 100.0
    if not total.median() > 1.08 * whole:
        return found
    strays = [k for k in guessed if 0.6 * whole <= (total - shares[k].fillna(0)).median() <= 1.03 * whole]
    if len(strays) == 1:
        table.problems = [
            p for p in table.problems if not p[1].startswith(f"column {table.headers[guessed[strays[0]]]!r}")
        ]
        return [part for k, part in enumerate(found) if k != strays[0]]
    if guessed:
        raise ForecastError(
            f"{table.name}: the columns {', '.join(table.headers[c] for c in guessed.values())} add up to more than "
            "100 percent, so one is no share. Delete it, or end its name with _id."
        )
    return found
