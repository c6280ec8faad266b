"""The columns of a results file, and the parsers of their cells."""

import math
import re
from typing import NamedTuple

import pandas as pd

from forecast.elections.counts import NOT_DEM, NOT_REP, UNDECIDED, WHOLE, Candidate, Count
from forecast.elections.names import listed
from forecast.elections.parties import PARTIES
from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, read_tables
from forecast.readers.cells.headers import fields, header_key
from forecast.readers.cells.hints import Hints

FIELDS = fields(
    *("race_id", "district", "special", "cycle", "stage", "round", "runoff", "level"),
    *("dem_candidate", "rep_candidate", "other_candidate", "other_margin", "runoff_margin", "margin_sd", "write_in"),
    *("elected", "unofficial", "place"),
    office="office officetype officename chamber race contest contestname contesttitle racename officetitle",
    state="statepo stateabbrev statecode statepostal state",
    seat_name="officeseatname",
    margin="margin actualmargin demmargin",
    dem_votes="demvotes democratvotes democraticvotes dvotes votesdem",
    rep_votes="repvotes republicanvotes gopvotes rvotes votesrep votesgop",
    other_votes="othervotes othvotes votesother",
    total_votes="totalvotes total votestotal",
    winner="winner winningparty winnerparty won winnername calledfor iswinner",
    dem_won="demwon demwin democratwon",
    rep_won="repwon repwin republicanwon gopwon gopwin",
    reported="reported pctreporting percentreporting %reporting reporting pctreported percentreported %reported eevp "
    "pctin percentin %in pctcounted percentcounted %counted precinctsreportingpct precinctsreporting",
    precincts="precinctstotal totalprecincts",
    official="official certified",
    certain="certain uncontested",
    candidate="candidate candidatename name choice choicename ballotname",
    first_name="first firstname candidatefirstname",
    last_name="last lastname candidatelastname",
    line_label="altresulttext",
    party="ballotparty party partydetailed partysimplified candidateparty choiceparty partyname partycode",
    percent="percent pct % votepct votepercent voteshare share percentage percentofvotes",
    votes="candidatevotes votes votecount votetotal",
) | {"election_date": ("electiondate",)}  # `election_day` is a way of voting here
# A word more makes another thing of these, and a file may well have that other thing.
_EXACT = (
    *("race_id", "level", "place", "runoff", "round", "elected", "official", "unofficial", "certain", "total_votes"),
    *("first_name", "last_name", "line_label", "precincts", "election_date", "seat_name", "percent"),
)
# The headers of the parts that a race's votes are counted in: places, and ways of voting.
_PLACE = re.compile(
    r".*(count(y|ies)|parish|borough|precinct|ward|town|city|municipal|locality|jurisdiction|village|island|region|"
    r"reportingunit|pollingplace|location|division|fips|geoid|vtd|method|vote(type|group|category)|ballottype).*|"
    r"(voting|vote)?mode|area|unit|split|batch|ed|ad|electiondistrict|assemblydistrict"
)
_OWN_PARTY = re.compile(r"(?i)\(?prefers |\bparty\b\)?")
_STATE_PARTY = re.compile(r"(?i)democrat(ic)?\W+(farmer|npl|nonpartisan)")
_NOT_CALLED = re.compile(
    r"(?i)\W*(un(decided|called|resolved)|too\W?(close|early)(\W?to\W?call)?|pending|(goes )?(to )?run.?off|recount|"
    r"tied?|tb[ad]|not?\W?(yet )?(call(ed)?|decided|declared|winner|projection)|.*\b(lead(s|ing)|ahead))\b.*"
)
_CALLED = re.compile(r"(?i)(race )?(called|final|projected|certified|decided|declared|completed?)")
# Publishers have many phrases for the share counted, such as `% of votes in` and `pct_expected_vote`.
_PROGRESS = re.compile(
    r"(?=.*(%|pct|percent|share)).*(report(ed|ing)|counted|complete|tallied|expectedvotes?|(votes?|precincts)in$).*"
)
SHARE_WORD = re.compile(r"(?i)%|pct|percent(age)?|share")
_OUT_OF = re.compile(r"([\d,]+) ?(?:/|of) ?([\d,]+)")
_WRITE_IN = re.compile(r"(?i)\s*\(write.?in\)")


class Entry(NamedTuple):
    """What some rows of a file say of one seat. `special` is None where they do not say.

    `blank_side`: one side's votes are blank beside the other's. `progress`: the rows say how much is counted.
    `called`: their status says that the race is called.
    """

    table: Table
    rows: tuple[int, ...]
    office: str
    state: str
    district: int
    special: bool | None
    result: Count
    blank_side: bool = False
    progress: bool = False
    called: bool = False


