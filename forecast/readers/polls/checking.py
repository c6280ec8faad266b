"""What files hold, before any race is chosen."""

import datetime as dt
from collections.abc import Iterable, Mapping

import pandas as pd

from forecast.elections.election import as_date
from forecast.elections.offices import OFFICES, Office
from forecast.models.shipped import shipped_fit
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.polls.firms import firms
from forecast.readers.polls.ledger import ledger
from forecast.readers.polls.matchups import LACKING
from forecast.readers.polls.screening import dated
from forecast.readers.polls.sheet import Sheet, Sources, read_polls
from forecast.readers.polls.surveys import deduplicate
from forecast.reasons import SUPERSEDED, because

SHOWN = ["office", "state", "district", "start_date", "end_date", "sample_size", "population", "partisan"]


def check_polls(
    sources: Sources,
    *,
    columns: Mapping[str, str] | None = None,
    office: str | None = None,
    state: str | None = None,
    cycle: int | None = None,
    as_of: dt.date | str | None = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Each input row with its fate, the reason, and what was read from it. It needs no office or party.

    Nobody is taken for the nominee here, so each matchup of a survey is a poll of its own. The table's
    `attrs["notes"]` has what else was noticed, such as a hidden sheet.

    Parameters
    ----------
    sources
        Poll files or DataFrames, one or several.
    columns
        The header of each field that has an unusual one, as `{"pollster": "Firm"}`.
    office, state
        Those of the polls that name none. The office may be one of your own.
    cycle, as_of
        Polls of another election, or not yet public on that day, are left out.
    date_order
        `mdy` or `dmy`, where the dates do not show it.

    Examples
    --------
    >>> polls = pd.DataFrame({"pollster": ["Acme"], "date": "2028-10-20", "dem": 48, "rep": 45})
    >>> check_polls(polls, as_of="2028-10-31")["fate"].item()
    'used'
    """
    offices = dict(OFFICES)
    try:
        values.office(office or "")
    except ValueError:
        offices[str(office)] = Office(str(office))
    sheet = read_polls(
        sources, columns=columns, office=office, state=state, cycle=cycle, date_order=date_order, offices=offices
    )
    rated = set(shipped_fit().pollsters.index)
    questions = leaders(sheet, dated(sheet.questions, cycle=cycle, as_of=as_date(as_of) if as_of else None), rated)
    by_state = [key for key, kind in OFFICES.items() if not kind.electoral_college]
    nowhere = questions["office"].isin(by_state) & (questions["state"] == "")
    questions["reason"] = because(questions["reason"], {LACKING["state"]: nowhere})
    fates = final_versions(questions)

    answers = sheet.answers
    shares = (
        (answers["option"] + " " + answers["percent"].map("{:g}, ".format)).groupby(answers["question"]).sum().str[:-2]
    )
    read = questions[SHOWN].assign(shares=shares).astype({"district": "Int64", "sample_size": "Float64"})
    rows = ledger(sheet, questions, fates, rated).drop(columns=["race_id", "poll_id"])
    rows = rows.join(read.reindex(sheet.rows["question"]).reset_index(drop=True))
    rows["kind"] = rows.pop("kind")  # after what was read
    rows.attrs["notes"] = sheet.notes
    return rows


def final_versions(questions: pd.DataFrame) -> pd.DataFrame:
    """`deduplicate` of the usable questions, with hindsight: a version that was superseded is merged."""
    fates = deduplicate(questions[questions["reason"] == ""])
    old = fates["superseded"].notna()
    reason = because(fates["reason"].mask(old, ""), {SUPERSEDED: old})
    return fates.assign(kept=fates["kept"].mask(old, -1), reason=reason)


def leaders(sheet: Sheet, questions: pd.DataFrame, rated: Iterable[str] = ()) -> pd.DataFrame:
    """The questions with what `deduplicate` needs, where a contest is a seat and its two leading options."""
    votes = sheet.answers[~sheet.answers["kind"].isin(["no vote", "others"])]
    top = votes.sort_values("percent", ascending=False, kind="stable").groupby("question").head(2)
    pair = top.sort_values("option").groupby("question")
    first, second = pair.first().reindex(questions.index), pair.last().reindex(questions.index)
    n_options = votes.groupby("question").size().reindex(questions.index, fill_value=0)
    seat = questions[["cycle", "office", "state", "district", "special", "senate_class"]].assign(
        a=first["option"], b=second["option"]
    )
    return questions.assign(
        contest=seat.groupby(list(seat), dropna=False).ngroup(),
        firm=questions["pollster"].map(firms(questions["pollster"], rated)),
        first=first["percent"],
        second=second["percent"],
        preference=questions["round"] - 10 * n_options,
        reason=because(
            questions["reason"], {Note("one_option", "it has a share for fewer than two options"): n_options < 2}
        ),
    )
