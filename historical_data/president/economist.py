"""The Economist's polls of 2008 and 2012, which serve for the months before FiveThirtyEight's files begin."""

import pandas as pd

from forecast.elections.electors import OFFICE
from forecast.elections.offices import race_id
from forecast.elections.states import NATION
from forecast.notes import Note
from forecast.reasons import first_cause
from historical_data import sources
from historical_data.days import days_before

# The Republican's column, and the days by which the dates trail those of the same polls in FiveThirtyEight's files.
FILES = {2008: ("mccain", 1), 2012: ("romney", 3)}
# How far back the files of the last weeks go, in days before the election. Only the shorter has national polls.
NATIONAL_DAYS, STATE_DAYS = 21, 61
# The last rows of 2008 are polls of 2006 and 2007, dated 2008.
MISDATED = 55
# Two rows can be one survey if their middle days are this close.
NEAR = 7

# Firms that the files name in many ways, often by their sponsor, under their rated names.
SPELLINGS = {
    "Gallup": "Gallup",
    "Rasmussen": "Rasmussen Reports",
    "PPP|^Public Policy(?: Polling.*)?$": "Public Policy Polling",
    "Quinnipiac": "Quinnipiac University",
    "YouGov": "YouGov",
    "Zogby|JZ ?Analytics": "Zogby Analytics",
    "Ipsos": "Ipsos",
    "Marist": "Marist College",
    "TIPP|TIFF": "TIPP Insights",
    "^CNN": "Big Village",
    "^CBS": "CBS News/The New York Times",
    "^Pew": "Pew Research Center",
    "^American Res": "American Research Group",
    "Angus Reid": "Angus Reid Global",
    "^Survey ?USA": "SurveyUSA",
    "Selzer": "Selzer & Co.",
    "Hotline": "Financial Dynamics",
    "(?i)GfK": "GfK Group",
    "^Battleground|George Washington|^GWU": "Lake Research Partners/The Tarrance Group",
    "^NBC/(?:WSJ$|Wall)": "Hart Research Associates/Public Opinion Strategies",
    "^Democracy Corps": "GQR",
}


def read_economist(cycle: int, last_weeks: pd.DataFrame) -> pd.DataFrame:
    """The file in the reader's layout. A row has a `reason` where `last_weeks` has its survey or covers its days."""
    republican, late = FILES[cycle]
    raw = sources.read(f"campaign_{cycle}")
    start, end = (pd.to_datetime(raw[f"{name}.date"], format="%m/%d/%y") for name in ("start", "end"))
    district = raw["pollster"].str.contains("2nd CD").map({True: "-2", False: ""})
    rows = pd.DataFrame(
        {
            "state": raw["state"].replace("--", NATION) + district,
            "pollster": raw["pollster"].str.replace(r"\(2nd CD Only\)|\[.*", "", regex=True).str.strip(),
            "start_date": start - pd.Timedelta(days=late),
            "end_date": end - pd.Timedelta(days=late),
            "published": end + pd.Timedelta(days=1),
            "sample_size": raw["number.of.observations"],
            # Every poll of 2008 is said to be of registered voters, so that column says nothing.
            "population": raw["population"] if raw["population"].nunique() > 1 else "",
            "dem": raw["obama"],
            "rep": raw[republican],
        }
    )
    middle = rows["start_date"] + (end - start) / 2
    days_out = days_before(middle, cycle)
    misdated = (cycle == 2008) & (raw.index >= len(raw) - MISDATED)
    pairs = _alike(rows.assign(days_out=days_out)[~misdated], last_weeks, cycle)
    rows["pollster"] = _rated_names(rows["pollster"], pairs)
    same_firm = pairs["firm"] == pairs["index"].map(rows["pollster"])
    covered = days_out <= (rows["state"] == NATION).map({True: NATIONAL_DAYS, False: STATE_DAYS})
    causes = {
        Note("misdated", "its year is wrong"): misdated,
        Note("other_source", "the same survey is in the files of the last weeks"): rows.index.isin(
            pairs["index"][same_firm]
        ),
        Note("days_covered", "the files of the last weeks cover its days"): covered,
    }
    return rows.assign(reason=first_cause(rows.index, causes))


def _alike(rows: pd.DataFrame, last_weeks: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """Each row's `index`, with the `firm` of each poll there of the same race, days and margin."""
    rows = rows.assign(race_id=[race_id(cycle, OFFICE, place) for place in rows["state"]]).reset_index()
    pairs = rows.merge(last_weeks.rename(columns={"pollster": "firm"}), on="race_id", suffixes=("", "_there"))
    close = (pairs["days_out"] - pairs["days_out_there"]).abs() <= NEAR
    return pairs[close & ((pairs["dem"] - pairs["rep"] - pairs["margin"]).abs() <= 1)]


def _rated_names(names: pd.Series, pairs: pd.DataFrame) -> pd.Series:
    """A name stands for the firm of its twins, if it has several or one whose sample's size is not round."""
    twins = pairs[pairs["sample_size"] == pairs["sample_size_there"]]
    weight = 1 + (twins["sample_size"] % 50 > 0)
    evidence = weight.groupby([twins["pollster"], twins["firm"]]).sum().sort_values(kind="stable")
    rated = names.map(dict(evidence.index[evidence > 1].tolist())).fillna(names)
    for pattern, firm in SPELLINGS.items():
        rated = rated.mask(names.str.contains(pattern), firm)
    return rated
