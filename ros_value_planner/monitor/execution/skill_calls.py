"""Sending a skill, on the record: no bag holds an action's goals and results."""

import asyncio
import json
from dataclasses import replace
from typing import Any

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError
from ros_value_planner.messages.robot import RobotCall, SkillGoal, SkillResult

SKILL = "skill"
_TYPE = f"ros_value_planner/action/{ports.SKILL.interface}"


async def call_skill(bus: Bus, goal: SkillGoal) -> SkillResult:
    step = goal.step._asdict() | {"action": str(goal.step.action)}
    request = json.dumps({"step": step, "parameters": goal.parameters}, ensure_ascii=False)
    call = RobotCall(bus.now(), goal.id, SKILL, ports.SKILL.name, _TYPE, request)

    def tell(result: dict[str, Any]) -> None:
        text = json.dumps(result, ensure_ascii=False)
        bus.publish(ports.ROBOT_CALLS, replace(call, stamp=bus.now(), result=text))

    bus.publish(ports.ROBOT_CALLS, call)
    try:
        result = await bus.call(ports.SKILL, goal)
    except (PeerError, asyncio.CancelledError) as error:
        tell({"no_result": str(error) or "cancelled"})
        raise
    tell(vars(result) | {"assumed": list(map(str, result.assumed))})
    return result
