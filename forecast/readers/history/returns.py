"""A results file of any layout, as one count of votes for each race."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections.offices import GENERIC, Office
from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, header_key, read_tables, refuse_problems
from forecast.readers.polls.contests import contests
from forecast.readers.polls.screening import because

_FIELDS = {
    "race_id": "raceid",
    "office": "office officetype officename chamber race contest",
    "state": "statepo stateabbrev statecode state statename st",
    "district": "district cd seatnumber districtnumber",
    "special": "special",
    "cycle": "cycle year electionyear",
    "margin": "margin actualmargin demmargin",
    "dem_votes": "demvotes democratvotes democraticvotes dvotes",
    "rep_votes": "repvotes republicanvotes gopvotes rvotes",
    "other_votes": "othervotes othvotes",
    "total_votes": "totalvotes total",
    "winner": "winner winningparty winnerparty won elected",
    "dem_candidate": "demcandidate democraticcandidate",
    "rep_candidate": "repcandidate republicancandidate",
    "other_candidate": "othercandidate",
    "other_margin": "othermargin",
    "runoff_margin": "runoffmargin",
    "candidate": "candidate candidatename name",
    "party": "party partydetailed partysimplified ballotparty candidateparty",
    "votes": "candidatevotes votes",
    "write_in": "writein",
    "stage": "stage",
    "runoff": "runoff",
    "round": "rankedchoiceround round",
}
FIELDS = {name: tuple(keys.split()) for name, keys in _FIELDS.items()}
SEAT = ["office", "state", "district", "special"]
_NO_VOTE = r"(?i)blanks?|blank votes?.*|void|(over|under) ?votes?|(continuing|exhausted) ballots|totals?|spoiled.*"
_STATE_PARTY = re.compile(r"(?i)democrat(ic)?\W+(farmer|npl|nonpartisan)")
_NOT_CALLED = {"undecided", "uncalled", "tooclose", "tooclosetocall", "pending", "runoff", "recount", "tie"}
UNDECIDED = "undecided"


class Candidate(NamedTuple):
    """`party` is DEM, REP or OTHER. `votes` is NaN where the file has none."""

    name: str
    party: str
    votes: float
    won: bool = False


@dataclass(frozen=True)
class Count:
    """What a file says of one race. `special` is None, and a figure NaN, where it does not say."""

    table: Table
    rows: tuple[int, ...]
    office: str
    state: str
    district: int
    special: bool | None
    candidates: tuple[Candidate, ...]
    runoff: tuple[Candidate, ...] = ()
    winner: str = ""  # a party, a candidate's name, or UNDECIDED
    total: float = math.nan
    margin: float = math.nan
    other_margin: float = math.nan
    runoff_margin: float = math.nan


class Returns(NamedTuple):
    """`rows` has each input row's `file` and `row`, and the `reason`, if any, that it is in no count."""

    counts: list[Count]
    rows: pd.DataFrame
    notes: list[str]


def read_returns(source: Source, cycle: int, offices: Mapping[str, Office], office: str = "") -> Returns:
    """That year's counts, from one row for each race or for each candidate. `office` is for rows that name none."""
    tables, counts, ledgers = read_tables(source, FIELDS), [], []
    for table in tables:
        by_candidate = "votes" in table.fields and "party" in table.fields
        if not (by_candidate or {"margin", "winner", "dem_votes", "rep_votes"} & set(table.fields)):
            raise ForecastError(
                f"{table.name} has no column of results. Its columns are: {', '.join(table.headers)[:300]}. Give "
                "margin, or dem_votes and rep_votes, or a row for each candidate with party and votes."
            )
        rows = table.cells.index
        lines = _seats(table, cycle, offices, office)
        reason = lines["reason"]
        if by_candidate:
            found, reason = _by_candidate(table, lines)
        else:
            found = _by_race(table, lines[reason == ""])
        counts += found
        reason = reason.reindex(rows).fillna("it is of another year")
        ledgers.append(pd.DataFrame({"file": table.name, "row": rows, "reason": reason}))
    refuse_problems(tables)
    return Returns(counts, pd.concat(ledgers, ignore_index=True), [note for table in tables for note in table.notes])


