"""Which seat each row of a results file is of, and why some rows are of none."""

import datetime as dt
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from forecast.elections.laws import SAME_ELECTION, law
from forecast.elections.offices import GENERIC, OFFICES, Office
from forecast.elections.parties import PARTIES
from forecast.elections.states import NATION
from forecast.elections.tables import SEAT
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import date_text, dates, values
from forecast.readers.cells.grid import Table
from forecast.readers.cells.headers import header_key
from forecast.readers.cells.hints import ORDERS
from forecast.readers.polls.contests import contests
from forecast.readers.results import layout
from forecast.reasons import because, first_cause

OTHER_YEAR = Note("other_year", "it is of another year")
PRIMARY = Note("primary", "it is of a primary")
EARLIER = Note("earlier_election", "it is dated weeks before the election, as a primary is")
OF_RACES = Note("total_row", "it is a total of several races")
# No national vote for president has been this small since 1924, and no state's has been this large.
FEWEST_NATIONAL_VOTES = 30_000_000

_FEDERAL = r"(?i)\b(u\.? ?s\b|united states|congress)"
# From an office's title on a ballot to its plain name.
_TITLES = {
    r"\(vote for.*|\b(of the )?united states( of america)?|\bu\.? ?s\b\.?|\b\d+th congress\b|\bstatewide\b": "",
    r"(\band|&|/|-) ?(for )?(vice|lieutenant|lt)\W+(president|governor|gov)\b\.?|\belectors?( (of|for))?\b": "",
    r"\b(member,? (of )?)?(house of representatives|(rep\.?|representatives?) (in|to) congress|congress)\b": "House",
    r"^\W*rep\b\.?": "House",
    r"\bdist\b\.?|\bdistrict no\b\.?": "District",
    r"\W*\b(unexpired|partial) term\)?": " special",
    r"\W*\bfull term\)?": " regular",
}


def read_seats(
    table: Table, cycle: int, day: dt.date, offices: Mapping[str, Office], office: str
) -> tuple[pd.DataFrame, pd.Series]:
    """The seat and stage of each row that has one, and for every row the reason, if any, that it has none.

    The table keeps only the rows with a seat. The others are not read further, since MIT's files span decades.
    `day` is the first on which any of the election's races is held.
    """
    reason = _without(table, first_cause(table.cells.index, {OF_RACES: _totals_of_races(table)}))
    stage = table.parse("stage", str.lower, "")
    runoff = stage.isin([s for s in stage.unique() if re.search("run.?off", s)])
    runoff |= table.parse("runoff", values.flag) == 1
    year = (
        table.parse("cycle", values.whole)
        .astype(float)
        .fillna(table.parse("election_date", values.year_in).astype(float))
    )
    late = year.fillna(cycle) - cycle
    causes = {
        OTHER_YEAR: ~((late == 0) | (runoff & (late == 1))),
        PRIMARY: stage.isin([s for s in stage.unique() if re.match(r"(?!jungle).*(pri|caucus)|pre$", s)]),
    }
    if causes[OTHER_YEAR].all():
        raise ForecastError(
            "no_results", "{file} has no result of {cycle}.", remedy="Check the year.", file=table.name, cycle=cycle
        )
    by_id = "race_id" in table.fields and not {"state", "district"} & set(table.fields)
    if by_id and ("office" not in table.fields or table.could_hold("race_id", table.fields["race_id"])):
        table.fields["office"] = table.fields["race_id"]
    reason = _without(table, because(reason, causes))
    if table.fields.get("office") not in (None, table.fields.get("race_id")):
        reason = _without(table, because(reason, _other_offices(table, offices)))
    _require_rows(table, reason, cycle)
    seats = _contests(table, offices, office)
    reason = _without(table, because(reason, {EARLIER: _held_earlier(table, seats, day, offices)}))
    _require_rows(table, reason, cycle)
    reason = _without(table, because(reason, {OTHER_YEAR: seats["cycle"].astype(float).fillna(cycle) != cycle}))
    numbered = seats["office"].isin(
        [name for name, kind in offices.items() if kind.districts and not values.is_own(name, offices)]
    )
    district = seats["district"].astype(float)
    seats = seats.assign(
        state=seats["state"].mask(seats["office"] == GENERIC, ""),
        district=district.mask(numbered & (district == 0), 1).fillna(0).astype(int),  # MIT numbers an at-large seat 0
        special=seats["special"].fillna(-1),
        runoff=runoff,
    )
    return seats.loc[table.cells.index, [*SEAT, "runoff"]], reason


