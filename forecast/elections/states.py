"""The fifty states, by postal code, with their Census divisions and regions."""

from typing import NamedTuple

NATION = "US"  # in place of a state, for a poll or a race of the whole country


class State(NamedTuple):
    name: str
    division: str
    region: str


_DIVISIONS = {
    ("Northeast", "New England"): (
        "CT Connecticut, ME Maine, MA Massachusetts, NH New Hampshire, RI Rhode Island, VT Vermont"
    ),
    ("Northeast", "Middle Atlantic"): "NJ New Jersey, NY New York, PA Pennsylvania",
    ("Midwest", "East North Central"): "IL Illinois, IN Indiana, MI Michigan, OH Ohio, WI Wisconsin",
    ("Midwest", "West North Central"): (
        "IA Iowa, KS Kansas, MN Minnesota, MO Missouri, NE Nebraska, ND North Dakota, SD South Dakota"
    ),
    ("South", "South Atlantic"): (
        "DE Delaware, FL Florida, GA Georgia, MD Maryland, NC North Carolina, SC South Carolina, "
        "VA Virginia, WV West Virginia"
    ),
    ("South", "East South Central"): "AL Alabama, KY Kentucky, MS Mississippi, TN Tennessee",
    ("South", "West South Central"): "AR Arkansas, LA Louisiana, OK Oklahoma, TX Texas",
    ("West", "Mountain"): (
        "AZ Arizona, CO Colorado, ID Idaho, MT Montana, NV Nevada, NM New Mexico, UT Utah, WY Wyoming"
    ),
    ("West", "Pacific"): "AK Alaska, CA California, HI Hawaii, OR Oregon, WA Washington",
}

STATES = dict(
    sorted(
        (entry[:2], State(entry[3:], division, region))
        for (region, division), entries in _DIVISIONS.items()
        for entry in entries.split(", ")
    )
)

CODES = {state.name: code for code, state in STATES.items()} | {"District of Columbia": "DC"}

# The abbreviations of newspapers, without their full stops, where they differ from the postal code.
NEWSPAPER_STYLE = {
    **{"AL": "ala", "AZ": "ariz", "AR": "ark", "CA": "calif", "CO": "colo", "CT": "conn", "DE": "del", "FL": "fla"},
    **{"IL": "ill", "IN": "ind", "KS": "kan", "MA": "mass", "MI": "mich", "MN": "minn", "MS": "miss", "MT": "mont"},
    **{"NE": "neb", "NV": "nev", "OK": "okla", "OR": "ore", "TN": "tenn", "TX": "tex", "WA": "wash", "WV": "wva"},
    **{"WI": "wis", "WY": "wyo"},
}
