import numpy as np
import pandas as pd

from forecast_cli.terminal import show, table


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


AWKWARD = pd.DataFrame(
    {"name": ["[a|b] \\", "<b>R&D</b> 5% _x_"], "p_dem": [0.12345, np.nan], "margin": [-12.345, 4], "n": [3.0, 4]}
)


def cells(line, between):
    return [cell.strip() for cell in line.strip("|").removesuffix("\\\\").split(between)]


def test_markdown_is_rounded_and_keeps_text_as_text(capsys):
    show(AWKWARD, "markdown")
    head, _, *rows = (cells(line, " | ") for line in capsys.readouterr().out.splitlines())
    assert head == ["name", "p_dem", "margin", "n"]
    assert rows == [[r"\[a\|b\] \\", "0.123", "-12.3", "3"], [r"&lt;b>R&amp;D&lt;/b> 5% \_x\_", "", "4.0", "4"]]


def test_latex_keeps_text_as_text_and_says_what_is_simulated(capsys):
    show(AWKWARD.assign(simulated=True), "latex", {"name": "", "p_dem": ".0%"})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == r"\begin{tabular}{rlr}" and cells(lines[2], " & ") == ["simulated", "name", r"p\_dem"]
    assert cells(lines[4], " & ") == ["True", r"[a\textbar{}b] \textbackslash{}", r"12\%"]
    assert r"R\&D\ensuremath{<}/b\ensuremath{>} 5\% \_x\_" in lines[5]
    show(AWKWARD, "latex")
    assert " {[}a" in capsys.readouterr().out
