"""Having the grounder plan an agenda's first subgoal before the robot is committed to it."""

from dataclasses import replace

from ros_value_planner.messages.decisions import Option
from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead.outlook import Order, Outlook
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.subgoals import Subgoal, requiring, subgoal_for
from ros_value_planner.world.values.rules import Restore, Want

# Tying one loose end can change the plan, and leave another.
_MENDS = 3


async def rehearsed(deliberation: Deliberation, outlook: Outlook, order: Order) -> Option | None:
    """None if it has no plan. What is to blame is then ruled out."""
    option, tasks, foreseen = outlook.first_of(order)
    subgoal = option.subgoal
    plan = await deliberation.ground(subgoal)
    if plan.verdict is not Verdict.SOLVED:
        for errand in tasks[1:]:
            outlook.rule_out(errand, f"no plan has it as an errand: {plan.detail}")
        if len(tasks) == 1:
            outlook.rule_out(tasks[0], plan.detail, unreachable=True)
        deliberation.answer(f"no plan to {subgoal.description}: {plan.detail}", "dropped")
        return None
    for _ in range(_MENDS):
        if not (loose := _loose_ends(deliberation, plan, foreseen)):
            break
        tidy = requiring(subgoal, [literal for want in loose for literal in want.goal])
        tidy_plan = await deliberation.ground(tidy)
        is_tied = tidy_plan.verdict is Verdict.SOLVED
        for mend in map(subgoal_for, loose):
            answer = f"also {mend.description}" if is_tied else "left for a later subgoal"
            deliberation.answer(f"afterwards {mend.purpose}", answer)
        if not is_tied:
            break
        subgoal, plan = tidy, tidy_plan
    return as_planned(option, subgoal, plan)


def as_planned(option: Option, subgoal: Subgoal, plan: GroundResponse) -> Option:
    seconds = max((step.end for step in plan.steps), default=0.0)
    return replace(option, subgoal=subgoal, seconds=seconds, planned=True)


def _loose_ends(
    deliberation: Deliberation, plan: GroundResponse, foreseen: set[Fact]
) -> list[Want]:
    """The planner may use another tap than the lookahead did, and leave that one running."""
    before = deliberation.state
    after = state_after(plan.steps, before)
    return [
        want
        for want in deliberation.values.met_between(after, before)
        if want.rule.restore is not Restore.NEVER
        and foreseen.isdisjoint(literal.fact for literal in want.goal)
    ]
