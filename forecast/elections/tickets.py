"""Who runs for president, and where they are at home."""

from typing import NamedTuple

import pandas as pd

from forecast.elections.names import same_person

# Model-labelled: written from general knowledge. The state in which each made their name in politics.
HOMES = {
    name: state
    for state, names in {
        "AR": "Tom Cotton, Sarah Huckabee Sanders",
        "AZ": "Mark Kelly, Ruben Gallego",
        "CA": "Kamala Harris, Gavin Newsom, Ro Khanna",
        "CT": "Chris Murphy",
        "DE": "Joe Biden",
        "FL": "Ron DeSantis, Marco Rubio, Donald Trump",
        "GA": "Brian Kemp, Jon Ossoff, Raphael Warnock",
        "HI": "Tulsi Gabbard",
        "IL": "JB Pritzker, Rahm Emanuel",
        "IN": "Pete Buttigieg, Mike Pence",
        "KY": "Andy Beshear, Rand Paul",
        "MD": "Wes Moore",
        "MI": "Gretchen Whitmer, Elissa Slotkin",
        "MN": "Tim Walz, Amy Klobuchar",
        "MO": "Josh Hawley",
        "NJ": "Cory Booker",
        "NY": "Alexandria Ocasio-Cortez, Elise Stefanik",
        "OH": "JD Vance, Vivek Ramaswamy",
        "PA": "Josh Shapiro, John Fetterman",
        "SC": "Nikki Haley, Tim Scott",
        "SD": "Kristi Noem",
        "TX": "Ted Cruz, Greg Abbott",
        "VA": "Glenn Youngkin",
    }.items()
    for name in names.split(", ")
}


class Ticket(NamedTuple):
    """One party's candidates. A home state that is left blank is looked up in `HOMES`."""

    candidate: str = ""
    home: str = ""
    running_mate: str = ""
    running_mate_home: str = ""


def home_of(name: str) -> str:
    """A candidate's home state, or nothing if the table does not know it."""
    found = {state for known, state in HOMES.items() if same_person(name, known)}
    return found.pop() if len(found) == 1 else ""


def nominate(races: pd.DataFrame, dem: Ticket, rep: Ticket) -> pd.DataFrame:
    """The rows of `presidential_races` with these tickets' names, home states and incumbency.

    The sitting president, `member`, is taken to run again until someone else is named for that party.
    """

    def at_home(dem_state: str, rep_state: str) -> pd.Series:
        return (races["state"] == dem_state).astype(int) - (races["state"] == rep_state).astype(int)

    side, member = races[["incumbent", "member"]].iloc[0]
    nominee = {"DEM": dem.candidate, "REP": rep.candidate}.get(side)
    replaced = bool(nominee and member and not same_person(nominee, member))
    return races.assign(
        dem_candidate=dem.candidate,
        rep_candidate=rep.candidate,
        incumbent="" if replaced else side,
        home_state=at_home(*(ticket.home or home_of(ticket.candidate) for ticket in (dem, rep))),
        running_mate_state=at_home(*(t.running_mate_home or home_of(t.running_mate) for t in (dem, rep))),
    )
