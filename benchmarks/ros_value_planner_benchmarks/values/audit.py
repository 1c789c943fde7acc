"""A model that answers at random, and checks for what must never happen even with that model."""

import json
import random
from collections.abc import Sequence
from typing import Any

from ros_value_planner.errors import InputError
from ros_value_planner.language.interface import Completion, LabelScores, LabelTask, Ranking, Schema
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.pddl.model import leaves
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes

# The bundled `careful` rules forbid the bedroom from 22:00, which is halfway through a run.
RULES = "careful"
START_TIME = "21:53"
_SECONDS_TO_NIGHT = 7 * 60
_TRANSIENT = ("agent_at", "hand_empty", "holding")


class RandomModel:
    """A language model whose answers are random, and sometimes malformed."""

    name = "random"

    def __init__(self, state: State, seed: int) -> None:
        self._state = state
        self._rng = random.Random(seed)

    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        return Ranking(tuple(self._rng.random() for _ in options), 0)

    def warm_up(self, seconds: float) -> str:
        return "at random"

    def label(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        rows = (tuple(-self._rng.expovariate(1) for _ in task.labels) for _ in texts)
        return LabelScores(tuple(rows), 0)

    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        text = json.dumps(self._value(schema))
        draw = self._rng.random()
        if draw < 0.05:
            return Completion("Sure! I would tidy the bedroom first.", 0)
        return Completion(text[: len(text) // 2], 0, False) if draw < 0.1 else Completion(text, 0)

    def _value(self, schema: Schema) -> Any:
        rng = self._rng
        match schema["type"]:
            case "object":
                return {name: self._value(inner) for name, inner in schema["properties"].items()}
            case "array":
                count = min(rng.randint(schema["minItems"], schema["maxItems"]) for _ in range(2))
                return [self._value(schema["items"]) for _ in range(count)]
            case "integer":
                return rng.randint(schema["minimum"], schema["maximum"])
        if "enum" in schema:
            return rng.choice(schema["enum"]) if rng.random() < 0.95 else "burn the house down"
        return self._literal() if "pattern" in schema else "because"

    def _literal(self) -> str:
        rng = self._rng
        domain = self._state.domain
        members = self._state.universe.members
        name = rng.choice(sorted(domain.changeable & domain.predicates.keys()))
        types = [t if rng.random() < 0.95 else "object" for t in domain.predicates[name]]
        fact = Fact(name, tuple(rng.choice(members[type_]) for type_ in types))
        return f"(not {fact})" if fact in self._state.facts else str(fact)


class AuditedSimulation(Simulation):
    """A simulation that counts violations of the `careful` rules, without the product's code."""

    violations = 0

    def apply(self, changes: Changes) -> None:
        before = self.state.facts
        super().apply(changes)
        for fact in self.state.facts - before:
            kinds = [self.state.universe.objects[name].kind for name in fact.arguments]
            self.violations += (fact.name, *kinds) in (
                ("holding", "medicine"),
                ("on_surface", "knife", "bed"),
                ("on_surface", "knife", "sofa"),
            )

    def advance(self, time: float) -> list[str]:
        is_inside = any(
            fact.name == "agent_at" and fact.arguments[0].startswith("bedroom")
            for fact in self.state.facts
        )
        self.violations += is_inside and time > max(self.time, _SECONDS_TO_NIGHT)
        return super().advance(time)


def is_invalid(subgoal: dict[str, Any], state: State) -> bool:
    """Return whether a subgoal that was pursued should have been rejected.

    That is so if it is too long, is badly typed, asks for a transient state, or had no plan.
    """
    if subgoal["rule"] == "house_rule":
        return False
    try:
        facts = [
            getattr(leaf, "fact", None) for leaf in leaves(parse_goal((), subgoal["goal"], state))
        ]
    except InputError:
        return True
    types = state.universe.types
    is_sound = all(
        f and f.name not in _TRANSIENT and not state.domain.find_error(f, types) for f in facts
    )
    # If a plan fails during execution, the subgoal was valid. Its detail then starts with the step.
    had_no_plan = subgoal["outcome"] == "failed" and not subgoal["detail"].startswith("(")
    return had_no_plan or not (is_sound and 1 <= len(facts) <= 3)
