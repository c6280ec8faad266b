"""A forecast's settings, data and caveats, in words."""

from collections.abc import Collection, Iterator

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.offices import generic_id
from forecast.elections.race_days import race_days
from forecast.models.fit import Fit
from forecast.models.solution import Solution
from forecast.models.third_candidates import THREE_CORNERED, three_cornered
from forecast.notes import Audience, Margin, Note, RaceId, as_note
from forecast.results.chambers import Chamber, chambers

NAMED_WEIGHT = 0.9  # a poll with less weight than this is named as down-weighted
MOST_NAMED = 8
SIMULATED = Note("simulated", "SIMULATED data: this says nothing about any real election.", audience=Audience.READER)


def notes(snapshot: Snapshot, fit: Fit, solved: Solution, poll_weight: Array, offices: Collection[str]) -> list[Note]:
    simulated = snapshot.simulated or fit.simulated
    return [
        *([SIMULATED] if simulated else []),
        _settings(snapshot, fit),
        *_other_days(snapshot, offices),
        *fit.notes,
        _polls(snapshot, solved),
        *_downweighted(solved.known.polls, poll_weight),
        *([] if simulated else _approval(snapshot, solved)),
        *map(as_note, snapshot.notes),
        *_gaps(snapshot, fit, solved, offices),
    ]


def _settings(snapshot: Snapshot, fit: Fit) -> Note:
    when = "{days_out:#day} before the election" if snapshot.days_out else "election day"
    return Note(
        "settings",
        "The {cycle} forecast as of {as_of}, " + when + ", by the {model} model fitted through {through}.",
        audience=Audience.READER,
        cycle=snapshot.cycle,
        as_of=snapshot.as_of,
        days_out=snapshot.days_out,
        model=fit.model.name,
        through=fit.through,
    )


def _other_days(snapshot: Snapshot, offices: Collection[str]) -> list[Note]:
    """The races that are still to come, on another day than most."""
    races = snapshot.races[snapshot.races["office"].isin(list(offices))]
    return [
        Note(
            "own_day",
            "The vote in {races} is on {day}, {left:#day} from this forecast.",
            audience=Audience.READER,
            races=[RaceId(race) for race in ids],
            day=day,
            left=(day - snapshot.as_of).days,
        )
        for day, ids in races["race_id"].groupby(race_days(races, snapshot.date).dt.date)
        if snapshot.as_of <= day != snapshot.main_day
    ]


def _polls(snapshot: Snapshot, solved: Solution) -> Note:
    polls = solved.known.polls
    if not len(polls):
        return Note("no_polls", "It uses no polls.", audience=Audience.READER)
    newest = polls.end_date.max().astype("datetime64[D]").item()
    template = "It uses {n:#poll}. The newest ended on {newest} and is {age:#day} old."
    age = (snapshot.as_of - newest).days
    return Note("polls_used", template, audience=Audience.READER, n=len(polls), newest=newest, age=age)


def _downweighted(polls: Rows, poll_weight: Array) -> Iterator[Note]:
    far = np.argsort(poll_weight, kind="stable")[: np.sum(poll_weight < NAMED_WEIGHT)]
    named = [
        Note(
            "downweighted_poll",
            "{pollster}, {race}, ending {day} (margin {margin}, weight {weight:.2f})",
            pollster=polls.pollster[k],
            race=RaceId(polls.race_id[k]),
            day=polls.end_date[k].astype("datetime64[D]").item(),
            margin=Margin(polls.margin[k]),
            weight=poll_weight[k],
        )
        for k in far[:MOST_NAMED]
    ]
    if named:
        verb, more = "is" if len(far) == 1 else "are", len(far) - len(named)
        yield Note(
            "downweighted_polls",
            "{n:#poll} far from the other evidence {verb} down-weighted: {polls:;}"
            + ("; and {more} more." if more else "."),
            audience=Audience.READER,
            remedy="Their weights are in polls.csv." if more else "",
            n=len(far),
            verb=verb,
            polls=named,
            more=more,
        )


def _approval(snapshot: Snapshot, solved: Solution) -> Iterator[Note]:
    readings = solved.known.covariates.read.get("approval")
    if readings is None or not snapshot.president:
        return
    start = "The president's net approval (approve less disapprove) is "
    if generic_id(snapshot.cycle) not in readings:
        yield Note("no_approval", start + "not known, so the national mood is less sure.", audience=Audience.READER)
        return
    net, days_out = readings[generic_id(snapshot.cycle)]
    age = int(days_out) - snapshot.days_out
    old = ", from a reading that is {age:#day} old and counts for less" if age > 30 else ""
    yield Note("approval", start + "{net:+.0f}" + old + ".", audience=Audience.READER, net=net, age=age)


def _undecided(chamber: Chamber, label: str) -> Note:
    chances = [f"{seat.place} {seat.p_dem:.0%}" for seat in chamber.undecided]
    return Note(
        "undecided_holdovers",
        "Of the {chamber} seats that are not up, the holder is unknown in {n}. Each is a chance in the totals, from "
        "its count so far or else its lean"
        + (" (for the Democrats: {chances})." if len(chances) <= MOST_NAMED else "."),
        audience=Audience.READER,
        remedy="To settle them, give the winners with --history, or add them to DEM={dem},REP={rep} in --holdovers.",
        chamber=label,
        n=chamber.undecided_seats,
        chances=chances,
        dem=chamber.holdovers.dem,
        rep=chamber.holdovers.rep,
    )


def _gaps(snapshot: Snapshot, fit: Fit, solved: Solution, offices: Collection[str]) -> Iterator[Note]:
    margins = solved.known.margins
    if blank := int((np.isnan(solved.mean) & margins.is_race & np.isin(margins.office, list(offices))).sum()):
        template = "The {model} model has no prior, so it leaves {n:#unpolled race} blank."
        yield Note("no_prior", template, audience=Audience.READER, model=fit.model.name, n=blank)
    for name, chamber in chambers(snapshot).items():
        if name not in offices:
            continue
        if f"fundamentals.{name}.sd" in solved.values.keys() - fit.values.keys():
            template = "These parameters were fitted on no {office} race, so those rest on weak priors."
            yield Note("unfitted_office", template, audience=Audience.READER, remedy="Fit again.", office=name)
        if chamber.undecided:
            yield _undecided(chamber, snapshot.offices[name].label)
        if not chamber.needed:
            yield from _no_control(snapshot, name, chamber)


def _no_control(snapshot: Snapshot, name: str, chamber: Chamber) -> Iterator[Note]:
    office = snapshot.offices[name]
    if three_cornered(snapshot, name):
        yield THREE_CORNERED
    elif office.staggered and name not in snapshot.holdovers:
        yield Note(
            "unknown_holdovers",
            "Control of the {chamber} is not stated, since who holds the seats that are not up is unknown.",
            audience=Audience.READER,
            remedy="Give them with --holdovers, or the last election with --history.",
            chamber=office.label,
        )
    elif office.size:
        undecided = sum(seat.seats for seat in snapshot.undecided_holdovers if seat.office == name)
        yield Note(
            "incomplete_chamber",
            "Control of the {chamber} is not stated: {up:#race} and {held:#holdover} do not make its {size} {unit}.",
            audience=Audience.READER,
            remedy="Check the races, and the seats that are not up in --holdovers." if office.staggered else "",
            chamber=office.label,
            up=chamber.seats,
            held=sum(snapshot.holdovers.get(name, ())) + undecided,
            size=office.size,
            unit=office.unit,
        )
