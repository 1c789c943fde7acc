"""The gazebo_robot node's core. Gazebo's time is the robot's: both move by one tick at a time."""

import asyncio
import contextlib
from functools import partial

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.latest_scene import follow_scene
from ros_value_planner.messages.robot import Capabilities, Limit, Part, SkillGoal, SkillResult
from ros_value_planner.robots.gazebo.abilities import limits_of
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.disturbances import Job
from ros_value_planner.robots.gazebo.driving import MotionError
from ros_value_planner.robots.gazebo.film import Film
from ros_value_planner.robots.gazebo.gazebo import TICK_SECONDS
from ros_value_planner.robots.gazebo.home import LiveHome, Setting
from ros_value_planner.robots.gazebo.sight import Sight
from ros_value_planner.robots.gazebo.skills import Skills
from ros_value_planner.robots.gazebo.telemetry import Telemetry
from ros_value_planner.robots.pace import Pace
from ros_value_planner.robots.stops import Stops
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.transitions import changes_of, obstacle_to

# So that needs and the battery are heard of when nothing else changes.
_OBSERVATION_INTERVAL = 30.0


class GazeboRobot:
    home: LiveHome
    _bus: Bus
    _pace: Pace
    _sight: Sight
    _skills: Skills

    def __init__(self, setting: Setting, film: Film | None, speed: float, lease: float) -> None:
        self._setting, self._film = setting, film
        self._simulation = setting.simulation
        self._speed, self._lease = speed, lease
        self._is_started = False
        self._ticked = asyncio.Event()
        self._observed_at = -_OBSERVATION_INTERVAL
        self._action: Fact | None = None
        self._told: tuple[Limit, ...] | None = None

    def start(self) -> None:
        """Gazebo outlasts a deactivation, as a home would."""
        if not self._is_started:
            self.home = LiveHome(self._setting)
            self._sight = Sight(self.home, self._setting.known)
            self._skills = Skills(self.home, self._sight)
            self._is_started = True

    async def run(self, bus: Bus) -> None:
        self._bus, self._told = bus, None
        await bus.compute(self.start, latency=0)
        await bus.advance_clock(0)
        self._pace = Pace(
            bus, self._speed, lambda: self._action, self._finish, self._simulation.time
        )
        telemetry = Telemetry(bus, self.home, self._sight, self._setting.description)
        bus.prepare(ports.OBSERVATIONS)
        follow_scene(bus, lambda scene: self._sight.also_check(scene.facts))
        self._tell_limits()
        stops = Stops(bus, self._lease, bus.warn_meanwhile)
        bus.serve_action(ports.SKILL, lambda goal, _: stops.guarding(lambda: self._perform(goal)))
        bus.serve(ports.LOOK, self._look)
        self._report()
        try:
            while await self._pace.active.wait():
                await bus.advance_clock(TICK_SECONDS)
                self._tick()
                telemetry.publish()
        finally:
            self._save_film()

    def _tick(self) -> None:
        home = self.home
        if home.tick(self._pace.elapsed()):
            self._observe(only_news=True)
            if complaint := home.gazebo.complaint_of_window():
                self._bus.report_fallback(complaint)
        while home.news:
            self._report(home.news.pop(0))
        if self._film:
            self._film.follow(home, self._pace.elapsed(), str(self._action or ""))
        self._ticked.set()
        self._ticked.clear()

    def _finish(self) -> None:
        self.home.advance(self._pace.elapsed())
        self._save_film()
        for entry in self.home.stagehand.overdue():
            self._bus.report_fallback(f"a disturbance never had its chance: {entry}")
        self._report(final=True)

    def _save_film(self) -> None:
        if self._film and (trouble := self._film.save()):
            self._bus.report_fallback(trouble)

    async def _look(self, _: Empty) -> TriggerResponse:
        self._observe()
        return TriggerResponse(True)

    async def _perform(self, goal: SkillGoal) -> SkillResult:
        action, simulation, bus = goal.step.action, self._simulation, self._bus
        self._observe(only_news=True)
        if refusal := self._refusal(action):
            self._observe()
            return SkillResult(False, refusal, bus.now(), refused=True)
        before, expected = simulation.state, changes_of(action, self._sight.belief)
        job, failure = self._job_for(action), None
        self._pace.start()
        self._take_up(action, job)
        is_complete = False
        try:
            await self._carry_out(action, job)
            is_complete = True
        except MotionError as error:
            failure = error
        finally:
            self._take_up(None, None)
            self.home.hardware.halt()
            self.home.conclude(action, before, is_complete)
            self._observe()
            self._tell_limits()
            self._report()
        if failure:
            return SkillResult(False, str(failure), bus.now(), failure.part)
        if unseen := [c for c in expected.literals if not self._sight.belief.holds(c)]:
            return SkillResult(False, f"it did not bring about {unseen[0]}", bus.now())
        parts = {Motion.DRIVE: Part.BASE, Motion.PICK: Part.GRIPPER}
        return SkillResult(True, "", bus.now(), parts.get(job.motion, Part.ARM))

    def _take_up(self, action: Fact | None, job: Job | None) -> None:
        self._action, self.home.stagehand.job = action, job
        self._simulation.skills_running = int(action is not None)
        self._pace.adjust()

    def _refusal(self, action: Fact) -> str | None:
        if self._action:
            return "busy with another skill"
        if obstacle := obstacle_to(action, self._sight.belief):
            return obstacle
        if action.name not in self._setting.catalogue.motions:
            return f"gazebo.yaml has no motion for {action.name}"
        return self._simulation.lack_of_power(action)

    def _job_for(self, action: Fact) -> Job:
        entry, house = self._setting.catalogue.motions[action.name], self.home.house
        binding = self._sight.belief.domain.actions[action.name].binding(action)
        at, door = binding[entry.at], binding.get(entry.through)
        rooms = {house.room_at(*self.home.hardware.base[:2]), at}
        ways = (p for p in house.passages if set(p.rooms) == rooms and p.door == door)
        return Job(entry.do, at, entry.seconds, next(ways, None))

    async def _carry_out(self, action: Fact, job: Job) -> None:
        skills, sight = self._skills, self._sight
        held = self._setting.catalogue.predicates.held
        motion = skills.perform(job, partial(self._obstacle_to, action))
        with contextlib.closing(motion):
            for _ in motion:
                await self._ticked.wait()
                item = skills.carried
                is_gone = item and item != self.home.hardware.held
                # Not before it has been seen to land.
                if is_gone and Fact(held, (str(item),)) not in sight.belief.facts:
                    raise MotionError(f"{item} fell from the gripper", Part.GRIPPER)

    def _obstacle_to(self, action: Fact) -> str | None:
        return obstacle_to(action, self._sight.belief)

    def _tell_limits(self) -> None:
        limits = tuple(limits_of(self.home, self._skills, self._sight.belief))
        if limits != self._told:
            self._bus.publish(ports.CAPABILITIES, Capabilities(self._bus.now(), limits))
            self._told = limits

    def _observe(self, only_news: bool = False) -> None:
        sight, now = self._sight, self._bus.now()
        known = sight.belief.facts
        observation = sight.look(now)
        is_due = now - self._observed_at >= _OBSERVATION_INTERVAL
        if is_due or not only_news or sight.belief.facts != known:
            self._observed_at = now
            self._bus.publish(ports.OBSERVATIONS, observation)

    def _report(self, news: str = "", final: bool = False) -> None:
        report = self._simulation.report(self._bus.now(), news, final)
        self._bus.publish(ports.SIMULATION_REPORT, report)
