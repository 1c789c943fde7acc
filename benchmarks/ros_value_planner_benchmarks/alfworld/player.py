"""A text game as a robot: skills become commands, and its replies become observations."""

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
# Until they have been seen, these are taken to be shut.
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
    """`send(command)` gives the game's reply, and whether that has ended the game."""

    def __init__(self, intro: str, send: Callable[[str], tuple[str, bool]], domain: Domain) -> None:
        self.commands: list[str] = []
        self._send, self._ended = send, asyncio.Event()
        room, _, task = intro.partition("Your task is to: ")
        # Each room numbers its furniture from 1, and the memory must not take one for another.
        tag = zlib.crc32(" ".join(sorted(name for name, _ in _LISTED.findall(room))).encode())
        places = {
            f"{said.replace(' ', '_')}_{tag:x}": (said, k) for said, k in _LISTED.findall(room)
        }
        self._said = {name: said for name, (said, _) in places.items()}
        # Things are numbered as they are seen, so the task's is the first of its kind.
        self._seen: Counter[str] = Counter()
        match = next(filter(None, (re.match(template, task) for template in _TEMPLATES)), None)
        asked = {key: word for key, word in match.groupdict().items() if word} if match else {}
        wanted = [f"{asked['thing']}_{n + 1}" for n in range(1 + ("two" in asked))] if asked else []
        lamps = [f"{asked['lamp']}_1"] if "lamp" in asked else []
        objects = [SceneObject(name, "place", kind) for name, (_, kind) in places.items()]
        objects += [SceneObject(name, "thing", name[:-2]) for name in (*wanted, *lamps)]
        facts = {Fact("at", ("middle",)), Fact("hand_empty")}
        facts.update(
            Fact(t, (n,)) for t, names in (("wanted", wanted), ("lamp", lamps)) for n in names
        )
        for name, (_, kind) in places.items():
            traits = ["receptacle", _TRAITS.get(kind), "closed" * (kind in _HAVE_DOORS)]
            traits.append("target" * (kind == asked.get("place")))
            facts.update(Fact(trait, (name,)) for trait in traits if trait)
        universe = Universe(domain, [*objects, SceneObject("middle", "place", "middle")])
        self.start = State(universe, frozenset(facts))
        parts = [f"(in {thing} ?p)" for thing in wanted]
        if lamps:
            parts = [f"(in {lamps[0]} ?p) (at ?p) (lit {lamps[0]}) (holding {wanted[0]})"]
        parts += [f"({_STATES[asked['state']]} {wanted[0]})"] if "state" in asked else []
        goal = f"(exists (?p - place) (and {'(target ?p)' * (not lamps)} {' '.join(parts)}))"
        self.task = Subgoal(description=task.strip(), condition=goal)

    async def run(self, bus: Bus) -> None:
        """Returns when the game is over."""

        async def perform(goal: SkillGoal, _: Callable[[SkillFeedback], None]) -> SkillResult:
            action = goal.step.action
            command = _COMMANDS[action.name].format(*map(self._said.get, action.arguments))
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
        literals, things = list(changes_of(action, self.start).literals), []
        if action.name in ("go", "open"):
            place = action.arguments[-1]
            literals.append(Literal(Fact("closed", (place,)), "is closed" in reply))
            things = list(self._new_things(reply))
            literals += [Literal(Fact("in", (thing.name, place))) for thing in things]
        return Observation(now, tuple(things), literals=tuple(literals), source="the game")

    def _new_things(self, reply: str) -> Iterator[SceneObject]:
        for said, kind in _LISTED.findall(reply.partition("you see")[2]):
            if said not in self._said.values():
                self._seen[kind] += 1
                self._said[name := f"{kind}_{self._seen[kind]}"] = said
                yield SceneObject(name, "thing", kind)
