"""What each side has raised, from the FEC's files: the one path for a user's and the archive's."""
