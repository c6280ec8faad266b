"""What became of each input row in one forecast."""

import pandas as pd

from forecast.components.inputs import Inputs
from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.tables import POLLED
from forecast.models.model import Model
from forecast.notes import Note
from forecast.reasons import SUPERSEDED, settle


def fates(snapshot: Snapshot, model: Model, known: Inputs, poll_weight: Array) -> pd.DataFrame:
    """The election's ledger, brought to the snapshot's date and to the polls that the model took.

    A used row's `weight` is 1, or less if the poll is far from the other evidence.
    """
    ledger = snapshot.ledger.drop(columns=POLLED, errors="ignore")
    poll = ledger["poll_id"]
    screened = (poll >= 0) & (ledger["fate"] != "left out")
    current, replaced = poll.isin(snapshot.polls["poll_id"]), poll.isin(snapshot.replaced["poll_id"])
    in_contest = ledger["race_id"].isin(known.ids)
    unused = screened & ~poll.isin(known.polls.poll_id)
    for rows, fate, reason in (
        (unused & ~current, "left out", Note("not_yet_public", "not yet public on {day}", day=snapshot.as_of)),
        (unused & replaced, "merged", SUPERSEDED),
        (unused & current & in_contest, "left out", Note("too_old", "too old for the {name} model", name=model.name)),
        (unused & current & ~in_contest, "left out", Note("no_margin", "its race has no margin to forecast")),
    ):
        settle(ledger, rows, fate, reason)
    weight = pd.Series(poll_weight).groupby(known.polls.poll_id).min()
    kind = ledger.pop("kind")
    return ledger.assign(weight=poll.map(weight).where(ledger["fate"] == "used"), kind=kind)
