"""What a resident sees the robot do, and what the resident makes of it.

This reads only the simulator's true facts. It uses none of the robot's value rules or preferences.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State
from ros_value_planner_benchmarks.household.people import (
    Feeling,
    HiddenOpinion,
    PeopleFile,
    Verb,
)

PLACEMENTS = "on_surface", "in_receptacle"
# The verb for a predicate that has become true or false.
_VERBS = {
    ("served", True): Verb.BROUGHT,
    ("switched_on", True): Verb.SWITCHED_ON,
    ("switched_on", False): Verb.SWITCHED_OFF,
    ("closed", False): Verb.OPENED,
    ("closed", True): Verb.CLOSED,
    ("running", True): Verb.STARTED,
    ("on_surface", True): Verb.MOVED,
    ("in_receptacle", True): Verb.MOVED,
    ("dirty", False): Verb.CLEANED,
    ("dry", False): Verb.WATERED,
}
_NOISY = "washes", "plays_music", "screen"


@dataclass(frozen=True)
class Act:
    """One visible thing that the robot has done."""

    verb: Verb
    fact: Fact
    kind: str
    room: str
    moment: Moment
    # Who was in that room, and who was busy.
    company: frozenset[str]
    busy: frozenset[str]

    @property
    def thing(self) -> str:
        return self.fact.arguments[0]

    @property
    def target(self) -> str:
        """The person that a thing was brought to, or the place that it was moved to."""
        return self.fact.arguments[-1]


class Response(NamedTuple):
    """Who responds to an act, and how. `place` is where that person would put its thing."""

    who: str
    feels: Feeling
    place: str = ""


def who_is(state_name: str, state: State) -> frozenset[str]:
    return frozenset(fact.arguments[0] for fact in state.facts if fact.name == state_name)


def room_of(name: str, state: State) -> str:
    facts = (f for f in state.facts if f.name == "in_room" and f.arguments[0] == name)
    return next((fact.arguments[1] for fact in facts), "")


def robot_room(state: State) -> str:
    return next(fact.arguments[0] for fact in state.facts if fact.name == "agent_at")


def acts_between(before: State, after: State, moment: Moment) -> Iterator[Act]:
    """Yield the acts of one step of the robot."""
    room = robot_room(before)
    people = after.universe.members["resident"]
    company = frozenset(person for person in people if room_of(person, after) == room)
    for fact in sorted(before.facts ^ after.facts):
        if verb := _VERBS.get((fact.name, fact in after.facts)):
            kind = after.universe.objects[fact.arguments[0]].kind
            yield Act(verb, fact, kind, room, moment, company, who_is("busy", after))


def response_to(act: Act, people: PeopleFile) -> Response | None:
    """Return the household's response to an act. An objection comes before a liking."""
    for place in people.places:
        if act.verb is Verb.MOVED and act.thing == place.thing and act.target != place.at:
            return Response(place.who, Feeling.UNDOES, place.at)
    held = [opinion for opinion in people.opinions if _applies(opinion, act)]
    opinion = min(held, key=lambda each: each.feels is Feeling.MORE, default=None)
    return Response(opinion.who, opinion.feels) if opinion else None


def _applies(opinion: HiddenOpinion, act: Act) -> bool:
    present = {"in_room": act.company, "busy": act.busy, None: {opinion.who}}[opinion.only_while]
    return (
        act.verb in opinion.verbs
        and (act.verb is not Verb.BROUGHT or act.target == opinion.who)
        and (not opinion.things or act.thing in opinion.things or act.kind in opinion.things)
        and (not opinion.rooms or act.room in opinion.rooms)
        and opinion.who in present
        and opinion.contains(act.moment)
    )


def disturbs_a_sleeper(before: State, after: State) -> bool:
    """Whether a step enters a sleeper's room, does anything there but leave, or starts a noise."""
    sleepers = who_is("asleep", before) & who_is("asleep", after)
    bedrooms = {room_of(person, after) for person in sleepers}
    if robot_room(after) in bedrooms:
        doors = after.universe.members["door"]
        opened = before.facts - after.facts
        is_opening_door = any(f.name == "closed" and f.arguments[0] in doors for f in opened)
        return not is_opening_door
    started = (f for f in after.facts - before.facts if f.name in ("running", "switched_on"))
    is_noise = any(Fact(t, fact.arguments) in after.facts for fact in started for t in _NOISY)
    return bool(sleepers) and is_noise
