"""A results file of any layout, as one count of votes for each race."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections.ballot_lines import chose_nobody, counts_of, middle_rounds
from forecast.elections.counts import PARTIES, UNDECIDED, WHOLE, Candidate, Count, Round
from forecast.elections.names import listed
from forecast.elections.offices import GENERIC, Office
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, header_key, read_tables, refuse_problems
from forecast.readers.polls.contests import contests
from forecast.reasons import because, first_cause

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
    "winner": "winner winningparty winnerparty won",
    "elected": "elected",
    "dem_candidate": "demcandidate democraticcandidate",
    "rep_candidate": "repcandidate republicancandidate",
    "other_candidate": "othercandidate",
    "other_margin": "othermargin",
    "runoff_margin": "runoffmargin",
    "margin_sd": "marginsd",
    "reported": "reported",
    "official": "official certified",
    "certain": "certain uncontested",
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
_STATE_PARTY = re.compile(r"(?i)democrat(ic)?\W+(farmer|npl|nonpartisan)")
_NOT_CALLED = {"undecided", "uncalled", "tooclose", "tooclosetocall", "pending", "runoff", "recount", "tie"}
_WRITE_IN = re.compile(r"(?i)\s*\(write.?in\)")
# Ten margins that all lie within a point of zero are fractions.
FEWEST_FRACTIONS = 10

OTHER_YEAR = Note("other_year", "it is of another year")
PRIMARY = Note("primary", "it is of a primary")
NO_VOTE = Note("no_vote", "it counts ballots that chose nobody")
MIDDLE_ROUND = Note("middle_round", "a later round replaces it")


class Entry(NamedTuple):
    """What some rows of a file say of one seat. `special` is None where they do not say."""

    table: Table
    rows: tuple[int, ...]
    office: str
    state: str
    district: int
    special: bool | None
    result: Count


class Returns(NamedTuple):
    """`rows` has each input row's `file` and `row`, and the `reason`, if any, that it is in no count."""

    counts: list[Entry]
    rows: pd.DataFrame
    notes: list[Note]


def read_returns(source: Source, cycle: int, offices: Mapping[str, Office], office: str = "") -> Returns:
    """That year's counts, from one row for each race or for each candidate. `office` is for rows that name none."""
    tables, entries, ledgers = read_tables(source, FIELDS), [], []
    for table in tables:
        if "elected" in table.fields and "winner" not in table.fields:
            table.fields["winner"] = table.fields.pop("elected")
        by_candidate = "votes" in table.fields and "party" in table.fields
        if not (by_candidate or {"margin", "winner", "dem_votes", "rep_votes"} & set(table.fields)):
            raise ForecastError(
                "no_results_column",
                "{file} has no column of results. Its columns are: {columns:20}.",
                remedy="Give margin, or dem_votes and rep_votes, or a row for each candidate with party and votes.",
                file=table.name,
                columns=list(table.headers),
            )
        rows = table.cells.index
        seats = _seats(table, cycle, offices, office)
        found, reason = _by_candidate(table, seats) if by_candidate else _by_race(table, seats)
        entries += _with_progress(table, found)
        reason = because(reason.reindex(rows, fill_value=""), {OTHER_YEAR: ~rows.isin(seats.index)})
        ledgers.append(pd.DataFrame({"file": table.name, "row": rows, "reason": reason}))
    refuse_problems(tables)
    return Returns(entries, pd.concat(ledgers, ignore_index=True), [note for table in tables for note in table.notes])


def _seats(table: Table, cycle: int, offices: Mapping[str, Office], office: str) -> pd.DataFrame:
    """Each row's seat and stage. Rows whose `year` is another are dropped unread, since MIT's files span decades."""
    runoff = table.text("stage").str.contains("runoff", case=False) | (table.parse("runoff", values.flag) == 1)
    late = table.parse("cycle", values.whole).astype(float).fillna(cycle) - cycle
    table.cells = table.cells[(late == 0) | (runoff & (late == 1))]
    if "race_id" in table.fields and not {"state", "district"} & set(table.fields):
        table.fields["office"] = table.fields["race_id"]
    if table.cells.empty:
        raise ForecastError(
            "no_results", "{file} has no result of {cycle}.", remedy="Check the year.", file=table.name, cycle=cycle
        )
    seats = contests(table, office, "", offices)
    if (unnamed := seats["office"] == "").any():
        if not (named_by := [name for name in ("office", "race_id") if name in table.fields]):
            table.require("office")
        said = {row for row, _ in table.problems}
        table.complain(
            seats.index[unnamed].difference(list(said)),
            named_by[0],
            Note("no_office", "names no office.", remedy="Write one."),
        )
    causes = {
        OTHER_YEAR: seats["cycle"].astype(float).fillna(cycle) != cycle,
        PRIMARY: table.text("stage").str.match(r"(?!jungle).*(pri|caucus)|pre$", case=False),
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
        reason=first_cause(seats.index, causes),
    )


