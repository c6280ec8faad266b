"""What a reader is told of results that are not yet certified."""

from collections.abc import Iterable

import pandas as pd

from forecast.notes import Audience, Note

_REMEDY = "Give certified results in --history."


def provisional_results(outcomes: pd.DataFrame) -> list[Note]:
    """A note for each election in which some of these rows, with `cycle` and `race_id`, are `provisional`."""
    counts = outcomes.drop_duplicates("race_id").groupby("cycle")["provisional"].agg(["sum", "size"])
    return [
        Note(
            "provisional_results",
            "The results of {cycle} are PROVISIONAL: {uncertified} of the {races} used here are not certified.",
            audience=Audience.READER,
            remedy=_REMEDY,
            cycle=int(cycle),
            uncertified=int(uncertified),
            races=int(races),
        )
        for cycle, uncertified, races in counts[counts["sum"] > 0].itertuples()
    ]


def provisional_basis(cycles: Iterable[int]) -> list[Note]:
    """A note, if there are any of these elections, for whatever was learnt from their uncertified results."""
    years = sorted(set(map(int, cycles)))
    template = "This rests in part on the results of {cycles:and}, which are PROVISIONAL."
    note = Note("provisional_basis", template, audience=Audience.READER, remedy=_REMEDY, cycles=years)
    return [note] if years else []


def provisional_seats(roster: pd.DataFrame) -> list[Note]:
    """That note, for the elections whose uncertified results filled any of these seats."""
    return provisional_basis(roster["known_through"][roster["provisional"]]) if "provisional" in roster else []
