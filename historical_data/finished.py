"""An election that the package holds as a history folder. It is read as a user's is, on the seats before it."""

import os
from dataclasses import replace

import pandas as pd

from forecast.elections import tables
from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.succession import after
from forecast.readers.history.folder import read_folder
from historical_data import attached, years
from historical_data.fundraising import read_money
from historical_data.president.growth import read_growth


def read_finished(cycle: int, earlier: History) -> tuple[Election, pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """That year's folder, with whatever the pinned sources have of its campaign.

    After the election come the roster and the winners that it leaves, and its nominees with their money.
    """
    rated = {name for election in earlier.before(cycle) for name in election.polls["pollster"].unique()}
    folder = read_folder(years.ELECTIONS, earlier, alone=False, only=cycle, rated=rated, more_polls=attached.polls)
    election = folder.finished[0].election
    left = after(election, earlier.roster(cycle), earlier.winners(cycle))

    # Only its class tells which of a state's two seats a special election filled, when a user revises its result.
    races = election.races.filter([*tables.RACES, "senate_class"])
    money, nominees = read_money(races, cycle)
    pinned = pd.concat([money, read_growth()]).query("cycle == @cycle")[list(tables.COVARIATES)]
    covariates = pd.concat([election.covariates, pinned])
    # Where the package is installed is no part of the archive.
    files = election.ledger["file"].str.removeprefix(f"{years.ELECTIONS}{os.sep}")
    election = replace(
        election, races=races, covariates=covariates, ledger=election.ledger.assign(file=files), notes=()
    )
    return election, left.roster(), left.careers.table(), nominees
