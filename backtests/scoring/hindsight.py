"""What a backtest on the archive knows that a forecaster of the time did not."""

from collections.abc import Iterable

from forecast.elections.history import History
from forecast.notes import Audience, Note

_FACTS = {
    "hindsight_terms": (
        "Each fit saw only earlier elections, but the model's terms were chosen with the archive's results known, "
        "and other forecasters' were not. That flatters it."
    ),
    "hindsight_ballot": "Every forecast knows November's nominees, even before the primaries.",
    "hindsight_dates": (
        "Many polls' publication dates are estimated, and some fundraising files were saved after the vote."
    ),
    "hindsight_vintages": "The demographics, and the early years' generic-ballot average, were compiled later.",
}


def of_backtest(history: History, cycles: Iterable[int]) -> tuple[Note, ...]:
    """Nothing, unless some of these cycles are the archive's."""
    if history.simulated or set(cycles) <= set(history.own):
        return ()
    return tuple(Note(kind, fact, audience=Audience.READER) for kind, fact in _FACTS.items())
