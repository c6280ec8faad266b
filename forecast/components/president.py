"""What is particular to the president: home states, and errors that like states share for this office alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from forecast.components.day_effect import walk_loadings
from forecast.components.rows import Rows
from forecast.components.terms import Coefficient, Component, Effect, Scale, Shift, Term

HOME = Coefficient("president.home_state", "Home state", 4, doubt=3)
RUNNING_MATE = Coefficient("president.running_mate", "Running mate's home state", 1.5, doubt=2)
REGION = Scale("president.region", "Swing shared by a region's states", 2)
DEMOGRAPHICS = Scale("president.demographics", "Swing shared by like states", 2.5)
DRIFT = Scale("president.drift", "The presidential race's own drift over 30 days", 1.5, national=True)
BIAS = Scale("president.bias", "Bias of the presidential polls alone", 1, doubt=0.5, national=True)
REGION_BIAS = Scale("president.region_bias", "Polling bias shared by a region's states", 1)
DEMOGRAPHIC_BIAS = Scale("president.demographic_bias", "Polling bias shared by like states", 1.5)


@dataclass(frozen=True)
class President(Component):
    """Its errors are those of voters who split their tickets, beyond what `shared_errors` gives every office."""

    label = "The presidential race"

    def races(self, races: Rows) -> Iterator[Term]:
        here = races.electoral_college
        # The lean still holds the last candidates' home advantage.
        yield Shift(HOME, here * (races.home_state - races.last_home_state))
        yield Shift(RUNNING_MATE, here * (races.running_mate_state - races.last_running_mate_state))
        yield Effect(REGION, by=(races.division,), loading=here)
        yield Effect(DEMOGRAPHICS, loading=here[:, None] * races.demographics)

    def polls(self, polls: Rows) -> Iterator[Term]:
        here = polls.electoral_college
        yield Effect(DRIFT, loading=here[:, None] * walk_loadings(polls.days_out))
        yield Effect(BIAS, loading=here)
        yield Effect(REGION_BIAS, by=(polls.division,), loading=here & ~polls.national)
        yield Effect(DEMOGRAPHIC_BIAS, loading=here[:, None] * polls.demographics)
