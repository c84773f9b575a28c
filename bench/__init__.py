"""Benchmarks of the `marquetry` command. Run them with `scripts/bench`."""
