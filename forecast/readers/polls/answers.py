"""Each row's shares, whether a file has a column for each candidate or a row for each."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from forecast.elections.parties import PARTIES
from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table
from forecast.readers.cells.headers import cores, header_key
from forecast.readers.polls.headers import FIELDS, ID_OR_OPTION, ID_WORD, NO_SHARE, NO_VOTE, SOMEONE_ELSE

MOST_PERCENT = 110  # rounding never takes a question's shares past this,
USUAL_PERCENT = 108  # nor those of half a table's questions past this
SIDES = {"dem": "DEM", "rep": "REP", "other": "OTHER"}
GENERIC = re.compile(r"(?i)generic|^(an? |the )?(democrat(ic)?|republican)( candidate| party)?$")
KNOWN = {key for keys in FIELDS.values() for key in keys}
_SHARE = re.compile(r"<?(\d*[.,]?\d+([Ee][+-]\d\d)?)%?[*†]*(\[.*\])?")


def is_long(table: Table) -> bool:
    return "percent" in table.fields and bool({"candidate", "party"} & set(table.fields))


def answers(table: Table) -> pd.DataFrame:
    """One row for each share, indexed by the table's row: `option`, `party`, `percent`, `kind`, and `bare` of a % sign.

    `kind` is `named` for a candidate or a party by name, `side` for an unnamed one such as a `dem` column,
    `generic` for a "generic Democrat", `others` for someone else, and `no vote` for the undecided.
    """
    if not is_long(table) and not any(_option(header)[1] for header in table.headers):
        _seek_shares(table)
    if is_long(table):
        found = _named(table, "candidate", "percent", table.parse("party", values.party, ""))
        unnamed = found["option"] == ""
        found["option"] = found["option"].mask(unnamed, table.text("party"))
        found.loc[unnamed & found["party"].isin(PARTIES), "kind"] = "side"
    else:
        found = pd.concat(_wide(table)).sort_index(kind="stable")
    kinds = {option: _kind(option) for option in found["option"].unique()}
    return found.assign(kind=found["kind"].mask(found["kind"] == "", found["option"].map(kinds)))


def question_numbers(table: Table, about: pd.DataFrame, shares: pd.DataFrame) -> np.ndarray:
    """In a wide table each row is a question. In a long one, an answer that comes again starts another."""
    if not is_long(table):
        return np.arange(len(about))
    ids = {name: table.text(name)[about.index] for name in ("survey", "question")}
    keys = about.assign(**ids).drop(columns=["published", "partisan", "subject"])
    numbers = _in_turn(keys, shares)
    if (np.bincount(numbers) == 1).any():  # the rows may be sorted by answer, with a column that says which is whose
        apart = table.telling_apart(keys.assign(option=shares["option"]))
        sorted_out = _in_turn(keys.assign(**{f"column {k}": table.text(k) for k in apart}), shares)
        numbers = sorted_out if sorted_out.max() < numbers.max() else numbers
    # Two parties' primaries in one survey are two questions, though no column says so.
    total = shares["percent"].groupby(numbers).transform("sum")
    both = (about["stage"] == "primary") & (total > MOST_PERCENT)
    party = shares["party"].where(both & shares["party"].isin(PARTIES)).groupby(numbers).ffill()
    return pd.factorize(2 * numbers + (party == "REP").to_numpy())[0]


def _in_turn(keys: pd.DataFrame, shares: pd.DataFrame) -> np.ndarray:
    group = keys.groupby(list(keys), dropna=False, sort=False).ngroup()
    numbers, current, seen = [], {}, {}  # type: ignore[var-annotated]
    for key, answer in zip(group, zip(shares["option"].tolist(), shares["party"].tolist(), strict=True), strict=True):
        if key not in current or answer in seen[key]:
            current[key], seen[key] = len(numbers), set()
        seen[key].add(answer)
        numbers.append(current[key])
    return pd.factorize(np.array(numbers))[0]


def totals(shares: pd.DataFrame, counted: pd.Series | bool = True) -> pd.Series:
    """Beside each share, the sum of its question's votes."""
    votes = shares["percent"].where((shares["kind"] != "no vote") & counted, 0)
    return votes.groupby(shares["question"]).transform("sum")


def in_percent(table: Table, shares: pd.DataFrame) -> pd.DataFrame:
    """A question's numbers with no % sign are fractions if they add up to about 1, and the others leave them room."""
    bare = shares.pop("bare")
    fractions = bare & (totals(shares, bare) <= MOST_PERCENT / 100) & (totals(shares, ~bare) < 50)
    shares = shares.assign(percent=(shares["percent"] * np.where(fractions, 100, 1)).round(9))
    unsure = ", ".join(shares["option"][(shares["kind"] == "named") & (shares["party"] == "")].unique())[:300]
    if unsure and not is_long(table) and totals(shares).median() > USUAL_PERCENT:
        raise ForecastError(
            "shares_too_large",
            "{file}: the columns {unsure} add up to more than 100 percent, so one is no share.",
            remedy="Delete it, or end its name with _id.",
            file=table.name,
            unsure=unsure,
        )
    return shares


def _seek_shares(table: Table) -> None:
    """Where no header names a candidate, `Dem support` is `dem`, and `Share polled` beside `party` is `percent`."""
    near = Counter(name for header in table.headers for name in FIELDS if cores(header) & {*FIELDS[name]})
    if near["dem"] or near["rep"]:
        table.seek({side: FIELDS[side] for side in SIDES}, KNOWN)
    if ("percent" in table.fields or near["percent"] == 1) and not {"dem", "rep"} & set(table.fields):
        table.seek({name: FIELDS[name] for name in ("candidate", "party")}, KNOWN)
        if {"candidate", "party"} & set(table.fields):
            table.seek({"percent": FIELDS["percent"]}, KNOWN)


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
    return _shares(table, shares, found["option"], found["party"].mask(found["party"] == "", party))


