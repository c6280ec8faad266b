"""Whether two spellings name the same candidate."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_SUFFIXES = {"jr", "sr", "ii", "iii", "iv", "md"}
_TITLES = _SUFFIXES | {"dr", "mr", "mrs", "ms", "lt", "sen", "senator", "rep", "gov", "governor"}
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
    """A name's last word, and the words before it."""

    given: tuple[str, ...]
    surname: str

    @property
    def family(self) -> tuple[str, ...]:
        """The words that may be a surname, or half of a double one: all but the first."""
        return (*self.given[1:], self.surname)

    @property
    def called(self) -> set[str]:
        """The first name, the second too where the first is a letter as in `J. French Hill`, and their formal forms."""
        goes_by_second = bool(self.given) and len(self.given[0]) == 1
        names = self.given[:2] if goes_by_second else self.given[:1]
        return {*names, *(NICKNAMES.get(name, name) for name in names)}


@lru_cache(maxsize=65536)
def parse_name(name: str) -> Name:
    """From `Ann Lee`, `Lee, Ann` or `Sen. Ann Lee Jr.`"""
    parts = re.sub("['’]", "", plain(name)).split(",")
    words = [word for word in re.findall(r"\w+", " ".join(reversed(parts))) if word not in _TITLES]
    return Name(tuple(words[:-1]), words[-1] if words else "")


def surname(name: str) -> str:
    return parse_name(name).surname


def listed(names: str) -> list[str]:
    """The names in a cell that has none, one, or several with semicolons between."""
    return [name.strip() for name in names.split(";") if name.strip()]


@lru_cache(maxsize=65536)
def same_person(a: str, b: str) -> bool:
    """True if the surnames agree and the given names, where both have one, could be the same person's.

    This tells apart the few candidates of one race. It is not strict enough for a whole state.
    """
    x, y = parse_name(a), parse_name(b)
    return _surnames_agree(x, y) and _given_names_may_agree(x, y)


def same_full_name(a: str, b: str) -> bool:
    """True if both have a given name, and those agree too, and not only in their initials."""
    x, y = parse_name(a), parse_name(b)
    shortened = any(p.startswith(q) or q.startswith(p) for p in x.called for q in y.called if min(len(p), len(q)) > 1)
    return _surnames_agree(x, y) and (shortened or _goes_by_middle_name(x, y))


@lru_cache(maxsize=65536)
def misspelt(a: str, b: str) -> bool:
    """True if a slip of the keys would make one of the other, as with `Bo Ruskin` and `Bo Rusikn`."""
    x, y = parse_name(a), parse_name(b)
    if not (x.given and y.given):
        return x.surname[:1] == y.surname[:1] and _alike(x.surname, y.surname)
    return any(_alike(p, q) for p in x.called for q in y.called) and _alike(x.surname, y.surname)


def may_be(a: str, b: str) -> bool:
    """True for the same person, even if misspelt."""
    return same_person(a, b) or misspelt(a, b)


def _alike(a: str, b: str) -> bool:
    return bool(a) and SequenceMatcher(None, min(a, b), max(a, b)).ratio() >= MISSPELLING


def _surnames_agree(x: Name, y: Name) -> bool:
    if not (x.surname and y.surname):
        return False
    return x.surname in y.family or y.surname in x.family or _undoubled(x.surname) == _undoubled(y.surname)


@lru_cache(maxsize=65536)
def _undoubled(word: str) -> str:
    """Typists often double a letter, or fail to."""
    return re.sub(r"(\D)\1", r"\1", word)


def _given_names_may_agree(x: Name, y: Name) -> bool:
    if not (x.given and y.given):
        return True
    initials = {name[0] for name in x.called} & {name[0] for name in y.called}
    return bool(initials) or _goes_by_middle_name(x, y)


def _goes_by_middle_name(x: Name, y: Name) -> bool:
    return bool(x.given and y.given) and (x.given[0] in (*y.given, y.surname) or y.given[0] in (*x.given, x.surname))
