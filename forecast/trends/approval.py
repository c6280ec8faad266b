"""Polls of approval, which are no election: they have two sides, and nobody wins."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from forecast.errors import ForecastError
from forecast.readers.approval.polls import FIELDS
from forecast.readers.cells.headers import header_key
from forecast.readers.polls import Sheet

NET = "Net approval"
SIDES = {"Approve": r"(?<!dis)approv|(?<!un)favou?rable", "Disapprove": r"disapprov|unfavou?rable"}
PERSON = FIELDS["president"]


def as_approval(sheet: Sheet) -> tuple[Sheet, list[str]]:
    """The sheet with one answer for each side, and their names. Any other sheet comes back as it is, with none.

    Strong and mild answers are added up. Yes and no are a referendum's, unless the file says that it rates someone.
    """
    options = pd.Series(sheet.answers["option"].unique())
    keys = options.map(header_key)
    sides = {side: options[keys.str.contains(words)].tolist() for side, words in SIDES.items()}
    names = {side: found[0] if len(found) == 1 else side for side, found in sides.items()}
    files = " ".join(Path(file).name for file in sheet.questions["file"].unique())
    if _people(sheet) is not None or re.search("(?i)approv", files):
        for side, word in zip(SIDES, ("yes", "no"), strict=True):
            sides[side] += options[keys == word].tolist()
    if not all(sides.values()):
        return sheet, []
    option = sheet.answers["option"].map({old: names[side] for side, found in sides.items() for old in found})
    answers = sheet.answers.assign(option=option, party="", kind="named").dropna(subset="option")
    answers = answers.groupby(["question", "option", "party", "kind"], as_index=False)["percent"].sum()
    return replace(sheet, answers=answers), list(names.values())


def person(sheet: Sheet, questions: pd.Index) -> str:
    """Whom these questions rate, if the file says."""
    column = _people(sheet)
    column = sheet.questions["subject"] if column is None else column
    names = [name for name in column.reindex(questions).dropna().unique() if name]
    if len(names) > 1:
        raise ForecastError(
            "several_contests",
            "The polls rate several people: {names:6}.",
            remedy="Keep one person's rows, or choose their years with --start and --end.",
            names=names,
        )
    return str(names[0]) if names else ""


def _people(sheet: Sheet) -> pd.Series | None:
    return next((sheet.extras[name] for name in sheet.extras if header_key(str(name)) in PERSON), None)
