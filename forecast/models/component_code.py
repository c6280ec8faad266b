"""Components by name, and the running of a user's own Python."""

import hashlib
import importlib
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from forecast.components import COMPONENTS
from forecast.components.terms import Component
from forecast.errors import ForecastError
from forecast.models.model import Model


def untrusted(path: Path, code: list[str]) -> ForecastError:
    remedy = "If you trust that code, add --trust (trust=True)."
    return ForecastError(
        "untrusted_code", "{path} would run the Python in {code}.", remedy=remedy, path=path, code=code
    )


def code_digests(model: Model) -> dict[str, str]:
    """A hash of each file or module that a user's own component was read from."""
    kinds = {key.rpartition(":")[0]: type(one) for key, one in model.components.items() if key not in COMPONENTS}
    digests = {}
    for place, kind in kinds.items():
        if "source_digest" in vars(kind):
            digests[place] = vars(kind)["source_digest"].hex()
        elif (file := getattr(sys.modules.get(place), "__file__", None)) and Path(file).is_file():
            digests[place] = hashlib.sha256(Path(file).read_bytes()).hexdigest()
    return digests


def code_texts(model: Model) -> dict[str, str]:
    """The text of each file that a user's own component was read from, as it was when it ran."""
    kinds = {key.rpartition(":")[0]: vars(type(one)) for key, one in model.components.items()}
    return {place: kind["source_text"] for place, kind in kinds.items() if "source_text" in kind}


def still_has(place: str, text: str) -> bool:
    try:
        return decode_source(Path(place).read_bytes()) == text
    except (OSError, SyntaxError, ValueError):
        return False


def load_component(key: str, options: Any, folder: Path) -> tuple[str, Component]:
    """A component by its built-in name, as `file.py:Class`, or as `module:Class`."""
    place, _, name = key.rpartition(":")
    kind: Any = COMPONENTS.get(key)
    if place.endswith(".py"):
        path = (folder / place).resolve()
        if not path.is_file():
            raise ForecastError(
                "no_such_file", "The component's file {path} does not exist.", remedy="Correct the path.", path=path
            )
        with _running(str(path)):
            key, kind = f"{path}:{name}", runpy.run_path(str(path)).get(name)
        if isinstance(kind, type):
            kind.source_digest = hashlib.sha256(source := path.read_bytes()).digest()  # type: ignore[attr-defined]
            kind.source_text = decode_source(source)  # type: ignore[attr-defined]
    elif place:
        with _running(place):
            kind = getattr(importlib.import_module(place), name, None)
    if not (isinstance(kind, type) and issubclass(kind, Component)):
        raise ForecastError(
            "unknown_component",
            "There is no component {key!r}.",
            remedy="Use file.py:Class, or: {choices}.",
            key=key,
            choices=list(COMPONENTS),
        )
    allowed = [f.name for f in fields(kind)]
    if not isinstance(options, dict) or set(options) - set(allowed):
        raise ForecastError(
            "bad_component_options",
            "{key} has the options {options!r}.",
            remedy="It takes: {choices}.",
            key=key,
            options=options,
            choices=", ".join(allowed) or "none",
        )
    return key, kind(**options)


@contextmanager
def _running(place: str) -> Iterator[None]:
    """A user's code can raise anything, and they need its place, not our traceback."""
    try:
        yield
    except SyntaxError as problem:
        raise ForecastError(
            "bad_component_code",
            "{place} has a syntax error in line {lineno}: {msg}.",
            remedy="Correct it.",
            place=place,
            lineno=problem.lineno,
            msg=problem.msg,
        ) from None
    except Exception as problem:
        raise ForecastError(
            "bad_component_code",
            "The component's code in {place} cannot be run: {problem!r}.",
            remedy="Correct it.",
            place=place,
            problem=problem,
        ) from None
