"""Reads a whole robot file, and checks it against a domain and its objects."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import Document, KeyPath, fold_case, read_yaml
from ros_value_planner.messages.dynamic_messages import is_installed
from ros_value_planner.planning.robot_limits import parse_extra_precondition
from ros_value_planner.robots.bridge.calls import NOTICE_FIELDS, Call, CallKind, read_call
from ros_value_planner.robots.bridge.expressions import Expression
from ros_value_planner.robots.bridge.layers import Layer, Layers
from ros_value_planner.robots.bridge.readings import Reading, ReadingForm, read_reading
from ros_value_planner.robots.bridge.robot_file import (
    DetectionsEntry,
    RobotFile,
    SkillEntry,
    checked_ros_name,
)
from ros_value_planner.robots.site.frames import TF_TYPE
from ros_value_planner.robots.site.site_file import Site, path_relative_to, read_site
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.new_object_defaults import NewObjectDefaults
from ros_value_planner.world.pddl.domain import Action, Domain
from ros_value_planner.world.pddl.model import TOTAL_COST
from ros_value_planner.world.state import Universe

_DETECTIONS_TYPE = "vision_msgs/msg/Detection3DArray"
_ASSUME_ALL = "all"


class Evidence(StrEnum):
    """How the bridge knows that an effect of a step has happened."""

    SENSED = auto()
    CHECKED_BY_LOOKING = "checked by looking"
    ASSUMED = auto()


@dataclass(frozen=True)
class Binding:
    """A PDDL action, and the calls that carry it out."""

    action: Action
    entry: SkillEntry
    calls: tuple[Call, ...]
    stop: tuple[Call, ...]
    before_next: tuple[Call, ...]
    # Where the entry is in the robot file.
    path: KeyPath

    @property
    def all_calls(self) -> tuple[Call, ...]:
        return self.calls + self.stop + self.before_next

    def effects(self) -> Iterator[Fact]:
        """Yield each fact and quantity that the action changes, except its cost."""
        for effect in self.action.all_effects:
            change = effect.change
            fact = change.fact if isinstance(change, Literal) else change.term
            if fact != TOTAL_COST:
                yield fact

    def expressions(self) -> Iterator[Expression]:
        for call in self.all_calls:
            yield from call.expressions()


@dataclass(frozen=True)
class Robot:
    """A robot file that has been read and checked, with its site."""

    document: Document
    file: RobotFile
    site: Site
    # The key is the action's name.
    bindings: Mapping[str, Binding]
    readings: tuple[Reading, ...]
    # These calls are made for each alert and question.
    tell: tuple[Call, ...]

    def evidence_for(self, binding: Binding, fact: Fact) -> Evidence | None:
        """Return how this effect is known. A reading that covers it comes before `assumes`."""
        if any(reading.covers(fact) for reading in self.readings):
            return Evidence.SENSED
        return self.evidence_for_predicate(binding, fact.name)

    def evidence_for_predicate(self, binding: Binding, name: str) -> Evidence | None:
        """Return how a predicate or function is known, for objects that no reading names."""
        if name in binding.entry.assumes or _ASSUME_ALL in binding.entry.assumes:
            return Evidence.ASSUMED
        detections = self.file.detections
        if detections and name in (detections.on, detections.inside):
            return Evidence.CHECKED_BY_LOOKING
        if any(reading.subject.name == name for reading in self.readings):
            return Evidence.SENSED
        return None

    @property
    def whereabouts(self) -> Reading | None:
        """The reading that gives the robot's own room. It is the first reading with `room`."""
        return next((each for each in self.readings if each.form is ReadingForm.ROOM), None)

    @property
    def uses_frames(self) -> bool:
        """Whether an expression, a camera or a reading needs transforms."""
        if self.file.detections or any(reading.entry.frame for reading in self.readings):
            return True
        texts = [expression.text.lower() for expression in self._expressions()]
        return any("facing" in text or "in_frame" in text for text in texts)

    def calls(self) -> Iterator[Call]:
        for binding in self.bindings.values():
            yield from binding.all_calls
        yield from self.tell

    def arguments_of(self, function: str) -> Iterator[tuple[str, Place]]:
        """Yield each constant or parameter that is passed first to a function, with its place."""
        for expression in self._expressions():
            for name, argument in expression.lookups:
                if name == function:
                    yield argument, expression.place

    @property
    def optional_topics(self) -> set[str]:
        """The topics that a `due_if` reads. If one is silent, that test is simply false."""
        tests = (call.due_if for call in self.calls() if call.due_if)
        return {topic for test in tests for name, topic in test.lookups if name == "latest"}

    def missing_packages(self) -> list[str]:
        """Return the interface packages that the file needs, but that are not installed."""
        types = [call.type for call in self.calls()]
        types += [reading.type for reading in self.readings]
        if self.uses_frames:
            types.append(TF_TYPE)
        if self.file.detections:
            types.append(_DETECTIONS_TYPE)
        return sorted({name.split("/")[0] for name in types if name and not is_installed(name)})

    def _expressions(self) -> Iterator[Expression]:
        for call in self.calls():
            yield from call.expressions()


