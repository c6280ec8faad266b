"""Where one race's forecast comes from. The posterior is linear, so the parts add up exactly."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from forecast.errors import ForecastError
from forecast.notes import RaceId
from forecast.results.breakdown import Breakdown, break_down
from forecast.results.lookup import find_margin
from forecast.results.national_vote import break_down_vote
from forecast.results.prediction import Forecast


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """One race's forecast, taken apart. Contributions are in points of margin.

    parts: its own polls, its fundamentals and what it borrowed. The contributions sum to `mean`.
    steps: from the plain average of its polls to `mean`, with each step's `change` and the `margin` so far.
    odds: the Democratic side's `chance` after each `step`: those parts, then any runoff and third candidate.
    polls: each of its polls, adjusted, with a weight. These weights and the fundamentals' sum to 1.
    adjustments: what was added to each of those polls, one column for each reason.
    fundamentals: the terms that sum to the pseudo-poll's margin.
    borrowed: what each other race adds, because its polls differ from its own fundamentals.
    uncertainty: each term's share of the variance.
    summary: the single figures by name, among them what is borrowed by kind.
    p_runoff: the chance that it goes to a runoff.
    flip: the shift in this race's own polls that would make it a tie; NaN if it has none.
    flip_everywhere: the same, for a shift in every poll of the election.
    """

    race_id: str
    mean: float
    sd: float
    pseudo_poll_weight: float
    parts: pd.DataFrame
    odds: pd.DataFrame
    polls: pd.DataFrame
    adjustments: pd.DataFrame
    fundamentals: pd.DataFrame
    borrowed: pd.DataFrame
    uncertainty: pd.DataFrame
    p_runoff: float
    flip: float
    flip_everywhere: float
    steps: pd.DataFrame
    summary: pd.Series

    @property
    def contributions(self) -> pd.DataFrame:
        """Every poll, the fundamentals and every lender in one table, whose `contribution` sums to `mean`."""
        kinds = {
            "poll": self.polls.rename(columns={"pollster": "source"}).drop(columns="poll_id"),
            "fundamentals": self.parts[1:2].rename(columns={"part": "source"}),
            "borrowed": self.borrowed,
        }
        return pd.concat(kinds, names=["kind"]).reset_index(level=0).reset_index(drop=True)

    @property
    def what_would_flip_it(self) -> str:
        return flip_sentence(self.mean, self.flip, self.flip_everywhere)

    def __repr__(self) -> str:
        return f"{self.race_id}: {self.mean:+.1f} ± {self.sd:.1f}\n{self.parts.round(3).to_string(index=False)}"

    def _repr_html_(self) -> str:
        tables = (self.parts, self.polls, self.fundamentals, self.uncertainty)
        head = f"<p>{escape(self.race_id)}: {self.mean:+.1f} ± {self.sd:.1f}</p>"
        return head + "".join(table.round(3).to_html(index=False, max_rows=20) for table in tables)


def flip_sentence(mean: float, flip: float, flip_everywhere: float) -> str:
    ways = {"its own polls": flip, "every poll of the election": flip_everywhere}
    shifts = [f"{abs(x):.1f} points in {where}" for where, x in ways.items() if abs(x) < 100]
    trailing = "Republican" if mean > 0 else "Democratic"
    if abs(mean) < 0.05:
        return "It is a tie already."
    if not shifts:
        return "No shift in the polls could make it a tie."
    return f"It would be a tie after a shift toward the {trailing} side of {', or of '.join(shifts)}."


def check_explainable(forecast: Forecast) -> None:
    if forecast.conditional:
        raise ForecastError(
            "explains_what_if",
            "A forecast with returns or given results is no sum of its polls.",
            remedy="Explain it without them.",
        )


def position(forecast: Forecast, race_id: str) -> int:
    """The race's place in the posterior. Raises ForecastError if it has no margin to explain."""
    ids = forecast.posterior.known.ids
    race_id = find_margin(forecast.snapshot, race_id, set(forecast.races["race_id"]))
    check_explainable(forecast)
    if race_id not in ids:
        raise ForecastError(
            "uncontested",
            "{race_id} is uncontested or has one party only, so it has no margin to explain.",
            race_id=RaceId(race_id),
        )
    if np.isnan(forecast.posterior.mean[ids.get_loc(race_id)]):
        raise ForecastError(
            "no_prior",
            "{race_id} has no polls, and the {model} model has no prior.",
            race_id=RaceId(race_id),
            model=forecast.fit.model.name,
        )
    return ids.get_loc(race_id)


