"""The history that a call's `history`, `archive` and `simulated` options choose."""

import hashlib
from pathlib import Path

from forecast.elections.history import History
from forecast.errors import ForecastError
from forecast.readers.cells.hints import NO_HINTS, Hints
from forecast.readers.history.writing import write_history as write_history
from historical_data.archive import archived_history
from historical_data.cache import cached, source_digest
from historical_data.simulated import invented_history

HistorySource = History | str | Path | None


def choose_history(
    history: HistorySource = None, archive: bool = True, simulated: bool = False, hints: Hints = NO_HINTS
) -> History:
    """The elections to fit on and to test against. Nothing is downloaded until one of them is asked for.

    Parameters
    ----------
    history
        A folder of your own finished elections, with a subfolder for each year. A `History` is used as it is.
    archive
        Whether the folder's elections are added to the archive's, or used alone.
    simulated
        Whether an invented history takes the archive's place.
    hints
        What a command's `columns`, `state`, `offices` and `date_order` say of the folder's files.

    Examples
    --------
    >>> choose_history()
    <history of 15 elections, 1998 to 2026, and 14 off years>
    """
    if isinstance(history, History):
        return history
    if history is None and not archive:
        raise ForecastError(
            "no_elections", "--no-archive leaves no election at all.", remedy="Give your own with --history DIR."
        )
    base = invented_history() if simulated else archived_history()
    return base if history is None else _added(Path(history), base, hints, alone=not archive)


def _added(path: Path, base: History, hints: Hints, *, alone: bool) -> History:
    from forecast.readers.history.folder import combine, read_folder, revisable
    from forecast.readers.history.layout import folder_digest

    digest = folder_digest(path, revisable(base, alone=alone))
    digest = hashlib.sha256(
        f"{digest} {hints.pairs()} {hints.state} {hints.office} {hints.date_order}".encode()
    ).hexdigest()
    key = f"{digest[:24]}-{source_digest('forecast')}-{base.digest}-{'alone' if alone else 'added'}"
    folder = cached("histories", key, lambda: read_folder(path, base, alone=alone, hints=hints))
    return combine(folder, base, alone=alone)
