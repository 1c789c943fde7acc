"""The core of the embedded_robot node: a symbolic simulation with the interface of any robot."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.execution import MonitorStatus
from ros_value_planner.messages.latest_scene import FEW_FACTS, follow_scene
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.robot import Part, SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.embedded.fault_effects import FaultEffects
from ros_value_planner.robots.embedded.room_sight import RoomSight
from ros_value_planner.robots.safety_stops import LEASE_SECONDS, SafetyStops
from ros_value_planner.robots.simulator.adoption import Adoption
from ros_value_planner.robots.simulator.clock import SimulationClock
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.clock import parse_date
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import (
    changes_of,
    end_changes,
    start_changes,
    why_cannot_continue,
    why_cannot_end,
)

_TICK_SECONDS = 5.0
# If only quantities have changed, observations are this many seconds apart.
_OBSERVATION_INTERVAL = 30.0
# Even a large home is reported in full this often, so that a wrong belief is corrected.
_FULL_OBSERVATION_INTERVAL = 300.0
_MAX_FEEDBACK_MESSAGES = 100
# The share of a skill's duration that may pass before its invariant is first checked.
_START_UP_SHARE = 0.1
_TIME_TOLERANCE = 1e-6

_SendFeedback = Callable[[SkillFeedback], None]


class _SkillFailedError(Exception):
    """A skill has started but cannot be completed. The message says why."""


class EmbeddedRobot:
    """Carries out skills in a Simulation. Without a `sight`, it observes the whole home."""

    _bus: Bus
    _clock: SimulationClock
    _fault_effects: FaultEffects

    def __init__(
        self,
        simulation: Simulation,
        speed: float,
        faults: FaultInjector | None = None,
        lease: float = LEASE_SECONDS,
        sight: RoomSight | None = None,
    ) -> None:
        self._sight = sight
        self._faults = faults or FaultInjector(simulation)
        self._lease = lease
        self._simulation = simulation
        self._speed = speed
        # The time of the last observation, and the true state at that time.
        self._observed_at = 0.0
        self._observed_state = simulation.state
        # What has been published of the whole home. None forces a full observation.
        self._published_state: State | None = None
        self._next_full_observation = 0.0

    async def run(self, bus: Bus) -> None:
        """Serve skills, and advance the simulation, until this is cancelled."""
        self._bus = bus
        self._clock = SimulationClock(
            bus,
            self._speed,
            is_working=lambda: self._simulation.skills_running > 0,
            on_finish=self._finish,
            elapsed=self._simulation.time,
        )
        bus.prepare(ports.OBSERVATIONS)
        self._fault_effects = FaultEffects(bus, self._simulation, self._faults, self._observe)
        stops = SafetyStops(bus, self._lease, bus.set_warning)

        async def on_skill_goal(goal: SkillGoal, feedback: _SendFeedback) -> SkillResult:
            return await stops.run_guarded(lambda: self._perform(goal, feedback))

        bus.serve_action(ports.SKILL, on_skill_goal)
        bus.serve(ports.LOOK, self._on_look)
        bus.subscribe(ports.MONITOR_STATUS, self._on_monitor_status)
        if adoption := self._simulation.adoption:
            follow_scene(bus, partial(self._adopt, adoption))
        self._report()
        while await self._clock.running.wait():
            self._advance_simulation()
            await bus.sleep(_TICK_SECONDS)

    def _on_monitor_status(self, status: MonitorStatus) -> None:
        """The residents keep the monitor's time, so that `start_time` sets both."""
        simulation = self._simulation
        if simulation.residents and status.date:
            moment = Moment(parse_date(status.date), status.time_of_day)
            simulation.set_clock(moment, self._clock.elapsed() - (self._bus.now() - status.stamp))

    def _adopt(self, adoption: Adoption, scene: Scene) -> None:
        simulation = self._simulation
        simulation.state = adoption.with_types_and_affordances(simulation.state, scene)

    def _finish(self) -> None:
        self._advance_simulation()
        self._report(final=True)

    async def _on_look(self, _: Empty) -> TriggerResponse:
        if self._clock.running.is_set():
            self._advance_simulation()
        self._published_state = None
        self._observe()
        return TriggerResponse(True)

    async def _perform(self, goal: SkillGoal, feedback: _SendFeedback) -> SkillResult:
        """Refuse a skill or run it, and then publish what the robot observes."""
        simulation = self._simulation
        if simulation.skills_running and not simulation.state.domain.is_temporal:
            return SkillResult(False, "busy with another skill", self._bus.now(), refused=True)
        self._clock.start()
        self._advance_simulation()
        action = goal.step.action
        before = simulation.state
        if obstacle := simulation.why_cannot_start(action):
            result = SkillResult(False, obstacle, self._bus.now(), refused=True)
        else:
            result = await self._run_skill(goal, feedback)
        if result.success and self._sight:
            self._observe(own_effects=changes_of(action, before).truth)
        else:
            self._observe()
        self._report()
        return result

    async def _run_skill(self, goal: SkillGoal, feedback: _SendFeedback) -> SkillResult:
        """Run a skill whose precondition holds, with a fault if one is injected."""
        fault = self._faults.choose_fault(goal)
        self._simulation.skills_running += 1
        self._clock.update_rate()
        try:
            if fault is None:
                return await self._run_action(goal.step.action, feedback)
            self._report(fault=fault.error, skill_id=goal.id)
            result = await self._fault_effects.simulate(fault)
            self._advance_simulation()
            return result
        finally:
            self._simulation.skills_running -= 1
            self._clock.update_rate()

    async def _run_action(self, action: Fact, feedback: _SendFeedback) -> SkillResult:
        """Run an action into which no fault is injected."""
        before = self._simulation.state
        part = ""
        try:
            if self._simulation.completes_by_itself(action):
                await self._wait_for_process(action)
            else:
                part = Part.BASE if self._faults.part_for(action) is Part.BASE else Part.ARM
                if before.domain.actions[action.name].timing is None:
                    await self._run_simple_action(action, feedback)
                else:
                    await self._run_durative_action(action, feedback)
                self._faults.record_success(action, before)
        except _SkillFailedError as error:
            return SkillResult(False, str(error), self._bus.now(), part)
        return SkillResult(True, "", self._bus.now(), part)

    async def _run_simple_action(self, action: Fact, feedback: _SendFeedback) -> None:
        """Let the action's time pass, and apply its effects if its precondition still holds."""
        simulation = self._simulation
        await self._pass_time(action, simulation.duration_of(action), feedback)
        if obstacle := simulation.why_cannot_start(action):
            raise _SkillFailedError(obstacle)
        simulation.apply(changes_of(action, simulation.state))

    async def _run_durative_action(self, action: Fact, feedback: _SendFeedback) -> None:
        """Apply the action's start effects, let its time pass, and apply its end effects."""
        simulation = self._simulation
        duration = simulation.duration_of(action)
        start = start_changes(action, simulation.state)
        # A failed or cancelled action is undone. Otherwise the robot could be left in no place.
        ending = start.undoing(simulation.state)
        simulation.apply(start)
        self._observe()
        try:
            await self._pass_time(action, duration, feedback)
            if obstacle := why_cannot_end(action, simulation.state):
                raise _SkillFailedError(obstacle)
            ending = end_changes(action, simulation.state)
        finally:
            simulation.apply(ending)
            self._observe()

    async def _pass_time(self, action: Fact, duration: float, feedback: _SendFeedback) -> None:
        """Wait and send feedback. Raises _SkillFailedError if the action's invariant is broken."""
        bus = self._bus
        end = bus.now() + duration
        # Another skill that starts at the same moment may be what makes the invariant hold.
        await bus.sleep(min(duration * _START_UP_SHARE, _TICK_SECONDS))
        feedback_interval = max(_TICK_SECONDS, duration / _MAX_FEEDBACK_MESSAGES)
        while (remaining := end - bus.now()) > _TIME_TOLERANCE:
            if obstacle := why_cannot_continue(action, self._simulation.state):
                raise _SkillFailedError(obstacle)
            feedback(SkillFeedback(1 - remaining / duration))
            await bus.sleep(min(remaining, feedback_interval))
        self._advance_simulation()

    async def _wait_for_process(self, action: Fact) -> None:
        """Wait until the precondition ends. Raises _SkillFailedError if the effects are missing."""
        simulation = self._simulation
        before = simulation.state
        expected = changes_of(action, before)
        while (obstacle := simulation.why_cannot_start(action)) is None:
            await self._bus.sleep(_TICK_SECONDS)
        if not simulation.state.holds(And(expected.literals)):
            raise _SkillFailedError(obstacle)
        simulation.ledger.enter(before, expected.applied_to(before))

    def _advance_simulation(self) -> None:
        """Bring the simulation up to the present, and publish what has changed."""
        now = self._bus.now()
        for news in self._simulation.advance(self._clock.elapsed()):
            self._report(news)
        state = self._simulation.state
        observed = self._observed_state
        is_due = now - self._observed_at >= _OBSERVATION_INTERVAL
        if state.facts != observed.facts or (is_due and state.quantities != observed.quantities):
            self._observe()

    def _observe(self, own_effects: Collection[Fact] = ()) -> None:
        """Publish an observation. `own_effects` are the facts that the last skill changed."""
        now = self._bus.now()
        self._observed_at = now
        self._observed_state = self._simulation.state
        if self._sight:
            observation = self._sight.look(now, own_effects)
        else:
            observation = self._observe_whole_home(now)
        self._bus.publish(ports.OBSERVATIONS, replace(observation, source="embedded_robot"))

    def _observe_whole_home(self, now: float) -> Observation:
        """Return all that can change. In a large home, usually return only what has changed."""
        state = self._simulation.state
        changeable = self._simulation.changeable
        hidden = state.facts & self._simulation.hidden
        visible = state.facts - hidden
        previous = self._published_state
        self._published_state = replace(state, facts=visible, unknown=hidden)

        if previous is None or len(state.facts) <= FEW_FACTS or now >= self._next_full_observation:
            self._next_full_observation = now + _FULL_OBSERVATION_INTERVAL
            return Observation(
                stamp=now,
                covers=tuple(sorted(changeable)),
                literals=tuple(Literal(f) for f in sorted(visible) if f.name in changeable),
                unknown=tuple(sorted(hidden)),
                quantities=dict(state.quantities),
            )

        changed_facts = ((previous.facts ^ visible) | previous.unknown) - hidden
        changed_quantities = {
            term: level
            for term, level in state.quantities.items()
            if previous.quantities.get(term) != level
        }
        return Observation(
            stamp=now,
            literals=tuple(Literal(fact, fact in visible) for fact in sorted(changed_facts)),
            unknown=tuple(sorted(hidden)),
            quantities=changed_quantities,
        )

    def _report(
        self, news: str = "", final: bool = False, fault: str = "", skill_id: str = ""
    ) -> None:
        """Publish the true state and the score."""
        report = self._simulation.report(self._bus.now(), news, final)
        self._bus.publish(ports.SIMULATION_REPORT, replace(report, fault=fault, skill_id=skill_id))