def explain(forecast: Forecast, race_id: str) -> Explanation:
    """Takes the forecast of one race or national vote apart.

    Parameters
    ----------
    forecast : a forecast with no given winners.
    race_id : such as `2028-senate-PA`, `PA Senate`, `2028-generic` or `popular vote`.

    Examples
    --------
    >>> import forecast
    >>> parts = explain(forecast.run(cycle=2028, as_of="2028-10-01"), "PA Senate")
    >>> bool(abs(parts.contributions["contribution"].sum() - parts.mean) < 1e-9)
    True
    """
    place = position(forecast, race_id)
    national = forecast.posterior.known.margins.national[place]
    whole = break_down_vote(forecast, place) if national else break_down(forecast, np.array([place]))
    race, terms, lenders, variances = (
        table.iloc[0] for table in (whole.summary, whole.fundamentals, whole.borrowed, whole.uncertainty)
    )
    terms, variances = terms[terms != 0], variances[variances > 0]
    lenders = lenders[lenders.abs() > 1e-12].sort_values(key=abs, ascending=False, kind="stable")
    parts = {
        "part": ["Its own polls", "Fundamentals, as a pseudo-poll", "Borrowed from other races"],
        "margin": [race["polls_margin"], race["prior_mean"], np.nan],
        "weight": [race["polls_weight"], race["fundamentals_weight"], np.nan],
        "contribution": [race["polls_points"], race["fundamentals_points"], race["borrowed_points"]],
    }
    shares = {"variance": variances.to_numpy(), "share": variances.to_numpy() / variances.sum()}
    return Explanation(
        race_id=str(race.name),
        parts=pd.DataFrame(parts),
        odds=_odds(race),
        steps=_steps(whole),
        summary=race,
        polls=whole.polls.drop(columns="race_id"),
        adjustments=whole.adjustments,
        fundamentals=pd.DataFrame({"term": terms.index, "contribution": terms.to_numpy()}),
        borrowed=pd.DataFrame({"source": lenders.index, "contribution": lenders.to_numpy()}),
        uncertainty=pd.DataFrame({"term": variances.index, **shares}),
        **{
            name: float(race[name])
            for name in ("mean", "sd", "pseudo_poll_weight", "p_runoff", "flip", "flip_everywhere")
        },
    )


def _odds(race: pd.Series) -> pd.DataFrame:
    chances = {
        "The fundamentals alone": race["chance_fundamentals"],
        "With its own polls": race["chance_polls"],
        "With what it borrows": race["chance_november"],
    }
    if race["p_runoff"] > 0:
        chances[f"With a runoff, which has a {race['p_runoff']:.0%} chance"] = race["chance_runoff"]
    if race["chance"] < race["chance_runoff"]:
        chances["With the third candidate"] = race["chance"]
    table = pd.DataFrame({"step": list(chances), "chance": list(chances.values())}).dropna()
    return table.assign(change=table["chance"].diff()).reset_index(drop=True)


def _steps(whole: Breakdown) -> pd.DataFrame:
    """One margin's `change` at each `step`, and the `margin` so far. With no polls, the steps are its fundamentals."""
    margin, polls = whole.summary.iloc[0], whole.polls
    if np.isnan(margin["polls_margin"]):
        changes = whole.fundamentals.iloc[0].to_dict()
    else:
        shares = polls["weight"].to_numpy() / margin["polls_weight"]
        before_borrowing = margin["polls_points"] + margin["fundamentals_points"]
        changes = {
            "The plain average of its polls": polls["margin"].mean(),
            "Weighting them by date, size and pollster": shares @ polls["margin"] - polls["margin"].mean(),
            **{f"Adjustment: {reason}": shares @ points for reason, points in whole.adjustments.items()},
            "The pull of the fundamentals": before_borrowing - margin["polls_margin"],
        }
    changes["Borrowed from other races' polls"] = margin["borrowed_points"]
    table = pd.DataFrame({"step": list(changes), "change": list(changes.values())})
    return table.assign(margin=table["change"].cumsum())