def read_robot(document: Document, universe: Universe) -> Robot:
    """Read a robot file and its site file. Raises InputError at the first mistake."""
    file = document.parse(RobotFile)
    site = read_site(read_yaml(path_relative_to(document, file.site))) if file.site else Site()
    site.check_names(universe)
    robot = Robot(
        document=document,
        file=file,
        site=site,
        bindings=_read_bindings(document, file, universe.domain),
        readings=tuple(_read_readings(document, file, universe)),
        tell=tuple(_read_tell(document, file)),
    )
    _check_readings(robot)
    if file.detections:
        _check_detections(robot, file.detections, universe)
    for binding in robot.bindings.values():
        _check_binding(robot, binding, universe.domain)
    _check_lookups(robot)
    return robot


def check_classes(robot: Robot, new_object_defaults: NewObjectDefaults, domain: Domain) -> None:
    """Raise InputError if an object of a detected class could not be added to the belief."""
    detections = robot.file.detections
    if detections is None:
        return
    for label, kind in detections.classes.items():
        place = robot.document.place("detections", "classes", label)
        type_ = new_object_defaults.type_of(kind)
        if type_ not in domain.supertypes:
            raise InputError(place, unknown("type", type_, domain.supertypes))
        for predicate in (detections.on, detections.inside):
            if predicate and domain.predicates[predicate][0] not in domain.supertypes[type_]:
                raise InputError(place, f"the predicate '{predicate}' does not take a {kind}")


def _read_bindings(document: Document, file: RobotFile, domain: Domain) -> dict[str, Binding]:
    skills: dict[str, tuple[SkillEntry, KeyPath]] = {}
    if file.other_skills:
        skills = dict.fromkeys(domain.actions, (file.other_skills, ("other_skills",)))
    for name, entry in file.skills.items():
        if name not in domain.actions:
            cause = unknown("action", name, domain.actions)
            raise InputError(document.place("skills", name), cause)
        skills[name] = (entry, ("skills", name))

    # An expression may use the result of any call in the file.
    all_calls = list(file.calls.values())
    for entry, _ in skills.values():
        all_calls += entry.do + entry.stop + entry.before_next
    results = {call.result for call in all_calls if call.result}

    def read_calls(name: str, key: str) -> tuple[Call, ...]:
        entry, path = skills[name]
        calls = []
        for index, call in enumerate(getattr(entry, key)):
            layers = Layers.resolve(Layer(call, document, (*path, key, index)), file.calls, "calls")
            calls.append(read_call(layers, domain.actions[name].parameters, results))
        return tuple(calls)

    return {
        name: Binding(
            action=domain.actions[name],
            entry=entry,
            calls=read_calls(name, "do"),
            stop=read_calls(name, "stop"),
            before_next=read_calls(name, "before_next"),
            path=path,
        )
        for name, (entry, path) in skills.items()
    }


def _read_readings(document: Document, file: RobotFile, universe: Universe) -> Iterator[Reading]:
    for index, entry in enumerate(file.facts):
        layers = Layers.resolve(Layer(entry, document, ("facts", index)), file.readings, "readings")
        yield read_reading(layers, universe)


