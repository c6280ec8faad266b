"""Whether two spellings name the same candidate, in a poll, a count or a filing."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_TITLES = {
    *("jr", "sr", "ii", "iii", "iv", "md", "phd", "esq"),
    *("dr", "mr", "mrs", "ms", "lt", "hon", "rev", "sen", "senator", "rep", "gov", "governor"),
}
# Model-labelled. Only the nicknames that are not the start of their formal name, as Chris is of Christopher.
NICKNAMES = {
    nickname: formal
    for formal, nicknames in {
        "alexander": "sandy",
        "andrew": "andy drew",
        "ann": "nan",
        "anthony": "tony",
        "charles": "charlie chuck",
        "david": "dave",
        "deborah": "debbie",
        "edward": "ted ned",
        "elizabeth": "liz lizzie beth betsy betty libby",
        "eugene": "gene",
        "geoffrey": "jeff",
        "james": "jim jimmy",
        "john": "jack",
        "joseph": "joe",
        "katherine": "kate katie kathy",
        "margaret": "peggy maggie",
        "michael": "mike",
        "nicholas": "nick",
        "patricia": "trish patty",
        "rebecca": "becca",
        "richard": "dick rick",
        "robert": "bob bobby beto",
        "stephen": "steve",
        "thomas": "tom tommy",
        "william": "bill billy",
    }.items()
    for nickname in nicknames.split()
}
# The likeness, from 0 to 1, of a word and its misspelling: one wrong letter in four.
MISSPELLING = 0.75


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


class Name(NamedTuple):
    """A name's words, in lower case and without titles."""

    given: tuple[str, ...]
    family: tuple[str, ...]

    @property
    def words(self) -> tuple[str, ...]:
        return self.given + self.family

    @property
    def surname(self) -> str:
        return self.family[-1] if self.family else ""

    @property
    def called(self) -> set[str]:
        """The first name, the second too where the first is a letter as in `J. French Hill`, and their formal forms."""
        goes_by_second = bool(self.given) and len(self.given[0]) == 1
        return _with_formal(self.given[:2] if goes_by_second else self.given[:1])


@lru_cache(maxsize=8192)
def parse_name(name: str) -> Name:
    """From `Ann Lee`, `Sen. Ann Lee Jr.` or `LEE, ANN MARIE "ANNIE" MS.`

    The family name is what comes before a comma, or else the last word and whatever is hyphenated to it.
    """
    parts = [words for part in re.sub("['’`]", "", plain(name)).split(",") if (words := _words(part))]
    if not parts:
        return Name((), ())
    first, *rest = parts
    given, family = ([word for part in rest for word in part], first) if rest else (first[:-1], first[-1:])
    return Name(_unhyphenated(given), _unhyphenated(family))


def surname(name: str) -> str:
    return parse_name(name).surname


def listed(names: str) -> list[str]:
    """The names in a cell that has none, one, or several with semicolons between."""
    return [name.strip() for name in names.split(";") if name.strip()]


@lru_cache(maxsize=8192)
def same_person(a: str, b: str) -> bool:
    """True if the surnames agree and the given names, where both have one, could be the same person's.

    This tells apart the few candidates of one race. It is not strict enough for a whole state.
    """
    return same_surname(a, b) and same_initial(a, b)


def same_full_name(a: str, b: str) -> bool:
    """True if both have a given name, and those agree too, and not only in their initials."""
    return same_surname(a, b) and same_given_name(a, b)


@lru_cache(maxsize=8192)
def misspelt(a: str, b: str) -> bool:
    """True if a slip of the keys would make one of the other, as with `Bo Ruskin` and `Bo Rusikn`."""
    x, y = parse_name(a), parse_name(b)
    if not (x.given and y.given):
        return x.surname[:1] == y.surname[:1] and similar_surname(a, b)
    return any(alike(p, q) for p in x.called for q in y.called) and similar_surname(a, b)


def may_be(a: str, b: str) -> bool:
    """True for the same person, even if misspelt."""
    return same_person(a, b) or misspelt(a, b)


def same_surname(a: str, b: str) -> bool:
    """Either may have a part that the other lacks, or run two together, as `Van Drew` and `VANDREW` do."""
    return not _surname_forms(a).isdisjoint(_surname_forms(b)) and (_has_surname_of(a, b) or _has_surname_of(b, a))


def similar_surname(a: str, b: str) -> bool:
    return any(alike(p, q) for p in parse_name(a).family for q in parse_name(b).family)


def same_given_name(a: str, b: str) -> bool:
    """One's first name is among the other's names: whole, cut short as in `Chris`, or as a nickname."""
    x, y = parse_name(a), parse_name(b)
    return bool(x.given and y.given) and ("".join(x.given) == "".join(y.given) or _goes_by(x, y) or _goes_by(y, x))


def same_initial(a: str, b: str) -> bool:
    """The given names agree, or at least begin alike, as `Hank` and `Henry` do. A bare surname fits any."""
    ours, theirs = ({word[0] for word in parse_name(name).called} for name in (a, b))
    return not (ours and theirs) or bool(ours & theirs) or same_given_name(a, b)


@lru_cache(maxsize=8192)
def _surname_forms(name: str) -> frozenset[str]:
    """All that may stand for the surname. Most pairs of names share none, and need no closer look."""
    parsed = parse_name(name)
    after_first = parsed.given[1:] + parsed.family
    run_together = ("".join(words) for words in (parsed.family, after_first[-2:], after_first[-3:]))
    return frozenset(map(_undoubled, (parsed.surname, *after_first, *run_together)))


def _has_surname_of(a: str, b: str) -> bool:
    """A middle name may be a former surname, if the first names agree too."""
    x, y = parse_name(a), parse_name(b)
    if not (x.family and y.family):
        return False
    after_first = x.given[1:] + x.family
    run_together = "".join(y.family) in ("".join(after_first[-2:]), "".join(after_first[-3:]))
    if y.surname in x.family or run_together or _undoubled(x.surname) == _undoubled(y.surname):
        return True
    return y.surname in after_first and (not y.given or _cut_short(x.called, y.called))


def _goes_by(x: Name, y: Name) -> bool:
    """The first word of `x` may also be half of a double surname, as in `Wasserman Schultz`."""
    return x.given[0] in y.words[:-1] or _cut_short(x.called, _with_formal(y.given))


def _cut_short(ours: set[str], theirs: set[str]) -> bool:
    """Whether a word of one begins with a word of the other that is more than an initial."""
    return any(p.startswith(q) or q.startswith(p) for p in ours for q in theirs if min(len(p), len(q)) > 1)


def _with_formal(names: tuple[str, ...]) -> set[str]:
    return {*names, *(NICKNAMES.get(name, name) for name in names)}


def alike(a: str, b: str) -> bool:
    """Whether one word could be a misspelling of the other."""
    return SequenceMatcher(None, min(a, b), max(a, b)).ratio() >= MISSPELLING


@lru_cache(maxsize=8192)
def _undoubled(word: str) -> str:
    """Typists often double a letter, or fail to."""
    return re.sub(r"(\D)\1", r"\1", word)


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+(?:-\w+)*", text) if word not in _TITLES]


def _unhyphenated(words: list[str]) -> tuple[str, ...]:
    return tuple(piece for word in words for piece in word.split("-"))
