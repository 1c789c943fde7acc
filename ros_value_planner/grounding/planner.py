"""Planning: on the objects that matter first, then on all of them."""

import time
from collections.abc import Iterator

from ros_value_planner.errors import UnsupportedError
from ros_value_planner.grounding.fast_downward import GREEDY, THOROUGH, run_fast_downward
from ros_value_planner.grounding.relaxation import Relaxation
from ros_value_planner.messages.records import Grounding, Step, Verdict
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import Formula, conjuncts, required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import cost_of, flaw_in, trajectory

_PRUNED_SHARE_OF_TIME = 0.2


def find_plan(state: State, goal: Formula, timeout: float) -> Grounding:
    """Any plan returned is valid on the whole state, and only the whole state proves there is none."""
    if state.holds(goal):
        return Grounding(Verdict.SOLVED)
    deadline = time.monotonic() + timeout
    try:
        if all(isinstance(part, Literal) for part in conjuncts(goal)):
            objects = Relaxation(state).objects(required_literals(goal))
            if objects is not None:
                pruned = state.restricted_to(objects)
                result = _attempt(pruned, state, goal, THOROUGH, timeout * _PRUNED_SHARE_OF_TIME)
                if result.verdict is Verdict.SOLVED:
                    return result
        return _attempt(state, state, goal, GREEDY, max(deadline - time.monotonic(), 0.001))
    except UnsupportedError as error:
        return Grounding(Verdict.UNSUPPORTED, detail=error.cause)


def _attempt(given: State, whole: State, goal: Formula, search: str, timeout: float) -> Grounding:
    verdict, actions, detail = run_fast_downward(given, goal, search, timeout)
    size = len(given.universe.objects)
    if verdict is not Verdict.SOLVED:
        return Grounding(verdict, detail=detail, objects_used=size)
    if flaw := flaw_in(actions, whole, goal):
        detail = f"the planner's plan is not valid: {flaw}"
        return Grounding(Verdict.PLANNER_FAILED, detail=detail, objects_used=size)
    return Grounding(Verdict.SOLVED, tuple(_timed(actions, whole)), objects_used=size)


def _timed(actions: list[Fact], state: State) -> Iterator[Step]:
    start = 0.0
    for before, action, _ in trajectory(state, actions):
        duration = cost_of(action, before)
        yield Step(action, start, duration)
        start += duration
