"""Poll files of any layout, read into one form."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np
import pandas as pd

from forecast.elections.offices import OFFICES, Office
from forecast.elections.tables import POLLS
from forecast.errors import ForecastError
from forecast.notes import Note
from forecast.readers.cells import values
from forecast.readers.cells.grid import Source, Table, read_tables, refuse_problems
from forecast.readers.cells.headers import header_key
from forecast.readers.cells.hints import Hints
from forecast.readers.polls.answers import MOST_PERCENT, answers, in_percent, question_numbers, totals
from forecast.readers.polls.contests import contests, primary_party
from forecast.readers.polls.field_dates import GARBLED, field_dates
from forecast.readers.polls.headers import AVERAGE, EXACT, FIELDS
from forecast.readers.polls.unread import account
from forecast.reasons import PRIMARY, RUNOFF, because, first_cause

Sources: TypeAlias = Source | Iterable[Source]
_ROUNDS = {"first": 1, "second": 2, "third": 3, "final": 99, "last": 99}
_DITTO = r"(?i)ditto|[\"'“”〃]+"
_SPONSOR_MARK = re.compile(r"\(([DR])(?:-[^)]*)?\)")


@dataclass(frozen=True, eq=False)
class Sheet:
    """What some files say, before any poll is tied to a race.

    questions: one row for each question that was asked, with `file`, `pollster`, `start_date`, `end_date`,
        `published`, `sample_size`, `population`, `partisan`, `cycle`, `office`, `state`, `district`,
        `special`, `senate_class`, `election_date`, `subject` and `round`, blank where the file does not say;
        its `stage` (general, primary, jungle primary, runoff or recall); and any `reason` to leave it out.
    answers: `question`, `option`, `party`, `percent` and `kind`.
    rows: each input row's `file`, `row`, `pollster`, and its `question`, or -1 and the `reason` that it has none.
    extras: the files' other columns, such as `methodology`, by question.
    """

    questions: pd.DataFrame
    answers: pd.DataFrame
    rows: pd.DataFrame
    notes: tuple[Note, ...] = ()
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
    hints: Hints | None = None,
) -> Sheet:
    """Reads files or DataFrames. `columns` maps fields to headers; `office` and `state` fill what is unsaid.

    `hints` stands for `columns` and `date_order` where they also serve other files.
    Raises ForecastError with the bad cells, or if not `strict` leaves their rows out.
    """
    listed = [sources] if isinstance(sources, Source) else list(sources)
    if not listed:
        raise ForecastError("no_polls", "No poll file was given.", remedy="Name at least one.")
    said = hints or Hints(columns, date_order=date_order)
    tables = [table for source in listed for table in read_tables(source, FIELDS, said, exact=EXACT)]
    if hints is None:
        said.check_used()
    elif state:
        hints.used.add(("--state", state))
    for k, table in enumerate(tables):
        if any(table.name == earlier.name for earlier in tables[:k]):
            table.name += f" ({k + 1})"
    tables = [part.recognise(FIELDS, EXACT) for table in tables for part in _stacked(table)]
    sheets, offset = [], 0
    for table in tables:
        shares, rows = _polls(table)
        seats = contests(table, office or "", state or "", offices, primaries=True)
        # Those who are polled in a party's primary are of that party.
        whose = table.parse("office", primary_party, None).reindex(shares.index).fillna("")
        shares["party"] = shares["party"].mask((shares["party"] == "") & (shares["kind"] == "named"), whose)
        contest = seats.groupby(["office", "state", "district", "special"], dropna=False).ngroup()
        days = field_dates(table, contest, cycle=cycle)
        about = _about(table).assign(**seats).assign(**days.fillna({"cycle": seats["cycle"]}))
        sheets.append(_sheet(table, about, shares, rows, offset, strict))
        offset += len(sheets[-1].questions)
    if strict and not all(map(_usable, tables)):
        refuse_problems(tables)
    problems = [problem for table in tables for problem in table.located()]
    notes = [Note("row_left_out", "Left out: {problem}", problem=problem) for problem in problems]
    notes += dict.fromkeys(note for table in tables for note in table.notes)
    questions, shares, rows, extras = (
        pd.concat([getattr(sheet, name) for sheet in sheets], ignore_index=True)
        for name in ("questions", "answers", "rows", "extras")
    )
    return Sheet(questions, shares, rows, tuple(notes), extras)


def _usable(table: Table) -> bool:
    """Long published lists have a few garbled date ranges, which their reader cannot be asked to mend."""
    return all(note.kind == GARBLED for _, note in table.problems) and len(table.problems) <= len(table.cells) / 100


def _repeats_header(table: Table) -> pd.Series:
    return table.text("pollster").str.casefold() == table.headers[table.fields["pollster"]].casefold()


def _stacked(table: Table) -> list[Table]:
    """The tables stacked in this one: each starts at a row that repeats the pollsters' header among other ones."""
    if "pollster" not in table.fields:
        raise table.lacks("column of pollsters", "Name one with --column pollster=HEADER.", "pollster")
    parts = [table]
    for row in table.cells.index[_repeats_header(table)]:
        if (headers := list(table.cells.loc[row])) != parts[-1].headers:
            parts[-1] = replace(parts[-1], cells=parts[-1].cells.loc[: row - 1])
            parts.append(replace(table, headers=headers, cells=table.cells.loc[row:], above=[], problems=[]))
    return [part for part in parts if len(part.cells)]


