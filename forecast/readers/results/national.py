"""The national votes that a results file has no row for, from its races."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from forecast.elections.counts import Count, summed
from forecast.elections.offices import GENERIC, OFFICES, Office, generic_id
from forecast.elections.parties import SIGN
from forecast.elections.races import built_in
from forecast.elections.states import NATION
from forecast.elections.tally import tally
from forecast.notes import Note, RaceId

# A chamber speaks for the nation only if nearly all of its seats are counted.
WHOLE_CHAMBER = 0.95
# Fewer races than this cannot show what incumbency was worth.
FEWEST_TO_REGRESS = 10
# How far a race strays from its fundamentals, and the prior of their coefficients, as in the model's weak priors.
RACE_SD = 10.0
PRIORS = pd.DataFrame({"lean": (0.8, 0.3), "incumbent": (8, 8), "record": (0.3, 0.3)}, index=["centre", "sd"])


class Computed(NamedTuple):
    """A margin and the words for how it was made. A `rough` one is too far off to judge polls or forecasts by."""

    margin: float
    how: str
    rough: bool = False


def national_votes(
    races: pd.DataFrame, decided: pd.DataFrame, counts: Mapping[str, Count], cycle: int, offices: Mapping[str, Office]
) -> dict[str, Computed]:
    """By race id. `decided` are the races that have a result, with its `margin` and `votes`."""
    generic = _chamber_vote(decided, counts) or _swing(decided, offices)
    return _popular_vote(races, decided) | ({generic_id(cycle): generic} if generic else {})


def computed_notes(computed: Mapping[str, Computed]) -> list[Note]:
    """One note for each way in which votes were made, however many years it served."""
    ways = defaultdict(list)
    for race, vote in computed.items():
        ways[vote.how, vote.rough].append(race)
    return [
        Note(
            "rough_national_vote" if rough else "computed_national_vote",
            "The results have no {races} row, so "
            + ("it" if len(races) == 1 else "each")
            + " is {how}: {margins}."
            + (" That may be some points off, so no poll or forecast is judged by it." if rough else ""),
            remedy="Add the row if you can." if rough else "",
            races=[RaceId(race) for race in races],
            how=how,
            margins=[f"{computed[race].margin:+.1f}" for race in races],
        )
        for (how, rough), races in ways.items()
    ]


def _whole_chambers(counted: pd.DataFrame) -> list[str]:
    sizes = {name: kind.size for name, kind in OFFICES.items() if kind.districts and kind.follows == GENERIC}
    return [name for name, size in sizes.items() if size and (counted["office"] == name).sum() >= WHOLE_CHAMBER * size]


def _chamber_vote(decided: pd.DataFrame, counts: Mapping[str, Count]) -> Computed | None:
    """The sum of the House's votes.

    A user's own chamber is not summed. Its leans need not average zero, so that the sum would count them twice, and
    a party may leave half of its seats unopposed.
    """
    counted = decided[[counts[race].first.counted for race in decided["race_id"]]]
    for name in _whole_chambers(counted):
        seats = counted["race_id"][counted["office"] == name]
        return Computed(
            tally(summed(counts[race] for race in seats), {})["margin"], f"the {OFFICES[name].label} votes' sum"
        )
    return None


def _swing(decided: pd.DataFrame, offices: Mapping[str, Office]) -> Computed | None:
    """Fewer races are no sample of the nation, so what is their own is taken off."""
    races = decided.dropna(subset=["margin", "lean"])
    following = races[races["office"].isin([name for name, kind in offices.items() if kind.follows == GENERIC])]
    if (chosen := following if len(following) else races).empty:
        return None
    # A user's own legislature has no national vote but the one that its races show.
    rough = bool(built_in(chosen).all()) and not _whole_chambers(decided)
    if rough and len(following) >= FEWEST_TO_REGRESS:
        return Computed(_intercept(following), "what the races' margins show beyond leans and incumbents", rough)
    return Computed(
        (chosen["margin"] - chosen["lean"]).mean(), "the mean of the races' margins less their leans", rough
    )


def _intercept(races: pd.DataFrame) -> float:
    """The margin of an open seat with no lean."""
    incumbent = races["incumbent"].map(SIGN).fillna(0)
    record = races["incumbent_excess"].fillna(0) * incumbent.abs()
    return float(regress(races["margin"], lean=races["lean"], incumbent=incumbent, record=record)[0][0])


def regress(margin: pd.Series, **predictors: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, with the intercept first, and the fitted margins, by ridge regression toward `PRIORS`.

    Each prior is one more row of least squares, so that a handful of races is not fitted exactly.
    """
    centre, sd = PRIORS[list(predictors)].to_numpy()
    design = np.column_stack([np.ones(len(margin)), *predictors.values()])
    prior_rows = np.column_stack([np.zeros(len(sd)), np.diag(RACE_SD / sd)])
    coefficients = np.linalg.lstsq(np.vstack([design, prior_rows]), np.append(margin, RACE_SD / sd * centre))[0]
    return coefficients, design @ coefficients


def _popular_vote(races: pd.DataFrame, decided: pd.DataFrame) -> dict[str, Computed]:
    """A race that sums the whole nation, once every state has a result."""
    found = {}
    for race, office in races.loc[races["summed"] & (races["state"] == NATION), ["race_id", "office"]].to_numpy():
        states = races.loc[(races["office"] == office) & (races["district"] == 0) & (races["state"] != NATION)]
        parts = decided.set_index("race_id").reindex(states["race_id"])
        if parts["margin"].notna().all():
            weights = parts["votes" if parts["votes"].notna().all() else "turnout"]
            found[race] = Computed(float(np.average(parts["margin"], weights=weights)), "the states' sum")
    return found
