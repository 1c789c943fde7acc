"""Planning: on the objects that matter first, then on all of them."""

import time
from collections import OrderedDict
from collections.abc import Iterator, Sequence

from ros_value_planner.errors import UnsupportedError
from ros_value_planner.grounding.fast_downward import GREEDY, THOROUGH, run_fast_downward
from ros_value_planner.grounding.relaxation import Relaxation
from ros_value_planner.messages.records import Grounding, Step, Verdict
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import Formula, conjuncts, required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import cost_of, flaw_in, trajectory

_PRUNED_SHARE_OF_TIME = 0.2
_PLANS_KEPT = 256


class Planner:
    """Any plan returned is valid on the whole state, and only that proves there is none."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        # The critic plans a subgoal just before the monitor does, and often again next time.
        self._recent: OrderedDict[tuple[frozenset[Fact], Formula], list[Fact]] = OrderedDict()

    def plan(self, state: State, goal: Formula) -> Grounding:
        if state.holds(goal):
            return Grounding(Verdict.SOLVED)
        deadline = time.monotonic() + self._timeout
        try:
            return self._plan_pruned(state, goal) or _plan_whole(state, goal, deadline)
        except UnsupportedError as error:
            return Grounding(Verdict.UNSUPPORTED, detail=error.cause)

    def _plan_pruned(self, state: State, goal: Formula) -> Grounding | None:
        if not all(isinstance(part, Literal) for part in conjuncts(goal)):
            return None
        objects = Relaxation(state).objects(required_literals(goal))
        if objects is None:
            return None
        pruned = state.restricted_to(objects)
        actions = self._recent.pop((pruned.facts, goal), None)
        if actions is None:
            timeout = self._timeout * _PRUNED_SHARE_OF_TIME
            _, actions, _ = run_fast_downward(pruned, goal, THOROUGH, timeout)
        if flaw_in(actions, state, goal):
            return None
        self._recent[pruned.facts, goal] = actions
        if len(self._recent) > _PLANS_KEPT:
            self._recent.popitem(last=False)
        return Grounding(Verdict.SOLVED, tuple(_timed(actions, state)), objects_used=len(objects))


def _plan_whole(state: State, goal: Formula, deadline: float) -> Grounding:
    timeout = max(deadline - time.monotonic(), 0.001)
    verdict, actions, detail = run_fast_downward(state, goal, GREEDY, timeout)
    if verdict is Verdict.SOLVED and (flaw := flaw_in(actions, state, goal)):
        verdict, actions, detail = Verdict.PLANNER_FAILED, [], f"the plan is not valid: {flaw}"
    return Grounding(verdict, tuple(_timed(actions, state)), detail, len(state.universe.objects))


def _timed(actions: Sequence[Fact], state: State) -> Iterator[Step]:
    start = 0.0
    for before, action, _ in trajectory(state, actions):
        duration = cost_of(action, before)
        yield Step(action, start, duration)
        start += duration
