"""A kitchen as a robot: its facts in our PDDL's words, and our actions as its steps."""

import itertools
from collections.abc import Callable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.transitions import changes_of
from ros_value_planner_benchmarks.robotouille.kitchen import Kitchen

# The cook's own notes. Everything else is observed.
_NOTES = "busy", "had_time", "would_hold"
_LONGEST_SKILL = 8


class Cook:
    def __init__(self, kitchen: Kitchen, domain: Domain) -> None:
        self._kitchen, self._domain = kitchen, domain
        things = [SceneObject(name, *about) for name, about in kitchen.objects.items()]
        (self._player,) = (thing.name for thing in things if thing.type == "player")
        # Water does not exist until a pot has been filled, and PDDL has no new objects.
        pots = [thing.name for thing in things if thing.kind == "pot"]
        waters = {f"water{number}": pot for number, pot in enumerate(pots, 1)}
        things += [SceneObject(name, "meal", "water") for name in waters]
        self._notes = {Fact("would_hold", pair) for pair in waters.items()}
        self._waters = {Fact("iswater", (name,)) for name in waters}
        self._universe = Universe(domain, (thing for thing in things if thing.type != "player"))

    def state(self) -> State:
        facts = (
            Fact(name, tuple(thing for thing in things if thing != self._player))
            for name, things in self._kitchen.facts
            if name in self._domain.predicates
        )
        return State(self._universe, frozenset(facts).union(self._notes, self._waters))

    def task(self) -> Subgoal:
        """Different numbers are different objects."""
        wishes, objects = self._kitchen.wishes, self._universe.objects.values()
        kinds = {name: name.partition("-")[0] for wish in wishes for name in wish.arguments}
        declared, parts = [], [f"({w.name} ?{' ?'.join(w.arguments)})" for w in wishes]
        for name, kind in kinds.items():
            alike = [thing for thing in objects if thing.kind == kind]
            declared.append(f"?{name} - {alike[0].type}")
            parts.append(f"(is{kind} ?{name})")
        pairs = itertools.combinations(kinds, 2)
        parts += [f"(not (= ?{a} ?{b}))" for a, b in pairs if kinds[a] == kinds[b]]
        return Subgoal(
            description="cook", condition=f"(exists ({' '.join(declared)}) (and {' '.join(parts)}))"
        )

    async def run(self, bus: Bus) -> None:
        async def perform(goal: SkillGoal, _: Callable[[SkillFeedback], None]) -> SkillResult:
            before = len(self._kitchen.steps)
            is_done = self._perform(goal.step.action)
            await bus.sleep(len(self._kitchen.steps) - before)
            literals = tuple(map(Literal, sorted(self.state().facts)))
            covers = tuple(self._domain.predicates)
            bus.publish(ports.OBSERVATIONS, Observation(bus.now(), (), covers, literals))
            return SkillResult(is_done, "" if is_done else "the kitchen refused", bus.now())

        bus.serve_action(ports.SKILL, perform)
        await forever()

    def _perform(self, action: Fact) -> bool:
        kitchen, changes = self._kitchen, changes_of(action, self.state())
        named = self._domain.actions[action.name].binding(action)
        binding = {variable[1:]: thing for variable, thing in named.items()} | {"p1": self._player}
        observable = [literal for literal in changes.literals if literal.fact.name not in _NOTES]
        is_own = action.name == "linger" or action.name.startswith("finish_")
        if not (is_own or kitchen.step(action.name, binding)):
            return False
        for _ in range(_LONGEST_SKILL):
            if kitchen.is_done() or all(map(self.state().holds, observable)):
                break
            kitchen.step(*(("wait", {}) if is_own else (action.name, binding)))
        self._notes = {f for f in changes.applied_to(self.state()).facts if f.name in _NOTES}
        return True
