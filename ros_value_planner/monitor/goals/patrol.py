"""Going to see the parts of the home that have not been seen for a while."""

import math

from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Literal
from ros_value_planner.world.homes.unseen import Sight
from ros_value_planner.world.subgoals import Subgoal

_PURPOSE = "it has not been seen for a while"


class Patrol:
    def __init__(self, run: RunState) -> None:
        self._run = run
        self._seconds = 60 * run.parameters.patrol_minutes * (run.config.sight is Sight.ROOM)
        self._seen_at: dict[tuple[Literal, ...], float] = {}
        self._began_at: float | None = None
        self._rests_until = -math.inf
        if self._seconds:
            run.scenes.listen(self._on_scene)

    def next_stop(self, seconds_free: float) -> Subgoal | None:
        """It is tried once, so a room that cannot be entered waits for the next round."""
        now, stops = self._run.bus.now(), self._stops() if self._seconds else []
        # Only what was due when the round began belongs to it, so other work gets its turn.
        since = (now if self._began_at is None else self._began_at) - self._seconds
        costs = Relaxation(self._run.belief()) if stops and now >= self._rests_until else None
        due = [stop for stop in stops if self._seen_at.get(stop.goal, -math.inf) <= since]
        ways = {stop: costs.cost(stop.goal) for stop in due} if costs else {}
        nearest = min(ways, key=ways.__getitem__, default=None)
        if nearest is None or 2 * ways[nearest] > seconds_free:
            if self._began_at is not None:
                self._began_at, self._rests_until = None, now + self._seconds / 2
            return None
        self._seen_at[nearest.goal], self._began_at = now, since + self._seconds
        return nearest

    def _on_scene(self, _: Scene) -> None:
        self._stops()

    def _stops(self) -> list[Subgoal]:
        belief, now = self._run.belief(), self._run.bus.now()
        stops = list(self._run.config.errands.subgoals(Errand.PATROL, belief, _PURPOSE))
        self._seen_at |= {stop.goal: now for stop in stops if all(map(belief.holds, stop.goal))}
        return stops
