"""A races file's leans, held against those on record; and a file's polls, held against the leans."""

import numpy as np
import pandas as pd

from forecast.elections.races import built_in
from forecast.elections.seats import Seats, shipped_roster
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.expectations import FAR, FRACTIONS, MISTAKES, REVERSED, Writing, hold, named

ROUNDING = 0.0051  # of a lean in a file that the product wrote
# The usual gaps, in points, between a lean and the same seat's on record; or one of other lines or another decade.
SPREAD, ROUGH_SPREAD = 2.5, 12.0
SWING = 1.5  # leans are relative to the nation, so they hardly move together
UNKNOWN_SPREAD = 25.0  # of seats of which nothing is known, around zero
SAME_MAP_SINCE = 1996  # before then, today's leans are no guide to a state's
OFF_AVERAGE = 5.0  # new lines keep a state's voters, so only turnout can move its districts' mean lean
MANY_STATES = 10
FEWEST_IN_MAP = 5  # districts whose mean can refuse a file
# New lines also loosen a lean's tie to the old one, so halving is suspected only where many states' leans are `NARROW`
# beside those on record.
NARROW = 0.6
HALVED = Writing("halved", "be half their size, as Cook's index is", scale=0.5)
POLL_SPREAD = 12.0  # of a race's polls around its lean
_REMEDY = "A lean is the Democrat's presidential margin less the nation's, in points, such as -12.5 or R+12.5."
_SEAT = ["office", "state", "district"]


def check_leans(file: str, leans: pd.DataFrame, seats: Seats) -> list[Note]:
    """Refuses leans that are miswritten wholesale, and names those that are far from the record.

    By race id, `leans` has each seat's `office, state, district`, its `lean` in the file, the one that was `known`,
    and whether that was a `rough_lean`.
    """
    leans = leans.assign(change=leans["lean"] - leans["known"]).rename(index=RaceId)
    if (leans["change"].abs() <= ROUNDING).all():
        return []
    _refuse_miswritten(file, leans, seats.cycle)
    leans = leans[leans["change"].abs() > ROUNDING]
    in_district = leans["office"].isin([name for name, office in seats.offices.items() if office.districts])
    _refuse_shifted(file, leans[built_in(leans)])

    far = leans["change"].abs() > FAR * np.where(leans["rough_lean"], ROUGH_SPREAD, SPREAD)
    maps = leans[in_district].assign(far=far).groupby(["office", "state"])
    maps = maps.agg(n=("lean", "size"), far=("far", "sum"), lean=("lean", "mean"), known=("known", "mean"))
    # Where the file moves a state's own lean, its districts should follow.
    statewide = leans[leans["district"] == 0].groupby("state")["change"].mean()
    maps["known"] += statewide.reindex(maps.index.get_level_values("state")).fillna(0).to_numpy()
    off = maps[(maps["n"] > 1) & (maps["far"] != 1) & ((maps["lean"] - maps["known"]).abs() > OFF_AVERAGE)]
    _refuse_reversed_maps(file, maps[maps["far"] > 1])
    redrawn = in_district & pd.MultiIndex.from_frame(leans[["office", "state"]]).isin(maps.index[maps["far"] > 1])
    return [*_far_note(file, leans[far & ~redrawn]), *_average_note(file, off)]


