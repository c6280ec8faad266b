"""Poll files of any layout, read into one form."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pandas as pd

from forecast.elections.offices import OFFICES, Office
from forecast.elections.tables import POLLS
from forecast.errors import ForecastError
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, header_key, read_tables, refuse_problems
from forecast.readers.polls.answers import answers, is_long
from forecast.readers.polls.contests import contests
from forecast.readers.polls.field_dates import GARBLED, field_dates
from forecast.readers.polls.headers import AVERAGE, FIELDS, NO_SHARE

Sources: TypeAlias = Source | Iterable[Source]
MOST_PERCENT = 110  # rounding never takes a question's shares past this
PRIMARY = "it polls a primary"
RUNOFF = "it polls a runoff"
_ROUNDS = {"first": 1, "second": 2, "third": 3, "final": 99, "last": 99}
_SPONSOR_MARK = re.compile(r"\(([DR])(?:-[^)]*)?\)")


@dataclass(frozen=True, eq=False)
class Sheet:
    """What some files say, before any poll is tied to a race.

    questions: one row for each question that was asked, with `file`, `pollster`, `start_date`, `end_date`,
        `published`, `sample_size`, `population`, `partisan`, `cycle`, `office`, `state`, `district`,
        `special`, `senate_class`, `election_date` and `round`, blank where the file does not say; its `stage`
        (general, primary, jungle primary, runoff or recall); and the `reason`, if any, to leave it out.
    answers: `question`, `option`, `party`, `percent` and `kind`.
    rows: each input row's `file`, `row`, `pollster`, and its `question`, or -1 and the `reason` that it has none.
    extras: the files' other columns, such as `methodology`, by question.
    """

    questions: pd.DataFrame
    answers: pd.DataFrame
    rows: pd.DataFrame
    notes: tuple[str, ...] = ()
    extras: pd.DataFrame = field(default_factory=pd.DataFrame)

    def only(self, keep: pd.Series) -> "Sheet":
        """These questions, with their answers and rows."""
        questions = self.questions[keep]
        answers, rows = (t[t["question"].isin(questions.index)] for t in (self.answers, self.rows))
        return Sheet(questions, answers, rows.reset_index(drop=True), self.notes, self.extras)


def read_polls(
    sources: Sources,
    *,
    columns: Mapping[str, str] | None = None,
    office: str | None = None,
    state: str | None = None,
    cycle: int | None = None,
    date_order: str | None = None,
    offices: Mapping[str, Office] = OFFICES,
    strict: bool = True,
) -> Sheet:
    """Reads files or DataFrames. `columns` maps fields to headers; `office` and `state` fill what is unsaid.

    Raises ForecastError with every bad cell, or if not `strict` leaves their rows out.
    """
    listed = [sources] if isinstance(sources, Source) else list(sources)
    if not listed:
        raise ForecastError("No poll file was given. Name at least one.")
    tables = [table for source in listed for table in read_tables(source, FIELDS, columns)]
    for name, header in (columns or {}).items():
        if not any(header_key(header) in map(header_key, table.headers) for table in tables):
            raise ForecastError(f"No file has the column {header!r} that is given for {name}. Check its spelling.")
    office, state = _defaults(office or "", state or "", offices)
    for k, table in enumerate(tables):
        if any(table.name == earlier.name for earlier in tables[:k]):
            table.name += f" ({k + 1})"
    tables = [part.recognise(FIELDS, columns or {}) for table in tables for part in table.parts("pollster")]
    sheets, offset = [], 0
    for table in tables:
        sheets.append(_sheet(table, office, state, offices, cycle, date_order, offset))
        offset += len(sheets[-1].questions)
    if strict and not all(map(_usable, tables)):
        refuse_problems(tables)
    notes = [f"Left out: {table.name}, row {row}, {text}" for table in tables for row, text in sorted(table.problems)]
    questions, shares, rows = (
        pd.concat([getattr(s, name) for s in sheets], ignore_index=True) for name in ("questions", "answers", "rows")
    )
    notes += dict.fromkeys(note for sheet in sheets for note in sheet.notes)
    return Sheet(questions, shares, rows, tuple(notes), pd.concat([sheet.extras for sheet in sheets]))


def _usable(table: Table) -> bool:
    """Long published lists have a few garbled date ranges, which their reader cannot be asked to mend."""
    garbled = all(text.endswith(GARBLED) for _, text in table.problems)
    return garbled and len(table.problems) <= len(table.cells) / 100


def _defaults(office: str, state: str, offices: Mapping[str, Office]) -> tuple[str, str]:
    given = office
    try:
        office, given = values.office(office, offices), state
        anywhere = values.is_own(office, offices) if office else any(values.is_own(key, offices) for key in offices)
        return office, values.place(state) if anywhere else values.state(state)
    except ValueError as problem:
        raise ForecastError(f"{given!r} {problem}") from None


def _sheet(
    table: Table,
    office: str,
    state: str,
    offices: Mapping[str, Office],
    cycle: int | None,
    date_order: str | None,
    offset: int,
) -> Sheet:
    if "pollster" not in table.fields:
        raise ForecastError(
            f"{table.name} has no column of pollsters. Its columns are: {', '.join(table.headers)[:300]}. "
            "Name one with --column pollster=HEADER."
        )
    pollster = table.text("pollster")
    reason = _no_poll(table)
    table.cells = table.cells[reason == ""]
    shares = answers(table) if len(table.cells) else pd.DataFrame(columns=["option", "party", "percent", "kind"])
    bad = dict(table.problems)
    reason[table.cells.index.difference(shares.index).difference(list(bad))] = "it has no shares"
    table.cells = table.cells[reason[table.cells.index] == ""]
    if table.cells.empty:
        raise ForecastError(f"{table.name} has no row that is a poll. Check that its shares are numbers.")
    about = _about(table).join(contests(table, office, state, offices))
    contest = about.groupby(["office", "state", "district", "special"], dropna=False).ngroup()
    days = field_dates(table, contest, cycle=cycle, date_order=date_order)
    about = about.assign(**days.assign(cycle=days["cycle"].fillna(about["cycle"])))
    for row, problem in table.problems:
        reason[row] = problem
    about, shares = about[reason[about.index] == ""], shares[(reason[shares.index] == "").to_numpy()]

    question = pd.Series(offset + _question_numbers(table, about, shares), about.index)
    questions = about.groupby(question).first()
    shares = shares.assign(question=question[shares.index].to_numpy())
    total = shares["percent"].where(shares["kind"] != "no vote", 0).groupby(shares["question"]).transform("sum")
    shares["percent"] = (shares["percent"] * np.where(total <= MOST_PERCENT / 100, 100, 1)).round(9)
    too_much = shares["question"][total > MOST_PERCENT].unique()
    questions.loc[too_much, "reason"] = f"its shares add up to more than {MOST_PERCENT} percent"
    # Tables often give the sample only beside a survey's first question.
    survey = questions.groupby(["pollster", "start_date", "end_date", "state", "population"])
    questions["sample_size"] = questions["sample_size"].fillna(survey["sample_size"].transform("first"))

    rows = pd.DataFrame({"pollster": pollster, "question": question, "reason": reason})
    rows = rows.reindex([*table.above, *rows.index]).fillna(
        {"pollster": "", "question": -1, "reason": "it is above the header"}
    )
    rows = rows.astype({"question": int}).rename_axis("row").reset_index().assign(file=table.name)
    # Long files are published with dozens of columns that nobody expects to count.
    options = tuple(shares["option"].unique())
    read = [h for h in table.headers if h.startswith(options) or h == "%" or NO_SHARE.fullmatch(header_key(h))]
    notes = table.notes + ([] if is_long(table) else table.unread(read))
    return Sheet(questions.assign(file=table.name), shares, rows, tuple(notes), _extras(table, question, options))


def _extras(table: Table, question: pd.Series, options: tuple[str, ...]) -> pd.DataFrame:
    """Each question's first cell in the columns that were not read: numbers where all are, and else text."""
    first = question.drop_duplicates()
    found = {}
    for column, header in enumerate(table.headers):
        name = re.sub(r"\W+", "_", header.lower()).strip("_")
        if name and name not in POLLS and column not in table.fields.values() and not header.startswith(options):
            codes, cells = pd.factorize(table.text(column)[first.index])
            try:
                found[name] = np.array([values.number(cell) for cell in cells])[codes]
            except ValueError:
                found[name] = cells.to_numpy()[codes]
    return pd.DataFrame(found, first.to_numpy())


