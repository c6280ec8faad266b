"""Which of a file's questions poll the one contest that a trend follows."""

from typing import Any

import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from forecast.errors import ForecastError
from forecast.notes import Audience, Note
from forecast.readers.cells import values
from forecast.reasons import PRIMARY, RUNOFF, because, kinds

CONTEST = ("office", "state", "district", "cycle")
STAGES = (PRIMARY.kind, "subgroup", RUNOFF.kind, "recall")  # the kinds of reason that a trend may overrule
PRIMARIES_LEFT_OUT = Note("primaries_left_out", "The polls of primaries are left out.", remedy="--primary picks one.")
ONE_SUBGROUP = Note(
    "one_subgroup", "Every poll is of one party's voters or another subgroup.", audience=Audience.READER
)


def one_stage(
    questions: pd.DataFrame, reason: pd.Series, votes: pd.DataFrame, primary: str
) -> tuple[pd.Series, list[Note]]:
    """The `reason` for each question, with one stage of the contest let through, and what to say of that.

    The questions' own reasons keep all but a general election out of a forecast. A trend follows that too if there
    are polls of it, or else the `primary`, the runoff or the one subgroup that there are polls of.
    """
    held = questions["reason"]
    stage = kinds(held).where(reason == "")
    party = parties(votes).reindex(reason.index, fill_value="")
    is_primary = (stage == PRIMARY.kind) | ((stage == "subgroup") & (party != ""))
    found = sorted(set(party[is_primary]) - {""})
    if primary:
        wanted = is_primary & ((party == values.party(primary)) | (not found))
        if not wanted.any():
            remedy = "Choose from: {choices}." if found else "Leave out --primary."
            template = "No poll is left of a primary of {party!r}."
            raise ForecastError("no_polls", template, remedy=remedy, party=primary, choices=found)
        return because(reason, {Note("other_contest", "it does not poll the primary asked for"): ~wanted}), []
    if (stage == "").any() or not is_primary.any():
        is_crosstab = questions[stage == "subgroup"].duplicated(["pollster", "end_date", "population"]).any()
        usable = ["", RUNOFF.kind, "recall"] if is_crosstab else ["", RUNOFF.kind, "recall", "subgroup"]
        followed = next((kind for kind in usable if (stage == kind).any()), "")
        notes = [PRIMARIES_LEFT_OUT] if is_primary.any() else []
        if followed == "subgroup":
            notes.append(ONE_SUBGROUP)
        return reason.mask((reason == "") & (stage != followed), held), notes
    refuse_several("primary", found)
    return reason.mask((reason == "") & ~is_primary, held), []


def parties(votes: pd.DataFrame) -> pd.Series:
    """For each question, the party of most of its candidates, unless its rival has as many."""
    counts = pd.crosstab(votes["question"], votes["party"]).drop(columns="", errors="ignore")
    if counts.empty:
        return pd.Series(dtype=object)
    most = counts.max(axis=1)
    return counts.idxmax(axis=1).where(2 * most > counts.sum(axis=1), "")


def primary_of(held: pd.Series, votes: pd.DataFrame) -> dict[str, str]:
    """The party whose `primary` these are the polls of, if the reader's reasons or a field of one party say so."""
    party, kind = max(parties(votes), default=""), set(kinds(held))
    is_one_party = set(votes["party"]) in ({"DEM"}, {"REP"}) and votes["option"].nunique() > 2
    return {"primary": party} if PRIMARY.kind in kind or (party and "subgroup" in kind) or is_one_party else {}


def stated(questions: pd.DataFrame) -> dict[str, Any]:
    """What the questions say of their contest. Raises ForecastError if they are of several."""
    found = {name: [value for value in questions[name].dropna().unique() if value != ""] for name in CONTEST}
    for name, distinct in found.items():
        refuse_several(name, distinct)
    return {name: distinct[0] for name, distinct in found.items() if distinct}


def refuse_several(name: str, distinct: list[Any]) -> None:
    if len(distinct) > 1:
        raise ForecastError(
            "several_contests",
            "The polls are of several contests, by {name}: {listed:12}.",
            remedy="Choose one, as with --{name} {first}.",
            name=name,
            listed=(listed := [str(value).removesuffix(".0") for value in distinct]),
            first=listed[0],
        )


def refuse_separate_fields(votes: pd.DataFrame) -> None:
    """Where no column tells two contests apart, their candidates do: no poll asks some of each."""
    option, names = pd.factorize(votes["option"])
    asked = sparse.csr_array(([1] * len(votes), (votes["question"], option)))
    n_fields, field = connected_components(asked.T @ asked)
    if n_fields > 1:
        support = votes.groupby("option")["percent"].sum()[names]
        pairs = [",".join(part.nlargest(2).index) for _, part in support.groupby(field)]
        raise ForecastError(
            "several_contests",
            "The polls are of {n} contests that share no candidate: {pairs:6}.",
            remedy='Choose one, as with --matchup "{first}".',
            n=n_fields,
            pairs=[pair.replace(",", " against ") for pair in pairs],
            first=pairs[0],
        )
