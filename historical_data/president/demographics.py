"""Who lives in each place, reduced to a few factors on which polling and prior errors can load."""

import numpy as np
import pandas as pd

from historical_data import sources
from historical_data.president.returns import CODES

FACTORS = 5
# Each trait is scaled between these quantiles, so that no one place, such as DC or Hawaii, sets its scale.
RANGE = (0.05, 0.95)


def read_traits() -> pd.DataFrame:
    """Race, education, religion and density by place. A district has its state's share of white evangelicals."""
    rows = sources.read("state_demographics").query("state != 'National'")
    name, _, district = (part for _, part in rows["state"].str.partition(" CD").items())
    state = name.map(CODES)
    evangelicals = sources.read("white_evangelicals").set_index("state")["pct_white_evangel"]
    traits = {
        # The file does not cross race with education, so this takes them as independent.
        "white_no_degree": rows["white"] * (1 - rows["ed_undergrad"] / 100),
        "black": rows["black"],
        "hispanic": rows["hispanic"],
        "degree": rows["ed_undergrad"],
        "evangelical": state.map(evangelicals),
        "density": np.log(rows["pw_density"]),
    }
    return pd.DataFrame(traits).set_axis(pd.Index(state + district, name="place")).sort_index()


def factor_loadings(traits: pd.DataFrame) -> pd.DataFrame:
    """A non-negative factorisation, with rows of length one. Each factor is named for its strongest trait."""
    from sklearn.decomposition import NMF

    low, high = (traits.quantile(q) for q in RANGE)
    scaled = ((traits - low) / (high - low)).clip(0, 1)
    model = NMF(FACTORS, init="nndsvda", max_iter=5000, random_state=0)
    # The split of scale between the two matrices is arbitrary until the factors are given one length.
    loadings = model.fit_transform(scaled) * np.linalg.norm(model.components_, axis=1)
    names = traits.columns[model.components_.argmax(axis=1)]
    return pd.DataFrame(loadings / np.linalg.norm(loadings, axis=1, keepdims=True), traits.index, names)
