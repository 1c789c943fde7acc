"""What the monitor keeps during a run, and how it tells others."""

from dataclasses import dataclass
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.records import (
    Activity,
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    Scene,
    Situation,
    Subgoal,
    ValueLedger,
)
from ros_value_planner.values.ledger import Ledger
from ros_value_planner.values.rules import Values
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State

_SET_ASIDE_SECONDS = 600


@dataclass(frozen=True)
class Limits:
    reasoner_timeout: float
    grounder_timeout: float
    effect_timeout: float
    skill_timeout_factor: float
    skill_timeout_margin: float
    max_replans: int


class RunState:
    def __init__(
        self,
        bus: Bus,
        scenes: Latest[Scene],
        domain: Domain,
        values: Values,
        limits: Limits,
        ends_at: float,
    ) -> None:
        self.bus = bus
        self.scenes = scenes
        self.domain = domain
        self.limits = limits
        self._ends_at = ends_at
        self._ledger = Ledger(values)
        self._ledger_time = bus.now()
        self._set_aside_until: dict[Subgoal, float] = {}

    def belief(self) -> State:
        return self.scenes.message.state(self.domain)

    def situation(self) -> Situation:
        now = self.bus.now()
        self._ledger.pass_time(now - self._ledger_time)
        self._ledger_time = now
        self._set_aside_until = {s: end for s, end in self._set_aside_until.items() if end > now}
        tallies, set_aside = dict(self._ledger.tallies), tuple(self._set_aside_until)
        return Situation(self.scenes.message, tallies, set_aside, self._ends_at - now)

    def set_aside(self, subgoal: Subgoal) -> None:
        self._set_aside_until[subgoal] = self.bus.now() + _SET_ASIDE_SECONDS

    def credit(self, before: State, after: State) -> None:
        self._ledger.enter(before, after)
        self.publish_ledger()

    def publish_ledger(self) -> None:
        gains, tallies = dict(self._ledger.gains), dict(self._ledger.tallies)
        self.bus.publish(ports.LEDGER, ValueLedger(self.bus.now(), gains, tallies))

    def become(self, activity: Activity) -> None:
        self.bus.publish(ports.MONITOR_STATUS, MonitorStatus(self.bus.now(), activity))

    def emit(self, kind: EventKind, **fields: Any) -> None:
        self.bus.publish(ports.EVENTS, ExecutionEvent(self.bus.now(), kind, **fields))
