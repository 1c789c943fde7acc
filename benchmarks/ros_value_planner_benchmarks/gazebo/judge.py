"""Judges a run from Gazebo's poses and joints, without using the robot's own perception."""

import math
from collections import Counter

import shapely

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Point
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.client import TICK_SECONDS
from ros_value_planner.robots.gazebo.description import BASE_RADIUS
from ros_value_planner.robots.gazebo.robot import GazeboRobot
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import conjuncts

# These distances are in metres. A smaller gap between the base and an obstacle is a collision.
_TOUCHING = 0.005
# How far the underside of a resting item may be from what carries it.
_RESTING = 0.03
# How far an item that is held may be from the hand.
_IN_HAND = 0.05
# How far the hand may be from the place that it works at.
_AT_WORK = 0.35
# These two are shares of a joint's travel.
_OFF_THE_END = 0.02
_AJAR = 0.1


class Judge:
    """A core that counts collisions, and checks each step and subgoal that is reported."""

    def __init__(self, robot: GazeboRobot) -> None:
        self._robot = robot
        self._is_touching = False
        # Where the hand has been during this step.
        self._hands: list[Point] = []
        self.counts: Counter[str] = Counter()
        self.least_gap = math.inf
        self.failures: list[str] = []

    async def run(self, bus: Bus) -> None:
        bus.subscribe(ports.EVENTS, self._on_event)
        home = self._robot.home
        while True:
            await bus.sleep(TICK_SECONDS)
            gap = self._gap(shapely.Point(home.hardware.base[:2])) - BASE_RADIUS
            self.counts["collisions"] += gap < _TOUCHING and not self._is_touching
            self._is_touching = gap < _TOUCHING
            self.least_gap = min(gap, self.least_gap)
            self._hands.append(home.hardware.hand)

    def _gap(self, base: shapely.Point) -> float:
        """Return the distance to the nearest wall, door, piece of furniture or crate."""
        house = self._robot.home.house
        gazebo = self._robot.home.gazebo
        near = [name for name, room in house.rooms.items() if shapely.box(*room).distance(base) < 1]
        outlines = [s.outline for b in house.bodies_in(*near) for s in b.solids(gazebo.joints)]
        outlines += [sdf.crate_outline(house, c, gazebo.position(c)[:2]) for c in sdf.crates(house)]
        return float(shapely.distance(outlines, base).min())

    def _on_event(self, event: ExecutionEvent) -> None:
        """Check a step or subgoal that has ended.

        Cancelled subgoals are skipped, because only the end of the run cancels one here.
        """
        is_claimed = event.outcome is Outcome.SUCCEEDED
        if event.kind is EventKind.SUBGOAL_ENDED and event.outcome is not Outcome.CANCELLED:
            is_reached = all(map(self._holds, event.subgoal.goal))
            self.counts.update(subgoals=1, reached=is_reached)
            self.counts.update(false_successes=is_claimed and not is_reached)
            if not is_reached:
                self.failures.append(f"{event.subgoal.description}: {event.detail}")
        elif event.kind is EventKind.STEP_ENDED:
            is_done = all(self._holds(e) or self._is_ajar(e) for e in self._effects(event.action))
            is_false = is_claimed and not (is_done and self._was_there(event.action))
            self._hands.clear()
            self.counts.update(steps=1, failed_steps=event.outcome is Outcome.FAILED)
            self.counts.update(false_successes=is_false)
            if is_false:
                self.failures.append(f"{event.action} is not as reported")

    def _was_there(self, step: Fact) -> bool:
        """Return whether the robot really worked at the step's place.

        An effect that Gazebo does not simulate counts only if it did.
        """
        home = self._robot.home
        entry = home.catalogue.motions[step.name]
        name = home.simulation.state.domain.actions[step.name].binding(step)[entry.at]
        if entry.do not in (Motion.TOUCH, Motion.RUB, Motion.PARK):
            return True
        if name in home.house.items:
            return any(math.dist(h, home.gazebo.position(name)) < _AT_WORK for h in self._hands)
        body = home.house.bodies[name]
        if entry.do is Motion.PARK:
            return math.dist(home.hardware.base[:2], body.frame[:2]) < BASE_RADIUS + _AT_WORK
        return any(math.dist(h, body.frame.to_world(body.work_at)) < _AT_WORK for h in self._hands)

    def _effects(self, step: Fact) -> list[Literal]:
        """Return the step's effects that have no condition and no variables."""
        action = self._robot.home.simulation.state.domain.actions[step.name]
        plain = (e for e in action.effects if not (e.variables or [*conjuncts(e.condition)]))
        return [e.change.bind(action.binding(step)) for e in plain if isinstance(e.change, Literal)]

    def _holds(self, literal: Literal) -> bool:
        """Return whether the literal holds in Gazebo.

        A door or switch must be at an end of its travel.
        """
        home = self._robot.home
        ((name, arguments), holds) = literal
        body = home.house.bodies.get(arguments[0]) if arguments else None
        if body and (moving_part := body.moving_part(name)):
            error = home.gazebo.joints[body.joint(moving_part)] - moving_part.position_for(holds)
            return abs(error) < _OFF_THE_END * moving_part.travel
        return self._is_true(literal.fact) == holds

    def _is_ajar(self, literal: Literal) -> bool:
        """Return whether the literal says that a door is not closed, and the door is partly open.

        A step that was stopped early may leave a door like this, and claims no more.
        """
        home = self._robot.home
        ((name, arguments), holds) = literal
        body = home.house.bodies.get(arguments[0]) if name == "closed" and not holds else None
        if body and (moving_part := body.moving_part(name)):
            return home.gazebo.joints[body.joint(moving_part)] > _AJAR * moving_part.travel
        return False

    def _is_true(self, fact: Fact) -> bool:
        home = self._robot.home
        (name, arguments) = fact
        house = home.house
        gazebo = home.gazebo
        if name == "agent_at":
            return house.rooms[arguments[0]].holds(*gazebo.position(sdf.ROBOT)[:2])
        if name in ("holding", "hand_empty"):
            hand = home.hardware.hand
            things = arguments or house.items
            is_held = any(math.dist(gazebo.position(item), hand) < _IN_HAND for item in things)
            return is_held == (name == "holding")
        if name in ("on_surface", "in_receptacle", "served"):
            return self._rests_at(arguments[0], arguments[1], name == "in_receptacle")
        return fact in home.simulation.state.facts  # Gazebo does not simulate water, dirt or heat.

    def _rests_at(self, item: str, holder: str, is_inside: bool) -> bool:
        """Return whether the item lies on the holder, or inside it."""
        house = self._robot.home.house
        gazebo = self._robot.home.gazebo
        x, y, z = gazebo.position(item)
        underside = z - gazebo.height_of(item, house.items[item][0].size) / 2
        if holder in house.floors:
            return house.rooms[house.room_of[holder]].holds(x, y) and underside < _RESTING
        solids = list(house.bodies[holder].solids(gazebo.joints))
        beneath = [s for s in solids if s.outline.contains(shapely.Point(x, y))]
        is_carried = any(abs(underside - solid.top) < _RESTING for solid in beneath)
        is_within = underside < max(solid.top for solid in solids) - _RESTING
        is_enclosed = is_within and house.bodies[holder].moving_part("closed") is not None
        return is_carried and (is_within if is_inside else not is_enclosed)
