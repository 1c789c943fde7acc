"""The method that lets a baseline pick one subgoal at a time."""

from dataclasses import dataclass

from ros_value_planner.plugins import Baseline, Choice
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation
from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.lookahead.tasks import Task

# A baseline picks again if its pick has no plan, up to this many times in one decision.
_MAX_PICKS = 6


@dataclass(frozen=True)
class SinglePicks:
    """Decides by a baseline. Its pick is planned in the same way as an agenda's first subgoal."""

    name: str
    baseline: Baseline

    async def decide(self, deliberation: Deliberation) -> Conclusion:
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

    async def _pick(self, deliberation: Deliberation, lookahead: Outlook) -> Task | None:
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
