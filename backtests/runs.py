"""One election's forecast, from the archive or from a user's files, by a fit that has not seen it."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from backtests.refitting import ModelSource, election, fit_before
from forecast.elections.calendar import election_day
from forecast.elections.election import Election, Holdovers
from forecast.elections.offices import generic_id
from forecast.elections.seats import Seats, seats_up, shipped_roster
from forecast.errors import ForecastError
from forecast.models.model import Model
from forecast.readers.campaign.building import build_election, parse_holdovers
from forecast.readers.campaign.covariates import read_covariates
from forecast.readers.campaign.races_file import races_table, read_races
from forecast.readers.cells.grid import Source, Table
from forecast.readers.polls import Sheet, read_polls
from forecast.readers.polls.contests import contests
from forecast.readers.polls.sheet import Sources
from forecast.results.prediction import DRAWS, Forecast, predict
from historical_data import archive
from historical_data.archive import CYCLES
from historical_data.sources import ArchiveUnavailable


def run(
    polls: Sources | None = None,
    *,
    cycle: int,
    model: ModelSource = "standard",
    as_of: dt.date | str | None = None,
    races: Source | None = None,
    holdovers: Holdovers | str | None = None,
    covariates: Source | None = None,
    offices: Iterable[str] | str = (),
    state: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    prior_weight: float | None = None,
    simulated: bool = False,
    draws: int = DRAWS,
    seed: int = 0,
) -> Forecast:
    """Forecasts the election of `cycle` as of a day: by default today or election day, whichever is earlier.

    With `polls` (files or DataFrames), those are the only polls used; without, the archive's are.
    `state`, `columns`, `date_order` and a single office in `offices` supply what the files leave unsaid.
    """
    offices = (offices,) if isinstance(offices, str) else tuple(offices)
    polls = None if isinstance(polls, list | tuple) and not polls else polls
    day = _as_of(as_of, cycle)
    if simulated and not (polls is None and races is None):
        raise ForecastError("--simulated invents its own polls and races. Leave it out to forecast from your files.")
    if polls is None and (state or columns):
        raise ForecastError("--state and --column describe your poll files. To forecast some races only, give --races.")
    only_office = offices[0] if len(offices) == 1 else None
    sheet = (
        None
        if polls is None
        else read_polls(polls, columns=columns, office=only_office, state=state, cycle=cycle, date_order=date_order)
    )
    listed = None if races is None else read_races(races)
    whole = election(cycle, simulated=simulated) if sheet is None and (listed is None or cycle in CYCLES) else None

    fit = fit_before(cycle, model, simulated=simulated)
    if prior_weight is not None:
        fit = replace(fit, model=replace(fit.model, pseudo_poll_weight=prior_weight))
    if whole is not None and listed is None:
        chosen = whole
    else:
        seats = _seats_for(cycle, sheet, listed, offices)
        chosen = build_election(
            sheet, seats, cycle=cycle, as_of=day, races=listed, offices=offices, rated=fit.pollsters.index
        )
        if whole is not None:
            chosen = replace(chosen, polls=whole.polls, ledger=whole.ledger)
        if cycle in CYCLES:
            chosen = replace(chosen, covariates=archive.load(cycle).covariates)
    if holdovers is not None:
        chosen = replace(chosen, holdovers={"senate": parse_holdovers(holdovers)})
    if covariates is not None:
        chosen = _with_covariates(chosen, covariates, fit.model, date_order)
    if offices and not chosen.races["office"].isin(offices).any():
        raise ForecastError(f"There is no {' or '.join(offices)} race to forecast in {cycle}. Check --office.")
    return predict(chosen.as_of(day), fit, offices=offices, draws=draws, seed=seed)


def races(cycle: int, *, offices: Iterable[str] = ()) -> pd.DataFrame:
    """Every seat that is up, with its lean and its last known holder, as a table to edit and give to `run`.

    `attrs["note"]` says which district lines and which date they are for.
    """
    offices = tuple(offices)
    seats = _seats(cycle, house=cycle % 2 == 0 and ("house" in offices or not offices), needed="house" in offices)
    table = races_table(seats)
    table = table[table["office"].isin(offices)].reset_index(drop=True) if offices else table
    table.attrs["note"] = seats.note or f"These are the races of {cycle} as they were run."
    return table


def _as_of(given: dt.date | str | None, cycle: int) -> dt.date:
    if not CYCLES[0] <= cycle <= CYCLES[-1] + 50:
        raise ForecastError(
            f"The year {cycle} cannot be forecast. Choose one from {CYCLES[0] + 1} to {CYCLES[-1] + 50}."
        )
    try:
        return pd.Timestamp(given).date() if given else min(dt.date.today(), election_day(cycle))
    except ValueError:
        raise ForecastError(f"The as-of date {given!r} cannot be read. Write it as 2026-10-31.") from None


def _seats_for(cycle: int, sheet: Sheet | None, listed: Table | None, offices: tuple[str, ...]) -> Seats:
    """A races file may give its own leans, and a generic ballot serves statewide races, so neither needs the House."""
    if listed is not None:
        return _seats(cycle, house=(contests(listed)["office"] == "house").any(), needed=False)
    polled = set(sheet.questions["office"]) if sheet and not offices else set()
    needed = "house" in (*offices, *polled)
    return _seats(cycle, house=needed or "generic" in polled, needed=needed)


def _seats(cycle: int, *, house: bool, needed: bool) -> Seats:
    """The House's seats come from the archive. If they are not `needed`, the statewide ones do without it."""
    if cycle in CYCLES:
        past = archive.load(cycle)
        return Seats(past.races, seats_up(archive.roster(cycle), cycle).others, past.holdovers)
    if cycle < CYCLES[-1]:
        return seats_up(archive.roster(cycle), cycle)
    roster, missing = shipped_roster(), ""
    if house:
        try:
            districts = archive.roster(cycle).query("office == 'house'")
            roster = pd.concat([roster, districts], ignore_index=True)
        except ArchiveUnavailable as problem:
            if needed:
                remedy = "House seats need it, unless --races gives their leans; --office senate,governor does without."
                raise ArchiveUnavailable(f"{problem} {remedy}") from None
            missing = " The archive could not be had, so no House seat is known."
    seats = seats_up(roster, cycle)
    return replace(seats, note=seats.note + missing)


def _with_covariates(chosen: Election, source: Source, model: Model, date_order: str | None) -> Election:
    ids = [*chosen.races["race_id"], generic_id(chosen.cycle)]
    own = read_covariates(source, ids, cycle=chosen.cycle, date_order=date_order)
    notes = [
        f"The {model.name} model does not use your {name!r} values." + " Add --model ratings." * (name == "rating")
        for name in sorted(set(own["name"]) - model.covariates())
    ]
    return replace(chosen, covariates=pd.concat([chosen.covariates, own]), notes=(*chosen.notes, *notes))
