"""The presidential vote of each state, and of the districts that have an elector, from MIT and FiveThirtyEight."""

import pandas as pd

from forecast.elections.ballot_lines import counts_of
from forecast.elections.counts import Count, summed
from forecast.elections.names import same_person
from forecast.elections.parties import PARTIES
from forecast.elections.states import STATES
from historical_data import sources
from historical_data.parts import part

VOTING = (*STATES, "DC")  # the places whose votes make up the nation's
_COLUMNS = ["year", "place", "name", "party", "votes"]


@part
def read_counts() -> dict[tuple[int, str], Count]:
    """By year and place. A district has FiveThirtyEight's code, such as `M2`."""
    recent = _fivethirtyeight()
    early = sources.read("mit_president")[["year", "state_po", "candidate", "party_simplified", "candidatevotes"]]
    early = early.set_axis(_COLUMNS, axis=1).assign(party=early["party_simplified"].str[:3])
    lines = pd.concat([early[early["year"] < recent["year"].min()], recent], ignore_index=True).fillna({"name": ""})
    return counts_of(_with_nominees(lines), ["year", "place"])


def popular_vote(year: int) -> Count:
    counts = read_counts()
    return summed(counts[year, place] for place in VOTING)


def _fivethirtyeight() -> pd.DataFrame:
    """Its national rows are left for the sum of the states, since 2024 has none. Alabama 2000 is there twice."""
    rows = sources.read("president_results").query("stage == 'general' and state_abbrev != 'PR'")
    rows = rows.dropna(subset="state_abbrev")
    rows = rows.drop_duplicates(["cycle", "state", "candidate_name", "ballot_party", "alt_result_text", "votes"])
    rows = rows.assign(name=rows["candidate_name"].fillna(rows["alt_result_text"]))
    return rows[["cycle", "state_abbrev", "name", "ballot_party", "votes"]].set_axis(_COLUMNS, axis=1)


def _with_nominees(lines: pd.DataFrame) -> pd.DataFrame:
    """A party's nominee has its label and one spelling on every line, and nobody else has the label."""
    votes = lines[lines["party"].isin(PARTIES)].groupby(["year", "party", "name"])["votes"].sum()
    nominees = {(year, party): name for year, party, name in votes.groupby(["year", "party"]).idxmax()}

    def person(year: int, name: str) -> tuple[str, str]:
        found = ((nominees[year, party], party) for party in PARTIES if same_person(name, nominees[year, party]))
        return next(found, (name, "OTHER"))

    people = pd.DataFrame(map(person, lines["year"].tolist(), lines["name"].tolist()), lines.index, ["name", "party"])
    return lines.assign(**people)