def seat_of(office: str, state: str, district: int, special: float) -> tuple[str, str, int, bool | None]:
    return office, state, int(district), None if special < 0 else bool(special)


def result_tables(source: Source, hints: Hints) -> list[Table]:
    """The file's tables. Each column of places or of ways of voting is a field whose name starts with `place`."""
    tables = read_tables(source, FIELDS, hints, exact=_EXACT)
    for table in tables:
        found = table.fields
        if "votes" in found and _is_progress(table, found["votes"]):
            del found["votes"]
        if "elected" in found and "winner" not in found:
            found["winner"] = found.pop("elected")
        if {"party", "total_votes"} <= set(found) and not {"votes", "dem_votes", "margin"} & set(found):
            found["votes"] = found.pop("total_votes")  # a candidate's total, over the ways of voting
        if "percent" in found and "party" in found and not {"votes", "dem_votes", "margin"} & set(found):
            found["votes"] = found.pop("percent")
        for k in table.unread():
            key = header_key(table.headers[k])
            if _is_progress(table, k) and "reported" not in found:
                found["reported"] = k
            elif re.fullmatch("(race|call|is)?(status|called)", key) and _are_calls(table.text(k)):
                found.setdefault("status", k)
            elif _PLACE.fullmatch(key) and not re.search("votes|total|pct|percent|%|count$|precincts", key):
                found[f"place {k}"] = k
    return tables


def _is_progress(table: Table, column: int) -> bool:
    """Whether a column has the share counted. Its percent sign may be in its cells."""
    key = header_key(table.headers[column])
    if re.fullmatch("(votes?)?(in|completed?|done|tallied|counted|reported)", key):
        return bool(table.text(column).str.endswith("%").any())
    return bool(_PROGRESS.fullmatch(key))


def _are_calls(cells: pd.Series) -> bool:
    try:
        return cells.drop_duplicates().map(is_called).notna().any()
    except ForecastError:
        return False


def is_called(status: str) -> float:
    """1 for a race that is called, 0 for one that is not, and NaN for a blank."""
    if _NOT_CALLED.fullmatch(status.replace("_", " ")):
        return 0.0
    return 1.0 if _CALLED.fullmatch(status) else values.flag(status)


def in_shares(table: Table) -> bool:
    """Whether the votes are shares. Their header may say so, or their cells may, since votes are whole.

    So may a party's bare name over figures that add up to most of 100.
    """
    names = [name for name in ("votes", "dem_votes", "rep_votes") if name in table.fields]
    headers = " ".join(table.headers[table.fields[name]] for name in names)
    if SHARE_WORD.search(headers):
        return True
    cells = {cell for name in names for cell in table.text(name).unique() if not values.is_blank(cell)}
    try:
        if not cells or any(values.number(cell) > WHOLE for cell in cells):
            return False
        if any("%" in cell or not votes(cell).is_integer() for cell in cells):
            return True
    except ForecastError:
        return False
    if "vote" in headers.lower() or "votes" in names or not places_of(table).columns.empty:
        return False
    sums = pd.DataFrame({name: table.parse(name, votes) for name in names}, dtype=float).sum(axis=1)
    return bool(sums.max() <= WHOLE + 1 and sums[sums > 0].median() > WHOLE / 2)


def votes_in(table: Table, name: str) -> pd.Series:
    """A column of votes, or else of percentages. Shares that are all from 0 to 1 are fractions."""
    if name == "total_votes" or not in_shares(table):
        return table.parse(name, votes).astype(float)
    sides = {side: table.parse(side, _percentage).astype(float) for side in (name, "votes", "dem_votes", "rep_votes")}
    marked = any("%" in cell for side in sides for cell in table.text(side).unique())
    return sides[name] * (1 if marked or (pd.DataFrame(sides) > 1).any(axis=None) else WHOLE)


def _percentage(cell: str) -> float:
    if not 0 <= (share := values.number(cell.lstrip("<"))) <= WHOLE and not math.isnan(share):
        raise ForecastError("not_a_percentage", "is not a percentage from 0 to 100.")
    return share


def places_of(table: Table) -> pd.DataFrame:
    """Each row's places and way of voting, by field."""
    return pd.DataFrame(
        {name: table.text(name) for name in table.fields if name.startswith("place")}, table.cells.index, dtype=object
    )


