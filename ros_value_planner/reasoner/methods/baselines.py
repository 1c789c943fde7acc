"""Other ways to decide, to compare with. Each picks one subgoal among the same valid options."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from ros_value_planner.language.port import record, sentence
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Option, Situation
from ros_value_planner.plugins import Baseline, Choice
from ros_value_planner.world.values.rules import Values

_THOUGHT_CHARACTERS = 120
_STEPS_REMEMBERED = 3
_LESSONS_KEPT = 3


class Greedy:
    """The best gain per second, where a loss that is averted counts as a gain."""

    async def pick(self, choice: Choice) -> Option | None:
        return max(choice.options, key=lambda option: option.rate)


async def _asked(choice: Choice, role: str, prompt: str) -> Option:
    """Of options that read alike, the model gets the quickest. So does a model that fails."""
    phrases: dict[str, Option] = {}
    for option in sorted(choice.options, key=lambda option: option.seconds):
        phrases.setdefault(choice.spoken(option.subgoal.description), option)
    index = await choice.model.choose(role, prompt, list(phrases))
    return list(phrases.values())[index or 0]


async def _sentence(choice: Choice, role: str, prompt: str, key: str) -> str:
    schema = record(**{key: sentence(_THOUGHT_CHARACTERS)})
    reply = await choice.model.write(role, prompt, schema, _THOUGHT_CHARACTERS + 16)
    return str(reply[key]) if reply else ""


@dataclass
class Instructions:
    """It takes the persona as an order."""

    prompts: Prompts

    async def pick(self, choice: Choice) -> Option | None:
        prompt = self.prompts.fill("instructions", persona=choice.persona)
        return await _asked(choice, "instructions", prompt)


@dataclass
class Needs:
    """It eases the most pressing status in the quickest way. If it cannot, the model chooses."""

    prompts: Prompts
    values: Values

    async def pick(self, choice: Choice) -> Option | None:
        def pressure(option: Option) -> float:
            needs = self.values.rules[option.subgoal.rule].needs
            names = [name for name, status in self.values.status.items() if status is needs]
            levels = choice.pressures.items()
            return max((p for term, p in levels if term.strip("()").split()[0] in names), default=0)

        best = max(choice.options, key=lambda option: (pressure(option), -option.seconds))
        if pressure(best) > 0:
            return best
        return await _asked(choice, "needs", self.prompts.fill("needs", persona=choice.persona))


@dataclass
class ReAct:
    """It writes a thought, acts, and sees what came of it (Yao et al., 2023)."""

    prompts: Prompts
    # Reflexion (Shinn et al., 2023): every few steps, and after a failure, it writes a lesson.
    reflects: bool = False
    _last: Option | None = None
    _steps: deque[str] = field(default_factory=lambda: deque(maxlen=_STEPS_REMEMBERED))
    _lessons: deque[str] = field(default_factory=lambda: deque(maxlen=_LESSONS_KEPT))
    _taken: int = 0
    _situation: Situation | None = None

    async def pick(self, choice: Choice) -> Option | None:
        if last := self._last:
            outcome = choice.failure or f"done, worth {last.rate:.1f} a minute"
            outcome = "it has no plan" if choice.situation is self._situation else outcome
            self._steps.append(
                choice.spoken(f"You tried to {last.subgoal.description}: {outcome}.")
            )
            self._taken += 1
        self._situation = choice.situation
        purposes = (choice.spoken(f"{option.subgoal.purpose}.") for option in choice.options)
        fill = partial(self.prompts.fill, persona=choice.persona, history=" ".join(self._steps))
        if self.reflects and last and (choice.failure or not self._taken % _STEPS_REMEMBERED):
            self._lessons.append(await _sentence(choice, "reflexion", fill("reflexion"), "lesson"))
        fill = partial(fill, situation=" ".join(dict.fromkeys(purposes)))
        fill = partial(fill, lessons=" ".join(self._lessons))
        thought = await _sentence(choice, "react_thought", fill("react_thought"), "thought")
        self._last = await _asked(choice, "react_action", fill("react_action", thought=thought))
        return self._last


BASELINES: dict[str, Callable[[Prompts, Values], Baseline]] = {
    "greedy": lambda prompts, values: Greedy(),
    "react": lambda prompts, values: ReAct(prompts),
    "reflexion": lambda prompts, values: ReAct(prompts, reflects=True),
    "instructions": lambda prompts, values: Instructions(prompts),
    "needs": Needs,
}
