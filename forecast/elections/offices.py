"""Offices as data, and the names of their races and national margins."""

from dataclasses import dataclass

GENERIC = "generic"  # the national House vote, which generic-ballot polls measure


@dataclass(frozen=True)
class Office:
    """All that the code knows of an office. A user's own office needs only a label.

    label: its name in a heading, and `title` its name after a state's.
    size: the whole chamber's seats, or None where there is no chamber to control.
    unit: what those seats are called.
    term: in years.
    districts: its seats are numbered districts, which are redrawn, and not whole states.
    follows: the national margin that moves its races.
    experience: what having won it counts for in a later race.
    staggered: only some seats are up at a time, and the others hold over.
    electoral_college: its races together elect one person, along with the vice-president.
    vice_president_breaks_ties: an evenly split chamber goes to the vice-president's party, and the chamber
        elects the vice-president where the electors do not.
    delegations_elect_president: where the electors do not, its members do, with one vote for each state.
    """

    label: str
    title: str = ""
    size: int | None = None
    unit: str = "seats"
    term: int = 2
    districts: bool = True
    follows: str = GENERIC
    experience: int = 0
    staggered: bool = False
    electoral_college: bool = False
    vice_president_breaks_ties: bool = False
    delegations_elect_president: bool = False

    @property
    def in_contingent_election(self) -> bool:
        return self.delegations_elect_president or self.vice_president_breaks_ties


OFFICES = {
    "president": Office(
        "President",
        "president",
        size=538,
        unit="electoral votes",
        term=4,
        districts=False,
        follows="president",
        electoral_college=True,
    ),
    "senate": Office(
        "Senate",
        "Senate",
        size=100,
        term=6,
        districts=False,
        experience=2,
        staggered=True,
        vice_president_breaks_ties=True,
    ),
    "house": Office("House", size=435, experience=1, delegations_elect_president=True),
    "governor": Office("Governors", "governor", term=4, districts=False, experience=2),
}


# The office that a bare district, such as NY-17, is of, and whose votes the generic ballot measures.
HOUSE = next(name for name, office in OFFICES.items() if office.districts)


def race_id(cycle: int, office: str, state: str, district: int = 0, special: bool = False) -> str:
    """For example `2022-senate-PA`, `2022-senate-OK-special`, `2022-house-NY-17` or `2024-president-ME-2`."""
    seat = str(int(district)) if district else "special" if special else ""
    return "-".join(part for part in (str(cycle), office, state, seat) if part)


def generic_id(cycle: int) -> str:
    """The id of the national House vote."""
    return race_id(cycle, GENERIC, "")
