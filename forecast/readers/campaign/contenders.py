"""Who is likely to be nominated, by the weight of all the recent polls.

A candidate's weight is the number of surveys that put them in a matchup, where a survey's count halves every 60 days.
The matchup is the polled one whose two candidates weigh most, and a nomination is open while a rival comes close.
A matchup that is no longer polled keeps its names, but fades.
"""

import datetime as dt
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from forecast.elections.names import same_person
from forecast.elections.parties import CAUCUSES
from forecast.readers.campaign.evidence import Question, Survey
from forecast.readers.polls.matchups import Answer

HALF_LIFE = 60  # days
# A weight halves for each so many points by which the candidate trails in the polls of their primary.
HALF_DEFICIT = 8
# What multiplies the weight of a sitting member who is still asked about, of a name that only one survey has, and
# of one that is no longer asked.
SITTING, LONE, DROPPED = 1.5, 0.5, 0.001
# A name is no longer asked once so many later surveys leave it out, over at least so many days.
LATER_SURVEYS, LATER_DAYS = 3, 14
# A rival with this part of the leader's weight keeps the nomination open.
PLAUSIBLE = 1 / 3
# A matchup that no poll has asked for so many days begins to fade, and after so many is only a guess once made.
FADING, FADED = 180, 420
# A party's nominee under this share is no real candidate if an independent has twice that.
TOKEN = 10


class Matchup(NamedTuple):
    """The candidates on the two sides of the margin."""

    dem: Answer
    rep: Answer


class Contenders(NamedTuple):
    """A race's likeliest matchup, and each side's other plausible nominees.

    `member_runs` is the chance that the sitting member is nominated, if they are one of several plausible nominees.
    `age` is the days since any matchup was polled.
    """

    matchup: Matchup
    dem_rivals: list[str]
    rep_rivals: list[str]
    member_runs: float
    age: int


def weight(day: dt.date, newest: dt.date) -> float:
    return 0.5 ** (max((newest - day).days, 0) / HALF_LIFE)


def faded(age: int) -> float:
    """How far a matchup of this age in days has faded, from 0 to 1."""
    return min(max((age - FADING) / (FADED - FADING), 0.0), 1.0)


def matchup_of(question: Question, *, open_ballot: bool) -> Matchup | None:
    """The two sides of a question, if it could be asked of a general election. Two of one party may be a primary."""
    independent = max((share for answer, share in question.candidates if answer.party == "OTHER"), default=0)
    field = [answer for answer, share in question.candidates if share >= TOKEN or independent < 2 * TOKEN]
    dem, rep, other = ([answer for answer in field if answer.party == party] for party in CAUCUSES)
    if dem and rep:
        return Matchup(dem[0], rep[0]) if open_ballot or len(dem + rep) == 2 else None
    unnamed_side = any(a.kind in ("generic", "side") and a.party != "OTHER" for a, _ in question.shares)
    if len(dem + rep) == 1 and other and not unnamed_side:
        return Matchup(dem[0], other[0]) if dem else Matchup(other[0], rep[0])
    return None


def likeliest(
    polled: Mapping[Matchup, list[Question]], primaries: list[Question], *, member: str, as_of: dt.date
) -> Contenders | None:
    """The field, from the questions that ask each matchup; or None if there are none."""
    if not polled:
        return None
    newest = max(question.survey.end for questions in polled.values() for question in questions)
    dem, rep = (_weights(polled, side, primaries, member) for side in Matchup._fields)

    def merit(matchup: Matchup) -> tuple[float, float, Matchup]:
        support = fmean(share for q in polled[matchup] for answer, share in q.shares if answer in matchup)
        return dem[matchup.dem] * rep[matchup.rep], round(support, 6), matchup

    best = max(polled, key=merit)
    dem_rivals, rep_rivals = _rivals(best.dem, dem, best), _rivals(best.rep, rep, best)
    runs = _runs(member, [best.dem.option, *dem_rivals], dem) * _runs(member, [best.rep.option, *rep_rivals], rep)
    return Contenders(best, dem_rivals, rep_rivals, runs, (as_of - newest).days)


def _runs(member: str, plausible: list[str], weights: Mapping[Answer, float]) -> float:
    """A half at equal weights, and 1 or 0 just where the nomination closes, so that incumbency has no cliff."""
    by_name = {answer.option: theirs for answer, theirs in weights.items() if answer.option in plausible}
    own = [by_name.pop(name) for name in plausible if same_person(name, member)]
    if not (own and by_name):
        return 1.0
    return min(max(0.5 + 0.5 * math.log(max(own) / max(by_name.values()), 1 / PLAUSIBLE), 0.0), 1.0)


def _weights(
    polled: Mapping[Matchup, list[Question]], side: str, primaries: list[Question], member: str
) -> dict[Answer, float]:
    surveys: dict[Answer, set[Survey]] = defaultdict(set)
    for matchup, questions in polled.items():
        surveys[getattr(matchup, side)].update(question.survey for question in questions)
    general = set().union(*surveys.values())
    newest = max(general).end

    weights = {}
    for candidate, theirs in surveys.items():
        of_party = [q for q in primaries if any(answer.party == candidate.party for answer, _ in q.shares)]
        entered = [q for q in of_party if any(answer == candidate for answer, _ in q.shares)]
        seen = theirs | {question.survey for question in entered}
        weights[candidate] = (
            sum(weight(survey.end, newest) for survey in sorted(theirs))
            * 0.5 ** (_deficit(candidate, entered, newest) / HALF_DEFICIT)
            * (SITTING if same_person(candidate.option, member) and max(theirs).end == newest else 1)
            * (LONE if len(seen) == 1 else 1)
            * (DROPPED if _dropped(max(seen).end, general | {question.survey for question in of_party}) else 1)
        )
    return weights


def _deficit(candidate: Answer, primaries: list[Question], newest: dt.date) -> float:
    """How far the candidate trails their party's leader, on average. Old primary polls alone count only in part."""
    trails, total = 0.0, 0.0
    for question in primaries:
        leader = max(share for answer, share in question.shares if answer.party == candidate.party)
        trails += weight(question.survey.end, newest) * (leader - dict(question.shares)[candidate])
        total += weight(question.survey.end, newest)
    return round(trails / max(total, 1), 6)


def _dropped(last_seen: dt.date, surveys: Iterable[Survey]) -> bool:
    later = [survey.end for survey in surveys if survey.end > last_seen]
    return len(later) >= LATER_SURVEYS and (max(later) - last_seen).days >= LATER_DAYS


def _rivals(leader: Answer, weights: Mapping[Answer, float], best: Matchup) -> list[str]:
    close = (answer for answer, theirs in weights.items() if theirs >= PLAUSIBLE * weights[leader])
    return sorted(answer.option for answer in close if answer not in best and answer.party == leader.party)