def _refuse_miswritten(file: str, leans: pd.DataFrame, cycle: int) -> None:
    """All together, and then by office, since each office's may come from a source of its own."""
    expected = leans["known"]
    if cycle >= SAME_MAP_SINCE and expected.isna().any():
        shipped = shipped_roster().groupby(_SEAT)["lean"].mean().rename("shipped")
        expected = expected.fillna(leans.join(shipped, _SEAT)["shipped"])
    spread = pd.Series(np.where(leans["rough_lean"] | leans["known"].isna(), ROUGH_SPREAD, SPREAD), leans.index)
    offices = [rows for _, rows in leans.groupby("office")]
    for rows in [leans, *offices] if len(offices) > 1 else offices:
        what = "leans" if len(rows) == len(leans) else f"{rows['office'].iloc[0]} leans"
        narrow = rows["state"].nunique() >= MANY_STATES and rows["lean"].std() < NARROW * rows["known"].std()
        mistakes = (*MISTAKES, HALVED) if narrow else MISTAKES
        ids = rows.index
        held = hold(rows["lean"], expected[ids], spread[ids], swing=SWING, mistakes=mistakes, may_be_new=True)
        held.refuse(file, what, _REMEDY)
    unknown = leans["lean"][expected.isna()]
    hold(unknown, np.zeros(len(unknown)), UNKNOWN_SPREAD, mistakes=[FRACTIONS]).refuse(file, "leans", _REMEDY)


def _refuse_shifted(file: str, leans: pd.DataFrame) -> None:
    """Nearly all states cannot move one way against the nation."""
    moves = leans.groupby("state")["change"].mean()
    if len(moves) >= MANY_STATES and max((moves > OFF_AVERAGE).mean(), (moves < -OFF_AVERAGE).mean()) > 0.75:
        template = "{file}: its leans in {n} states are about {shift:+.0f} from those on record, as margins would be."
        raise ForecastError("column_shifted", template, remedy=_REMEDY, file=file, n=len(moves), shift=moves.median())


def _refuse_reversed_maps(file: str, maps: pd.DataFrame) -> None:
    """New districts say nothing of the old ones one by one, but their mean does."""
    off, mirrored = (maps["lean"] - maps["known"]).abs(), (maps["lean"] + maps["known"]).abs()
    if len(maps) and ((maps["n"] >= FEWEST_IN_MAP) & (off > 2 * OFF_AVERAGE) & (mirrored < OFF_AVERAGE)).all():
        template = "{file}: its new district leans seem to have their sides reversed: {states:5}."
        raise ForecastError("column_reversed", template, remedy=_REMEDY, file=file, states=_averages(maps))


def _far_note(file: str, far: pd.DataFrame) -> list[Note]:
    far = far.sort_values("change", key=abs, ascending=False).rename(columns={"lean": "value", "known": "expected"})
    template = "These leans in {file} are used, but are far from those on record: {leans:5}."
    remedy = "Check their signs: a Republican lean is negative."
    return [Note("far_leans", template, remedy=remedy, file=file, leans=named(far))] if len(far) else []


def _averages(maps: pd.DataFrame) -> list[Note]:
    one = "{n} in {state} average {lean:+.0f} where they had {known:+.0f}"
    return [
        Note("state_average", one, n=row.n, state=row.Index[1] or row.Index[0], lean=row.lean, known=row.known)
        for row in maps.itertuples()
    ]


def _average_note(file: str, maps: pd.DataFrame) -> list[Note]:
    states = _averages(maps)
    template = "The new district leans in {file} are used, but do not average to their state's: {states:5}."
    remedy = "New lines keep a state's voters, so check the signs, and list every district that changed."
    return [Note("leans_off_average", template, remedy=remedy, file=file, states=states)] if states else []


def refuse_swapped_polls(polls: pd.DataFrame, ledger: pd.DataFrame, races: pd.DataFrame) -> None:
    """Refuses a file whose races all poll for the wrong side. A seat held against its lean is no evidence."""
    against = races["holder"] == np.where(races["lean"] > 0, "REP", "DEM")
    leans = races[~against].set_index("race_id")["lean"]
    rows = ledger[["file", "poll_id"]].drop_duplicates().merge(polls[["poll_id", "race_id", "margin"]])
    for file, own in rows.groupby("file", sort=False):
        margins = own.groupby("race_id")["margin"].median().rename(index=RaceId)
        held = hold(margins, leans.reindex(margins.index), POLL_SPREAD, mistakes=[REVERSED], may_be_new=True)
        held.refuse(str(file), "races' polls", "Swap the Democrat's and the Republican's headers.")
