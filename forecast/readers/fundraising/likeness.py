"""How alike a nominee's name is to a filer's, which the FEC writes `SURNAME, GIVEN MIDDLE "NICKNAME" TITLE`."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from forecast.elections.names import plain, same_person

_TITLES = {"jr", "sr", "ii", "iii", "iv", "md", "dr", "mr", "mrs", "ms", "hon", "phd", "esq", "sen", "rep", "rev"}
# Surnames with this share of their letters in common may be one, misspelt.
NEARLY = 0.8


class Name(NamedTuple):
    given: tuple[str, ...]
    family: tuple[str, ...]


@lru_cache(maxsize=65536)
def split_name(text: str) -> Name:
    """Without a comma, the surname is the last word and whatever is hyphenated to it."""
    parts = [words for part in re.sub(r"['’`]", "", plain(text)).split(",") if (words := _words(part))]
    if len(parts) > 1:
        family, given = parts[0], [word for part in parts[1:] for word in part]
    else:
        family, given = (parts[0][-1:], parts[0][:-1]) if parts else ([], [])
    return Name(*(tuple(piece for word in words for piece in word.split("-")) for words in (given, family)))


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+(?:-\w+)*", text) if word not in _TITLES]


def same_surname(a: Name, b: Name) -> bool:
    """Either may have a part that the other lacks, or run two together, as `Van Drew` and `VANDREW` do."""
    return _has_surname(a, b) or _has_surname(b, a)


def reversed_name(a: Name, b: Name) -> bool:
    """Some file with the surname in the given name's place."""
    return bool(a.given) and a.family == b.given and same_initial(a, Name(b.family, b.given))


def _has_surname(a: Name, b: Name) -> bool:
    """A middle name may be a former surname, but only where the given names agree too."""
    words = a.given[1:] + a.family
    run_together = "".join(b.family) in ("".join(words[-2:]), "".join(words[-3:]))
    return any(word in a.family or run_together or (word in words and same_given_name(a, b)) for word in b.family[-1:])


def similar_surname(a: Name, b: Name) -> bool:
    return any(SequenceMatcher(None, x, y).ratio() >= NEARLY for x in a.family for y in b.family)


def same_given_name(a: Name, b: Name) -> bool:
    """One's first name is among the other's given names, whole or cut short as in `Chris`."""
    ours, theirs = ([word for word in name.given if len(word) > 1] for name in (a, b))
    pairs = [(x, y) for first, other in ((ours, theirs), (theirs, ours)) for x in first[:1] for y in other]
    return "".join(a.given) == "".join(b.given) or any(x.startswith(y) or y.startswith(x) for x, y in pairs)


def same_initial(a: Name, b: Name) -> bool:
    """The first name could stand for one of the other's, as `Bob` does for `Robert`. A bare surname fits any."""
    return not a.given or any(same_person(f"{a.given[0]} lee", f"{word} lee") for word in b.given if len(word) > 1)
