"""A fitted model."""

import datetime as dt
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from forecast.components.inputs import inputs
from forecast.elections.election import Snapshot
from forecast.errors import ForecastError
from forecast.models.component_code import code_digests
from forecast.models.model import Model
from forecast.models.model_files import describe
from forecast.models.runoffs import Runoffs
from forecast.models.solution import Solution, solve
from forecast.models.tails import Cubic, fleishman
from forecast.notes import Note

FORMAT = 2
# The tables of a parameter file, and what each one's rows are.
TABLES = {"parameters": "parameter", "third_parameters": "parameter", "pollsters": "pollster"}


@dataclass(frozen=True, eq=False)
class Fit:
    """All that a model learnt from the elections up to and including the year `through`.

    `parameters` and `third_parameters` have each parameter's `label`, `value` and standard error `se`, and
    `pollsters` has each pollster's record. `kurtosis` is that of the out-of-sample errors, and `runoffs` says how
    often one is held and how far it moves the margin. Nothing that it used is later than the day `seen_until`.
    The estimates' `correlations` serve only to learn more elections from this fit, and no parameter file has them.

    Examples
    --------
    >>> from forecast import shipped_fit
    >>> shipped_fit()
    <standard, fitted on elections through 2026>
    """

    model: Model
    through: int
    parameters: pd.DataFrame
    third_parameters: pd.DataFrame
    pollsters: pd.DataFrame
    kurtosis: float
    seen_until: dt.date
    runoffs: Runoffs = field(default_factory=Runoffs)
    simulated: bool = False
    correlations: pd.DataFrame | None = None
    code: dict[str, str] = field(default_factory=dict)  # from a parameter file: its `code_digests` when it was fitted

    @property
    def notes(self) -> list[Note]:
        """Which of the user's Python it ran, and whether that is still the code that was fitted."""
        now = code_digests(self.model)
        changed = [place for place, digest in self.code.items() if now.get(place, digest) != digest]
        template = "The code in {place} has changed since the fit, so its parameters may no longer suit it."
        return [*self.model.notes, *(Note("code_changed", template, remedy="Fit again.", place=p) for p in changed)]

    @cached_property
    def values(self) -> dict[str, float]:
        return self.parameters["value"].to_dict()

    @cached_property
    def standard_errors(self) -> dict[str, float]:
        return self.parameters["se"].to_dict()

    @cached_property
    def cubic(self) -> Cubic:
        return fleishman(self.kurtosis)

    def solve(self, snapshot: Snapshot) -> Solution:
        """The posterior of the snapshot's margins. Raises ForecastError if this fit has seen the election."""
        if self.through >= snapshot.cycle:
            raise ForecastError(
                "fit_has_seen",
                "The parameters were fitted through {through}, so they have seen {cycle}.",
                remedy="Name the model instead, or use parameters fitted through an earlier year.",
                through=self.through,
                cycle=snapshot.cycle,
            )
        if self.model.recent_days is not None:
            ended = snapshot.polls["end_date"]
            age = ended.groupby(snapshot.polls["race_id"]).transform("max") - ended
            snapshot = replace(snapshot, polls=snapshot.polls[age.dt.days <= self.model.recent_days])
        return solve(self.model, self.values, inputs(snapshot, self.pollsters), se=self.standard_errors)

    def __repr__(self) -> str:
        history = "simulated elections" if self.simulated else "elections"
        return f"<{self.model.name}, fitted on {history} through {self.through}>"

    def _repr_html_(self) -> str:
        return self.parameters.style.format(precision=3, escape="html").set_caption(repr(self)[1:-1]).to_html()

    def to_json(self) -> str:
        """The parameter file's text, with one line for each parameter and pollster."""
        head = {
            "format": FORMAT,
            "model": describe(self.model),
            "through": self.through,
            "seen_until": self.seen_until.isoformat(),
            "simulated": self.simulated,
            "kurtosis": self.kurtosis,
            "runoff_sd": self.runoffs.sd,
            "open_runoff_sd": self.runoffs.open_sd,
            "open_runoff_rate": self.runoffs.open_rate,
        }
        if code := self.code or code_digests(self.model):
            head["code"] = code
        parts = [f' "{key}": {json.dumps(value)}' for key, value in head.items()]
        for name in TABLES:
            rows = getattr(self, name).to_dict("index").items()
            lines = ",".join(f"\n  {json.dumps(key)}: {json.dumps(row)}" for key, row in rows)
            parts.append(f' "{name}": {{{lines}\n }}')
        return "{\n" + ",\n".join(parts) + "\n}\n"

    def save(self, path: str | Path) -> None:
        """Writes the parameter file, which `load_fit` and `--model` read.

        Parameters
        ----------
        path : where to write it.

        Examples
        --------
        >>> from forecast import shipped_fit
        >>> shipped_fit().save("parameters.json")
        """
        Path(path).write_text(self.to_json(), encoding="utf-8")
