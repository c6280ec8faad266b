"""A forecast's notes as a newspaper's reader needs them. What is said to its maker stays in the terminal."""

import datetime as dt
import re

from forecast.elections.offices import generic_id
from forecast.results.prediction import Forecast
from reports import formats
from reports.candidates import INITIALS, UNNAMED

# An option, a column or a file is something that only the forecast's maker has.
_FOR_THE_MAKER = re.compile(r"(?<![\w-])--[a-z]|`|\w_\w|\.csv\b|\b(your|races file|fit again)\b", re.IGNORECASE)
_ASIDE = re.compile(r" \([^()]*--[^()]*\)|, whose weights are in polls\.csv")
_SENTENCE_END = re.compile(r"(?<=\w\w\.) (?=[A-Z])")


def plain_notes(forecast: Forecast) -> list[tuple[str, list[str]]]:
    """Each note with the indented lines that follow it, with names for ids and with dates in words."""
    snapshot = forecast.snapshot
    names = {race: formats.race_name(race, snapshot.offices) for race in snapshot.races["race_id"]}
    names |= {f"{snapshot.cycle}-{key}": office.label for key, office in snapshot.offices.items()}
    names[generic_id(snapshot.cycle)] = "the national House vote"
    ids = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))
    files = {file.partition(" [")[0] for file in forecast.polls["file"].unique()} - {""}

    def plain(text: str) -> str:
        text = ids.sub(lambda found: names[found[0]], _ASIDE.sub("", text))
        text = re.sub(r"\b\d{4}-\d\d-\d\d\b", _day, text)
        text = re.sub(r"\(margin ([+-]\d+),", lambda found: f"({_lead(int(found[1]))},", text)
        return re.sub(r"\b(DEM|REP|OTHER)(?= \(| wins)", lambda found: UNNAMED[INITIALS[found[0]]], text)

    grouped: list[tuple[str, list[str]]] = []
    for line in forecast.notes:
        if line.startswith(" "):
            grouped[-1][1].append(plain(line.strip()))
        else:
            sentences = [] if any(file in line for file in files) else _SENTENCE_END.split(plain(line))
            grouped.append((" ".join(s for s in sentences if not _FOR_THE_MAKER.search(s)), []))
    return [(line, listed) for line, listed in grouped if line]


def _day(found: re.Match[str]) -> str:
    try:
        return formats.day(dt.date.fromisoformat(found[0]))
    except ValueError:  # part of a name
        return found[0]


def _lead(points: int) -> str:
    return formats.margin(points).removesuffix(".0")
