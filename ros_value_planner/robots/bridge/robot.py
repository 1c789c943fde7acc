"""A robot file as a whole, checked against a domain and its objects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, KeyPath, folded, read_yaml
from ros_value_planner.messages.any_type import is_installed
from ros_value_planner.planning.robot_limits import further_condition
from ros_value_planner.robots.bridge.calls import Call, Kind, read_call
from ros_value_planner.robots.bridge.expressions import Expression
from ros_value_planner.robots.bridge.notices import NOTICE_NAMES
from ros_value_planner.robots.bridge.readings import Form, Reading, read_reading
from ros_value_planner.robots.bridge.robot_file import (
    CallEntry,
    Layer,
    Layers,
    RobotFile,
    SkillEntry,
    ros_name,
)
from ros_value_planner.robots.site.frames import TF_TYPE
from ros_value_planner.robots.site.site_file import Site, beside, read_site
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.newcomers import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Action, Domain
from ros_value_planner.world.pddl.model import TOTAL_COST
from ros_value_planner.world.state import Universe

DETECTIONS_TYPE = "vision_msgs/msg/Detection3DArray"
_ALL = "all"


class Evidence(StrEnum):
    SENSED = auto()
    CHECKED_BY_LOOKING = "checked by looking"
    ASSUMED = auto()


@dataclass(frozen=True)
class Binding:
    action: Action
    entry: SkillEntry
    calls: tuple[Call, ...]
    stop: tuple[Call, ...]
    before_next: tuple[Call, ...]
    place: Place

    @property
    def all_calls(self) -> tuple[Call, ...]:
        return *self.calls, *self.stop, *self.before_next

    def effects(self) -> Iterator[Fact]:
        for effect in self.action.all_effects:
            change = effect.change
            if (fact := change.fact if isinstance(change, Literal) else change.term) != TOTAL_COST:
                yield fact

    def expressions(self) -> Iterator[Expression]:
        for call in self.all_calls:
            yield from call.expressions()


@dataclass(frozen=True)
class Robot:
    document: Document
    file: RobotFile
    site: Site
    bindings: Mapping[str, Binding]
    readings: tuple[Reading, ...]
    # The calls that are given each alert and question.
    tell: tuple[Call, ...]

    def evidence(self, binding: Binding, name: str) -> Evidence | None:
        """For a predicate or function, of the objects that no reading names."""
        if {name, _ALL}.intersection(binding.entry.assumes):
            return Evidence.ASSUMED
        if (seeing := self.file.detections) and name in (seeing.on, seeing.inside):
            return Evidence.CHECKED_BY_LOOKING
        return Evidence.SENSED if any(r.subject.name == name for r in self.readings) else None

    def evidence_for(self, binding: Binding, fact: Fact) -> Evidence | None:
        is_sensed = any(reading.covers(fact) for reading in self.readings)
        return Evidence.SENSED if is_sensed else self.evidence(binding, fact.name)

    @property
    def whereabouts(self) -> Reading | None:
        """The first reading of a room is taken to be the robot's own."""
        return next((reading for reading in self.readings if reading.form is Form.ROOM), None)

    def calls(self) -> Iterator[Call]:
        for binding in self.bindings.values():
            yield from binding.all_calls
        yield from self.tell

    def lookups(self, *functions: str) -> Iterator[tuple[str, Place]]:
        for call in self.calls():
            for expression in call.expressions():
                yield from ((s, expression.place) for f, s in expression.lookups if f in functions)

    @property
    def uses_frames(self) -> bool:
        texts = (e.text for call in self.calls() for e in call.expressions())
        is_asked = any("facing" in text.lower() or "in_frame" in text.lower() for text in texts)
        return is_asked or bool(self.file.detections) or any(r.entry.frame for r in self.readings)

    def uninstalled(self) -> list[str]:
        types = [call.type for call in self.calls()] + [r.type for r in self.readings]
        types += [TF_TYPE] * self.uses_frames + [DETECTIONS_TYPE] * bool(self.file.detections)
        return sorted({name.split("/")[0] for name in types if name and not is_installed(name)})


def read_robot(document: Document, universe: Universe) -> Robot:
    file, domain = document.parse(RobotFile), universe.domain
    site = read_site(read_yaml(beside(document, file.site))) if file.site else Site()
    for key, cause in site.strangers_to(universe):
        raise InputError(site.document.place(*key), cause)
    entries: dict[str, tuple[SkillEntry, KeyPath]] = {}
    if file.other_skills:
        entries = dict.fromkeys(domain.actions, (file.other_skills, ("other_skills",)))
    for name, entry in file.skills.items():
        if name not in domain.actions:
            raise InputError(
                document.place("skills", name), unknown("action", name, domain.actions)
            )
        entries[name] = entry, ("skills", name)
    used = (call for e, _ in entries.values() for call in (*e.do, *e.stop, *e.before_next))
    results = {call.result for call in (*file.calls.values(), *used) if call.result}

    def sequence(
        action: Action, given: tuple[CallEntry, ...], *path: str | int
    ) -> tuple[Call, ...]:
        tops = (Layer(entry, document, (*path, index)) for index, entry in enumerate(given))
        layered = (Layers.of(top, file.calls, "calls") for top in tops)
        return tuple(read_call(layers, action.parameters, results) for layers in layered)

    bindings = {
        name: Binding(
            action := domain.actions[name],
            entry,
            sequence(action, entry.do, *path, "do"),
            sequence(action, entry.stop, *path, "stop"),
            sequence(action, entry.before_next, *path, "before_next"),
            document.place(*path),
        )
        for name, (entry, path) in entries.items()
    }
    tops = (Layer(entry, document, ("facts", index)) for index, entry in enumerate(file.facts))
    readings = tuple(read_reading(Layers.of(t, file.readings, "readings"), universe) for t in tops)
    robot = Robot(document, file, site, bindings, readings, tuple(_read_tell(document, file)))
    _check_sensing(robot, universe)
    for name, (_, path) in entries.items():
        _check_binding(robot, bindings[name], universe, path)
    _check_lookups(robot)
    return robot


