from dataclasses import dataclass

import numpy as np

from forecast import Coefficient, Component, Effect, Scale, Shift

MODES = {"Live Phone": "live", "IVR": "automated", "Online": "online"}


@dataclass(frozen=True)
class Mode(Component):
    """Polls of one mode may lean alike in every election, and may miss together in one."""

    label = "Polling mode"

    def polls(self, polls):
        methodology = polls.column("methodology", "").astype(str)
        for words, mode in MODES.items():
            uses = np.strings.find(methodology, words) >= 0
            yield Shift(Coefficient(f"mode.{mode}.lean", f"Lean of {mode} polls", doubt=1), uses)
            yield Effect(Scale(f"mode.{mode}.miss", f"Shared miss of {mode} polls", 1), loading=uses)
