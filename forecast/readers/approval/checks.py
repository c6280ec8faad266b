"""A user's approval polls, held against who is president, against each other and against the shipped readings."""

import re

import numpy as np
import pandas as pd

from forecast.elections.calendar import presidents
from forecast.elections.names import may_be
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.approval.readings import WINDOW, latest, term
from forecast.readers.expectations import REVERSED, hold
from forecast.reasons import because

SPREAD = 6.0  # of polls' net approval around the weekly reading, in the polls since 1974
DRIFT = 0.5  # points in the square root of a day: about 10 in a year
NEAR, FAR = 20.0, 26.0  # points from the other polls. In between, a poll's weight falls from 1 to 0.
FEWEST_TO_JUDGE = 3  # polls and readings, of which the median stands against one wild poll
# Two shares add up to about 95. They fall this short only by a slip, or less short where one has a single digit.
LEAST_TOTAL, LEAST_WITH_ONE_DIGIT = 60, 80
_TITLE = re.compile(r"(?i)\(.*\)|\b(president|pres|job|approval|administration|\w*\d\w*|term)\b|['’]s\b")


def of_the_president(polls: pd.DataFrame, shipped: pd.DataFrame, file: str) -> pd.DataFrame:
    """Where a term's president is known, their polls get that name, and anyone else's are left out."""
    known = {elected // 4: [name] for elected, (_, name) in presidents().items()}
    known |= {
        number: list(names.unique()[::-1]) for number, names in shipped.groupby(term(shipped["date"]))["president"]
    }

    def who(number: int, written: str) -> str | None:
        name = _TITLE.sub(" ", written).strip()
        fits = (one for one in known.get(number, ()) if not name or may_be(name, one))
        return next(fits, None) if number in known else written

    pairs = list(zip(term(polls["end_date"]), polls["president"], strict=True))
    found = {pair: who(*pair) for pair in set(pairs)}
    names = pd.Series([found[pair] for pair in pairs], polls.index, dtype=object)
    if names.isna().all():
        raise ForecastError(
            "not_the_president",
            "{file} polls {names:3}, but the president was {president}.",
            remedy="Give polls of the president. If someone has since taken over, delete the column of names.",
            file=file,
            names=list(polls["president"].unique()),
            president=known[pairs[0][0]][0],
        )
    others = Note(
        "someone_else",
        "of someone who was not then president ({names:3})",
        names=list(polls["president"][names.isna()].unique()),
    )
    return polls.assign(
        president=names.fillna(polls["president"]), reason=because(polls["reason"], {others: names.isna()})
    )


def screened(polls: pd.DataFrame, shipped: pd.DataFrame, file: str) -> tuple[pd.DataFrame, list[Note]]:
    """The polls without those that have lost a digit, with the far ones drawn in, and notes that name both."""
    total, least = polls["approve"] + polls["disapprove"], polls[["approve", "disapprove"]].min(axis=1)
    short = (polls["reason"] == "") & (total < np.where(least < 10, LEAST_WITH_ONE_DIGIT, LEAST_TOTAL))
    template = "These polls in {file} are left out, as their shares add up to too little: {rows:5}."
    notes = _naming(polls[short], "lost_digit", template, "Look for a lost digit.", file)
    why = Note("shares_too_small", "adding up to far under 100 percent")
    polls = polls.assign(reason=because(polls["reason"], {why: short}))

    used = polls[polls["reason"] == ""]
    if used.empty:
        return polls, notes
    notes += _against_the_shipped(used, shipped, file)
    usual = _usual(used, shipped)
    weight = ((FAR - (used["net"] - usual).abs()) / (FAR - NEAR)).clip(0, 1)
    far = weight.index[weight < 1]
    template = "These polls in {file} are far from the others of their weeks, and are drawn toward them: {rows:5}."
    notes += _naming(used.loc[far], "far_approval", template, "Check their shares.", file)
    polls.loc[far, "net"] = (usual + weight * (used["net"] - usual))[far]
    return polls, notes


def _usual(polls: pd.DataFrame, shipped: pd.DataFrame) -> pd.Series:
    """The median of the polls and readings in the weeks around each poll, where there are enough of them."""
    readings = shipped.rename(columns={"date": "end_date", "value": "net"}).set_axis(-1 - np.arange(len(shipped)))
    both = pd.concat([polls, readings[readings["president"].isin(polls["president"])]]).sort_values("end_date")
    medians = [
        own[["end_date", "net"]].rolling(WINDOW, FEWEST_TO_JUDGE, center=True, on="end_date").median()["net"]
        for _, own in both.groupby([both["president"], term(both["end_date"])])
    ]
    return pd.concat(medians)[polls.index]


def _against_the_shipped(polls: pd.DataFrame, shipped: pd.DataFrame, file: str) -> list[Note]:
    """Refuses polls that are reversed. Later ones that all sit far from the last reading may be news, and are named."""
    last = latest(shipped, polls["end_date"], polls["president"]).dropna()
    if last.empty:
        return []
    nets, drift = polls["net"][last.index], DRIFT * np.sqrt(last["age"].dt.days)
    rows = nets.set_axis("row " + polls["row"][last.index].astype(str))
    held = hold(rows, last["value"], SPREAD, swing=float(np.hypot(SPREAD / 2, drift.median())), mistakes=[REVERSED])
    held.refuse(file, "net approvals", "Swap the headers of the two shares.")
    return moved(file, nets.median(), last["value"].median(), last["age"].dt.days.median(), len(nets))


def moved(file: str, own: float, known: float, days: float, n: int) -> list[Note]:
    """A note if the middle of `n` polls is further from a reading than the `days` between them would explain."""
    if abs(own - known) <= 3 * np.sqrt(SPREAD**2 / min(n, 4) + DRIFT**2 * days):  # polls share some of their error
        return []
    template = "Net approval in {file} is about {own:+.0f}, far from the {known:+.0f} that was last known."
    remedy = "Check that it is the president's, and is approval minus disapproval."
    return [Note("approval_moved", template, remedy=remedy, file=file, own=own, known=known)]


def _naming(polls: pd.DataFrame, kind: str, template: str, remedy: str, file: str) -> list[Note]:
    one = "row {row} ({pollster}, {approve:g} to {disapprove:g})"
    rows = [
        Note(
            "approval_poll",
            one,
            row=p.row,
            pollster=p.pollster or p.end_date.date(),
            approve=p.approve,
            disapprove=p.disapprove,
        )
        for p in polls.itertuples()
    ]
    return [Note(kind, template, remedy=remedy, file=file, rows=rows)] if rows else []