def _no_poll(table: Table) -> pd.Series:
    """Why a row is not a poll at all, or nothing."""
    pollster = table.text("pollster")
    averages = [name for name in pollster.unique() if AVERAGE.search(name)]
    filled = (table.cells != "").sum(axis=1)
    # A note that spans the table is one cell, or the same text in each.
    spans = (filled == 1) | (table.cells.eq(pollster, axis=0).sum(axis=1) == filled)
    causes = {
        "it repeats the header": table.repeats_header("pollster"),
        "it is a note": spans,
        "it is an average or a result, not a poll": pollster.isin(averages),
    }
    return pd.Series(np.select(list(causes.values()), list(causes), ""), pollster.index, dtype=object)


def _about(table: Table) -> pd.DataFrame:
    spelt = table.parse("pollster", values.name, "")
    table.complain(spelt.index[spelt == ""], "pollster", "is blank. Name the pollster.")
    rated = table.parse("rated_name", values.name, "")
    # A spreadsheet that took 1,204 for 1.204 has also made 1 of 1,000.
    cut = any(re.fullmatch(r"1?\d\.\d{3}", cell) for cell in table.text("sample_size").unique())
    sample = table.parse(
        "sample_size", lambda c: values.sample(f"{c}000" if cut and len(c) == 1 and c.isdigit() else c), (np.nan, "")
    )
    size, with_size = (pd.Series([pair[k] for pair in sample], sample.index) for k in (0, 1))
    population = table.parse("population", values.population, "")
    population = population.mask(population == "", with_size)
    marked = table.parse("pollster", lambda cell: values.side("".join(set(_SPONSOR_MARK.findall(cell)))), "")
    partisan = table.parse("partisan", values.sponsor, "")

    stage = table.parse("stage", _stage, "general")
    causes = {
        PRIMARY: stage == "primary",
        "it polls one party's voters or another subgroup": (population == values.PARTY_VOTERS)
        | (table.parse("subpopulation", values.name, "") != ""),
        "it polls a recall": stage == "recall",
        RUNOFF: stage == "runoff",
    }
    last_round = table.parse("reallocated", values.flag) == 1
    return pd.DataFrame(
        {
            "pollster": rated.mask(rated == "", spelt),
            "sample_size": size.astype(float),
            "population": population,
            "partisan": partisan.mask(partisan == "", marked),
            "stage": stage,
            "round": table.parse("round", _round).astype(float).fillna(1 + last_round),
            "reason": np.select(list(causes.values()), list(causes), ""),
        }
    )


