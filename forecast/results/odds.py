"""From the posterior to each race's win probabilities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forecast.components.inputs import inputs
from forecast.components.rows import Rows
from forecast.components.terms import Array
from forecast.elections.election import Snapshot
from forecast.elections.parties import CAUCUSES
from forecast.elections.race_days import race_days
from forecast.models.fit import Fit
from forecast.models.runoffs import Rule, dem_side_wins, rules
from forecast.models.solution import Solution, solve
from forecast.models.tails import Cubic
from forecast.models.third_candidates import STATE_SD, THIRD, third_contests, third_strength

# Candidates die and votes are annulled, so no contested race is given shorter odds than these.
LEAST_CHANCE = 1e-4

CHANCE_COLUMNS = {f"p_{caucus.lower()}": caucus for caucus in CAUCUSES}
QUANTILES = {"margin_p2.5": 0.025, "margin_p10": 0.1, "margin_p90": 0.9, "margin_p97.5": 0.975}
# The first-round margins over which a runoff is integrated.
_EDGES = np.linspace(-100, 100, 801)


@dataclass(frozen=True)
class Odds:
    """How each contested race is decided, in the order of the posterior."""

    mean: Array
    sd: Array
    runoffs: dict[int, Rule]
    p_runoff: Array
    p_side: Array  # the chance that the Democratic side beats the Republican one, after any runoff
    p_third: Array  # the chance that a third candidate beats both sides
    poll_weight: Array  # each poll's weight, in the margin or in a third candidate's, whichever is less

    @property
    def p_dem_side(self) -> Array:
        """The chance that the Democratic side wins the race."""
        return self.p_side * (1 - self.p_third)


def odds(snapshot: Snapshot, fit: Fit, solved: Solution) -> Odds:
    races, is_race = solved.known.races, solved.known.margins.is_race
    mean, sd = solved.mean[is_race], solved.sd[is_race]
    p_side, p_runoff = fit.cubic.cdf(mean / sd), np.zeros(len(races))
    runoffs = rules(races, fit.runoffs)
    for k, rule in runoffs.items():
        p_runoff[k], change = _runoff(rule, mean[k], sd[k], fit.cubic)
        p_side[k] += change
    p_third, third_weight = _third(snapshot, fit, races, mean)
    return Odds(
        mean=mean,
        sd=sd,
        runoffs=runoffs,
        p_runoff=p_runoff,
        p_side=np.clip(p_side, LEAST_CHANCE, 1 - LEAST_CHANCE),
        p_third=p_third,
        poll_weight=np.fmin(solved.poll_weight, third_weight.reindex(solved.known.polls.line).to_numpy()),
    )


def _runoff(rule: Rule, mean: float, sd: float, cubic: Cubic) -> tuple[float, float]:
    """The chance of a runoff, and what it adds to the Democratic side's chance."""
    margin = (_EDGES[1:] + _EDGES[:-1]) / 2
    mass = np.diff(cubic.cdf((_EDGES - mean) / sd))
    change = dem_side_wins(rule, margin) - dem_side_wins(None, margin)
    return float(mass @ rule.chance(margin)), float(mass @ change)


def _third(snapshot: Snapshot, fit: Fit, races: Rows, margin: Array) -> tuple[Array, pd.Series]:
    """Third candidates' chances in these races, whose sides have that `margin`, and their polls' weights by line."""
    polled = third_strength(snapshot)
    if not (polled > 0).any():
        return np.zeros(len(races)), pd.Series(dtype=float)
    contests = third_contests(snapshot, polled.index[polled > 0])
    solved = solve(THIRD, fit.third_parameters["value"].to_dict(), inputs(contests))
    own = pd.DataFrame({"lead": solved.mean, "sd": solved.sd, "strength": polled.reindex(solved.known.ids)})
    lead, sd, strength = own.reindex(races.race_id).to_numpy().T
    chance = np.nan_to_num(strength * fit.cubic.cdf(lead / sd))

    for nation in np.flatnonzero(races.national & races.electoral_college & (strength > 0)):
        states = (races.office == races.office[nation]) & ~races.national
        # With the same share everywhere, each point of the stronger side's margin costs them half a point.
        implied = lead[nation] - (np.abs(margin) - abs(margin[nation])) / 2
        of_nation, of_own = 1 / (sd[nation] ** 2 + STATE_SD**2), np.nan_to_num(strength / sd**2)
        pooled = (of_nation * implied + of_own * np.nan_to_num(lead)) / (of_nation + of_own)
        with_nation = np.nan_to_num(fit.cubic.cdf(pooled * np.sqrt(of_nation + of_own)))
        chance[states] += strength[nation] * (with_nation - chance)[states]
    return chance.clip(max=1 - LEAST_CHANCE), pd.Series(solved.poll_weight, solved.known.polls.line)


def margin_columns(mean: Array, sd: Array, cubic: Cubic) -> dict[str, Array]:
    quantiles = {name: np.clip(mean + sd * cubic.quantile(p), -100, 100) for name, p in QUANTILES.items()}
    return {"margin_mean": mean, "margin_sd": sd, **quantiles}


def race_table(snapshot: Snapshot, fit: Fit, solved: Solution, chances: Odds) -> pd.DataFrame:
    """One row for each race, contested or not."""
    races, known = snapshot.races, solved.known
    certain = races["certain"].to_numpy()
    is_race = known.margins.is_race

    def of_all_races(values: Array, uncontested: Array | float = np.nan) -> Array:
        column = np.array(np.broadcast_to(uncontested, len(races)), dtype=np.result_type(values, uncontested))
        column[certain == ""] = values
        return column

    outcomes = (
        (known.races.dem_caucus, chances.p_dem_side),
        (known.races.rep_caucus, (1 - chances.p_side) * (1 - chances.p_third)),
        (known.races.other_caucus, chances.p_third),
    )
    figures = {
        column: of_all_races(np.sum([(side == caucus) * p for side, p in outcomes], axis=0), 1.0 * (certain == caucus))
        for column, caucus in CHANCE_COLUMNS.items()
    }
    figures |= {name: of_all_races(x) for name, x in margin_columns(chances.mean, chances.sd, fit.cubic).items()}
    figures |= {
        "n_polls": of_all_races(known.races.n_polls, 0),
        "pseudo_poll_weight": of_all_races(solved.pseudo_poll_weight[is_race]),
        "prior_share": of_all_races(np.where(np.isnan(chances.mean), np.nan, solved.prior_share[is_race])),
        "prior_mean": of_all_races(solved.prior_mean[is_race]),
        "p_third": of_all_races(chances.p_third),
        "kurtosis": of_all_races(np.full(len(known.races), fit.kurtosis)),
    }
    about = ("dem_candidate", "rep_candidate", "other_candidate", "holder", "inferred", "seats")
    return pd.DataFrame(
        {
            "race_id": races["race_id"].array,
            "cycle": snapshot.cycle,
            "office": races["office"].array,
            "state": races["state"].array,
            "district": pd.arrays.IntegerArray(races["district"].to_numpy(), races["district"].to_numpy() == 0),
            **figures,
            **{name: races[name].array for name in about},
            "forecast_date": snapshot.as_of.isoformat(),
            "days_out": (race_days(races, snapshot.date) - pd.Timestamp(snapshot.as_of)).dt.days.clip(lower=0).array,
            **({"edits": races["edits"].array} if "edits" in races else {}),
        }
    )
