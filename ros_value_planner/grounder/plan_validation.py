"""Checking what an engine says."""

from dataclasses import replace

from ros_value_planner.messages.plans import GroundResponse, Verdict
from ros_value_planner.world.pddl.model import Formula
from ros_value_planner.world.plans import flaw_in, schedule
from ros_value_planner.world.state import State


def checked(result: GroundResponse, state: State, goal: Formula) -> GroundResponse:
    if result.verdict is not Verdict.SOLVED:
        return result
    if flaw := flaw_in(result.steps, state, goal):
        detail = f"{result.engine} gave a plan that is not valid: {flaw}"
        return replace(result, verdict=Verdict.PLANNER_FAILED, steps=(), detail=detail)
    if state.domain.is_temporal:
        return result
    return replace(result, steps=schedule([step.action for step in result.steps], state))
