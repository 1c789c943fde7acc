"""An interpreter of Robotouille's own domain file. It shares nothing with our PDDL version."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.world.facts import Fact

# Robotouille's simulator uses these constants, whatever a task's `config` says.
_DELAY = 4
_REPETITIONS = 3
_FIELDS = "stations", "items", "containers", "meals", "players"

Spec = Mapping[str, Any]


@dataclass
class _SpecialEffect:
    """A Robotouille "special effect" in progress: delayed, repetitive or conditional."""

    spec: Spec
    binding: dict[str, str]
    count: int = field(default=0, compare=False)
    is_over: bool = field(default=False, compare=False)
    inner: list["_SpecialEffect"] = field(default_factory=list, compare=False)

    def __post_init__(self) -> None:
        self.inner = [_SpecialEffect(spec, self.binding) for spec in self.spec["sfx"]]


class Kitchen:
    """The state of one task, which steps change by Robotouille's rules."""

    def __init__(self, domain: Spec, task: Spec) -> None:
        self._actions = {action["name"]: action for action in domain["action_defs"]}
        self._goal = task["goal"]
        self._running = list[_SpecialEffect]()
        self.facts: set[Fact] = set()
        # Each object's type and kind.
        self.objects: dict[str, tuple[str, str]] = {}
        self.steps: list[tuple[str, dict[str, str]]] = []
        self._set_up(task)

    @property
    def goal_facts(self) -> list[Fact]:
        """The goal's facts, over variables such as `bread-1`. Each number keeps its first kind."""
        kinds: dict[Any, str] = {}
        for part in self._goal:
            for number, kind in zip(part["ids"], part["args"], strict=True):
                kinds.setdefault(number, kind)
        return [
            Fact(p["predicate"], tuple(f"{kinds[n]}-{n}" for n in p["ids"])) for p in self._goal
        ]

    def is_done(self) -> bool:
        return self._can_meet(self.goal_facts, {})

    def step(self, name: str, binding: dict[str, str]) -> bool:
        """Take a step. If its precondition does not hold, take none and return False."""
        action = self._actions[name]
        if len(set(binding.values())) < len(binding) or not self._holds(action["precons"], binding):
            return False
        self.steps.append((name, binding))
        self._apply(action["immediate_fx"], binding)
        for spec in action["sfx"]:
            special = _SpecialEffect(spec, dict(binding))
            if special not in self._running:
                self._running.append(special)
            self._advance(self._running[self._running.index(special)], is_worked_at=True)
        # The list changes during this loop on purpose. As in Robotouille, the effect after one that
        # has ended misses this turn.
        for special in self._running:
            self._advance(special, is_worked_at=False)
            if special.is_over:
                self._running.remove(special)
        return True

    def _advance(self, special: _SpecialEffect, is_worked_at: bool) -> None:
        """Advance a special effect by one turn. `is_worked_at` says that this step was for it."""
        spec = special.spec
        binding = special.binding
        kind = special.spec["type"]
        if special.is_over:
            return None
        if kind == "conditional" and not self._holds(spec["conditions"], binding):
            return self._apply(spec["fx"], binding, is_undone=True)
        if kind in ("delayed", "repetitive"):
            special.count += is_worked_at == (kind == "repetitive")
            if special.count < (_DELAY if kind == "delayed" else _REPETITIONS):
                return None
        if created := spec.get("created_obj"):
            binding[created["param"]] = self._add(created["type"], created["name"])
        self._apply(spec["fx"], binding)
        for inner in special.inner:
            self._advance(inner, is_worked_at)
        special.is_over = all(inner.is_over for inner in special.inner)
        return None

    def _holds(self, literals: Sequence[Spec], binding: Mapping[str, str]) -> bool:
        return all((_fact(part, binding) in self.facts) == part["is_true"] for part in literals)

    def _apply(
        self, literals: Sequence[Spec], binding: Mapping[str, str], is_undone: bool = False
    ) -> None:
        """Apply these effects, or their opposites if `is_undone`."""
        for part in literals:
            change = self.facts.add if part["is_true"] != is_undone else self.facts.discard
            change(_fact(part, binding))

    def _can_meet(self, goal_facts: Sequence[Fact], binding: dict[str, str]) -> bool:
        if not goal_facts:
            return True
        return any(
            self._can_meet(goal_facts[1:], more)
            for more in self._bindings_for(goal_facts[0], binding)
        )

    def _bindings_for(self, goal_fact: Fact, binding: dict[str, str]) -> Iterator[dict[str, str]]:
        """Yield each extension of the binding under which the goal fact holds."""
        for fact in (fact for fact in self.facts if fact.name == goal_fact.name):
            pairs = dict(zip(goal_fact.arguments, fact.arguments, strict=True))
            more = pairs | binding
            is_of_kind = all(self.objects[o][1] == v.partition("-")[0] for v, o in pairs.items())
            if is_of_kind and pairs.items() <= more.items() and len({*more.values()}) == len(more):
                yield more

    def _add(self, type_: str, kind: str) -> str:
        name = f"{kind}{Counter(kind for _, kind in self.objects.values())[kind] + 1}"
        self.objects[name] = type_, kind
        return name

    def _set_up(self, task: Spec) -> None:
        """Create the task's objects, and the facts that hold at the start."""
        entries: dict[str, dict[str, Spec]] = {key: {} for key in _FIELDS}
        for key in _FIELDS:
            for entry in sorted(task.get(key, ()), key=_square):
                name = self._add(key[:-1], entry["name"])
                entries[key][name] = entry
                traits = f"is{entry['name']}", *entry.get("predicates", ())
                self.facts.update(Fact(trait, (name,)) for trait in traits)
        ((player, player_entry),) = entries["players"].items()
        faced = tuple(
            a + b for a, b in zip(_square(player_entry), player_entry["direction"], strict=True)
        )
        facts = [
            ("nothing", player),
            *(("container_empty", name) for name in entries["containers"]),
        ]
        for station, square in (
            (name, _square(entry)) for name, entry in entries["stations"].items()
        ):
            items = [name for name, entry in entries["items"].items() if _square(entry) == square]
            pots = [
                name for name, entry in entries["containers"].items() if _square(entry) == square
            ]
            items.sort(key=lambda name: entries["items"][name]["stack-level"])
            station_facts: list[tuple[str, ...]] = [("item_at", item, station) for item in items]
            station_facts += [("container_at", pot, station) for pot in pots]
            station_facts += [("atop", upper, lower) for lower, upper in itertools.pairwise(items)]
            if items:
                station_facts += [("item_on", items[0], station), ("clear", items[-1])]
            elif not pots:
                station_facts.append(("station_empty", station))
            station_facts.append(
                ("loc", player, station) if square == faced else ("vacant", station)
            )
            self.facts.update(Fact(name, tuple(rest)) for name, *rest in station_facts)
        self.facts.update(Fact(name, (thing,)) for name, thing in facts)


def _square(entry: Spec) -> tuple[int, int]:
    return entry["x"], entry["y"]


def _fact(literal: Spec, binding: Mapping[str, str]) -> Fact:
    return Fact(literal["predicate"], tuple(binding[name] for name in literal["params"]))
