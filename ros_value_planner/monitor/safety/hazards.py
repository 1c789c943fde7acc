"""Which hazard the robot deals with next. Hazards come before requests and values, worst first."""

import asyncio
import contextlib
import math
from collections.abc import Callable, Sequence

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import within_robot_time
from ros_value_planner.messages.observations import Observation, fault_in, updated
from ros_value_planner.monitor.goals.active_goal import ActiveGoal
from ros_value_planner.monitor.goals.errands_file import Errand
from ros_value_planner.monitor.goals.origin import GoalOrigin
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.safety.hazard_finder import HazardFinder
from ros_value_planner.monitor.safety.hazard_retries import Setbacks
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.safety.rules import Exemption, Hazard
from ros_value_planner.world.safety.violations import is_safe_goal
from ros_value_planner.world.subgoals import Subgoal

_CHECK_SECONDS, _IDLE_CHECK_SECONDS = 2.0, 30.0
_REMEDIES_TRIED = 4
# Even at the battery's reserve, the robot does not walk away from a hazard that takes this long.
_QUICK_SECONDS = 15.0
# A tap that a person turns on again is left to that person for this long.
_CONCEDED_SECONDS = 900.0
_CONCEDED = "It was set so again by a person who is there, so the robot leaves it"


class Hazards:
    """`pursuits` is the monitor's stack, and `on_due` is called when a hazard should come first."""

    def __init__(
        self, run: RunState, pursuits: Sequence[ActiveGoal], on_due: Callable[[], None]
    ) -> None:
        self._run, self._pursuits, self._on_due = run, pursuits, on_due
        self.finder, self.setbacks = HazardFinder(run), Setbacks(run)
        # The hazards and needs that are open, the worst first.
        self.open: list[Hazard] = []
        # Those of them that the robot has turned on, and has failed to turn off.
        self.stuck: list[Hazard] = []
        # If so, the robot only turns off what it has turned on.
        self.has_run_ended = False
        self._tried: dict[str, set[tuple[Literal, ...]]] = {}
        self._conceded: set[tuple[Literal, float]] = set()
        self._glimpsed: Literal | None = None
        self._listeners: list[Callable[[], None]] = []
        self._has_work = asyncio.Event()
        # Observations are read too, so that the robot stops before scene_graph has caught up.
        run.bus.subscribe(ports.OBSERVATIONS, self._on_observation)
        run.scenes.listen(lambda _: self.review())

    def listen(self, listener: Callable[[], None]) -> None:
        """Call `listener` after each review."""
        self._listeners.append(listener)

    def review(self) -> None:
        """Bring the open hazards up to date with the belief."""
        run = self._run
        self.setbacks.observe()
        self._hand_over()
        self.open = self.finder.open_in(run.belief())
        ids = {hazard.id for hazard in self.open}
        for table in (self._tried, self.setbacks.by_hazard):
            for gone in table.keys() - ids:
                del table[gone]
        self._concede()
        failed = [hazard for hazard in self.open if hazard.id in self.setbacks.by_hazard]
        self.stuck = stuck = list(filter(self.finder.turned_on_for, failed))
        run.switches.stuck = frozenset().union(*map(self.finder.turned_on_for, stuck))
        run.switches.stuck_severity = max((hazard.severity for hazard in stuck), default=0.0)
        run.given_up_hazards = tuple(remedy for hazard in failed for remedy in hazard.remedies)
        if self.open or run.belief().unknown:
            self._has_work.set()
        for listener in self._listeners:
            listener()
        if any(map(self._is_due, self.open)):
            self._on_due()

    async def keep_checking(self, on_need: Callable[[], None]) -> None:
        """Notice what time alone brings about, such as the moment for another try."""
        while True:
            with contextlib.suppress(TimeoutError):
                await within_robot_time(self._run.bus, _IDLE_CHECK_SECONDS, self._has_work.wait())
            self._has_work.clear()
            await self._run.bus.sleep(_CHECK_SECONDS)
            for hazard in [each for each in self.open if each.id in self.setbacks.by_hazard]:
                is_news = await self.setbacks.check(hazard, self._remedies(hazard))
                if is_news and hazard.is_need:
                    on_need()
            self.review()

    async def next_pursuit(self) -> ActiveGoal | None:
        """Return work on the most urgent hazard that should interrupt what is in hand."""
        run = self._run
        if (glimpsed := self._glimpsed) is not None:
            seconds = run.parameters.effect_timeout
            await run.scenes.arrives(lambda _: run.belief().holds(glimpsed), seconds)
            self._glimpsed = None
        self.review()
        due = list(filter(self._is_due, self.open))
        if not due:
            return None
        rank = max(map(self._rank, due))
        worst = [hazard for hazard in due if self._rank(hazard) == rank]
        nearest = min(worst, key=self._seconds_to_end) if len(worst) > 1 else worst[0]
        return self._pursuit_for(nearest, GoalOrigin.HAZARD)

    def next_need(self, under_way: Sequence[ActiveGoal]) -> ActiveGoal | None:
        """Return work on a person's need, unless something that is `under_way` will meet it."""
        for need in (hazard for hazard in self.open if hazard.is_need):
            if self._can_be_tried(need) and not any(_serves(p, need) for p in under_way):
                return self._pursuit_for(need, GoalOrigin.NEED)
        return None

    def note_failure(self, failed: ActiveGoal, reason: str) -> None:
        """Another of the hazard's remedies is tried at once. With none left, it has to wait."""
        for hazard in (hazard for hazard in self.open if _serves(failed, hazard)):
            tried = self._tried.setdefault(hazard.id, set())
            tried.add(failed.subgoal.goal)
            most = min(len(self._safe_remedies(hazard)), _REMEDIES_TRIED)
            if len(tried) >= most or failed.was_refused:
                tried.clear()
                is_own = bool(self.finder.turned_on_for(hazard))
                self.setbacks.note_failure(hazard, failed, reason, is_own)
        self.review()

    def is_in_hand(self, hazard: Hazard) -> bool:
        origins = GoalOrigin.HAZARD, GoalOrigin.NEED
        return any(_serves(p, hazard) for p in self._pursuits if p.origin in origins)

    def is_attended(self, hazard: Hazard) -> bool:
        """Whether the work in hand has caused it and will end it, as cooking does with a hob."""
        if self.has_run_ended or not self._pursuits or Exemption.IN_USE not in hazard.exemptions:
            return False
        pursuit, turned_on = self._pursuits[-1], self.finder.turned_on_for(hazard)
        if pursuit.origin is GoalOrigin.HAZARD and _serves(pursuit, hazard):
            return False
        caused = turned_on | {fact for fact, _ in hazard.causes & pursuit.itinerary.changes_made}
        return any(map(pursuit.will_change, caused))

    def objection_to(self, pursuit: ActiveGoal) -> str | None:
        """Say why this work on a hazard should be dropped, if it should."""
        belief, goal = self._run.belief(), pursuit.subgoal.goal
        if any(_serves(pursuit, hazard) for hazard in self.open) or all(map(belief.holds, goal)):
            return None
        if not self._run.switches.in_use(belief).isdisjoint(fact for fact, _ in goal):
            return "a person is now using it"
        # A knife is no hazard while it is in the hand, but it has yet to be put somewhere.
        is_carrying = self._run.config.errands.subgoal(Errand.PUT_DOWN, belief) is not None
        return None if is_carrying else "it is no longer a hazard"

    def is_hopeless(self, hazard: Hazard) -> bool:
        setback = self.setbacks.by_hazard.get(hazard.id)
        return not hazard.remedies or bool(setback and setback.is_hopeless(self._run.bus.now()))

    def waits_for_the_battery(self, hazard: Hazard) -> bool:
        is_recharging = any(p.origin is GoalOrigin.RESERVE for p in self._pursuits)
        if not (is_recharging or self._run.is_battery_low()):
            return False
        return self._seconds_to_end(hazard) > _QUICK_SECONDS

    def is_quick(self, pursuit: ActiveGoal) -> bool:
        """Whether this is work on a hazard that need not wait for the battery."""
        served = [hazard for hazard in self.open if _serves(pursuit, hazard)]
        is_hazard = pursuit.origin is GoalOrigin.HAZARD
        return is_hazard and not any(map(self.waits_for_the_battery, served))

    def _can_be_tried(self, hazard: Hazard) -> bool:
        setback = self.setbacks.by_hazard.get(hazard.id)
        is_ready = setback is None or setback.is_due
        return bool(hazard.remedies) and is_ready and not self.is_in_hand(hazard)

    def _is_due(self, hazard: Hazard) -> bool:
        if hazard.is_need or not self._can_be_tried(hazard) or self.is_attended(hazard):
            return False
        if self._is_own_and_here(hazard):
            return True
        takes_any = self._run.parameters.hazards_interrupt and not self.has_run_ended
        is_wanted = takes_any or self.finder.turned_on_for(hazard)
        in_hand = (p.severity for p in self._pursuits if p.origin is GoalOrigin.HAZARD)
        is_worse = hazard.severity > max(in_hand, default=-math.inf)
        return bool(is_wanted) and is_worse and not self.waits_for_the_battery(hazard)

    def _is_own_and_here(self, hazard: Hazard) -> bool:
        """Whatever calls the robot away, it first turns off what it has turned on."""
        rules, belief = self._run.config.safety_rules, self._run.belief()
        own = self.finder.turned_on_for(hazard) - self._run.switches.stuck
        attended = (rules.attendance_of(fact, belief) for fact in own)
        return any(each and belief.holds(each.beside) for each in attended)

    def _rank(self, hazard: Hazard) -> tuple[bool, float]:
        return self._is_own_and_here(hazard), hazard.severity

    def _remedies(self, hazard: Hazard) -> list[Subgoal]:
        """Those that have yet to be tried, the quickest first."""
        tried = self._tried.get(hazard.id, ())
        safe = self._safe_remedies(hazard)
        left = [remedy for remedy in safe if remedy.goal not in tried]
        if len(left) > 1:
            costs = Relaxation(self._run.belief())
            left.sort(key=lambda remedy: costs.cost(remedy.goal))
        return left[:_REMEDIES_TRIED] or safe[:1]

    def _safe_remedies(self, hazard: Hazard) -> list[Subgoal]:
        """Those that would not make another danger. If all would, the grounder will say which."""
        if len(hazard.remedies) <= 1:
            return list(hazard.remedies)
        rules, belief = self._run.config.safety_rules, self._run.belief()
        safe = [remedy for remedy in hazard.remedies if is_safe_goal(rules, belief, remedy.goal)]
        return safe or list(hazard.remedies[:1])

    def _seconds_to_end(self, hazard: Hazard) -> float:
        costs = Relaxation(self._run.belief())
        seconds = (costs.cost(remedy.goal) for remedy in self._safe_remedies(hazard))
        return min(seconds, default=math.inf)

    def _pursuit_for(self, hazard: Hazard, origin: GoalOrigin) -> ActiveGoal:
        return ActiveGoal(self._run, self._remedies(hazard)[0], origin, severity=hazard.severity)

    def _hand_over(self) -> None:
        """A hob that was asked for, with a person there to use it, is no longer the robot's."""
        run = self._run
        if asked := [fact for fact in run.switches.turned_on if run.was_asked_for(Literal(fact))]:
            for fact in run.config.safety_rules.in_use(run.belief()).keys() & asked:
                run.switches.hand_over(fact)

    def _concede(self) -> None:
        reversals = set(self._run.switches.reversed_at.items())
        for literal, time in reversals - self._conceded:
            for hazard in self.open:
                if literal in hazard.causes and Exemption.IN_USE in hazard.exemptions:
                    self.setbacks.leave_until(hazard, _CONCEDED, time + _CONCEDED_SECONDS)
        if self._conceded - reversals:  # the person has left
            for setback in self.setbacks.by_hazard.values():
                setback.is_due |= setback.cause == _CONCEDED
        self._conceded = reversals

    def _on_observation(self, observation: Observation) -> None:
        belief, own = self._run.belief(), self._run.last_changes
        news = [
            literal
            for literal in observation.literals
            if literal.fact.name in self.finder.predicates and literal.fact not in own
            if not belief.holds(literal)
        ]
        if not news or fault_in(observation, belief, typed=False):
            return
        known = {hazard.id for hazard in self.open}
        for hazard in self.finder.open_in(updated(belief, observation)):
            if hazard.id not in known and self._is_due(hazard) and not self._is_persons(hazard):
                self._glimpsed = news[0]
                self._on_due()
                return

    def _is_persons(self, hazard: Hazard) -> bool:
        """Whether a person may have set it, which only the belief can settle."""
        rules, belief = self._run.config.safety_rules, self._run.belief()
        switches: list[Fact] = [fact for fact, _ in hazard.causes]
        is_reachable = any(rules.person_at(switch, belief) for switch in switches)
        return is_reachable and Exemption.IN_USE in hazard.exemptions


def _serves(pursuit: ActiveGoal, hazard: Hazard) -> bool:
    return any(set(remedy.goal) <= set(pursuit.subgoal.goal) for remedy in hazard.remedies)
