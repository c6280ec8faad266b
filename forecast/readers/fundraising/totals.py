"""Each side's money in each race, dated by when it was public."""

import datetime as dt
from functools import partial
from typing import NamedTuple

import pandas as pd

from forecast.elections import tables
from forecast.elections.calendar import election_day
from forecast.elections.names import listed
from forecast.errors import ForecastError
from forecast.notes import Audience, Caucus, Note, RaceId
from forecast.readers.cells.grid import Source, name_of
from forecast.readers.cells.hints import Hints
from forecast.readers.fundraising.filings import REAL_MONEY, cycle_of, read_filers, usual
from forecast.readers.fundraising.matching import ABSENT, ASSUMED, MATCHED, OUTRAISED, UNKNOWN, match_nominees

TOO_LATE = "too late"
IMPLAUSIBLE = ("blank_total", "absurd_total")  # the kinds of a filer's `problem`
_COLUMNS = ["race_id", "side", "nominee", "fate", "reason", "fec_id", "filer", "raised", "through", "public", "kind"]


class Fundraising(NamedTuple):
    """`covariates` has `dem_raised` and `rep_raised`, both or neither for a race. `nominees` accounts for them."""

    covariates: pd.DataFrame
    nominees: pd.DataFrame
    notes: tuple[Note, ...]


def filers_of(cycle: int, source: Source, hints: Hints) -> pd.DataFrame:
    """`read_filers` of a file that must be of this election."""
    filers = read_filers(source, hints)
    if cycle_of(filers) != cycle:
        raise ForecastError(
            "other_year",
            "{file} has the reports for {year}.",
            remedy="Download the FEC's file for {cycle}.",
            file=name_of(source),
            year=cycle_of(filers),
            cycle=cycle,
        )
    return filers


def fundraising_on(as_of: dt.date, filers: pd.DataFrame, races: pd.DataFrame) -> Fundraising:
    """The dollars that each side of these races had from individuals, in reports that were due by `as_of`."""
    last_day = pd.Timestamp(min(as_of, election_day(cycle_of(filers))))
    nominees = nominee_money(filers, races)
    not_due = Note("not_due", "the reports were not all due by {day}", day=last_day.date())
    nominees = withhold(nominees, nominees["public"] > last_day, not_due)
    covariates = side_totals(nominees)
    return Fundraising(covariates, nominees, _notes(nominees, covariates, not_due))