def _require_rows(table: Table, reason: pd.Series, cycle: int) -> None:
    if table.cells.empty:
        template = "{file} has no result of {cycle}: every row is left out, the first because {reason}."
        raise ForecastError("no_results", template, file=table.name, cycle=cycle, reason=reason.iloc[0])


def _held_earlier(table: Table, seats: pd.DataFrame, day: dt.date, offices: Mapping[str, Office]) -> pd.Series:
    """The rows dated well before their race's first round, in whichever order the day and the month may stand.

    A special election, and one for a user's own office, may be held on any day.
    """
    headed_date = (k for k in table.unread() if header_key(table.headers[k]) == "date")
    if (column := table.fields.get("election_date", next(headed_date, None))) is None:
        return pd.Series(False, seats.index)
    spans = replace(table, problems=[]).parse(column, date_text.span, None)
    orders = list(ORDERS)
    with suppress(ForecastError):
        orders = [dates.choose_order(table, spans.dropna())]

    def is_early(written: date_text.Span | None, office: str, state: str) -> bool:
        if not written or values.is_own(office, offices):
            return False
        first_round, _ = law(day.year, office, state).rounds(day)
        latest = max(date_text.days(written, order, day.year)[1] for order in orders)
        return latest < min(first_round, day) - SAME_ELECTION

    rows = spans, seats["office"], seats["state"]
    early = replace(table, problems=[]).apply(is_early, *rows, blame=column, failed=False) & (seats["special"] != 1)
    if early.any():
        table.fields["election_date"] = column
    return early


def _totals_of_races(table: Table) -> pd.Series:
    """The rows that say `Total` in place of their race."""

    def says(name: str) -> pd.Series:
        return table.parse(name, lambda cell: bool(re.fullmatch(r"(?i)(\w+ )?totals?:?", cell)), False).astype(bool)

    found = says("candidate") & (table.text("office") == "") & ("office" in table.fields)
    for name in {"race_id", "cycle", "state", "district", "office"} & set(table.fields):
        found |= says(name)
    return found


def _without(table: Table, reason: pd.Series) -> pd.Series:
    """Takes the rows that have a reason out of the table."""
    if not (kept := reason.loc[table.cells.index] == "").all():
        table.cells = table.cells[kept]
    return reason


def _other_offices(table: Table, offices: Mapping[str, Office]) -> dict[Note, pd.Series]:
    """The rows of offices that are not forecast. The rest are given their offices' plain names."""
    titles = table.text("office")
    plain = {title: _plain(title, offices) for title in titles.unique()}
    other = [title for title, name in plain.items() if name is None]
    other += _legislatures(table, {title: name for title, name in plain.items() if name}, offices)
    if len(other) == len(plain):
        return {}  # each is then refused, with the offices that are known
    local = _in_districts(table, {title: name for title, name in plain.items() if name}, offices)
    if renamed := {title: name for title, name in plain.items() if name not in (None, title)}:
        table.cells[table.fields["office"]] = titles.map({title: renamed.get(title, title) for title in plain})
    other_titles = list(dict.fromkeys([*other, *(f"{title} by district" for title in titles[local].unique())]))
    return {
        Note("other_office", "it is of another office ({offices:3})", offices=other_titles): titles.isin(other) | local
    }


def _plain(title: str, offices: Mapping[str, Office]) -> str | None:
    """A name that `values.race` reads, or None for an office that is not among these."""
    short = title
    for wordy, words in _TITLES.items():
        short = re.sub(wordy, words, short, flags=re.IGNORECASE)
    if re.search(r"(?i)\w house of rep", title) and not re.search(_FEDERAL, title) and "district" in title.lower():
        short = title  # a legislature's, as in NC House of Representatives District 12
    for name in filter(None, (title, " ".join(short.split()).strip(" ,-"))):
        with suppress(ValueError):
            values.race(name, offices)
            return name
    return None if title else ""


