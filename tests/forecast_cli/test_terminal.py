import numpy as np
import pandas as pd

from forecast_cli.terminal import table


def test_a_table_keeps_text_as_it_is_written(capsys):
    table(pd.DataFrame({"name": ["007", "\x1b[2J\n", None], "share": [0.5, np.nan, 12]}))
    assert capsys.readouterr().out.splitlines() == [
        "name        share",
        "007         0.500",
        "\\x1b[2J\\n",
        "           12.000",
    ]


def test_a_table_with_no_rows_is_its_header(capsys):
    table(pd.DataFrame(columns=["name", "share"]), {"share": ".1f", "absent": ""})
    assert capsys.readouterr().out == "share\n"
