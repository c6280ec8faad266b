"""All that a run was given, from which it builds the election as of any day."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from forecast.elections.election import Election, Snapshot, margin_ids
from forecast.elections.races import built_in
from forecast.elections.seats import Seats
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.readers.campaign.building import build_election
from forecast.readers.campaign.holdovers import GivenHoldovers, read_holdovers
from forecast.readers.cells.grid import Source, Table
from forecast.readers.cells.hints import Hints
from forecast.readers.covariates.adding import with_approval, with_covariates, with_fundraising
from forecast.readers.polls.sheet import Sheet
from forecast.reasons import NOT_FORECAST, settle


@dataclass(frozen=True, eq=False, kw_only=True)
class Campaign:
    """The arguments of `forecast.run`. With no `seats`, the history's `finished` election is taken as it is."""

    seats: Seats | None
    finished: Election | None
    sheet: Sheet | None
    listed: Table | None
    only_listed: bool
    offices: Sequence[str]
    approval: Source | None
    filers: pd.DataFrame | None
    covariates: Source | None
    holdovers: GivenHoldovers | None
    fit: Fit
    hints: Hints
    simulated: bool
    _read: list[int | None] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_read", self._stamps())

    @property
    def is_recorded(self) -> bool:
        """Whether it is a history's election alone, whose snapshot tells its own earlier days."""
        return self.seats is None and all(one is None for one in (self.approval, self.filers, self.covariates))

    def election(self, today: dt.date) -> Election:
        """Its races and polls, with the matchups that were known on that day."""
        if self.seats is None:
            assert self.finished
            return self.finished
        election = build_election(
            self.sheet,
            self.seats,
            as_of=today,
            races=self.listed,
            only_listed=self.only_listed,
            offices=self.offices,
            rated=self.fit.pollsters.index,
        )
        return _with_record(election, self.finished, its_polls=self.sheet is None) if self.finished else election

    def snapshot(self, election: Election, day: dt.date) -> Snapshot:
        """That election on a day, with the approval, money and other values that were public then."""
        if self.approval is not None or (not self.finished and built_in(election.races).any()):
            election = with_approval(election, self.approval, day, self.hints)
        if self.filers is not None:
            election = with_fundraising(election, self.filers, day)
        if self.covariates is not None:
            election = with_covariates(election, self.covariates, self.fit.model, self.hints)
        if self.holdovers is not None:
            given = read_holdovers(self.holdovers, election)
            undecided = tuple(seat for seat in election.undecided_holdovers if seat.office not in given)
            election = replace(election, holdovers={**election.holdovers, **given}, undecided_holdovers=undecided)
        return replace(election.as_of(day), simulated=election.simulated or self.simulated)

    def reread(self, day: dt.date) -> Snapshot | None:
        """What a run as of another day is given. None if it would be refused, or if a file has changed since."""
        try:
            return self.snapshot(self.election(day), day) if self._stamps() == self._read else None
        except ForecastError:
            return None

    def _stamps(self) -> list[int | None]:
        files = (Path(one) for one in (self.approval, self.covariates) if isinstance(one, str | Path))
        return [file.stat().st_mtime_ns if file.is_file() else None for file in files]


def _with_record(election: Election, finished: Election, *, its_polls: bool) -> Election:
    """A user's version of a finished election, with the history's covariates of its races, and perhaps its polls."""
    ids = margin_ids(election)
    covariates = finished.covariates[finished.covariates["race_id"].isin(ids)]
    election = replace(election, covariates=covariates)
    if not its_polls:
        return election
    ledger = finished.ledger.copy()
    cut = (ledger["fate"] != "left out") & ~ledger["race_id"].isin(ids)
    settle(ledger, cut, "left out", NOT_FORECAST)
    return replace(election, polls=finished.polls[finished.polls["race_id"].isin(ids)], ledger=ledger)
