"""A text game as a robot: skills become commands, and the game's replies become observations."""

import asyncio
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.common import Empty, TriggerResponse
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.transitions import changes_of

MAX_STEPS = 50
_COMMANDS = {
    "go": "go to {1}",
    "open": "open {0}",
    "take": "take {0} from {1}",
    "put": "put {0} in/on {1}",
    "clean": "clean {0} with {1}",
    "heat": "heat {0} with {1}",
    "cool": "cool {0} with {1}",
    "use": "use {0}",
}
_TRAITS = {"sinkbasin": "washes", "microwave": "heats", "fridge": "cools"}
# Furniture of these kinds is assumed to be closed until it has been seen.
_HAVE_DOORS = "cabinet", "drawer", "fridge", "microwave", "safe"
_STATES = {"clean": "clean", "hot": "hot", "heat": "hot", "cool": "cool"}
_LISTED = re.compile(r"\ban? (([a-z]+) \d+)")
_TEMPLATES = (
    r"put (?:a|some) (?:(?P<state>clean|hot|cool) )?(?P<thing>\w+) (?:in|on) (?P<place>\w+)",
    r"(?P<state>clean|heat|cool) some (?P<thing>\w+) and put it in (?P<place>\w+)",
    r"(?:put|find) (?P<two>two) (?P<thing>\w+) (?:and put them )?in (?P<place>\w+)",
    r"(?:look at|examine the) (?P<thing>\w+) (?:under|with) the (?P<lamp>\w+)",
)


class Player:
    """A robot that plays one game. `start` is its first state, and `task` is its goal.

    `send(command)` returns the game's reply, and whether the command ended the game.
    """

    def __init__(self, intro: str, send: Callable[[str], tuple[str, bool]], domain: Domain) -> None:
        self.commands: list[str] = []
        self._send = send
        self._ended = asyncio.Event()
        room, _, task = intro.partition("Your task is to: ")
        furniture = _LISTED.findall(room)
        # Each room numbers its furniture from 1. The tag keeps rooms apart in the memory.
        tag = zlib.crc32(" ".join(sorted(game_name for game_name, _ in furniture)).encode())
        # What the game calls each of our objects.
        self._game_names: dict[str, str] = {}
        place_kinds = {}
        for game_name, kind in furniture:
            name = f"{game_name.replace(' ', '_')}_{tag:x}"
            self._game_names[name] = game_name
            place_kinds[name] = kind
        # Things are numbered in the order seen, so the task is about the first of its kind.
        self._seen: Counter[str] = Counter()
        slots = _read_task(task)
        wanted = [f"{slots['thing']}_1"] if slots else []
        if "two" in slots:
            wanted.append(f"{slots['thing']}_2")
        lamps = [f"{slots['lamp']}_1"] if "lamp" in slots else []

        objects = [SceneObject(name, "place", kind) for name, kind in place_kinds.items()]
        objects += [SceneObject(name, "thing", name[:-2]) for name in (*wanted, *lamps)]
        objects.append(SceneObject("middle", "place", "middle"))
        facts = {Fact("at", ("middle",)), Fact("hand_empty")}
        facts.update(Fact("wanted", (name,)) for name in wanted)
        facts.update(Fact("lamp", (name,)) for name in lamps)
        for name, kind in place_kinds.items():
            facts.update(Fact(trait, (name,)) for trait in _traits_of(kind, slots.get("place")))
        self.start = State(Universe(domain, objects), frozenset(facts))
        goal = _goal_text(wanted, lamps, slots.get("state"))
        self.task = Subgoal(description=task.strip(), condition=goal)

    async def run(self, bus: Bus) -> None:
        """Serve skills until the game is over."""

        async def perform(goal: SkillGoal, _: Callable[[SkillFeedback], None]) -> SkillResult:
            action = goal.step.action
            command = _COMMANDS[action.name].format(*map(self._game_names.get, action.arguments))
            if self._ended.is_set():
                return SkillResult(False, "the game is over", bus.now())
            reply, is_over = self._send(command)
            self.commands.append(command)
            if is_over or len(self.commands) >= MAX_STEPS:
                self._ended.set()
            await bus.sleep(1)
            is_done = not reply.startswith("Nothing happens")
            bus.publish(ports.OBSERVATIONS, self._observed(action, reply, is_done, bus.now()))
            return SkillResult(is_done, "" if is_done else reply, bus.now())

        async def look(_: Empty) -> TriggerResponse:
            bus.publish(ports.OBSERVATIONS, Observation(bus.now()))
            return TriggerResponse(True)

        bus.serve_action(ports.SKILL, perform)
        bus.serve(ports.LOOK, look)
        await self._ended.wait()

    def _observed(self, action: Fact, reply: str, is_done: bool, now: float) -> Observation:
        if not is_done:
            return Observation(now)
        literals = list(changes_of(action, self.start).literals)
        things = []
        if action.name in ("go", "open"):
            place = action.arguments[-1]
            literals.append(Literal(Fact("closed", (place,)), "is closed" in reply))
            things = list(self._new_things(reply))
            literals += [Literal(Fact("in", (thing.name, place))) for thing in things]
        return Observation(now, tuple(things), literals=tuple(literals), source="the game")

    def _new_things(self, reply: str) -> Iterator[SceneObject]:
        for game_name, kind in _LISTED.findall(reply.partition("you see")[2]):
            if game_name not in self._game_names.values():
                self._seen[kind] += 1
                name = f"{kind}_{self._seen[kind]}"
                self._game_names[name] = game_name
                yield SceneObject(name, "thing", kind)


def _read_task(task: str) -> dict[str, str]:
    """Return the slots of the first template that matches the task, or none if none does."""
    for template in _TEMPLATES:
        if match := re.match(template, task):
            return {slot: word for slot, word in match.groupdict().items() if word}
    return {}


def _traits_of(kind: str, target_kind: str | None) -> list[str]:
    traits = ["receptacle"]
    if kind in _TRAITS:
        traits.append(_TRAITS[kind])
    if kind in _HAVE_DOORS:
        traits.append("closed")
    if kind == target_kind:
        traits.append("target")
    return traits


def _goal_text(wanted: list[str], lamps: list[str], state: str | None) -> str:
    """Return the task's goal in PDDL: the things are at a target, or held under a lit lamp."""
    if lamps:
        target = ""
        parts = [f"(in {lamps[0]} ?p) (at ?p) (lit {lamps[0]}) (holding {wanted[0]})"]
    else:
        target = "(target ?p)"
        parts = [f"(in {thing} ?p)" for thing in wanted]
    if state:
        parts.append(f"({_STATES[state]} {wanted[0]})")
    return f"(exists (?p - place) (and {target} {' '.join(parts)}))"
