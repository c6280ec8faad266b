"""`Y = θ + h + d + b + ε` in five files, then its refinements, by the names that model files use."""

from forecast.components.attention import Attention
from forecast.components.candidates import Candidates
from forecast.components.covariate import Covariate
from forecast.components.day_effect import DayEffect
from forecast.components.fundamentals import Fundamentals
from forecast.components.fundraising import Fundraising
from forecast.components.general_bias import GeneralBias
from forecast.components.house_effect import HouseEffect
from forecast.components.president import President
from forecast.components.ratings import Ratings
from forecast.components.sampling import Sampling
from forecast.components.shared_errors import SharedErrors
from forecast.components.terms import Component
from forecast.components.understatement import Understatement

COMPONENTS: dict[str, type[Component]] = {
    "sampling": Sampling,
    "house_effect": HouseEffect,
    "day_effect": DayEffect,
    "general_bias": GeneralBias,
    "fundamentals": Fundamentals,
    "candidates": Candidates,
    "attention": Attention,
    "understatement": Understatement,
    "fundraising": Fundraising,
    "president": President,
    "shared_errors": SharedErrors,
    "ratings": Ratings,
    "covariate": Covariate,
}
