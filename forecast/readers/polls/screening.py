"""From what files say to the polls of one election, with every row accounted for."""

import datetime as dt
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.laws import SAME_ELECTION, law
from forecast.elections.offices import OFFICES, Office
from forecast.elections.parties import ALL_SIDES
from forecast.elections.race_index import RaceIndex
from forecast.notes import Note
from forecast.readers.polls.firms import firms
from forecast.readers.polls.ledger import ledger
from forecast.readers.polls.matchups import Reading, ballots, find, read_ballot
from forecast.readers.polls.sheet import Sheet
from forecast.readers.polls.surveys import DEFAULT_SAMPLE, deduplicate
from forecast.reasons import PRIMARY, RUNOFF, because, kinds

# A candidate who is not in the race and draws this many percent makes the question one about another race.
SPOILER = 15
# Of one survey's questions, that of the likelier nominees comes first, whatever its round and its length.
RIVAL = 10_000
OLDEST = pd.Timedelta(weeks=104)
LOST_DIGIT = Note("lost_digit", "one side is under 10 percent and a third of voters are missing, as after a lost digit")


class Screened(NamedTuple):
    polls: pd.DataFrame
    ledger: pd.DataFrame


def dated(
    questions: pd.DataFrame, *, cycle: int | None, as_of: dt.date | None, day: dt.date | None = None
) -> pd.DataFrame:
    """The questions with `published` filled in, and a `reason` for those of another election or a later day.

    A poll with no publication date counts from the day after its fieldwork. `day` is the election's, where
    that is not November's.
    """
    end = questions["end_date"]
    published = questions["published"].fillna(end + pd.Timedelta(days=1)).clip(lower=end)
    reason = questions["reason"]
    causes = {}
    if cycle is not None:
        first, last = _rounds(questions, day or election_day(cycle))
        vote = questions["election_date"]
        # Where both rounds are forecast, the second one's polls count once the first is over.
        reason = reason.mask((kinds(reason) == RUNOFF.kind) & (first < last) & (end > first), "")
        causes[Note("other_year", "it polls another year's election")] = questions["cycle"].fillna(cycle) != cycle
        special = Note("earlier_election", "it polls an earlier election for the seat, such as a special one")
        causes[special] = vote < first - SAME_ELECTION
        for deciding in last.unique():
            over = Note("after_election", "it is dated after the election of {day}", day=deciding.date())
            causes[over] = (last == deciding) & (published > last)
        causes[Note("too_early", "it is over two years older than the election")] = end <= first - OLDEST
    if as_of is not None:
        unseen = Note("not_yet_public", "it is dated after the as-of date, {day}", day=as_of)
        causes[unseen] = published > pd.Timestamp(as_of)
    return questions.assign(published=published, reason=because(reason, causes))


def _rounds(questions: pd.DataFrame, day: dt.date) -> tuple[pd.Series, pd.Series]:
    """The days of the first and of the last round of each question's race."""
    codes, seats = pd.factorize(pd.MultiIndex.from_frame(questions.reindex(columns=["office", "state", "race_date"])))
    rounds = [law(day.year, *seat).rounds(day, None if pd.isna(moved) else moved.date()) for *seat, moved in seats]
    days = np.array(rounds, "datetime64[s]").reshape(-1, 2)
    return pd.Series(days[codes, 0], questions.index), pd.Series(days[codes, 1], questions.index)


def placed(sheet: Sheet, index: RaceIndex, *, as_of: dt.date | None, day: dt.date | None) -> pd.DataFrame:
    """The sheet's questions, `dated`, each with its `ballot` and with its `race_id` where it has a race.

    Those of a `primary` tell who may be nominated, so they are placed like the rest.
    """
    codes, distinct = ballots(sheet)
    found = (find(ballot, index) for ballot in distinct)
    races = [{} if isinstance(race, str) else race for race in found]
    ids = pd.Series([race.get("race_id", "") for race in races], dtype=object)
    questions = sheet.questions.assign(ballot=pd.Series(distinct, dtype=object).array[codes], race_id=ids.array[codes])
    questions["race_date"] = pd.Series([race.get("date") for race in races], dtype=tables.DATE).to_numpy()[codes]
    questions["primary"] = kinds(questions["reason"]) == PRIMARY.kind
    questions.loc[questions["primary"], ["reason", "election_date"]] = "", pd.NaT
    return dated(questions, cycle=index.cycle, as_of=as_of, day=day)