def _polls(table: Table) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Keeps only the table's polls. Returns their shares, and every row's `pollster` and `reason` not to be a poll."""
    pollster, cells = table.text("pollster"), table.cells.to_numpy()
    filled = cells.astype(bool).sum(axis=1)
    causes = {
        Note("header", "it repeats the header"): _repeats_header(table),
        # A note that spans the table is one cell, or the same text in each.
        Note("remark", "it is a note"): (filled == 1) | ((cells == pollster.to_numpy()[:, None]).sum(axis=1) == filled),
        Note("average", "it is an average or a result, not a poll"): pollster.isin(
            list(filter(AVERAGE.search, pollster.unique()))
        )
        | table.text(0).isin(["Total", "TOTAL", "Totals"]),
    }
    reason = first_cause(pollster.index, causes)
    table.cells = table.cells[reason == ""]
    shares = answers(table) if len(table.cells) else pd.DataFrame()
    no_shares = ~reason.index.isin([*shares.index, *dict(table.problems)])
    reason = because(reason, {Note("no_shares", "it has no shares"): no_shares})
    table.cells = table.cells[reason[table.cells.index] == ""]
    if table.cells.empty:
        raise ForecastError(
            "no_polls",
            "{file} has no row that is a poll.",
            remedy="Check that its shares are numbers.",
            file=table.name,
        )
    return shares, pd.DataFrame({"pollster": pollster, "reason": reason})


def _sheet(
    table: Table, about: pd.DataFrame, shares: pd.DataFrame, rows: pd.DataFrame, offset: int, strict: bool
) -> Sheet:
    bad = dict(table.problems)
    rows["reason"] = pd.Series(bad, dtype=object).reindex(rows.index).fillna(rows["reason"])
    about, shares = (part[~part.index.isin(list(bad))] for part in (about, shares))
    question = pd.Series(offset + question_numbers(table, about, shares), about.index)
    questions = about.groupby(question).first().assign(file=table.name)
    shares = in_percent(table, shares.assign(question=question[shares.index].to_numpy()))
    too_much = shares["question"][totals(shares) > MOST_PERCENT].unique()
    impossible = Note("shares_too_large", "its shares add up to more than {most} percent", most=MOST_PERCENT)
    excess = questions.index.isin(too_much)
    questions["reason"] = because(questions["reason"].mask(excess, ""), {impossible: excess})
    # Tables often give the sample only beside a survey's first question.
    survey = questions.groupby(["pollster", "start_date", "end_date", "state", "district", "population"], dropna=False)
    questions["sample_size"] = questions["sample_size"].fillna(survey["sample_size"].transform("first"))

    rows = rows.assign(question=question).reindex([*table.above, *rows.index]).rename_axis("row").reset_index()
    rows = rows.fillna({"pollster": "", "question": -1, "reason": ""}).astype({"question": int})
    above = {Note("above_header", "it is above the header"): rows["row"].isin(table.above)}
    rows["reason"] = because(rows["reason"], above)
    if strict:
        account(table, question, questions, shares)
    first = question.drop_duplicates()
    extras = pd.DataFrame(replace(table, cells=table.cells.loc[first.index]).further(besides=POLLS), first.index)
    return Sheet(questions, shares, rows.assign(file=table.name), extras=extras.set_axis(first.to_numpy()))


def _about(table: Table) -> pd.DataFrame:
    if table.first_of("population", "stage") == "stage" and table.could_hold("population", table.fields["stage"]):
        table.fields["population"] = table.fields.pop("stage")  # either may be headed `type`
    spelt, rated = (table.parse(name, values.name, "") for name in ("pollster", "rated_name"))
    table.complain(spelt.index[spelt == ""], "pollster", Note("blank_cell", "is blank.", remedy="Name the pollster."))
    ditto = Note("ditto", "stands for another row, which sorting may have moved.", remedy="Name the pollster.")
    table.complain(spelt.index[spelt.str.fullmatch(_DITTO)], "pollster", ditto)
    # A spreadsheet that took 1,204 for 1.204 has also made 1.2 of 1,200 and 1 of 1,000.
    cut = any(re.fullmatch(r"1?\d\.\d{3}", cell) for cell in table.text("sample_size").unique())
    sample = table.parse("sample_size", lambda cell: values.sample(cell, cut), (np.nan, ""))
    sample = pd.DataFrame(sample.tolist(), sample.index)
    population = table.parse("population", values.population, "")
    population = population.mask(population == "", sample[1])
    if (unknown := population == values.UNKNOWN).any():
        words = table.text("population").replace("", np.nan).fillna(table.text("sample_size"))[unknown]
        template = "{file}: a population such as {words!r} is unknown, so it is taken as blank."
        table.notes.append(Note("unknown_population", template, file=table.name, words=words.iloc[0]))
    marked = table.parse("pollster", lambda cell: values.side("".join(set(_SPONSOR_MARK.findall(cell)))), "")
    partisan = table.parse("partisan", values.sponsor, "")
    stage = table.parse("stage", _stage, "general").mask(table.parse("office", primary_party, None).notna(), "primary")
    subgroup = (population == values.SUBGROUP) | ~table.parse("subpopulation", values.is_everyone, True).astype(bool)
    causes = {
        PRIMARY: stage == "primary",
        Note("subgroup", "it polls one party's voters or another subgroup"): subgroup,
        Note("recall", "it polls a recall"): stage == "recall",
        RUNOFF: stage == "runoff",
    }
    last_round = table.parse("reallocated", values.flag) == 1
    return pd.DataFrame({"pollster": rated.mask(rated == "", spelt), "sample_size": sample[0], "stage": stage}).assign(
        population=population.mask(unknown, ""),
        partisan=partisan.mask(partisan == "", marked),
        subject=table.text("subject"),
        round=table.parse("round", _round).astype(float).fillna(1 + last_round),
        reason=first_cause(stage.index, causes),
    )


def _stage(cell: str) -> str:
    """A party's primary runoff is a primary."""
    key = header_key(cell).replace("caucus", "primary")
    return next((s for s in ("jungle primary", "primary", "runoff", "recall") if header_key(s) in key), "general")


def _round(cell: str) -> float:
    spelt = [number for word, number in _ROUNDS.items() if word in cell.lower()]
    return spelt[0] if spelt else values.whole(re.sub(r"(?i)round|(?<=\d)(st|nd|rd|th)|choice", "", cell).strip())