def reported(table: Table) -> pd.Series:
    """Each row's percentage counted, or NaN. A wire may give it as a fraction, or as a number of precincts."""
    if "reported" not in table.fields:
        return pd.Series(math.nan, table.cells.index)
    header = table.headers[table.fields["reported"]]
    share, marked = table.parse("reported", _percent_counted).astype(float), marks_percent(table)
    if header_key(header) == "precinctsreporting" and "precincts" in table.fields and not marked:
        share = WHOLE * share / table.parse("precincts", votes).astype(float)
    elif share.max() <= 1 and not marked:
        if header_key(header) == "precinctsreportingpct":
            share = WHOLE * share
        elif share.between(0, 1, inclusive="neither").any() or ((share == 1).sum() > 1 and not _has_votes(table)):
            template = "Every figure in the column {header!r} of {file} is from 0 to 1, so they may be fractions."
            remedy = "Write each with a percent sign, such as 35% for 0.35."
            raise ForecastError("reported_in_fractions", template, remedy=remedy, header=header, file=table.name)
    problem = ForecastError("not_a_percentage", "is not a percentage from 0 to 100.").note
    table.complain(share.index[(share < 0) | (share > WHOLE)], "reported", problem)
    return share


def _percent_counted(cell: str) -> float:
    if (precincts := _OUT_OF.fullmatch(cell)) and votes(precincts[2]):
        return WHOLE * votes(precincts[1]) / votes(precincts[2])
    return values.amount(re.sub(r"^[<>~≥]|\+|(?i: in)$", "", cell))


def marks_percent(table: Table) -> bool:
    """Whether the cells of `reported` show their own scale."""
    return any("%" in cell or _OUT_OF.fullmatch(cell) for cell in table.text("reported").unique())


def _has_votes(table: Table) -> bool:
    return bool({"votes", "dem_votes"} & set(table.fields)) and not in_shares(table)


def votes(cell: str) -> float:
    """A count, whose thousands may be set apart in any way. MIT gives an unopposed candidate -1."""
    if cell.isascii() and cell.isdigit():
        return float(cell)
    number = values.amount(cell.replace(".", "") if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell) else cell)
    if number < -1:
        raise ForecastError("not_votes", "is not a number of votes.")
    return abs(number)


def spread(cell: str) -> float:
    if (points := values.number(cell)) < 0:
        raise ForecastError("negative_sd", "is below zero.")
    return points


def people(cell: str) -> tuple[Candidate, ...]:
    """From `Ann Lee (I); Bo Day`. The party is empty where no brackets give it."""
    found = []
    for entry in listed(cell):
        name, label = values.candidate(_WRITE_IN.sub("", entry))
        write_in = bool(_WRITE_IN.search(entry))
        found.append(Candidate(name, "OTHER" if write_in else label, write_in=write_in))
    return tuple(found)


def party(cell: str) -> str:
    """DEM, REP or OTHER, or nothing for a blank. A joint line, such as `DEM/WF`, is its first party's."""
    if _STATE_PARTY.match(cell):
        return "DEM"
    return values.side(_OWN_PARTY.sub("", cell).partition("/")[0].strip()) or values.party(cell)


def resembles(label: str) -> str:
    """The major party whose code is one letter from this label. REF is the Reform Party's."""
    key = header_key(label).upper()
    close = (side for side in PARTIES if len(key) == 3 and sum(map(str.__eq__, key, side)) == 2 and key != "REF")
    return next(close, "")


def winner(cell: str) -> str:
    """A caucus, UNDECIDED or a name."""
    if _NOT_CALLED.fullmatch(cell.replace("_", " ")):
        return UNDECIDED
    cell = (
        re.sub(r"(?i)\W+(gain|hold|flip|pick.?up|wins?)\W*$", "", cell)
        if re.match("(?i)(dem|rep|gop|[dr]\\b)", cell)
        else cell
    )
    if values.is_blank(cell):
        return ""
    if header_key(cell) in ("other", "oth", "ind", "i", "independent"):
        return "OTHER"
    if side := "" if values.candidate(cell)[1] else party(cell).replace("OTHER", ""):
        return side
    if re.fullmatch(r"(?i)[\W\d]+|true|false|yes|no|.", cell):
        raise ForecastError("unknown_winner", "is no party or candidate.", remedy="Write DEM, REP, OTHER or a name.")
    return cell


def called_by(dem_won: float, rep_won: float) -> str:
    """The `winner` that these stand for. Each is 1, 0 or NaN, and a race that neither has won is not called."""
    if dem_won == rep_won == 1:
        raise ForecastError("two_winners", "has both sides winning.", remedy="Correct one.")
    if dem_won == rep_won == 0:
        return UNDECIDED
    if 1 in (dem_won, rep_won):
        return "DEM" if dem_won == 1 else "REP"
    return NOT_DEM if dem_won == 0 else NOT_REP if rep_won == 0 else ""