def _shares(table: Table, column: str | int, option: pd.Series | str, party: pd.Series | str) -> pd.DataFrame:
    percent = table.parse(column, values.share).astype(float)
    bare = table.parse(column, lambda cell: "%" not in cell and "<" not in cell, True).astype(bool)
    found = pd.DataFrame({"option": option, "party": party, "percent": percent, "kind": "", "bare": bare})
    return found[percent.notna()]


def _wide(table: Table) -> list[pd.DataFrame]:
    """The shares of each column that has some. Those columns join the table's fields."""
    found = _sides(table)
    only_sides = {"DEM", "REP"} <= {
        p for part in found.values() for p in part["party"][part["kind"] == "side"].unique()
    }
    has_parties = bool(found) or any(values.candidate(header)[1] in PARTIES for header in table.headers)
    counts = [] if "sample_size" in table.fields else [k for k in table.cells if _in_thousands(table.text(k))]
    options = {}
    for column, header in enumerate(table.headers):
        key = header_key(header)
        option, party = _option(header)
        sure = bool(party) or _kind(option) != "named"
        is_id = ID_WORD.search(header) or (key in ID_OR_OPTION and (has_parties or not _varies(table.text(column))))
        if not table.is_free(column) or column in found or key in KNOWN or NO_SHARE.fullmatch(key) or is_id:
            continue
        if key == "%" and column:
            found[column] = _named(table, column - 1, column, "")
            table.fields[f"names {column}"] = column - 1
        elif (sure or not only_sides) and counts != [column] and _holds_shares(table.text(column)):
            part = _shares(table, column, option, party)
            # Beside a Democrat and a Republican, an unknown column of zeros is a form's spare one.
            if sure or not has_parties or part["percent"].any():
                found[column], options[column] = part, f"{option.casefold()} {party}"
    table.refuse_repeats(options)
    if len(found) < 2:
        remedy = "Name them with --column dem=HEADER --column rep=HEADER, or one for every answer with percent=HEADER."
        raise table.lacks("two columns of shares", remedy, "dem", "rep", "candidate", "percent")
    table.fields |= {f"shares {column}": column for column in found}
    # An identical copy of a column counts once.
    return list({options.get(column, column): part for column, part in found.items()}.values())


def _sides(table: Table) -> dict[int, pd.DataFrame]:
    """The shares under `dem`, `rep` and `other` by their column, with the candidates' names if there are any."""
    found = {}
    for side, party in SIDES.items():
        names, shares = table.fields.get(f"{side}_candidate"), table.fields.get(side)
        first = shares if names is None else names
        if first is not None and None in (names, shares) and _shares_follow(table, first, side):
            names, shares = first, first + 1
        if shares is not None:
            key = header_key(table.headers[shares])
            spelt = {key} if _option(table.headers[shares])[1] else {key, *cores(table.headers[shares])}
            plain = bool(spelt & {*FIELDS[side], "%"})
            part = found[shares] = _named(table, f"{side}_candidate" if names is None else names, shares, party)
            unnamed = part["option"] == ""
            part.loc[unnamed, "option"] = values.candidate(table.headers[shares])[0]
            part.loc[unnamed & (plain and not SOMEONE_ELSE.fullmatch(key)), "kind"] = "side"
    return found


def _shares_follow(table: Table, names: int, side: str) -> bool:
    """Whether the next column is headed `%` or, as in `Democrat, Dem %`, with the same side."""
    after = "".join(map(header_key, table.headers[names + 1 : names + 2]))
    return after == "%" or (after in FIELDS[side] and not _holds_shares(table.text(names)))


def _option(header: str) -> tuple[str, str]:
    """The name and party in `Ann Lee (D) %` or `Ann Lee Democratic`. pandas ends a repeated header with `.1`."""
    option, party = values.candidate(re.sub(r"\[.*?\]|\(?%\)?|(?<=\D)\.\d$", "", header).strip())
    word = None if party else re.fullmatch(r"(?i)(.+) (democratic|republican)", option)
    return (word[1], values.party(word[2])) if word else (option, party)


def _in_thousands(column: pd.Series) -> bool:
    """Whether it reads like 1.204, 950, 2.502: a lone such column counts respondents."""
    cells = set(column[:200]) - {""}
    return all(re.fullmatch(r"[1-9]\d?[.,]\d{3}|\d{3,5}", c) for c in cells) and not all(map(str.isdigit, cells))


def _varies(column: pd.Series) -> bool:
    """Whether it moves as shares do, and not as ids do: always one way, until they have doubled."""
    numbers = pd.to_numeric(column, errors="coerce")
    return (
        len(numbers) < 4 or numbers.max() < 2 * numbers.min() or abs(np.sign(numbers.diff()).sum()) < len(numbers) - 1
    )


def _holds_shares(column: pd.Series) -> bool:
    """Mostly numbers up to 100, and not a running count."""
    filled = column[column.astype(bool)]
    cells = [cell for cell in filled.iloc[:: max(1, len(filled) // 500)] if not values.is_blank(cell)]
    numbers = [values.number(found[1]) for cell in cells if (found := _SHARE.fullmatch(cell.replace(" ", "")))]
    counts = len(numbers) > 2 and set(np.diff(numbers)) in ({1}, {-1}) and min(numbers) <= 1
    return bool(cells) and sum(number <= 100 for number in numbers) >= len(cells) / 2 and not counts
