"""How an engine's process says what it found. Our workers use Fast Downward's codes."""

from enum import IntEnum


class EngineExit(IntEnum):
    SOLVED = 0
    UNSOLVABLE_AT_A_GLANCE = 10
    UNSOLVABLE = 11
    GAVE_UP = 12
    OUT_OF_MEMORY = 22
    OUT_OF_TIME = 23
    UNSUPPORTED = 34
