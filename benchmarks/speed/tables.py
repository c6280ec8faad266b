"""Markdown tables, printed row by row as the figures come in."""

from collections.abc import Sequence

from benchmarks.speed.checkouts import Unmeasured

MOST_MEGABYTES = 1_000


class Table:
    def __init__(self, title: str, *headers: str) -> None:
        self.width, self.failed = len(headers), False
        print(f"\n## {title}\n\n| {' | '.join(headers)} |\n{'|---' * self.width}|")

    def row(self, *cells: str | Unmeasured) -> None:
        texts = [str(cell).replace("|", "\\|") for cell in cells]
        self.failed |= any(text.startswith("FAILED") for text in texts)
        print(f"| {' | '.join(texts + [''] * (self.width - len(texts)))} |", flush=True)


def seconds(value: float) -> str:
    return f"{value:.{3 if value < 0.3 else 2 if value < 3 else 1}f} s"


def megabytes(value: float) -> str:
    return f"{value:,.0f} MB"


def verdict(misses: Sequence[tuple[str, bool]]) -> str:
    """`yes`, or what was missed."""
    missed = [name for name, is_missed in misses if is_missed]
    return f"no: {', '.join(missed)}" if missed else "yes"
