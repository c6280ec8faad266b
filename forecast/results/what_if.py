"""What-ifs: conditions on the winners, and a shift in all polls."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.elections.election import Snapshot
from forecast.errors import ForecastError
from forecast.notes import Audience, Caucus, Note, RaceId
from forecast.results.draws import Draws
from forecast.results.lookup import find_race
from forecast.results.odds import CAUCUSES, LEAST_CHANCE, QUANTILES
from forecast.results.simulation import CODES

# With fewer draws than this, a probability can be off by more than three points.
TRUSTED_DRAWS = 1_000
# The kinds of note that stand wherever the figures do.
WHAT_IF, FEW_DRAWS = "what_if", "few_draws"


def checked(winners: Mapping[str, str], snapshot: Snapshot) -> dict[str, str]:
    """The conditions with their ids and caucuses spelt as the forecast spells them."""
    spelt = {spelling: caucus for caucus in CODES for spelling in (caucus, caucus[0])}
    for race, caucus in winners.items():
        if str(caucus).upper() not in spelt:
            raise ForecastError(
                "bad_winner",
                "The winner of {race} is given as {caucus!r}.",
                remedy="Choose from: {choices}.",
                race=race,
                caucus=caucus,
                choices=list(CODES),
            )
    return {find_race(snapshot, race): spelt[caucus.upper()] for race, caucus in winners.items()}


def meeting(draws: Draws, winners: Mapping[str, str]) -> Draws:
    rows = pd.Index(draws.races["race_id"]).get_indexer(list(winners))
    meets = (draws.winners[rows] == np.array([CODES[caucus] for caucus in winners.values()])[:, None]).all(axis=0)
    if not meets.any():
        raise ForecastError(
            "no_draws_left",
            "None of the {n:,} draws has these winners.",
            remedy="Drop one, or ask for more draws.",
            n=len(draws),
        )
    return draws.where(meets)


def recounted(table: pd.DataFrame, draws: Draws, winners: Mapping[str, str]) -> pd.DataFrame:
    """The race table with its probabilities and margins counted from the draws."""
    counted = np.stack([(draws.winners == CODES[caucus]).mean(axis=1) for caucus in CAUCUSES.values()], axis=1)
    # An outcome that no draw shows is still possible, unless it was ruled out.
    possible = (table[list(CAUCUSES)].to_numpy() > 0) & ~table["race_id"].isin(list(winners)).to_numpy()[:, None]
    counted = np.maximum(counted, LEAST_CHANCE * possible)
    total = counted.sum(axis=1, keepdims=True)
    margins = draws.margins
    return table.assign(
        **dict(zip(CAUCUSES, (counted / np.where(total > 0, total, np.nan)).T, strict=True)),
        margin_mean=margins.mean(axis=1, dtype=float),
        margin_sd=margins.std(axis=1, dtype=float),
        **dict(zip(QUANTILES, np.quantile(margins, list(QUANTILES.values()), axis=1), strict=True)),
    )


def shifted(snapshot: Snapshot, points: float) -> Snapshot:
    if not abs(points) <= 50:
        raise ForecastError(
            "bad_poll_shift",
            "A polling error of {points} points is not plausible.",
            remedy="Choose from -50 to 50.",
            points=points,
        )

    def move(polls: pd.DataFrame) -> pd.DataFrame:
        return polls.assign(
            margin=polls["margin"] + points, dem=polls["dem"] + points / 2, rep=polls["rep"] - points / 2
        )

    return replace(snapshot, polls=move(snapshot.polls), replaced=move(snapshot.replaced))


def notes(poll_shift: float, winners: Mapping[str, str], kept: int, n_draws: int) -> Iterator[Note]:
    """The what-ifs in words. `kept` of the draws have the given winners."""
    if poll_shift:
        party = "Democrats" if poll_shift > 0 else "Republicans"
        template = "What if: every poll is moved {points:g} points toward the {party}."
        yield Note(WHAT_IF, template, audience=Audience.READER, points=abs(poll_shift), party=party)
    if winners:
        given = [
            Note("given_winner", "{caucus} wins {race}", caucus=Caucus(caucus), race=RaceId(race))
            for race, caucus in winners.items()
        ]
        template = "What if: {given}. That happens in {kept:,} of {n:,} draws."
        yield Note(WHAT_IF, template, audience=Audience.READER, given=given, kept=kept, n=n_draws)
    if winners and kept < TRUSTED_DRAWS:
        yield Note(
            FEW_DRAWS,
            "These are too few draws to trust: a probability may be off by {points:.0f} points.",
            audience=Audience.READER,
            remedy="Drop a condition, or ask for more with --draws.",
            points=100 / kept**0.5,
        )
