"""Which filer each nominee is, and what it means when there is none."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections.names import (
    parse_name,
    same_full_name,
    same_given_name,
    same_initial,
    same_person,
    same_surname,
    similar_surname,
)
from forecast.elections.offices import OFFICES
from forecast.elections.parties import PARTIES
from forecast.notes import Note
from forecast.readers.fundraising.filings import FEDERAL_OFFICES, REAL_MONEY

MATCHED, ASSUMED, ABSENT, UNKNOWN = "matched", "assumed", "absent", "unknown"
# Retiring members go on filing. One is taken to be retiring if a rival in the party has raised this many times more.
OUTRAISED = 3

BY_NAME = Note("by_name", "by name")
BY_SEAT = Note("by_seat", "by surname, party and seat")
BY_MEMBER = Note("by_member", "by a member's surname, initial and party")
BY_SIMILAR_NAME = Note("by_similar_name", "by a similar name, party and seat")
TWO_SEATS = Note("two_seats", "no nominee is named, and the file does not say for which of two seats a filer runs")


class Nominee(NamedTuple):
    """`race` is a row of the races. `name` is empty where the side's nominee is not known."""

    race: Any
    side: str
    name: str


class Filing(NamedTuple):
    fate: str
    reason: Note
    filer: Any = None


class Resemblance(NamedTuple):
    rank: tuple[int, bool]  # lowest is best: the grounds' place, then whether the filer lists another seat
    grounds: Note
    filer: Any


def match_nominees(races: pd.DataFrame, filers: pd.DataFrame) -> list[tuple[Nominee, Filing]]:
    """Each nominee in a contested race for Congress, with their filer or the reason that they have none."""
    filed = _by_state(filers)
    return [pair for state, own in _by_state(races).items() for pair in _state(own, filed[state])]


def _by_state(table: pd.DataFrame) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    for row in table.itertuples():
        rows[row.state].append(row)
    return rows


def _state(races: list[Any], filers: list[Any]) -> Iterator[tuple[Nominee, Filing]]:
    nominees = [
        Nominee(race, side, name.strip())
        for race in races
        for side in PARTIES
        for name in getattr(race, f"{side.lower()}_candidate").split(";")
    ]
    index = defaultdict(list)
    for filer in filers:
        for key in {*parse_name(filer.name).words, _seat(filer)}:
            index[key].append(filer)
    found = [_fits(nominee, index) if nominee.name else [] for nominee in nominees]
    # Two nominees may fit one filer, who is then the one who fits better.
    best = {fit.filer.fec_id: fit.rank for fit in sorted(chain(*found), key=lambda fit: fit.rank, reverse=True)}
    free = [filer for filer in filers if filer.fec_id not in best]
    seats = Counter(map(_seat, races))
    for nominee, fits in zip(nominees, found, strict=True):
        if nominee.race.certain or nominee.race.office not in FEDERAL_OFFICES.values():
            continue
        if own := [fit for fit in fits if fit.rank == best[fit.filer.fec_id]]:
            # One person can have several ids, which often repeat one committee's money: so the largest, not the sum.
            fit = min(own, key=lambda fit: (pd.isna(fit.filer.through), fit.rank[0], -fit.filer.raised))
            yield nominee, Filing(MATCHED, fit.grounds, fit.filer)
        elif nominee.name:
            yield nominee, _unmatched(nominee, free)
        else:
            yield nominee, _likeliest(nominee, free, filers, alone=seats[_seat(nominee.race)] == 1)


def _fits(nominee: Nominee, index: dict[Any, list[Any]]) -> list[Resemblance]:
    """`index` lists the filers under each word of their names, and under their seats."""
    name, race = nominee.name, nominee.race
    parsed = parse_name(name)
    near = {filer.Index: filer for key in (*parsed.family, *parsed.given[1:], _seat(race)) for filer in index[key]}
    fits = []
    for filer in near.values():
        theirs, here = filer.name, _seat(filer) == _seat(race)
        surname = same_surname(name, theirs)
        given = (surname or here) and same_given_name(name, theirs)
        if not (surname or (here and ((given and similar_surname(name, theirs)) or _back_to_front(name, theirs)))):
            continue
        party, office = filer.party == nominee.side, filer.office == race.office
        rival = filer.party not in (nominee.side, "OTHER")
        initial = same_initial(name, theirs)
        grounds = {
            BY_NAME: surname and office and ((given and (here or not rival)) or (initial and here and not rival)),
            BY_SEAT: surname and here and party and not _another_senator(filer, nominee),
            BY_MEMBER: surname and initial and party and office and filer.sitting,
            BY_SIMILAR_NAME: not surname and party,
        }
        fits += [
            Resemblance((rank, not here), why, filer) for rank, (why, holds) in enumerate(grounds.items()) if holds
        ][:1]
    return fits


