"""Benchmarks on public data. The rest of the package does not depend on them."""
