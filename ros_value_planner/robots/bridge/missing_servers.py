"""What a robot cannot do while some of its servers are missing."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ros_value_planner.messages.robot import Limit
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.expressions import Expression, UnreadableError, truth
from ros_value_planner.robots.bridge.robot import Robot
from ros_value_planner.world.pddl.domain import Action
from ros_value_planner.world.state import Universe


def limits_for_missing_servers(
    robot: Robot, endpoints: Endpoints, universe: Universe
) -> tuple[Limit, ...]:
    limits: list[Limit] = []
    for name, binding in robot.bindings.items():
        for call in binding.all_calls:
            if not (server := endpoints.missing_server(call, name)):
                continue
            if call.when is None:
                limits.append(Limit(name, why=f"its server '{server}' is missing"))
            else:
                limits += _limits_when(call.when, binding.action, server, universe)
    return tuple(dict.fromkeys(limits))


def _limits_when(
    when: Expression, action: Action, server: str, universe: Universe
) -> Iterator[Limit]:
    """Bar only the objects for which the call is sure to be made. A limit has two parameters."""
    parameters = [name for name in action.parameters if name in when.names][:2]
    members = [universe.members[action.parameters[name]] for name in parameters]
    barred = [
        objects
        for objects in itertools.product(*members)
        if _surely_holds(when, dict(zip(parameters, objects, strict=True)))
    ]
    if not barred:
        return
    why = f"needs the server '{server}', which is missing"
    if not parameters:
        yield Limit(action.name, why=f"its server '{server}' is missing")
    elif len(parameters) == 1:
        yield Limit(action.name, parameters[0], tuple(name for (name,) in barred), why=why)
    else:
        partners: dict[str, list[str]] = defaultdict(list)
        for first, second in barred:
            partners[first].append(second)
        for first, seconds in partners.items():
            yield Limit(
                action.name,
                parameters[0],
                (first,),
                why=why,
                other_parameter=parameters[1],
                other_objects=tuple(seconds),
            )


def _surely_holds(when: Expression, arguments: Mapping[str, str]) -> bool:
    """A test that also needs a result or something sensed cannot be judged beforehand."""
    try:
        return truth(when.value(arguments, {}))
    except UnreadableError:
        return False
