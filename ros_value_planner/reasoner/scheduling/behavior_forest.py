"""Behavior Forest (arXiv 2604.21354): a tree for each subtask, and a coordinator.

Each tree proposes and ranks subplans by its own constraints alone. The coordinator checks the joint
plan, and sends demands to the trees in conflict until it holds. Nothing here knows any domain.
"""

from typing import TypeVar

# A subplan. People are shown its `str`.
P = TypeVar("P")
