"""The baseline methods, for comparison. Each picks one subgoal among the same valid options."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from ros_value_planner.language.interface import object_schema, string_schema
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.decisions import Option, Situation
from ros_value_planner.plugins import Baseline, Choice
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.values.rules import Values

_THOUGHT_CHARACTERS = 120
_STEPS_REMEMBERED = 3
_LESSONS_KEPT = 3


class Greedy:
    """Picks the highest gain per second. A loss that is averted counts as a gain."""

    async def pick(self, choice: Choice) -> Option | None:
        return max(choice.options, key=lambda option: option.rate)


async def _let_model_choose(choice: Choice, role: str, prompt: str) -> Option:
    """Let the model choose an option. If it fails, return the quickest.

    Of several options that have the same words, only the quickest is offered.
    """
    phrases: dict[str, Option] = {}
    for option in sorted(choice.options, key=lambda option: option.seconds):
        phrases.setdefault(choice.spoken(option.subgoal.description), option)
    index = await choice.model.choose(role, prompt, list(phrases))
    return list(phrases.values())[index or 0]


async def _write_sentence(choice: Choice, role: str, prompt: str, key: str) -> str:
    """Have the model write one sentence. If it fails, return an empty one."""
    schema = object_schema(**{key: string_schema(_THOUGHT_CHARACTERS)})
    reply = await choice.model.write(role, prompt, schema, _THOUGHT_CHARACTERS + 16)
    return str(reply[key]) if reply else ""


@dataclass
class Instructions:
    """Gives the persona to the model as an instruction, and lets the model choose."""

    prompts: Prompts

    async def pick(self, choice: Choice) -> Option | None:
        prompt = self.prompts.fill("instructions", persona=choice.persona)
        return await _let_model_choose(choice, "instructions", prompt)


@dataclass
class Needs:
    """Relieves the most pressing status in the quickest way. If there is none, the model picks."""

    prompts: Prompts
    values: Values

    async def pick(self, choice: Choice) -> Option | None:
        def pressure(option: Option) -> float:
            needs = self.values.rule_named(option.subgoal.rule).needs
            names = [name for name, status in self.values.status.items() if status is needs]
            # A pressure's key is a term, such as "(thirst resident_1)".
            levels = (
                level
                for term, level in choice.pressures.items()
                if term.strip("()").split()[0] in names
            )
            return max(levels, default=0)

        best = max(choice.options, key=lambda option: (pressure(option), -option.seconds))
        if pressure(best) > 0:
            return best
        return await _let_model_choose(
            choice, "needs", self.prompts.fill("needs", persona=choice.persona)
        )


@dataclass
class ReAct:
    """Writes a thought, acts, and is shown the outcome (Yao et al., 2023)."""

    prompts: Prompts
    # Reflexion (Shinn et al., 2023): every few steps, and after a failure, it writes a lesson.
    reflects: bool = False
    _last: Option | None = None
    _steps: deque[str] = field(default_factory=lambda: deque(maxlen=_STEPS_REMEMBERED))
    _lessons: deque[str] = field(default_factory=lambda: deque(maxlen=_LESSONS_KEPT))
    _step_count: int = 0
    _situation: Situation | None = None

    async def pick(self, choice: Choice) -> Option | None:
        if self._last:
            self._remember(self._last, choice)
        self._situation = choice.situation
        fields = {"persona": choice.persona, "history": " ".join(self._steps)}
        is_time_to_reflect = choice.failure or self._step_count % _STEPS_REMEMBERED == 0
        if self.reflects and self._last and is_time_to_reflect:
            prompt = self.prompts.fill("reflexion", **fields)
            self._lessons.append(await _write_sentence(choice, "reflexion", prompt, "lesson"))
        purposes = (choice.spoken(f"{option.subgoal.purpose}.") for option in choice.options)
        fields["situation"] = " ".join(dict.fromkeys(purposes))
        fields["lessons"] = " ".join(self._lessons)
        prompt = self.prompts.fill("react_thought", **fields)
        thought = await _write_sentence(choice, "react_thought", prompt, "thought")
        prompt = self.prompts.fill("react_action", thought=thought, **fields)
        self._last = await _let_model_choose(choice, "react_action", prompt)
        return self._last

    def _remember(self, last: Option, choice: Choice) -> None:
        """Add the outcome of the last pick to the history."""
        if choice.situation is self._situation:  # it is asked again within one decision
            outcome = "it has no plan"
        else:
            outcome = choice.failure or f"done, worth {last.rate:.1f} a minute"
        self._steps.append(choice.spoken(f"You tried to {last.subgoal.description}: {outcome}."))
        self._step_count += 1


BASELINES: dict[str, Callable[[Prompts, Values], Baseline]] = {
    "greedy": lambda prompts, values: Greedy(),
    "react": lambda prompts, values: ReAct(prompts),
    "reflexion": lambda prompts, values: ReAct(prompts, reflects=True),
    "instructions": lambda prompts, values: Instructions(prompts),
    "needs": Needs,
}

# A baseline picks again if its pick has no plan, up to this many times in one decision.
_MAX_PICKS = 6


@dataclass(frozen=True)
class BaselineMethod:
    """Decides by a baseline. Its pick is planned in the same way as an agenda's first subgoal."""

    name: str
    baseline: Baseline

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        await deliberation.model.wait_until_loaded()
        lookahead = await deliberation.look_ahead()
        deliberation.on_role("generator")
        chosen = None
        for _ in range(_MAX_PICKS):
            task = await self._pick(deliberation, lookahead)
            if task is None:
                break
            chosen = await deliberation.ground_first(lookahead, [task])
            if chosen:
                break
        grounds = f"the baseline '{self.name}' {'picked it' if chosen else 'picked nothing'}"
        return Conclusion(chosen, grounds, options=tuple(lookahead.all_options()))

    async def _pick(self, deliberation: Deliberation, lookahead: Lookahead) -> Task | None:
        """Return the baseline's pick, or None if it picks nothing or fails."""
        tasks = sorted(lookahead.viable(), key=lambda task: task.subgoal.description)
        if not tasks:
            return None
        choice = Choice(
            options=tuple(lookahead.options[task] for task in tasks),
            situation=deliberation.situation,
            persona=deliberation.persona_text,
            weights=deliberation.persona.weights,
            pressures=deliberation.pressures,
            failure=deliberation.failed.failure if deliberation.failed else "",
            model=deliberation.model,
            spoken=deliberation.in_plain_words,
        )
        try:
            option = await self.baseline.pick(choice)
            if option is None:
                return None
            if option in choice.options:
                return tasks[choice.options.index(option)]
            fault = "it picked something that is not on offer"
        except Exception as error:  # a bug in another package must not stop the node
            fault = repr(error)
        deliberation.report_fallback(f"the baseline '{self.name}' failed: {fault}")
        return None
