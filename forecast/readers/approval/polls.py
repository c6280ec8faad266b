"""The rows of a file of approval polls."""

import re

import numpy as np
import pandas as pd

from forecast.elections.states import NATION
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.approval.readings import term
from forecast.readers.cells import dates, values
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.readers.cells.headers import fields, header_key
from forecast.readers.cells.leads import hold_leads
from forecast.readers.polls.headers import AVERAGE
from forecast.reasons import first_cause

FIELDS = fields(
    "pollster",
    "published",
    "state",
    "population",
    "subpopulation",
    start_date="pollstart",
    end_date="enddate pollend date dates",
    president="politician president politicianname presidentname subject person candidate candidatename",
    approve="yes approve approval approving",
    disapprove="no disapprove disapproval disapproving",
    subgroup="subgroup issue topic",
)
EXACT = ("start_date", "population", "subgroup", "president")  # too common as words to be sought in longer headers
RELEASE_LAG = pd.Timedelta(days=3)  # from a poll's end to its release, where the file does not say
VERSIONS_DIFFER = 6.0  # points of net approval, at most, between two wordings or weightings of one survey


def read_approval_polls(source: Source) -> pd.DataFrame:
    """Each row's `pollster, president, end_date, published, net`, and the `reason`, if any, not to use it."""
    found = read_tables(source, FIELDS, exact=EXACT)
    polls = poll_rows(found)
    refuse_several_people(polls, found[0].name)
    return polls


def poll_rows(found: list[Table]) -> pd.DataFrame:
    """The same, with each poll's `row` and its two shares, in percent."""
    polls = pd.concat(map(_rows, found), ignore_index=True)
    refuse_problems(found)
    return polls


def account_for_columns(found: list[Table], polls: pd.DataFrame) -> None:
    """Rows of one survey are averaged, so a column that tells apart two far different answers must be understood."""
    for table in found:
        used = polls[(polls["file"] == table.name) & (polls["reason"] == "")].set_index("row")
        if len(used):
            hold_leads(table, [used["net"]])
        survey = used[["pollster", "end_date"]].assign(
            **{name: table.text(name) for name in ("start_date", "population")}
        )
        nets = used["net"].groupby([survey[name] for name in survey])
        differ = nets.transform("max") - nets.transform("min") > VERSIONS_DIFFER
        ids = [header for header in table.headers if re.search(r"(?i)[\W_]ids?$", header)]
        table.account(together=survey[differ], quiet=ids)


def refuse_several_people(polls: pd.DataFrame, file: str) -> None:
    """One person may follow another, but nobody comes back within a term."""
    ordered = polls[polls["reason"] == ""].sort_values("end_date")
    spells = ordered[ordered["president"] != ordered["president"].shift()]
    if spells.assign(term=term(spells["end_date"])).duplicated(["president", "term"]).any():
        template, remedy = "{file} polls several people at once: {names:4}.", "Keep only the president's rows."
        names = list(spells["president"].unique())
        raise ForecastError("several_presidents", template, remedy=remedy, file=file, names=names)


def _rows(table: Table) -> pd.DataFrame:
    table.require("end_date", "approve", "disapprove")
    names = [k for k in table.unread() if header_key(table.headers[k]) == "name" and table.text(k).nunique() == 1]
    if names and "pollster" in table.fields:  # or else it may be the pollster's
        table.fields.setdefault("president", names[0])
    end, published = dates.read(table, "end_date", "published")
    table.complain(table.blank("end_date"), "end_date", Note("blank_cell", "is blank.", remedy="Give the last day."))
    yes, no = (table.parse(name, values.share).astype(float) for name in ("approve", "disapprove"))
    percent = np.where(yes + no < 2, 100, 1)  # a row may be in fractions
    part = ~table.parse("state", values.state, "").isin(["", NATION])
    part |= table.parse("population", values.population, "") == values.SUBGROUP
    for name in ("subpopulation", "subgroup"):
        part |= ~table.parse(name, values.is_everyone, True).astype(bool)
    average = table.text("pollster").map(AVERAGE.search).notna()
    causes = {
        Note("average", "an average of polls"): average & (not average.all()),
        Note("no_shares", "lacking a share"): (yes + no).isna(),
        Note("shares_too_large", "adding up to far over 100 percent"): percent * (yes + no) > 110,
        Note("subgroup", "of one state, subgroup or issue"): part,
    }
    return pd.DataFrame(
        {
            "file": table.name,
            "row": table.cells.index,
            "pollster": table.text("pollster"),
            "president": table.parse(
                "president", lambda cell: "" if values.is_everyone(cell) else values.name(cell), ""
            ),
            "end_date": end,
            "published": published.fillna(end + RELEASE_LAG).clip(lower=end),
            "approve": percent * yes,
            "disapprove": percent * no,
            "net": percent * (yes - no),
            "reason": first_cause(part.index, causes),
        }
    )
