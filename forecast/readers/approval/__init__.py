"""The president's net approval, week by week: the readings that the package ships, with a user's polls added."""

from forecast.readers.approval.covariates import Approval, approval_covariates
from forecast.readers.approval.polls import read_approval_polls
from forecast.readers.approval.readings import SHIPPED, for_election, weekly_approval

__all__ = ["SHIPPED", "Approval", "approval_covariates", "for_election", "read_approval_polls", "weekly_approval"]
