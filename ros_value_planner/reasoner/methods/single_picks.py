"""Deciding by a baseline, whose pick is planned and tidied as an agenda's first subgoal is."""

from dataclasses import dataclass

from ros_value_planner.plugins import Baseline, Choice
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation
from ros_value_planner.reasoner.feasibility import rehearsed
from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.lookahead.tasks import Task

_PICKS = 6


@dataclass(frozen=True)
class SinglePicks:
    name: str
    baseline: Baseline

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        outlook, chosen = await deliberation.look_ahead(), None
        deliberation.on_role("generator")
        for _ in range(_PICKS):
            task = await self._pick(deliberation, outlook) if outlook.viable() else None
            if task is None or (chosen := await rehearsed(deliberation, outlook, [task])):
                break
        grounds = f"the baseline '{self.name}' {'picked it' if chosen else 'picked nothing'}"
        return Conclusion(chosen, grounds, options=tuple(outlook.all_options()))

    async def _pick(self, deliberation: Deliberation, outlook: Outlook) -> Task | None:
        tasks = sorted(outlook.viable(), key=lambda task: task.subgoal.description)
        choice = Choice(
            tuple(outlook.options[task] for task in tasks),
            deliberation.situation,
            deliberation.persona_text,
            deliberation.persona.weights,
            deliberation.pressures,
            deliberation.failed.failure if deliberation.failed else "",
            deliberation.model,
            deliberation.spoken,
        )
        try:
            option = await self.baseline.pick(choice)
            if option is None or option in choice.options:
                return tasks[choice.options.index(option)] if option else None
            fault = "it picked something that is not on offer"
        except Exception as error:  # another package's fault must not stop the node
            fault = repr(error)
        deliberation.model.bus.report_fallback(f"the baseline '{self.name}' failed: {fault}")
        return None
