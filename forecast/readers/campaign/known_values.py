"""The covariates that the product knows by name, held against what it expects of each."""

import pandas as pd

from forecast.elections.election import Election
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.approval.checks import moved
from forecast.readers.expectations import REVERSED, UNSIGNED, hold
from forecast.readers.fundraising.filings import MOST_RAISED

MOST_RATING = 3
POINTS_PER_STEP = 6.0  # of lean, from one rating to the next
LEAST_RAISED = 1_000  # dollars, by the best-funded campaign of a whole file


def checked(own: pd.DataFrame, election: Election, file: str) -> tuple[pd.DataFrame, list[Note]]:
    """A user's covariates without the sums of money that cannot be, and notes on what is far from expectation."""
    races = election.races.set_index("race_id")
    ratings = own[own["name"] == "rating"].groupby("race_id")["value"].last()
    expected = (races["lean"].reindex(ratings.index) / POINTS_PER_STEP).clip(-MOST_RATING, MOST_RATING)
    held = hold(ratings, expected, 1.0, swing=1.0, mistakes=[REVERSED, UNSIGNED], may_be_new=True)
    held.refuse(file, "ratings", "They run from -3 for safe Republican to 3 for safe Democratic.")

    money = own[own["name"].isin(["dem_raised", "rep_raised"])]
    most = money["race_id"].map(races["office"]).map(MOST_RAISED).astype(float)
    if most.notna().any() and 0 < money["value"].max() < LEAST_RAISED:
        template = "{file}: no campaign has raised over ${most:,g}, so its sums seem to be in thousands or millions."
        raise ForecastError(
            "not_dollars", template, remedy="Give them in dollars.", file=file, most=money["value"].max()
        )
    absurd = money[(money["value"] < 0) | (money["value"] > most)]
    one = "${dollars:,.0f} in {race}"
    sums = [Note("absurd_total", one, dollars=row.value, race=RaceId(row.race_id)) for row in absurd.itertuples()]
    template = "These sums in {file} are not believed, and are left out: {sums:5}."
    notes = [Note("money_implausible", template, remedy="Correct them.", file=file, sums=sums)] if sums else []
    return own.drop(absurd.index), [*notes, *_approval_notes(own, election.covariates, file)]


def _approval_notes(own: pd.DataFrame, known: pd.DataFrame, file: str) -> list[Note]:
    ours, theirs = (rows[rows["name"] == "approval"].sort_values("date") for rows in (own, known))
    if ours.empty or theirs.empty:
        return []
    last = ours.iloc[-1]
    days = (theirs["date"] - last["date"]).dt.days.abs().to_numpy()
    return moved(file, last["value"], theirs["value"].iloc[days.argmin()], days.min(), n=1)
