"""A folder's account of an election that the history already has. Each file replaces only its own table."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from forecast.elections.election import Election, margin_ids
from forecast.elections.race_days import race_days
from forecast.readers.history.layout import Files


def revised(earlier: Election, own: Election, files: Files, named: Collection[str]) -> Election:
    """`own` with all that its files are silent on taken from `earlier`.

    `named` are the races that the results file has a row for, even a blank one. Covariates are replaced by name.
    """
    ids = margin_ids(own)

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


def joined(off_year: Election, own: Election) -> Election:
    """An election of the user's own offices, with that year's few races on record. Each race keeps its day.

    An off year has no national vote, so the user's stands.
    """
    ids, day = off_year.races["race_id"], max(off_year.date, own.date)
    races = pd.concat(one.races.assign(date=race_days(one.races, one.date)) for one in (own, off_year))
    tables = {
        name: pd.concat([getattr(own, name), getattr(off_year, name).loc[lambda rows: rows["race_id"].isin(ids)]])
        for name in ("polls", "results")
    }
    tables |= {name: pd.concat([getattr(off_year, name), getattr(own, name)]) for name in ("covariates", "ledger")}
    races = races.assign(date=races["date"].mask(races["date"] == pd.Timestamp(day)))
    return replace(own, date=day, races=races, former_races=off_year.former_races, **tables)


def _named(results: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """Where a side of several candidates won in both accounts, the one on record is still its winner."""
    on_record = results[["race_id", "winner"]].merge(earlier, how="left")["elected"].fillna("")
    return results.assign(elected=results["elected"].mask(results["elected"] == "", on_record))
