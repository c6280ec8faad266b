"""What became of each input row in one forecast."""

import pandas as pd

from forecast.components.inputs import Inputs
from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.models.model import Model


def fates(snapshot: Snapshot, model: Model, known: Inputs, trust: Array) -> pd.DataFrame:
    """The election's ledger, brought to the snapshot's date and to the polls that the model took.

    A used row's `weight` is 1, or less if the poll is far from the other evidence.
    """
    ledger = snapshot.ledger.copy()
    poll = ledger["poll_id"]
    screened = (poll >= 0) & (ledger["fate"] != "left out")
    current, replaced = poll.isin(snapshot.polls["poll_id"]), poll.isin(snapshot.replaced["poll_id"])
    in_contest = ledger["race_id"].isin(known.ids)
    unused = screened & ~poll.isin(known.polls.poll_id)
    for rows, fate, reason in (
        (unused & ~current, "left out", f"not yet public on {snapshot.as_of}"),
        (unused & replaced, "merged", "a later version of it is used"),
        (unused & current & in_contest, "left out", f"too old for the {model.name} model"),
        (unused & current & ~in_contest, "left out", "its race has no margin to forecast"),
    ):
        ledger.loc[rows, ["fate", "reason"]] = fate, reason
    weight = pd.Series(trust).groupby(known.polls.poll_id).min()
    return ledger.assign(weight=poll.map(weight).where(ledger["fate"] == "used"))
