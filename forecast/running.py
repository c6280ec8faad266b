"""The front door: from a user's files to a forecast, and the list of the seats that are up."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from forecast.elections.election import as_date
from forecast.elections.history import History
from forecast.elections.offices import OFFICES
from forecast.elections.seats import caveats
from forecast.errors import ForecastError
from forecast.models.choosing import ModelSource, fit_for, resolve
from forecast.models.shipped import first_unseen
from forecast.notes import Note
from forecast.readers import arguments
from forecast.readers.campaign.holdovers import GivenHoldovers
from forecast.readers.campaign.races_file import races_table, read_races
from forecast.readers.campaign.slate import offices_shown
from forecast.readers.campaign.sources import Campaign
from forecast.readers.campaign.standing import seats_for
from forecast.readers.cells.grid import Source
from forecast.readers.cells.hints import Hints
from forecast.readers.fundraising.totals import filers_of
from forecast.readers.polls.sheet import Sources, read_polls
from forecast.results.predicting import predict
from forecast.results.prediction import DRAWS, Forecast


def run(
    polls: Sources | None = None,
    *,
    cycle: int,
    model: ModelSource = "standard",
    as_of: dt.date | str | None = None,
    offices: Iterable[str] | str = (),
    races: Source | None = None,
    only_listed: bool = False,
    holdovers: GivenHoldovers | None = None,
    president: str | None = None,
    covariates: Source | None = None,
    fundraising: Source | None = None,
    approval: Source | None = None,
    returns: Source | None = None,
    history: History | str | Path | None = None,
    state: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    prior_weight: float | None = None,
    trust: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
) -> Forecast:
    """Forecasts a coming election, with no download.

    Parameters
    ----------
    polls
        Poll files or DataFrames. With none, the forecast rests on the fundamentals.
    cycle
        The election's year. If the history has it and no polls are given, the history's are used.
    model
        A built-in model's name, a model file, a parameter file, a `Model` or a `Fit`.
    as_of
        Only what was public on this day is used. By default it is today, or election day if that is earlier.
    offices
        The offices to show. By default they are those of `races`, or else those that are polled, or else all.
    races
        A races file or DataFrame, as `races` gives it, with whatever you know of the candidates. It edits the races
        that it lists, and leaves the rest.
    only_listed
        Whether to drop the races that `races` does not list.
    holdovers
        The Senate seats that are not up, as `"DEM=32,REP=34"` or `{"DEM": 32, "REP": 34}`.
    president
        The president's party, DEM or REP, where neither the package nor the history knows it.
    covariates
        Your own dated values: `race_id, name, date, value`.
    fundraising
        The FEC's "all candidates" or "candidate summary" file.
    approval
        Polls of the president's approval.
    returns
        Election night's results so far, as in `Forecast.with_returns`.
    history
        Finished elections, as a `History` or a folder. They give the seats and their holders, and the model
        learns from them: a built-in one by going on from the shipped fit, and any other by a fit on them alone.
    state, columns, date_order
        What any of the files leaves unsaid: its state, which header is which field, and `"mdy"` or `"dmy"`.
        A single office in `offices` serves likewise.
    prior_weight
        The fundamentals' weight, in polls of 600 voters. By default it is fitted.
    trust
        Whether a model file or a parameter file may run the Python that it names.
    draws, seed
        How many elections to simulate, and their seed.

    Examples
    --------
    >>> import pandas as pd
    >>> poll = {"office": "senate", "state": "PA", "pollster": "Acme", "end_date": "2028-10-16", "dem": 48, "rep": 45}
    >>> result = run(pd.DataFrame([poll]), cycle=2028, as_of="2028-10-31")
    >>> result.races.query("n_polls > 0")["race_id"].tolist()
    ['2028-senate-PA']
    """
    cycle, given_day = arguments.year(cycle), as_date(as_of) if as_of else None
    offices = arguments.as_names(offices)
    hints = Hints.of(columns, state, offices, date_order)
    past = arguments.history_of(history, hints)
    known = past.offices if past else OFFICES
    wanted = arguments.office_names(offices, known)
    polls = None if isinstance(polls, list | tuple) and not polls else polls
    sheet = None
    if polls is not None:
        office = wanted[0] if len(wanted) == 1 else None
        sheet = read_polls(polls, cycle=cycle, offices=known, office=office, state=state, hints=hints)
    listed = None if races is None else read_races(races, hints)

    unseen = first_unseen(cycle, given_day) if given_day and not past else cycle
    fit, fit_notes = fit_for(unseen, resolve(model, trust), past)
    if prior_weight is not None:
        fit = replace(fit, model=replace(fit.model, pseudo_poll_weight=float(prior_weight)))
    finished = past.election(cycle) if past and cycle in past.cycles else None
    today = given_day or dt.date.today()
    as_recorded = finished and sheet is None and listed is None and not president
    campaign = Campaign(
        seats=None if as_recorded else seats_for(cycle, past, president or "", before=unseen),
        finished=finished,
        sheet=sheet,
        listed=listed,
        only_listed=only_listed,
        offices=wanted,
        approval=approval,
        filers=None if fundraising is None else filers_of(cycle, fundraising, hints),
        covariates=covariates,
        holdovers=holdovers,
        fit=fit,
        hints=hints,
        simulated=bool(past and past.simulated),
    )
    election = campaign.election(today)
    shown = wanted or (offices_shown(campaign.seats, sheet, listed) if campaign.seats else ())
    if shown and not election.races["office"].isin(shown).any():
        raise ForecastError(
            "no_races",
            "There is no {shown:or} race to forecast in {cycle}.",
            remedy="Check --office and --cycle.",
            shown=list(shown),
            cycle=cycle,
        )

    day = given_day or min(today, election.date)
    if not finished and day > election.date and day.year == cycle and election.races["runoff"].any():
        raise ForecastError(
            "after_election",
            "{day} is after the election, {date}.",
            remedy="Choose that day or an earlier one. To forecast a runoff, list its race in --races, with the "
            "runoff's day under election_date, and add --only-listed.",
            day=day,
            date=election.date,
        )
    snapshot = campaign.snapshot(election, day)
    if past:
        snapshot = replace(snapshot, notes=(*past.notes, *fit_notes, *snapshot.notes))
    reread = None if campaign.is_recorded else campaign.reread
    forecast = predict(snapshot, fit, offices=shown, draws=int(draws), seed=int(seed), reread=reread)
    if returns is not None:
        forecast = forecast.with_returns(returns, hints=hints)
    hints.check_used(past.hints_used if past else ())
    return forecast


def races(
    cycle: int,
    *,
    offices: Iterable[str] | str = (),
    president: str | None = None,
    history: History | str | Path | None = None,
) -> pd.DataFrame:
    """Every seat that is up, with its lean and its last known holder, as a table to edit and give to `run`.

    Its `attrs["note"]` says what the leans and holders rest on.

    Parameters
    ----------
    cycle
        The election's year.
    offices
        Only these offices.
    president
        The president's party, where neither the package nor the history knows it.
    history
        Finished elections, as a `History` or a folder, whose winners hold the seats.

    Examples
    --------
    >>> races(2027)[["office", "state", "holder"]].to_numpy().tolist()
    [['governor', 'KY', 'DEM'], ['governor', 'LA', 'REP'], ['governor', 'MS', 'REP']]
    """
    past = arguments.history_of(history)
    seats = seats_for(arguments.year(cycle), past, president or "")
    wanted = arguments.office_names(offices, seats.offices)
    up = seats.races[seats.races["office"].isin(wanted or seats.offices)]
    table = races_table(up)
    table = table.assign(simulated=True) if past and past.simulated else table
    own = seats.notes or (Note("as_run", "These are the races of {cycle} as they were run.", cycle=cycle),)
    table.attrs["note"] = " ".join((*(past.notes if past else ()), *own, *caveats(up)))
    return table
