"""What each side has raised, from the FEC's files: the one path for a user's and the archive's."""

from forecast.readers.fundraising.totals import Fundraising, read_fundraising

__all__ = ["Fundraising", "read_fundraising"]
