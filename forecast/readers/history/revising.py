"""A folder's account of an election that the history already has. Each file replaces only its own table."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from forecast.elections.election import Election
from forecast.elections.offices import generic_id
from forecast.readers.history.layout import Files


def revised(earlier: Election, own: Election, files: Files, named: Collection[str]) -> Election:
    """`own` with all that its files are silent on taken from `earlier`.

    `named` are the races that the results file has a row for, even a blank one. Covariates are replaced by name.
    """
    ids = [*own.races["race_id"], generic_id(own.cycle)]

    def still_held(table: pd.DataFrame) -> pd.DataFrame:
        return table[table["race_id"].isin(ids)]

    # A national vote that was worked out from some of the races is no better than the one on record.
    superseded = earlier.results["race_id"].isin(list(named))
    results = pd.concat([still_held(earlier.results[~superseded]), _named(own.results, earlier.results)])
    results = results.drop_duplicates("race_id")
    covariates = earlier.covariates[~earlier.covariates["name"].isin(own.covariates["name"])]
    changes = {"results": results, "covariates": pd.concat([covariates, own.covariates])}
    if not files.polls:
        dropped = earlier.ledger["race_id"].isin(set(earlier.races["race_id"]) - set(ids))
        changes |= {"polls": still_held(earlier.polls), "ledger": earlier.ledger[~dropped]}
    if not (files.polls or files.races):
        certain = own.races.set_index("race_id")["certain"]
        races = pd.concat([earlier.races, own.races[earlier.races.columns]]).drop_duplicates("race_id")
        changes |= {"races": races.assign(certain=races["race_id"].map(certain)), "former_races": earlier.former_races}
    return replace(own, **changes, simulated=own.simulated or earlier.simulated)


def _named(results: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """Where a side of several candidates won in both accounts, the one on record is still its winner."""
    on_record = results[["race_id", "winner"]].merge(earlier, how="left")["elected"].fillna("")
    return results.assign(elected=results["elected"].mask(results["elected"] == "", on_record))
