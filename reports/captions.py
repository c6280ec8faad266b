"""The title and caption of each chart of an office, on the page and in a file of its own."""

from forecast.elections.offices import Office
from forecast.results.chambers import Chamber
from forecast.results.prediction import Forecast
from reports.layouts import CLASS_KEY, fits_the_map, mapped_races, seat_grid

TOGETHER = ("Who controls what", "The chance of each outcome that has one of 0.5% or more.")


def captions(forecast: Forecast, office: Office, chamber: Chamber) -> dict[str, tuple[str, str]]:
    races, needed = mapped_races(forecast, chamber.office), chamber.needed.get("DEM")
    prize = "the election" if office.electoral_college else "control"
    star = " A star marks a special election." * bool(races["race_id"].str.endswith("special").any())
    if office.electoral_college:
        the_map = ("The electoral map", f"Each state with its electoral votes. {CLASS_KEY}")
    elif fits_the_map(races):
        the_map = ("The favourite in each state", f"The favourite’s party and chance, in percent. {CLASS_KEY}{star}")
    else:
        the_map = ("Every seat", f"Each square is a district, with its number. {CLASS_KEY}")
    line = f" The line marks the {needed} that give control." * bool(seat_grid(len(races), chamber).majority)

    held = f", with their {chamber.holdovers.dem} seats that are not up" if chamber.holdovers.dem else ""
    held += f", and their share of the {chamber.undecided_seats} with no known holder" * bool(chamber.undecided)
    colours = f" Colour shows who then wins {prize}, and grey is neither." if needed else ""
    colours += " An even split goes to the party of the next vice-president." * chamber.open_tie
    return {
        "map": the_map,
        "ranked": ("Every seat", f"From safest Democratic to safest Republican.{line} {CLASS_KEY}"),
        "path": (
            f"The path to {needed}",
            "The states from safest Democratic to safest Republican. "
            "A party’s total is its electoral votes if it wins that state and all that are safer for it.",
        ),
        "seats": (
            f"How many {office.unit} Democrats {'hold' if held else 'win'}",
            f"The chance of each total{held}.{colours}",
        ),
        "odds": (
            "How the odds moved",
            f"Each party’s chance of winning {prize}, from the polls that were public on each date"
            + (", before any result was known or given." if forecast.conditional else "."),
        ),
        "tipping": ("Tipping points", f"The chance that each race is the one that decides {prize}."),
    }
