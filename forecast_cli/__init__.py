"""The `forecast` command."""
