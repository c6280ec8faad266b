"""Markdown tables. The terminal gets every column, row by row, and the page gets only today's figures."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from benchmarks.speed.checkouts import Unmeasured

MOST_MEGABYTES = 1_000
NOT_ON_THE_PAGE = ("Released", "Over the release", "Target", "Met")


class Table:
    def __init__(self, *headers: str) -> None:
        self.headers = headers
        self.rows: list[dict[str, str]] = []
        self.unmeasured: list[str] = []
        print(f"\n{_head(headers)}")

    @contextmanager
    def row(self, label: str) -> Iterator[dict[str, str]]:
        """The cells of a job's row, to be filled in by their headers."""
        cells = dict.fromkeys(self.headers, "") | {self.headers[0]: label}
        try:
            yield cells
        except Unmeasured as reason:
            cells[self.headers[1]] = str(reason)
            self.unmeasured.append(str(reason))
        self.rows.append(cells)
        print(_line(cells.values()), flush=True)

    def for_the_page(self) -> str:
        shown = [header for header in self.headers if header not in NOT_ON_THE_PAGE]
        return "\n".join([_head(shown), *(_line(row[header] for header in shown) for row in self.rows)])


def _head(headers: Sequence[str]) -> str:
    return f"{_line(headers)}\n{'|---' * len(headers)}|"


def _line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def filled(page: str, name: str, text: str) -> str:
    """The page with this text in place of the paragraph below the line `<!-- name -->`."""
    mark = f"<!-- {name} -->\n\n"
    page, found = re.subn(f"{mark}(.+\n)+", lambda _: f"{mark}{text}\n", page)
    if not found:
        raise SystemExit(f"The page has no line {mark.strip()} with a paragraph below it.")
    return page


def seconds(value: float) -> str:
    return f"{value:.{2 if value < 1 else 1}f} s"


def megabytes(value: float) -> str:
    return f"{value:,.0f} MB"


def verdict(**missed: bool) -> str:
    """`yes`, or what was missed."""
    names = [name for name, is_missed in missed.items() if is_missed]
    return f"no: {', '.join(names)}" if names else "yes"
