"""Who lives in each place, reduced to a few factors on which polling and prior errors can load."""

import numpy as np
import pandas as pd

from forecast.elections.states import CODES, NATION
from historical_data import sources
from historical_data.demographics.districts import read_differences
from historical_data.record.leans import read_leans
from historical_data.record.maps import lean_before

FACTORS = 5
# Each trait is scaled between these quantiles, so that no one place, such as DC or Hawaii, sets its scale.
RANGE = (0.05, 0.95)


def read_people() -> pd.DataFrame:
    """Race, education and religion in percent, density and population, by place in the Electoral College.

    A district has its state's share of white evangelicals.
    """
    rows = sources.read("state_demographics").query("state != 'National'")
    name, _, district = (part for _, part in rows["state"].str.partition(" CD").items())
    state = name.map(CODES)
    evangelicals = sources.read("white_evangelicals").set_index("state")["pct_white_evangel"]
    people = rows[["white", "black", "hispanic"]].assign(
        degree=rows["ed_undergrad"],
        evangelical=state.map(evangelicals),
        density=rows["pw_density"],
        population=rows["population_mm"].where(district == "", 0),
    )
    return people.set_axis(pd.Index(state + district, name="place")).sort_index()


def _traits(people: pd.DataFrame) -> pd.DataFrame:
    traits = {
        # No source crosses race with education, so this takes them as independent.
        "white_no_degree": people["white"] * (1 - people["degree"] / 100),
        **people[["black", "hispanic", "degree", "evangelical"]],
        "density": np.log(people["density"]),
    }
    return pd.DataFrame(traits)


def _in_districts(states: pd.DataFrame, differences: pd.DataFrame) -> pd.DataFrame:
    """A district has its state's density, and the same share of its whites are evangelicals."""
    people = states.assign(**(states[differences.columns] + differences).clip(0, 100))
    return people.assign(evangelical=states["evangelical"] * people["white"] / states["white"])


def factor_loadings() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The loadings of the Electoral College's places and the nation, and those of the House's districts.

    The factors are a non-negative factorisation of the places' traits, and each is named for its strongest trait. A
    place's row has length one. A district is in its state's units, so one of a single people has a longer row.
    """
    from sklearn.decomposition import NMF

    people, differences = read_people(), read_differences()
    traits = _traits(people)
    low, high = (traits.quantile(q) for q in RANGE)
    scaled = ((traits - low) / (high - low)).clip(0, 1)
    model = NMF(FACTORS, init="nndsvda", max_iter=5000, random_state=0)
    # The split of scale between the two matrices is arbitrary until the factors are given one length.
    loadings = model.fit_transform(scaled) * (lengths := np.linalg.norm(model.components_, axis=1))
    names, size = traits.columns[model.components_.argmax(axis=1)], np.linalg.norm(loadings, axis=1, keepdims=True)
    places = pd.DataFrame(loadings / size, traits.index, names)
    places.loc[NATION] = np.average(places, axis=0, weights=people["population"])

    state = people.index.get_indexer(differences.index.get_level_values("state"))
    states = people.iloc[state].set_axis(differences.index)
    apart = (_traits(_in_districts(states, differences)) - _traits(states)) / (high - low)
    own = model.transform((apart + scaled.to_numpy()[state]).clip(lower=0)) * lengths
    return places, pd.DataFrame(own / size[state], differences.index, names)


def lean_slopes(districts: pd.DataFrame) -> pd.Series:
    """How each factor changes with a point of lean, across the districts of the earliest lines."""
    cycle = districts.index.get_level_values("first").min()
    earliest, leans = districts.xs(cycle, level="first"), read_leans()
    seats = pd.DataFrame(lean_before(leans, state, seat, cycle, seat) for _, state, seat, _ in earliest.index)
    own = ~seats["rough_lean"].to_numpy()
    return pd.Series(np.polyfit(seats["lean"][own], earliest[own], 1)[0], districts.columns)
