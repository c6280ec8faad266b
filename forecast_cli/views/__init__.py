"""What each command shows in a terminal: a digest, or with --format its whole main table."""
