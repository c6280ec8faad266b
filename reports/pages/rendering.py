"""Filling the templates. A page is one file, which asks nothing of the network."""

import math
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from reports import formats
from reports.figures.style import svg


def _number(value: float, form: str) -> str:
    return "" if math.isnan(value) else format(value, form).replace("-", "−")


def render(template: str, **context: Any) -> str:
    pages = Environment(
        loader=PackageLoader("reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {f.__name__: f for f in (formats.probability, formats.margin, formats.signed, formats.race_name)}
    pages.filters["number"] = _number
    pages.filters["component"] = lambda key: key.rpartition(":")[2].replace("_", " ")
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return pages.get_template(template).render(svg=svg, **context)