def _by_race(table: Table, seats: pd.DataFrame) -> tuple[list[Entry], pd.Series]:
    """The entries, and why any row is in none."""
    if len(sides := {"dem_votes", "rep_votes"} & set(table.fields)) == 1:
        table.require(*({"dem_votes", "rep_votes"} - sides))
    figures = {name: table.parse(name, values.margin) for name in ("margin", "other_margin", "runoff_margin")}
    if (known := figures["margin"].dropna()).nunique() >= FEWEST_FRACTIONS and known.abs().max() <= 1:
        raise ForecastError(
            "fractions",
            "Every margin in {file} is from -1 to 1.",
            remedy="Give points, such as 5.2 for 0.052.",
            file=table.name,
        )
    figures |= {
        "margin_sd": table.parse("margin_sd", _spread),
        "winner": table.parse("winner", _winner, ""),
        "elected": table.parse("elected", values.name, ""),
        "certain": table.parse("certain", values.side, ""),
    }
    people = {
        side: (table.parse(f"{side.lower()}_candidate", _people, ()), table.parse(f"{side.lower()}_votes", _votes))
        for side in (*PARTIES, "OTHER")
    }
    total, said = table.parse("total_votes", _votes), pd.DataFrame(figures).to_dict("index")
    entries = []
    for row, *seat in seats.loc[seats["reason"] == "", SEAT].itertuples():
        field = [person for side, (names, votes) in people.items() for person in _column(side, names[row], votes[row])]
        entries.append(Entry(table, (row,), *_seat(*seat), Count(Round(tuple(field), total[row]), **said[row])))
    return entries, seats["reason"]


def _column(side: str, people: tuple[Candidate, ...], votes: float) -> list[Candidate]:
    """A column's candidates. An independent in a party's column carries that side, unless they are a write-in."""
    if side in PARTIES and len(people) > 1:  # their votes are the side's, and none of them is known to lead it
        people = (Candidate("; ".join(person.name for person in people), ""),)
    first, *rest = (person._replace(party=person.party or side) for person in people or (Candidate("", side),))
    stands_in = side in PARTIES and first.party != side and not first.write_in
    return [first._replace(votes=votes, side=side if stands_in else ""), *rest]


def _by_candidate(table: Table, seats: pd.DataFrame) -> tuple[list[Entry], pd.Series]:
    """The entries, and why any row is in none."""
    lines = seats[[*SEAT, "runoff"]].assign(
        name=table.parse("candidate", values.name, ""),
        party=table.parse("party", _party, "OTHER"),
        write_in=table.parse("write_in", values.flag) == 1,
        votes=table.parse("votes", _votes).astype(float),
        won=table.parse("winner", values.flag) == 1,
        round=table.parse("round", values.whole).astype(float).fillna(1),
    )
    reason = because(seats["reason"], {NO_VOTE: chose_nobody(lines), MIDDLE_ROUND: middle_rounds(lines, SEAT)})
    lines = lines[reason == ""]
    rows = lines.groupby(SEAT).groups
    return [
        Entry(table, tuple(rows[seat]), *_seat(*seat), count) for seat, count in counts_of(lines, SEAT).items()
    ], reason


def _with_progress(table: Table, entries: list[Entry]) -> list[Entry]:
    """A race is as far counted, and as official, as the least of its rows."""
    reported = table.parse("reported", _percentage).astype(float).fillna(WHOLE).to_dict()
    unofficial = (table.parse("official", values.flag) == 0).to_dict()

    def progress(rows: tuple[int, ...]) -> dict[str, Any]:
        return {"reported": min(reported[row] for row in rows), "provisional": any(unofficial[row] for row in rows)}

    return [entry._replace(result=replace(entry.result, **progress(entry.rows))) for entry in entries]


def _seat(office: str, state: str, district: int, special: float) -> tuple[str, str, int, bool | None]:
    return office, state, int(district), None if special < 0 else bool(special)


def _votes(cell: str) -> float:
    """A count, whose thousands may be set apart in any way. MIT gives an unopposed candidate -1."""
    votes = values.amount(cell.replace(".", "") if re.fullmatch(r"\d{1,3}\.\d{3}", cell) else cell)
    if votes < -1:
        raise ForecastError("not_votes", "is not a number of votes.")
    return abs(votes)


def _percentage(cell: str) -> float:
    if not (math.isnan(number := values.number(cell)) or 0 <= number <= WHOLE):
        raise ForecastError("not_a_percentage", "is not a percentage from 0 to 100.")
    return number


def _spread(cell: str) -> float:
    if (points := values.number(cell)) < 0:
        raise ForecastError("negative_sd", "is below zero.")
    return points


def _people(cell: str) -> tuple[Candidate, ...]:
    """From `Ann Lee (I); Bo Day`. The party is empty where no brackets give it."""
    people = []
    for entry in listed(cell):
        name, party = values.candidate(_WRITE_IN.sub("", entry))
        write_in = bool(_WRITE_IN.search(entry))
        people.append(Candidate(name, "OTHER" if write_in else party, write_in=write_in))
    return tuple(people)


def _party(cell: str) -> str:
    return "DEM" if _STATE_PARTY.match(cell) else values.side(cell) or "OTHER"


def _winner(cell: str) -> str:
    if values.is_blank(cell):
        return UNDECIDED if header_key(cell) == "tbd" else ""
    if header_key(cell) in _NOT_CALLED:
        return UNDECIDED
    return "OTHER" if header_key(cell) in ("other", "oth", "ind", "i", "independent") else values.side(cell) or cell
