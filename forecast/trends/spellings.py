"""One name for each option, however the polls spell it."""

import re

import pandas as pd

from forecast.elections.names import alike, misspelt, parse_name, plain, same_full_name, same_surname

SAME_SUPPORT = 5  # points by which two spellings' shares may differ, beyond a factor of two


def usual_spellings(votes: pd.DataFrame, days: pd.Series) -> dict[str, str]:
    """The commoner name for each rarer one that is the same option's. `days` dates the questions.

    The two must be alike, never be asked together, and have about the same support at about the same time.
    """
    rows = {str(name): part for name, part in votes.assign(day=votes["question"].map(days)).groupby("option")}
    asked = {name: set(part["question"]) for name, part in rows.items()}
    usual: list[str] = []
    found = {}
    for name in sorted(rows, key=lambda name: (-len(rows[name]), -len(name))):
        apart = (other for other in usual if asked[name].isdisjoint(asked[other]))
        same = [other for other in apart if _alike(name, other) and _same_support(rows[name], rows[other])]
        if len(same) == 1:
            found[name] = same[0]
            asked[same[0]] |= asked[name]
        else:
            usual.append(name)
    return found


def _alike(a: str, b: str) -> bool:
    ours, theirs = (re.findall(r"[^\W_]+", plain(name)) for name in (a, b))
    if len(ours) == len(theirs) and all(len(word) <= 2 or word.isdigit() for word in {*ours} ^ {*theirs}):
        return sorted(ours) == sorted(theirs)  # `List A` and `List B` differ on purpose
    is_bare = not (parse_name(a).given and parse_name(b).given)
    slip = len(ours) == len(theirs) and all(
        sorted(p) == sorted(q) or alike(p, q) for p, q in zip(ours, theirs, strict=True)
    )
    return slip or same_full_name(a, b) or misspelt(a, b) or (is_bare and same_surname(a, b))


def _same_support(rare: pd.DataFrame, common: pd.DataFrame) -> bool:
    if {"DEM", "REP"} <= {*rare["party"], *common["party"]}:
        return False
    rare, common = (part.sort_values("day") for part in (rare, common))
    pairs = pd.merge_asof(rare, common, on="day", direction="nearest", suffixes=("", "_nearest"))
    low, high = sorted(pairs[["percent", "percent_nearest"]].median())
    return high <= 2 * low + SAME_SUPPORT
