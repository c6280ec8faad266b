"""Every past contest for Congress and for governor, from the first source that has it."""

import math
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.elections.ballot_lines import counts_of
from forecast.elections.calendar import election_day
from forecast.elections.counts import Count, summed
from forecast.elections.laws import voting_rules
from forecast.elections.offices import OFFICES, race_id
from forecast.elections.tally import ballot_and_tally, tally
from historical_data.results import fivethirtyeight, governor_shares, mit
from historical_data.results.corrections import corrected
from historical_data.results.spellings import respelt

# Early enough to give the incumbents of 1998 their records. Earlier votes serve only the national sum.
FIRST_HOUSE = 1992
# The columns that a source's ballot lines have besides `ballot_lines.LINES`. They are alike in one stage's lines.
CONTEST: tables.Schema = {
    "cycle": ("int64", tables.REQUIRED),
    "office": ("str", tables.REQUIRED),
    "state": ("str", tables.REQUIRED),
    "district": ("int64", 0),
    "senate_class": ("int64", 0),
    "special": ("bool", False),
    "date": ("object", tables.REQUIRED),
    "source_id": ("int64", -1),  # FiveThirtyEight's number for the race
    "holder": ("str", ""),
    "jungle": ("bool", False),
    "margin": ("float64", math.nan),  # in place of the one that the votes show
}
_SEAT = ["cycle", "office", "state", "district", "senate_class"]
_KEY = [*_SEAT, "special", "first_day"]


class Contests(NamedTuple):
    """`national` has each even year's national House margin, and `table` a row for each contest, in order of date.

    Its columns are those of `CONTEST`, of the ballot and of the tally, the voting rules, `race_id`, and `general`:
    whether the contest is the one that fills its seat at that year's general election.
    """

    table: pd.DataFrame
    national: dict[int, float]


def read_contests() -> Contests:
    known = fivethirtyeight.read_lines()
    shares = governor_shares.read_lines()
    # Only its last years are taken, since its earlier ones have a recall as if it were an election.
    shares = shares[shares["cycle"] >= known["cycle"][known["cycle"] % 2 == 1].max()]
    others = pd.concat([_lacking(mit.read_lines(), known), _lacking(shares, known)], ignore_index=True)
    recent = others["cycle"] >= FIRST_HOUSE
    others.loc[recent, "name"] = respelt(others[recent], known)
    return contests(pd.concat([known, others]))


def contests(lines: pd.DataFrame) -> Contests:
    """From ballot lines with the columns of `CONTEST`."""
    lines = corrected(tables.conform(lines, CONTEST))
    # A seat may have two special elections in a year, and a runoff belongs to the round before it.
    lines = lines.sort_values(["date", "runoff"], kind="stable")
    later = lines["runoff"].eq(True)
    first_day = lines["date"].mask(later).groupby([lines[column] for column in (*_SEAT, "special")]).ffill()
    lines = lines.assign(first_day=first_day.fillna(lines["date"]))
    counts = counts_of(lines, _KEY)
    heads = lines.drop_duplicates(_KEY)[[*CONTEST, "first_day"]].to_dict("records")
    regular = {tuple(head[column] for column in _SEAT) for head in heads if not head["special"]}

    rows, house = [], defaultdict(list)
    for head in heads:
        key = tuple(head[column] for column in _KEY)
        general = not head["special"] or (key[: len(_SEAT)] not in regular and _at_general_election(head))
        if general and head["district"]:
            house[head["cycle"]].append(counts[key])
        # A special election beside the regular one fills only the term's last weeks.
        lasting = general or head["date"] < election_day(head["cycle"]) or head["cycle"] % 2
        if lasting and (head["cycle"] >= FIRST_HOUSE or not head["district"]):
            rows.append(_row(head, counts[key]) | {"general": general})
    national = {cycle: tally(summed(own), {})["margin"] for cycle, own in sorted(house.items())}
    return Contests(pd.DataFrame(rows).drop(columns=["first_day", "jungle"]), national)


def _lacking(lines: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """The lines of the seats that `known` has no general election for."""
    seat = ["cycle", "office", "state", "district"]
    held = known.drop_duplicates("source_id")
    held = held[~held["special"] | (held["date"] >= held["cycle"].map(election_day))]
    return lines[~pd.MultiIndex.from_frame(lines[seat]).isin(pd.MultiIndex.from_frame(held[seat]))]


def _at_general_election(contest: dict[str, Any]) -> bool:
    """An odd year has no one election day, and its general elections are for no chamber."""
    if contest["cycle"] % 2:
        return OFFICES[contest["office"]].size is None
    return contest["date"] == election_day(contest["cycle"])


def _row(contest: dict[str, Any], count: Count) -> dict[str, Any]:
    place = contest["cycle"], contest["office"], contest["state"]
    if not math.isnan(contest["margin"]):
        count = replace(count, margin=contest["margin"])
    rules = voting_rules(*place)
    on_ballot = sum(not candidate.write_in for candidate in count.first.candidates)
    race = contest | {
        "race_id": race_id(*place, contest["district"], contest["special"]),
        "runoff": (contest["jungle"] or rules["runoff"]) and on_ballot > 2,
        "ranked_choice": rules["ranked_choice"],
        "open_ballot": contest["jungle"] or rules["open_ballot"],
    }
    stood, result = ballot_and_tally(count, race)
    return race | stood | result
