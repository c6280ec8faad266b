"""ε: the error of one poll."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Noise, Scale, Term

SCALE = Scale("sampling.scale", "Sampling error, relative to a simple random sample's", 1.0, doubt=0.2)
FLOOR = Scale("sampling.floor", "Error that no sample size removes", 1.5)
RECORD = Coefficient("sampling.record", "Weight of the pollster's past noise", 0.5, doubt=0.5)


@dataclass(frozen=True)
class Sampling(Component):
    """`Var ε = scale² · 100² / n + floor²`, larger for a pollster with a noisy record.

    A tracker's release counts only for its fresh respondents, so a third of a sample has a third of the weight.
    """

    label = "Sampling error"

    def polls(self, polls: Rows) -> Iterator[Term]:
        record = {RECORD: polls.past_noise}
        yield Noise(SCALE, 100 / np.sqrt(polls.sample_size * polls.fresh), widen=record)
        yield Noise(FLOOR, 1 / np.sqrt(polls.fresh), widen=record)
