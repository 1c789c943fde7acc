"""Matches detections to objects, so that no object is invented and none is forgotten.

A detection starts a track. When a track has lasted long enough, it is confirmed. It then gets the
name of a known object if any could be the one that is seen. Only otherwise is it a new object.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from ros_value_planner.robots.bridge.detections import MAX_DETECTIONS, CameraView, Detection
from ros_value_planner.robots.bridge.robot_file import DetectionsEntry
from ros_value_planner.robots.bridge.sensors import Findings
from ros_value_planner.robots.site.poses import Pose, Vector
from ros_value_planner.robots.site.site_file import Region, Site
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.state import State

# A detection may be this far from its track.
_GATE_METRES = 0.25
# A detection that is this near to a track of another kind is a misclassification.
_MISCLASSIFIED_METRES = 0.06
# An object may seem to have moved this far while it was out of view.
_DRIFT_METRES = 1.0
# A track may be this far outside its region.
_REGION_MARGIN_METRES = 0.1
# A track is confirmed by at least this many hits, and by this fraction of its latest frames.
_MIN_FRAMES = 3
_MIN_HIT_FRACTION = 0.4
_FRAMES_KEPT = 40
_RECENT_SECONDS = 5.0
# After localisation jumps this far, detections are ignored for this long.
_JUMP_METRES = 0.2
_SETTLING_SECONDS = 1.5
_NO_MATCH_COST = 1e3


@dataclass(eq=False)
class _Track:
    kind: str
    pose: Pose
    started_at: float
    seen_at: float
    # For each of the latest frames in which it should have been detected, whether it was.
    hits: deque[bool] = field(default_factory=lambda: deque([True], _FRAMES_KEPT))
    # The name is empty until the track is matched to an object.
    name: str = ""
    region: Region | None = None


class _Rank(IntEnum):
    """Why a known object could be the one that a track shows. The best reason is first."""

    JUST_PLACED = auto()
    BELIEVED_HERE = auto()
    MISSING = auto()
    NEARBY = auto()


class _Candidate(NamedTuple):
    rank: _Rank
    distance: float
    name: str


class Tracker:
    """Tracks detected objects, and gives the facts that say where they are."""

    def __init__(
        self, settings: DetectionsEntry, site: Site, new_object_defaults: NewObjectDefaults
    ) -> None:
        self._settings = settings
        self._site = site
        self._newcomers = new_object_defaults
        self._tracks: list[_Track] = []
        # The stamp of the latest view.
        self._now = 0.0
        self._settled_at = 0.0
        # The owner adds to this, because some detectors publish nothing when they see nothing.
        self.seconds_since_view = 0.0
        self._odom: Pose | None = None
        # The key is an object that a camera should see but does not, and that camera's topic.
        # The value says since when, and in how many frames.
        self._misses: dict[tuple[str, str], tuple[float, int]] = {}
        # These facts are believed, but their objects were seen to be absent.
        self._refuted: set[Fact] = set()
        # These facts say where a skill has just put an object that is still believed to be held.
        self.expected: set[Fact] = set()

    def poses(self) -> dict[str, Pose]:
        """Return the latest pose of each tracked object."""
        return {track.name: track.pose for track in self._tracks if track.name}

    def sees(self, fact: Fact) -> bool:
        """Return whether an object is being detected in the place that this fact says."""
        return any(
            track.name and self._is_fresh(track) and self._fact(track.name, track.region) == fact
            for track in self._tracks
        )

    def update(self, view: CameraView, belief: State) -> None:
        """Update the tracks from one camera picture."""
        self._now = view.stamp
        self.seconds_since_view = 0.0
        self._apply_localisation_change(view)
        if self._now < self._settled_at <= self._now + _SETTLING_SECONDS:
            return
        self._tracks = [track for track in self._tracks if self._should_keep(track, belief)]
        for detection in self._match(view.detections):
            self._start_track(detection)
        for track in self._tracks:
            if track.seen_at == self._now:
                self._update_region(track)
            elif self._is_visible(track.pose.position, track.region, view, belief):
                track.hits.append(False)
        confirmed = [track for track in self._tracks if self._is_ready_for_name(track)]
        for track in confirmed:
            self._assign_name(track, belief)
        self._detect_absences(view, belief)

    def add_findings(self, findings: Findings, belief: State) -> None:
        """Add the places of detected objects, the new objects, and the absent ones."""
        self._refuted &= belief.facts
        findings.truth |= dict.fromkeys(self._refuted, False)
        for track in self._tracks:
            if not track.name or not self._is_fresh(track):
                continue
            fact = self._fact(track.name, track.region)
            if fact and self._is_held(track.name, belief) and fact not in self.expected:
                continue
            if track.name not in belief.universe.types:
                if not fact or not track.region:
                    continue
                thing = SceneObject(track.name, self._newcomers.type_of(track.kind), track.kind)
                # A detector knows only the kind. If that is unfamiliar, the type is left open.
                is_unfamiliar = self._newcomers.unfamiliar_marks([thing], belief.domain)
                findings.objects.append(thing._replace(type="") if is_unfamiliar else thing)
                defaults = self._newcomers.facts_about(thing, track.region.holder, belief)
                findings.truth |= dict.fromkeys(defaults, True)
            findings.truth |= dict.fromkeys(self._believed_places(track.name, belief), False)
            if fact:
                findings.truth[fact] = True
                findings.add_origin("detections", track.seen_at, fact)

    def _apply_localisation_change(self, view: CameraView) -> None:
        """Move recent tracks by localisation's correction, since they are still where they were."""
        earlier = self._odom
        self._odom = view.odom
        if earlier is None or view.odom is None:
            return
        correction = view.odom @ earlier.inverse()
        for track in self._tracks:
            if self._now - track.seen_at < _RECENT_SECONDS:
                track.pose = correction @ track.pose
        ahead = view.camera_pose @ Pose.at(x=1)
        if (correction @ ahead).distance_to(ahead) > _JUMP_METRES:
            self._settled_at = self._now + _SETTLING_SECONDS
            self._tracks = [track for track in self._tracks if track.name]
            self._misses.clear()

    def _should_keep(self, track: _Track, belief: State) -> bool:
        unseen_seconds = self._now - track.seen_at
        if not track.name:
            # A false detection is kept with its misses. If it were dropped, it would start new
            # tracks until one was confirmed by chance.
            return unseen_seconds < max(_RECENT_SECONDS, self._settings.confirm_after)
        fact = self._fact(track.name, track.region)
        is_believed = fact in self._believed_places(track.name, belief)
        if self._is_held(track.name, belief) and fact not in self.expected:
            return is_believed
        return is_believed or unseen_seconds < _RECENT_SECONDS

    def _match(self, detections: list[Detection]) -> list[Detection]:
        """Assign detections to tracks and update those. Return the detections that are left."""
        costs = np.full((len(detections), len(self._tracks)), _NO_MATCH_COST)
        for row, (kind, pose) in enumerate(detections):
            for column, track in enumerate(self._tracks):
                if track.kind != kind:
                    continue
                distance = pose.distance_to(track.pose)
                if distance <= _GATE_METRES:
                    costs[row, column] = distance
        matched = set()
        rows, columns = linear_sum_assignment(costs)
        for row, column in zip(rows, columns, strict=True):
            if costs[row, column] < _NO_MATCH_COST:
                matched.add(row)
                track = self._tracks[column]
                track.pose = detections[row].pose
                track.seen_at = self._now
                track.hits.append(True)
        return [detection for row, detection in enumerate(detections) if row not in matched]

    def _start_track(self, detection: Detection) -> None:
        is_misclassified = any(
            track.pose.distance_to(detection.pose) < _MISCLASSIFIED_METRES
            for track in self._tracks
            if track.name or self._is_fresh(track)
        )
        unnamed_count = sum(not track.name for track in self._tracks)
        if not is_misclassified and unnamed_count < MAX_DETECTIONS:
            track = _Track(detection.kind, detection.pose, started_at=self._now, seen_at=self._now)
            self._tracks.append(track)

    def _update_region(self, track: _Track) -> None:
        position = track.pose.position
        if track.region is None or track.region.distance_to(position) > _REGION_MARGIN_METRES:
            track.region = self._site.region_at(position)

    def _is_ready_for_name(self, track: _Track) -> bool:
        is_steady = sum(track.hits) >= max(_MIN_FRAMES, _MIN_HIT_FRACTION * len(track.hits))
        has_lasted = self._now - track.started_at >= self._settings.confirm_after
        return not track.name and track.seen_at == self._now and is_steady and has_lasted

    def _assign_name(self, track: _Track, belief: State) -> None:
        """Match a confirmed track to a known or a new object, unless it is too early to tell."""
        if track.region is None:
            return
        objects = belief.universe.objects.values()
        names = [thing.name for thing in objects if thing.kind == track.kind]
        candidates = [self._as_candidate(name, track, belief) for name in names]
        best = min((candidate for candidate in candidates if candidate), default=None)
        has_strong_match = best is not None and best.rank <= _Rank.BELIEVED_HERE
        if not has_strong_match and any(self._is_held(name, belief) for name in names):
            return  # The track may be the object that the robot is holding.
        if best:
            name = best.name
        elif self._now - track.started_at < 2 * self._settings.confirm_after:
            return  # A new object is never removed again, so it must be seen for twice as long.
        else:
            taken = {*belief.universe.types, *(other.name for other in self._tracks)}
            name = self._newcomers.name_for(track.kind, taken)
        self._tracks = [other for other in self._tracks if other.name != name]
        track.name = name

    def _as_candidate(self, name: str, track: _Track, belief: State) -> _Candidate | None:
        """Rate a known object as the one that a track shows. Return None if it cannot be."""
        old_track = next((other for other in self._tracks if other.name == name), None)
        fact = self._fact(name, track.region)
        places = self._believed_places(name, belief)
        if fact in self.expected and not (old_track and old_track.region is track.region):
            return _Candidate(_Rank.JUST_PLACED, 0, name)
        if self._is_held(name, belief) or (old_track and old_track.seen_at >= track.started_at):
            return None
        if old_track is None and fact in places:
            return _Candidate(_Rank.BELIEVED_HERE, 0, name)
        if not places or any(missed == name for missed, _ in self._misses):
            distance = old_track.pose.distance_to(track.pose) if old_track else 0
            return _Candidate(_Rank.MISSING, distance, name)
        if old_track:
            distance = old_track.pose.distance_to(track.pose)
        else:
            regions = [self._region_of(place) for place in places]
            distances = [region.distance_to(track.pose.position) for region in regions if region]
            distance = min(distances, default=np.inf)
        return _Candidate(_Rank.NEARBY, distance, name) if distance <= _DRIFT_METRES else None

    def _detect_absences(self, view: CameraView, belief: State) -> None:
        """Refute an object's believed place when that place has been seen empty for long enough."""
        tracks = {track.name: track for track in self._tracks}
        for fact, region in self._detectable_places(belief):
            name = fact.arguments[0]
            track = tracks.get(name)
            if track and track.seen_at == self._now:
                self._misses = {key: miss for key, miss in self._misses.items() if key[0] != name}
                self._refuted.discard(fact)
                continue
            key = (name, view.camera.topic)
            points = track.pose.position if track else region.corners()
            if not self._is_visible(points, region, view, belief):
                self._misses.pop(key, None)
                continue
            since, frames = self._misses.get(key, (self._now, 0))
            frames += 1
            self._misses[key] = (since, frames)
            is_long = self._now - since >= self._settings.absent_after and frames >= _MIN_FRAMES
            kind = belief.universe.objects[name].kind
            if is_long and not self._has_unconfirmed_track(kind, since):
                self._refuted.add(fact)
                self._tracks = [other for other in self._tracks if other is not track]
                del self._misses[key]

    def _has_unconfirmed_track(self, kind: str, missed_since: float) -> bool:
        """Return whether a new track may still turn out to be an object that is being missed."""
        return any(
            not track.name
            and track.kind == kind
            and track.region
            and track.started_at < missed_since + self._settings.absent_after
            and self._now - track.started_at < _RECENT_SECONDS
            for track in self._tracks
        )

    def _detectable_places(self, belief: State) -> Iterator[tuple[Fact, Region]]:
        """Yield each believed fact that puts a detectable object in a region, with the region."""
        kinds = set(self._settings.classes.values())
        for region in self._site.regions:
            pattern = self._fact("?thing", region)
            if pattern is None:
                continue
            for binding in belief.join([pattern], {}):
                if belief.universe.objects[binding["?thing"]].kind in kinds:
                    yield pattern.bind(binding), region

    def _is_visible(
        self, points: Vector, region: Region | None, view: CameraView, belief: State
    ) -> bool:
        """Return whether the points are in the picture, in the camera's room, and not shut in."""
        if region and region.is_inside and self._is_shut(region.holder, belief):
            return False
        if not view.covers(points):
            return False
        centre = np.atleast_2d(points).mean(axis=0)
        return self._site.room_at(centre) == self._site.room_at(view.camera_pose.position)

    def _is_fresh(self, track: _Track) -> bool:
        return self._now + self.seconds_since_view - track.seen_at < self._settings.confirm_after

    def _is_held(self, name: str, belief: State) -> bool:
        return Fact(self._settings.held or "", (name,)) in belief.facts

    def _is_shut(self, name: str, belief: State) -> bool:
        return Fact(self._settings.shut or "", (name,)) in belief.facts

    def _fact(self, name: str, region: Region | None) -> Fact | None:
        """Return the fact that says that this object is in this region."""
        if region is None:
            return None
        predicate = self._settings.inside if region.is_inside else self._settings.on
        return Fact(predicate, (name, region.holder)) if predicate else None

    def _region_of(self, fact: Fact) -> Region | None:
        return self._site.region_of(fact.arguments[1], fact.name == self._settings.inside)

    def _believed_places(self, name: str, belief: State) -> list[Fact]:
        places = []
        for predicate in (self._settings.on, self._settings.inside):
            if predicate:
                pattern = Fact(predicate, (name, "?place"))
                places += [pattern.bind(binding) for binding in belief.join([pattern], {})]
        return places