def _read_tell(document: Document, file: RobotFile) -> Iterator[Call]:
    for index, entry in enumerate(file.tell):
        layers = Layers.of(Layer(entry, document, ("tell", index)), file.calls, "calls")
        if part := layers.merged.part:
            cause = "these are made even on an emergency stop"
            raise layers.error(f"{cause}, so they may not move the {part}")
        call = read_call(layers, NOTICE_NAMES, set())
        if call.kind in (Kind.ASK, Kind.PLANSYS2):
            raise layers.error(f"tell takes a topic, service, action or python, not {call.kind}")
        yield call


def check_classes(robot: Robot, newcomers: NewObjectDefaults, domain: Domain) -> None:
    if (seeing := robot.file.detections) is None:
        return
    for label, kind in seeing.classes.items():
        place = robot.document.place("detections", "classes", label)
        if (type_ := newcomers.type_of(kind)) not in domain.lineages:
            raise InputError(place, unknown("type", type_, domain.lineages))
        for relation in filter(None, (seeing.on, seeing.inside)):
            if domain.predicates[relation][0] not in domain.lineages[type_]:
                raise InputError(place, f"'{relation}' cannot be said of a {kind}")


def _check_binding(robot: Robot, binding: Binding, universe: Universe, path: KeyPath) -> None:
    entry, action, domain, place = (
        binding.entry,
        binding.action,
        universe.domain,
        robot.document.place,
    )
    known = {*domain.predicates, *domain.functions, _ALL}
    for name in entry.assumes:
        if name not in known:
            raise InputError(place(*path, "assumes"), unknown("predicate", name, known))
    for key in ("reaches", "lifts"):
        for variable in getattr(entry, key):
            if variable not in action.parameters:
                cause = unknown("parameter", variable, action.parameters)
                raise InputError(place(*path, key), cause)
    if any(call.kind not in (Kind.TOPIC, Kind.SERVICE) for call in binding.stop):
        cause = "these are made even on an emergency stop, so they may only be topics and services"
        raise InputError(place(*path, "stop"), f"{cause}; put what moves under 'before_next'")
    if entry.needs:
        further_condition(entry.needs, action, domain, place(*path, "needs"))
    if unseen := sorted({f.name for f in binding.effects() if not robot.evidence(binding, f.name)}):
        cause = f"{action.name} changes {', '.join(unseen)}, which nothing senses"
        advice = f"add to 'facts', or write assumes: [{', '.join([*entry.assumes, *unseen])}]"
        raise InputError(binding.place, f"{cause}; {advice}")


def _check_sensing(robot: Robot, universe: Universe) -> None:
    place, domain = robot.document.place, universe.domain
    for index, reading in enumerate(robot.readings):
        if reading.form is Form.ROOM and not robot.site.rooms:
            raise InputError(place("facts", index), "the site file has no rooms")
        earlier = (other.subject for other in robot.readings[:index])
        if twice := [f for f in earlier if reading.covers(f) or f.match(reading.subject, {})]:
            raise InputError(place("facts", index), f"{twice[0]} is sensed twice")
    if (seeing := robot.file.detections) is None:
        return
    named = (
        ("on", seeing.on, 2),
        ("in", seeing.inside, 2),
        ("shut", seeing.shut, 1),
        ("held", seeing.held, 1),
    )
    for key, name, arity in named:
        if name and name not in domain.predicates:
            raise InputError(
                place("detections", key), unknown("predicate", name, domain.predicates)
            )
        if name and len(domain.predicates[name]) != arity:
            raise InputError(place("detections", key), f"'{name}' must take {arity} argument(s)")
    for region in robot.site.regions:
        key, relation = ("in", seeing.inside) if region.is_inside else ("on", seeing.on)
        if relation is None:
            raise InputError(
                place("detections"), f"give '{key}', for the region of {region.holder}"
            )
        if domain.predicates[relation][1] not in domain.lineages[universe.types[region.holder]]:
            where = robot.site.document.place(
                "insides" if region.is_inside else "tops", region.holder
            )
            raise InputError(where, f"nothing can be {key} {region.holder}")


def _check_lookups(robot: Robot) -> None:
    for name, place in robot.lookups("pose"):
        if not name.startswith("?") and folded(name) not in robot.site.poses:
            raise InputError(place, unknown("pose", name, robot.site.poses))
    for name, place in robot.lookups("latest"):
        try:
            ros_name(name)
        except ValueError as error:
            raise InputError(place, str(error)) from None
