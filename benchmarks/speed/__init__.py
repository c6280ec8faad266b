"""The measurements behind docs/speed.md: `python -m benchmarks.speed`."""
