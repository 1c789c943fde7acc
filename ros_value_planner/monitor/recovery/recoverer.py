"""Getting a pursuit back on its main edges, or saying why that cannot be done."""

import contextlib
from collections import Counter
from dataclasses import replace

from ros_value_planner.messages.bus import within_robot_time
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.execution import Activity, EventKind
from ros_value_planner.messages.people import Reply
from ros_value_planner.messages.recovery import Edge, Recovery, Remedy
from ros_value_planner.monitor.execution.dispatch import Trouble
from ros_value_planner.monitor.execution.plan_client import Planning
from ros_value_planner.monitor.execution.plan_tracker import Itinerary
from ros_value_planner.monitor.recovery.error_matrix import Sign
from ros_value_planner.monitor.recovery.options import Edges
from ros_value_planner.monitor.recovery.policy import RecoveryOption
from ros_value_planner.planning.avoidance import is_among
from ros_value_planner.world.facts import Fact, Step

_HAND_BACK = Edge(Remedy.HAND_BACK, 4, "give up", 0.0, 0.0, 0.0, probability=1.0)
# So that a short plan has some slack too.
_EXTRA_STEPS = 4


class Recoverer:
    def __init__(self, itinerary: Itinerary, planning: Planning) -> None:
        self._itinerary, self._run = itinerary, itinerary.run
        self._planning = planning
        self._allowed: int | None = None
        self._tried: Counter[Remedy] = Counter()
        # For each step in trouble, the kinds of new plan that were asked for in vain, and why.
        self._dead_ends: dict[Fact | None, dict[bool, str]] = {}

    async def recover(self, trouble: Trouble) -> str | None:
        """Why it gives up; None if there is a plan to go on with."""
        run, itinerary = self._run, self._itinerary
        await itinerary.settle()
        if self._allowed is None:
            steps = len(itinerary.graph.steps) + _EXTRA_STEPS
            self._allowed = run.parameters.recoveries_per_step * steps
        dead_ends = self._dead_ends.setdefault(trouble.trial.action, {}) if trouble.trial else {}
        suspected = self._planning.suspected()
        run.board.update(avoided=(shunned := run.known_traps()))
        if (
            trouble.trial
            and is_among(trouble.trial.action, shunned)
            and run.lessons.suspected() - run.lessons.shunned()
        ):
            dead_ends.pop(True, None)  # the other suspects are now worth another try
        while self._tried.total() < self._allowed and trouble.reply is not Reply.UNANSWERED:
            edges = Edges(itinerary, trouble, suspected)
            if not (ways := edges.ways(dead_ends)):
                break
            ways, calls = await run.config.recovery_policy.ranked(run.bus, ways, edges.predicament)
            self._tell(trouble, [way.edge for way in ways], calls)
            self._tried[ways[0].edge.remedy] += 1
            if (why_not := await self._take(ways[0], trouble, edges)) is None:
                return None
            dead_ends[ways[0].avoids] = why_not
        self._tell(trouble, [_HAND_BACK], ())
        return self._reason(trouble, [*dead_ends.values()][-1:])

    async def _take(self, way: RecoveryOption, trouble: Trouble, edges: Edges) -> str | None:
        itinerary, steps = self._itinerary, way.steps
        if way.wait:
            await self._wait(way, trouble)
        if way.edge.remedy is Remedy.REPLAN:
            itinerary.emit(EventKind.REPLANNING, detail=trouble.detail)
            if isinstance(planned := await self._replan(way, trouble, edges), str):
                return planned
            steps = planned
        if trial := trouble.trial:
            self._run.lessons.answer(trial, way.edge.remedy)
            if not way.avoids:
                itinerary.parameters[trial.action] = way.parameters
        if steps is not None:
            itinerary.follow(steps)
        return None

    async def _replan(
        self, way: RecoveryOption, trouble: Trouble, edges: Edges
    ) -> tuple[Step, ...] | str:
        planning, config = self._planning, self._run.config
        without, sparing = (edges.implicated, ()) if way.avoids else ((), edges.implicated)
        if config.recovery_policy.mends_in_part:
            avoided = planning.suspected().difference(sparing).union(without)
            if (steps := await planning.part(trouble.index, avoided)) is not None:
                return steps
        return await planning.whole(without, sparing)

    async def _wait(self, way: RecoveryOption, trouble: Trouble) -> None:
        run = self._run
        run.board.become(Activity.WAITING, trouble.detail)
        if Sign.LOST_SIGHT in trouble.signs:
            with contextlib.suppress(TimeoutError):
                seen = run.scenes.until(lambda _: self._itinerary.review()[1] is None)
                await within_robot_time(run.bus, way.wait, seen)
        else:
            await run.bus.sleep(way.wait)
        run.board.become(Activity.ACTING)
        await run.peers.look()

    def _tell(self, trouble: Trouble, edges: list[Edge], calls: tuple[ModelCall, ...]) -> None:
        lessons, matrix = self._run.lessons, self._run.config.error_matrix
        recovery = Recovery(signs=tuple(sorted(trouble.signs)), edges=(*edges,), model_calls=calls)
        if trouble.signs or trouble.trial:
            error = matrix.diagnose(trouble.signs)
            recovery = replace(recovery, error=error, severity=matrix.errors[error].severity)
        if trial := trouble.trial:
            recovery = replace(
                recovery, doubt=lessons.doubt(trial), recalled=lessons.recalled(trial)
            )
        steps = self._itinerary.graph.steps
        self._itinerary.emit(
            EventKind.RECOVERING,
            action=Fact("") if trouble.index is None else steps[trouble.index].action,
            skill_id=trouble.skill_id,
            detail=trouble.detail,
            recovery=recovery,
        )

    def _reason(self, trouble: Trouble, dead_ends: list[str]) -> str:
        parts = [trouble.detail]
        if trial := trouble.trial:
            description = self._run.config.error_matrix.errors[trial.error].description
            repeats = self._run.lessons.repeats(trial)
            parts.append(description + f", {repeats} times in a row" * (repeats > 1))
        if self._tried.total() >= (self._allowed or 0):
            parts.append(f"all {self._allowed} recoveries are used up")
        return "; ".join([*parts, *dead_ends])