def _back_to_front(name: str, filed: str) -> bool:
    """Some file as `GIVEN, SURNAME`."""
    return "," in filed and same_person(name, filed.replace(",", " "))


def _seat(row: Any) -> tuple[str, int]:
    """A filer's or a race's, within its state. The FEC numbers an at-large seat 0."""
    return row.office, max(row.district, 1) if row.office not in OFFICES or OFFICES[row.office].districts else 0


def _another_senator(filer: Any, nominee: Nominee) -> bool:
    """Senators who are not up for election file too."""
    return filer.sitting and OFFICES[filer.office].staggered and nominee.race.incumbent != nominee.side


def _unmatched(nominee: Nominee, free: list[Any]) -> Filing:
    """Those who raise under $5,000 need not file, so absence means little money unless the match may have failed."""
    lone = ";" not in getattr(nominee.race, f"{nominee.side.lower()}_candidate")
    if lone and nominee.race.incumbent == nominee.side:
        return Filing(UNKNOWN, Note("member_not_found", "a sitting member must have filed, but no name fits"))
    for filer in sorted(free, key=lambda filer: -filer.raised):
        here = _seat(filer) == _seat(nominee.race) and not _another_senator(filer, nominee)
        namesake = same_surname(nominee.name, filer.name)
        if namesake and filer.party == nominee.side and same_given_name(nominee.name, filer.name):
            return Filing(UNKNOWN, Note("other_office", "the nominee has reported only for another office"))
        could_be = ((here and lone) or namesake) if filer.party == nominee.side else (here and namesake)
        if could_be and filer.raised >= REAL_MONEY:
            return Filing(UNKNOWN, Note("possible_filer", "no name fits, but it could be {filer}", filer=filer.name))
    return Filing(ABSENT, Note("not_filed", "not in the file, so taken to have raised nothing"))


def _likeliest(nominee: Nominee, free: list[Any], everyone: list[Any], *, alone: bool) -> Filing:
    """For a side with no named nominee: the sitting member, or else the party's best-funded filer for the seat."""
    race = nominee.race
    here = [f for f in free if (f.party == nominee.side or f.no_party) and _seat(f) == _seat(race) and not f.behind]
    here = [filer for filer in here if not _moved_on(filer, everyone)]
    field = [filer for filer in here if not filer.no_party]
    staggered = OFFICES[race.office].staggered
    if race.incumbent == nominee.side:
        member = name if isinstance(name := getattr(race, "member", ""), str) else ""
        # A member's party is known even where the file lacks it.
        members = field + [filer for filer in here if filer.no_party and filer.sitting]
        sitting = [f for f in members if same_surname(member, f.name) or (f.sitting and not staggered)]
        rivals = [filer.raised for filer in field if not filer.sitting]
        if running := [filer for filer in sitting if OUTRAISED * filer.raised >= max(rivals, default=0)]:
            return Filing(
                ASSUMED, Note("sitting_member", "the sitting member"), max(running, key=lambda filer: filer.raised)
            )
        if not field or (staggered and not sitting and any(filer.sitting for filer in field)):
            return Filing(UNKNOWN, Note("member_not_found", "no nominee is named, and the sitting member is not found"))
    if not alone:
        return Filing(UNKNOWN, TWO_SEATS)
    field = [filer for filer in field if not (staggered and filer.sitting)]
    most = max([REAL_MONEY, *(filer.raised for filer in field)])
    if unlabelled := [filer.name for filer in here if filer.no_party and not filer.sitting and filer.raised > most]:
        template = "no nominee is named, and it could be {filer}, whose party the file lacks"
        return Filing(UNKNOWN, Note("possible_filer", template, filer=unlabelled[0]))
    if field:
        return Filing(
            ASSUMED, Note("best_funded", "the party's best-funded filer"), max(field, key=lambda filer: filer.raised)
        )
    return Filing(ABSENT, Note("nobody_filed", "nobody of the party has filed, so it is taken to have raised nothing"))


def _moved_on(filer: Any, filers: list[Any]) -> bool:
    """Whether the same person has raised as much for a higher office."""
    return any(
        OFFICES[other.office].experience > OFFICES[filer.office].experience
        and other.raised >= filer.raised > 0
        and same_full_name(filer.name, other.name)
        for other in filers
    )
