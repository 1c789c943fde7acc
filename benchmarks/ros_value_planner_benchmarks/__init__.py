"""The benchmarks that `value-planner bench` runs. A robot does not need this package.

Each benchmark has a folder. Its module `benchmark` has a function `run`, which chooses the
episodes, runs them and returns the report. `runner` has the table of all benchmarks.

An *episode* is one run on one item or seed, and its result is a *row* of JSON. An *arm* is one
of the methods or settings that are compared. A *figure* is a number computed from the rows.
"""
