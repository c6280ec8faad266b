"""The rows of a file of anyone's forecasts, before they are matched to races."""

from pathlib import Path

import pandas as pd

from backtests.plans import LONGEST_HORIZON
from forecast.errors import ForecastError
from forecast.notes import Audience, Note
from forecast.readers.cells import date_text, dates, values
from forecast.readers.cells.files import check_size
from forecast.readers.cells.grid import Table, refuse_problems
from forecast.readers.cells.headers import fields
from forecast.readers.cells.race_names import race_names
from forecast.readers.cells.values import year_in
from forecast.results.odds import QUANTILES

MOST_RACES = 50_000
MOST_FORECASTERS = 100
MOST_KURTOSES = 200  # each has a cubic to be solved for

CHANCES = ("p_dem", "p_rep", "p_other")
MARGINS = ("margin_mean", "margin_sd", *QUANTILES, "kurtosis")
CANDIDATES = ("dem_candidate", "rep_candidate", "other_candidate")
FIELDS = fields(
    *("state", "district", "special", "cycle", "seats", "days_out", "model", "forecaster", "p_other", *MARGINS),
    *("dem_won", "winner", "actual_margin", "contested", "simulated", "what_if", "after_returns", *CANDIDATES),
    race_id="raceid race contest",
    office="office",
    p_dem="demprob probdem demprobability demwinprob demchance",
    p_rep="repprob probrep repprobability repwinprob repchance",
    forecast_date="asof modeldate date",
)
_BARE_ONE = Note("bare_one", "stands among percentages, so it may be 1% or 100%.", remedy="Write which, with its sign.")


def read_rows(table: Table) -> pd.DataFrame:
    """Each `row` with the `name` of its race and its figures."""
    if not {"p_dem", "margin_mean"} & set(table.fields):
        table.require("p_dem")
    seats = [table.fields[name] for name in ("race_id", "office", "state", "district") if name in table.fields]
    check_size(table.name, len(table.cells[seats].drop_duplicates()) if seats else 1, MOST_RACES, "races")
    names = race_names(table)
    rows = pd.DataFrame(
        {
            "row": table.cells.index,
            # Copies, since a view of one column would keep all the cells in memory.
            "name": names.copy(),
            **{name: table.text(name).copy() for name in ("forecaster", "model")},
            **{name: table.text(name).astype("category") for name in CANDIDATES if name in table.fields},
            "winner": table.parse("winner", _winner, ""),
            **{name: table.parse(name, values.whole).astype(float) for name in ("cycle", "days_out", "seats")},
            **{name: table.parse(name, values.flag).astype(float) for name in ("dem_won", "contested", "simulated")},
            **{name: table.parse(name, _probability).astype(float) for name in CHANCES},
            **{name: table.parse(name, values.margin).astype(float) for name in (*MARGINS, "actual_margin")},
        },
        copy=False,
    )
    _check(table, rows)
    if (table.text("after_returns") != "").any():
        template = "These forecasts were made on election night, and knew some of the results that they are scored on."
        table.notes.append(Note("after_returns", template, audience=Audience.READER))
    if supposed := sorted(set(table.text("what_if")) - {""}):
        template = "These figures are a what-if, and were not the forecast: {supposed:3}."
        table.notes.append(Note("what_if", template, audience=Audience.READER, supposed=supposed))
    made = _dates(table, rows)
    # The other columns of our own tables are there for people to read.
    ours = {"n_polls", "margin_p10", "p_dem"} <= {*table.headers}
    keys = rows[["name", "forecaster", "model", "cycle", "days_out"]].assign(made=made)
    table.account(keys, quiet=table.headers if ours else ())
    # The figures' texts are most of a large file's memory, and no later message quotes them.
    figures = [table.fields[name] for name in (*CHANCES, *MARGINS) if name in table.fields]
    table.cells = table.cells.drop(columns=figures).copy()
    check_size(table.name, rows["kurtosis"].nunique(), MOST_KURTOSES, "different values of kurtosis")
    rest = (1 - rows["p_dem"] - rows["p_rep"]).round(9).clip(lower=0)
    return rows.assign(p_other=rows["p_other"].fillna(rest), forecast_date=made)


def forecasters(rows: pd.DataFrame, file: str) -> pd.Series:
    """Who made each forecast. A `model` column splits a forecaster only if some race and day has several forecasts."""
    split = rows.duplicated(["forecaster", "race_id", "days_out"]).any()
    names = (rows["forecaster"] + " " + rows["model"]).str.strip() if split else rows["forecaster"]
    check_size(file, names.nunique(), MOST_FORECASTERS, "forecasters")
    return names.mask(names == "", Path(file).stem)


def _check(table: Table, rows: pd.DataFrame) -> None:
    for name, bad, problem in (
        ("days_out", rows["days_out"] > LONGEST_HORIZON, "is beyond the limit of {most:,} days."),
        ("cycle", ~rows["cycle"].fillna(date_text.YEARS[0]).isin(date_text.YEARS), "is not a year. Write it in full."),
        ("seats", ~rows["seats"].fillna(0).between(0, 1000), "is not a number of seats from 0 to 1,000."),
        ("kurtosis", ~rows["kurtosis"].fillna(0).between(0, 43), "is not an excess kurtosis from 0 to 43."),
        ("margin_sd", rows["margin_sd"] <= 0, "is not above zero."),
        ("margin_p10", rows["margin_p10"] > rows["margin_p90"], "is above margin_p90."),
        ("margin_p2.5", rows["margin_p2.5"] > rows["margin_p97.5"], "is above margin_p97.5."),
        # Whole percentages that were rounded may add up to a little more than 100.
        ("p_dem", rows[list(CHANCES)].sum(axis=1) > 1.021, "adds up with the other chances to more than 1."),
    ):
        if name in table.fields:
            table.complain(rows.index[bad], name, Note("out_of_range", problem, most=LONGEST_HORIZON))
    for name in CHANCES:
        ones = table.text(name)[rows[name] == 1]
        if len(ones) and table.text(name).str.endswith("%").mean() > 1 / 2:
            table.complain(ones.index[~ones.str.endswith("%")], name, _BARE_ONE)
    refuse_problems([table])


def _dates(table: Table, rows: pd.DataFrame) -> pd.Series:
    """The day of each forecast, where a row needs it for its horizon or its year."""
    year = rows["cycle"].fillna(rows["name"].map({name: year_in(name) for name in rows["name"].unique()}))
    needed = rows["days_out"].isna() | year.isna()
    # Rows of one date are one forecast, whatever their own horizons.
    is_split = (rows["days_out"].groupby(table.text("forecast_date")).nunique() > 1).any()
    if "forecast_date" not in table.fields or not (needed.any() or is_split):
        return pd.Series(pd.NaT, rows.index, dtype="datetime64[s]")
    (made,) = dates.read(table, "forecast_date", years=year)
    refuse_problems([table])
    return made


def _probability(cell: str) -> float:
    value = values.number(cell.lstrip("<>")) / (100 if cell.endswith("%") else 1)
    if value < 0 or value > 1:
        raise ForecastError(
            "not_a_probability", "is not a probability from 0 to 1.", remedy="Write 55 in 100 as 0.55 or 55%."
        )
    return value


def _winner(cell: str) -> str:
    """A caucus. Anything else, such as the name of a predicted winner, is not an outcome."""
    return "OTHER" if cell.upper() == "OTHER" else values.side(cell)
