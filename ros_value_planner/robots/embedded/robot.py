"""The embedded robot's core: a simulation behind the same contract as any robot."""

from collections.abc import Callable, Collection
from dataclasses import replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.latest_scene import FEW_FACTS
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.robot import Part, SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.robots.embedded.fault_effects import FaultEffects
from ros_value_planner.robots.embedded.room_sight import RoomSight
from ros_value_planner.robots.faults import Faults
from ros_value_planner.robots.pace import Pace
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.robots.stops import LEASE_SECONDS, Stops
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import (
    changes_of,
    end_changes,
    obstacle_during,
    obstacle_to_end,
    start_changes,
)

_TICK_SECONDS = 5.0
_OBSERVATION_INTERVAL = 30.0
# Even in a large home, or a belief that has gone wrong would stay so.
_IN_FULL_SECONDS = 300.0
_MAX_FEEDBACKS = 100
_STARTING_SHARE = 0.1
_INSTANT = 1e-6


class EmbeddedRobot:
    """Without a `sight`, it senses the whole home."""

    _bus: Bus
    _pace: Pace
    _misbehaviour: FaultEffects

    def __init__(
        self,
        simulation: Simulation,
        speed: float,
        faults: Faults | None = None,
        lease: float = LEASE_SECONDS,
        sight: RoomSight | None = None,
    ) -> None:
        self._sight = sight
        self._faults = faults or Faults(simulation)
        self._lease = lease
        self._simulation = simulation
        self._speed = speed
        self._observed: tuple[float, State] = (0.0, simulation.state)
        self._told: State | None = None
        self._in_full_at = 0.0

    async def run(self, bus: Bus) -> None:
        self._bus = bus
        home = self._simulation
        self._pace = Pace(bus, self._speed, lambda: home.skills_running, self._finish, home.time)
        bus.prepare(ports.OBSERVATIONS)
        self._misbehaviour = FaultEffects(bus, self._simulation, self._faults, self._observe)
        stops = Stops(bus, self._lease, bus.warn_meanwhile)
        bus.serve_action(
            ports.SKILL, lambda goal, say: stops.guarding(lambda: self._perform(goal, say))
        )
        bus.serve(ports.LOOK, self._look)
        self._report()
        while await self._pace.active.wait():
            self._catch_up()
            await bus.sleep(_TICK_SECONDS)

    def _finish(self) -> None:
        self._catch_up()
        self._report(final=True)

    async def _look(self, _: Empty) -> TriggerResponse:
        if self._pace.active.is_set():
            self._catch_up()
        self._told = None
        self._observe()
        return TriggerResponse(True)

    async def _perform(
        self, goal: SkillGoal, feedback: Callable[[SkillFeedback], None]
    ) -> SkillResult:
        simulation = self._simulation
        if simulation.skills_running and not simulation.state.domain.is_temporal:
            return SkillResult(False, "busy with another skill", self._bus.now(), refused=True)
        self._pace.start()
        self._catch_up()
        action, before = goal.step.action, simulation.state
        if obstacle := simulation.obstacle_to(action):
            result = SkillResult(False, obstacle, self._bus.now(), refused=True)
        else:
            fault = self._faults.strike(goal)
            simulation.skills_running += 1
            self._pace.adjust()
            try:
                if fault:
                    self._report(fault=fault.error, skill_id=goal.id)
                    result = await self._misbehaviour.act_out(fault)
                    self._catch_up()
                else:
                    result = await self._carry_out(action, feedback)
            finally:
                simulation.skills_running -= 1
                self._pace.adjust()
        self._observe(changes_of(action, before).truth if result.success and self._sight else ())
        self._report()
        return result

    async def _carry_out(
        self, action: Fact, feedback: Callable[[SkillFeedback], None]
    ) -> SkillResult:
        before = self._simulation.state
        if self._simulation.completes_by_itself(action):
            failure = await self._wait_out(action)
            return SkillResult(failure is None, failure or "", self._bus.now())
        if (failure := await self._work_at(action, feedback)) is None:
            self._faults.note_success(action, before)
        part = Part.BASE if self._faults.part_for(action) is Part.BASE else Part.ARM
        return SkillResult(failure is None, failure or "", self._bus.now(), part)

    async def _work_at(self, action: Fact, feedback: Callable[[SkillFeedback], None]) -> str | None:
        simulation = self._simulation
        duration = simulation.duration_of(action)
        if simulation.state.domain.actions[action.name].timing is None:
            await self._spend(action, duration, feedback)
            obstacle = simulation.obstacle_to(action)
            if obstacle is None:
                simulation.apply(changes_of(action, simulation.state))
            return obstacle

        start = start_changes(action, simulation.state)
        # If it fails or is cancelled, it is undone; the robot could otherwise be left nowhere.
        ending = start.undoing(simulation.state)
        simulation.apply(start)
        self._observe()
        try:
            obstacle = await self._spend(action, duration, feedback)
            obstacle = obstacle or obstacle_to_end(action, simulation.state)
            if obstacle is None:
                ending = end_changes(action, simulation.state)
            return obstacle
        finally:
            simulation.apply(ending)
            self._observe()

    async def _spend(
        self, action: Fact, duration: float, feedback: Callable[[SkillFeedback], None]
    ) -> str | None:
        """Stops early, and says why, if a condition that must hold throughout does not."""
        bus = self._bus
        end = bus.now() + duration
        # Another skill, starting at the same moment, may be what makes that condition hold.
        await bus.sleep(min(duration * _STARTING_SHARE, _TICK_SECONDS))
        while (left := end - bus.now()) > _INSTANT:
            if obstacle := obstacle_during(action, self._simulation.state):
                return obstacle
            feedback(SkillFeedback(1 - left / duration))
            await bus.sleep(min(left, max(_TICK_SECONDS, duration / _MAX_FEEDBACKS)))
        self._catch_up()
        return None

    async def _wait_out(self, action: Fact) -> str | None:
        simulation = self._simulation
        before = simulation.state
        expected = changes_of(action, before)
        while simulation.obstacle_to(action) is None:
            await self._bus.sleep(_TICK_SECONDS)
        if not simulation.state.holds(And(expected.literals)):
            return simulation.obstacle_to(action)
        simulation.ledger.enter(before, expected.applied_to(before))
        return None

    def _catch_up(self) -> None:
        now = self._bus.now()
        for news in self._simulation.advance(self._pace.elapsed()):
            self._report(news)
        observed_at, observed = self._observed
        state, is_due = self._simulation.state, now - observed_at >= _OBSERVATION_INTERVAL
        if state.facts != observed.facts or (is_due and state.quantities != observed.quantities):
            self._observe()

    def _observe(self, felt: Collection[Fact] = ()) -> None:
        now = self._bus.now()
        self._observed = now, self._simulation.state
        observation = self._sight.look(now, felt) if self._sight else self._news(now)
        self._bus.publish(ports.OBSERVATIONS, replace(observation, source="embedded_robot"))

    def _news(self, now: float) -> Observation:
        """Everything, or in a large home what has changed."""
        state, sensed = self._simulation.state, self._simulation.changeable
        unseen = state.facts & self._simulation.hidden
        seen, levels = state.facts - unseen, dict(state.quantities)
        told, self._told = self._told, replace(state, facts=seen, unknown=unseen)
        if told is None or len(state.facts) <= FEW_FACTS or now >= self._in_full_at:
            self._in_full_at = now + _IN_FULL_SECONDS
            literals = tuple(Literal(fact) for fact in sorted(seen) if fact.name in sensed)
            return Observation(
                now, (), tuple(sorted(sensed)), literals, tuple(sorted(unseen)), levels
            )
        differing = ((told.facts ^ seen) | told.unknown) - unseen
        literals = tuple(Literal(fact, fact in seen) for fact in sorted(differing))
        levels = {t: level for t, level in levels.items() if told.quantities.get(t) != level}
        return Observation(now, (), (), literals, tuple(sorted(unseen)), levels)

    def _report(
        self, news: str = "", final: bool = False, fault: str = "", skill_id: str = ""
    ) -> None:
        report = self._simulation.report(self._bus.now(), news, final)
        self._bus.publish(ports.SIMULATION_REPORT, replace(report, fault=fault, skill_id=skill_id))
