"""FiveThirtyEight's results files: one row for each ballot line, in each round of each stage."""

import pandas as pd

from forecast.elections.parties import PARTIES
from forecast.elections.states import STATES
from forecast.readers.cells.headers import header_key
from forecast.readers.polls.contests import SENATE_CLASSES
from historical_data import sources


def read_lines() -> pd.DataFrame:
    rows = pd.concat([sources.read(f"{o}_results").assign(office=o) for o in ("senate", "governor", "house")])
    dates = sources.read("race_dates", usecols=["id", "date", "incumbent_party"], index_col="id")
    return ballot_lines(rows.join(dates, on="race_id").reset_index(drop=True))


def ballot_lines(rows: pd.DataFrame) -> pd.DataFrame:
    """A recall is no election between two parties' nominees, and is left out."""
    rows = rows[rows["state_abbrev"].isin(list(STATES)) & (rows["stage"] != "recall")]
    seat, named = rows["office_seat_name"].fillna(""), rows["politician_id"].notna()
    # The same person has one id in every race, and is given their latest spelling.
    spelling = rows.sort_values("cycle", kind="stable").groupby("politician_id")["candidate_name"].last()
    return pd.DataFrame(
        {
            "cycle": rows["cycle"],
            "office": rows["office"],
            "state": rows["state_abbrev"],
            "district": pd.to_numeric(seat.str.removeprefix("District "), errors="coerce").fillna(0).astype(int),
            "senate_class": seat.map(header_key).map(SENATE_CLASSES).fillna(0).astype(int),
            "special": rows["special"],
            "date": pd.to_datetime(rows["date"], format="%m/%d/%y").dt.date,
            "source_id": rows["race_id"],
            "holder": rows["incumbent_party"].where(rows["incumbent_party"].isin(PARTIES), ""),
            "jungle": rows["stage"] == "jungle primary",
            "runoff": rows["stage"] == "runoff",
            "round": rows["ranked_choice_round"],
            "name": rows["politician_id"].map(spelling).fillna(rows["alt_result_text"]).fillna(""),
            "party": rows["ballot_party"].where(named & rows["ballot_party"].isin(PARTIES), "OTHER"),
            "write_in": rows["ballot_party"] == "W",
            "votes": rows["votes"],
            "won": rows["winner"].eq(True),
        }
    )
