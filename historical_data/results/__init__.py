"""The archive's results. Each source's adapter gives ballot lines, which are tallied as a user's are."""

from historical_data.results.contests import Contests, read_contests

__all__ = ["Contests", "read_contests"]
