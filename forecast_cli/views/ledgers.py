"""What became of each row of a poll file."""

import pandas as pd

from forecast.readers.polls.ledger import by_kind
from forecast_cli.terminal import show, table
from forecast_cli.views.digest import MOST_ROWS, top


def ledger(rows: pd.DataFrame, form: str | None) -> None:
    read = {
        "pollster": "",
        "rated_as": "",
        "state": "",
        "end_date": "",
        "sample_size": ".0f",
        "population": "",
        "shares": "",
    }
    if form or len(rows) <= MOST_ROWS:
        return show(
            rows,
            form,
            {**({"file": ""} if rows["file"].nunique() > 1 else {}), "row": "", **read, "fate": "", "reason": ""},
        )
    reasons = by_kind(rows).drop(columns="kind")
    table(reasons.sort_values(["fate", "rows"], ascending=False), title="Rows by fate")
    table(
        rows.drop_duplicates(["file", "shares"]).groupby("file").head(5),
        {"row": "", **read},
        title="The first polls, as read",
    )
    names = rows.groupby(["pollster", "rated_as"]).size().rename("rows").sort_values(ascending=False).reset_index()
    return table(top(names.replace({"rated_as": {"": "(unrated: the field's prior)"}}), "names", 20), title="Pollsters")
