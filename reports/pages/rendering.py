"""Filling the templates. A page is one file, which asks nothing of the network."""

import math
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reports import formats


def _number(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form).replace("-", "−")


def _verbatim(name: str) -> Markup:
    """A script or a style sheet, which is not worth compiling as a template."""
    return Markup(files("reports").joinpath("templates", name).read_text(encoding="utf-8"))


def render(template: str, **context: Any) -> str:
    pages = Environment(
        loader=PackageLoader("reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared = (formats.probability, formats.margin, formats.signed, formats.day, formats.race_name)
    pages.filters |= {f.__name__: f for f in shared}
    pages.filters["number"] = _number
    pages.filters["component"] = lambda key: key.rpartition(":")[2].replace("_", " ")
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    pages.globals["verbatim"] = _verbatim
    return pages.get_template(template).render(**context)
