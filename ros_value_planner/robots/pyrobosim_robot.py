"""The core of the pyrobosim_robot node, which carries out skills in the pyrobosim simulator."""

from dataclasses import replace
from functools import partial
from typing import Any

from pyrobosim.planning.actions import ExecutionOptions, ExecutionStatus, TaskAction

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.robot import (
    Capabilities,
    Limit,
    Part,
    SkillGoal,
    SkillResult,
)
from ros_value_planner.robots.safety_stops import SafetyStops
from ros_value_planner.robots.simulator.clock import SimulationClock
from ros_value_planner.robots.simulator.simulation import simulation_report
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.pyrobosim_world import (
    PyrobosimFile,
    battery_of,
    name_of,
    room_of,
)
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.values.ledger import Ledger

_ACTION_TYPES = ("navigate", "pick", "place", "open", "close")
# With this real-time factor, pyrobosim does an action without any delay.
_NO_DELAY = -1.0
_CHARGED_LEVEL = 0.9
_TICK_SECONDS = 5.0
_PATH_PLANNING_SECONDS = 0.5
_MAX_POSE_SAMPLES = 300


def inject_failures(robot: Any, rate: float, seed: int) -> None:
    """Make a share of the robot's actions fail, through pyrobosim's own execution options.

    If `rate` is zero, the probabilities in the world file are kept.
    """
    options = dict(robot.action_execution_options)
    for index, action_type in enumerate(_ACTION_TYPES):
        original = options.get(action_type) or ExecutionOptions()
        options[action_type] = ExecutionOptions(
            delay=0,
            success_probability=1 - rate if rate else original.success_probability,
            rng_seed=(seed * 10 + index) % 2**32,
            battery_usage=original.battery_usage,
        )
    robot.action_execution_options = options


