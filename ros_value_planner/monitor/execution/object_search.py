"""Searching for the missing things that a subgoal needs, before the subgoal is planned."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, call_with_retry, call_with_timeout
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.memory import (
    GuessRequest,
    LocateRequest,
    Whereabouts,
    with_guessed_places,
)
from ros_value_planner.monitor.execution.grounder_client import GrounderClient, NoPlan
from ros_value_planner.monitor.execution.plan_tracker import PlanTracker
from ros_value_planner.planning.avoidance import forbid_steps
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import apply_limits
from ros_value_planner.world.facts import Amounts, Literal, Step
from ros_value_planner.world.pddl.model import Or
from ros_value_planner.world.plans import schedule, why_plan_fails
from ros_value_planner.world.search_places import SearchPlace
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, with_conditions

_LOCATE_TIMEOUT = 10.0
_MODEL_TIMEOUT = 30.0
# A look may have to be planned again, for example when a door turns out to be closed.
_TRIES_PER_VIEW = 3

# The state in which the robot sees into a spot, such as being beside an open cupboard.
_View = tuple[Literal, ...]


class _Candidate(NamedTuple):
    spot: SearchPlace
    # The chance of finding the thing in any spot that this view shows.
    chance: float
    score: float


class ObjectSearch:
    """Finds the missing things that one goal needs, and plans each look for them."""

    def __init__(self, plan: PlanTracker, grounder: GrounderClient) -> None:
        self._plan = plan
        self._grounder = grounder
        self._context = plan.context
        self._spots = plan.context.config.spots
        self._search_minutes = plan.context.config.parameters.search_minutes
        self._wanted: list[str] = []
        self._current_view: _View | None = None
        self._tries: Counter[_View] = Counter()
        # The planned time of the looks so far. Robot time would also count pauses.
        self._seconds_used = 0.0
        # What the search must put back as it was, such as a closed cupboard. It is an ordered set.
        self._to_restore: dict[Literal, None] = {}
        # What was missing when the plan was made, so that the plan does not depend on its place.
        self._missing_when_planned: list[str] = []
        # The model's opinion of each kind of place, for each kind of thing.
        self._model_priors: dict[str, Amounts] = {}
        self._model_calls: list[ModelCall] = []

    @property
    def is_searching(self) -> bool:
        return self._current_view is not None

    def has_lost_something(self) -> bool:
        """Whether a step that is still to come uses a thing that has gone missing."""
        if not self._search_minutes:
            return False
        missing = self._spots.missing(self._context.belief.state)
        lost = set(missing).difference(self._missing_when_planned)
        return any(lost.intersection(s.action.arguments) for s in self._plan.graph.pending_steps)

    def give_up_current_look(self) -> None:
        if self._current_view is not None:
            self._tries[self._current_view] = _TRIES_PER_VIEW

    async def end_current_look(self) -> None:
        """If the robot was on its way to look somewhere, get what it sees now."""
        if self.is_searching:
            await self._context.peers.look()
        self._current_view = None

    def update(self, belief: State) -> None:
        """Note what is missing and what must be put back, before a new plan is made."""
        self._to_restore = {part: None for part in self._to_restore if not belief.holds(part)}
        missing = self._spots.missing(belief) if self._search_minutes else []
        self._missing_when_planned = missing
        unmet = [literal for literal in self._plan.subgoal.goal if not belief.holds(literal)]
        named = [name for literal in unmet for name in literal.fact.arguments]
        self._wanted = [name for name in dict.fromkeys([*self._wanted, *named]) if name in missing]

    def must_look_first(self, belief: State) -> bool:
        """Whether the goal is already known to need a thing that is missing."""
        return bool(self._wanted) and not belief.holds(self._plan.subgoal_formula)

    async def may_help(self, belief: State) -> bool:
        """For a goal with no plan, find the missing things that it needs. Say if there are any."""
        self._wanted = (
            await self._missing_things_needed(belief) if self._missing_when_planned else []
        )
        return bool(self._wanted)

    def reset_effort(self) -> None:
        """The goal has a plan, so a later search may use all of its tries and its time again."""
        self._tries.clear()
        self._seconds_used = 0.0

    def with_tidying_up(self, target: Subgoal) -> Subgoal:
        """Return the target, which must also put back what the search has changed."""
        own_facts = {literal.fact for literal in target.goal}
        literals = [literal for literal in self._to_restore if literal.fact not in own_facts]
        return with_conditions(target, literals) if literals else target

    async def plan_next_look(self, belief: State) -> NoPlan | None:
        """Follow a plan to look, or else to undo the search. Return NoPlan if there is neither."""
        no_plan = await self._plan_look(belief)
        if no_plan and await self._plan_last_tidying_up():
            return None
        return no_plan

    async def _plan_look(self, belief: State) -> NoPlan | None:
        spots = self._spots.of(belief)
        names = " and ".join(self._wanted)
        chances = await self._chances(spots, belief)
        is_found = Or(tuple(Literal(s.holding(thing)) for thing in self._wanted for s in spots))
        state = apply_limits(belief, self._context.belief.capabilities.limits)
        relaxation = Relaxation(forbid_steps(state, self._grounder.suspected_steps()))
        for spot, chance, _ in self._best_first(chances, relaxation):
            if self._seconds_used >= 60 * self._search_minutes:
                return NoPlan(f"{names} was not found within {self._search_minutes:g} minutes")
            self._tries[spot.view] += 1
            look = Subgoal(goal=spot.view, description=spot.do)
            self._plan.set_target(self.with_tidying_up(look), or_until=is_found)
            has_plan = (
                self._follow_relaxed_plan(relaxation, spot.view)
                or await self._grounder.follow_new_plan() is None
            )
            if not has_plan:
                self._tries[spot.view] = _TRIES_PER_VIEW
                continue
            self._current_view = spot.view
            self._seconds_used += sum(step.duration for step in self._plan.graph.steps)
            self._to_restore |= dict.fromkeys(filter(belief.holds, spot.afterwards))
            self._plan.emit(
                EventKind.SEARCHING,
                detail=f"{spot.do} for {names}, with a chance of {min(chance, 1):.0%}",
                model_calls=tuple(self._model_calls),
            )
            self._model_calls.clear()
            return None
        return NoPlan(f"{names} was not found, and there is nowhere left to look")

    async def _plan_last_tidying_up(self) -> bool:
        """Plan to undo the search before giving up. Return whether there is such a plan."""
        if not self._to_restore:
            return False
        self._plan.set_target(Subgoal(goal=tuple(self._to_restore)))
        self._to_restore = {}
        if await self._grounder.follow_new_plan() is not None:
            return False
        self._current_view = ()
        return True

    def _follow_relaxed_plan(self, relaxation: Relaxation, view: _View) -> bool:
        """A look is only a few steps, so the relaxed plan is often valid. Return whether it is."""
        belief = self._context.belief.state
        actions = relaxation.actions([*self._to_restore, *view])
        untimed = [Step(action, 0.0, 0.0) for action in actions]
        if belief.domain.is_temporal or why_plan_fails(untimed, belief, self._plan.target_formula):
            return False
        steps = schedule(actions, belief)
        if self._plan.find_flaw(steps, belief):
            return False
        self._plan.follow(steps)
        return True

    async def _missing_things_needed(self, belief: State) -> list[str]:
        """Return the missing things that a plan would use, if each were in its likeliest place."""
        guesses = await self._locate(LocateRequest())
        if not guesses:
            return []
        guesses = self._context.belief.harmless_guesses(guesses)
        guessed = with_guessed_places(belief, guesses)
        steps = await self._grounder.plan_from(guessed)
        used = {name for step in steps for name in step.action.arguments}
        return [
            guess.thing
            for guess in guesses
            if guess.thing in used or self._goal_holds_only_by(guess, guessed)
        ]

    def _goal_holds_only_by(self, guess: Whereabouts, guessed: State) -> bool:
        goal = self._plan.subgoal_formula
        without_guess = guessed.with_literals([Literal(guess.place, False)])
        return guessed.holds(goal) and not without_guess.holds(goal)

    async def _chances(
        self, spots: Sequence[SearchPlace], belief: State
    ) -> dict[SearchPlace, float]:
        """Return the chance of finding a wanted thing in each spot that may have one."""
        chances = dict.fromkeys(spots, 0.0)
        for thing in self._wanted:
            spot_by_fact = {spot.holding(thing): spot for spot in spots}
            request = LocateRequest((thing,), await self._model_prior(thing, spots, belief))
            for guess in await self._locate(request):
                if guess.place in spot_by_fact:
                    chances[spot_by_fact[guess.place]] += guess.chance
        return {spot: chance for spot, chance in chances.items() if chance > 0}

    def _best_first(
        self, chances: dict[SearchPlace, float], relaxation: Relaxation
    ) -> list[_Candidate]:
        """Rank the views by chance per second. A view into a cupboard also shows its room."""
        candidates: dict[_View, _Candidate] = {}
        for spot in chances:
            if spot.view in candidates or self._tries[spot.view] >= _TRIES_PER_VIEW:
                continue
            chance = sum(c for other, c in chances.items() if set(other.view) <= set(spot.view))
            seconds = relaxation.cost(spot.view)
            # Closing a cupboard again takes about as long as opening it.
            opened = [Literal(fact, not holds) for fact, holds in spot.afterwards]
            seconds += min(seconds, relaxation.cost(opened))
            weighs_travel = self._context.config.parameters.weighs_travel
            score = chance / max(seconds, 1.0) if weighs_travel else chances[spot]
            candidates[spot.view] = _Candidate(spot, chance, score)
        return sorted(candidates.values(), key=lambda candidate: -candidate.score)

    async def _locate(self, request: LocateRequest) -> tuple[Whereabouts, ...]:
        bus = self._context.bus
        try:
            return (await call_with_retry(bus, ports.LOCATE, request, _LOCATE_TIMEOUT)).guesses
        except PeerError as error:
            bus.report_fallback(f"it is not known where to look: {error}")
            return ()

    async def _model_prior(
        self, thing: str, spots: Sequence[SearchPlace], belief: State
    ) -> Amounts:
        """Ask the model, once for each kind of thing, in which kinds of place it is kept."""
        bus = self._context.bus
        objects = belief.universe.objects
        kind = objects[thing].kind
        if kind not in self._model_priors and bus.is_served(ports.GUESS_PLACE):
            self._model_priors[kind] = {}
            places = tuple(sorted({objects[spot.holder].kind for spot in spots}))
            try:
                response = await call_with_timeout(
                    bus, ports.GUESS_PLACE, GuessRequest(kind, places), _MODEL_TIMEOUT
                )
            except PeerError as error:
                bus.report_fallback(f"the search does without the model: {error}")
            else:
                self._model_calls += response.model_calls
                if len(response.fits) == len(places):  # With no model, there are none.
                    self._model_priors[kind] = dict(zip(places, response.fits, strict=True))
        return self._model_priors.get(kind, {})
