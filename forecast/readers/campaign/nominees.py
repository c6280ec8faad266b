"""Who is running, as far as the polls tell.

A race's matchup is the one in its newest poll. If that poll has several, it is the one whose candidates do best
in the polls of their primaries, and then the one polled most often of late, with a poll's count halving every 60 days.
"""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.elections.laws import caucus
from forecast.elections.names import same_person
from forecast.elections.seats import MEMBER, Seats
from forecast.readers.polls.matchups import Answer, Ballot, Races, ballots
from forecast.readers.polls.sheet import Sheet

# States whose November ballot can have several candidates of one party: the top two, or more.
TOP_TWO = ("CA", "WA")
OPEN_BALLOT = ("AK", "LA")
# The share, in percent, from which a candidate of neither party is named.
NOTABLE = 5
# A party's nominee under this share is no real candidate if an independent has twice that.
TOKEN = 10


class Matchup(NamedTuple):
    dem: str
    rep: str
    dem_party: str = "DEM"
    rep_party: str = "REP"


def with_nominees(
    races: pd.DataFrame, sheet: Sheet | None, primaries: Sheet | None, seats: Seats, generic_id: str
) -> tuple[pd.DataFrame, list[str]]:
    """The races with candidates and incumbency filled in from the sheet, and a line for each matchup chosen.

    Names that the user gave are kept, and so are the archive's nominees if any poll asks about them.
    """
    lookup = Races(races, generic_id)
    asked, contested = (_asked(part, lookup) if part else {} for part in (sheet, primaries))
    rows, lines = [], []
    for race in races.to_dict("records"):
        given, questions = race.get("given", ()), asked.get(race["race_id"], [])
        named = {side: race[f"{side}_candidate"] for side in ("dem", "rep") if f"{side}_candidate" in given}
        on_record = race["dem_candidate"] and any(not lookup.read(ballot).reason for ballot, _, _ in questions)
        undecided = len(named) < 2 and not on_record and not race["certain"]
        if undecided and (matchup := _chosen(questions, contested.get(race["race_id"], []), named)):
            race |= {name: value for name, value in _candidates(matchup, race).items() if name not in given}
            lines.append(race["race_id"])
        if any(same_person(race["other_candidate"], race[f"{side}_candidate"]) for side in ("dem", "rep")):
            race["other_candidate"] = ""
        if not on_record or "given" in race:
            race |= _third(questions, race) if not race["other_candidate"] else {}
        rows.append(race | _incumbency(race, seats))
    table = tables.conform(pd.DataFrame(rows, columns=races.columns), tables.RACES)
    return table, [_line(race) for race in table[table["race_id"].isin(lines)].itertuples()]


Question = tuple[Ballot, tuple[float, ...], pd.Timestamp]


def _asked(sheet: Sheet, lookup: Races) -> dict[str, list[Question]]:
    """Each race's questions that name a candidate."""
    codes, distinct = ballots(sheet)
    found = [lookup.find(b) if any(a.kind == "named" for a in b.answers) else "" for b in distinct]
    percents = defaultdict(list)
    for question, percent in zip(sheet.answers["question"], sheet.answers["percent"], strict=True):
        percents[question].append(percent)
    asked = defaultdict(list)
    for code, question, end in zip(codes, sheet.questions.index, sheet.questions["end_date"], strict=True):
        if not isinstance(found[code], str):
            asked[found[code].race_id].append((distinct[code], tuple(percents[question]), end))
    return asked


def _matchup(ballot: Ballot, percents: tuple[float, ...]) -> Matchup | None:
    ranked = sorted(zip(ballot.answers, percents, strict=True), key=lambda pair: -pair[1])
    independent = max((x for a, x in ranked if a.kind == "named" and a.party == "OTHER"), default=0)
    field = [a for a, x in ranked if a.kind == "named" and not (x < TOKEN and independent >= 2 * TOKEN)]
    dem, rep, other = ([a.option for a in field if a.party == party] for party in ("DEM", "REP", "OTHER"))
    if dem and rep:
        allowed = len(dem + rep) == 2 or ballot.state in OPEN_BALLOT
        return Matchup("; ".join(sorted(dem)), "; ".join(sorted(rep))) if allowed else None
    if len(dem + rep) == 1 and other and not any(a.kind == "generic" and a.party != "OTHER" for a, _ in ranked):
        return Matchup(dem[0], other[0], rep_party="OTHER") if dem else Matchup(other[0], rep[0], dem_party="OTHER")
    if len(field) == 2 and not other and ballot.state in TOP_TWO and len(dem + rep) == 2:
        return Matchup(min(dem + rep), max(dem + rep), field[0].party, field[0].party)
    return None


