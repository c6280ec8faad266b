"""The polls of one contest as a table of shares, with every input row accounted for."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from forecast.elections.names import plain, same_person
from forecast.errors import ForecastError
from forecast.notes import Audience, Note
from forecast.readers.cells import values
from forecast.readers.polls import Sheet
from forecast.readers.polls.checking import final_versions, leaders
from forecast.readers.polls.ledger import ledger
from forecast.readers.polls.screening import dated
from forecast.readers.polls.surveys import DEFAULT_SAMPLE
from forecast.reasons import because, kinds
from forecast.trends import approval, contest
from forecast.trends.spellings import usual_spellings

REST = "Other"
DUEL = 60  # percent that two leaders must usually hold between them, for the contest to be theirs
NEWEST = 10  # polls
WITHIN_REACH = 10  # points behind the leader
MOST_OPTIONS = 40
MOST_DAYS = 40 * 366


@dataclass(frozen=True, eq=False)
class Field:
    """`shares` has a column for each named option, in percent, blank where a poll did not ask it.

    `polls` has each row's `pollster`, `start_date`, `end_date`, `sample_size`, and `size`: its fresh respondents.
    The `pollster` is the firm as the file most often names it, and `written` is the row's own name for it.
    `no_vote` is the percent of each poll that the file marks as undecided or not voting. `rival` is an option that
    is folded into the rest though it could be ahead, if there is one. `contest` has what the file says of the
    `cycle`, `office`, `state` and `district`, of the party whose `primary` it is, and of the `person` who is rated.
    `parties` has each option's party. `approval` has the options that approve and disapprove, if the polls ask that.
    """

    polls: pd.DataFrame
    shares: pd.DataFrame
    ledger: pd.DataFrame
    notes: tuple[Note, ...]
    no_vote: pd.Series
    rival: str
    contest: dict[str, Any]
    parties: dict[str, str]
    approval: list[str]

    @property
    def rest(self) -> pd.Series:
        """What each poll leaves for the undecided and for everyone else."""
        return (100 - self.shares.sum(axis=1)).round(9).clip(lower=0)

    @property
    def undecided(self) -> float:
        """The part of the newest polls' rest that is no vote."""
        rest = self.rest.tail(NEWEST).sum()
        return min(self.no_vote.tail(NEWEST).sum() / rest, 1) if rest else 0.0


def find(name: str, options: Sequence[str]) -> str:
    """The option that a name stands for, in any letter case, or by a candidate's surname."""
    found = [o for o in options if plain(o) == plain(name).strip()] or [o for o in options if same_person(o, name)]
    if len(found) != 1:
        raise ForecastError(
            "unknown_option",
            "{name!r} names {what}.",
            remedy="Choose from: {choices}.",
            name=name,
            what="several options" if found else "no option",
            choices=list(options),
        )
    return found[0]


