"""How each state and district voted for president, relative to the nation, in points of the two-party vote."""

import math
import warnings
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from forecast.elections.counts import Count
from forecast.elections.states import STATES
from historical_data import sources
from historical_data.parts import part
from historical_data.record.facts import REDRAWN
from historical_data.results.president import VOTING, popular_vote, read_counts
from historical_data.workbooks import first_sheet

Votes = TypeVar("Votes", float, pd.Series)

AT_LARGE_UNTIL = {"MT": 2021} | dict.fromkeys(("AK", "DE", "ND", "SD", "VT", "WY"), 9999)


def lines(state: str, cycle: int) -> int:
    """The year in which the district lines that a state uses in `cycle` were first used."""
    census = min(cycle - (cycle - 2) % 10, 2022)
    return max([census, *(year for year, states in REDRAWN.items() if state in states and year <= cycle)])


@dataclass(frozen=True)
class Leans:
    """Keyed by (state, district, lines, presidential year); a whole state has district 0 and lines 0."""

    table: dict[tuple[str, int, int, int], float]

    def get(self, state: str, district: int, cycle: int, year: int) -> float:
        """The lean in the presidential election of `year`, of a seat as it was drawn in `cycle`; or NaN."""
        whole = not district or cycle <= AT_LARGE_UNTIL.get(state, 0)
        return self.table.get((state, 0, 0, year) if whole else (state, district, lines(state, cycle), year), math.nan)


def read_leans(through: int = 9999) -> Leans:
    """From the sources that have any presidential election up to that year."""
    table: dict[tuple[str, int, int, int], float] = {}
    for name, (_, first_year) in _SOURCES.items():
        if first_year <= through:
            table |= _leans(name)
    return Leans(table)


@part
def _leans(source: str) -> dict[tuple[str, int, int, int], float]:
    rows = _SOURCES[source][0]().dropna()
    nation = {year: _two_party(popular_vote(year)) for year in rows["year"].unique()}
    leans = {}
    for row in rows.itertuples():
        drawn = lines(row.state, int(row.cycle)) if row.district else 0
        leans[row.state, int(row.district), drawn, int(row.year)] = row.margin - nation[row.year]
    return leans


def _margin(dem: Votes, rep: Votes) -> Votes:
    return 100 * (dem - rep) / (dem + rep)


def _two_party(count: Count) -> float:
    """The margin between the nominees' votes on all ballot lines."""
    return _margin(count.first.party_votes("DEM"), count.first.party_votes("REP"))


def _states() -> pd.DataFrame:
    rows = [(year, place, 0, _two_party(count)) for (year, place), count in read_counts().items() if place in VOTING]
    return pd.DataFrame(rows, columns=["year", "state", "district", "margin"])


def _jacobson() -> pd.DataFrame:
    """`dpres` is the latest presidential vote, which in a presidential year is that same year's."""
    rows = first_sheet(sources.fetch("jacobson"))[["year", "stcd", "dpres"]].astype({"year": int, "stcd": int})
    rows = rows[rows["year"] >= 1992]
    alphabetical = dict(enumerate(sorted(STATES, key=lambda state: STATES[state].name), start=1))
    return pd.DataFrame(
        {
            "state": (rows["stcd"] // 100).map(alphabetical),
            "district": rows["stcd"] % 100,
            "cycle": rows["year"],
            "year": rows["year"] - rows["year"] % 4,
            "margin": 2 * pd.to_numeric(rows["dpres"], errors="coerce") - 100,
        }
    )


def _daily_kos() -> pd.DataFrame:
    import rdata

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of R classes that it need not know
        (rows,) = rdata.read_rda(sources.fetch("daily_kos")).values()
    wrong = (rows["lines"] == 2018) & (rows["elec"] < 2016)
    rows = rows[(rows["party"] == "D") & ~wrong]
    return _districts(rows["cd"], rows["lines"], rows["elec"], 200 * rows["pct"] - 100)


def _volunteers() -> pd.DataFrame:
    rows = sources.read("districts_2024", thousands=",")
    return _districts(rows["CD"], 2024, 2024, _margin(rows["Harris"], rows["Trump"]))


def _elect_index() -> pd.DataFrame:
    """Missouri's rows are for a map that was not used."""
    rows = sources.read("districts_2026").query("level == 'district' and state != 'MO'")
    return _districts(rows["code"], 2026, 2024, _margin(rows["pres24_dem"], rows["pres24_rep"]))


def _districts(code: pd.Series, cycle: pd.Series | int, year: pd.Series | int, margin: pd.Series) -> pd.DataFrame:
    district = pd.to_numeric(code.str[3:].replace("AL", "1"))
    return pd.DataFrame({"state": code.str[:2], "district": district, "cycle": cycle, "year": year, "margin": margin})


# Each source with its first presidential election. Where they overlap, the later one in this list wins.
_SOURCES = {
    "states": (_states, 1976),
    "jacobson": (_jacobson, 1992),
    "elect_index": (_elect_index, 2024),
    "daily_kos": (_daily_kos, 2008),
    "volunteers": (_volunteers, 2024),
}