def _seats(table: Table, cycle: int, offices: Mapping[str, Office], office: str) -> pd.DataFrame:
    """Each row's seat and stage. Rows whose `year` is another are dropped unread, since MIT's files span decades."""
    runoff = table.text("stage").str.contains("runoff", case=False) | (table.parse("runoff", values.flag) == 1)
    late = table.parse("cycle", values.whole).astype(float).fillna(cycle) - cycle
    table.cells = table.cells[(late == 0) | (runoff & (late == 1))]
    if "race_id" in table.fields and not {"state", "district"} & set(table.fields):
        table.fields["office"] = table.fields["race_id"]
    if table.cells.empty:
        raise ForecastError(f"{table.name} has no result of {cycle}. Check the year.")
    seats = contests(table, office, "", offices)
    if (unnamed := seats["office"] == "").any():
        if not (named_by := [name for name in ("office", "race_id") if name in table.fields]):
            table.require("office")
        said = {row for row, _ in table.problems}
        table.complain(seats.index[unnamed].difference(list(said)), named_by[0], "names no office. Write one.")
    causes = {
        "it is of another year": seats["cycle"].astype(float).fillna(cycle) != cycle,
        "it is of a primary": table.text("stage").str.match(r"(?!jungle).*(pri|caucus)|pre$", case=False),
    }
    numbered = seats["office"].map(
        {name: kind.districts and not values.is_own(name, offices) for name, kind in offices.items()}
    )
    district = seats["district"].astype(float).fillna(0)
    return seats.assign(
        state=seats["state"].mask(seats["office"] == GENERIC, ""),
        district=district.mask(numbered.eq(True) & (district == 0), 1).astype(int),  # MIT numbers an at-large seat 0
        special=seats["special"].fillna(-1),
        runoff=runoff,
        reason=because(pd.Series("", seats.index, dtype=object), causes),
    )


def _by_race(table: Table, lines: pd.DataFrame) -> list[Count]:
    if len(sides := {"dem_votes", "rep_votes"} & set(table.fields)) == 1:
        table.require(*({"dem_votes", "rep_votes"} - sides))
    margins = {name: table.parse(name, values.margin) for name in ("margin", "other_margin", "runoff_margin")}
    if (known := margins["margin"].dropna()).nunique() >= 10 and known.abs().max() <= 1:
        raise ForecastError(f"Every margin in {table.name} is from -1 to 1. Give points, such as 5.2 for 0.052.")
    people = {
        party: (table.parse(f"{side}_candidate", values.candidate, ("", "")), table.parse(f"{side}_votes", _votes))
        for side, party in (("dem", "DEM"), ("rep", "REP"), ("other", "OTHER"))
    }
    total, winner = table.parse("total_votes", _votes), table.parse("winner", _winner, "")
    return [
        Count(
            table,
            (row,),
            *_seat(*seat),
            candidates=tuple(Candidate(names[row][0], party, votes[row]) for party, (names, votes) in people.items()),
            winner=winner[row],
            total=total[row],
            **{name: column[row] for name, column in margins.items()},
        )
        for row, *seat in lines[SEAT].itertuples()
    ]


def _by_candidate(table: Table, lines: pd.DataFrame) -> tuple[list[Count], pd.Series]:
    """The counts, and why any row is in none. A candidate's lines, by party, county or way of voting, are added."""
    lines = lines.assign(
        name=table.parse("candidate", values.name, ""),
        party=table.parse("party", _party, "OTHER").mask(table.parse("write_in", values.flag) == 1, "OTHER"),
        votes=table.parse("votes", _votes).astype(float),
        won=table.parse("winner", values.flag) == 1,
        round=table.parse("round", values.whole).astype(float).fillna(1),
    )
    causes = {
        "it counts ballots that chose nobody": lines["name"].str.fullmatch(_NO_VOTE),
        "a later round replaces it": lines["round"] < lines.groupby(SEAT)["round"].transform("max"),
    }
    reason = because(lines["reason"], causes)
    counts = []
    for seat, own in lines[reason == ""].groupby(SEAT, sort=False):
        first, second = (_candidates(own[own["runoff"] == later]) for later in (False, True))
        counts.append(Count(table, tuple(own.index), *_seat(*seat), first or second, second if first else ()))
    return counts, reason


def _candidates(lines: pd.DataFrame) -> tuple[Candidate, ...]:
    """A candidate on several parties' lines, as in New York, has all their votes and the major party's label."""
    people: dict[str, Candidate] = {}
    for name, party, votes, won in lines[["name", "party", "votes", "won"]].to_numpy():
        if earlier := people.get(key := name.casefold() or party):
            party = party if earlier.party == "OTHER" else earlier.party
            votes, won = float(np.nansum([votes, earlier.votes])), won or earlier.won
        people[key] = Candidate(name.title() if name.isupper() else name, party, votes, won)
    return tuple(people.values())


def _seat(office: str, state: str, district: int, special: float) -> tuple[str, str, int, bool | None]:
    return office, state, int(district), None if special < 0 else bool(special)


def _votes(cell: str) -> float:
    """A count, whose thousands may be set apart in any way. MIT gives an unopposed candidate -1."""
    votes = values.amount(cell.replace(".", "") if re.fullmatch(r"\d{1,3}\.\d{3}", cell) else cell)
    if votes < -1:
        raise ValueError("is not a number of votes.")
    return abs(votes)


def _party(cell: str) -> str:
    return "DEM" if _STATE_PARTY.match(cell) else values.side(cell) or "OTHER"


def _winner(cell: str) -> str:
    if values.is_blank(cell):
        return UNDECIDED if header_key(cell) == "tbd" else ""
    if header_key(cell) in _NOT_CALLED:
        return UNDECIDED
    return "OTHER" if header_key(cell) in ("other", "oth", "ind", "i", "independent") else values.side(cell) or cell
