"""What-ifs: conditions on the winners, and a shift in all polls."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from forecast.elections.election import Snapshot
from forecast.errors import ForecastError
from forecast.results.draws import Draws
from forecast.results.lookup import find_race
from forecast.results.odds import CAUCUSES, LEAST_CHANCE, QUANTILES
from forecast.results.simulation import CODES

# With fewer draws than this, a probability can be off by more than three points.
TRUSTED_DRAWS = 1_000


def checked(winners: Mapping[str, str], snapshot: Snapshot) -> dict[str, str]:
    """The conditions with their ids and caucuses spelt as the forecast spells them."""
    spelt = {spelling: caucus for caucus in CODES for spelling in (caucus, caucus[0])}
    for race, caucus in winners.items():
        if str(caucus).upper() not in spelt:
            raise ForecastError(f"The winner of {race} is given as {caucus!r}. Choose from: {', '.join(CODES)}.")
    return {find_race(snapshot, race): spelt[caucus.upper()] for race, caucus in winners.items()}


def meeting(draws: Draws, winners: Mapping[str, str]) -> Draws:
    rows = pd.Index(draws.races["race_id"]).get_indexer(list(winners))
    meets = (draws.winners[rows] == np.array([CODES[caucus] for caucus in winners.values()])[:, None]).all(axis=0)
    if not meets.any():
        raise ForecastError(f"None of the {len(draws):,} draws has these winners. Drop one, or ask for more draws.")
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
        raise ForecastError(f"A polling error of {points} points is not plausible. Choose from -50 to 50.")

    def move(polls: pd.DataFrame) -> pd.DataFrame:
        return polls.assign(
            margin=polls["margin"] + points, dem=polls["dem"] + points / 2, rep=polls["rep"] - points / 2
        )

    return replace(snapshot, polls=move(snapshot.polls), replaced=move(snapshot.replaced))


def notes(poll_shift: float, winners: Mapping[str, str], kept: int, n_draws: int) -> list[str]:
    """The what-ifs in words. `kept` of the draws have the given winners."""
    lines = []
    if poll_shift:
        party = "Democrats" if poll_shift > 0 else "Republicans"
        lines.append(f"What if: every poll is moved {abs(poll_shift):g} points toward the {party}.")
    if winners:
        given = ", ".join(f"{caucus} wins {race}" for race, caucus in winners.items())
        lines.append(f"What if: {given}. That happens in {kept:,} of {n_draws:,} draws.")
    if winners and kept < TRUSTED_DRAWS:
        lines.append(
            f"These are too few draws to trust: a probability may be off by {100 / kept**0.5:.0f} points. "
            "Drop a condition, or ask for more with --draws."
        )
    return lines
