"""An interpreter of Robotouille's own domain file. It shares nothing with our PDDL of it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ros_value_planner.world.facts import Fact

# Upstream's simulator fixes these, whatever a task's `config` says.
_DELAY, _REPETITIONS = 4, 3
_FIELDS = "stations", "items", "containers", "meals", "players"

Spec = Mapping[str, Any]


@dataclass
class _Special:
    """A special effect that is under way."""

    spec: Spec
    binding: dict[str, str]
    count: int = field(default=0, compare=False)
    is_over: bool = field(default=False, compare=False)
    inner: list["_Special"] = field(default_factory=list, compare=False)

    def __post_init__(self) -> None:
        self.inner = [_Special(spec, self.binding) for spec in self.spec["sfx"]]


class Kitchen:
    def __init__(self, domain: Spec, task: Spec) -> None:
        self._actions = {action["name"]: action for action in domain["action_defs"]}
        self._goal, self._running = task["goal"], list[_Special]()
        self.facts: set[Fact] = set()
        # Each object's type and kind.
        self.objects: dict[str, tuple[str, str]] = {}
        self.steps: list[tuple[str, dict[str, str]]] = []
        self._lay_out(task)

    @property
    def wishes(self) -> list[Fact]:
        """The goal's facts, about variables such as `bread-1`. A number's first kind stands."""
        kinds: dict[Any, str] = {}
        for part in self._goal:
            for number, kind in zip(part["ids"], part["args"], strict=True):
                kinds.setdefault(number, kind)
        return [
            Fact(p["predicate"], tuple(f"{kinds[n]}-{n}" for n in p["ids"])) for p in self._goal
        ]

    def is_done(self) -> bool:
        return self._can_meet(self.wishes, {})

    def step(self, name: str, binding: dict[str, str]) -> bool:
        """False, and no step, if its precondition does not hold."""
        action = self._actions[name]
        if len(set(binding.values())) < len(binding) or not self._holds(action["precons"], binding):
            return False
        self.steps.append((name, binding))
        self._make(action["immediate_fx"], binding)
        for spec in action["sfx"]:
            if (special := _Special(spec, dict(binding))) not in self._running:
                self._running.append(special)
            self._advance(self._running[self._running.index(special)], is_worked_at=True)
        # As upstream, the one after an effect that has ended misses this turn.
        for special in self._running:
            self._advance(special, is_worked_at=False)
            if special.is_over:
                self._running.remove(special)
        return True

    def _advance(self, special: _Special, is_worked_at: bool) -> None:
        spec, binding, kind = special.spec, special.binding, special.spec["type"]
        if special.is_over:
            return None
        if kind == "conditional" and not self._holds(spec["conditions"], binding):
            return self._make(spec["fx"], binding, is_undone=True)
        if kind in ("delayed", "repetitive"):
            special.count += is_worked_at == (kind == "repetitive")
            if special.count < (_DELAY if kind == "delayed" else _REPETITIONS):
                return None
        if created := spec.get("created_obj"):
            binding[created["param"]] = self._add(created["type"], created["name"])
        self._make(spec["fx"], binding)
        for inner in special.inner:
            self._advance(inner, is_worked_at)
        special.is_over = all(inner.is_over for inner in special.inner)
        return None

    def _holds(self, literals: Sequence[Spec], binding: Mapping[str, str]) -> bool:
        return all((_fact(part, binding) in self.facts) == part["is_true"] for part in literals)

    def _make(
        self, literals: Sequence[Spec], binding: Mapping[str, str], is_undone: bool = False
    ) -> None:
        for part in literals:
            change = self.facts.add if part["is_true"] != is_undone else self.facts.discard
            change(_fact(part, binding))

    def _can_meet(self, wishes: Sequence[Fact], binding: dict[str, str]) -> bool:
        if not wishes:
            return True
        return any(self._can_meet(wishes[1:], more) for more in self._ways(wishes[0], binding))

    def _ways(self, wish: Fact, binding: dict[str, str]) -> Iterator[dict[str, str]]:
        for fact in (fact for fact in self.facts if fact.name == wish.name):
            pairs = dict(zip(wish.arguments, fact.arguments, strict=True))
            more = pairs | binding
            is_of_kind = all(self.objects[o][1] == v.partition("-")[0] for v, o in pairs.items())
            if is_of_kind and pairs.items() <= more.items() and len({*more.values()}) == len(more):
                yield more

    def _add(self, type_: str, kind: str) -> str:
        name = f"{kind}{Counter(kind for _, kind in self.objects.values())[kind] + 1}"
        self.objects[name] = type_, kind
        return name

    def _lay_out(self, task: Spec) -> None:
        at: dict[str, dict[str, Spec]] = {key: {} for key in _FIELDS}
        for key in _FIELDS:
            for entry in sorted(task.get(key, ()), key=_square):
                at[key][name := self._add(key[:-1], entry["name"])] = entry
                traits = f"is{entry['name']}", *entry.get("predicates", ())
                self.facts.update(Fact(trait, (name,)) for trait in traits)
        ((player, stance),) = at["players"].items()
        faced = tuple(a + b for a, b in zip(_square(stance), stance["direction"], strict=True))
        facts = [("nothing", player), *(("container_empty", name) for name in at["containers"])]
        for station, square in ((name, _square(entry)) for name, entry in at["stations"].items()):
            items, pots = (
                [n for n, e in at[k].items() if _square(e) == square] for k in _FIELDS[1:3]
            )
            items.sort(key=lambda name: at["items"][name]["stack-level"])
            told: list[tuple[str, ...]] = [("item_at", item, station) for item in items]
            told += [("container_at", pot, station) for pot in pots]
            told += [("atop", upper, lower) for lower, upper in itertools.pairwise(items)]
            told += [("item_on", items[0], station), ("clear", items[-1])] if items else []
            told += [("station_empty", station)] * (not items and not pots)
            told.append(("loc", player, station) if square == faced else ("vacant", station))
            self.facts.update(Fact(name, tuple(rest)) for name, *rest in told)
        self.facts.update(Fact(name, (thing,)) for name, thing in facts)


def _square(entry: Spec) -> tuple[int, int]:
    return entry["x"], entry["y"]


def _fact(literal: Spec, binding: Mapping[str, str]) -> Fact:
    return Fact(literal["predicate"], tuple(binding[name] for name in literal["params"]))
