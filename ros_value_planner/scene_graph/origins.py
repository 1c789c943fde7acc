"""Who last told of each believed fact, and when."""

from collections import defaultdict
from collections.abc import Iterable

from ros_value_planner.messages.observations import Observation, Origin
from ros_value_planner.messages.scenes import Scene

_LONGEST_SOURCE = 200


class Origins:
    def __init__(self, known: Iterable[Origin] = ()) -> None:
        self._told: dict[str, tuple[float, str]] = {}
        self.note(known)

    def __len__(self) -> int:
        return len(self._told)

    def take(self, observation: Observation, now: float) -> None:
        stamp, source = observation.stamp or now, observation.source
        assumed = tuple(str(literal.fact) for literal in observation.assumed)
        facts = (literal.fact for literal in observation.literals)
        sensed = tuple(map(str, (*facts, *observation.unknown, *observation.quantities)))
        own = Origin(stamp, f"assumed by {source}", assumed), Origin(stamp, source, sensed)
        self.note((*own, *observation.origins))

    def within(self, scene: Scene) -> tuple[Origin, ...]:
        """What the scene does not hold is forgotten."""
        held = map(str, (*scene.facts, *scene.unknown, *scene.quantities))
        self._told = {fact: self._told[fact] for fact in held if fact in self._told}
        return self.grouped()

    def grouped(self) -> tuple[Origin, ...]:
        groups = defaultdict(list)
        for fact, telling in self._told.items():
            groups[telling].append(fact)
        return tuple(Origin(*telling, tuple(facts)) for telling, facts in sorted(groups.items()))

    def note(self, origins: Iterable[Origin]) -> None:
        for origin in origins:
            telling = origin.stamp, origin.source[:_LONGEST_SOURCE]
            self._told |= dict.fromkeys(origin.facts, telling)
