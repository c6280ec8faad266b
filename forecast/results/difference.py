"""What changed between two forecasts, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from forecast.errors import ForecastError
from forecast.notes import Note, as_note
from forecast.results.loading import load
from forecast.results.poll_changes import IDENTITY, changed_polls
from forecast.results.prediction import Forecast
from forecast.results.steady_odds import RELATIVE_ERROR, common_normals, steady_odds
from forecast.results.steps import MOVES, NEW, POLL_CAUSES, Step, steps, undone
from forecast.results.tipping import sensitivity

NOISE = "simulation noise"
CAUSES = (*MOVES, "returns", "what-ifs", NOISE)
ROUNDING = 1e-11  # a smaller change comes from adding the same numbers in another order


def diff(old: Forecast | str | Path, new: Forecast | str | Path, *, trust: bool = False) -> "Diff":
    """What changed from one forecast of an election to another, and why. Raises ForecastError for two elections.

    Parameters
    ----------
    old, new : forecasts, or the folders of saved ones. Either may be the later.
    trust : lets a saved forecast's model run the Python that it names.

    Examples
    --------
    >>> import forecast
    >>> old, new = (forecast.run("polls.csv", cycle=2028, as_of=day) for day in ("2028-10-15", "2028-10-31"))
    >>> diff(old, new).polls["cause"].unique().tolist()
    ['new polls']
    """
    old, new = (one if isinstance(one, Forecast) else load(one, trust=trust) for one in (old, new))
    if old.snapshot.cycle != new.snapshot.cycle:
        raise ForecastError(
            "different_elections",
            "These are forecasts of different elections, {old} and {new}, so they have no race in common.",
            remedy="Give two forecasts of one election.",
            old=old.snapshot.cycle,
            new=new.snapshot.cycle,
        )
    return Diff(old, new)


@dataclass(frozen=True, eq=False, repr=False)
class Diff:
    """Two forecasts of one election, as `diff` compares them. Each table is computed when it is first asked for.

    The inputs are changed one kind at a time, from the earlier forecast's to the later's, so the causes add up
    exactly. Swapping the dates only changes the signs.

    Examples
    --------
    >>> import forecast
    >>> result = forecast.run(cycle=2028, as_of="2028-10-01", offices="senate", draws=2000)
    >>> diff(result, result).changed
    False
    """

    old: Forecast
    new: Forecast

    @property
    def backward(self) -> bool:
        """Whether the old forecast has the later date."""
        return self.old.snapshot.as_of > self.new.snapshot.as_of

    @cached_property
    def steps(self) -> list[Step]:
        """The way from the old forecast to the new."""
        return undone(steps(self.new, self.old)) if self.backward else steps(self.old, self.new)

    @cached_property
    def races(self) -> pd.DataFrame:
        """Each race's `p_dem` and `margin`, `_before` and `_after`, and its `main_cause`. The largest move is first."""
        table = self._compared(self._race_ids)
        causes = self.race_causes.sort_values("margin_change", key=abs, ascending=False, kind="stable")
        main = causes.sort_values("p_dem_change", key=lambda x: x.abs().round(4), ascending=False, kind="stable")
        table["main_cause"] = main.drop_duplicates("race_id").set_index("race_id")["cause"]
        table.loc[table["p_dem_before"].isna() != table["p_dem_after"].isna(), "main_cause"] = "forecast in one only"
        moves = [(table[f"{name}_after"] - table[f"{name}_before"]).abs().round(9) for name in ("margin", "p_dem")]
        order = np.lexsort([-move.fillna(0) for move in moves])  # by the chance, and then by the margin
        return self._marked(table.iloc[order].reset_index())

    @cached_property
    def nations(self) -> pd.DataFrame:
        """The same of the national votes."""
        return self._marked(self._compared(pd.Index(self.new.nations["race_id"])).reset_index())

    @cached_property
    def chambers(self) -> pd.DataFrame:
        """Each chamber's `p_dem_control`, `p_rep_control` and mean `dem_seats`, `_before` and `_after`."""
        before, after = (
            one.chambers.set_index("office").rename(columns={"dem_seats_mean": "dem_seats"}) for one in self._ends
        )
        table = _side_by_side(before, after, ["p_dem_control", "p_rep_control", "dem_seats"])
        return self._marked(table.reindex([name for name in self._offices if name in table.index]).reset_index())

    @cached_property
    def causes(self) -> pd.DataFrame:
        """What each `cause` did to each `office`: `p_dem_control_change` and `dem_seats_change`, largest first.

        Every cause has a row. `simulation noise` is what the forecasts' own draws add to the others.
        """
        normals = common_normals(self._levels["p_dem"].index)
        stops, rows = [steady_odds(stop, normals) for stop in self._stops], []
        for chamber in self.chambers.to_dict("records"):
            table = pd.DataFrame(index=pd.Index(CAUSES, name="cause"))
            for name in ("p_dem_control", "dem_seats"):
                levels = pd.DataFrame([[stop[name].get(chamber["office"], np.nan) for stop in stops]])
                change = self._by_cause(levels).iloc[0].reindex(CAUSES, fill_value=0.0)
                whole = chamber[f"{name}_after"] - chamber[f"{name}_before"]
                if name == "p_dem_control":
                    change += self._shares(change, chamber) * (whole - change.sum())
                change[NOISE] = whole - change.sum()
                table[f"{name}_change"] = np.nan if np.isnan(whole) else change
            table = table.sort_values(list(table), key=abs, ascending=False, kind="stable")
            rows += [(chamber["office"], *row) for row in table.itertuples()]
        return self._marked(pd.DataFrame(rows, columns=["office", "cause", "p_dem_control_change", "dem_seats_change"]))

    @cached_property
    def race_causes(self) -> pd.DataFrame:
        """What each `cause` did to each race and national vote: `p_dem_change` and `margin_change`, unless nothing."""
        ids, columns = self._race_ids.union(pd.Index(self.nations["race_id"]), sort=False), {}
        for name, levels in self._levels.items():
            shown = levels.loc[ids]
            change = self._by_cause(shown)
            change[shown.iloc[:, [0, -1]].isna().any(axis=1)] = np.nan
            columns[f"{name}_change"] = change.stack()
        table = pd.DataFrame(columns).rename_axis(["race_id", "cause"])
        return self._marked(table[(table.abs() > 0).any(axis=1)].reset_index())

    @cached_property
    def polls(self) -> pd.DataFrame:
        """Each poll that differs, with its `margin_before` and `margin_after`, and what was `expected` of it.

        `margin_change` is its pull on its own race, and `senate_change` and so on are those on the Democrats' chances
        of control. They leave out that it narrows the forecast and reweights other polls, which its cause includes,
        and they take no returns or given results.
        """
        effects = [f"{office}_change" for office in self._contested]
        columns = ["cause", *IDENTITY, "margin_before", "margin_after", "expected", "margin_change", *effects]
        found = [self._polls_of(step) for step in self.steps if step.cause in POLL_CAUSES]
        table = pd.concat(found, ignore_index=True)[columns] if found else pd.DataFrame(columns=columns)
        # The poll that moved its own race most ranks with the one that moved a chamber most.
        pulled = table[["margin_change", *effects]].astype(float).abs()
        size = (pulled / pulled.max()).max(axis=1)
        return self._marked(table.iloc[np.argsort(-size.to_numpy(), kind="stable")].reset_index(drop=True))

    @property
    def changed(self) -> bool:
        """Whether any race or chamber differs."""
        return bool(
            self.races["main_cause"].notna().any() or (self.causes.filter(like="_change").abs() > 0).any(axis=None)
        )

    @property
    def notes(self) -> list[Note]:
        """What to know about the comparison."""
        said = []
        if self.backward:
            template = "This runs back from {old} to {new}, so each cause is undone: new polls are taken away."
            said.append(Note("backward", template, old=self.old.snapshot.as_of, new=self.new.snapshot.as_of))
        for which, one in zip(("old", "new"), self._ends, strict=True):
            if alone := [office for office in one.races["office"].unique() if office not in self._offices]:
                template = "Left out, since only the {which} forecast shows them: the {offices:and} races."
                said.append(Note("offices_left_out", template, which=which, offices=alone))
            if "what_if" in one.marks:
                template = "The {which} forecast is a what-if: {label}."
                said.append(Note("what_if", template, which=which, label=one.marks["what_if"]))
            if one.returns is not None:
                said.append(Note("after_returns", "The {which} forecast has returns.", which=which))
            if one.simulated:
                said.append(Note("simulated", "The {which} forecast rests on SIMULATED data.", which=which))
            said += [note for note in map(as_note, one.snapshot.notes) if note.kind == "other_release"]
        if any(step.cause in POLL_CAUSES and step.after.conditional for step in self.steps):
            said.append(Note("pulls_on_the_eve", "Each poll's pull is the one before any returns or given results."))
        return list(dict.fromkeys(said))

    def margin_changes(self) -> pd.DataFrame:
        """Each margin's change (a row) by cause (a column), from the first step at which it has a forecast."""
        return self._by_cause(self._levels["margin"])

    def sensitivity(self, office: str) -> pd.Series:
        """The change in the Democrats' chance of control for a point of each margin, on the way between the two.

        It takes no returns or given results.

        Parameters
        ----------
        office : one whose control the new forecast states.

        Examples
        --------
        >>> import forecast
        >>> result = forecast.run(cycle=2028, as_of="2028-10-01", offices="president", draws=2000)
        >>> bool(diff(result, result).sensitivity("president")["2028-president-PA"] > 0)
        True
        """
        if office not in self._sensitivities:
            move = (_figures(self.new.eve)["margin"] - _figures(self.old.eve)["margin"]).fillna(0)
            self._sensitivities[office] = sensitivity(self.new.eve, office, move)
        return self._sensitivities[office]

    @cached_property
    def _sensitivities(self) -> dict[str, pd.Series]:
        return {}

    @property
    def _ends(self) -> tuple[Forecast, Forecast]:
        return self.old, self.new

    @property
    def _stops(self) -> list[Forecast]:
        return [self.old, *(step.after for step in self.steps)]

    @cached_property
    def _offices(self) -> list[str]:
        """Those that both forecasts show, or else all."""
        old, new = (one.races["office"].unique().tolist() for one in self._ends)
        return [office for office in new if office in old] or [*new, *old]

    @property
    def _contested(self) -> list[str]:
        return self.chambers.dropna(subset=["p_dem_control_before", "p_dem_control_after"])["office"].tolist()

    @cached_property
    def _race_ids(self) -> pd.Index:
        races = pd.concat([self.new.all_races, self.old.all_races])
        return pd.Index(races["race_id"][races["office"].isin(self._offices)].unique())

    @cached_property
    def _levels(self) -> dict[str, pd.DataFrame]:
        """Each race's and national vote's (a row) `p_dem` and `margin` at each stop (a column)."""
        figures = [_figures(stop) for stop in self._stops]
        return {name: pd.concat([x[name] for x in figures], axis=1, ignore_index=True) for name in ("p_dem", "margin")}

    def _compared(self, ids: pd.Index) -> pd.DataFrame:
        table = _side_by_side(_figures(self.old), _figures(self.new), ["p_dem", "margin"])
        return table.loc[ids].rename_axis("race_id")

    def _by_cause(self, levels: pd.DataFrame) -> pd.DataFrame:
        """From a column for each stop to one for each cause. A figure stands still while it has no forecast."""
        change = np.nan_to_num(np.diff(levels.T.ffill().T.to_numpy(float), axis=1))
        summed = pd.DataFrame(change.T, [step.cause for step in self.steps], levels.index).groupby(level=0).sum().T
        return summed.where(summed.abs() > ROUNDING, 0.0)

    def _shares(self, change: pd.Series, chamber: Mapping[Any, Any]) -> pd.Series:
        """Each cause's share of the gap between the steady odds and the draws', by least squares.

        The draws err by the same amount however small the change, and the steady odds in proportion to it.
        """
        chances = (chamber["p_dem_control_before"], chamber["p_dem_control_after"])
        noise = sum(p * (1 - p) / one.n_draws for p, one in zip(chances, self._ends, strict=True))
        variance = (RELATIVE_ERROR * change) ** 2
        total = variance.sum() + noise
        return variance / (total or 1.0)

    def _polls_of(self, step: Step) -> pd.DataFrame:
        chambers = pd.DataFrame({f"{office}_change": self.sensitivity(office) for office in self._contested})
        table = changed_polls(step.before, step.after, chambers).assign(cause=step.cause)
        # A model that reads only the latest polls lets older ones go as new ones come.
        later = "margin_before" if self.backward else "margin_after"
        return table.dropna(subset=later) if step.cause == NEW else table

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        sides = {"before": self.old.marks, "after": self.new.marks}
        marks = {
            f"{name}_{side}": mark for side, own in sides.items() for name, mark in own.items() if name != "simulated"
        }
        return table.assign(**marks, **({"simulated": True} if self.old.simulated or self.new.simulated else {}))

    def __repr__(self) -> str:
        tables = (self.chambers, self.races.head(10))
        return "\n".join([*self.notes, *(x.to_string(index=False, float_format="{:.3f}".format) for x in tables)])


def _figures(forecast: Forecast) -> pd.DataFrame:
    """A national vote's chance is that of a Democratic lead."""
    nations = forecast.nations
    nations = nations.assign(p_dem=forecast.fit.cubic.cdf((nations["margin_mean"] / nations["margin_sd"]).to_numpy()))
    table = pd.concat([x[["race_id", "p_dem", "margin_mean"]] for x in (forecast.all_races, nations)])
    return table.drop_duplicates("race_id").set_index("race_id").rename(columns={"margin_mean": "margin"})


def _side_by_side(before: pd.DataFrame, after: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    sides = {"before": before, "after": after}
    return pd.DataFrame({f"{name}_{side}": table[name] for name in names for side, table in sides.items()})
