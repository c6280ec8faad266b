"""The rows that would count a vote twice: totals beside their parts, and repeats.

A total is known by its arithmetic, since it equals the sum of the others. A label that says so only settles the cases
that arithmetic cannot: two equal rows, a handful of votes, or a total that disagrees with its parts.

`lines` is indexed by row. Its `contest` numbers one round of one race, its `person` a line on that ballot, and its
`votes` are theirs in one unit: a place, a way of voting, or both.
"""

import re
from itertools import combinations
from shlex import quote

import numpy as np
import pandas as pd

from forecast.elections.states import STATES
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Table, codes

FEWEST_VOTES = 100  # with fewer, one row may well equal the sum of others by chance
SLACK = 0.002  # the share by which a total and its parts may differ, as official ones do
NEGLIGIBLE = 0.0001  # of a race's votes
MOST_DIMENSIONS = 4
SAYS_TOTAL = re.compile(
    r"(?i).*(\b(sub.?)?totals?\b|\b(state|county|district).?wide\b|\bcumulative\b).*|all( (counties|precincts|modes))?"
)
SUBTOTAL = Note("total_row", "it is a total of other rows")
IN_A_TOTAL = Note("in_a_total", "another row has its votes in a total")
WINNER_MISSING = Note(
    "winner_missing", "is a total with more unlisted votes than the leader has.", remedy="Look for a missing candidate."
)
BELOW_PARTS = Note(
    "below_its_parts",
    "is a total, but is less than the sum of its parts.",
    remedy="Look for a mistyped or repeated row.",
)


def summed_elsewhere(table: Table, lines: pd.DataFrame, places: pd.DataFrame, blame: str) -> dict[Note, pd.Index]:
    """The rows whose votes other rows have: totals that equal their parts, and parts that fall short of their total."""
    dimensions = _dimensions(places.loc[lines.index])
    unit = codes(lines["contest"], *(labels for labels, _ in dimensions))
    votes, person = lines["votes"].fillna(0).to_numpy(), lines["person"].to_numpy()
    first = np.unique(unit, return_index=True)[1]
    dimensions = [(labels[first], said[labels[first]]) for labels, said in dimensions[:MOST_DIMENSIONS]]
    contest, dropped = lines["contest"].to_numpy()[first], np.zeros(len(lines), bool)
    short: list[int] = []
    replaced = dropped.copy()
    # From the finest subtotals to the grand total, so that each is held against parts that no longer overlap.
    for size in range(1, len(dimensions) + 1):
        for over in combinations(range(len(dimensions)), size):
            group = codes(contest, *(labels for k, (labels, _) in enumerate(dimensions) if k not in over))
            live = np.where(dropped, 0, votes)
            is_total = _totals(unit, group, person, live, [dimensions[k] for k in over])
            if not is_total.any():
                continue
            cell, total = codes(group[unit], person), is_total[unit] & ~dropped
            stated, parts = (np.bincount(cell, live * side)[cell] for side in (total, ~total))
            slack = SLACK * stated
            table.complain(lines.index[total & (stated > 0) & (parts - stated > slack)].unique(), blame, BELOW_PARTS)
            short += list(lines.index[total & (parts > 0) & (stated - parts > slack)].unique())
            incomplete = stated - parts > slack
            replaced |= ~total & ~dropped & incomplete
            dropped |= replaced | (total & ~incomplete)
    if short:
        template = (
            "{file} has totals that are more than the sum of their parts, and the totals are used: rows {rows:5}."
        )
        table.notes.append(Note("above_its_parts", template, file=table.name, rows=short))
    return {IN_A_TOTAL: lines.index[replaced], SUBTOTAL: lines.index[dropped & ~replaced]}


