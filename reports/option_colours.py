"""A colour for each option of a trend, which never contradicts its name or its party."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle

from forecast.elections.names import plain
from forecast.trends.field import REST

# Each shows on a light page and on a dark one. The first four are a Plot's names for colours that follow the theme.
DEM, REP, INK, GREY = "dem", "rep", "ink", "grey"
PURPLE, ORANGE, GREEN, PINK, TEAL, BROWN = "#8459cf", "#dd6f00", "#2f9440", "#d9509f", "#0097a7", "#96653c"
# For options with no colour of their own. Red and blue would suggest a party.
NEUTRAL = (PURPLE, ORANGE, TEAL, PINK, GREEN, BROWN, "#c4a800", INK, "#8fa3e8", "#93c04a", "#f09a8a", "#8e3a80")
PARTIES = {"DEM": DEM, "REP": REP}
WORDS = {
    REP: "red reds crimson scarlet rouge rot rojo rosso rood",
    DEM: "blue blues navy bleu blau azul blu blauw",
    GREEN: "green greens vert verts grune grunen gruene verde verdes verdi groen groenlinks",
    "#d1a800": "yellow gold jaune gelb amarillo giallo geel",
    "#d98c00": "amber",
    ORANGE: "orange naranja oranje",
    PURPLE: "purple violet mauve lilac indigo",
    "#8e3a80": "plum",
    PINK: "pink magenta",
    TEAL: "teal cyan turquoise",
    BROWN: "brown beige",
    INK: "black noir schwarz",
    "#8a909a": "grey gray silver white",
}
_NAMED = {word: colour for colour, words in WORDS.items() for word in words.split()}


def option_colours(options: Sequence[str], parties: Mapping[str, str]) -> dict[str, str]:
    """A party's colour comes first, so that a Democrat called Brown is blue. No colour is reused until all are."""
    colours = {REST: GREY}
    for option in options:
        named = [_NAMED[word] for word in re.findall(r"[a-z]+", plain(option)) if word in _NAMED]
        own = [colour for colour in (PARTIES.get(parties.get(option, "")), *named) if colour]
        if free := [colour for colour in own if colour not in colours.values()] or named:
            colours[option] = free[0]
    spare = cycle([colour for colour in NEUTRAL if colour not in colours.values()] or NEUTRAL)
    return {option: colours.get(option) or next(spare) for option in options}
