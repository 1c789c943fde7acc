"""Messages about standing orders."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StandingOrders:
    """All standing orders."""

    stamp: float = 0.0
