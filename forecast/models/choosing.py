"""The one rule for choosing the fit that forecasts an election.

1. A given fit stands.
2. A built-in model on the archive takes the latest shipped fit that has not seen the election, and goes on from it to
   learn the user's own elections. That needs no download.
3. Anything else is fitted on the history.
"""

from dataclasses import replace
from pathlib import Path

from forecast.elections.election import Election
from forecast.elections.history import History
from forecast.elections.offices import OFFICES
from forecast.elections.vintages import vintage_before
from forecast.errors import ForecastError
from forecast.models.fit import Fit
from forecast.models.model import Model
from forecast.models.model_files import MODELS, fingerprint, load_model
from forecast.models.parameter_files import load_fit
from forecast.models.shipped import shipped_fit
from forecast.notes import Note

ModelSource = str | Path | Model | Fit

_ALONE = Note(
    "fit_on_own_history",
    "No shipped fit serves this model and year, so it is fitted on your elections alone.",
    remedy="To fit it on the archive too, use backtests.run.",
)


def resolve(source: ModelSource, trust: bool = False) -> Model | Fit:
    """A model by name or TOML file, or a fit by its JSON parameter file. Neither runs Python without `trust`."""
    if isinstance(source, Fit):
        return source
    if isinstance(source, Model) or source in MODELS or not Path(source).is_file():
        return load_model(source)
    is_json = Path(source).read_bytes().lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return load_fit(source, trust=trust) if is_json else load_model(source, trust=trust)


def fit_for(cycle: int, model: Model | Fit, history: History | None) -> tuple[Fit, list[Note]]:
    """The fit that forecasts `cycle`, and notes on how it was made. No history means the archive."""
    if isinstance(model, Fit):
        return model, []
    if start := shipped_start(cycle, model, history):
        return _continued(start, cycle, history) if history and history.own else (start, [])
    if history is None:
        raise ForecastError(
            "no_shipped_fit",
            "The package ships no fit of the {model} model from before {cycle}.",
            remedy="Give a history or a parameter file, or use backtests.run, which fits it on the archive.",
            model=model.name,
            cycle=cycle,
        )
    from forecast.models.estimation import fits

    *_, fit = fits(model, history.before(history.last_before(cycle) + 1), history.off_years)
    return fit, [_ALONE] if history.archived and history.cycles == history.own else []


def shipped_start(cycle: int, model: Model, history: History | None) -> Fit | None:
    """The shipped fit that stands for the archive before `cycle`, if the model is a built-in one under any name.

    It is the latest, unless the user has a version of its last election with polls, which is then learnt in its place.
    """
    name = next((name for name in MODELS if fingerprint(model) == fingerprint(load_model(name))), None)
    if name is None or (history and not history.archived) or (year := vintage_before(cycle)) is None:
        return None
    while history and year in history.own and (earlier := vintage_before(year)):
        if not _has_built_in_office(own := history.election(year)) or own.polls.empty:
            break
        year = earlier
    return replace(shipped_fit(name, before=year + 1), model=model)


def _continued(start: Fit, cycle: int, history: History) -> tuple[Fit, list[Note]]:
    """The shipped fit once it has learnt the user's elections. None counts twice, so those that it saw are left."""
    own = [history.election(year) for year in history.own if year < cycle]
    new = [election for election in own if election.cycle > start.through or not _has_built_in_office(election)]
    fit, notes = start, []
    if new:
        from forecast.models.estimation import fits

        *_, fit = fits(start.model, new, start=start)
        template = "The fit through {through} that comes with the package has learnt your {years:and}."
        notes.append(Note("fit_continued", template, through=start.through, years=[one.cycle for one in new]))
    if seen := [election.cycle for election in own if election not in new]:
        notes.append(
            Note(
                "fit_not_redone",
                "Your {years:and} counts for the seats. The fit has the archive's version.",
                remedy="To refit on yours, run `forecast fit --history`, and give its file as --model.",
                years=seen,
            )
        )
    return fit, notes


def _has_built_in_office(election: Election) -> bool:
    return bool(election.races["office"].isin(list(OFFICES)).any())
