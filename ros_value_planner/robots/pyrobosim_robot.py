"""The pyrobosim_robot node's core: that simulator's first robot, behind our contract."""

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
    SimulationReport,
    SkillGoal,
    SkillResult,
)
from ros_value_planner.robots.pace import Pace
from ros_value_planner.robots.stops import Stops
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

_ACTION_TYPES = "navigate", "pick", "place", "open", "close"
_AT_ONCE = -1.0
_CHARGED = 0.9
_TICK_SECONDS = 5.0
_PATH_SECONDS = 0.5
_ROOM_TRIES = 300


def inject_failures(robot: Any, rate: float, seed: int) -> None:
    """Through pyrobosim's own options. With no rate, those of the world's file stay."""
    options = dict(robot.action_execution_options)
    for index, kind in enumerate(_ACTION_TYPES):
        own = options.get(kind) or ExecutionOptions()
        chance = 1 - rate if rate else own.success_probability
        options[kind] = ExecutionOptions(0, chance, (seed * 10 + index) % 2**32, own.battery_usage)
    robot.action_execution_options = options


class PyrobosimRobot:
    """An action's time passes first, and pyrobosim then does it at once, so none is half done."""

    _bus: Bus
    _pace: Pace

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
        self._world, self._robot = world, world.robots[0]
        self._words, self._file = words, file
        self._ledger = ledger
        self._speed, self._lease = speed, lease
        entities = (*world.rooms, *world.hallways, *world.locations, *world.objects)
        self._entities = {name_of(entity): entity for entity in entities}
        says = file.predicates
        self._sensed = (
            words.robot_in,
            words.on_top,
            words.inside,
            says.held,
            says.hand_free,
            says.shut,
            says.charged,
        )
        self._room = room_of(world, self._robot) or name_of(world.rooms[0])
        self._state = home
        self._state = self._sense()
        self._is_working = False
        self._counted = 0.0
        self._told: tuple[Limit, ...] | None = None
        self._free_poses: dict[object, Any] = {}

    async def run(self, bus: Bus) -> None:
        self._bus = bus
        self._pace = Pace(
            bus,
            self._speed,
            lambda: self._is_working,
            partial(self._report, final=True),
            self._counted,
        )
        bus.prepare(ports.OBSERVATIONS)
        self._tell_limits()
        stops = Stops(bus, self._lease, bus.warn_meanwhile)
        bus.serve_action(ports.SKILL, lambda goal, _: stops.guarding(lambda: self._perform(goal)))
        bus.serve(ports.LOOK, self._look)
        self._report()
        await self._pace.active.wait()
        self._observe()
        while await self._pace.active.wait():
            self._report()
            await bus.sleep(_TICK_SECONDS)

    def _tell_limits(self) -> None:
        skills = self._file.skills
        misfits = {name_of(place): self._misfits(place) for place in self._world.locations}
        limits = tuple(
            Limit(name, needs=skills[name].needs if name in skills else "", why="pyrobosim cannot")
            for name in self._state.domain.actions
            if name not in skills or skills[name].needs
        ) + tuple(
            Limit(name, skill.at, (place,), "", "has no room for it", skill.what, things)
            for name, skill in skills.items()
            for place, things in misfits.items()
            if skill.what and things
        )
        if limits != self._told:
            self._bus.publish(ports.CAPABILITIES, Capabilities(self._bus.now(), limits))
            self._told = limits

    def _misfits(self, place: Any) -> tuple[str, ...]:
        """The things for which it has no room. Those of one category have one shape."""
        things = [t for t in self._robot.get_known_objects() if t.parent not in place.children]
        by_shape = {thing.category: thing for thing in things}.values()
        fitting = {thing.category for thing in by_shape if self._sides_with_room(place, thing)}
        return tuple(sorted(name_of(thing) for thing in things if thing.category not in fitting))

    def _sides_with_room(self, place: Any, thing: Any) -> list[Any]:
        return [side for side in place.children if self._free_pose(side, thing)]

    def _free_pose(self, side: Any, thing: Any) -> Any:
        """It is found by chance, so it is kept: a tight fit might not be found twice."""
        taken = frozenset((other.pose.x, other.pose.y) for other in side.children)
        if (key := (side.name, thing.category, taken)) not in self._free_poses:
            self._free_poses[key] = self._world.sample_object_spawn_pose(thing, side, _ROOM_TRIES)
        return self._free_poses[key]

    async def _look(self, _: Empty) -> TriggerResponse:
        self._observe()
        return TriggerResponse(True)

    async def _perform(self, goal: SkillGoal) -> SkillResult:
        step, domain = goal.step.action, self._state.domain
        fault = domain.fault_in(step, self._state.universe.types, "action")
        if fault or self._is_working or step.name not in self._file.skills:
            return SkillResult(
                False, fault or f"cannot do {step} now", self._bus.now(), refused=True
            )
        skill = self._file.skills[step.name]
        target = self._entities[domain.actions[step.name].binding(step)[skill.at]]
        self._is_working = True
        self._pace.start()
        self._pace.adjust()
        try:
            result = await self._drive_to(target, goal.id)
            if result.success and skill.then:
                await self._bus.sleep(goal.step.duration)
                held = skill.then == "place" and self._robot.manipulated_object
                pose = self._free_pose(self._robot.location, held) if held else None
                action = TaskAction(skill.then, object=target.name, pose=pose)
                part = Part.GRIPPER if skill.then == "pick" else Part.ARM
                result = self._execute(action, part, goal.id)
                if result.success and skill.then in ("pick", "place"):
                    self._tell_limits()
        finally:
            self._is_working = False
            self._pace.adjust()
        self._observe()
        return result

    async def _drive_to(self, target: Any, skill_id: str) -> SkillResult:
        robot, world = self._robot, self._world
        spots = self._spots_at(target)
        if robot.location in spots and target not in world.rooms:
            return SkillResult(True, "", self._bus.now())
        goal = spots[0]
        if target in world.hallways:
            goal = target.nav_poses[name_of(target.room_start) != self._room]
        path = await self._bus.compute(partial(robot.plan_path, goal=goal), latency=_PATH_SECONDS)
        if not (path and path.num_poses):
            return SkillResult(False, f"no path to {name_of(target)}", self._bus.now(), Part.BASE)
        await self._bus.sleep(path.length / robot.path_executor.linear_velocity)
        return self._execute(TaskAction("navigate", path=path), Part.BASE, skill_id)

    def _spots_at(self, target: Any) -> list[Any]:
        """Where the robot may stand for it. Of a location's sides, those with room come first."""
        world, held = self._world, self._robot.manipulated_object
        if target not in world.locations:
            return [target.parent if target in world.objects else target]
        sides = (held and self._sides_with_room(target, held)) or target.children
        return sorted(sides, key=lambda side: len(side.children))

    def _execute(self, action: Any, part: Part, skill_id: str) -> SkillResult:
        self._report()
        ending = self._robot.execute_action(action, realtime_factor=_AT_ONCE)
        self._room = room_of(self._world, self._robot) or self._room
        before, self._state = self._state, self._sense()
        self._ledger.enter(before, self._state)
        detail = ending.message or ""
        self._report(fault=detail * detail.startswith("Simulated"), skill_id=skill_id)
        is_refused = ending.status is ExecutionStatus.PRECONDITION_FAILURE
        return SkillResult(ending.is_success(), detail, self._bus.now(), part, is_refused)

    def _sense(self) -> State:
        robot, words, says, known = self._robot, self._words, self._file.predicates, self._state
        held = robot.manipulated_object
        facts = {
            Fact(words.robot_in, (self._room,)),
            Fact(says.held, (name_of(held),)) if held else Fact(says.hand_free),
        }
        facts |= {Fact(says.charged)} if battery_of(robot) >= _CHARGED else set()
        for thing in robot.get_known_objects():
            if thing is not held:
                holder = name_of(thing.parent.parent)
                is_inside = Fact(words.has_inside, (holder,)) in known.facts
                facts.add(
                    Fact(words.inside if is_inside else words.on_top, (name_of(thing), holder))
                )
        for entity in (*self._world.hallways, *self._world.locations):
            if not (entity.is_open or getattr(entity, "is_charger", False)):
                facts.add(Fact(says.shut, (name_of(entity),)))
        facts.update(fact for fact in known.facts if fact.name not in self._sensed)
        quantities = {**known.quantities, Fact(words.battery): battery_of(robot)}
        return replace(known, facts=frozenset(facts), quantities=quantities)

    def _observe(self) -> None:
        literals = tuple(Literal(f) for f in sorted(self._state.facts) if f.name in self._sensed)
        level = {Fact(self._words.battery): battery_of(self._robot)}
        observation = Observation(
            self._bus.now(), (), self._sensed, literals, (), level, source="pyrobosim_robot"
        )
        self._bus.publish(ports.OBSERVATIONS, observation)

    def _report(self, final: bool = False, fault: str = "", skill_id: str = "") -> None:
        state, ledger, elapsed = self._state, self._ledger, self._pace.elapsed()
        ledger.pass_time(elapsed - self._counted, state)
        self._counted = elapsed
        score = len(state.universe.objects), dict(ledger.gains), dict(ledger.losses)
        truth = tuple(sorted(state.facts)), dict(state.quantities)
        report = SimulationReport(self._bus.now(), *score, *truth, "", final, fault, skill_id)
        self._bus.publish(ports.SIMULATION_REPORT, report)
