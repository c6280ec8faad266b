"""The tickets of past elections. Model-labelled: written from general knowledge."""

import datetime as dt
from typing import NamedTuple

from forecast.elections.tickets import Ticket


class Nomination(NamedTuple):
    """`named` is the day on which the running mate was; a sitting one counts from the start."""

    ticket: Ticket
    named: dt.date = dt.date.min


class Tickets(NamedTuple):
    """`third` is the other candidate who stood highest in the campaign's national polls."""

    dem: Nomination
    rep: Nomination
    third: str


FIELDS = {
    1992: Tickets(
        Nomination(Ticket("Bill Clinton", "AR", "Al Gore", "TN"), dt.date(1992, 7, 9)),
        Nomination(Ticket("George Bush", "TX", "Dan Quayle", "IN")),
        "Ross Perot",
    ),
    1996: Tickets(
        Nomination(Ticket("Bill Clinton", "AR", "Al Gore", "TN")),
        Nomination(Ticket("Bob Dole", "KS", "Jack Kemp", "NY"), dt.date(1996, 8, 10)),
        "Ross Perot",
    ),
    2000: Tickets(
        Nomination(Ticket("Al Gore", "TN", "Joe Lieberman", "CT"), dt.date(2000, 8, 8)),
        Nomination(Ticket("George W. Bush", "TX", "Dick Cheney", "WY"), dt.date(2000, 7, 25)),
        "Ralph Nader",
    ),
    2004: Tickets(
        Nomination(Ticket("John Kerry", "MA", "John Edwards", "NC"), dt.date(2004, 7, 6)),
        Nomination(Ticket("George W. Bush", "TX", "Dick Cheney", "WY")),
        "Ralph Nader",
    ),
    2008: Tickets(
        Nomination(Ticket("Barack Obama", "IL", "Joe Biden", "DE"), dt.date(2008, 8, 23)),
        Nomination(Ticket("John McCain", "AZ", "Sarah Palin", "AK"), dt.date(2008, 8, 29)),
        "Ralph Nader",
    ),
    2012: Tickets(
        Nomination(Ticket("Barack Obama", "IL", "Joe Biden", "DE")),
        Nomination(Ticket("Mitt Romney", "MA", "Paul Ryan", "WI"), dt.date(2012, 8, 11)),
        "Gary Johnson",
    ),
    2016: Tickets(
        Nomination(Ticket("Hillary Clinton", "NY", "Tim Kaine", "VA"), dt.date(2016, 7, 22)),
        Nomination(Ticket("Donald Trump", "NY", "Mike Pence", "IN"), dt.date(2016, 7, 15)),
        "Gary Johnson",
    ),
    2020: Tickets(
        Nomination(Ticket("Joe Biden", "DE", "Kamala Harris", "CA"), dt.date(2020, 8, 11)),
        Nomination(Ticket("Donald Trump", "FL", "Mike Pence", "IN")),
        "Jo Jorgensen",
    ),
    2024: Tickets(
        Nomination(Ticket("Kamala Harris", "CA", "Tim Walz", "MN"), dt.date(2024, 8, 6)),
        Nomination(Ticket("Donald Trump", "FL", "JD Vance", "OH"), dt.date(2024, 7, 15)),
        "Robert F. Kennedy",
    ),
}

# (year, state): a third candidate who stood higher in one state's polls than the national one.
LOCAL_THIRDS = {(2016, "UT"): "Evan McMullin"}


class Withdrawal(NamedTuple):
    day: dt.date
    side: str
    ticket: Ticket


# Tickets that stood until their candidate withdrew.
WITHDRAWALS = {2024: Withdrawal(dt.date(2024, 7, 21), "dem", Ticket("Joe Biden", "DE", "Kamala Harris", "CA"))}

# Before the archive's races begin: the White House's party, and whether the president ran.
EARLY = {
    1976: ("REP", True),
    1980: ("DEM", True),
    1984: ("REP", True),
    1988: ("REP", False),
    1992: ("REP", True),
    1996: ("DEM", True),
}

YEARS = (*EARLY, *(year for year in FIELDS if year not in EARLY))
