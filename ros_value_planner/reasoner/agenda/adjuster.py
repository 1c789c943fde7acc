"""The adjuster: after a failure, it drops what would fail alike, and looks for another way."""

from ros_value_planner.messages.decisions import AdjustRequest
from ros_value_planner.messages.wording import shortened
from ros_value_planner.reasoner.agenda.generator import ADJUSTER, Draft, model_pick, varied
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead.outlook import Outlook

_NAMED = 3


async def adjusted(deliberation: Deliberation, outlook: Outlook, failed: AdjustRequest) -> Draft:
    doomed = outlook.needing(failed.action)
    for task in doomed:
        outlook.rule_out(task, f"it needs {failed.action}, which has failed", unreachable=True)
    if doomed:
        named = shortened([task.subgoal.description for task in doomed], _NAMED)
        deliberation.answer(f"others need {failed.action} too", f"set aside: {named}")

    viable = outlook.viable()
    same_end = [task for task in viable if task.subgoal.purpose == failed.subgoal.purpose]
    pick = await model_pick(
        deliberation,
        outlook,
        "adjuster",
        same_end or varied(viable),
        proposal=failed.subgoal.description,
        failure=failed.failure,
    )
    deliberation.proposals += pick is not None
    first = [pick] if pick else same_end[:1]
    course = outlook.order_of(deliberation.situation.course)
    return Draft(ADJUSTER, outlook.performed([*first, *course]))
