"""Reading and screening polls: the one path for a user's files and for the archive's."""

from forecast.readers.polls.ledger import summarise
from forecast.readers.polls.screening import Screened, screen
from forecast.readers.polls.sheet import Sheet, read_polls

__all__ = ["Screened", "Sheet", "read_polls", "screen", "summarise"]
