"""Timings, each a ratio from one run. `python -m benchmarks.NAME` runs one module."""
