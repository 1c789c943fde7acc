"""Matching detections to objects, so that no object is made up and none is forgotten.

A detection starts a track. A track that lasts is given the name of a known object if any could be
that one, and only otherwise becomes a new object.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.optimize import linear_sum_assignment

from ros_value_planner.robots.bridge.robot_file import DetectionsEntry
from ros_value_planner.robots.bridge.sensors import Findings
from ros_value_planner.robots.bridge.sight import MAX_DETECTIONS, Glance, Sighting
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.robots.site.site_file import Region, Site
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.state import State

# Metres: how far a detection may be from its track; how near one of another class is a mix-up;
# how far a thing may seem to have moved while unwatched; and how far outside its region it may be.
_GATE, _MIX_UP, _DRIFT, _MARGIN = 0.25, 0.06, 1.0, 0.1
_MIN_FRAMES, _MIN_HIT_SHARE, _FRAMES_KEPT = 3, 0.4, 40
_RECENT_SECONDS = 5.0
_JUMP_METRES, _SETTLING_SECONDS = 0.2, 1.5


@dataclass(eq=False)
class _Track:
    kind: str
    pose: Pose
    born_at: float
    seen_at: float
    # For each of the latest frames that it should have been in, whether it was.
    hits: deque[bool] = field(default_factory=lambda: deque([True], _FRAMES_KEPT))
    name: str = ""
    region: Region | None = None


class Tracker:
    def __init__(self, seeing: DetectionsEntry, site: Site, newcomers: NewObjectDefaults) -> None:
        self._seeing = seeing
        self._site = site
        self._newcomers = newcomers
        self._tracks: list[_Track] = []
        self._now = self._settled_at = 0.0
        # Seconds since the last frame came: some detectors say nothing when they see nothing.
        self.silence = 0.0
        self._odom: Pose | None = None
        # For each object that should be visible and is not: since when, and in how many frames.
        self._missed: dict[tuple[str, str], tuple[float, int]] = {}
        self._refuted: set[Fact] = set()
        # Where a skill has just put an object, which is believed to be in the hand still.
        self.expected: set[Fact] = set()

    def sighted(self) -> dict[str, Pose]:
        return {track.name: track.pose for track in self._tracks if track.name}

    def sees(self, fact: Fact) -> bool:
        return any(
            self._is_current(t) and self._fact(t.name, t.region) == fact for t in self._tracks
        )

    def take(self, glance: Glance, belief: State) -> None:
        self._now, self.silence = glance.stamp, 0.0
        self._follow_localisation(glance)
        if self._now < self._settled_at <= self._now + _SETTLING_SECONDS:
            return
        self._tracks = [track for track in self._tracks if self._is_kept(track, belief)]
        for sighting in self._match(glance.sightings):
            fresh = (t for t in self._tracks if t.name or self._is_fresh(t))
            is_mix_up = any(t.pose.distance_to(sighting.pose) < _MIX_UP for t in fresh)
            if not is_mix_up and sum(not t.name for t in self._tracks) < MAX_DETECTIONS:
                self._tracks.append(_Track(*sighting, self._now, self._now))
        for track in self._tracks:
            if track.seen_at == self._now:
                self._place(track)
            elif self._is_visible(track.pose.position, track.region, glance, belief):
                track.hits.append(False)
        for track in [track for track in self._tracks if self._has_lasted(track)]:
            self._name(track, belief)
        self._notice_absences(glance, belief)

    def tell(self, findings: Findings, belief: State) -> None:
        self._refuted &= belief.facts
        findings.truth |= dict.fromkeys(self._refuted, False)
        for track in self._tracks:
            fact = self._fact(track.name, track.region)
            is_held = self._is_held(track.name, belief) and fact not in self.expected
            if not self._is_current(track) or (is_held and fact):
                continue
            if track.name not in belief.universe.types:
                if not (fact and track.region):
                    continue
                thing = SceneObject(track.name, self._newcomers.type_of(track.kind), track.kind)
                findings.objects.append(thing)
                facts = self._newcomers.facts_about(thing, track.region.holder, belief)
                findings.truth |= dict.fromkeys(facts, True)
            findings.truth |= dict.fromkeys(self._places_of(track.name, belief), False)
            if fact:
                findings.truth[fact] = True
                findings.credit("detections", track.seen_at, fact)

    def _follow_localisation(self, glance: Glance) -> None:
        """What was seen a moment ago has not moved with the robot's idea of where it is."""
        earlier, self._odom = self._odom, glance.odom
        if not (earlier and glance.odom):
            return
        correction = glance.odom @ earlier.inverse()
        for track in self._tracks:
            if self._now - track.seen_at < _RECENT_SECONDS:
                track.pose = correction @ track.pose
        ahead = glance.eye @ Pose.at(x=1)
        if (correction @ ahead).distance_to(ahead) > _JUMP_METRES:
            self._settled_at = self._now + _SETTLING_SECONDS
            self._tracks = [track for track in self._tracks if track.name]
            self._missed.clear()

    def _is_kept(self, track: _Track, belief: State) -> bool:
        if not track.name:
            # A glint is remembered with its misses, or it would start afresh until it got lucky.
            return self._now - track.seen_at < max(_RECENT_SECONDS, self._seeing.confirm_after)
        fact, believed = self._fact(track.name, track.region), self._places_of(track.name, belief)
        if self._is_held(track.name, belief) and fact not in self.expected:
            return fact in believed
        return fact in believed or self._now - track.seen_at < _RECENT_SECONDS

    def _match(self, sightings: list[Sighting]) -> list[Sighting]:
        """Returns those that fit no track."""
        far = 1e3
        costs = np.full((len(sightings), len(self._tracks)), far)
        for row, (kind, pose) in enumerate(sightings):
            for column, track in enumerate(self._tracks):
                if track.kind == kind and (distance := pose.distance_to(track.pose)) <= _GATE:
                    costs[row, column] = distance
        matched = {
            r: c for r, c in zip(*linear_sum_assignment(costs), strict=True) if costs[r, c] < far
        }
        for row, column in matched.items():
            track = self._tracks[column]
            track.pose, track.seen_at = sightings[row].pose, self._now
            track.hits.append(True)
        return [sighting for row, sighting in enumerate(sightings) if row not in matched]

    def _place(self, track: _Track) -> None:
        position = track.pose.position
        if not (track.region and track.region.distance_to(position) <= _MARGIN):
            track.region = self._site.region_at(position)

    def _has_lasted(self, track: _Track) -> bool:
        is_steady = sum(track.hits) >= max(_MIN_FRAMES, _MIN_HIT_SHARE * len(track.hits))
        is_old = self._now - track.born_at >= self._seeing.confirm_after
        return not track.name and track.seen_at == self._now and is_steady and is_old

    def _name(self, track: _Track, belief: State) -> None:
        if track.region is None:
            return
        things = [t.name for t in belief.universe.objects.values() if t.kind == track.kind]
        ranked = sorted(
            (rank, name) for name in things if (rank := self._claim(name, track, belief))
        )
        is_one_in_hand = any(self._is_held(name, belief) for name in things)
        if is_one_in_hand and not (ranked and ranked[0][0][0] <= 2):
            return  # this may be it
        if not ranked and self._now - track.born_at < 2 * self._seeing.confirm_after:
            return  # a new object is never taken back
        taken = {*belief.universe.types, *(other.name for other in self._tracks)}
        name = ranked[0][1] if ranked else self._newcomers.name_for(track.kind, taken)
        self._tracks = [other for other in self._tracks if other.name != name]
        track.name = name

    def _claim(self, name: str, track: _Track, belief: State) -> tuple[int, float] | None:
        """How good a claim an object has to be the one that is seen. Lower is better."""
        own = next((other for other in self._tracks if other.name == name), None)
        fact, places = self._fact(name, track.region), self._places_of(name, belief)
        if fact in self.expected and not (own and own.region is track.region):
            return 1, 0
        if self._is_held(name, belief) or (own and own.seen_at >= track.born_at):
            return None
        if own is None and fact in places:
            return 2, 0
        if not places or any(missed == name for missed, _ in self._missed):
            return 3, own.pose.distance_to(track.pose) if own else 0
        regions = filter(None, map(self._region, places))
        distances = [region.distance_to(track.pose.position) for region in regions]
        distance = own.pose.distance_to(track.pose) if own else min(distances, default=np.inf)
        return (4, distance) if distance <= _DRIFT else None

    def _notice_absences(self, glance: Glance, belief: State) -> None:
        tracks = {track.name: track for track in self._tracks}
        for fact, region in self._detectable(belief):
            name = fact.arguments[0]
            key, track = (name, glance.camera.topic), tracks.get(name)
            if track and track.seen_at == self._now:
                self._missed = {
                    other: run for other, run in self._missed.items() if other[0] != name
                }
                self._refuted.discard(fact)
                continue
            points = track.pose.position if track else region.corners()
            if not self._is_visible(points, region, glance, belief):
                self._missed.pop(key, None)
                continue
            since, frames = self._missed.get(key, (self._now, 0))
            self._missed[key] = since, frames + 1
            # A thing that may be this one is not confirmed yet.
            kind = belief.universe.objects[name].kind
            is_awaited = any(
                not other.name
                and other.kind == kind
                and other.region
                and other.born_at < since + self._seeing.absent_after
                and self._now - other.born_at < _RECENT_SECONDS
                for other in self._tracks
            )
            is_long = self._now - since >= self._seeing.absent_after and frames + 1 >= _MIN_FRAMES
            if is_long and not is_awaited:
                self._refuted.add(fact)
                self._tracks = [other for other in self._tracks if other is not track]
                del self._missed[key]

    def _detectable(self, belief: State) -> Iterator[tuple[Fact, Region]]:
        kinds = set(self._seeing.classes.values())
        for region in self._site.regions:
            pattern = self._fact("?thing", region)
            for binding in belief.join([pattern], {}) if pattern else ():
                if pattern and belief.universe.objects[binding["?thing"]].kind in kinds:
                    yield pattern.bind(binding), region

    def _is_visible(
        self, points: Vector, region: Region | None, glance: Glance, belief: State
    ) -> bool:
        if (
            region
            and region.is_inside
            and Fact(self._seeing.shut or "", (region.holder,)) in belief.facts
        ):
            return False
        if not glance.covers(points):
            return False
        rooms = {
            self._site.room_at(point)
            for point in (np.atleast_2d(points).mean(axis=0), glance.eye.position)
        }
        return len(rooms) == 1

    def _is_current(self, track: _Track) -> bool:
        return bool(track.name) and self._is_fresh(track)

    def _is_fresh(self, track: _Track) -> bool:
        return self._now + self.silence - track.seen_at < self._seeing.confirm_after

    def _is_held(self, name: str, belief: State) -> bool:
        return Fact(self._seeing.held or "", (name,)) in belief.facts

    def _fact(self, name: str, region: Region | None) -> Fact | None:
        relation = region and (self._seeing.inside if region.is_inside else self._seeing.on)
        return Fact(relation, (name, region.holder)) if region and relation else None

    def _region(self, fact: Fact) -> Region | None:
        return self._site.region_of(fact.arguments[1], fact.name == self._seeing.inside)

    def _places_of(self, name: str, belief: State) -> list[Fact]:
        patterns = (Fact(r, (name, "?place")) for r in (self._seeing.on, self._seeing.inside) if r)
        return [pattern.bind(b) for pattern in patterns for b in belief.join([pattern], {})]
