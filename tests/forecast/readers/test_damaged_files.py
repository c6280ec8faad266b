"""Good files, spoilt at random, give the right result, a note that names the harm, or a refusal."""

import pytest

from backtests.scoring import forecast_file
from forecast.readers.cells.grid import read_tables
from forecast.readers.covariates.reading import read_covariates
from forecast.readers.polls import read_polls
from tests import damage
from tests.forecast.readers.invented import election_of

WIDE = """
office,state,pollster,start_date,end_date,sample_size,population,dem,rep
senate,NC,Alder Research,2028-10-01,2028-10-04,812,lv,48,45
senate,GA,Birch Polling,2028-10-12,2028-10-16,1204,rv,44,47
governor,NC,Cedar Group,2028-10-20,2028-10-21,600,lv,51,42
"""
LONG = """
office,state,pollster,end_date,sample_size,candidate,party,pct
senate,NC,Alder Research,2028-10-04,812,Ann Lee,DEM,48
senate,NC,Alder Research,2028-10-04,812,Bo Diaz,REP,45
senate,GA,Birch Polling,2028-10-16,1204,Cy Fox,DEM,44
senate,GA,Birch Polling,2028-10-16,1204,Di Roy,REP,47
"""
COVARIATES = """
race_id,name,date,value
2028-senate-NC,scandal,2028-09-03,1
2028-senate-GA,scandal,2028-10-04,-0.5
2028-generic,growth,2028-07-28,2.25
"""
FORECASTS = """
office,state,cycle,days_out,p_dem,margin_mean,margin_sd
senate,NC,2028,7,0.9,8.5,6
senate,GA,2028,7,0.45,-1,6.5
governor,NC,2028,30,0.7,4,7
"""
ELECTION = election_of("2028-senate-NC", "2028-senate-GA")
SEEDS = range(12)


def distinct(table):
    return set(table.astype(str).fillna("").itertuples(index=False))


def polls(path):
    """A renamed column of shares is a candidate of no party, whom a forecast then asks about."""
    sheet = read_polls(path)
    answers = sheet.answers.assign(option=sheet.answers["option"].where(sheet.answers["kind"] == "named", ""))
    return distinct(answers.join(sheet.questions, on="question").drop(columns="question")), [
        *sheet.notes,
        *answers["option"],
    ]


def covariates(path):
    rows = read_covariates(path, [ELECTION])
    return distinct(rows), rows.attrs["notes"]


def forecasts(path):
    (table,) = read_tables(path, forecast_file.FIELDS)
    return distinct(forecast_file.read_rows(table).drop(columns="row")), table.notes


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("read", "text", "needed"),
    [
        (polls, WIDE, ["pollster", "dem", "rep"]),
        (polls, LONG, ["pollster", "end_date", "pct"]),
        (covariates, COVARIATES, ["race_id", "name", "date", "value"]),
        (forecasts, FORECASTS, ["office"]),
    ],
    ids=["wide polls", "long polls", "covariates", "forecasts"],
)
def test_a_damaged_file_is_never_misread_in_silence(read, text, needed, seed, tmp_path):
    damage.check(read, text, seed, tmp_path, needed=needed)
