"""The core of the gazebo_robot node. Gazebo and the node's clock advance together, tick by tick."""

import asyncio
import contextlib

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.latest_scene import follow_scene
from ros_value_planner.messages.robot import Capabilities, Limit, Part, SkillGoal, SkillResult
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.client import TICK_SECONDS
from ros_value_planner.robots.gazebo.film import Film
from ros_value_planner.robots.gazebo.limits import current_limits
from ros_value_planner.robots.gazebo.live_home import GazeboSetup, LiveHome
from ros_value_planner.robots.gazebo.motion import MotionError, MotionGoal
from ros_value_planner.robots.gazebo.perception import Perception
from ros_value_planner.robots.gazebo.skills import Skills
from ros_value_planner.robots.gazebo.telemetry import Telemetry
from ros_value_planner.robots.safety_stops import SafetyStops
from ros_value_planner.robots.simulator.clock import SimulationClock
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.transitions import changes_of, why_cannot_start

# Even if no fact changes, an observation is sent this often, for the needs and the battery.
_OBSERVATION_INTERVAL = 30.0
# Every other motion uses the arm.
_PART_FOR_MOTION = {Motion.DRIVE: Part.BASE, Motion.PICK: Part.GRIPPER}


class GazeboRobot:
    """Carries out skills in Gazebo, and publishes what the robot sees."""

    home: LiveHome
    _bus: Bus
    _clock: SimulationClock
    _perception: Perception
    _skills: Skills

    def __init__(self, setting: GazeboSetup, film: Film | None, speed: float, lease: float) -> None:
        self._setting = setting
        self._film = film
        self._simulation = setting.simulation
        self._speed = speed
        self._lease = lease
        self._is_started = False
        self._ticked = asyncio.Event()
        self._observed_at = -_OBSERVATION_INTERVAL
        self._current_action: Fact | None = None
        self._published_limits: tuple[Limit, ...] | None = None

    def start(self) -> None:
        """Start Gazebo, unless it is running. It keeps its state while the node is inactive."""
        if not self._is_started:
            self.home = LiveHome(self._setting)
            self._perception = Perception(self.home, self._setting.known)
            self._skills = Skills(self.home, self._perception)
            self._is_started = True

    async def run(self, bus: Bus) -> None:
        """Serve skills, and step Gazebo, until this is cancelled."""
        self._bus = bus
        self._published_limits = None
        await bus.compute(self.start, latency=0)
        await bus.advance_clock(0)
        self._clock = SimulationClock(
            bus,
            self._speed,
            is_working=lambda: self._current_action is not None,
            on_finish=self._finish,
            elapsed=self._simulation.time,
        )
        telemetry = Telemetry(bus, self.home, self._perception, self._setting.description)
        bus.prepare(ports.OBSERVATIONS)
        follow_scene(bus, self._on_scene)
        self._publish_limits()
        stops = SafetyStops(bus, self._lease, bus.set_warning)
        bus.serve_action(
            ports.SKILL, lambda goal, _: stops.run_guarded(lambda: self._perform(goal))
        )
        bus.serve(ports.LOOK, self._on_look)
        self._report()
        try:
            while await self._clock.running.wait():
                await bus.advance_clock(TICK_SECONDS)
                self._tick()
                telemetry.publish()
        finally:
            self._save_film()

    def _on_scene(self, scene: Scene) -> None:
        """Adopt the affordances that the bodies allow. Types stay, as the bodies are built."""
        perception = self._perception
        simulation = self._simulation
        perception.watch(scene.facts)
        if adoption := simulation.adoption:
            is_possible = self.home.can_afford
            simulation.state = adoption.with_affordances(simulation.state, scene, is_possible)
            previous = perception.belief
            perception.belief = adoption.with_affordances(previous, scene, is_possible)
            if perception.belief is not previous:
                self._publish_limits()

    def _tick(self) -> None:
        """Step the home, publish what has changed, and let the running motion continue."""
        home = self.home
        has_new_facts = home.tick(self._clock.elapsed())
        if has_new_facts:
            self._observe(only_if_changed=True)
            if problem := home.gazebo.check_window():
                self._bus.report_fallback(problem)
        while home.news:
            self._report(home.news.pop(0))
        if self._film:
            self._film.record(home, self._clock.elapsed(), caption=str(self._current_action or ""))
        self._ticked.set()
        self._ticked.clear()

    def _finish(self) -> None:
        self.home.advance_symbolic(self._clock.elapsed())
        self._save_film()
        for disturbance in self.home.disturbance_injector.overdue():
            self._bus.report_fallback(f"a disturbance could never be injected: {disturbance}")
        self._report(final=True)

    def _save_film(self) -> None:
        if self._film and (problem := self._film.save()):
            self._bus.report_fallback(problem)

    async def _on_look(self, _: Empty) -> TriggerResponse:
        self._observe()
        return TriggerResponse(True)

    async def _perform(self, goal: SkillGoal) -> SkillResult:
        """Refuse a skill or run it. It succeeds only if the robot then sees all its effects."""
        action = goal.step.action
        self._observe(only_if_changed=True)
        if reason := self._reason_to_refuse(action):
            self._observe()
            return SkillResult(False, reason, self._bus.now(), refused=True)

        expected = changes_of(action, self._perception.belief)
        motion_goal = self._motion_goal_for(action)
        try:
            await self._run_action(action, motion_goal)
        except MotionError as error:
            return SkillResult(False, str(error), self._bus.now(), error.part)
        for effect in expected.literals:
            if not self._perception.belief.holds(effect):
                return SkillResult(False, f"it did not bring about {effect}", self._bus.now())
        part = _PART_FOR_MOTION.get(motion_goal.motion, Part.ARM)
        return SkillResult(True, "", self._bus.now(), part)

    def _reason_to_refuse(self, action: Fact) -> str | None:
        if self._current_action:
            return "busy with another skill"
        if obstacle := why_cannot_start(action, self._perception.belief):
            return obstacle
        if action.name not in self._setting.catalogue.motions:
            return f"gazebo.yaml has no motion for {action.name}"
        return self._simulation.battery_obstacle_to(action)

    def _motion_goal_for(self, action: Fact) -> MotionGoal:
        entry = self._setting.catalogue.motions[action.name]
        house = self.home.house
        binding = self._perception.belief.domain.actions[action.name].binding(action)
        target = binding[entry.at]
        door = binding.get(entry.through)
        rooms = {house.room_at(*self.home.hardware.base[:2]), target}
        passages = (p for p in house.passages if set(p.rooms) == rooms and p.door == door)
        return MotionGoal(entry.do, target, seconds=entry.seconds, passage=next(passages, None))

    async def _run_action(self, action: Fact, motion_goal: MotionGoal) -> None:
        """Run the action's motion. However it ends, stop the robot and publish the result."""
        before = self._simulation.state
        self._clock.start()
        self._set_current(action, motion_goal)
        is_complete = False
        try:
            await self._run_motion(action, motion_goal)
            is_complete = True
        finally:
            self._set_current(action=None, motion_goal=None)
            self.home.hardware.halt()
            self.home.finish_action(action, before, is_complete=is_complete)
            self._observe()
            self._publish_limits()
            self._report()

    def _set_current(self, action: Fact | None, motion_goal: MotionGoal | None) -> None:
        self._current_action = action
        self.home.disturbance_injector.robot_goal = motion_goal
        self._simulation.skills_running = 0 if action is None else 1
        self._clock.update_rate()

    async def _run_motion(self, action: Fact, motion_goal: MotionGoal) -> None:
        """Resume the motion once in each tick until it ends. Raises MotionError if it fails."""

        def check_precondition() -> str | None:
            return why_cannot_start(action, self._perception.belief)

        with contextlib.closing(self._skills.perform(motion_goal, check_precondition)) as motion:
            for _ in motion:
                await self._ticked.wait()
                self._check_not_dropped()

    def _check_not_dropped(self) -> None:
        """Raise MotionError if the carried item has left the gripper and has been seen to land."""
        item = self._skills.carried
        if item is None or item == self.home.hardware.held:
            return
        holding = Fact(self._setting.catalogue.predicates.held, (item,))
        if holding not in self._perception.belief.facts:
            raise MotionError(f"{item} fell from the gripper", Part.GRIPPER)

    def _publish_limits(self) -> None:
        """Tell the planner what the robot cannot do, if that has changed."""
        limits = tuple(current_limits(self.home, self._skills, self._perception.belief))
        if limits != self._published_limits:
            self._bus.publish(ports.CAPABILITIES, Capabilities(self._bus.now(), limits))
            self._published_limits = limits

    def _observe(self, *, only_if_changed: bool = False) -> None:
        """Look around, and publish the observation."""
        now = self._bus.now()
        previous_facts = self._perception.belief.facts
        observation = self._perception.look(now)
        is_due = now - self._observed_at >= _OBSERVATION_INTERVAL
        if is_due or not only_if_changed or self._perception.belief.facts != previous_facts:
            self._observed_at = now
            self._bus.publish(ports.OBSERVATIONS, observation)

    def _report(self, news: str = "", final: bool = False) -> None:
        """Publish the true state and the score."""
        report = self._simulation.report(self._bus.now(), news, final)
        self._bus.publish(ports.SIMULATION_REPORT, report)