def screen(
    sheet: Sheet,
    races: pd.DataFrame,
    *,
    cycle: int,
    as_of: dt.date | None = None,
    day: dt.date | None = None,
    offices: Mapping[str, Office] = OFFICES,
    rated: Iterable[str] = (),
) -> Screened:
    """The polls of these races, and the ledger of the sheet's rows."""
    races = tables.conform(races, tables.RACES)
    index = RaceIndex(races, cycle, offices)
    return screen_placed(sheet, placed(sheet, index, as_of=as_of, day=day), index, rated)


def screen_placed(sheet: Sheet, questions: pd.DataFrame, index: RaceIndex, rated: Iterable[str]) -> Screened:
    """The same, from questions that are already `placed`.

    Of one survey's questions it takes likely voters, else registered voters, else adults; then the likelier
    nominees; then the last round under ranked choice, and elsewhere the fullest ballot.
    """
    rated = set(rated)
    questions = questions.assign(reason=sheet.questions["reason"].where(questions["primary"], questions["reason"]))
    read = {ballot: read_ballot(ballot, index) for ballot in set(questions["ballot"])}
    readings = pd.DataFrame([read[ballot] for ballot in questions["ballot"]], questions.index, Reading._fields, object)
    readings = readings.astype({"race_id": "str", "n_rivals": int})
    answers = sheet.answers.sort_values("question", kind="stable")
    sides = (read[ballot].sides or [""] * len(ballot.answers) for ballot in questions["ballot"])
    side = np.array(list(chain.from_iterable(sides)), dtype=object)
    shares = {
        name: answers["percent"].where(side == name).groupby(answers["question"]).sum(min_count=1) for name in ALL_SIDES
    }
    spoiler = answers["percent"].where(side == "minor", 0).groupby(answers["question"]).max()
    n_candidates = pd.Series(side != "", answers.index).groupby(answers["question"]).sum()

    questions = questions.assign(race_id=readings["race_id"], **shares)
    questions["reason"] = questions["reason"].mask(questions["reason"] == "", readings["reason"])
    decided = answers["percent"].where(side != "", 0).groupby(answers["question"]).sum()
    causes = {
        Note("spoiler", "a candidate with a large share is not in the race"): spoiler >= SPOILER,
        LOST_DIGIT: (np.minimum(shares["dem"], shares["rep"]) < 10) & (decided < 67),
    }
    questions["reason"] = because(questions["reason"], causes)
    questions["firm"] = questions["pollster"].map(firms(questions["pollster"], rated))
    ranked = questions["race_id"].isin([key for key, race in index.races.items() if race.get("ranked_choice")])
    preference = (questions["round"] - 10 * n_candidates) * np.where(ranked, -1, 1) + RIVAL * readings["n_rivals"]
    usable = questions.assign(
        contest=questions["race_id"], first=shares["dem"], second=shares["rep"], preference=preference
    )
    usable = usable[usable["reason"] == ""]
    fates = deduplicate(usable)

    kept = usable.join(fates[["superseded", "fresh"]])[fates["kept"] == fates.index]
    polls = kept.assign(
        poll_id=kept.index,
        pollster=kept["firm"],
        sample_size=kept["sample_size"].fillna(DEFAULT_SAMPLE),
        population=kept["population"].replace("", "lv"),
        margin=kept["dem"] - kept["rep"],
    )
    polls = polls.sort_values(["race_id", "end_date", "pollster", "published"])
    polls = polls[polls.columns.intersection(list(tables.POLLS))].join(sheet.extras)
    named = {ballot: "; ".join(a.option for a in ballot.answers if a.kind == "named") for ballot in read}
    questions["named"] = [named[ballot] for ballot in questions["ballot"]]
    rows = ledger(sheet, questions, fates, rated)
    # Whom each row's question names, so that a page can find those who were polled and not nominated.
    rows["named"] = sheet.rows["question"].map(questions["named"]).fillna("").to_numpy()
    rows["named_on"] = questions["published"].reindex(sheet.rows["question"]).to_numpy(tables.DATE)
    return Screened(tables.conform(polls, tables.POLLS), rows)
