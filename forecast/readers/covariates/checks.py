"""The covariates that the product knows by name, held against what it expects of each."""

from collections.abc import Sequence

import pandas as pd

from forecast.elections.election import Election, margin_ids
from forecast.errors import ForecastError
from forecast.notes import Note, RaceId
from forecast.readers.approval.checks import moved
from forecast.readers.cells.grid import Source, name_of
from forecast.readers.cells.hints import Hints
from forecast.readers.covariates.reading import LIMITS, read_covariates
from forecast.readers.expectations import REVERSED, UNSIGNED, hold
from forecast.readers.fundraising.filings import MOST_RAISED

POINTS_PER_STEP = 6.0  # of lean, from one rating to the next
LEAST_RAISED = 1_000  # dollars, by the best-funded campaign of a whole file


def checked_covariates(
    source: Source, elections: Sequence[Election], hints: Hints, *, other_years: bool = False
) -> tuple[pd.DataFrame, list[Note]]:
    """`read_covariates`, with each election's rows checked, and the notes of both steps."""
    rows = read_covariates(source, elections, hints=hints, other_years=other_years)
    notes = list(rows.attrs["notes"])
    for election in elections:
        if len(own := rows[rows["race_id"].isin(margin_ids(election))]):
            implausible, warnings = _check(own, election, name_of(source))
            rows, notes = rows.drop(implausible), [*notes, *warnings]
    return rows, notes


def _check(own: pd.DataFrame, election: Election, file: str) -> tuple[pd.Index, list[Note]]:
    """The rows with sums of money that cannot be, and notes on what is far from expectation."""
    races = election.races.set_index("race_id")
    ratings = own[own["name"] == "rating"].groupby("race_id")["value"].last()
    expected = (races["lean"].reindex(ratings.index) / POINTS_PER_STEP).clip(-LIMITS["rating"], LIMITS["rating"])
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
    return absurd.index, [*notes, *_approval_notes(own, election.covariates, file)]


def _approval_notes(own: pd.DataFrame, known: pd.DataFrame, file: str) -> list[Note]:
    ours, theirs = (rows[rows["name"] == "approval"].sort_values("date") for rows in (own, known))
    if ours.empty or theirs.empty:
        return []
    last = ours.iloc[-1]
    days = (theirs["date"] - last["date"]).dt.days.abs().to_numpy()
    return moved(file, last["value"], theirs["value"].iloc[days.argmin()], days.min(), n=1)
