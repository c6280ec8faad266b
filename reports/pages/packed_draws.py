"""The winners of each draw, packed small enough to go in a page. templates/draws.js unpacks them."""

import base64
import json
from typing import Any

import numpy as np
import pandas as pd

from forecast.components.terms import Array
from forecast.results.chambers import chambers
from forecast.results.prediction import Forecast
from forecast.results.simulation import CODES, UNKNOWN
from forecast.results.tipping import deciders

MOST_DRAWS = 2**16  # so that a draw's number takes two bytes
FEWEST_DRAWS = 2_000  # a page of thousands of races grows, rather than answer from fewer


def packed_draws(forecast: Forecast, controlled: list[str], room: int) -> str:
    """JSON of as many draws as fit in `room` bytes: each shown race's winners, and each chamber's control."""
    draws = forecast.draws
    rows = pd.Index(draws.races["race_id"]).get_indexer(forecast.races["race_id"])
    shown_at = np.append(pd.Index(rows).get_indexer(np.arange(len(draws.races))), -1).astype("<i4")
    undecided = {
        key: draws.undecided_to_dem(chamber.undecided).astype("<u2")
        for key, chamber in chambers(forecast.snapshot).items()
        if chamber.undecided and key in forecast.offices
    }
    decided = {key: (forecast.winners_of(key), shown_at[deciders(forecast, key)]) for key in controlled}

    def pack(n: int) -> str:
        packed = {
            "n": n,
            "races": [_contest(draws.winners[row, :n]) for row in rows],
            "chambers": {
                key: {"control": _contest(control[:n]), "deciders": _text(deciding[:n])}
                for key, (control, deciding) in decided.items()
            },
            "undecided": {key: _text(to_dem[:n]) for key, to_dem in undecided.items()},
        }
        # An office's name is a user's text, and must not end the script that holds it.
        return json.dumps(packed, separators=(",", ":")).replace("<", "\\u003c")

    n = min(len(draws), MOST_DRAWS)
    while len(text := pack(n)) > room and n > FEWEST_DRAWS:
        n = max(int(n * room / len(text)) // 1000 * 1000, FEWEST_DRAWS)
    return text


def _contest(winners: Array) -> dict[str, Any] | None:
    """The usual winner, and the draws that each other caucus wins: a list where they are few, else a bit for each."""
    if winners[0] == UNKNOWN:
        return None
    wins = {caucus: winners == code for caucus, code in CODES.items()}
    counts = {caucus: np.count_nonzero(won) for caucus, won in wins.items()}
    usual = max(counts, key=counts.__getitem__)
    upsets = {}
    for caucus, won in wins.items():
        if caucus == usual or not counts[caucus]:
            continue
        if counts[caucus] * 16 < len(won):
            upsets[caucus] = {"list": _text(np.flatnonzero(won).astype("<u2"))}
        else:
            whole_words = np.concatenate([won, np.zeros(-len(won) % 32, dtype=bool)])
            upsets[caucus] = {"bits": _text(np.packbits(whole_words, bitorder="little"))}
    return {"usual": usual, "upsets": upsets}


def _text(values: Array) -> str:
    return base64.b64encode(values.tobytes()).decode()
