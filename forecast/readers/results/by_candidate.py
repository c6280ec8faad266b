"""A table with a row for each candidate, perhaps in each place and for each way of voting."""

import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from forecast.elections.ballot_lines import chose_nobody, counts_of, middle_rounds
from forecast.elections.counts import Count
from forecast.elections.names import may_be, same_person
from forecast.elections.parties import PARTIES, SIGN
from forecast.elections.tables import SEAT
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, codes
from forecast.readers.results import layout, totals
from forecast.readers.results.layout import Entry
from forecast.readers.results.totals import IN_A_TOTAL
from forecast.reasons import because, first_cause

NO_VOTE = Note("no_vote", "it counts ballots that chose nobody")
MIDDLE_ROUND = Note("middle_round", "a later round replaces it")
TOTAL = Note("total_row", "it is a total, and no candidate")
MOST_LOPSIDED = 9  # a blank may hide this many times the other votes of its unit
STRANGER = 0.05  # of the votes: a smaller namesake of a party may be a local write-in
SHARE_SLACK = 0.015  # percentages may be rounded to whole numbers
_STATISTIC = r"\b(cast|turnout|registered|registration|ballots|voters|counted)\b"
_TOTAL, _WRITE_IN = r"\b(sub)?totals?\b", r"write.?in|not assigned"
_MARKS = {"winner": True, "won": True, "w": True, "elected": True, "✓": True, "✔": True}
_MARKS |= dict.fromkeys(("lost", "loser", "l", "r", "runoff"), False)


def by_candidate(table: Table, seats: pd.DataFrame) -> tuple[list[Entry], pd.Series]:
    """The entries, and why any row's votes are in none."""
    lines, places = _lines(table, seats), layout.places_of(table)
    no_vote, statistic = chose_nobody(lines), _statistics(lines)
    lines["named"] &= ~(no_vote | statistic)
    causes = {MIDDLE_ROUND: middle_rounds(lines, ["seat"]), IN_A_TOTAL: _finer_levels(table, lines)}
    reason = first_cause(lines.index, causes)
    totals.check_repeats(table, lines[reason == ""], places, "votes")
    twice = totals.summed_elsewhere(table, lines[reason == ""], places, "votes")
    reason = because(reason, {why: lines.index.isin(rows) for why, rows in twice.items()})

    whole = reason == ""
    no_party = (lines["party"] == "") | _has(lines["label"], "^other$|^non") | (lines["label"] == lines["name"])
    is_sum = totals.sums_of_candidates(lines.assign(votes=lines["votes"].where(whole & ~statistic)), no_party, no_vote)
    reason = because(reason, {TOTAL: (statistic & ~no_vote) | is_sum, NO_VOTE: no_vote})
    valid = lines[reason == ""]
    _check_total_rows(table, lines[whole & statistic], valid, lines[whole & no_vote & ~statistic])
    unlisted = _unlisted(table, lines[whole].assign(valid=valid["votes"]), places)

    _check_percentages(table, valid, places)
    people = _people(valid, won=lines.groupby("person")["won"].any())
    _check_parties(table, people)
    people = _under_one_name(table, _without_empty_lines(table, people, valid), valid, places)
    people["in_shares"] = layout.in_shares(table)
    rows = valid.groupby("seat").groups
    blank = _blank_sides(table, valid, people, places)
    entries = []
    for (number, *seat), count in counts_of(people.replace({"party": {"": "OTHER"}}), ["seat", *SEAT]).items():
        count = _with_unlisted(count, unlisted.get(number, 0))
        entries.append(Entry(table, tuple(rows[number]), *layout.seat_of(*seat), count, number in blank))
    return entries, reason


