"""Which rated pollster a name stands for. A name that is merely similar stands for none."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from forecast.elections.names import plain

# Words that may be left off the end of a rated name: `Quinnipiac` is `Quinnipiac University`.
_DISPENSABLE = set(
    """university college reports group research polling poll polls inc llc associates and strategy strategies
    insights analytics marketing communications survey center for public opinion institute policy law school
    lab civic leadership wason news""".split()  # noqa: SIM905
)
# Words that may be added to it.
_ADDED = re.compile(r"( (poll|polls|polling|tracking|tracker|survey|inc|llc))+$")

# Other names by which newspapers and aggregators know a rated pollster, or that it took later.
ALIASES = {
    "ABC News/The Washington Post": "ABC/Post, ABC News/Wash Post, ABC/Washington Post, Washington Post/ABC News",
    "American Research Group": "ARG",
    "AtlasIntel": "Atlas Intel",
    "Beacon Research/Shaw & Co. Research": "Fox, Fox News, Beacon Research/Shaw & Company Research",
    "CNN": "CNN/ORC, CNN/ORC International, CNN/Opinion Research, CNN/Opinion Research Corp.",
    "Cygnal": "Cygnal Political",
    "Emerson College": "Emerson College Polling Society",
    "Florida Atlantic University": "Florida Atlantic University Business and Economics Polling Initiative",
    "Franklin & Marshall College": "F&M, Franklin & Marshall College Center for Opinion Research",
    "Gravis Marketing/Kaplan Strategies": "Gravis, Gravis Marketing, Kaplan Strategies",
    "Harris Insights & Analytics": "HarrisX, Harris Poll",
    "Hart Research Associates/Public Opinion Strategies": "NBC/WSJ, NBC News/Wall St. Jrnl, "
    "NBC News/Wall Street Journal",
    "Marist College": "Marist, McClatchy-Marist, Marist University",
    "Mason-Dixon Polling & Strategy": "Mason-Dixon Polling & Research",
    "Monmouth University": "Monmouth, Monmouth University Polling Institute",
    "Montana State University Billings Mountain States Poll": "Montana State University Billings",
    "Muhlenberg College": "Muhlenberg College Institute of Public Opinion",
    "Meredith College": "Meredith College Department of History Political Science and International Studies",
    "Marquette University Law School": "Marquette, Marquette University, Marquette Law School",
    "Public Policy Institute of California": "PPIC",
    "Public Policy Polling": "PPP",
    "Saint Anselm College Survey Center": "St. Anselm",
    "Selzer & Co.": "Selzer, Des Moines Register",
    "Stockton University": "Stockton University William J. Hughes Center for Public Policy",
    "SurveyMonkey": "NBC News/SM",
    "The New York Times/Siena College": "NY Times/Siena, NYT/Siena, New York Times/Siena, Times/Siena, "
    "New York Times/Siena University, Siena/NYT, Siena College/New York Times, NYT/Siena College, "
    "Siena Research Institute/New York Times, New York Times/Philadelphia Inquirer/Siena University",
    "Siena College": "Siena University, Siena College Research Institute",
    "TIPP Insights": "IBD/TIPP",
    "University of Houston Center for Public Policy": "University of Houston Hobby School of Public Affairs",
    "University of Massachusetts Lowell Center for Public Opinion": "UMass Lowell",
    "University of New Hampshire Survey Center": "UNH",
    "University of Southern California Dornsife Center for Economic and Social Research": "LA Times/USC, USC Dornsife",
    "We Ask America": "WeAskAmerica",
}
# Publishers that commission polls: beside a pollster's name, they do not make a new firm.
_PUBLISHER = re.compile(
    r"(abc|cbs|nbc|msnbc|cnbc|cnn|fox|npr|pbs|yahoo)( news)?( \d+)?|[kw][a-z]{3}( tv)?|reuters|economist|usa today|"
    r"hill|politico|bloomberg|mcclatchy|telemundo|daily kos|nyt|wsj|nexstar|newsnation|oann|lvrj|boston globe"
)


@lru_cache(maxsize=65536)
def key(name: str) -> str:
    """A name without case, accents, punctuation, a sponsor's mark, or words such as `Tracking`."""
    text = re.sub(r"\(.*?\)", " ", plain(name)).replace("&", " and ")
    parts = (_ADDED.sub("", " ".join(re.findall(r"\w+", part)).removeprefix("the ")) for part in text.split("/"))
    return "/".join(part for part in parts if part) or plain(name)


def match_pollsters(names: Iterable[str], rated: Iterable[str]) -> dict[str, str]:
    """For each name, the rated pollster that it stands for, or an empty string."""
    rated = set(rated)
    exact, shortened = defaultdict(set), defaultdict(set)
    for firm in rated:
        exact[key(firm)].add(firm)
        words = key(firm).split()
        while len(words) > 1 and words.pop() in _DISPENSABLE:
            shortened[" ".join(words)].add(firm)
    aliases = {key(alias): {firm} for firm, known in ALIASES.items() if firm in rated for alias in known.split(", ")}

    def only(spelling: str) -> str:
        found = aliases.get(spelling) or exact.get(spelling) or shortened.get(spelling, set())
        return next(iter(found)) if len(found) == 1 else ""

    def match(name: str) -> str:
        firms = "/".join(part for part in key(name).split("/") if not _PUBLISHER.fullmatch(part))
        return name if name in rated else only(key(name)) or only(firms)

    return {name: match(name) for name in set(names)}


def firms(names: Iterable[str], rated: Iterable[str]) -> dict[str, str]:
    """One spelling for each firm: the rated name, the usual one for an alias, or the first in the alphabet."""
    matches = match_pollsters(names, rated)
    spelling = {key(name): name for name in sorted(matches, reverse=True)}
    spelling |= {key(alias): firm for firm, known in ALIASES.items() for alias in known.split(", ")}
    return {name: match or spelling[key(name)] for name, match in matches.items()}
