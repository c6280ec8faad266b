"""Numbers as a reader should see them."""

import math

from forecast.elections.states import STATES


def probability(p: float, *, certain: bool = False) -> str:
    """A whole percentage that never rounds to a certainty, unless the outcome is one."""
    if math.isnan(p):
        return ""
    if certain and p in (0, 1):
        return f"{p:.0%}"
    return ">99%" if p > 0.99 else "<1%" if p < 0.01 else f"{p:.0%}"


def margin(points: float) -> str:
    """`D+3.2`, `R+0.4` or `Even`."""
    if math.isnan(points):
        return ""
    return "Even" if abs(points) < 0.05 else f"{'D' if points > 0 else 'R'}+{abs(points):.1f}"


def signed(points: float) -> str:
    """With its sign, and a true minus."""
    return "" if math.isnan(points) else f"{round(points, 2) + 0:+.2f}".replace("-", "−")


METRIC_NAMES = {"brier": "Brier score", "log_score": "log score", "crps": "CRPS", "abs_error": "margin error"}


def seat_name(race_id: str) -> str:
    """`Pennsylvania`, `Oklahoma special` or `NY-17`."""
    _, office, state, *rest = race_id.split("-")
    if office == "house":
        return "-".join([state, *rest])
    return " ".join([STATES[state].name if state in STATES else state, *rest])


def race_name(race_id: str) -> str:
    """`Pennsylvania Senate`, `Arizona governor` or `NY-17`."""
    suffixes = {"senate": " Senate", "governor": " governor"}
    return seat_name(race_id) + suffixes.get(race_id.split("-")[1], "")


def shortened(name: str, width: int = 24) -> str:
    return name if len(name) <= width else name[: width - 1] + "…"
