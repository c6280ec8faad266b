"""A column of margins, held against what is already known of them.

As it stands, a column should be `expected + swing + noise`, where the swing is shared by all its rows. Each way of
miswriting a whole column is a rival hypothesis for the same figures, and the one under which they are likeliest wins.
Every hypothesis may swing, so a landslide is evidence for none of them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from forecast.errors import ForecastError
from forecast.notes import Note

DECISIVE = 10_000  # the Bayes factor at which a column is refused
STRAY = 0.05  # the share of rows that follow any hypothesis, which bounds what one row can prove
NEW = 0.01  # the prior odds that a column which may be new is so
FAR = 4.0  # spreads
DEGREES = 4  # of freedom in the Student's t of the noise and of the swing
_SWINGS = np.linspace(-6, 6, 49)  # in units of the usual swing
_WIDTHS = (0.5, 1.0, 2.0, 4.0)  # the usual spread is itself a guess


class Writing(NamedTuple):
    """A way to write a margin `m`: as `offset + scale * m`, and perhaps without its sign."""

    kind: str
    cause: str
    scale: float = 1.0
    offset: float = 0.0
    signed: bool = True


AS_IT_STANDS = Writing("as_it_stands", "")
UNRELATED = Writing("unrelated", "")
REVERSED = Writing("reversed", "have their sides reversed", scale=-1)
UNSIGNED = Writing("unsigned", "have lost their minus signs", signed=False)
FRACTIONS = Writing("in_fractions", "be fractions, and not points", scale=0.01)
SHARES = Writing("shares", "be one side's share, and not its lead", scale=0.5, offset=50)
MISTAKES = (REVERSED, UNSIGNED, FRACTIONS, SHARES)
IN_POINTS = "Give each as the Democrat's lead in points, such as -12.5 or R+12.5."


class Held(NamedTuple):
    """The `mistake` that the whole column shows, if any. `far` has the rows far from the rest, the farthest first."""

    mistake: Writing | None
    far: pd.DataFrame
    rows: pd.DataFrame

    def refuse(self, file: str, what: str, remedy: str = IN_POINTS) -> None:
        """Raises if there is a `mistake`. `what` is a plural, such as "leans", and the rows' labels name them."""
        if self.mistake:
            raise ForecastError(self.diagnosis(file, what, remedy))

    def diagnosis(self, file: str, what: str, remedy: str = IN_POINTS) -> Note:
        """The `mistake` in words, with the rows that show it best."""
        assert self.mistake
        worst = self.rows.iloc[np.argsort(-(self.rows["value"] - self.rows["expected"]).abs().to_numpy())[:3]]
        template, kind = "{file}: its {n:,} {what} seem to {cause}: {rows:;}.", f"column_{self.mistake.kind}"
        n, cause = len(self.rows), self.mistake.cause
        return Note(kind, template, remedy=remedy, file=file, n=n, what=what, cause=cause, rows=named(worst))


def hold(
    values: pd.Series,
    expected: ArrayLike,
    spread: ArrayLike,
    *,
    swing: float = 6.0,
    mistakes: Sequence[Writing] = MISTAKES,
    may_be_new: bool = False,
) -> Held:
    """Compares `values` with what is `expected` of each, in the same order. Rows that lack either are passed over.

    `spread` is the usual miss of one row, and `swing` the usual miss that all rows share, both in points.
    Values that `may_be_new`, as leans are on a new map, have one more innocent hypothesis: that they owe nothing to
    what was expected of their rows.
    """
    columns = {"expected": np.asarray(expected, float), "spread": np.asarray(spread, float)}
    rows = values.astype(float).to_frame("value").assign(**columns)
    rows = rows[np.isfinite(rows).all(axis=1) & (rows["spread"] > 0)]
    hypotheses = (AS_IT_STANDS, *mistakes, UNRELATED) if may_be_new else (AS_IT_STANDS, *mistakes)
    telling = rows[rows["value"] != 0]  # a zero shows neither sign nor unit
    swings = _swings(telling, hypotheses, swing)
    fits = _log_likelihoods(telling, hypotheses, swings) + np.log(_student(swings / swing))
    evidence = np.logaddexp.reduce(fits.reshape(len(hypotheses), -1), axis=1)
    innocent = np.logaddexp(evidence[0], evidence[-1] + np.log(NEW)) if may_be_new else evidence[0]
    best = int(evidence[: 1 + len(mistakes)].argmax())
    mistake = hypotheses[best] if evidence[best] - innocent > np.log(DECISIVE) else None
    shared = swings[np.logaddexp.reduce(fits[0], axis=0).argmax()]
    distance = ((rows["value"] - rows["expected"] - shared) / rows["spread"]).abs().to_numpy()
    return Held(mistake, rows.iloc[np.argsort(-distance, kind="stable")[: (distance > FAR).sum()]], rows)


def named(rows: pd.DataFrame) -> list[Note]:
    """Each of a `Held`'s rows in words, under its label."""
    template = "{row} is {value:+.3g}, where about {expected:+.0f} is expected"
    return [
        Note("far_value", template, row=row, value=value, expected=expected)
        for row, value, expected in zip(rows.index, rows["value"], rows["expected"], strict=True)
    ]


def _swings(rows: pd.DataFrame, hypotheses: Sequence[Writing], usual: float) -> np.ndarray:
    """The swings to sum over: a grid, and the one that suits each hypothesis.

    Many rows fix the swing more finely than the grid, which alone would favour the hypothesis nearest a point.
    """
    suited = [((rows["value"] - way.offset) / way.scale - rows["expected"]).median() for way in hypotheses]
    grid = usual * _SWINGS
    return np.union1d(grid, np.nan_to_num(suited).clip(grid[0], grid[-1]))


def _log_likelihoods(rows: pd.DataFrame, hypotheses: Sequence[Writing], swings: np.ndarray) -> np.ndarray:
    """By hypothesis, width and swing, up to a constant."""
    value, expected, spread = (rows[name].to_numpy() for name in ("value", "expected", "spread"))
    centre = expected + swings[:, None]
    sd = np.multiply.outer(_WIDTHS, spread)[:, None, :]

    def density(writing: Writing) -> np.ndarray:
        if writing is UNRELATED and len(rows):
            wide = np.hypot(sd, expected.std())
            return _student((value - centre.mean(axis=1, keepdims=True)) / wide) / wide
        margin = (value - writing.offset) / writing.scale
        plain = _student((margin - centre) / sd)
        either = plain if writing.signed else (plain + _student((-margin - centre) / sd)) * (value > 0)
        return either / (sd * abs(writing.scale))

    densities = np.stack([density(writing) for writing in hypotheses])
    mixed = (1 - STRAY) * densities + STRAY * densities.mean(axis=0)
    return np.log(np.maximum(mixed, np.finfo(float).tiny)).sum(axis=-1)


def _student(z: np.ndarray) -> np.ndarray:
    return (1 + z**2 / DEGREES) ** (-(DEGREES + 1) / 2)
