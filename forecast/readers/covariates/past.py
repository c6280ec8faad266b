"""A user's own dated values, added to the elections of a history."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from functools import cache

import pandas as pd

from forecast.elections.election import Election, margin_ids
from forecast.elections.history import History
from forecast.notes import Note
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from forecast.readers.covariates.checks import checked_covariates


def add_covariates(history: History, source: Source, *, read: Collection[str], hints: Hints) -> History:
    """`read` has the names that some model reads. A value takes the place of the history's own of the same day."""
    elections = history.before(history.cycles[-1] + 1)
    held = {race: e for e in elections for race in margin_ids(e)}
    # A file may go on to the coming election, whose races nothing here can check.
    given, notes = checked_covariates(source, elections, hints, other_years=True)
    rows = given[given["race_id"].isin(list(held))]

    unread = "No model here uses your {name!r} values."
    remedy = 'To try them, put covariate = {{names = ["{name}"]}} under [components] in a model file.'
    notes += [
        Note("unread_covariate", unread, remedy=remedy, name=name) for name in sorted(set(rows["name"]) - set(read))
    ]
    if lacking := len(given) - len(rows):
        template = "Left out of your covariates, as of years that the history lacks: {n:#row}."
        notes.append(Note("covariates_left_out", template, n=lacking))
    if late := sum(day.date() > held[race].date for race, day in zip(rows["race_id"], rows["date"], strict=True)):
        template = "Dated after their election, and so in no forecast of it: {n:#row} of your covariates."
        notes.append(Note("late_covariates", template, n=late))

    @cache
    def load(cycle: int) -> Election:
        election, own = history.load(cycle), rows[rows["race_id"].str.startswith(f"{cycle}-")]
        return replace(election, covariates=pd.concat([election.covariates, own])) if len(own) else election

    digest = hashlib.sha256((history.digest + rows.to_csv(index=False)).encode()).hexdigest()
    return replace(history, load=load, digest=digest, archived=False, notes=(*history.notes, *notes))
