"""The codes for parties. A margin is the Democratic side's share less the Republican side's."""

from functools import lru_cache

from forecast.elections.names import alike

PARTIES = ("DEM", "REP")
CAUCUSES = (*PARTIES, "OTHER")  # whom a seat may count for
SIGN = {"DEM": 1, "REP": -1}

# The same as they begin the names of columns, such as `dem_candidate`. `other` is the third candidate.
SIDES = ("dem", "rep")
ALL_SIDES = (*SIDES, "other")


_SPELLINGS = {
    **dict.fromkeys(("d", "dem", "dems", "democrat", "democrats", "democratic", "dfl"), "DEM"),
    **dict.fromkeys(("r", "rep", "reps", "republican", "republicans", "gop"), "REP"),
}


@lru_cache(maxsize=4096)
def party_code(letters: str) -> str:
    """From a party's name in lower case: DEM or REP, even if cut short or misspelt, and OTHER for any other."""
    word = letters.removesuffix("party")
    for spelling, code in _SPELLINGS.items():
        if len(word) < 3 or word[0] != spelling[0]:
            continue
        slip = len(spelling) > 5 and abs(len(word) - len(spelling)) <= 2 and alike(word, spelling)
        if slip or spelling.startswith(word) or sorted(word) == sorted(spelling):
            return code
    return _SPELLINGS.get(letters, "OTHER")