def nominee_money(filers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """One row for each nominee, with their `fate`, its `reason`, what they `raised`, and when that was `public`.

    No figure is dated before the file's usual report was due. Until then nobody could know that a campaign would
    file nothing more.
    """
    races, rows = _without_members_as_rivals(races), []
    for nominee, (fate, reason, filer) in match_nominees(races, filers):
        if filer and filer.problem:
            fate, reason, filer = UNKNOWN, filer.problem, filer._replace(raised=None)
        filed = (filer.fec_id, filer.name, filer.raised, filer.through, filer.due) if filer else (None,) * 5
        rows.append((nominee.race.race_id, nominee.side, nominee.name, fate, str(reason), *filed, reason.kind))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    table = table.astype(
        {"fec_id": "str", "filer": "str", "raised": float, "through": tables.DATE, "public": tables.DATE}
    )
    absent, earliest = table["fate"] == ABSENT, usual(filers["due"])
    table["raised"] = table["raised"].mask(absent, 0.0)
    table["public"] = table["public"].fillna(earliest).clip(lower=earliest)
    return _without_unreliable(table, filers, races).fillna({"fec_id": "", "filer": ""})


def _without_members_as_rivals(races: pd.DataFrame) -> pd.DataFrame:
    """A member who is only a rival for the nomination says nothing of the named nominee's money."""
    cells = races.reindex(columns=["incumbent_name", "dem_rivals", "rep_rivals"], fill_value="").to_numpy()
    is_rival = [member in listed(f"{dem};{rep}") for member, dem, rep in cells]
    return races.assign(incumbent=races["incumbent"].mask(pd.Series(is_rival, races.index, bool), ""))


def _without_unreliable(table: pd.DataFrame, filers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """A small figure means little money only in a file that would have shown a large one."""
    sitting = table["race_id"].map(races.set_index("race_id")["incumbent"]) == table["side"]
    lone = sitting & ~table.duplicated(["race_id", "side"], keep=False)
    stale = filers["fec_id"][filers["behind"] & (filers[["raised", "cash"]].max(axis=1) >= REAL_MONEY)]
    nobody = (table["fate"] == ABSENT).groupby(table["race_id"]).transform("all")
    behind, penniless = table["fec_id"].isin(stale), lone & (table["raised"] == 0)
    gaps = {
        Note("report_missing", "the campaign has money, but its latest report is not in the file"): behind,
        Note("race_missing", "nobody in this race is in the file"): nobody,
        Note("party_missing", "the file has nobody of this party"): ~table["side"].isin(filers["party"]),
        Note("member_without_money", "a sitting member must have raised money, but the file shows none"): penniless,
    }
    for reason, holds in gaps.items():
        holds = holds & ~table["kind"].isin(IMPLAUSIBLE)
        table = pd.concat([table[~holds], with_fate(table[holds], UNKNOWN, reason)])
        table = table.sort_index()
    return table


def with_fate(nominees: pd.DataFrame, fate: str, reason: Note) -> pd.DataFrame:
    """The nominees with another fate, which leaves their money unknown."""
    return nominees.assign(fate=fate, reason=str(reason), kind=reason.kind, raised=float("nan"))


def withhold(nominees: pd.DataFrame, late: pd.Series, reason: Note) -> pd.DataFrame:
    """Blanks every figure of each race that has a `late` report.

    Losers close their books first, so to show whose report was late would hint at the result.
    """
    hidden = nominees["race_id"].isin(nominees["race_id"][late])
    blank = nominees[hidden][["race_id", "side", "nominee"]].assign(fec_id="", filer="")
    blank = with_fate(blank, TOO_LATE, reason)
    return pd.concat([nominees[~hidden], blank]).sort_index()


def side_totals(nominees: pd.DataFrame) -> pd.DataFrame:
    """The covariates of the races in which every nominee's money is known, dated by the last of their reports."""
    known = nominees[~nominees["race_id"].isin(nominees["race_id"][nominees["raised"].isna()])]
    sides = known.groupby(["race_id", "side"], as_index=False).agg(value=("raised", "sum"), date=("public", "max"))
    sides["date"] = sides.groupby("race_id")["date"].transform("max")
    sides["name"] = sides["side"].map({"DEM": "dem_raised", "REP": "rep_raised"})
    return tables.conform(sides[list(tables.COVARIATES)], tables.COVARIATES)


def _notes(nominees: pd.DataFrame, covariates: pd.DataFrame, not_due: Note) -> tuple[Note, ...]:
    told = partial(Note, audience=Audience.READER)
    if nominees.empty:
        template = "The fundraising is not used: the FEC's files cover only contested races for Congress."
        return (Note("money_unused", template),)
    fates = dict(list(nominees.groupby("fate")))
    template = "Fundraising is known in {known} of {races} races for Congress."
    template += " Nominees found by name: {found}." if MATCHED in fates else ""
    counts = {"known": len(covariates) // 2, "races": nominees["race_id"].nunique()}
    notes = [told("money_known", template, found=len(fates.get(MATCHED, ())), **counts)]
    if ASSUMED in fates:
        template = (
            "Sides with no named nominee: {n}. Each has the money of its sitting member if they filed for the seat "
            "and have not been outraised {ratio} to 1 in their party, or else of the party's best-funded filer."
        )
        remedy = "To choose another, name them with --races."
        notes.append(told("money_assumed", template, remedy=remedy, n=len(fates[ASSUMED]), ratio=OUTRAISED))
    if len(absent := nominees[(nominees["fate"] == ABSENT) & nominees["race_id"].isin(covariates["race_id"])]):
        template = "Not in the FEC's file, and so taken to have raised nothing: {nominees:8}."
        notes.append(told("money_absent", template, nominees=_listed(absent)))
    if UNKNOWN in fates:
        template = "Their money is unknown, so their races are forecast without it: {nominees:8}."
        notes.append(told("money_unknown", template, nominees=_listed(fates[UNKNOWN])))
    if len(implausible := nominees[nominees["kind"].isin(IMPLAUSIBLE)]):
        totals = [Note(r.kind, "{filer} ({why})", filer=r.filer, why=r.reason) for r in implausible.itertuples()]
        template, remedy = "These sums are not believed: {totals:5}.", "Correct them, or download the file again."
        notes.append(Note("money_implausible", template, remedy=remedy, totals=totals))
    if TOO_LATE in fates:
        template = "Races forecast without money because {reason}: {n}."
        notes.append(told("money_not_due", template, reason=not_due, n=fates[TOO_LATE]["race_id"].nunique()))
    return tuple(notes)


def _listed(nominees: pd.DataFrame) -> list[Note]:
    """Those who are named come first."""
    ordered = nominees.sort_values("nominee", key=lambda names: names == "", kind="stable")
    return [
        Note("nominee", "{name} ({race})", name=row.nominee or Caucus(row.side), race=RaceId(row.race_id))
        for row in ordered.itertuples()
    ]