class PyrobosimRobot:
    """Gives the first robot of a pyrobosim world the interface of any robot.

    An action's time passes first, and pyrobosim then does it at once. So a cancelled action is
    never left half done.
    """

    _bus: Bus
    _clock: SimulationClock

    def __init__(
        self,
        world: Any,
        home: State,
        words: Vocabulary,
        file: PyrobosimFile,
        ledger: Ledger,
        speed: float,
        lease: float,
    ) -> None:
        self._world = world
        self._robot = world.robots[0]
        self._vocabulary = words
        self._file = file
        self._ledger = ledger
        self._speed = speed
        self._lease = lease
        entities = (*world.rooms, *world.hallways, *world.locations, *world.objects)
        self._entities = {name_of(entity): entity for entity in entities}
        self._sensed_predicates = (
            words.robot_in,
            words.on_top,
            words.inside,
            file.predicates.held,
            file.predicates.hand_free,
            file.predicates.shut,
            file.predicates.charged,
        )
        self._room = room_of(world, self._robot) or name_of(world.rooms[0])
        self._state = self._read_state(home)
        self._is_working = False
        # The elapsed time up to which the ledger has counted.
        self._ledger_time = 0.0
        self._published_limits: tuple[Limit, ...] | None = None
        self._free_poses: dict[object, Any] = {}

    async def run(self, bus: Bus) -> None:
        """Serve skills, and publish reports, until this is cancelled."""
        self._bus = bus
        self._clock = SimulationClock(
            bus,
            self._speed,
            is_working=lambda: self._is_working,
            on_finish=partial(self._report, final=True),
            elapsed=self._ledger_time,
        )
        bus.prepare(ports.OBSERVATIONS)
        self._publish_limits()
        stops = SafetyStops(bus, self._lease, bus.set_warning)
        bus.serve_action(
            ports.SKILL, lambda goal, _: stops.run_guarded(lambda: self._perform(goal))
        )
        bus.serve(ports.LOOK, self._on_look)
        self._report()
        await self._clock.running.wait()
        self._observe()
        while await self._clock.running.wait():
            self._report()
            await bus.sleep(_TICK_SECONDS)

    def _publish_limits(self) -> None:
        """Tell the planner what the robot cannot do, if that has changed."""
        skills = self._file.skills
        limits = []
        for action in self._state.domain.actions:
            if action not in skills:
                limits.append(Limit(action, why="pyrobosim cannot"))
            elif skills[action].needs:
                limits.append(Limit(action, needs=skills[action].needs, why="pyrobosim cannot"))

        not_fitting = {
            name_of(location): self._items_not_fitting(location)
            for location in self._world.locations
        }
        for action, skill in skills.items():
            for location, items in not_fitting.items():
                if skill.what and items:
                    limit = Limit(
                        action,
                        parameter=skill.at,
                        objects=(location,),
                        why="has no room for it",
                        other_parameter=skill.what,
                        other_objects=items,
                    )
                    limits.append(limit)

        if tuple(limits) != self._published_limits:
            self._published_limits = tuple(limits)
            self._bus.publish(ports.CAPABILITIES, Capabilities(self._bus.now(), tuple(limits)))

    def _items_not_fitting(self, location: Any) -> tuple[str, ...]:
        """Return the names of the items for which the location has no room."""
        items = [i for i in self._robot.get_known_objects() if i.parent not in location.children]
        # All items of a category have the same shape, so it is enough to test one.
        examples = {item.category: item for item in items}
        fitting = {
            category
            for category, item in examples.items()
            if self._spawns_with_room(location, item)
        }
        return tuple(sorted(name_of(item) for item in items if item.category not in fitting))

    def _spawns_with_room(self, location: Any, item: Any) -> list[Any]:
        """Return the location's object spawns (its areas for items) that have room for the item."""
        return [spawn for spawn in location.children if self._free_pose(spawn, item)]

    def _free_pose(self, spawn: Any, item: Any) -> Any:
        """Return a pose at which the item fits in the spawn, or None if none is found.

        The result is cached, because random sampling might not find a tight fit twice.
        """
        occupied = frozenset((other.pose.x, other.pose.y) for other in spawn.children)
        key = (spawn.name, item.category, occupied)
        if key not in self._free_poses:
            pose = self._world.sample_object_spawn_pose(item, spawn, _MAX_POSE_SAMPLES)
            self._free_poses[key] = pose
        return self._free_poses[key]

    async def _on_look(self, _: Empty) -> TriggerResponse:
        self._observe()
        return TriggerResponse(True)

    async def _perform(self, goal: SkillGoal) -> SkillResult:
        """Refuse a skill, or drive to its target and do its pyrobosim action there."""
        step = goal.step.action
        domain = self._state.domain
        mistake = domain.find_error(step, self._state.universe.types, "action")
        if mistake or self._is_working or step.name not in self._file.skills:
            detail = mistake or f"cannot do {step} now"
            return SkillResult(False, detail, self._bus.now(), refused=True)
        skill = self._file.skills[step.name]
        binding = domain.actions[step.name].binding(step)
        target = self._entities[binding[skill.at]]
        self._is_working = True
        self._clock.start()
        self._clock.update_rate()
        try:
            result = await self._drive_to(target, goal.id)
            if result.success and skill.then:
                await self._bus.sleep(goal.step.duration)
                result = self._manipulate(skill.then, target, goal.id)
        finally:
            self._is_working = False
            self._clock.update_rate()
        self._observe()
        return result

    def _manipulate(self, action_type: str, target: Any, skill_id: str) -> SkillResult:
        """Pick, place, open or close at the robot's present location."""
        held = self._robot.manipulated_object
        pose = None
        if action_type == "place" and held:
            pose = self._free_pose(self._robot.location, held)
        action = TaskAction(action_type, object=target.name, pose=pose)
        part = Part.GRIPPER if action_type == "pick" else Part.ARM
        result = self._execute(action, part, skill_id)
        if result.success and action_type in ("pick", "place"):
            self._publish_limits()
        return result

    async def _drive_to(self, target: Any, skill_id: str) -> SkillResult:
        robot = self._robot
        goals = self._navigation_goals(target)
        if robot.location in goals and target not in self._world.rooms:
            return SkillResult(True, "", self._bus.now())
        goal = goals[0]
        if target in self._world.hallways:
            nearer_end = 0 if name_of(target.room_start) == self._room else 1
            goal = target.nav_poses[nearer_end]
        path = await self._bus.compute(
            partial(robot.plan_path, goal=goal), latency=_PATH_PLANNING_SECONDS
        )
        if not (path and path.num_poses):
            return SkillResult(False, f"no path to {name_of(target)}", self._bus.now(), Part.BASE)
        await self._bus.sleep(path.length / robot.path_executor.linear_velocity)
        return self._execute(TaskAction("navigate", path=path), Part.BASE, skill_id)

    def _navigation_goals(self, target: Any) -> list[Any]:
        """Return the entities at which the robot can stand to work at the target, best first."""
        if target in self._world.objects:
            return [target.parent]
        if target not in self._world.locations:
            return [target]
        held = self._robot.manipulated_object
        spawns = self._spawns_with_room(target, held) if held else []
        return sorted(spawns or target.children, key=lambda spawn: len(spawn.children))

    def _execute(self, action: Any, part: Part, skill_id: str) -> SkillResult:
        """Let pyrobosim do one action, and count what it changed."""
        self._report()
        result = self._robot.execute_action(action, realtime_factor=_NO_DELAY)
        self._room = room_of(self._world, self._robot) or self._room
        before = self._state
        self._state = self._read_state(before)
        self._ledger.enter(before, self._state)
        detail = result.message or ""
        is_injected = detail.startswith("Simulated")
        self._report(fault=detail if is_injected else "", skill_id=skill_id)
        is_refused = result.status is ExecutionStatus.PRECONDITION_FAILURE
        return SkillResult(result.is_success(), detail, self._bus.now(), part, refused=is_refused)

    def _read_state(self, previous: State) -> State:
        """Return `previous` with the sensed predicates and the battery read from pyrobosim."""
        robot = self._robot
        vocabulary = self._vocabulary
        predicates = self._file.predicates
        held = robot.manipulated_object
        facts = {
            Fact(vocabulary.robot_in, (self._room,)),
            Fact(predicates.held, (name_of(held),)) if held else Fact(predicates.hand_free),
        }
        if battery_of(robot) >= _CHARGED_LEVEL:
            facts.add(Fact(predicates.charged))
        for item in robot.get_known_objects():
            if item is not held:
                holder = name_of(item.parent.parent)
                is_container = Fact(vocabulary.has_inside, (holder,)) in previous.facts
                relation = vocabulary.inside if is_container else vocabulary.on_top
                facts.add(Fact(relation, (name_of(item), holder)))
        for entity in (*self._world.hallways, *self._world.locations):
            if not (entity.is_open or getattr(entity, "is_charger", False)):
                facts.add(Fact(predicates.shut, (name_of(entity),)))
        facts.update(fact for fact in previous.facts if fact.name not in self._sensed_predicates)
        quantities = {**previous.quantities, Fact(vocabulary.battery): battery_of(robot)}
        return replace(previous, facts=frozenset(facts), quantities=quantities)

    def _observe(self) -> None:
        """Publish an observation of all the sensed predicates and the battery."""
        sensed = self._sensed_predicates
        observation = Observation(
            stamp=self._bus.now(),
            covers=sensed,
            literals=tuple(Literal(f) for f in sorted(self._state.facts) if f.name in sensed),
            quantities={Fact(self._vocabulary.battery): battery_of(self._robot)},
            source="pyrobosim_robot",
        )
        self._bus.publish(ports.OBSERVATIONS, observation)

    def _report(self, final: bool = False, fault: str = "", skill_id: str = "") -> None:
        """Bring the score up to date, and publish it with the true state."""
        elapsed = self._clock.elapsed()
        self._ledger.pass_time(elapsed - self._ledger_time, self._state)
        self._ledger_time = elapsed
        report = simulation_report(self._state, self._ledger, self._bus.now(), final=final)
        self._bus.publish(ports.SIMULATION_REPORT, replace(report, fault=fault, skill_id=skill_id))
