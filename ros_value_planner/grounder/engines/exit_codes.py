"""The exit codes of the engines' processes.

The workers import this module and not `process`, whose imports would delay each engine's start.
"""

from enum import IntEnum


class EngineExit(IntEnum):
    """The result of an engine. The numbers are Fast Downward's, and our workers use them too."""

    SOLVED = 0
    UNSOLVABLE_BEFORE_SEARCH = 10
    UNSOLVABLE = 11
    GAVE_UP = 12
    OUT_OF_MEMORY = 22
    OUT_OF_TIME = 23
    UNSUPPORTED = 34
