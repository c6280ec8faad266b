"""The Electoral College: its places, what one election leaves known of them, and the next one's races.

A table of places has a row for each state, DC, Maine's and Nebraska's districts, and the nation:

- `state`, `district`, `summed`, `seats`, `turnout` and `lean`, as in `tables.RACES`;
- the last election's `last_home_state` and `last_running_mate_state`, whose boosts are still in `lean`;
- `known_through`, the year of that election; `holder` and `member`, the party and the person who won it; and
  `may_run`, whether that person may be elected again.
"""

import numpy as np
import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import after_a_census, presidents
from forecast.elections.election import Election
from forecast.elections.offices import OFFICES, race_id
from forecast.elections.states import NATION
from forecast.elections.vintages import shipped_file
from forecast.notes import Audience, Note

OFFICE = next(name for name, office in OFFICES.items() if office.electoral_college)
TERM = OFFICES[OFFICE].term
# What a place's last result tells, and so stays as it was where there is none.
_LEARNT = ["lean", "last_home_state", "last_running_mate_state"]


def shipped_places(before: int | None = None) -> pd.DataFrame:
    """The places as the archive's last presidential election left them."""
    return pd.read_csv(shipped_file("electors.csv", before), keep_default_na=False)


def presidential_races(cycle: int, places: pd.DataFrame, president: str = "") -> pd.DataFrame:
    """The races of `cycle`, with no candidates yet: `tickets.nominate` names them.

    `president` is the White House's party. It is needed only if `places` has missed an election since.
    """
    current = places["known_through"] == cycle - TERM
    holder = pd.Series(president or places["holder"].where(current, ""), places.index)
    sitting = current & places["may_run"] & (holder == places["holder"])
    races = places.drop(columns=["known_through", "may_run"]).assign(
        race_id=[race_id(cycle, OFFICE, *place) for place in zip(places["state"], places["district"], strict=True)],
        office=OFFICE,
        holder=holder,
        unknown_holder=holder == "",
        incumbent=holder.where(sitting, ""),
        member=places["member"].where(sitting, ""),
    )
    return tables.conform(races, tables.RACES)


def assumptions(cycle: int, places: pd.DataFrame) -> list[Note]:
    """Notes on what the races of `cycle` rest on."""
    known = int(places["known_through"].max())
    source = "Presidential leans and turnout are from the vote of {year}."
    notes = [Note("presidential_leans", source, audience=Audience.READER, year=known)]
    if after_a_census(cycle, known):
        moved = "Electoral votes are those of {year}, though a census has moved some."
        remedy = "Give `seats` in a races file."
        notes.append(Note("old_electoral_votes", moved, audience=Audience.READER, remedy=remedy, year=known))
    return notes


def places_after(election: Election) -> pd.DataFrame:
    """The places as a finished presidential election leaves them.

    Turnout comes from the results' column `votes`. A place keeps its turnout where there is no such figure, and its
    lean where it has no result.
    """
    races = election.races[election.races["office"] == OFFICE].set_index("race_id")
    results = election.results.set_index("race_id").reindex(races.index, columns=["margin", "winner", "votes"])
    turnout = _turnout(races, results["votes"].astype(float))
    margin = _with_sums(races, results["margin"], turnout)
    nation = margin[races["state"] == NATION].mean()
    before = races.reindex(columns=_LEARNT).fillna(0)
    learnt = pd.concat([margin - nation, races["home_state"], races["running_mate_state"]], axis=1, keys=_LEARNT)
    learnt = learnt[learnt["lean"].notna()].combine_first(before).loc[races.index, _LEARNT]

    won = races["seats"].groupby(results["winner"]).sum().reindex(["DEM", "REP"], fill_value=0)
    holder = won.idxmax() if won.max() > races["seats"].sum() / 2 else ""
    ticket = races.iloc[0]
    member = ticket[f"{holder.lower()}_candidate"] if holder else ""
    second_term = any(name == member for year, (_, name) in presidents().items() if year < election.cycle)
    places = races[["state", "district", "summed", "seats"]].assign(
        turnout=turnout,
        **learnt.astype(dict.fromkeys(_LEARNT[1:], int)),
        known_through=election.cycle,
        holder=holder,
        member=member,
        may_run=holder not in ("", ticket["incumbent"]) and not second_term,
    )
    return places.reset_index(drop=True)


def _turnout(races: pd.DataFrame, votes: pd.Series) -> pd.Series:
    """Districts are scaled to add up to their state, and the nation is the sum of the states."""
    state = races["state"]
    districts = votes.fillna(races["turnout"])[races["district"] > 0]
    of_districts = state.map(districts.groupby(state).sum())
    whole = votes.fillna(of_districts).fillna(races["turnout"])[(races["district"] == 0) & (state != NATION)]
    share = (districts / of_districts).fillna(1.0)
    of_state = state.map(whole.groupby(state).sum()).fillna(whole.sum())
    return of_state * share[races.index]


def _with_sums(races: pd.DataFrame, margin: pd.Series, turnout: pd.Series) -> pd.Series:
    """The margins, with a summed race that has none worked out from its parts.

    A part with no result is taken to have swung as the others did.
    """
    margin = margin.copy()
    for race, state in (
        races.loc[races["summed"] & margin.isna(), "state"].sort_values(key=lambda s: s == NATION).items()
    ):
        inside = (races["district"] == 0) if state == NATION else (races["state"] == state)
        parts = races.index[inside].drop(race)
        if len(known := margin[parts].dropna().index):
            swing = np.average((margin - races["lean"])[known], weights=turnout[known])
            margin[race] = np.average(margin.fillna(races["lean"] + swing)[parts], weights=turnout[parts])
    return margin
