"""From a user's files to an election."""
