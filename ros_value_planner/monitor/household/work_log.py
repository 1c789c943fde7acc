"""The robot's recent work of its own, and noticing when a person undoes it."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, GoalOrigin
from ros_value_planner.monitor.config import Supervision
from ros_value_planner.monitor.constraints import objects_of
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.goals.active_goal import VETOED
from ros_value_planner.monitor.handlers.urgent import CANCELLED_ON_REQUEST
from ros_value_planner.monitor.household.evidence import Reaction
from ros_value_planner.planning.avoidance import steps_making
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import subgoal_for
from ros_value_planner.world.values.preferences import Occasion, Occasions
from ros_value_planner.world.values.rules import Want

_WORK_KEPT = 100
# A change counts as an undoing if it comes within this time of the work, or of the moment when
# someone is first up to see it.
_UNDOING_SECONDS = 600.0
# An opinion that names nothing is about work that has just been done in front of someone. Otherwise
# it is about the present work, and if there is none, about the latest within the longer time.
_JUST_DONE_SECONDS = 45.0
_LATELY_SECONDS = 1800.0
# An opinion that follows such work may be about it, so it is not taken to be about earlier work.
_NOT_CHOSEN = GoalOrigin.REQUEST, GoalOrigin.HAZARD, GoalOrigin.NEED


@dataclass(eq=False)
class Work:
    """One want that the robot has set out to meet. A subgoal with errands has several."""

    decision_id: str
    want: Want
    description: str
    occasion: Occasion
    # Where its thing was before.
    origin: Fact | None
    # The robot time at which it was met, if it was.
    done_at: float | None = None
    ended_at: float | None = None
    has_reaction: bool = False


OnReaction = Callable[[Work, Reaction, Fact | None], None]


class WorkLog:
    """Follows the goals that the reasoner has chosen, and passes on how people react to them."""

    def __init__(self, context: MonitorContext, words: Vocabulary, on_reaction: OnReaction) -> None:
        self._context = context
        self._words = words
        self._on_reaction = on_reaction
        self._work: deque[Work] = deque(maxlen=_WORK_KEPT)
        self._watched: list[Work] = []
        # The last moment at which nobody was up to see the work.
        self._unseen_until = -math.inf
        # When the robot last began or ended work that it had not chosen, such as a request.
        self._other_work_at = -math.inf
        # The same, for each thing and each kind that such work was about.
        self._other_work_with: dict[str, float] = {}
        context.events.listen(self._on_event)
        context.belief.scenes.listen(lambda _: self._on_scene())

    def occasions(self) -> Occasions:
        context = self._context
        state = context.belief.state_with_guesses()
        return Occasions.of(state, context.clock.moment(), self._words, context.config.day)

    def find(self, about: str) -> Work | None:
        """Return the work that an opinion is about. `about` is a decision, a thing or nothing."""
        now = self._context.bus.now()
        latest_first = sorted(self._work, key=lambda work: -(work.done_at or work.ended_at or now))
        if about:
            names = ((w, (w.decision_id, w.occasion.thing, w.occasion.kind)) for w in latest_first)
            work = next((work for work, known in names if about in known), None)
            # "Never" about a cup just brought for an urgent need is not about washing it earlier.
            other_at = self._other_work_with.get(about, -math.inf)
            return work if work and (work.ended_at or now) >= other_at else None
        seen = (work for work in latest_first if work.done_at and work.occasion.company)
        just_done = (work for work in seen if now - (work.done_at or 0) <= _JUST_DONE_SECONDS)
        since = max(now - _LATELY_SECONDS, self._other_work_at)
        lately = (work for work in latest_first if (work.ended_at or now) >= since)
        current = self._context.state.current
        if current and current.origin in _NOT_CHOSEN:
            return next(just_done, None)
        return next(just_done, None) or next(lately, None)

    def _on_event(self, event: ExecutionEvent) -> None:
        if event.origin in _NOT_CHOSEN:
            self._other_work_at = event.stamp
            objects = self._context.belief.state.universe.objects
            for name in objects_of(event.subgoal) & objects.keys():
                self._other_work_with[name] = event.stamp
                self._other_work_with[objects[name].kind] = event.stamp
        if event.origin is not GoalOrigin.DECISION:
            return
        if event.kind is EventKind.SUBGOAL_STARTED:
            self._work.extend(self._work_in(event))
        elif event.kind is EventKind.STEP_ENDED:
            self._note_what_is_done(event.decision_id)
        elif event.kind is EventKind.SUBGOAL_ENDED:
            self._note_what_is_done(event.decision_id)
            self._note_end(event)

    def _work_in(self, event: ExecutionEvent) -> Iterator[Work]:
        """Yield the want that the subgoal was chosen for, and then those of its errands."""
        occasions = self.occasions()
        values = self._context.account.values
        goal = event.subgoal.goal
        wants = values.wants_about(occasions.state, [literal.fact for literal in goal])
        remaining = set(goal)
        for want in sorted(wants, key=lambda want: want.rule.name != event.subgoal.rule):
            if remaining.issuperset(want.goal):
                remaining.difference_update(want.goal)
                occasion = occasions.describe(want.rule, want.goal)
                origin = self._place_of(occasion.thing, occasions.state)
                description = subgoal_for(want).description
                yield Work(event.decision_id, want, description, occasion, origin)

    def _open_work(self, decision_id: str) -> list[Work]:
        return [w for w in self._work if w.decision_id == decision_id and w.ended_at is None]

    def _note_what_is_done(self, decision_id: str) -> None:
        context = self._context
        for work in self._open_work(decision_id):
            if work.done_at is None and all(map(context.belief.state.holds, work.want.goal)):
                work.done_at = context.bus.now()
                # People react to the work as it was when it was done, and not when it was chosen.
                work.occasion = self.occasions().describe(work.want.rule, work.want.goal)
                self._watched.append(work)
                if context.day.people_up() and not work.has_reaction:
                    self._on_reaction(work, self._welcome(), None)

    def _welcome(self) -> Reaction:
        is_supervised = self._context.config.parameters.supervise is Supervision.SUBGOALS
        return Reaction.APPROVED if is_supervised else Reaction.ACCEPTED

    def _note_end(self, event: ExecutionEvent) -> None:
        ended = self._open_work(event.decision_id)
        for work in ended:
            work.ended_at = event.stamp
        reactions = {VETOED: Reaction.VETOED, CANCELLED_ON_REQUEST: Reaction.NOT_NOW}
        reaction = reactions.get(event.detail) if event.outcome is Outcome.CANCELLED else None
        if reaction and ended and not any(work.has_reaction for work in ended):
            self._on_reaction(ended[0], reaction, None)

    def _on_scene(self) -> None:
        context = self._context
        now = context.bus.now()
        if not self._watched:
            return
        if context.day.is_alone:
            self._unseen_until = now
        self._watched = [
            work
            for work in self._watched[-_WORK_KEPT:]
            if now - max(work.done_at or 0, self._unseen_until) <= _UNDOING_SECONDS
        ]
        for work in list(self._watched):
            belief = context.belief.state
            reversed_ = [x for x in work.want.goal if belief.holds(Literal(x.fact, not x.positive))]
            if reversed_:
                self._watched.remove(work)
                undoing = {Literal(fact, not holds) for fact, holds in reversed_}
                is_own_doing = any(undoing & goal.plan.changes_made for goal in context.state.goals)
                if context.day.people_up() and not is_own_doing:
                    self._judge_reversal(work, reversed_, belief)

    def _judge_reversal(self, work: Work, reversed_: list[Literal], belief: State) -> None:
        """Pass on a change that shows a person's view. Using a thing or dirtying it shows none."""
        want = work.want
        placements = self._words.on_top, self._words.inside
        if all(literal.fact.name in placements for literal in reversed_):
            place = self._place_of(work.occasion.thing, belief)
            if place is None or len(want.goal) > 1:
                return
            was_put_away = any(self._is_usual_place(literal.fact, belief) for literal in reversed_)
            if place == work.origin:
                self._on_reaction(work, Reaction.UNDONE, place if was_put_away else None)
            elif was_put_away:
                self._on_reaction(work, Reaction.MOVED, place)
            return
        # A person who comes into a dark room does not object to the light having been turned off.
        still_applies = belief.holds(want.rule.condition, want.binding)
        if still_applies and all(self._is_setting(literal.fact) for literal in reversed_):
            self._on_reaction(work, Reaction.UNDONE, None)

    def _is_setting(self, fact: Fact) -> bool:
        """Whether the fact is a state that the robot can set both ways, as with a switch."""
        domain = self._context.config.domain
        waits = self._words.waits
        ways = (steps_making(Literal(fact, holds), domain) for holds in (True, False))
        can_be_set = all(any(step.name not in waits for step in steps) for steps in ways)
        return can_be_set and bool(self._words.states.get(fact.name))

    def _is_usual_place(self, place: Fact, belief: State) -> bool:
        belongs = self._words.belongs_on, self._words.belongs_in
        return any(Fact(name, place.arguments) in belief.facts for name in belongs)

    def _place_of(self, thing: str, state: State) -> Fact | None:
        patterns = (Fact(name, (thing, "?at")) for name in (self._words.on_top, self._words.inside))
        places = (each.bind(binding) for each in patterns for binding in state.join([each], {}))
        return next(places, None)
