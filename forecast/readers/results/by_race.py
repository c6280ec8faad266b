"""A table with a row for each race, or for each place in one."""

import math
import re

import pandas as pd

from forecast.elections.counts import UNDECIDED, WHOLE, Candidate, Count, Round, votes_of
from forecast.elections.parties import CAUCUSES, PARTIES
from forecast.elections.tables import SEAT
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, codes
from forecast.readers.cells.headers import header_key
from forecast.readers.cells.hints import ignoring
from forecast.readers.results import layout, totals
from forecast.readers.results.layout import Entry
from forecast.reasons import first_cause

# Ten margins that all lie within a point of zero are fractions, whatever was expected.
FEWEST_FRACTIONS = 10
_LEADER = re.compile("(party)?(lead(er|ing)|ahead)(party)?")
_WHOSE_LEAD = Note(
    "whose_lead", "does not say which side leads.", remedy="Write DEM or REP, or a name with (D) or (R)."
)
_CONTRADICTS = Note("two_winners", "contradicts the row's winner.", remedy="Make them agree.")


def take_candidates_columns(table: Table) -> None:
    """A canvass heads each column of votes with its candidate, as in `Ann Lee (D)`, or with their party."""
    if {"dem_votes", "rep_votes", "votes"} & set(table.fields):
        return
    counts = [k for k in table.unread() if table.could_hold("votes", k)]
    bare = {k: layout.SHARE_WORD.sub("", table.headers[k]).replace("()", "").strip(" _") for k in counts}
    heads = {k: _side(bare[k]) for k in counts}
    if any(heads[k] in PARTIES and bare[k] == table.headers[k] for k in counts):  # votes come before their shares
        heads = {k: side for k, side in heads.items() if bare[k] == table.headers[k]}
    if all(list(heads.values()).count(side) == 1 for side in PARTIES) and "margin" not in table.fields:
        for k, side in heads.items():
            if side or header_key(bare[k]) in ("other", "others", "writein", "writeins", "scattering"):
                table.fields[f"{side.lower()}_votes" if side in PARTIES else f"other_votes {k}"] = k


def by_race(table: Table, seats: pd.DataFrame) -> tuple[list[Entry], pd.Series]:
    """The entries, and why any row's votes are in none."""
    if len(sides := {"dem_votes", "rep_votes"} & set(table.fields)) == 1:
        table.require(*({"dem_votes", "rep_votes"} - sides))
    figures = {name: table.parse(name, values.margin) for name in ("margin", "other_margin", "runoff_margin")}
    if (known := figures["margin"].dropna()).nunique() >= FEWEST_FRACTIONS and known.abs().max() <= 1:
        remedy = "Give points, such as 5.2 for 0.052."
        template = "Every margin in {file} is from -1 to 1, so they seem to be fractions."
        raise ForecastError("fractions", template, remedy=remedy, file=table.name)
    if known.nunique() > 1 and known.abs().max() < 1:
        template = "Every margin in {file} is under one point, and is used as it stands."
        table.notes.append(Note("small_margins", template, remedy="If 0.052 means 5.2, write 5.2.", file=table.name))
    figures |= {
        "margin": _signed(table, figures["margin"]),
        "margin_sd": table.parse("margin_sd", layout.spread),
        "winner": _winners(table),
        "elected": table.parse("elected", values.name, ""),
        "certain": table.parse("certain", values.side, ""),
    }
    names = {side: table.parse(f"{side.lower()}_candidate", layout.people, ()) for side in CAUCUSES}
    votes, said = _votes(table), pd.DataFrame(figures)
    parts, reason = _parts(table, seats, votes)
    said = said.where(said != "").groupby(parts).first().fillna(dict.fromkeys(("winner", "elected", "certain"), ""))
    said.loc[parts[parts.duplicated()].unique(), ["margin", "other_margin"]] = math.nan  # a place's, and not the race's
    said_of = said.astype(dict.fromkeys(said.columns[:4], float)).to_dict("index")
    parts = parts[reason == ""]
    sums, rows = votes.groupby(parts).sum(min_count=1).to_dict("index"), parts.groupby(parts).groups
    entries, shares = [], layout.in_shares(table)
    for row, *seat in seats.loc[list(rows), SEAT].itertuples():
        own, result = sums[row], said_of[row]
        field = [person for side in CAUCUSES for person in _column(side, names[side][row], own[side])]
        # A blank side is nobody's only if the row says so: by naming the other side's candidate alone, or its win.
        stated = result["winner"] in PARTIES or result["certain"] or any(names[side][row] for side in PARTIES)
        blank = any(math.isnan(own[side]) and (names[side][row] or not stated) for side in PARTIES)
        result["winner"], result["winner_party"] = values.candidate(result["winner"])
        count = Count(Round(tuple(field), WHOLE if shares else own["total"]), in_shares=shares, **result)
        entries.append(Entry(table, tuple(rows[row]), *layout.seat_of(*seat), count, blank and votes_of(field) > 0))
    return entries, reason


