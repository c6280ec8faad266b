"""When a poll file's unread columns matter."""

from dataclasses import replace

import pandas as pd

from forecast.elections.offices import GENERIC, HOUSE
from forecast.elections.parties import PARTIES
from forecast.elections.states import NATION
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table
from forecast.readers.cells.leads import hold_leads, lead_columns
from forecast.readers.polls.headers import OF_A_VERSION

VERSIONS_AGREE = 10  # points: the wordings of one question give leads this close


def _refuse_other_races(table: Table, question: pd.Series, questions: pd.DataFrame) -> None:
    """An unread column of states or of offices, whatever its header, must agree with the races that were read."""
    for column in table.unread():
        for name, parser in (("state", values.state), ("office", lambda cell: values.race(cell).office)):
            if table.could_hold(name, column):
                said = replace(table, problems=[]).parse(column, parser, "").loc[question.index]
                read = question.map(questions[name]).replace({"": NATION} if name == "state" else {GENERIC: HOUSE})
                differs = (said != "") & (said.replace(GENERIC, HOUSE) != read)
                if name not in table.fields and differs.any() and set(said) != {"OK"}:  # not Oklahoma, but a tick
                    raise table.may_be([column], name)
                break


def _hold_leads(table: Table, question: pd.Series, shares: pd.DataFrame) -> None:
    """A lead may be the Democrat's, with or without the undecided, the first answer's, the leader's or a row's own."""
    votes = shares[~shares["kind"].isin(["no vote", "others"])]
    percent, asked = votes["percent"], votes["question"]
    best = percent.groupby(asked).transform("max")
    next_best = (
        percent.where(percent.groupby(asked).rank("first", ascending=False) == 2).groupby(asked).transform("max")
    )
    votes = votes.assign(lead=percent - best.mask(percent == best, next_best))
    dem, rep = (question.map(percent.where(votes["party"] == side).groupby(asked).max()) for side in PARTIES)
    first, leader = (question.map(votes["lead"].groupby(asked).agg(how)) for how in ("first", "max"))
    own = votes["lead"].groupby(level=0).first().reindex(question.index)
    dem_ways = (lead.fillna(leader) for lead in (dem - rep, 100 * (dem - rep) / (dem + rep)))
    sides = question.to_frame("question").join(votes.set_index("question"), on="question", how="inner")
    hold_leads(table, [*dem_ways, first, leader, own], sides)


def account(table: Table, question: pd.Series, questions: pd.DataFrame, shares: pd.DataFrame) -> None:
    """Only one version of a question is used, so an unread column must not be what sets the others apart.

    A column of notes or wordings may, while the versions agree as wordings do.
    """
    _refuse_other_races(table, question, questions)
    if lead_columns(table):
        _hold_leads(table, question, shares)
    answer = shares.groupby("question")
    keys = questions.drop(columns=["published", "sample_size"]).assign(
        options=pd.util.hash_pandas_object(shares["option"], index=False).groupby(shares["question"]).sum(),
        id=table.text("question").loc[question.index].groupby(question).first(),
    )[questions["reason"] == ""]
    versions = keys.groupby(list(keys), dropna=False, sort=False).ngroup()
    lead = (answer["percent"].first() - answer["percent"].nth(1).set_axis(answer["question"].nth(1))).groupby(versions)
    spread, together = question.map(lead.transform("max") - lead.transform("min")), question.map(versions)
    wordings = [header for header in table.headers if OF_A_VERSION.search(header)]
    # In a long table, a column such as `candidate_id` differs within a question, so one row stands for each.
    rows = ~question.duplicated()
    least = 0 if table.telling_apart(together[rows & (spread > 0)], wordings) else VERSIONS_AGREE
    table.account(together[rows & (spread > least)])
