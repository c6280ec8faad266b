"""Economic growth as it was known at the time, from the Philadelphia Fed's vintages of real GDP."""

import pandas as pd

from forecast.elections.offices import generic_id
from historical_data import sources
from historical_data.parts import part
from historical_data.workbooks import first_sheet


@part
def read_growth() -> pd.DataFrame:
    """The covariate `growth`, with each reading's `cycle`: percent over the latest four quarters of each vintage.

    A vintage is what was public in the middle of its quarter. The fourth quarter's comes after an election, and so
    belongs to the next one.
    """
    levels = first_sheet(sources.fetch("real_gdp")).set_index("DATE").apply(pd.to_numeric, errors="coerce")
    value = (100 * (levels / levels.shift(4) - 1)).ffill().iloc[-1]
    # Columns are named like ROUTPUT65Q4, one for each quarter in turn.
    first = levels.columns[0]
    quarters = pd.period_range(f"19{first[-4:]}", periods=len(value), freq="Q")
    date = quarters.start_time + pd.DateOffset(months=1, days=14)
    year = (quarters + 1).year
    cycle = year + year % 2
    return pd.DataFrame(
        {"cycle": cycle, "race_id": cycle.map(generic_id), "name": "growth", "date": date, "value": value.to_numpy()}
    )