def _dimensions(places: pd.DataFrame) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each column's labels as numbers, and what each number says: 2 for a total, 1 for perhaps one, and else 0.

    A column that only renames another, as a county's code does, adds nothing.
    """
    states = {text.casefold() for code, state in STATES.items() for text in (code, state.name)}
    found: list[tuple[np.ndarray, np.ndarray]] = []
    for name in places:
        labels, texts = pd.factorize(places[name])
        said = np.array([2 if SAYS_TOTAL.fullmatch(t) else values.is_blank(t) or t.casefold() in states for t in texts])
        if twins := [known for other, known in found if np.array_equal(other, labels)]:
            np.maximum(twins[0], said, out=twins[0])
        elif len(texts) > 1:
            found.append((labels, said.astype(int)))
    return sorted(found, key=lambda dimension: -dimension[1].max())


def _totals(
    unit: np.ndarray,
    group: np.ndarray,
    person: np.ndarray,
    votes: np.ndarray,
    over: list[tuple[np.ndarray, np.ndarray]],
) -> np.ndarray:
    """For each unit, whether it is the total of its group, whose units differ in the dimensions `over`."""
    size = np.bincount(unit, votes)
    members = np.bincount(group, size > 0)[group]
    says = np.array([said for _, said in over])
    able, hinted = (size > 0) & (members > 1), says.min(axis=0) > 0
    labelled = able & hinted & (says.max(axis=0) == 2)
    equal = able & (2 * size == np.bincount(group, size)[group])
    if equal.any():
        cell = codes(group[unit], person)
        equal &= np.bincount(unit, (votes > 0) & (2 * votes != np.bincount(cell, votes)[cell])) == 0
    # One way of voting may equal the rest in a precinct or two. A total does so nearly wherever it stands.
    label = codes(*(labels for labels, _ in over))
    sure = equal & ((says.max(axis=0) > 0) | ((members > 2) & (size >= FEWEST_VOTES)))
    usual = (np.bincount(label, equal) > np.bincount(label, able) / 2) & (np.bincount(label, sure) > 0)
    found = np.flatnonzero(labelled | (equal & usual[label]))
    found = found[np.lexsort((-says.sum(axis=0)[found], -size[found]))]
    return np.isin(np.arange(len(size)), found[np.unique(group[found], return_index=True)[1]])


def sums_of_candidates(lines: pd.DataFrame, no_party: pd.Series, no_vote: pd.Series) -> np.ndarray:
    """Which lines have no party and the sum of all the other lines' votes, with or without the blank ballots.

    A candidate with exactly half of the votes has a party, or else has only one rival.
    """
    person, votes = lines["person"].to_numpy(), lines["votes"].fillna(0).to_numpy()
    first = np.unique(person, return_index=True)[1]
    own, contest = np.bincount(person, votes), lines["contest"].to_numpy()[first]
    able, found = no_party.to_numpy()[first] & (own > 0), np.zeros(len(own), bool)
    rivals = np.bincount(contest, own > 0)[contest] - 1
    for counted in (~no_vote.to_numpy()[first], np.ones(len(own), bool)):
        # A file may have its total twice over, under two names.
        peers = codes(contest, own, able)
        rest = np.bincount(contest, own * counted)[contest] - np.bincount(peers, own * counted)[peers]
        found |= able & counted & (rest == own) & (rivals - np.bincount(peers)[peers] >= 1)
    return found[person]


def check_repeats(table: Table, lines: pd.DataFrame, places: pd.DataFrame, blame: str) -> None:
    """Refuses a candidate's second row in one unit, unless the whole ballot is repeated with other votes.

    That is a file of places that does not name them. A column that tells such rows apart must be accounted for.
    """
    unit = codes(lines["contest"], *(places.loc[lines.index, name] for name in places))
    lines = lines.assign(unit=unit, cell=codes(unit, lines["person"]))
    whole = lines.groupby("contest")["votes"].transform("sum")
    lines = lines[lines["named"] & (lines["votes"] > 0)]
    if not (twice := lines["cell"].duplicated(keep=False)).any():
        return
    copies = lines.groupby("cell")["cell"].transform("size")
    uneven = copies.where(lines["major"]).groupby(lines["unit"]).transform("min") < copies
    same = lines.duplicated(["cell", "votes"])
    # In a long list of unnamed places, a candidate may well have the same votes in two.
    suspect = ((uneven & lines["major"] & (copies == 2)) | (same & (uneven | (copies == 2)))) & twice
    _refuse_unknown_parts(table, lines[twice])
    later = lines[suspect & lines["cell"].duplicated()]
    earlier = lines.index.to_series().groupby(lines["cell"]).transform("first")
    earlier = earlier.mask(same, lines.index.to_series().groupby([lines["cell"], lines["votes"]]).transform("first"))
    later = later[same[later.index] | ~later["cell"].isin(lines["cell"][same])]
    matters = later.groupby("contest")["votes"].transform("sum") > NEGLIGIBLE * whole[later.index]
    if matters.any():
        row, more = later.index[matters][0], int(matters.sum()) - 1
        template = "is a second count of the candidate in row {earlier}."
        if more:
            template += " So are {more:#more row}."
        remedy = "Delete one, or add a column that names each row's place."
        table.complain([row], blame, Note("repeated_row", template, remedy=remedy, earlier=earlier[row], more=more))
    elif len(rows := lines.index[twice]):
        template = "{file} has several rows for a candidate in one place, which are added up: rows {rows:5}."
        table.notes.append(Note("rows_added", template, file=table.name, rows=list(rows)))


def _refuse_unknown_parts(table: Table, lines: pd.DataFrame) -> None:
    """A column that tells a candidate's rows apart may be of places, or else of counts that must not be added.

    One of figures does so only if rivals share them, as they do an update's number, and not an id or a percentage.
    """
    labels = table.telling_apart(lines["cell"])
    for k in [*table.unread(), *(k for name, k in table.fields.items() if name == "election_date")]:
        cells = lines[["unit", "cell"]].assign(text=table.text(k)).drop_duplicates()
        shared = cells.duplicated(["unit", "text"], keep=False).all()
        if cells["cell"].duplicated().any() and (shared or k in labels):
            raise ForecastError(
                "tells_rows_apart",
                "{file}: the column {header!r} tells apart rows that would be added together ({labels:3}).",
                remedy="If it names places or ways of voting, give --column {option}. If not, keep only the rows that "
                "you mean.",
                file=table.name,
                header=table.headers[k],
                labels=[repr(text[:30]) for text in cells["text"].unique()],
                option=quote(f"place={table.headers[k]}"),
            )
