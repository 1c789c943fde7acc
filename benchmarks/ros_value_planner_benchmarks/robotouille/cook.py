"""A Robotouille kitchen as a robot. It translates facts and actions between the two domains."""

import itertools
from collections.abc import Callable

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.observations import Observation
from ros_value_planner.messages.robot import SkillFeedback, SkillGoal, SkillResult
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner.world.transitions import changes_of
from ros_value_planner_benchmarks.robotouille.kitchen import Kitchen

# Only our domain has these predicates, so the cook tracks them. All others are observed.
_INTERNAL_PREDICATES = "busy", "had_time", "would_hold"
_MAX_STEPS_PER_SKILL = 8


class Cook:
    """A core that serves skills by taking steps in a kitchen."""

    def __init__(self, kitchen: Kitchen, domain: Domain) -> None:
        self._kitchen = kitchen
        self._domain = domain
        things = [SceneObject(name, type_, kind) for name, (type_, kind) in kitchen.objects.items()]
        (self._player,) = (thing.name for thing in things if thing.type == "player")
        # Water does not exist until a pot has been filled, and PDDL has no new objects.
        pots = [thing.name for thing in things if thing.kind == "pot"]
        waters = {f"water{number}": pot for number, pot in enumerate(pots, 1)}
        things += [SceneObject(name, "meal", "water") for name in waters]
        self._internal_facts = {Fact("would_hold", pair) for pair in waters.items()}
        self._waters = {Fact("iswater", (name,)) for name in waters}
        self._universe = Universe(domain, (thing for thing in things if thing.type != "player"))

    def state(self) -> State:
        """Return the kitchen's state in our PDDL domain."""
        facts = (
            Fact(name, tuple(thing for thing in things if thing != self._player))
            for name, things in self._kitchen.facts
            if name in self._domain.predicates
        )
        return State(self._universe, frozenset(facts).union(self._internal_facts, self._waters))

    def task(self) -> Subgoal:
        """Return the kitchen's goal as a subgoal.

        Variables with different numbers are different objects.
        """
        goal_facts = self._kitchen.goal_facts
        objects = self._universe.objects.values()
        kinds = {
            name: name.partition("-")[0] for goal_fact in goal_facts for name in goal_fact.arguments
        }
        declared = []
        parts = [f"({w.name} ?{' ?'.join(w.arguments)})" for w in goal_facts]
        for name, kind in kinds.items():
            of_kind = [thing for thing in objects if thing.kind == kind]
            declared.append(f"?{name} - {of_kind[0].type}")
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
        await wait_forever()

    def _perform(self, action: Fact) -> bool:
        """Take the kitchen's steps for one action. Return False if the kitchen refuses it."""
        kitchen = self._kitchen
        changes = changes_of(action, self.state())
        named = self._domain.actions[action.name].binding(action)
        binding = {variable[1:]: thing for variable, thing in named.items()} | {"p1": self._player}
        observable = [
            literal for literal in changes.literals if literal.fact.name not in _INTERNAL_PREDICATES
        ]
        is_wait = action.name == "linger" or action.name.startswith("finish_")
        if not (is_wait or kitchen.step(action.name, binding)):
            return False
        for _ in range(_MAX_STEPS_PER_SKILL):
            if kitchen.is_done() or all(map(self.state().holds, observable)):
                break
            if is_wait:
                kitchen.step("wait", {})
            else:
                kitchen.step(action.name, binding)
        self._internal_facts = {
            f for f in changes.applied_to(self.state()).facts if f.name in _INTERNAL_PREDICATES
        }
        return True
