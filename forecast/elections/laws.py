"""How each state elects, and whom independents caucus with. These tables are model-labelled."""

import datetime as dt
from dataclasses import dataclass

from forecast.elections.calendar import third_saturday_of_november
from forecast.elections.names import surname
from forecast.elections.parties import PARTIES
from forecast.notes import Audience, Note


@dataclass(frozen=True)
class Law:
    """How a race is decided, where that is not by a plurality among the parties' nominees in November.

    runoff: the winner needs a majority, and failing one the top two meet again.
    ranked_choice: a majority is found by ranked ballots.
    open_ballot: a party may have several candidates in the first round.
    top_two: an earlier round sends on its top two, who may be of one party.
    saturdays: both rounds have days of their own.
    weeks_between: how long the second of those comes after the first.
    note: what a reader of the forecast should be told.
    """

    runoff: bool = False
    ranked_choice: bool = False
    open_ballot: bool = False
    top_two: bool = False
    saturdays: bool = False
    weeks_between: int = 5
    note: Note | None = None

    def rounds(self, day: dt.date, moved: dt.date | None = None) -> tuple[dt.date, dt.date]:
        """The first and the last day on which the race is forecast, in an election that is otherwise held on `day`.

        `moved` is a day that a user gave the race. If that is weeks after a round that needs a majority, it is the
        runoff's.
        """
        second = third_saturday_of_november(day.year)
        first, last = (second - dt.timedelta(weeks=self.weeks_between), second) if self.saturdays else (day, day)
        if moved is None:
            return first, last
        return first if self.runoff and moved - first > SAME_ELECTION else moved, moved


# A file's election date may be a little off, but a primary or a special election is weeks before the regular one.
SAME_ELECTION = dt.timedelta(weeks=2)
ALWAYS = 9999
CONGRESS_AND_GOVERNOR = ("senate", "house", "governor")
VERMONT = Note(
    "legislature_chooses",
    "If nobody wins a majority for governor of Vermont, its legislature chooses. It has chosen the leader "
    "every time since 1853, so the leader is taken to win.",
    audience=Audience.READER,
)
SUKKOT = Note(
    "unconfirmed_dates",
    "Louisiana is taken to vote on 9 October, since its law moves an election off Sukkot, and to hold any runoff on "
    "20 November. Both dates are unconfirmed.",
    audience=Audience.READER,
    remedy="To move them, give `election_date` in a races file.",
)

# The state, the offices, the first and the last year, and the law.
LAWS = (
    ("AK", CONGRESS_AND_GOVERNOR, 2022, ALWAYS, Law(ranked_choice=True, open_ballot=True)),
    ("AK", ("president",), 2024, ALWAYS, Law(ranked_choice=True)),
    ("CA", CONGRESS_AND_GOVERNOR, 2012, ALWAYS, Law(top_two=True)),
    ("GA", CONGRESS_AND_GOVERNOR, 1992, ALWAYS, Law(runoff=True)),
    ("LA", ("governor",), 2027, 2027, Law(runoff=True, open_ballot=True, saturdays=True, weeks_between=6, note=SUKKOT)),
    ("LA", ("governor",), 1975, ALWAYS, Law(runoff=True, open_ballot=True, saturdays=True)),
    ("LA", ("senate", "house"), 1978, 2006, Law(runoff=True, open_ballot=True)),
    ("LA", ("senate",), 2012, 2024, Law(runoff=True, open_ballot=True)),
    ("LA", ("house",), 2012, 2026, Law(runoff=True, open_ballot=True)),
    ("ME", ("senate", "house"), 2018, ALWAYS, Law(ranked_choice=True)),
    ("ME", ("president",), 2020, ALWAYS, Law(ranked_choice=True)),
    ("MS", ("governor",), 2023, ALWAYS, Law(runoff=True)),
    ("VT", ("governor",), 1793, ALWAYS, Law(note=VERMONT)),
    ("WA", CONGRESS_AND_GOVERNOR, 2008, ALWAYS, Law(top_two=True)),
)
PLURALITY = Law()


def law(cycle: int, office: str, state: str) -> Law:
    """The law under which the state fills that office in that year."""
    for place, offices, first, last, found in LAWS:
        if place == state and office in offices and first <= cycle <= last:
            return found
    return PLURALITY


def voting_rules(cycle: int, office: str, state: str) -> dict[str, bool]:
    """A race's `runoff`, `ranked_choice` and `open_ballot` columns, by its state's law."""
    found = law(cycle, office, state)
    return {"runoff": found.runoff, "ranked_choice": found.ranked_choice, "open_ballot": found.open_ballot}


UNLIMITED_GOVERNORS = ("CT", "ID", "IL", "IA", "MA", "MN", "NH", "NY", "TX", "UT", "VT", "WA", "WI")
# How many terms in a row one person may serve. A state of "" stands for all that are not listed.
TERM_LIMITS = {
    ("governor", ""): 2,
    ("governor", "VA"): 1,
    **{("governor", state): ALWAYS for state in UNLIMITED_GOVERNORS},
}


SHORT_TERMS = {("governor", "NH"): 2, ("governor", "VT"): 2}


def term_length(office: str, state: str, usual: int) -> int:
    """In years."""
    return SHORT_TERMS.get((office, state), usual)


def term_limit(office: str, state: str) -> int:
    return TERM_LIMITS.get((office, state), TERM_LIMITS.get((office, ""), ALWAYS))


# (state, office, surname): independents, and the caucus that their seats count for.
CAUCUS = {
    ("VT", "senate", "sanders"): "DEM",
    ("VT", "house", "sanders"): "DEM",
    ("ME", "senate", "king"): "DEM",
    ("CT", "senate", "lieberman"): "DEM",
    ("AK", "senate", "murkowski"): "REP",
    ("MS", "senate", "musgrove"): "DEM",  # the ballot of 2008 had no party labels
    ("VA", "house", "goode"): "REP",
    ("NE", "senate", "osborn"): "OTHER",  # files often list him as a Democrat
}


def caucus(state: str, office: str, name: str, party: str) -> str:
    """Whose seat it is if this candidate wins: DEM, REP or OTHER. `party` is the label that a file gives them."""
    known = CAUCUS.get((state, office, surname(name)))
    return party if party in PARTIES and known != "OTHER" else known or "OTHER"