def _lines(table: Table, seats: pd.DataFrame) -> pd.DataFrame:
    def person(whole: str, first: str, last: str, label: str, party: str) -> tuple[str, str]:
        name, bracketed = values.candidate(whole) if not party else (values.name(whole), "")
        return name or f"{values.name(first)} {values.name(last)}".strip() or label, layout.party(party) or bracketed

    def won(mark: str, name: str) -> bool:
        if mark.lower() in _MARKS:
            return _MARKS[mark.lower()]
        try:
            return values.flag(mark) == 1
        except ForecastError:
            if mark not in everyone:  # a race's winner may be named on each of its rows
                raise
            return same_person(mark, name)

    columns = [table.parse(name, str, "") for name in ("candidate", "first_name", "last_name", "line_label", "party")]
    line = codes(*columns)
    first = np.unique(line, return_index=True)[1]
    distinct = np.array([person(*cells) for cells in zip(*(c.to_numpy()[first] for c in columns), strict=True)], object)
    names, parties = (pd.Series(distinct[line, k], seats.index, dtype=object) for k in (0, 1))
    everyone = set(distinct[:, 0])
    lines = seats.assign(
        name=names,
        party=parties,
        label=columns[-1],
        write_in=table.parse("write_in", values.flag) == 1,
        votes=layout.votes_in(table, "votes"),
        won=table.apply(won, table.text("winner"), names, blame="winner", failed=False).astype(bool),
        round=table.parse("round", values.whole).astype(float).fillna(1),
        seat=codes(*(seats[name] for name in SEAT)),
    )
    contest = codes(lines["seat"], lines["runoff"], lines["round"])
    spelling = pd.factorize(np.array([name.casefold() for name in distinct[:, 0]], object))[0][line]
    return lines.assign(
        contest=contest,
        person=codes(contest, spelling, lines["label"], lines["write_in"]),
        major=parties.isin(PARTIES) & ~lines["write_in"],
        named=((names != "") | (not any(everyone))) & ~lines["write_in"],
    )


def _has(texts: pd.Series, pattern: str) -> pd.Series:
    return texts.isin([text for text in texts.unique() if re.search(pattern, text, re.IGNORECASE)])


def _statistics(lines: pd.DataFrame) -> pd.Series:
    """The lines that say they are no candidate's. A total of write-ins is all there is of them, unless it has parts."""
    total, write_in = _has(lines["name"], _TOTAL), _has(lines["name"], _WRITE_IN)
    total &= ~write_in | lines["contest"].isin(lines["contest"][(write_in | lines["write_in"]) & ~total])
    return total | _has(lines["label"], _TOTAL) | (~lines["major"] & _has(lines["name"], _STATISTIC))


def _finer_levels(table: Table, lines: pd.DataFrame) -> pd.Series:
    """A wire gives each race at several levels, such as state and county. The fullest is kept, or else the coarsest."""
    levels = lines[["contest", "votes"]].assign(level=table.text("level"))
    sizes = levels.groupby(["contest", "level"])["votes"].agg(["sum", "size"]).reset_index()
    best = sizes.sort_values(["sum", "size"], ascending=[False, True]).drop_duplicates("contest")
    return levels["level"] != levels["contest"].map(best.set_index("contest")["level"])


def _check_total_rows(table: Table, stated: pd.DataFrame, valid: pd.DataFrame, blanks: pd.DataFrame) -> None:
    """Holds the candidates' votes against the rows that call themselves their total."""
    stated = stated[stated["name"].str.fullmatch(r"(?i)(total( votes)?|(total )?votes)( cast)?s?:?")]
    sums = stated.reset_index(names="row").groupby("person")
    sums = sums.agg(row=("row", "first"), contest=("contest", "first"), total=("votes", "sum")).query("total > 0")
    cast, blank = (sums["contest"].map(part.groupby("contest")["votes"].sum()).fillna(0) for part in (valid, blanks))
    _hold_against_totals(table, sums.assign(cast=cast, most=cast + blank), valid, "votes")


def _unlisted(table: Table, lines: pd.DataFrame, places: pd.DataFrame) -> dict[int, float]:
    """By seat, the votes in the column of totals that no row has. A total may be the race's, or each unit's.

    It may count only the `valid` votes, or also the blank ballots.
    """
    lines = lines.assign(total=table.parse("total_votes", layout.votes).astype(float))
    # The totals of a race with several rounds may be of any of them.
    lines = lines[(lines.groupby("seat")["contest"].transform("nunique") == 1) & (lines["total"] > 1)]
    if lines.empty:
        return {}
    sums = lines.reset_index(names="row").groupby("contest")
    sums = sums.agg(row=("row", "first"), seat=("seat", "first"), cast=("valid", "sum"), most=("votes", "sum"))
    sums = sums.reset_index()
    readings = []
    for within in ([], *([name] for name in places), list(places)):
        units = lines.groupby(codes(lines["contest"], *(places.loc[lines.index, name] for name in within)))
        each = units.agg(contest=("contest", "first"), low=("total", "min"), high=("total", "max"))
        total = each["high"].where(each["low"] == each["high"]).groupby(each["contest"]).sum(skipna=False)
        readings.append(sums["contest"].map(total).to_numpy())
    nearest = np.nan_to_num(np.abs(np.array(readings) - sums["cast"].to_numpy()), nan=np.inf).argmin(axis=0)
    sums = sums.assign(total=np.array(readings)[nearest, sums.index])
    _hold_against_totals(table, sums, lines, "total_votes")
    return dict(zip(sums["seat"], (sums["total"] - sums["most"]).fillna(0).clip(lower=0), strict=True))


