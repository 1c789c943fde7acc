"""A chore that words have asked for, on particular things."""

from dataclasses import dataclass, field

from ros_value_planner.reasoner.requests.words.chores import PLACE, THING, Chore, Conjunction
from ros_value_planner.reasoner.requests.words.nouns import ANY, Noun
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.requests.model import Ambiguity

# How plainly it was asked for: by its own verb, by one that many chores have, or by its noun alone.
SPOKEN, HINTED, UNSPOKEN = 2, 1, 0
_NAMED = 2

# For each thing, the lists of goals of which any will do.
Goals = dict[str, list[tuple[Conjunction, ...]]]


@dataclass(eq=False)
class Task:
    chore: Chore
    noun: Noun
    place: str
    goals: Goals
    ambiguity: Ambiguity | None = None
    strength: int = SPOKEN
    # The words that had no part in it.
    leftover: list[str] = field(default_factory=list)
    sentence: int = 0
    start: float = 0.0
    end: float = 0.0

    @property
    def description(self) -> str:
        noun, things = self.noun, list(self.goals)
        named = (" or " if noun.take == ANY else " and ").join(things)
        if noun.take == ANY and (noun.about or len(things) > _NAMED):
            named = noun.text
        elif len(things) > _NAMED:
            named = f"the {noun.name or noun.text}"
        return fill_in(self.chore.entry.do, {THING: named, PLACE: self.place})

    def is_about(self, things: "Task | set[str]") -> bool:
        return not set(self.goals).isdisjoint(things.goals if isinstance(things, Task) else things)

    def goal_texts(self) -> list[str]:
        """To be reached in turn. With a choice of things or places, only the last is binding."""
        every = [goals for options in self.goals.values() for goals in options]
        if self.noun.take == ANY and len(every) > 1:
            return [_any_of(every)]
        if len(every) > len(self.goals):
            return [conjunction_text(map(_any_of, self.goals.values()))]
        count = min(map(len, every))
        stages = ((part for goals in every for part in goals[index]) for index in range(-count, 0))
        return [conjunction_text(dict.fromkeys(parts)) for parts in stages]


def _any_of(options: list[tuple[Conjunction, ...]]) -> str:
    texts = list(dict.fromkeys(conjunction_text(goals[-1]) for goals in options))
    return texts[0] if len(texts) == 1 else f"(or {' '.join(texts)})"
