"""What the polls of each race ask, with one spelling and one party for each candidate."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from forecast.elections.laws import caucus
from forecast.elections.names import listed, misspelt, parse_name, same_person
from forecast.elections.race_index import Race, RaceIndex
from forecast.errors import ForecastError
from forecast.readers.polls.matchups import Answer
from forecast.readers.polls.screening import placed
from forecast.readers.polls.sheet import Sheet
from forecast.reasons import PRIMARY, kinds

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


def asked(sheet: Sheet, index: RaceIndex, *, as_of: dt.date, day: dt.date) -> dict[str, list[Question]]:
    """By race, the general and primary questions that name a candidate and were public on `as_of`."""
    primary = kinds(sheet.questions["reason"]) == PRIMARY.kind
    as_general = sheet.questions.copy()
    as_general.loc[primary, ["reason", "election_date"]] = "", pd.NaT
    questions = placed(replace(sheet, questions=as_general), index, as_of=as_of, day=day)
    questions = questions.assign(primary=primary, end=questions["end_date"].dt.date)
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
    """
    if not questions:
        return []
    spelling = _spellings(questions)
    known = {race["member"]: race["holder"]}
    known |= {name: side for side in ("DEM", "REP") for name in listed(race[f"{side.lower()}_candidate"])}
    labels = Counter((spelling[a.option], a.party) for q in questions for a, _ in q.candidates if a.party)
    party = {name: side for name in spelling.values() for other, side in known.items() if same_person(name, other)}
    party |= dict(sorted(labels, key=lambda label: (labels[label], label)))
    party |= {name: "OTHER" for name in party if caucus(race["state"], race["office"], name, party[name]) == "OTHER"}

    def standard(answer: Answer) -> Answer:
        if answer.kind != "named":
            return answer
        return Answer(spelling[answer.option], party.get(spelling[answer.option], ""), answer.kind)

    return [q._replace(shares=tuple((standard(answer), share) for answer, share in q.shares)) for q in questions]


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