def _hold_against_totals(table: Table, sums: pd.DataFrame, lines: pd.DataFrame, blame: str) -> None:
    """`sums` has each stated `total`, its `row`, and the least (`cast`) and the `most` that its parts may add to."""
    leader = sums["contest"].map(lines.groupby(["contest", "name"])["votes"].sum().groupby("contest").max())
    missing = sums["total"] - sums["most"]
    table.complain(sums["row"][sums["cast"] > (1 + totals.SLACK) * sums["total"]], blame, totals.BELOW_PARTS)
    table.complain(sums["row"][(missing > leader) & (leader > 1)], blame, totals.WINNER_MISSING)
    if len(rows := sums["row"][(missing > totals.SLACK * sums["total"]) & (leader > 1)]):
        template = "{file} has totals that are more than their candidates' votes: rows {rows:5}."
        remedy = "Look for a missing or mistyped row."
        table.notes.append(Note("above_its_parts", template, remedy=remedy, file=table.name, rows=list(rows)))


def _check_percentages(table: Table, lines: pd.DataFrame, places: pd.DataFrame) -> None:
    """Each unit's votes must divide as its percentages do, whatever those are of."""
    if "percent" not in table.fields:
        return
    lines = lines.assign(percent=table.parse("percent", lambda cell: values.number(cell.lstrip("<"))).astype(float))
    lines = lines[(lines["percent"] > 0) & (lines["votes"] > 0) & ~lines.duplicated(["contest", "name", "percent"])]
    unit = codes(lines["contest"], *(places.loc[lines.index, name] for name in places))
    sums = lines[["percent", "votes"]].groupby(unit).transform("sum")
    off = (lines["percent"] / sums["percent"] - lines["votes"] / sums["votes"]).abs() > SHARE_SLACK
    if len(rows := lines.index[off & ~pd.Series(codes(unit, lines["person"]), lines.index).duplicated(keep=False)]):
        template = "{file} has votes that disagree with their percentages, and the votes are used: rows {rows:6}."
        table.notes.append(Note("against_percent", template, remedy="Check them.", file=table.name, rows=list(rows)))


def _with_unlisted(count: Count, votes: float) -> Count:
    return replace(count, first=replace(count.first, total=count.first.votes + votes)) if votes else count


def _people(lines: pd.DataFrame, won: pd.Series) -> pd.DataFrame:
    """The first row of each ballot line, with all its votes. `cast` has those of its whole round."""
    people = lines.drop_duplicates("person")
    votes = people["person"].map(lines.groupby("person")["votes"].sum(min_count=1))
    cast = votes.groupby(people["contest"]).transform("sum")
    return people.assign(votes=votes, cast=cast, won=people["person"].map(won))


