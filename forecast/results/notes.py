"""A forecast's settings, data and caveats, in words."""

from collections.abc import Collection

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.offices import generic_id
from forecast.elections.race_days import race_days
from forecast.models.fit import Fit
from forecast.models.solution import Solution
from forecast.notes import Audience, Note, RaceId
from forecast.results.chambers import Chamber, chambers
from forecast.wording import count

DOUBTED = 0.9  # a poll with less weight than this is named
MOST_NAMED = 8


def notes(snapshot: Snapshot, fit: Fit, solved: Solution, trust: Array, offices: Collection[str]) -> list[str]:
    when = f"{count(snapshot.days_out, 'day')} before the election" if snapshot.days_out else "election day"
    simulated = snapshot.simulated or fit.simulated
    return [
        *(["SIMULATED data: this says nothing about any real election."] if simulated else []),
        f"The {snapshot.cycle} forecast as of {snapshot.as_of}, {when}, "
        f"by the {fit.model.name} model fitted through {fit.through}.",
        *_other_days(snapshot, offices),
        *fit.model.notes,
        _polls(snapshot, solved),
        *_doubted(solved.known.polls, trust),
        *([] if simulated else _approval(snapshot, solved)),
        *snapshot.notes,
        *_gaps(snapshot, fit, solved, offices),
    ]


def _other_days(snapshot: Snapshot, offices: Collection[str]) -> list[str]:
    """The races that are still to come, on another day than most."""
    races = snapshot.races[snapshot.races["office"].isin(list(offices))]
    return [
        Note(
            "own_day",
            "The vote in {races} is on {day}, {left} from this forecast.",
            audience=Audience.READER,
            races=[RaceId(race) for race in ids],
            day=day,
            left=count((day - snapshot.as_of).days, "day"),
        )
        for day, ids in races["race_id"].groupby(race_days(races, snapshot.date).dt.date)
        if snapshot.as_of <= day != snapshot.main_day
    ]


def _polls(snapshot: Snapshot, solved: Solution) -> str:
    polls = solved.known.polls
    if not len(polls):
        return "It uses no polls."
    newest = polls.end_date.max().astype("datetime64[D]").item()
    age = count((snapshot.as_of - newest).days, "day")
    return f"It uses {count(len(polls), 'poll')}. The newest ended on {newest} and is {age} old."


def _doubted(polls: Rows, trust: Array) -> list[str]:
    doubted = np.argsort(trust, kind="stable")[: np.sum(trust < DOUBTED)]
    named = [
        f"{polls.pollster[k]}, {polls.race_id[k]}, ending {polls.end_date[k].astype('datetime64[D]')} "
        f"(margin {polls.margin[k]:+.0f}, weight {trust[k]:.2f})"
        for k in doubted[:MOST_NAMED]
    ]
    if len(doubted) > MOST_NAMED:
        named.append(f"and {len(doubted) - MOST_NAMED} more, whose weights are in polls.csv")
    verb = "counts" if len(doubted) == 1 else "count"
    start = f"{count(len(doubted), 'poll')} far from the other evidence {verb} for less"
    return [f"{start}: {'; '.join(named)}."] if named else []


def _approval(snapshot: Snapshot, solved: Solution) -> list[str]:
    readings = solved.known.covariates.read.get("approval")
    if readings is None or not snapshot.president:
        return []
    if generic_id(snapshot.cycle) not in readings:
        return [
            "The president's net approval (approve less disapprove) is not known, so the national mood is less sure."
        ]
    approval, days_out = readings[generic_id(snapshot.cycle)]
    age = int(days_out) - snapshot.days_out
    old = f", from a reading that is {count(age, 'day')} old and counts for less" if age > 30 else ""
    return [f"The president's net approval (approve less disapprove) is {approval:+.0f}{old}."]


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


def _gaps(snapshot: Snapshot, fit: Fit, solved: Solution, offices: Collection[str]) -> list[str]:
    lines, margins = [], solved.known.margins
    if blank := int((np.isnan(solved.mean) & margins.is_race & np.isin(margins.office, list(offices))).sum()):
        lines.append(f"The {fit.model.name} model has no prior, so it leaves {count(blank, 'unpolled race')} blank.")
    for name, chamber in chambers(snapshot).items():
        office = snapshot.offices[name]
        if name not in offices:
            continue
        if f"fundamentals.{name}.sd" in solved.values.keys() - fit.values.keys():
            lines.append(f"These parameters were fitted on no {name} race, so those rest on weak priors. Fit again.")
        if chamber.undecided:
            lines.append(_undecided(chamber, office.label))
        if office.staggered and not chamber.needed and name not in snapshot.holdovers:
            lines.append(
                f"Control of the {office.label} is not stated, since who holds the seats that are not up is unknown. "
                "Give them with --holdovers, or the last election with --history."
            )
        elif office.size and not chamber.needed:
            undecided = sum(seat.seats for seat in snapshot.undecided_holdovers if seat.office == name)
            held = sum(snapshot.holdovers.get(name, ())) + undecided
            remedy = " Check the races, and the seats that are not up in --holdovers." if office.staggered else ""
            lines.append(
                f"Control of the {office.label} is not stated: {count(chamber.seats, 'race')} and "
                f"{count(held, 'holdover')} do not make its {office.size} {office.unit}.{remedy}"
            )
    return lines
