"""The lookahead, which predicts what an order of subgoals would gain and how long it would take.

The wants become *tasks* (`tasks.py`). One task done from one state is a *leg* (`legs.py`), which is
priced by the value rules (`compiled_values.py`). The `Projector` adds up the legs of an order, and
`search.py` looks for the best order. States are integers with one bit for each fact, because a
decision scores thousands of orders.
"""