def _under_one_name(table: Table, people: pd.DataFrame, lines: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """Each county spells a nominee in its own way. Two spellings that share a unit are two people."""
    nominees = people[people["major"] & people["named"]]
    nominees = nominees[nominees.duplicated(["contest", "party"], keep=False)]
    if nominees.empty or places.columns.empty:
        return people
    lines = lines[lines["person"].isin(nominees["person"])]
    unit = pd.Series(codes(*(places.loc[lines.index, name] for name in places)))
    units, names = unit.groupby(lines["person"].to_numpy()).agg(set), people["name"].copy()
    for _, party in nominees.sort_values("votes", ascending=False).groupby(["contest", "party"]):
        heads = party["name"].str.replace(r"(?i)\s*(/|&| and ).*", "", regex=True)  # of a ticket
        for a, b in combinations(party.index, 2):
            if units[party["person"][a]].isdisjoint(units[party["person"][b]]) and may_be(heads[a], heads[b]):
                names[b] = names[a]
        first = party.index[0]
        apart = np.array([units[person].isdisjoint(units[party["person"][first]]) for person in party["person"]])
        strangers = (names[party.index] != names[first]) & (party["votes"] > STRANGER * party["cast"]) & apart
        template = "is of {name}'s party, but never on the same ballot."
        remedy = "Spell one nominee in one way, and give two races their districts."
        problem = Note("two_nominees", template, remedy=remedy, name=names[first])
        table.complain(party.index[strangers], "candidate" if "candidate" in table.fields else "votes", problem)
    return people.assign(name=names)


def _blank_sides(table: Table, lines: pd.DataFrame, people: pd.DataFrame, places: pd.DataFrame) -> set[int]:
    """The seats where a nominee's votes are blank in units large enough to turn the race. Other blanks count as 0."""
    if not (blank := lines["major"] & lines["votes"].isna()).any():
        return set()
    unit = codes(lines["contest"], *(places.loc[lines.index, name] for name in places))
    # A nominee's second line, as under fusion, may well be blank.
    blank &= lines["votes"].groupby([unit, lines["name"]]).transform("count") == 0
    unseen = lines["votes"].groupby(unit).transform("sum")[blank].groupby(lines["seat"]).sum()
    lead = (people["votes"] * people["party"].map(SIGN)).groupby(people["seat"]).sum().abs()
    seats = set(unseen.index[(unseen > 0) & (MOST_LOPSIDED * unseen >= lead[unseen.index])])
    if len(rows := lines.index[blank & lines["seat"].isin(set(unseen.index[unseen > 0]) - seats)]):
        template = "{file} has blank votes for a nominee in some places, which count as 0: rows {rows:5}."
        table.notes.append(Note("blank_votes", template, file=table.name, rows=list(rows)))
    return seats


def _check_parties(table: Table, people: pd.DataFrame) -> None:
    """A side that has no candidate may have one under a misspelt party, or under none."""
    sides = {side: people["contest"].isin(people["contest"][people["party"] == side]) for side in PARTIES}
    has_side = people["major"].groupby([people["contest"], people["name"]]).transform("any")
    others = people[~has_side & people["named"] & (people["votes"] > 0.1 * people["cast"])]
    like = others["label"].map({label: layout.resembles(label) for label in others["label"].unique()})
    for side, stood in sides.items():
        template = "may be {side} misspelt, in a race with no such candidate."
        problem = Note("misspelt_party", template, remedy="Correct it, or write OTHER.", side=side)
        table.complain(others.index[(like == side) & ~stood[others.index]], "party", problem)
    if len(rows := others.index[(others["party"] == "") & ~(sides["DEM"] & sides["REP"])[others.index]]):
        template = "{file} gives no party for a leading candidate, who is taken for an independent: rows {rows:5}."
        table.notes.append(Note("no_party", template, file=table.name, rows=list(rows)))


def _without_empty_lines(table: Table, people: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """A line with no candidate counts for nobody. One with no party either is scattered votes, unless it leads."""
    empty = ~people["named"] & ~people["write_in"] & (people["votes"] > 0)
    empty &= people["contest"].isin(people["contest"][people["named"]])
    if not empty.any():
        return people
    named = people[people["named"]].groupby(["contest", "name"])["votes"].sum().sort_values(ascending=False)
    ranked = named.groupby("contest")
    first, second = (people["contest"].map(ranked.nth(k).droplevel("name")).fillna(0) for k in (0, 1))
    at_stake = people["votes"].where(empty & (people["party"] != ""), 0).groupby(people["contest"]).transform("sum")
    decisive = empty & (((people["party"] != "") & (at_stake >= first - second)) | (people["votes"] > first))
    template = "is on a line with no candidate, whose votes could change the winner."
    problem = Note("no_candidate", template, remedy="Name the candidate, or delete the row.")
    table.complain(people.index[decisive], "votes", problem)
    rows = list(lines.index[lines["person"].isin(people["person"][empty])])
    template = "{file} has lines with no candidate, whose votes count for nobody: rows {rows:5}."
    table.notes.append(Note("no_candidate", template, file=table.name, rows=rows))
    return people.assign(party=people["party"].mask(empty, "OTHER"))
