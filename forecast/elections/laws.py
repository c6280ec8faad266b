"""Which races need a majority, and whom independents caucus with."""

from forecast.elections.names import surname
from forecast.elections.offices import OFFICES

# (state, office): the year from which the winner needs a majority, and how one is found.
MAJORITY_RULES = {
    **{("GA", office): (1992, "runoff") for office in ("senate", "house", "governor")},
    **{("AK", office): (2022, "ranked_choice") for office in OFFICES},
    ("LA", "governor"): (1975, "runoff"),
    ("MS", "governor"): (2023, "runoff"),
    ("ME", "senate"): (2018, "ranked_choice"),
    ("ME", "house"): (2018, "ranked_choice"),
}


def voting_rules(cycle: int, office: str, state: str) -> dict[str, bool]:
    """A race's `runoff` and `ranked_choice` columns, by its state's standing law."""
    since, rule = MAJORITY_RULES.get((state, office), (cycle, ""))
    return {name: name == rule and cycle >= since for name in ("runoff", "ranked_choice")}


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
    return party if party in ("DEM", "REP") and known != "OTHER" else known or "OTHER"
