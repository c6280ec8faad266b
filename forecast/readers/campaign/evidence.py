"""What the polls of each race ask, with one spelling and one party for each candidate."""

import datetime as dt
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from forecast.elections.laws import caucus
from forecast.elections.names import may_be, misspelt, parse_name, same_person
from forecast.elections.parties import PARTIES, SIDES
from forecast.elections.races import Race, nominees
from forecast.errors import ForecastError
from forecast.readers.polls.matchups import Answer
from forecast.readers.polls.sheet import Sheet

MOST_NAMES = 500  # each is compared with all the others


class Survey(NamedTuple):
    end: dt.date
    pollster: str


class Question(NamedTuple):
    """One question's answers and their shares."""

    survey: Survey
    primary: bool
    shares: tuple[tuple[Answer, float], ...]

    @property
    def candidates(self) -> list[tuple[Answer, float]]:
        """Those who are named, the leader first."""
        return sorted((pair for pair in self.shares if pair[0].kind == "named"), key=lambda pair: (-pair[1], pair[0]))


def asked(sheet: Sheet, placed: pd.DataFrame) -> dict[str, list[Question]]:
    """By race, the general and primary questions that name a candidate, of those that are `placed` in time."""
    questions = placed.assign(end=placed["end_date"].dt.date)
    usable = questions[(questions["reason"] == "") & (questions["race_id"] != "")]

    percents = defaultdict(list)
    for question, percent in zip(sheet.answers["question"].tolist(), sheet.answers["percent"].tolist(), strict=True):
        percents[question].append(percent)
    found = defaultdict(list)
    for row in usable[["race_id", "end", "pollster", "primary", "ballot"]].itertuples():
        if any(answer.kind == "named" for answer in row.ballot.answers):
            shares = tuple(zip(row.ballot.answers, percents[row.Index], strict=True))
            found[row.race_id].append(Question(Survey(row.end, row.pollster), row.primary, shares))
    return found


def standardised(questions: list[Question], race: Race) -> list[Question]:
    """The questions with each candidate's commonest full name and commonest party.

    Files sometimes mislabel an independent, or give no party at all: then it is the one that the race gives them.
    What the user says of a nominee wins over any label.
    """
    if not questions:
        return []
    spelling = _spellings(questions)
    known = {race["member"]: race["holder"]}
    known |= {name: side for side in PARTIES for name in nominees(race, side)}
    labels = Counter((spelling[a.option], a.party) for q in questions for a, _ in q.candidates if a.party)
    party = {name: side for name in spelling.values() for other, side in known.items() if same_person(name, other)}
    party |= dict(sorted(labels, key=lambda label: (labels[label], label)))
    for side in SIDES:
        if named_by_user(race, side):
            for nominee in nominees(race, side):
                theirs = (name for name in spelling.values() if may_be(name, nominee))
                party |= dict.fromkeys(theirs, named_party(race, side, nominee))
    party |= {name: "OTHER" for name in party if caucus(race["state"], race["office"], name, party[name]) == "OTHER"}

    def standard(answer: Answer) -> Answer:
        if answer.kind != "named":
            return answer
        return Answer(spelling[answer.option], party.get(spelling[answer.option], ""), answer.kind)

    return [q._replace(shares=tuple((standard(answer), share) for answer, share in q.shares)) for q in questions]


def named_by_user(race: Race, side: str) -> bool:
    """A forecast's own races file also has the names that it inferred, but not among its `edits`."""
    return f"{side}_candidate" in json.loads(race.get("edits") or "{}")


def named_party(race: Race, side: str, name: str) -> str:
    """The party of a side's named candidate: the side's own, unless the race or the table of caucuses has another."""
    party = race[f"{side}_caucus"] if f"{side}_caucus" in race["given"] else side.upper()
    independent = race[f"{side}_independent"] or caucus(race["state"], race["office"], name, party) == "OTHER"
    return "OTHER" if independent else party


def _spellings(questions: Iterable[Question]) -> dict[str, str]:
    """Two names that one survey has are two people's, however alike they look."""
    surveys = defaultdict(set)
    for question in questions:
        for answer, _ in question.candidates:
            surveys[answer.option].add(question.survey)

    if len(surveys) > MOST_NAMES:
        raise ForecastError(
            "too_many_names",
            "The polls of one race name {n:,} candidates, and the limit is {limit}.",
            remedy="Check which column has the candidates, and which says the race.",
            n=len(surveys),
            limit=MOST_NAMES,
        )

    def same(a: str, b: str) -> bool:
        return same_person(a, b) or (surveys[a].isdisjoint(surveys[b]) and misspelt(a, b))

    people: list[str] = []
    spelling = {}
    for name in sorted(surveys, key=lambda name: (not parse_name(name).given, -len(surveys[name]), name)):
        spelling[name] = next((person for person in people if same(name, person)), name)
        if spelling[name] == name:
            people.append(name)
    return spelling
