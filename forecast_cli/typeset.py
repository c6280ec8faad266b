"""Tables for a story or a paper. A cell's text is never read as markup."""

import re
from collections.abc import Sequence

from tabulate import tabulate

Cells = Sequence[Sequence[str]]

# An underscore within a word, as in `p_dem`, and the `<` of `<1%`, mean nothing in Markdown.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$&]|<(?!\d+%$)|(?<![^\W_])_|_(?![^\W_])")
_ENTITIES = {"<": "&lt;", "&": "&amp;"}


def markdown(head: Sequence[str], body: Cells, sides: Sequence[str]) -> str:
    head, *body = (
        [_MARKDOWN.sub(lambda found: _ENTITIES.get(found[0], "\\" + found[0]), cell) for cell in row]
        for row in (head, *body)
    )
    return _table(head, body, sides, "pipe")


def latex(head: Sequence[str], body: Cells, sides: Sequence[str]) -> str:
    """A `tabular` that needs no package."""
    opening, rows = _table(head, body, sides, "latex").split("\n", 1)
    # tabulate escapes the rest. The `\\` that ends a row would take a `[` or a `*` after it for its own.
    rows = re.sub(r"(?m)^( *)([\[*])", r"\1{\2}", rows).replace("|", r"\textbar{}").replace("−", "$-$")
    return f"{opening}\n{rows}"


def _table(head: Sequence[str], body: Cells, sides: Sequence[str], form: str) -> str:
    return tabulate(body or [[""] * len(head)], head, tablefmt=form, colalign=sides, disable_numparse=True)
