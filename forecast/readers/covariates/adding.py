"""A coming election's covariates: approval, fundraising and a user's own."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from forecast.elections.election import Election
from forecast.models.model import Model
from forecast.notes import Note
from forecast.readers.approval import approval_covariates
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from forecast.readers.covariates.checks import checked_covariates
from forecast.readers.fundraising.totals import fundraising_on

_READ_BY = {"rating": "Add --model ratings."}


def with_approval(election: Election, source: Source | None, as_of: dt.date, hints: Hints) -> Election:
    """With the readings that the package ships, and those of a file of approval polls."""
    found = approval_covariates(source, cycle=election.cycle, as_of=as_of, hints=hints)
    return _with(election, found.covariates, found.notes, in_place_of=["approval"])


def with_fundraising(election: Election, filers: pd.DataFrame, as_of: dt.date) -> Election:
    found = fundraising_on(as_of, filers, election.races)
    election = replace(election, fundraising=found.nominees)
    return _with(election, found.covariates, found.notes, in_place_of=["dem_raised", "rep_raised"])


def with_covariates(election: Election, source: Source, model: Model, hints: Hints) -> Election:
    """From its first date on, a user's value for a race takes the place of any other of that name."""
    own, warnings = checked_covariates(source, [election], hints)
    template = "The {model} model does not use your {name!r} values."
    notes = [
        Note("unused_covariate", template, remedy=_READ_BY.get(name, ""), model=model.name, name=name)
        for name in sorted(set(own["name"]) - model.covariates())
    ]
    notes += warnings
    held = election.covariates
    since = held.join(own.groupby(["race_id", "name"])["date"].min().rename("since"), on=["race_id", "name"])["since"]
    return _with(replace(election, covariates=held[~(held["date"] >= since)]), own, notes)


def _with(election: Election, rows: pd.DataFrame, notes: Iterable[str], in_place_of: Iterable[str] = ()) -> Election:
    kept = election.covariates[~election.covariates["name"].isin(list(in_place_of))]
    return replace(election, covariates=pd.concat([kept, rows]), notes=(*election.notes, *notes))
