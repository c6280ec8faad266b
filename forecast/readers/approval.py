"""The president's net approval, week by week, from a file of polls or from the table that the package ships."""

import datetime as dt
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.offices import generic_id
from forecast.elections.states import NATION
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import dates, values
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.reasons import because, first_cause

SHIPPED = Path(__file__).parent.parent / "data" / "approval.csv"
FIELDS = {
    "pollster": ("pollster", "pollinginstitute"),
    "president": ("politician", "president"),
    "end_date": ("enddate", "pollend", "date"),
    "published": ("createdat", "published"),
    "approve": ("yes", "approve", "approval"),
    "disapprove": ("no", "disapprove", "disapproval"),
    "state": ("state",),
    "subpopulation": ("subpopulation",),
}
RELEASE_LAG = pd.Timedelta(days=3)  # from a poll's end to its release, where the file does not say
WINDOW = pd.Timedelta(days=45)


class Approval(NamedTuple):
    covariates: pd.DataFrame
    notes: tuple[Note, ...]


def approval_covariates(source: Source | None, *, cycle: int, as_of: dt.date) -> Approval:
    """The `approval` readings that were public on `as_of`. A file's replace the shipped ones from its first on."""
    readings = pd.read_csv(SHIPPED, parse_dates=["date"])
    if source is None:
        return Approval(for_election(readings, cycle, as_of), ())
    found = read_tables(source, FIELDS)
    polls = _checked(found)
    last_day = min(as_of, election_day(cycle))
    late = Note("not_yet_public", "published after {day}", day=last_day)
    unseen = polls["published"] > pd.Timestamp(last_day)
    polls["reason"] = because(polls["reason"].mask(unseen, ""), {late: unseen})
    own = weekly_approval(polls)
    counts = Counter(polls["reason"])
    used = counts.pop("", 0)
    parts = [Note("rows_read", "{n:,}", n=used)]
    parts += [Note(why.kind, "left out as {why}: {n:,}", why=why, n=n) for why, n in counts.most_common()]
    notes = [Note("approval_rows", "Approval poll rows read: {parts:;}.", parts=parts)]
    notes += [note for table in found for note in table.notes]
    if for_election(own, cycle, as_of).empty:
        template = "The approval file is not used: by {day} it has no poll of the president of {cycle}."
        notes.append(Note("approval_unused", template, day=last_day, cycle=cycle))
    else:
        readings = pd.concat([readings[readings["date"] < own["date"].min()], own])
    return Approval(for_election(readings, cycle, as_of), tuple(notes))


def read_approval_polls(source: Source) -> pd.DataFrame:
    """Each row's `pollster, president, end_date, published, net`, and the `reason`, if any, not to use it."""
    return _checked(read_tables(source, FIELDS))


def _checked(found: list[Table]) -> pd.DataFrame:
    polls = pd.concat(map(_polls, found), ignore_index=True)
    refuse_problems(found)
    ordered = polls[polls["reason"] == ""].sort_values("end_date")
    spells = ordered[ordered["president"] != ordered["president"].shift()]
    if spells.assign(term=_term(spells["end_date"])).duplicated(["president", "term"]).any():
        names = ", ".join(spells["president"].unique()[:4])
        raise ForecastError(
            "several_presidents",
            "{file} polls several people at once: {names}.",
            remedy="Keep only the president's rows.",
            file=found[0].name,
            names=names,
        )
    return polls


def _polls(table: Table) -> pd.DataFrame:
    table.require("end_date", "approve", "disapprove")
    spans = {name: table.parse(name, dates.span, None) for name in ("end_date", "published")}
    order = dates.choose_order(table, pd.concat(spans).dropna(), None)
    no_year = pd.Series(np.nan, table.cells.index)
    end, published = (dates.resolve(table, name, written, order, no_year)[1] for name, written in spans.items())
    table.complain(
        end.index[table.text("end_date").map(values.is_blank)],
        "end_date",
        Note("blank_cell", "is blank.", remedy="Give the last day."),
    )
    yes, no = (table.parse(name, values.share).astype(float) for name in ("approve", "disapprove"))
    percent = 1 + 99 * (yes + no < 2)  # a row may be in fractions
    part = ~table.parse("state", values.state, "").isin(["", NATION])
    causes = {
        Note("no_shares", "lacking a share"): (yes + no).isna(),
        Note("shares_too_large", "adding up to far over 100 percent"): percent * (yes + no) > 110,
        Note("subgroup", "of one state or subgroup"): part | (table.parse("subpopulation", values.name, "") != ""),
    }
    return pd.DataFrame(
        {
            "pollster": table.text("pollster"),
            "president": table.text("president"),
            "end_date": end,
            "published": published.fillna(end + RELEASE_LAG).clip(lower=end),
            "net": percent * (yes - no),
            "reason": first_cause(part.index, causes),
        }
    )


def weekly_approval(polls: pd.DataFrame) -> pd.DataFrame:
    """The `date, president, value` of a reading on each Tuesday, and on the day of the last release.

    A reading is the mean over pollsters of each one's mean net approval, in the polls of the sitting president
    that were public and had ended in the 45 days before. So a daily tracker counts once.
    """
    polls = polls[polls["reason"] == ""].sort_values("end_date", ignore_index=True)
    if polls.empty:
        return pd.DataFrame({"date": polls["end_date"], "president": polls["president"], "value": polls["net"]})
    last = polls["published"].max()
    days = pd.date_range(polls["published"].min(), last, freq="W-TUE").union([last])
    first, stop = days.searchsorted(polls["published"]), days.searchsorted(polls["end_date"] + WINDOW, "right")
    pairs = polls.loc[polls.index.repeat(np.maximum(stop - first, 0))]
    pairs = pairs.assign(date=days[first[pairs.index] + pairs.groupby(level=0).cumcount().to_numpy()])
    newest = pairs.groupby("date")[["president", "end_date"]].transform("last")
    pairs = pairs[(pairs["president"] == newest["president"]) & (_term(pairs["date"]) == _term(newest["end_date"]))]
    by_pollster = pairs.groupby(["date", "president", "pollster"])["net"].mean()
    return by_pollster.groupby(["date", "president"]).mean().round(2).reset_index(name="value")


def for_election(readings: pd.DataFrame, cycle: int, as_of: dt.date) -> pd.DataFrame:
    """As covariates, the readings of the president who sits on election day: two years', or else the latest.

    There are none until that president's term has begun, since a predecessor's approval says nothing.
    """
    day = pd.Timestamp(election_day(cycle))
    public = readings[readings["date"] <= min(day, pd.Timestamp(as_of))]
    latest = public[_term(public["date"]) == _term(pd.Series([day]))[0]].tail(1)
    recent = (public["date"] > pd.Timestamp(election_day(cycle - 2))) | public["date"].isin(latest["date"])
    own = public.loc[recent & public["president"].isin(latest["president"]), ["date", "value"]]
    return tables.conform(own.assign(race_id=generic_id(cycle), name="approval"), tables.COVARIATES)


def _term(days: pd.Series) -> pd.Series:
    """A number for each presidential term, whose last day is 20 January after a year that divides by four."""
    return ((days - pd.Timedelta(days=20)).dt.year - 1) // 4