def _signed(table: Table, margins: pd.Series) -> pd.Series:
    """Margins that are never below zero, beside a column that says who leads, are the leader's."""
    if margins.isna().all() or (margins < 0).any():
        return margins
    leaders = [k for k in table.unread() if _LEADER.fullmatch(header_key(table.headers[k]))]
    if not leaders and "winner" not in table.fields and (table.text("party").map(_side) == "REP").any():
        template = "{file} has no margin below zero, and the column {header!r} may say whose lead each one is."
        remedy = "If so, head it leader. If not, give --column {ignore}."
        header = table.headers[table.fields["party"]]
        raise ForecastError(
            "unsigned", template, remedy=remedy, file=table.name, header=header, ignore=ignoring(header)
        )
    if not leaders:
        return margins
    table.fields["leader"] = leaders[-1]
    sides = table.text("leader").map(_side)
    sides = sides.where(sides != "", table.text("party").map(_side))
    table.complain(sides.index[(margins > 0) & ~sides.isin(PARTIES)], "leader", _WHOSE_LEAD)
    return margins.mask(sides == "REP", -margins)


def _side(cell: str) -> str:
    return values.candidate(cell)[1] or values.side(cell)


def _winners(table: Table) -> pd.Series:
    winner = table.parse("winner", layout.winner, "")
    won = {side: table.parse(f"{side.lower()}_won", values.flag).astype(float) for side in PARTIES}
    called = table.apply(layout.called_by, *won.values(), blame="rep_won", failed="")
    if "winner" in table.fields and "party" in table.fields:  # with one row for a race, the party is its winner's
        winner = table.apply(_with_party, winner, table.text("party"), blame="party", failed="")
    for side, flags in won.items():
        contradicts = winner.isin(CAUCUSES) & flags.notna() & ((winner == side) != (flags == 1))
        table.complain(winner.index[contradicts], f"{side.lower()}_won", _CONTRADICTS)
    return winner.mask(winner == "", called)


def _with_party(winner: str, label: str) -> str:
    if winner in ("", UNDECIDED, *CAUCUSES) or values.candidate(winner)[1] or not (party := layout.party(label)):
        return winner
    return f"{winner} ({party[0] if party in PARTIES else 'I'})"


def _votes(table: Table) -> pd.DataFrame:
    """Each side's votes and the `total`, which must agree."""

    def column(start: str) -> pd.Series:
        cells = {name: layout.votes_in(table, name) for name in table.fields if name.startswith(start)}
        return pd.DataFrame(cells, table.cells.index, dtype=float).sum(axis=1, min_count=1)

    votes = pd.DataFrame({side: column(f"{side.lower()}_votes") for side in CAUCUSES})
    total, cast = column("total_votes"), votes.sum(axis=1)
    table.complain(votes.index[cast > (1 + totals.SLACK) * total], "total_votes", totals.BELOW_PARTS)
    unsaid = (table.text("winner") == "") & (table.text("margin") == "") & votes[list(PARTIES)].notna().all(axis=1)
    missing = unsaid & (cast > 101) & (total - cast > votes.max(axis=1)) & layout.places_of(table).columns.empty
    table.complain(votes.index[missing], "total_votes", totals.WINNER_MISSING)
    return votes.assign(total=total)


def _parts(table: Table, seats: pd.DataFrame, votes: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """For each row, the first row of its entry; and why any adds no votes. A seat's places are one entry."""
    places, rows = layout.places_of(table), seats.index.to_series()
    if places.columns.empty or "dem_votes" not in table.fields:
        return rows, first_cause(seats.index, {})
    contest = pd.Series(codes(*(seats[name] for name in (*SEAT, "runoff"))), seats.index)
    lines = pd.concat(
        pd.DataFrame(
            {"contest": contest, "person": 2 * contest + k, "votes": votes[side], "named": True, "major": True}
        )
        for k, side in enumerate(PARTIES)
    )
    totals.check_repeats(table, lines[: len(seats)], places, "dem_votes")
    twice = totals.summed_elsewhere(table, lines, places, "dem_votes")
    reason = first_cause(seats.index, {why: seats.index.isin(own) for why, own in twice.items()})
    return contest.map(rows[reason == ""].groupby(contest).first()), reason


def _column(side: str, people: tuple[Candidate, ...], votes: float) -> list[Candidate]:
    """A column's candidates. An independent in a party's column carries that side, unless they are a write-in."""
    if side in PARTIES and len(people) > 1:  # their votes are the side's, and none of them is known to lead it
        people = (Candidate("; ".join(person.name for person in people), ""),)
    first, *rest = (person._replace(party=person.party or side) for person in people or (Candidate("", side),))
    stands_in = side in PARTIES and first.party != side and not first.write_in
    return [first._replace(votes=votes, side=side if stands_in else ""), *rest]
