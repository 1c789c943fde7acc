"""What stands in the robot's way just now, as a likely reason why a request has no plan."""

from ros_value_planner.messages.people import join_with_limit
from ros_value_planner.monitor.context import MonitorContext

_TRAPS_NAMED = 3


def with_obstacles(cause: str, context: MonitorContext) -> str:
    """Add the missing servers and the steps that are avoided to a cause, if there are any."""
    parts = [cause]
    if missing := context.belief.capabilities.missing:
        parts.append(f"nothing serves {', '.join(missing)} just now")
    if traps := context.failures.known_traps(context.belief.state):
        named = join_with_limit([str(trap) for trap in traps], _TRAPS_NAMED)
        parts.append(f"after failures, the robot avoids {named}")
    return "; ".join(parts)
