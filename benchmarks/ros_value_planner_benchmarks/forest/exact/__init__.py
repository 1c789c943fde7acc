"""The exact solver, which decides whether a request can be met.

Facts are bits of an integer. A goal can be met in several *ways*. A way is split into *parts*, one
for each object. A *case* is a choice of one way for each goal. A *witness* is a schedule that
passes the checker. A *ban* is a period in which some facts must be false.
"""
