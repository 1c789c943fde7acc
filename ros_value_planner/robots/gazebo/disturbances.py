"""Staging what others do in the home. Nothing else teleports a thing.

A disturbance waits until it can happen without striking the robot.
"""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.bodies import Body, Frame, Mover, Point
from ros_value_planner.robots.gazebo.catalogue import Motion
from ros_value_planner.robots.gazebo.floor_plan import Passage
from ros_value_planner.robots.gazebo.gazebo import Gazebo
from ros_value_planner.robots.gazebo.hardware import Hardware
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.scenario import ANY, Disturbance

T = TypeVar("T")

# How long `any` waits for one that is in the robot's way, before any other will do.
_ANY_SECONDS = 45.0
# From the middle of the base, and how long the robot may take to notice and stop.
_GAP, _STOPPING_SECONDS = 0.35, 1.0
_SLAM_SPEED = 3.0
_KNOCK_SPEED, _KNOCK_HEIGHT, _KNOCK_RANGE, _DRAWN_IN = 1.2, 0.6, 0.65, 0.02
_KNOCK_BEARINGS = 0.0, 0.7, -0.7, 1.4, -1.4, 2.0, -2.0
_AROUND_THE_MIDDLE = (0.0, 0.0), (0.3, 0.0), (-0.3, 0.0), (0.0, 0.3), (0.0, -0.3)


@dataclass(frozen=True)
class Job:
    """What the robot is doing."""

    motion: Motion
    at: str
    seconds: float = 0.0
    passage: Passage | None = None


# What happened, which may be empty; None if it cannot happen yet.
_Cue = Callable[[], str | None]