def field(
    sheet: Sheet,
    *,
    options: Sequence[str] = (),
    matchup: Sequence[str] = (),
    seat: dict[str, object] | None = None,
    primary: str = "",
    start: dt.date | None = None,
    end: dt.date | None = None,
    rated: Sequence[str] = (),
) -> Field:
    """The questions of one contest that ask all of `matchup`, by default its two leaders if it is a duel."""
    sheet, sides = approval.as_approval(sheet)
    questions = dated(sheet.questions, cycle=None, as_of=None)
    day = questions["end_date"]
    causes = {
        Note("outside_dates", "it is outside the dates asked for"): (day < pd.Timestamp(start or day.min()))
        | (day > pd.Timestamp(end or day.max()))
    }
    causes |= {
        Note("other_contest", "it polls another {field}", field=name): questions[name] != value
        for name, value in (seat or {}).items()
    }
    held = questions["reason"]
    reason = because(held.mask(kinds(held).isin(contest.STAGES), ""), causes)
    questions["reason"], notes = contest.one_stage(questions, reason, _votes(sheet.answers), primary)
    usable = questions[questions["reason"] == ""]
    about = contest.stated(usable) | ({"person": approval.person(sheet, usable.index)} if sides else {})

    spellings = usual_spellings(_votes(sheet.answers[sheet.answers["question"].isin(usable.index)]), day)
    template = "“{rare}” is taken to be another spelling of “{usual}”."
    notes += [Note("respelt", template, audience=Audience.READER, rare=a, usual=b) for a, b in spellings.items()]
    sheet = replace(sheet, answers=sheet.answers.replace({"option": spellings}))
    answers = sheet.answers[sheet.answers["question"].isin(usable.index)]
    votes = _votes(answers)
    names = list(votes["option"].unique())
    chosen = list(dict.fromkeys(find(name, names) for name in options))
    if len(chosen) > 1:
        votes = votes[votes["option"].isin(chosen)]
    if votes["option"].nunique() < 2:
        raise ForecastError(
            "no_polls",
            "No poll with two or more options is left" + (": the first is out because {why}." if usable.empty else "."),
            why=questions["reason"].iloc[0],
            remedy="Check the dates, the options and `forecast check`.",
        )
    about |= contest.primary_of(held[usable.index], votes)
    required = [find(name, names) for name in matchup] or _usual_pair(votes, chosen)
    if not matchup and not chosen and ("primary" in about or _is_crowded(votes, required)):
        # Candidates come and go in such a field, and even its leader's leaving does not end the contest.
        contest.refuse_separate_fields(votes)
        required = []
    asked = answers[answers["option"].isin(required)].groupby("question")["option"].nunique()
    asked = asked.reindex(questions.index, fill_value=0)
    pairing = Note("other_matchup", "it does not ask {options:and}", options=required)
    questions["reason"] = because(questions["reason"], {pairing: asked != len(set(required))})

    questions = leaders(sheet, questions, rated).assign(contest=0)
    fates = final_versions(questions)
    used = questions.join(fates["fresh"]).loc[fates.index[fates["kept"] == fates.index]]
    if used.empty:
        raise ForecastError(
            "no_polls",
            "No poll asks {required:and} together.",
            remedy="Choose another --matchup.",
            required=list(required),
        )
    used = used.sort_values(["end_date", "firm"])
    votes = votes[votes["question"].isin(used.index)]
    parties = votes.groupby("option")["party"].last().to_dict()
    order = [name for name in chosen or names if name in parties]
    if len(order) > MOST_OPTIONS or (used["end_date"].max() - used["end_date"].min()).days > MOST_DAYS:
        raise ForecastError(
            "past_limit",
            "A trend is limited to {most_options} options and {years} years.",
            remedy="Give --options, or --start.",
            most_options=MOST_OPTIONS,
            years=MOST_DAYS // 366,
        )
    written = sheet.rows.drop_duplicates("question").set_index("question")["pollster"].reindex(used.index)
    written = written.map(values.name).str.replace(r"(?<=.)\s*\[\w*\]", "", regex=True)  # less any footnote
    polls = used[["start_date", "end_date", "sample_size"]].assign(
        pollster=written.groupby(used["firm"]).transform(lambda names: names.mode().iloc[0]),
        written=written,
        size=used["sample_size"].fillna(DEFAULT_SAMPLE) * used["fresh"],
    )
    shares = votes.pivot_table("percent", "question", "option", "sum").reindex(used.index)[order]
    if not matchup and (kinds(questions["reason"]) == pairing.kind).any():
        template, remedy = "Only the questions that ask {options:and} are used.", "--matchup chooses others."
        notes.append(Note("usual_matchup", template, audience=Audience.READER, remedy=remedy, options=required))
    no_vote = answers[answers["kind"] == "no vote"].groupby("question")["percent"].sum().reindex(shares.index)
    folded = answers[answers["option"].isin(list(set(names) - set(order) - set(sides)))]
    if rival := _rival(folded, shares.tail(NEWEST)):
        template = "No chance of leading is given, since {rival} could be ahead and is not shown."
        notes.append(
            Note("hidden_rival", template, audience=Audience.READER, remedy="Add it to --options.", rival=rival)
        )
    rows = ledger(sheet, questions, fates, rated)
    return Field(polls, shares, rows, (*notes, *sheet.notes), no_vote, rival, about, parties, sides)


def _votes(answers: pd.DataFrame) -> pd.DataFrame:
    return answers[~answers["kind"].isin(["no vote", "others"]) & (answers["option"].str.lower() != REST.lower())]


def _is_crowded(votes: pd.DataFrame, pair: list[str]) -> bool:
    """Whether many options share the vote, so that it is no matchup of two that might never happen."""
    leaders = (
        votes[votes["option"].isin(pair)].groupby("option").agg(share=("percent", "mean"), party=("party", "last"))
    )
    is_general = {"DEM", "REP"} <= set(leaders["party"])
    return not is_general and leaders["share"].sum() < DUEL and votes.groupby("question").size().median() > 2


def _rival(folded: pd.DataFrame, newest: pd.DataFrame) -> str:
    """The strongest of the `folded` answers in the newest polls, if it is within reach of their leader."""
    support = folded[folded["question"].isin(newest.index)].groupby("option")["percent"].mean()
    return support.idxmax() if support.max() > newest.mean().max() - WITHIN_REACH else ""


def _usual_pair(votes: pd.DataFrame, chosen: list[str]) -> list[str]:
    """The chosen option with the most support over all polls, and the one with the most in the polls that ask it."""
    support = votes.groupby("option")["percent"].sum()
    first = support.filter(chosen or support.index).idxmax()
    beside = votes[votes["question"].isin(votes["question"][votes["option"] == first]) & (votes["option"] != first)]
    return [first, *beside.groupby("option")["percent"].sum().nlargest(1).index]
