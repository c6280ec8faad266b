"""Reading and screening polls: the one path for a user's files and for the archive's."""

from forecast.polls.ledger import summarise
from forecast.polls.screening import Screened, screen
from forecast.polls.sheet import Sheet, read_polls

__all__ = ["Screened", "Sheet", "read_polls", "screen", "summarise"]
