"""Who is running in each race, where the user and the record do not say."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from forecast.elections.laws import caucus, law
from forecast.elections.names import listed, may_be, same_person
from forecast.elections.parties import PARTIES, SIDES
from forecast.elections.races import Race, rivals
from forecast.elections.seats import Seats
from forecast.elections.states import NATION
from forecast.notes import Audience, Note, RaceId
from forecast.readers.campaign.contenders import Contenders, faded, likeliest, matchup_of, weight
from forecast.readers.campaign.evidence import Question, named_by_user, named_party, standardised
from forecast.readers.polls.matchups import Answer


def with_nominees(races: list[Race], asked: Mapping[str, list[Question]], seats: Seats, as_of: dt.date) -> list[Race]:
    """The races with their candidates filled in from the polls. All of an Electoral College has one matchup.

    Names that the user gave are kept, and so are a past election's if any poll asks about them.
    """
    together = defaultdict(list)
    for race in races:
        together[race["office"] if seats.offices[race["office"]].electoral_college else race["race_id"]].append(race)
    found = {}
    for group in together.values():
        questions = [question for race in group for question in asked.get(race["race_id"], [])]
        nationwide = max(group, key=lambda race: race["turnout"])
        changes, on_record = _nominees(nationwide, questions, seats, as_of)
        # A state whose own polls have no third candidate has the nation's.
        in_nation = (asked.get(race["race_id"], []) for race in group if race["state"] == NATION)
        usual = _third(nationwide | changes, next(in_nation, []), on_record, "").get("other_candidate", "")
        for race in group:
            race = race | changes
            found[race["race_id"]] = race | _third(race, asked.get(race["race_id"], []), on_record, usual)
    return [found[race["race_id"]] for race in races]


def matchup_notes(races: list[Race], seats: Seats) -> list[Note]:
    """One note, with a line for each matchup that was inferred. An Electoral College has one line."""
    lines = {}
    for race in races:
        if race["inferred"]:
            nationwide = seats.offices[race["office"]].electoral_college
            title = RaceId(f"{seats.cycle}-{race['office']}" if nationwide else race["race_id"])
            lines[title] = _matchup(title, race, with_third=bool(race["other_candidate"]) and not nationwide)
        elif race["open_nomination"]:
            title, template = (
                RaceId(race["race_id"]),
                "{race}: still open, since no poll has your candidate in a matchup",
            )
            lines[title] = Note("open_matchup", template, audience=Audience.READER, race=title)
    if not lines:
        return []
    template = "The matchups, by the weight of each race's recent polls:{matchups:lines}"
    remedy = "To choose others, give --races."
    return [Note("matchups", template, audience=Audience.READER, remedy=remedy, matchups=list(lines.values()))]


def one_party_notes(races: list[Race], asked: Mapping[str, list[Question]], seats: Seats) -> list[Note]:
    """A note on the top-two races whose newest poll has two of one party. Polls cannot show that both went through."""
    found = []
    for race in races:
        general = [question for question in asked.get(race["race_id"], []) if not question.primary]
        newest = [answer.party for answer, _ in max(general).candidates] if general and not race["certain"] else []
        if newest in (["DEM"] * 2, ["REP"] * 2) and law(seats.cycle, race["office"], race["state"]).top_two:
            found.append(RaceId(race["race_id"]))
    template = "The newest poll of {races} has two candidates of one party. Both parties are still taken to run."
    remedy = "If those two are the nominees, name them with their party in --races."
    return [Note("one_party_polled", template, audience=Audience.READER, remedy=remedy, races=found)] if found else []


def _matchup(title: RaceId, race: Race, *, with_third: bool) -> Note:
    template = "{race}: {dem} against {rep}"
    facts: dict[str, Any] = {side: _shown(race, side) for side in SIDES}
    if with_third:
        template += ", with {other}"
        facts["other"] = _shown(race, "other")
    if contenders := [name for side in SIDES for name in rivals(race, side)]:
        template += "; still open, so polls of {rivals} count too"
        facts["rivals"] = contenders
    if any(race.get(f"{side}_faded") for side in SIDES):
        template += "; not polled for {age} days, so uncertain"
        facts["age"] = race["matchup_age"]
    return Note("matchup", template, audience=Audience.READER, race=title, **facts)


def _nominees(race: Race, questions: list[Question], seats: Seats, as_of: dt.date) -> tuple[dict[str, Any], bool]:
    """The changes to the race's two sides, and whether its nominees are the record's."""
    said = {side: race[f"{side}_candidate"] for side in SIDES if race[f"{side}_candidate"]}
    questions = standardised(questions, race)
    general = [question for question in questions if not question.primary]
    if seats.as_run:
        said = {side: name for side, name in said.items() if f"{side}_candidate" in race["given"]}
        if not said and (not general or race["certain"] or any(_fits(race, question) for question in general)):
            return {}, True
    changes = {"inferred": False, "open_nomination": False}
    # A forecast's own races file marks the names that it inferred, and they stay as uncertain as they were.
    chosen = {side: name for side, name in said.items() if named_by_user(race, side)}
    for side, name in said.items():
        labelled = (answer for question in general for answer, _ in question.candidates if may_be(answer.option, name))
        party = next(labelled, Answer(name, named_party(race, side, name), "named")).party
        changes |= _side(race, side, Answer(name, "OTHER" if party == "OTHER" else side.upper(), "named"))

    if race["inferred"] and (field := _field(race, questions, chosen, as_of)):
        inferred = changes | _inferred(race, field, general, chosen)
        if all(inferred[f"{side}_candidate"] == name for side, name in said.items()):
            return inferred, False
    if len(said) == len(SIDES) or race["certain"]:
        return changes, False
    if field := _field(race, questions, said, as_of):
        return changes | _inferred(race, field, general, said), False
    guessed_once = any(matchup_of(question, open_ballot=False) for question in general)
    return changes | {"open_nomination": guessed_once and not seats.as_run}, False


def _field(race: Race, questions: list[Question], said: dict[str, str], as_of: dt.date) -> Contenders | None:
    """The likeliest of the polled matchups that have the candidates whom the user named."""
    polled = defaultdict(list)
    for question in questions:
        matchup = None if question.primary else matchup_of(question, open_ballot=race["open_ballot"])
        if matchup and all(_among(getattr(matchup, side), name) for side, name in said.items()):
            polled[matchup].append(question)
    primaries = [question for question in questions if question.primary]
    return likeliest(polled, primaries, member=race["member"], as_of=as_of)


def _inferred(race: Race, field: Contenders, general: list[Question], said: dict[str, str]) -> dict[str, Any]:
    dem, rep = field.matchup
    changes: dict[str, Any] = {"inferred": True, "certain": "", "matchup_age": field.age}
    for side, nominee, contenders in (("dem", dem, field.dem_rivals), ("rep", rep, field.rep_rivals)):
        if side not in said:
            changes |= _side(race, side, nominee) | {
                f"{side}_rivals": "; ".join(contenders),
                f"{side}_faded": faded(field.age),
            }
            if race["open_ballot"] and not race["ranked_choice"]:
                changes |= {f"{side}_candidate": _slate(nominee, general), f"{side}_rivals": ""}
    is_open = any(changes.get(f"{side}_rivals") for side in SIDES)
    challenged = changes.get(f"{race['holder'].lower()}_rivals") and not race["given"] & {"incumbent", "incumbent_runs"}
    return changes | {"open_nomination": is_open} | ({"incumbent_runs": field.member_runs} if challenged else {})


def _side(race: Race, side: str, nominee: Answer) -> dict[str, Any]:
    known = {
        f"{side}_caucus": caucus(race["state"], race["office"], nominee.option, nominee.party),
        f"{side}_independent": nominee.party == "OTHER",
    }
    kept = {name: value for name, value in known.items() if name not in race["given"]}
    return {f"{side}_candidate": nominee.option, **kept}


def _slate(leader: Answer, general: list[Question]) -> str:
    """In a jungle primary a side is all of its party's candidates, here those of the newest poll of its leader."""
    fields = [(q.survey, [a for a, _ in q.candidates if a.party == leader.party]) for q in general]
    _, slate = max((pair for pair in fields if leader in pair[1]), key=lambda pair: (pair[0], len(pair[1]), pair[1]))
    return "; ".join(sorted(answer.option for answer in slate)) if leader.party != "OTHER" else leader.option


