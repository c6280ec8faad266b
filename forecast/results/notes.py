"""A forecast's settings, data and caveats, in words."""

from typing import TYPE_CHECKING

import numpy as np

from forecast.elections.offices import OFFICES
from forecast.results.chambers import chambers
from forecast.results.what_if import TRUSTED_DRAWS
from forecast.wording import count

if TYPE_CHECKING:
    from forecast.results.prediction import Forecast


def notes(forecast: "Forecast") -> list[str]:
    snapshot, fit, polls = forecast.snapshot, forecast.fit, forecast.posterior.known.polls
    when = f"{count(snapshot.days_out, 'day')} before the election" if snapshot.days_out else "election day"
    lines = ["SIMULATED data: this says nothing about any real election."] if forecast.simulated else []
    lines.append(
        f"The {snapshot.cycle} forecast as of {snapshot.as_of}, {when}, "
        f"by the {fit.model.name} model fitted through {fit.through}."
    )
    if len(polls):
        newest = polls.end_date.max().astype("datetime64[D]").item()
        age = count((snapshot.as_of - newest).days, "day")
        lines.append(f"It uses {count(len(polls), 'poll')}. The newest ended on {newest} and is {age} old.")
    else:
        lines.append("It uses no polls.")
    if "approval" in forecast.posterior.known.nation.covariates_read and not forecast.simulated:
        approval = forecast.posterior.known.nation.covariate("approval")[0]
        value = "not known, so the national mood is less sure" if np.isnan(approval) else f"{approval:+.0f}"
        lines.append(f"The president's net approval (approve less disapprove) is {value}.")
    lines += snapshot.notes
    if blank := int(np.isnan(forecast.odds.mean).sum()):
        lines.append(f"The {fit.model.name} model has no prior, so it leaves {count(blank, 'unpolled race')} blank.")
    for name, chamber in chambers(snapshot).items():
        if name in forecast.offices and OFFICES[name].size and not chamber.needed:
            held = sum(snapshot.holdovers.get(name, ()))
            remedy = " Check the races, and the seats that are not up in --holdovers." if name == "senate" else ""
            lines.append(
                f"Control of the {OFFICES[name].label} is not stated: {count(chamber.seats, 'race')} and "
                f"{count(held, 'holdover')} do not make its {OFFICES[name].size} seats.{remedy}"
            )
    return lines + _what_ifs(forecast)


def _what_ifs(forecast: "Forecast") -> list[str]:
    lines = []
    if shift := forecast.poll_shift:
        party = "Democrats" if shift > 0 else "Republicans"
        lines.append(f"What if: every poll is moved {abs(shift):g} points toward the {party}.")
    if forecast.winners:
        kept = len(forecast.draws)
        given = ", ".join(f"{caucus} wins {race}" for race, caucus in forecast.winners.items())
        lines.append(f"What if: {given}. That happens in {kept:,} of {forecast.n_draws:,} draws.")
        if kept < TRUSTED_DRAWS:
            lines.append(
                f"These are too few draws to trust: a probability may be off by {100 / kept**0.5:.0f} points. "
                "Drop a condition, or ask for more with --draws."
            )
    return lines