def _chosen(questions: list[Question], primaries: list[Question], named: dict[str, str]) -> Matchup | None:
    ends = defaultdict(list)
    spellings: list[Matchup] = []
    # Files sometimes mislabel an independent, so a candidate's party is the one that they are given most often.
    labels = Counter((a.option, a.party) for ballot, _, _ in questions for a in ballot.answers)
    party = dict(label for label, _ in reversed(labels.most_common()))
    for ballot, percents, end in questions:
        answers = tuple(answer._replace(party=party[answer.option]) for answer in ballot.answers)
        matchup = _matchup(ballot._replace(answers=answers), percents)
        if matchup and all(same_person(getattr(matchup, side), name) for side, name in named.items()):
            same = (m for m in spellings if same_person(m.dem, matchup.dem) and same_person(m.rep, matchup.rep))
            if (known := next(same, None)) is None:
                spellings.append(known := matchup)
            ends[known].append(end)

    def merit(matchup: Matchup) -> tuple[Any, ...]:
        newest = max(ends[matchup])
        recent_polls = sum(0.5 ** ((newest - end).days / 60) for end in set(ends[matchup]))
        deficit = _deficit(matchup.dem, primaries) + _deficit(matchup.rep, primaries)
        # Two of one party may be a primary, so they are the matchup only where no poll has one of each.
        return matchup.dem_party != matchup.rep_party, newest, -deficit, recent_polls, matchup

    return max(ends, key=merit, default=None)


def _deficit(name: str, primaries: list[Question]) -> float:
    """How far the candidate trails their party's leader in the newest primary poll that names them, if any does."""
    found = []
    for ballot, percents, end in primaries:
        field = [(answer, x) for answer, x in zip(ballot.answers, percents, strict=True) if answer.kind == "named"]
        for answer, share in field:
            if same_person(answer.option, name):
                found.append((end, max(x for rival, x in field if rival.party == answer.party) - share))
    return max(found)[1] if found else 0.0


def _candidates(matchup: Matchup, race: dict[str, Any]) -> dict[str, Any]:
    seat = race["state"], race["office"]
    return {
        "dem_candidate": matchup.dem,
        "rep_candidate": matchup.rep,
        "dem_caucus": caucus(*seat, matchup.dem, matchup.dem_party),
        "rep_caucus": caucus(*seat, matchup.rep, matchup.rep_party),
        "certain": matchup.dem_party if matchup.dem_party == matchup.rep_party else "",
    }


def _third(questions: list[Question], race: dict[str, Any]) -> dict[str, str]:
    """The strongest other candidate in the last month of polls of the race's two sides."""

    def on(side: str, answer: Answer) -> bool:
        if answer.kind == "side":
            return answer.party == side.upper()
        return any(same_person(answer.option, name) for name in race[f"{side}_candidate"].split(";"))

    fitting = [q for q in questions if all(any(on(side, a) for a in q[0].answers) for side in ("dem", "rep"))]
    newest = max((end for _, _, end in fitting), default=None)
    others = [
        (percent, answer.option)
        for ballot, percents, end in fitting
        if (newest - end).days <= 30
        for answer, percent in zip(ballot.answers, percents, strict=True)
        if answer.kind == "named" and answer.party not in ("DEM", "REP") and percent >= NOTABLE
        if not on("dem", answer) and not on("rep", answer)
    ]
    return {"other_candidate": max(others)[1]} if others else {}


def _incumbency(race: dict[str, Any], seats: Seats) -> dict[str, Any]:
    """A named candidate is the incumbent if they are the seat's member, or in the House any of the state's."""
    said = "incumbent" in race.get("given", ())
    blank = {name: tables.RACES[name][1] for name in MEMBER}
    if "member" not in seats.races:
        return {}
    members = seats.races[(seats.races["state"] == race["state"]) & (seats.races["office"] == race["office"])]
    members = members if race["office"] == "house" else members[members["race_id"] == race["race_id"]]
    sitting = {
        side: member
        for side in ("DEM", "REP")
        for name in race[f"{side.lower()}_candidate"].split(";")
        for member in members.itertuples()
        if same_person(name, member.member) and member.holder in (side, "OTHER")
    }
    if said:
        side = race["incumbent"]
    elif sitting:
        side = next(iter(sitting)) if len(sitting) == 1 else ""
    else:
        side = "" if race["incumbent"] and race[f"{race['incumbent'].lower()}_candidate"] else race["incumbent"]
    if side in sitting:
        return {"incumbent": side, **{name: getattr(sitting[side], name) for name in MEMBER}}
    unnamed = side and not race[f"{side.lower()}_candidate"]
    return {"incumbent": side, **({} if unnamed else blank)}


def _line(race: Any) -> str:
    def shown(side: str) -> str:
        mark = {"DEM": "D", "REP": "R", "OTHER": "I"}[getattr(race, f"{side}_caucus")]
        return f"{getattr(race, f'{side}_candidate')} ({mark}{', incumbent' * (race.incumbent == side.upper())})"

    third = f", with {shown('other')}" if race.other_candidate else ""
    return f"  {race.race_id}: {shown('dem')} against {shown('rep')}{third}"
