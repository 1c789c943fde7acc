"""What the monitor keeps during a run, and how it tells others."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.records import (
    Activity,
    Appraisal,
    Decision,
    EventKind,
    ExecutionEvent,
    MonitorStatus,
    Scene,
    Situation,
    Subgoal,
    ValueLedger,
    assuming,
)
from ros_value_planner.values.house_rules import HOUSE_RULE, HouseRules, breach_in
from ros_value_planner.values.ledger import Ledger
from ros_value_planner.values.rules import Values
from ros_value_planner.world.facts import Step
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State

_SET_ASIDE_SECONDS = 600
_MEND_AGAIN_SECONDS = 30


@dataclass(frozen=True)
class Limits:
    reasoner_timeout: float
    grounder_timeout: float
    effect_timeout: float
    skill_timeout_factor: float
    skill_timeout_margin: float
    max_replans: int
    max_adjustments: int


class RunState:
    def __init__(
        self,
        bus: Bus,
        scenes: Latest[Scene],
        domain: Domain,
        values: Values,
        house_rules: HouseRules,
        limits: Limits,
        ends_at: float,
        time_of_day: Callable[[], float],
    ) -> None:
        self.bus = bus
        self.scenes = scenes
        self.domain = domain
        self.limits = limits
        self.time_of_day = time_of_day
        self._house_rules = house_rules
        self._ends_at = ends_at
        self._course: tuple[Subgoal, ...] = ()
        self._appraisals: tuple[Appraisal, ...] = ()
        self._ledger_state = self.belief()
        self._ledger = Ledger(values)
        self._ledger_time = bus.now()
        self._set_aside_until: dict[Subgoal, float] = {}

    def belief(self) -> State:
        """With the appraisals of the last decision taken as true."""
        return assuming(self.scenes.message.state(self.domain), self._appraisals)

    def situation(self) -> Situation:
        now = self.bus.now()
        self.pass_time()
        self._set_aside_until = {s: end for s, end in self._set_aside_until.items() if end > now}
        tallies, set_aside = dict(self._ledger.tallies), tuple(self._set_aside_until)
        left = self._ends_at - now
        return Situation(
            self.scenes.message, tallies, set_aside, left, self.time_of_day(), self._course
        )

    def adopt(self, decision: Decision) -> None:
        self._course, self._appraisals = decision.agenda[1:], decision.appraisals
        for option in decision.options:
            if option.unreachable:
                self.set_aside(option.subgoal)

    def breach_in(self, steps: Sequence[Step], belief: State) -> str | None:
        try:
            return breach_in(self._house_rules.bans(belief), steps, belief, self.time_of_day())
        except InputError as error:
            return f"a house rule cannot be read: {error}"

    def pass_time(self) -> None:
        now = self.bus.now()
        self._ledger.pass_time(now - self._ledger_time, self._ledger_state)
        self._ledger_time, self._ledger_state = now, self.belief()

    def set_aside(self, subgoal: Subgoal) -> None:
        seconds = _MEND_AGAIN_SECONDS if subgoal.rule == HOUSE_RULE else _SET_ASIDE_SECONDS
        self._set_aside_until[subgoal] = self.bus.now() + seconds

    def seconds_until_retry(self) -> float:
        return min(self._set_aside_until.values(), default=math.inf) - self.bus.now()

    def credit(self, before: State, after: State) -> None:
        self.pass_time()
        self._ledger.enter(before, after)
        self.publish_ledger()

    def publish_ledger(self) -> None:
        amounts = map(dict, (self._ledger.gains, self._ledger.losses, self._ledger.tallies))
        self.bus.publish(ports.LEDGER, ValueLedger(self.bus.now(), *amounts))

    def become(self, activity: Activity) -> None:
        self.bus.publish(ports.MONITOR_STATUS, MonitorStatus(self.bus.now(), activity))

    def emit(self, kind: EventKind, **fields: Any) -> None:
        self.bus.publish(ports.EVENTS, ExecutionEvent(self.bus.now(), kind, **fields))
