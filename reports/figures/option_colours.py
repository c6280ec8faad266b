"""A colour for each option of a trend, which never contradicts its name or its party."""

import re
from collections.abc import Mapping, Sequence
from itertools import cycle

from forecast.elections.names import plain
from forecast.trends.field import REST
from reports.figures.style import DEM, GREY, INK, REP

PURPLE, ORANGE, GREEN, PINK, TEAL, BROWN = "#5b3a9e", "#d06400", "#1c7c3a", "#c2408a", "#00808a", "#7a5230"
# For options with no colour of their own. Red and blue would suggest a party, and every line is labelled.
NEUTRAL = (PURPLE, ORANGE, TEAL, PINK, BROWN, GREEN)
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
