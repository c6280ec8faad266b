"""What a user says about their files: `--column`, `--state`, `--office` and `--date-order`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from shlex import quote

from forecast.errors import ForecastError

IGNORE = "ignore"
ORDERS = ("mdy", "dmy")


def ignoring(*headers: str) -> str:
    """What to type after `--column` so that these are not read."""
    return quote(f"{IGNORE}={','.join(headers)}")


@dataclass(frozen=True, eq=False)
class Hints:
    """One command's hints serve all the files that it reads, each where it fits.

    columns: the header of each field that has an unusual one. Under `ignore`, headers with commas between them.
    state, office: those of the rows that name none.
    date_order: `mdy` or `dmy`.
    """

    columns: Mapping[str, str] | None = None
    state: str | None = None
    office: str | None = None
    date_order: str | None = None
    # The readers record what they were offered and what they took, for `check_used`.
    offered: set[str] = field(default_factory=set, repr=False)
    used: set[tuple[str, str]] = field(default_factory=set, repr=False)

    def __post_init__(self) -> None:
        if self.date_order and self.date_order.lower() not in ORDERS:
            template = "The date order {given!r} is unknown."
            raise ForecastError("bad_date_order", template, remedy="Choose mdy or dmy.", given=self.date_order)

    @classmethod
    def of(
        cls, columns: Mapping[str, str] | None, state: str | None, offices: Sequence[str], date_order: str | None
    ) -> "Hints":
        """From a call's keywords. Its `offices` choose races, and a single one is also that of rows that name none."""
        names = ",".join(offices).split(",")
        return cls(columns, state, names[0].strip() if len(names) == 1 else None, date_order)

    def pairs(self) -> list[tuple[str, str]]:
        """Each field with its header."""
        given = (self.columns or {}).items()
        return [(name, h.strip()) for name, text in given for h in (text.split(",") if name == IGNORE else [text])]

    def check_used(self, elsewhere: Collection[tuple[str, str]] = ()) -> None:
        """Once every file is read, refuses a hint that fitted none of them, nor any of a history's `elsewhere`."""
        used = {*self.used, *elsewhere}
        unused = [pair for pair in self.pairs() if pair not in used]
        if (self.state and ("--state", self.state) not in used) or (unused and not self.offered):
            raise ForecastError(
                "conflicting_options",
                "--state and --column describe your files, and {option} fits none here.",
                remedy="To keep some races only, give --races and --only-listed.",
                option="--column" if unused else "--state",
            )
        for name, header in unused:
            if name not in (*self.offered, IGNORE):
                template, choices = "There is no field {field!r} to map.", sorted(self.offered)
                raise ForecastError(
                    "unknown_field", template, remedy="Choose from: {choices}.", field=name, choices=choices
                )
            template = "No file has the column {header!r} that is given for {name}."
            raise ForecastError("missing_columns", template, remedy="Check its spelling.", header=header, name=name)


NO_HINTS = Hints()
