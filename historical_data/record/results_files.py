"""FiveThirtyEight's results files: one row for each ballot line, in each round of each stage."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import pandas as pd

from forecast.elections.states import STATES
from historical_data import sources
from historical_data.record.contests import Candidate, Contest, Count
from historical_data.record.facts import WRITE_INS

_CLASSES = {"Class I": 1, "Class II": 2, "Class III": 3}
_NOT_VOTES = "Blank|Void|Overvote|Undervote|Spoiled"


def read_contests() -> list[Contest]:
    lines = pd.concat([sources.read(f"{o}_results").assign(office=o) for o in ("senate", "governor", "house")])
    dates = sources.read("race_dates", usecols=["id", "date", "incumbent_party"], index_col="id")
    return contests(lines.join(dates, on="race_id"))


def contests(lines: pd.DataFrame) -> list[Contest]:
    lines = lines[lines["state_abbrev"].isin(list(STATES)) & (lines["stage"] != "recall")]
    lines = lines[~lines["alt_result_text"].fillna("").str.contains(_NOT_VOTES)]
    seat_name = lines["office_seat_name"].fillna("")
    write_in = pd.MultiIndex.from_frame(lines[["cycle", "candidate_name"]]).isin(WRITE_INS)
    lines = lines.assign(
        ballot_party=lines["ballot_party"].mask(write_in, "W"),
        date=pd.to_datetime(lines["date"], format="%m/%d/%y").dt.date,
        seat=seat_name.map(_CLASSES)
        .fillna(pd.to_numeric(seat_name.str.extract(r"(\d+)")[0]))
        .fillna(0)
        .astype(int)
        .to_numpy(),
        votes=lines["votes"].fillna(0),
        round=lines["ranked_choice_round"].fillna(1),
        holder=lines["incumbent_party"].fillna(""),
    )
    by_race = defaultdict(list)
    for line in lines.itertuples():
        by_race[line.race_id].append(line)
    runoffs = {_seat(race[0]): race for race in by_race.values() if race[0].stage == "runoff"}
    return [_contest(race, runoffs.get(_seat(race[0]), [])) for race in by_race.values() if race[0].stage != "runoff"]


def _seat(line: Any) -> tuple[Any, ...]:
    return line.cycle, line.office, line.state_abbrev, line.seat, line.special


def _contest(lines: list[Any], runoff: list[Any]) -> Contest:
    head, rounds = lines[0], max(line.round for line in lines)
    winners = [str(int(line.politician_id)) for line in runoff or lines if line.winner is True]
    return Contest(
        cycle=head.cycle,
        date=head.date,
        office=head.office,
        state=head.state_abbrev,
        seat=head.seat,
        special=head.special,
        first=_count(line for line in lines if line.round == 1),
        winner=winners[0] if winners else "",
        holder=head.holder,
        jungle=head.stage == "jungle primary",
        last_round=_count(line for line in lines if line.round == rounds) if rounds > 1 else None,
        runoff=_count(runoff) if runoff else None,
        source_ids=(head.race_id,),
    )


def _count(lines: Iterable[Any]) -> Count:
    by_person, total = defaultdict(list), 0.0
    for line in lines:
        total += line.votes
        if line.politician_id == line.politician_id:
            by_person[str(int(line.politician_id))].append(line)
    candidates = []
    for person, own in by_person.items():
        # A candidate on both parties' lines belongs to the one that brought more votes.
        major = max((line for line in own if line.ballot_party in ("DEM", "REP")), key=lambda x: x.votes, default=None)
        write_in = all(line.ballot_party == "W" for line in own)
        votes = sum(line.votes for line in own)
        candidates.append(
            Candidate(person, own[0].candidate_name, major.ballot_party if major else "", votes, write_in)
        )
    return Count(tuple(candidates), total)