def _legislatures(table: Table, plain: Mapping[str, str], offices: Mapping[str, Office]) -> list[str]:
    """Beside a `U.S. Senate`, a bare `Senate` with other candidates is the state's own."""
    kinds = {title: values.race(name, offices).office for title, name in plain.items()}
    federal = {title for title in kinds if re.search(_FEDERAL, title)}
    ambiguous = [title for title in kinds.keys() - federal if kinds[title] in {kinds[t] for t in federal}]
    if not ambiguous or "candidate" not in table.fields:
        return []
    rows = pd.DataFrame({name: table.text(name) for name in ("office", "state", "candidate", "party")})
    rows = rows.drop_duplicates()
    rows = rows[rows["party"].map(layout.party).isin(PARTIES)].assign(kind=lambda rows: rows["office"].map(kinds))
    sure = rows[rows["office"].isin(federal)]
    beside = set(rows.merge(sure[["state", "kind"]].drop_duplicates())["office"])
    alike = set(rows.merge(sure[["state", "kind", "candidate"]])["office"])
    return sorted(title for title in ambiguous if title in beside - alike)


def _in_districts(table: Table, plain: Mapping[str, str], offices: Mapping[str, Office]) -> pd.Series:
    """The rows of a bare `Senate` whose numbered districts each have their own candidates: a legislature's."""
    kinds = {title: offices.get(values.race(name, offices).office) for title, name in plain.items()}
    whole = [t for t, kind in kinds.items() if kind and not (kind.districts or kind.electoral_college)]
    whole = [
        t
        for t in whole
        if not (re.search(_FEDERAL, t) or values.is_own(values.race(plain[t], offices).office, offices))
    ]
    rows = pd.DataFrame({name: table.text(name) for name in ("office", "state", "district", "candidate", "party")})
    rows = rows[rows["office"].isin(whole)]
    people = rows.drop_duplicates()
    people = people[people["party"].map(layout.party).isin(PARTIES) & (people["candidate"] != "")]
    several = people.groupby(["office", "state"])["district"].transform("nunique") > 1
    alone = people.groupby(["office", "state", "candidate"])["district"].transform("nunique") == 1
    numbered = people["district"].map(lambda cell: bool(re.search("[1-9]", cell))).astype(bool)
    local = people.loc[several & alone & numbered, ["office", "state", "district"]].drop_duplicates()
    return pd.Series(table.cells.index.isin(rows.reset_index(names="row").merge(local)["row"]), table.cells.index)


def _contests(table: Table, offices: Mapping[str, Office], office: str) -> pd.DataFrame:
    if "seat_name" in table.fields and "district" not in table.fields:  # FiveThirtyEight's `District 3` or `Class II`
        numbers = table.parse("seat_name", lambda cell: "".join(re.findall(r"District (\d+)", cell)), "")
        table.fields["district"] = table.fields.pop("seat_name")
        table.cells[table.fields["district"]] = numbers
    if "state" in table.fields:
        states = table.parse("state", lambda cell: re.sub(r"^([MN])([123])$", r"\1E-\2", cell), "")  # and its M2, N2
        table.cells[table.fields["state"]] = states
    seats = contests(table, table.unsaid("office") or office, "", offices)
    if (unnamed := seats["office"] == "").any():
        if not (named_by := table.first_of("office", "race_id")):
            raise table.lacks("column for office", "Add one, or give --office.")
        said = {row for row, _ in table.problems}
        problem = Note("no_office", "names no office.", remedy="Write one.")
        table.complain(seats.index[unnamed].difference(list(said)), named_by, problem)
    if "state" not in table.fields and not table.hints.state:
        _require_state(table, seats, offices)
    return seats


def _require_state(table: Table, seats: pd.DataFrame, offices: Mapping[str, Office]) -> None:
    """A row for president with no state is the nation's, unless its places or its few votes show otherwise."""
    built_in = seats["office"].isin([name for name in OFFICES if not values.is_own(name, offices)])
    nameless = built_in & (seats["state"] == "")
    if (national := built_in & (seats["state"] == NATION)).any():
        cast = sum(table.parse(name, layout.votes)[national].sum() for name in ("votes", "dem_votes", "rep_votes"))
        unsaid = table.parse("office", lambda cell: values.race(cell, offices).state != NATION, True).astype(bool)
        in_parts = layout.places_of(table)[national].nunique().max() > 1 and not cast
        nameless |= national & unsaid & bool(in_parts or 101 < cast < FEWEST_NATIONAL_VOTES)
    if nameless.any() and (seats["state"][built_in & ~nameless] == "").all():
        raise table.lacks("column for state", "Add one, or give --state.")
