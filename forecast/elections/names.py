"""Whether two spellings name the same candidate."""

import re
import unicodedata
from functools import lru_cache

_SUFFIXES = {"jr", "sr", "ii", "iii", "iv", "md"}
_TITLES = _SUFFIXES | {"dr", "mr", "mrs", "ms", "lt", "sen", "senator", "rep", "gov", "governor"}
# Only the nicknames that change the initial: the others match by it.
_FORMAL = {
    **dict.fromkeys(("bob", "bobby", "beto"), "robert"),
    **dict.fromkeys(("bill", "billy"), "william"),
    **dict.fromkeys(("liz", "lizzie", "beth", "betsy", "betty", "libby"), "elizabeth"),
    **dict.fromkeys(("ted", "ned"), "edward"),
    **{"dick": "richard", "tony": "anthony", "peggy": "margaret", "drew": "andrew", "becca": "rebecca"},
    **{"gene": "eugene", "sandy": "alexander", "jeff": "geoffrey", "trish": "patricia", "nan": "ann"},
}


def plain(text: str) -> str:
    """Lower case, without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


@lru_cache(maxsize=65536)
def _words(name: str) -> tuple[str, ...]:
    """Given names first, whether the name is written `Ann Lee` or `Lee, Ann`."""
    parts = [re.findall(r"\w+", re.sub("['’]", "", part)) for part in plain(name).split(",")]
    return tuple(word for part in reversed(parts) for word in part if word not in _TITLES)


def surname(name: str) -> str:
    return "".join(_words(name)[-1:])


def same_person(a: str, b: str) -> bool:
    """True if the surnames agree and the given names, where both have one, could be the same person's.

    This tells apart the few candidates of one state. It is not strict enough for a whole country.
    """
    x, y = _words(a), _words(b)
    if not x or not y or not (x[-1] in y[len(y) > 1 :] or y[-1] in x[len(x) > 1 :] or _slip(x[-1], y[-1])):
        return False
    return len(x) == 1 or len(y) == 1 or x[0] in y or y[0] in x or bool(_initials(x) & _initials(y))


def _slip(a: str, b: str) -> bool:
    """Whether two surnames differ only by doubled letters, as a typist's often do."""
    return re.sub(r"(\D)\1", r"\1", a) == re.sub(r"(\D)\1", r"\1", b)


def _initials(words: tuple[str, ...]) -> set[str]:
    """Those of the first name, and of a second where the first is only a letter, as in `J. French Hill`."""
    given = words[:-1][: 2 if len(words[0]) == 1 else 1]
    return {spelling[0] for word in given for spelling in (word, _FORMAL.get(word, word))}
