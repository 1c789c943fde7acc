"""What the monitor keeps during a run, and how it tells others."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import (
    Appraisal,
    Decision,
    LeftRunning,
    Situation,
    assuming,
)
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, ValueLedger
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.memory import RecallRequest, Whereabouts, guessing
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.peers import Peers
from ros_value_planner.monitor.questions import Person
from ros_value_planner.monitor.recovery.failure_memory import Lessons
from ros_value_planner.monitor.requests.constraints import Restraints
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.monitor.safety.inspection import Inspection
from ros_value_planner.monitor.safety.switches import Switches
from ros_value_planner.monitor.state import Account
from ros_value_planner.monitor.status import StatusBoard
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import LOOP, Subgoal
from ros_value_planner.world.values.house_rules import HOUSE_RULE, Ban, Restriction, bans_of
from ros_value_planner.world.values.ledger import Ledger

_SET_ASIDE_SECONDS = 600
_MEND_AGAIN_SECONDS = 30


class RunState:
    def __init__(
        self,
        bus: Bus,
        scenes: LatestScene,
        capabilities: Latest[Capabilities],
        config: MonitorConfig,
        board: StatusBoard,
        controls: Controls,
        trials: tuple[Trial, ...],
        ends_at: float,
        clock: Callable[[], float],
        docket: RequestStore,
    ) -> None:
        self.bus = bus
        self.scenes = scenes
        self._capabilities = capabilities
        self.personas = Latest(bus, ports.PERSONA)
        self.config = config
        self.domain, self.parameters = config.domain, config.parameters
        self.board = board
        self.controls = controls
        self.peers = Peers(bus, scenes, self.parameters, board, controls)
        self.person = Person(bus, board, self.emit)
        self.lessons = Lessons(bus, config.error_matrix, trials)
        # Seconds since the midnight before the run began.
        self.clock = clock
        self.docket = docket
        self._restraints = config.request_settings and Restraints(docket, config.request_settings)
        self.on_event: Callable[[ExecutionEvent, GoalOrigin | None], None] = lambda *_: None
        self.switches = Switches(config.safety_rules)
        self.inspection = Inspection(config.safety_rules, config.sight, config.spots)
        # The facts that the latest step was to change.
        self.last_changes: frozenset[Fact] = frozenset()
        # The remedies of hazards that the monitor has failed to end, and will try again by itself.
        self.given_up_hazards: tuple[Subgoal, ...] = ()
        # Writes the run's progress down.
        self.save: Callable[[], None] = lambda: None
        is_interleaved = self.parameters.interleaves and not self.domain.is_temporal
        self.waits = config.waits if is_interleaved else ()
        self.left_running: Callable[[], tuple[LeftRunning, ...]] = tuple
        # The last decision's subgoal and its outcome, for the memory; and where things may be.
        self.last_step = RecallRequest(keep=True)
        self.late_steps: list[RecallRequest] = []
        self._guesses: tuple[Whereabouts, ...] = ()
        self._ends_at = ends_at
        self._course: tuple[Subgoal, ...] = ()
        self._appraisals: tuple[Appraisal, ...] = ()
        self._believed: tuple[Scene, State] | None = None
        self._ledger_state = self.belief()
        self._ledger = Ledger(config.values)
        self._ledger_time = bus.now()
        self._set_aside_until: dict[Subgoal, float] = {}
        scenes.listen(self._on_scene)

    def _on_scene(self, _: Scene) -> None:
        self.switches.observe(self.belief(), self.bus.now())
        self.inspection.observe(self.belief())

    def note_step(self, changes: Sequence[Literal], subgoal: Subgoal) -> None:
        """Record what a step that is about to be sent should change."""
        self.last_changes = frozenset(literal.fact for literal in changes)
        self.switches.note_step(changes, subgoal.goal, self.belief(), self.bus.now())
        self.docket.note_changes(subgoal, changes)

    def seconds_left(self) -> float:
        return self._ends_at - self.bus.now()

    def time_of_day(self) -> float:
        return self.clock() % DAY

    def belief(self) -> State:
        """With the appraisals of the last decision taken as true."""
        scene = self.scenes.message
        if self._believed is None or self._believed[0] is not scene:
            last = self._believed
            universe = last[1].universe if last and last[0].objects == scene.objects else None
            self._believed = scene, assuming(scene.state(self.domain, universe), self._appraisals)
        return self._believed[1]

    def capabilities(self) -> Capabilities:
        """A robot that does not say is taken to be able to do everything."""
        return self._capabilities.message if self._capabilities.available else Capabilities()

    def battery(self) -> float:
        """NaN if it is not known."""
        return self.scenes.message.quantities.get(self.config.errands.battery, math.nan)

    def is_battery_low(self) -> bool:
        reserve = self.parameters.battery_reserve
        return reserve > 0 and self.battery() <= reserve

    def known_traps(self) -> tuple[Fact, ...]:
        domain, types = self.domain, self.belief().universe.types
        traps = self.lessons.shunned()
        return tuple(
            sorted(t for t in traps if not (t.arguments and domain.fault_in(t, types, "action")))
        )

    def restraints(
        self, subgoal: Subgoal, origin: GoalOrigin, severity: float = 0.0
    ) -> tuple[set[Fact], tuple[Restriction, ...]]:
        """The steps and the states that requests and people rule out, for work on this subgoal."""
        if origin is GoalOrigin.RESERVE:
            return set(), ()
        state, clock, requests = self.belief(), self.clock(), self._restraints
        steps: set[Fact] = set()
        restrictions: list[Restriction] = []
        if requests and self.docket.commissions:
            steps = requests.steps_for(subgoal, origin, state, clock)
            restrictions += requests.restrictions(clock, for_a_stage=origin is GoalOrigin.REQUEST)
        if origin is GoalOrigin.HAZARD:
            # To wait until an appliance has finished is no remedy.
            steps |= set(map(Fact, self.config.waits))
        elif origin is not GoalOrigin.REQUEST:
            restrictions += self.switches.left_to_people(state)
        elif commission := self.docket.commission_for(subgoal):
            accepted_at = self.bus.now() - (clock - commission.accepted_at)
            restrictions += self.switches.set_back_since(accepted_at, state)
        # Only a worse hazard calls the robot away from what it cannot turn off.
        if origin is not GoalOrigin.HAZARD or severity <= self.switches.stuck_severity:
            restrictions += self.switches.staying(state)
        return steps, tuple(restrictions)

    def bans_in_force(self, restrictions: Sequence[Restriction]) -> list[Ban]:
        """The house rules and these restrictions, if they apply now and can be read."""
        belief, bans = self.belief(), tuple[Ban, ...]()
        with contextlib.suppress(InputError):
            bans = self.config.house_rules.bans(belief) + bans_of(restrictions, belief)
        return [ban for ban in bans if ban.applies(self.time_of_day())]

    def plausible(self, guesses: Sequence[Whereabouts]) -> tuple[Whereabouts, ...]:
        """Leave out a guess that would be a hazard, or the guess alone would forbid work."""
        if not guesses:
            return ()
        guessed, rules = guessing(self.belief(), guesses), self.config.safety_rules
        hazards = rules.hazards(guessed, self.time_of_day())
        endangered = {name for hazard in hazards for name in hazard.objects}
        return tuple(guess for guess in guesses if guess.thing not in endangered)

    def was_asked_for(self, literal: Literal) -> bool:
        return bool(self._restraints and literal in self._restraints.wanted())

    def situation(self) -> Situation:
        """For a decision of the robot's own."""
        plain = self.plain_situation()
        steps, restrictions = self.restraints(Subgoal(), GoalOrigin.DECISION)
        return replace(plain, avoid=(*plain.avoid, *sorted(steps)), restrictions=restrictions)

    def plain_situation(self) -> Situation:
        now = self.bus.now()
        self.pass_time()
        self._set_aside_until = {s: end for s, end in self._set_aside_until.items() if end > now}
        return Situation(
            self.scenes.message,
            dict(self._ledger.tallies),
            (*self._set_aside_until, *(Subgoal(LOOP, r.goal) for r in self.given_up_hazards)),
            self.seconds_left(),
            self.time_of_day(),
            self._course,
            self.known_traps(),
            self.capabilities().limits,
            waits=self.waits,
            left_running=self.left_running(),
        )

    def adopt(self, decision: Decision) -> None:
        self._course, self._appraisals = decision.agenda[1:], decision.appraisals
        self._believed, self._guesses = None, decision.situation.guesses
        self.last_step = RecallRequest(True, next(iter(decision.agenda), Subgoal()))
        for option in decision.options:
            if option.unreachable:
                self.set_aside(option.subgoal)

    def note_outcome(self, subgoal: Subgoal, outcome: Outcome, was_left: bool = False) -> None:
        if subgoal == self.last_step.subgoal:
            self.last_step = RecallRequest(True, subgoal, outcome)
        elif was_left:
            self.late_steps.append(RecallRequest(False, subgoal, outcome))

    def account(self) -> Account:
        ledger, set_aside = self._ledger, tuple(self._set_aside_until.items())
        amounts = ledger.gains, ledger.losses, ledger.tallies
        return Account(*amounts, self._course, self._appraisals, set_aside)

    def take_over(self, account: Account) -> None:
        self._ledger.carry_over(account.gains, account.losses, account.tallies)
        self._course, self._appraisals, self._believed = account.course, account.appraisals, None
        self._set_aside_until = dict(account.set_aside)

    def pass_time(self) -> None:
        now = self.bus.now()
        self._ledger.pass_time(now - self._ledger_time, self._ledger_state)
        self._ledger_time, self._ledger_state = now, self.belief()
        if self._guesses:  # or a thing would count as left out for being out of sight
            missing = self.config.spots.missing(self.belief())
            guesses = (guess for guess in self._guesses if guess.thing in missing)
            self._ledger_state = guessing(self.belief(), guesses)

    def set_aside(self, subgoal: Subgoal) -> None:
        seconds = _MEND_AGAIN_SECONDS if subgoal.rule == HOUSE_RULE else _SET_ASIDE_SECONDS
        self._set_aside_until[subgoal] = self.bus.now() + seconds

    def is_set_aside(self, subgoal: Subgoal) -> bool:
        now, entries = self.bus.now(), self._set_aside_until.items()
        return any(other.goal == subgoal.goal and end > now for other, end in entries)

    def take_up_everything(self) -> None:
        self._set_aside_until.clear()

    def seconds_until_retry(self) -> float:
        ends = (end - self.bus.now() for end in self._set_aside_until.values())
        return min((seconds for seconds in ends if seconds > 0), default=math.inf)

    def credit(self, before: State, after: State) -> None:
        self.pass_time()
        self._ledger.enter(before, after)
        self.publish_ledger()

    def publish_ledger(self, *, final: bool = False) -> None:
        ledger = self._ledger
        amounts = dict(ledger.gains), dict(ledger.losses), dict(ledger.tallies)
        self.bus.publish(ports.LEDGER, ValueLedger(self.bus.now(), *amounts, final))

    def emit(self, kind: EventKind, origin: GoalOrigin | None = None, **fields: Any) -> None:
        self.bus.publish(ports.EVENTS, event := ExecutionEvent(self.bus.now(), kind, **fields))
        self.on_event(event, origin)
