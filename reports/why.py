"""Why a race is forecast as it is, in two or three plain sentences. The page and `explain` both print them."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from forecast.wording import count
from reports.formats import margin

SLIGHT = 0.25  # points: a smaller cause is not worth a reader's time
MOST_FACTORS = 2
PARTIES = ("the Democrats", "the Republicans")
# The regression's terms, gathered into the factors that a reader knows. A user's own term keeps its label.
FACTORS = {
    term: factor
    for factor, terms in {
        "how the place usually votes": ["Partisan lean"],
        "the national mood": ["National mood"],
        "incumbency": [
            "Incumbency: the constant part",
            "Incumbency: the part that decays over the years",
            "Incumbent's first defence",
        ],
        "the incumbent’s last result": ["Incumbent's last result"],
        "the challenger’s experience": ["Challenger's experience, in a district", "Challenger's experience, statewide"],
        "fundraising": [
            "Fundraising",
            "Interaction of known fundraising with the lean",
            "Interaction of known fundraising with incumbency",
            "Interaction of known fundraising with the last result",
        ],
    }.items()
    for term in terms
}
# For each kind of borrowing in a `Breakdown`: its name in a table, and why it moves a race toward `gains`.
BORROWING = {
    "borrowed_alike": (
        "Polls of related races, carried over",
        "polls of related races are better for {gains} than their fundamentals suggest",
    ),
    "borrowed_contrary": (
        "Polls elsewhere, as a check on the polls",
        "polls elsewhere look better for {loses} than the fundamentals and the national picture suggest, {so}",
    ),
    "borrowed_national": (
        "National polls and conditions",
        "national polls and conditions, taken together, favour {gains}",
    ),
}


def factors(terms: Mapping[Any, float]) -> list[tuple[str, float]]:
    """The points that each factor adds to the fundamentals, largest first."""
    summed: dict[str, float] = defaultdict(float)
    for term, points in terms.items():
        summed[FACTORS.get(term, term[:1].lower() + term[1:])] += points
    return sorted(summed.items(), key=lambda factor: -abs(factor[1]))


def why(race: Mapping[Any, float], terms: Mapping[Any, float], tags: tuple[str, str] = ("D", "R")) -> list[str]:
    """What its polls say, what its fundamentals say, and what moved it from both.

    `race` is a row of a `Breakdown`'s summary, and `terms` the same row of its fundamentals.
    """
    n_polls, blend = int(race["n_polls"]), race["polls_points"] + race["fundamentals_points"]
    sentences = ["It has no polls of its own."]
    if n_polls:
        polls = f"Its {count(n_polls, 'poll')} average" if n_polls > 1 else "Its one poll says"
        sentences = [f"{polls} {margin(race['polls_margin'], tags)}, once adjusted for known biases."]
    if not math.isnan(race["prior_mean"]):
        largest = [f"{name} ({margin(x, tags)})" for name, x in factors(terms)[:MOST_FACTORS] if abs(x) >= SLIGHT]
        causes = f", chiefly from {' and '.join(largest)}" * bool(largest)
        together = f"; with the polls, that makes {margin(blend, tags)}" * bool(n_polls)
        sentences.append(f"The fundamentals say {margin(race['prior_mean'], tags)}{causes}{together}.")
    return [*sentences, _borrowing(race, tags)]


def _borrowing(race: Mapping[Any, float], tags: tuple[str, str]) -> str:
    move, forecast = race["borrowed_points"], margin(race["mean"], tags)
    if abs(move) < SLIGHT:
        return f"Other races make little difference, so the forecast is {forecast}."
    # Other races are between the parties, whoever stands in this one.
    gains, loses = PARTIES if move > 0 else PARTIES[::-1]
    so = "a sign that polls overstate them" if race["n_polls"] else "which leaves fewer of their votes for this race"
    _, cause = BORROWING[max(BORROWING, key=lambda kind: race[kind] * move)]
    because = cause.format(gains=gains, loses=loses, so=so)
    return f"Other evidence moves the forecast to {forecast}, mainly because {because}."
