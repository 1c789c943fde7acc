"""Going to see the parts of the home that have not been seen for a while."""

import math

from ros_value_planner.execution.run_state import RunState
from ros_value_planner.execution.safety import Errand
from ros_value_planner.grounding.relaxation import Relaxation
from ros_value_planner.messages import ports
from ros_value_planner.messages.records import Scene, Subgoal
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.unseen import Sight

_PURPOSE = "it has not been seen for a while"


class Patrol:
    def __init__(self, run: RunState) -> None:
        self._run = run
        self._seconds = 60 * run.limits.patrol_minutes * (run.limits.sight is Sight.ROOM)
        self._seen_at: dict[tuple[Literal, ...], float] = {}
        if self._seconds:
            run.bus.subscribe(ports.SCENE, self._on_scene)

    def next_stop(self) -> Subgoal | None:
        """It is tried once, so a room that cannot be entered waits for the next round."""
        now, stops = self._run.bus.now(), self._stops() if self._seconds else []
        due = [s for s in stops if now - self._seen_at.get(s.goal, -math.inf) >= self._seconds]
        if not due:
            return None
        costs = Relaxation(self._run.belief())
        nearest = min(due, key=lambda stop: costs.cost(stop.goal))
        self._seen_at[nearest.goal] = now
        return nearest

    def _on_scene(self, _: Scene) -> None:
        self._stops()

    def _stops(self) -> list[Subgoal]:
        belief, now = self._run.belief(), self._run.bus.now()
        stops = list(self._run.charter.safety.subgoals(Errand.PATROL, belief, _PURPOSE))
        self._seen_at |= {stop.goal: now for stop in stops if all(map(belief.holds, stop.goal))}
        return stops
