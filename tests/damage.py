"""Ways in which people spoil a good table, for property tests of any reader.

A table is a list of rows of text, with its header first and its dates written as 2028-10-31.
"""

import csv
import datetime as dt
import io
import random
import re
from dataclasses import dataclass, field

from forecast import ForecastError


@dataclass
class Damaged:
    """`names` has the words by which a note would name the harm. With none, the file must read as the good one."""

    rows: list[list[str]]
    titles: list[list[str]] = field(default_factory=list)
    separator: str = ","
    encoding: str = "utf-8"
    names: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)

    def save(self, path):
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows([*self.titles, *self.rows])
        path.write_bytes(text.getvalue().encode(self.encoding))
        return path


def separator(table, rng):
    table.separator = rng.choice(";\t|")


def encoding(table, rng):
    table.encoding = rng.choice(["utf-8-sig", "utf-16", "windows-1252"])


def header_case(table, rng):
    case = rng.choice([str.upper, str.title, lambda header: f" {header.replace('_', ' ').capitalize()} "])
    table.rows[0] = list(map(case, table.rows[0]))


def date_spelling(table, rng):
    form = rng.choice(["%d %b %Y", "%B %d, %Y", "%Y/%m/%d", "%d-%b-%y", "%Y-%m-%d 00:00:00", "%Y%m%d"])

    def respelt(cell):
        return dt.date.fromisoformat(cell).strftime(form) if re.fullmatch(r"\d{4}-\d\d-\d\d", cell) else cell

    table.rows = [list(map(respelt, row)) for row in table.rows]


def title_rows(table, rng):
    table.titles = rng.choice([[["Our own table"], []], [["Draft", "do not share"]], [[], []]])


def shuffled_columns(table, rng):
    order = rng.sample(range(len(table.rows[0])), len(table.rows[0]))
    table.rows = [[row[k] for k in order] for row in table.rows]


def extra_column(table, rng):
    header, cell = rng.choice([("Checked by", "Pat"), ("Remarks", "fine"), ("Link", "https://example.org/a")])
    table.rows = [[*row, cell * any(row) if k else header] for k, row in enumerate(table.rows)]


def blank_rows(table, rng):
    table.rows.insert(rng.randint(1, len(table.rows)), [""] * len(table.rows[0]))


def wordier_header(table, rng):
    k = rng.randrange(len(table.rows[0]))
    table.rows[0][k] = rng.choice(["Our {}", "{} (final)", "{} field"]).format(table.rows[0][k])
    table.names.append(table.rows[0][k].strip())


def renamed_column(table, rng):
    k = rng.randrange(len(table.rows[0]))
    old = table.rows[0][k]
    table.rows[0][k] = rng.choice(["Spalte", old[:2] + old[1:]])
    table.names.append(table.rows[0][k].strip())


def dropped_column(table, rng, needed):
    """Only a column that is `needed` can be missed."""
    k = [header.lower() for header in table.rows[0]].index(gone := rng.choice(needed))
    table.rows = [row[:k] + row[k + 1 :] for row in table.rows]
    table.names.append(gone)


def doubled_row(table, rng):
    table.rows.append(list(rng.choice(table.rows[1:])))
    table.names += ["twice", "repeat"]


HARMLESS = (separator, encoding, header_case, date_spelling, title_rows, shuffled_columns, extra_column, blank_rows)
HARMFUL = (wordier_header, renamed_column, doubled_row)


def damaged(text, seed, *, needed=(), harmful=HARMFUL):
    """The CSV `text` with up to four harmless changes, and for an odd seed also one that may do harm."""
    rng, table = random.Random(seed), Damaged(list(csv.reader(io.StringIO(text.strip()))))
    if seed % 2:
        harm = rng.choice([*harmful, *[dropped_column] * bool(needed)])
        harm(table, rng, *[needed] * (harm is dropped_column))
        table.steps.append(harm.__name__)
    for change in rng.sample(HARMLESS, rng.randint(1, 4)):
        change(table, rng)
        table.steps.append(change.__name__)
    return table


def check(read, text, seed, folder, **harms):
    """A damaged file gives the right result or, if it was harmed, a note that names the harm or a short refusal.

    `read` takes a path, and returns something that `==` can compare, and the notes.
    """
    right, _ = read(Damaged(list(csv.reader(io.StringIO(text.strip())))).save(folder / "table.csv"))
    table = damaged(text, seed, **harms)
    try:
        result, notes = read(table.save(folder / "table.csv"))
    except ForecastError as refusal:
        assert table.names, (table.steps, refusal)
        assert str(refusal).count("\n") < 10, (table.steps, refusal)
        return
    said = _letters(" ".join(notes))
    assert result == right or any(_letters(name) in said for name in table.names), (table, result, notes)


def _letters(text):
    return re.sub(r"[\W_]", "", text.lower())
