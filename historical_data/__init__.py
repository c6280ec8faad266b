"""Public sources, turned into one tidy `Election` per cycle."""
