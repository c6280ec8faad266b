"""`Y = θ + h + d + b + ε`, one file for each term, under the names that model files use."""

from forecast.components.day_effect import DayEffect
from forecast.components.fundamentals import Fundamentals
from forecast.components.general_bias import GeneralBias
from forecast.components.house_effect import HouseEffect
from forecast.components.sampling import Sampling
from forecast.terms import Component

COMPONENTS: dict[str, type[Component]] = {
    "sampling": Sampling,
    "house_effect": HouseEffect,
    "day_effect": DayEffect,
    "general_bias": GeneralBias,
    "fundamentals": Fundamentals,
}
