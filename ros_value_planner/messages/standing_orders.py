"""Messages about standing orders. Their times are local times, in the form of ISO 8601."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from ros_value_planner.world.requests.model import Constraint, OrderTerms, Subtask

ALL_ORDERS = "all"


class FiringOutcome(StrEnum):
    """How far a firing has got, or how it ended."""

    NONE = ""
    DUE = auto()
    WORKING = auto()
    KEPT = auto()
    NOT_KEPT = auto()
    MISSED = auto()

    @property
    def is_final(self) -> bool:
        return self not in (FiringOutcome.DUE, FiringOutcome.WORKING)


@dataclass(frozen=True)
class Firing:
    """One time at which a standing order was due, and what came of it."""

    due: str
    outcome: FiringOutcome
    detail: str = ""
    request_id: str = ""


@dataclass(frozen=True)
class StandingOrder:
    """One standing order. It is saved in the state file, so its fields must keep their names."""

    id: str
    text: str = ""
    speaker: str = ""
    terms: OrderTerms = field(default_factory=OrderTerms)
    subtasks: tuple[Subtask, ...] = ()
    # Their times are times of day.
    constraints: tuple[Constraint, ...] = ()
    says: str = ""
    is_active: bool = True
    next: str = ""
    # The latest firings, oldest first.
    firings: tuple[Firing, ...] = ()
    # The numbers of all firings with each outcome.
    kept: int = 0
    not_kept: int = 0
    missed: int = 0


@dataclass(frozen=True)
class Reminder:
    """Something that a person has asked to be told."""

    stamp: float
    order_id: str
    person: str
    text: str


@dataclass(frozen=True)
class StandingOrders:
    """All standing orders, and the reminders of the last hour."""

    stamp: float = 0.0
    orders: tuple[StandingOrder, ...] = ()
    reminders: tuple[Reminder, ...] = ()


@dataclass(frozen=True)
class OrdersReport:
    """The response of `list_orders`."""

    standing: StandingOrders


@dataclass(frozen=True)
class WithdrawOrder:
    """The request of `withdraw_order`. The id may be ALL_ORDERS."""

    id: str = ""