def _among(answer: Answer, cell: str) -> bool:
    return any(may_be(answer.option, name) for name in listed(cell))


def _stands_for(race: Race, side: str, answer: Answer) -> bool:
    if answer.kind == "side" or not race[f"{side}_candidate"]:
        return answer.party == side.upper()
    return answer.kind == "named" and _among(answer, f"{race[f'{side}_candidate']};{race[f'{side}_rivals']}")


def _fits(race: Race, question: Question) -> bool:
    return all(any(_stands_for(race, side, answer) for answer, _ in question.shares) for side in SIDES)


def _third(race: Race, questions: list[Question], on_record: bool, default: str) -> dict[str, str]:
    """The other candidate with the most support in recent polls of the two sides, however little that is."""
    third = race["other_candidate"]
    took_a_side = any(same_person(third, race[f"{side}_candidate"]) for side in SIDES)
    if on_record or ((third or "other_candidate" in race["given"]) and not took_a_side):
        return {}
    fitting = [q for q in standardised(questions, race) if not q.primary and _fits(race, q)]
    newest = max((question.survey.end for question in fitting), default=dt.date.min)
    support: dict[str, float] = defaultdict(float)
    for question in sorted(fitting):
        for answer, share in question.candidates:
            if answer.party not in PARTIES and not any(_stands_for(race, side, answer) for side in SIDES):
                support[answer.option] += share * weight(question.survey.end, newest)
    return {"other_candidate": max(sorted(support), key=support.__getitem__, default=default)}


def _shown(race: Race, side: str) -> str:
    independent = side == "other" or race[f"{side}_independent"]
    mark = "I" if independent else {"DEM": "D", "REP": "R", "OTHER": "I"}[race[f"{side}_caucus"]]
    sits = race["incumbent"] == side.upper() and race["incumbent_name"] not in rivals(race, side)
    name = race[f"{side}_candidate"]
    return f"{name} ({mark}, incumbent)" if sits else f"{name} ({mark})"