def _read_tell(document: Document, file: RobotFile) -> Iterator[Call]:
    for index, entry in enumerate(file.tell):
        layers = Layers.resolve(Layer(entry, document, ("tell", index)), file.calls, "calls")
        if part := layers.merged.part:
            cause = "these are made even on an emergency stop"
            raise layers.error(f"{cause}, so they may not move the {part}")
        call = read_call(layers, NOTICE_FIELDS, set())
        if call.kind in (CallKind.ASK, CallKind.PLANSYS2):
            raise layers.error(f"tell takes a topic, service, action or python, not {call.kind}")
        yield call


def _check_binding(robot: Robot, binding: Binding, domain: Domain) -> None:
    entry = binding.entry
    action = binding.action

    def place(*keys: str) -> Place:
        return robot.document.place(*binding.path, *keys)

    assumable = {*domain.predicates, *domain.functions, _ASSUME_ALL}
    for name in entry.assumes:
        if name not in assumable:
            raise InputError(place("assumes"), unknown("predicate", name, assumable))
    for key in ("reaches", "lifts"):
        for variable in getattr(entry, key):
            if variable not in action.parameters:
                raise InputError(place(key), unknown("parameter", variable, action.parameters))
    if any(call.kind not in (CallKind.TOPIC, CallKind.SERVICE) for call in binding.stop):
        cause = "these are made even on an emergency stop, so they may only be topics and services"
        raise InputError(place("stop"), f"{cause}; put what moves under 'before_next'")
    for key, calls in (("do", binding.calls), ("stop", binding.stop)):
        if any(call.entry.due_if and not call.entry.use for call in calls):
            raise InputError(place(key), "'due_if' is only for a call under 'before_next'")
    if entry.needs:
        parse_extra_precondition(entry.needs, action, domain, place("needs"))
    changed = sorted({fact.name for fact in binding.effects()})
    unsensed = [name for name in changed if not robot.evidence_for_predicate(binding, name)]
    if unsensed:
        cause = f"{action.name} changes {', '.join(unsensed)}, which nothing senses"
        advice = f"add to 'facts', or write assumes: [{', '.join([*entry.assumes, *unsensed])}]"
        raise InputError(place(), f"{cause}; {advice}")


def _check_readings(robot: Robot) -> None:
    for index, reading in enumerate(robot.readings):
        place = robot.document.place("facts", index)
        if reading.form is ReadingForm.ROOM and not robot.site.rooms:
            raise InputError(place, "the site file has no rooms")
        for earlier in robot.readings[:index]:
            if reading.covers(earlier.subject) or earlier.subject.match(reading.subject, {}):
                raise InputError(place, f"{earlier.subject} is sensed twice")


def _check_detections(robot: Robot, detections: DetectionsEntry, universe: Universe) -> None:
    domain = universe.domain

    def check_predicate(key: str, name: str | None, arity: int) -> None:
        place = robot.document.place("detections", key)
        if name and name not in domain.predicates:
            raise InputError(place, unknown("predicate", name, domain.predicates))
        if name and len(domain.predicates[name]) != arity:
            raise InputError(place, f"'{name}' must take {arity} argument(s)")

    check_predicate("on", detections.on, arity=2)
    check_predicate("in", detections.inside, arity=2)
    check_predicate("shut", detections.shut, arity=1)
    check_predicate("held", detections.held, arity=1)
    for region in robot.site.regions:
        key = "in" if region.is_inside else "on"
        predicate = detections.inside if region.is_inside else detections.on
        if predicate is None:
            cause = f"give '{key}', for the region of {region.holder}"
            raise InputError(robot.document.place("detections"), cause)
        if domain.predicates[predicate][1] not in domain.supertypes[universe.types[region.holder]]:
            place = robot.site.document.place(region.section, region.holder)
            raise InputError(place, f"nothing can be {key} {region.holder}")


def _check_lookups(robot: Robot) -> None:
    for name, place in robot.arguments_of("pose"):
        if not name.startswith("?") and fold_case(name) not in robot.site.poses:
            raise InputError(place, unknown("pose", name, robot.site.poses))
    for topic, place in robot.arguments_of("latest"):
        try:
            checked_ros_name(topic)
        except ValueError as error:
            raise InputError(place, str(error)) from None