def _stage(cell: str) -> str:
    """A party's primary runoff is a primary."""
    key = header_key(cell).replace("caucus", "primary")
    stages = ("jungle primary", "primary", "runoff", "recall")
    return next((stage for stage in stages if header_key(stage) in key), "general")


def _round(cell: str) -> float:
    spelt = [number for word, number in _ROUNDS.items() if word in cell.lower()]
    return spelt[0] if spelt else values.whole(re.sub(r"(?i)round|(?<=\d)(st|nd|rd|th)|choice", "", cell).strip())


def _question_numbers(table: Table, about: pd.DataFrame, shares: pd.DataFrame) -> np.ndarray:
    """In a wide table each row is a question. In a long one, an answer that comes again starts another."""
    if not is_long(table):
        return np.arange(len(about))
    ids = {name: table.text(name)[about.index] for name in ("survey", "question")}
    keys = about.assign(**ids).drop(columns=["published", "partisan"])
    group = keys.groupby(list(keys), dropna=False, sort=False).ngroup()
    numbers, current, seen = [], {}, {}  # type: ignore[var-annotated]
    for key, answer in zip(group, zip(shares["option"], shares["party"], strict=True), strict=True):
        if key not in current or answer in seen[key]:
            current[key], seen[key] = len(numbers), set()
        seen[key].add(answer)
        numbers.append(current[key])
    return pd.factorize(np.array(numbers))[0]
