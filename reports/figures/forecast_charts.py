"""Which figures a forecast has, and the words above each."""

from forecast.results.prediction import Forecast
from reports.figures import chambers
from reports.figures.style import Chart


def forecast_charts(forecast: Forecast) -> dict[str, Chart]:
    return {
        f"{office}-seats": Chart(chambers.seat_histogram(forecast, office), forecast.snapshot.offices[office].label)
        for office in forecast.chambers["office"]
    }