class DisturbanceInjector:
    def __init__(
        self, house: House, gazebo: Gazebo, hardware: Hardware, on_top: str, seed: int
    ) -> None:
        self._house, self._gazebo, self._hardware = house, gazebo, hardware
        self._on_top, self._rng = on_top, random.Random(f"{seed} stagehand")
        self._cues: list[tuple[float, _Cue]] = []
        self._blocked: set[Passage] = set()
        self._now = 0.0
        self.job: Job | None = None
        self._unstaged: list[Disturbance] = []

    def schedule(self, disturbances: Sequence[Disturbance], surfaces: Sequence[str]) -> None:
        self._unstaged += disturbances
        self._cues += [(entry.at, partial(self._stage, entry, surfaces)) for entry in disturbances]

    def overdue(self) -> list[Disturbance]:
        return [entry for entry in self._unstaged if entry.at <= self._now]

    def put(self, item: str, holder: str, relation: str) -> None:
        self._cues.append((0, lambda: "" if self._put(item, holder, relation) else None))

    def set(self, body: Body, mover: Mover, holds: bool) -> None:
        self._cues.append((0, lambda: "" if self._set(body, mover, holds) else None))

    def act(self, now: float) -> str:
        """Stage one that is due, if it can be, and say what happened."""
        self._now = now
        for entry in self._cues:
            if entry[0] <= now and (news := entry[1]()) is not None:
                self._cues.remove(entry)
                return news
        return ""

    def _stage(self, entry: Disturbance, surfaces: Sequence[str]) -> str | None:
        house, job = self._house, self.job
        way = job.passage if job else None
        tries: Iterable[str | None]

        def meant(named: Iterable[T] | None, in_the_way: T | None, every: Iterable[T]) -> list[T]:
            if named is not None:
                return [*named]
            others = [*every] if self._now >= entry.at + _ANY_SECONDS else []
            return [*filter(None, [in_the_way]), *self._rng.sample(others, len(others))]

        if entry.move:
            wanted = job.at if job and job.motion is Motion.PICK else None
            items = meant(None if entry.move == ANY else [entry.move], wanted, house.items)
            tries = (self._move(item, entry.to, surfaces) for item in items)
        elif entry.shut:
            doors = filter(None, (passage.door for passage in house.passages))
            named_door = None if entry.shut == ANY else [entry.shut]
            tries = map(self._shut, meant(named_door, way.door if way else None, doors))
        elif entry.block:
            joining = (p for p in house.passages if set(p.rooms) == set(entry.block))
            passages = meant(None if entry.block == (ANY,) else joining, way, house.passages)
            tries = (self._block(passage, entry.seconds) for passage in passages)
        else:
            tries = [self._knock(entry.knock)]
        news = next(filter(None, tries), None)
        if news:
            self._unstaged.remove(entry)
        return news

    def _move(self, item: str, to: str, surfaces: Sequence[str]) -> str | None:
        house = self._house
        point = self._gazebo.position(item)
        room = house.room_at(*point[:2])
        others = [s for s in surfaces if not house.bodies[s].deck_under(point, self._gazebo.joints)]
        self._rng.shuffle(others)
        for holder in [to] if to else sorted(others, key=lambda s: house.room_of[s] != room):
            # Into it, if it has an inside.
            relations = [deck.relation for deck in house.bodies[holder].decks]
            relation = min(relations, key=self._on_top.__eq__, default=self._on_top)
            if self._put(item, holder, relation if to else self._on_top):
                return f"someone moves {item} to {holder}"
        return None

    def _put(self, item: str, holder: str, relation: str) -> bool:
        gazebo, hand, body = self._gazebo, self._hardware.hand, self._house.bodies[holder]
        others = [gazebo.position(name) for name in self._house.items if name != item]
        spots = [spot for spot, _ in body.free_spots(relation, gazebo.joints, others)]
        if holder in self._house.floors:
            spots = [body.frame.to_world((*offset, 0)) for offset in _AROUND_THE_MIDDLE]
            spots = [s for s in spots if all(math.dist(s, other) > _GAP / 2 for other in others)]
            spots = [spot for spot in spots if self._is_clear(shapely.Point(spot).buffer(0.1))]
        spots = [spot for spot in spots if math.dist(spot, hand) > _GAP]
        if not spots or math.dist(gazebo.position(item), hand) < _GAP:
            return False
        x, y, z = spots[0]
        self._teleport(item, (x, y, z + self._house.items[item][0].size[2] / 2 + 0.003))
        return True

    def _shut(self, door: str) -> str | None:
        (leaf,) = (body := self._house.bodies[door]).movers
        is_open = not leaf.is_at(self._gazebo.joints[body.joint(leaf)], leaf.holds_at)
        return f"someone shuts {door}" if is_open and self._set(body, leaf, True) else None

    def _set(self, body: Body, mover: Mover, holds: bool) -> bool:
        positions = (round(mover.travel * step / 8, 2) for step in range(9))
        swept = [solid.outline for q in positions for solid in body.moving_solids(mover, q)]
        is_in_hand = self.job is not None and self.job.at == body.name
        if is_in_hand or not all(map(self._is_clear, swept)):
            return False
        self._gazebo.servo(body.joint(mover), mover.position_for(holds), _SLAM_SPEED * mover.travel)
        return True

    def _block(self, passage: Passage, seconds: float) -> str | None:
        house = self._house
        crate, parked = [*sdf.crates(house).items()][house.passages.index(passage)]
        point = passage.frame.to_world((sdf.CRATE_SETBACK, 0, parked[2]))
        if passage in self._blocked or not self._is_clear(
            sdf.crate_outline(house, crate, point[:2])
        ):
            return None
        self._teleport(crate, point, passage.frame.yaw)
        self._blocked.add(passage)
        between = " and ".join(passage.rooms)

        def clear() -> str:
            self._teleport(crate, parked)
            self._blocked.remove(passage)
            return f"the way between {between} is cleared"

        self._cues.append((self._now + seconds, clear))
        return f"a crate blocks the way between {between}"

    def _knock(self, item: str) -> str | None:
        """Away from the mast, and towards open floor."""
        hardware, house = self._hardware, self._house
        held, (x, y, z) = hardware.held, hardware.hand
        is_carried = hardware.extension < _DRAWN_IN and z > _KNOCK_HEIGHT and hardware.speed
        if not (held and item in (ANY, held) and is_carried and (room := house.room_at(x, y))):
            return None
        solids = [s.outline for b in house.bodies_in(room) for s in b.solids(self._gazebo.joints)]
        drift = Frame(x, y, hardware.base.yaw).to_world((hardware.speed * 0.45, 0, 0))
        for bearing in _KNOCK_BEARINGS:
            yaw = hardware.arm.yaw + bearing
            landing = Frame(*drift[:2], yaw).to_world((_KNOCK_RANGE, 0, 0))
            flight = shapely.LineString([(x, y), landing[:2]])
            if (
                house.room_at(*landing[:2]) == room
                and not shapely.dwithin(solids, flight, 0.2).any()
            ):
                hardware.release()
                force = sdf.ITEM_MASS * _KNOCK_SPEED / sdf.STEP_SECONDS
                push = Frame(yaw=yaw).to_world((force, 0, 0))
                self._gazebo.order_a_tick_later("push", held, push)  # once it is loose
                return f"{held} is knocked from the gripper"
        return None

    def _is_clear(self, outline: BaseGeometry) -> bool:
        gap = shapely.distance(outline, shapely.Point(self._hardware.base[:2]))
        return bool(gap > _GAP + abs(self._hardware.speed) * _STOPPING_SECONDS)

    def _teleport(self, name: str, point: Point, yaw: float = 0.0) -> None:
        self._gazebo.order("teleport", name, (*point, 0, 0, math.sin(yaw / 2), math.cos(yaw / 2)))
