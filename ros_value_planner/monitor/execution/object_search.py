"""Looking for the things that a subgoal needs, before it is planned."""

import contextlib
from collections import Counter
from collections.abc import Sequence

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask, ask_patiently
from ros_value_planner.messages.common import ModelCall
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.memory import GuessRequest, LocateRequest, Whereabouts, guessing
from ros_value_planner.monitor.execution.plan_client import Planning
from ros_value_planner.monitor.execution.plan_tracker import Itinerary
from ros_value_planner.planning.avoidance import avoiding
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.robot_limits import within_limits
from ros_value_planner.world.facts import Amounts, Literal, Step
from ros_value_planner.world.pddl.model import Or
from ros_value_planner.world.plans import flaw_in, schedule
from ros_value_planner.world.spots import Spot
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, requiring

_LOCATE_SECONDS, _HUNCH_SECONDS = 10.0, 30.0
# A look may have to be planned again, as when a door turns out to be shut.
_TRIES_PER_VIEW = 3

_View = tuple[Literal, ...]


class Search:
    def __init__(self, itinerary: Itinerary, planning: Planning) -> None:
        self._itinerary, self._planning, self._run = itinerary, planning, itinerary.run
        self._spots = itinerary.run.config.spots
        self._sought: list[str] = []
        self._tries: Counter[_View] = Counter()
        self._hunches: dict[str, Amounts] = {}
        self._calls: list[ModelCall] = []
        # What is to be put back as it was, such as a cupboard that was shut.
        self._disturbed: dict[Literal, None] = {}
        self._view: _View | None = None
        # What the looks so far were planned to take, so that a pause does not count.
        self._seconds = 0.0
        # A plan that was made without these does not need their place.
        self._missing: list[str] = []

    @property
    def is_looking(self) -> bool:
        return self._view is not None

    def has_lost_something(self) -> bool:
        """Whether a step that is still to come handles a thing that is missing."""
        graph, missing = self._itinerary.graph, set(self._spots.missing(self._run.belief()))
        handled = (name for i in graph.pending for name in graph.steps[i].action.arguments)
        return self._run.parameters.search_minutes > 0 and bool(
            missing.difference(self._missing).intersection(handled)
        )

    def give_up_view(self) -> None:
        if self._view is not None:
            self._tries[self._view] = _TRIES_PER_VIEW

    async def plan(self) -> str | None:
        """Give the itinerary a plan, for the next look if a thing is missing. Or say why not."""
        if self.is_looking:
            await self._run.peers.look()
        self._view, belief, subgoal = None, self._run.belief(), self._itinerary.subgoal
        self._disturbed = {part: None for part in self._disturbed if not belief.holds(part)}
        missing = self._spots.missing(belief) if self._run.parameters.search_minutes else []
        self._missing = missing
        named = (name for part in subgoal.goal if not belief.holds(part) for name in part.fact[1])
        self._sought = [name for name in dict.fromkeys([*self._sought, *named]) if name in missing]
        if not self._sought or belief.holds(self._itinerary.own_goal):
            self._itinerary.aim_at(self._tidily(subgoal))
            if (why_not := await self._follow_plan()) is None:
                self._tries, self._seconds = Counter(), 0.0
                return None
            self._sought = await self._needed(belief) if missing else []
            if not self._sought:
                return why_not
        why_not = await self._plan_a_look(belief)
        return None if why_not and await self._tidy_up() else why_not

    async def _tidy_up(self) -> bool:
        """Whether there is one last plan to follow before giving up."""
        if not self._disturbed:
            return False
        aim, self._disturbed = Subgoal(goal=tuple(self._disturbed)), {}
        self._itinerary.aim_at(aim)
        if is_planned := await self._follow_plan() is None:
            self._view = ()
        return is_planned

    async def _plan_a_look(self, belief: State) -> str | None:
        run, spots, names = self._run, self._spots.of(belief), " and ".join(self._sought)
        chances = await self._chances(spots, belief)
        is_found = Or(tuple(Literal(s.holding(thing)) for thing in self._sought for s in spots))
        able = within_limits(belief, run.capabilities().limits)
        costs = Relaxation(avoiding(able, self._planning.suspected()))
        for spot, chance in self._ranked(chances, costs):
            if self._seconds >= 60 * run.parameters.search_minutes:
                return f"{names} was not found within {run.parameters.search_minutes:g} minutes"
            self._tries[spot.view] += 1
            self._itinerary.aim_at(self._tidily(Subgoal("", spot.view, spot.do)), unless=is_found)
            if self._follow_sketch(costs, spot.view) or await self._follow_plan() is None:
                self._view = spot.view
                self._seconds += sum(step.duration for step in self._itinerary.graph.steps)
                self._disturbed |= dict.fromkeys(filter(belief.holds, spot.afterwards))
                detail = f"{spot.do} for {names}, with a chance of {min(chance, 1):.0%}"
                self._itinerary.emit(
                    EventKind.SEARCHING, detail=detail, model_calls=(*self._calls,)
                )
                self._calls.clear()
                return None
            self._tries[spot.view] = _TRIES_PER_VIEW
        return f"{names} was not found, and there is nowhere left to look"

    def _follow_sketch(self, costs: Relaxation, view: _View) -> bool:
        """A look is a few plain steps, so the planner is seldom needed. They are checked alike."""
        belief, itinerary = self._run.belief(), self._itinerary
        actions = costs.actions([*self._disturbed, *view])
        steps = [Step(action, 0.0, 0.0) for action in actions]
        if belief.domain.is_temporal or flaw_in(steps, belief, itinerary.goal):
            return False
        if is_lawful := not itinerary.flaw_in(timed := schedule(actions, belief), belief):
            itinerary.follow(timed)
        return is_lawful

    async def _follow_plan(self) -> str | None:
        if isinstance(steps := await self._planning.whole(), str):
            return steps
        self._itinerary.follow(steps)
        return None

    def _tidily(self, aim: Subgoal) -> Subgoal:
        own = {literal.fact for literal in aim.goal}
        parts = [part for part in self._disturbed if part.fact not in own]
        return requiring(aim, parts) if parts else aim

    async def _needed(self, belief: State) -> list[str]:
        """The missing things that a plan would use, if each were in its likeliest place."""
        if not (guesses := await self._locate(LocateRequest())):
            return []
        guesses = self._run.plausible(guesses)
        hopeful = guessing(belief, guesses)
        steps = await self._planning.supposing(hopeful)
        used = {name for step in steps for name in step.action.arguments}
        vital = (g for g in guesses if not self._does_without(g, hopeful) or g.thing in used)
        return [guess.thing for guess in vital]

    def _does_without(self, guess: Whereabouts, hopeful: State) -> bool:
        """A goal may hold by a guess alone."""
        goal = self._itinerary.own_goal
        without = hopeful.with_literals([Literal(guess.place, False)])
        return not hopeful.holds(goal) or without.holds(goal)

    async def _chances(self, spots: Sequence[Spot], belief: State) -> dict[Spot, float]:
        chances = dict.fromkeys(spots, 0.0)
        for thing in self._sought:
            by_place = {spot.holding(thing): spot for spot in spots}
            request = LocateRequest((thing,), await self._hunch(thing, spots, belief))
            for guess in await self._locate(request):
                if guess.place in by_place:
                    chances[by_place[guess.place]] += guess.chance
        return {spot: chance for spot, chance in chances.items() if chance > 0}

    def _ranked(self, chances: dict[Spot, float], costs: Relaxation) -> list[tuple[Spot, float]]:
        """The views by their chance for each second. To look in a cupboard is to see its room."""
        run, rated = self._run, {}
        for spot in chances:
            if spot.view not in rated and self._tries[spot.view] < _TRIES_PER_VIEW:
                shown = sum(c for other, c in chances.items() if set(other.view) <= set(spot.view))
                seconds = costs.cost(spot.view)
                # One that was opened has to be shut again.
                seconds += min(seconds, costs.cost([Literal(f, not p) for f, p in spot.afterwards]))
                rate = shown / max(seconds, 1.0) if run.parameters.weighs_travel else chances[spot]
                rated[spot.view] = rate, spot, shown
        return [entry[1:] for entry in sorted(rated.values(), key=lambda entry: -entry[0])]

    async def _locate(self, request: LocateRequest) -> tuple[Whereabouts, ...]:
        bus = self._run.bus
        try:
            return (await ask_patiently(bus, ports.LOCATE, request, _LOCATE_SECONDS)).guesses
        except PeerError as error:
            bus.report_fallback(f"it is not known where to look: {error}")
            return ()

    async def _hunch(self, thing: str, spots: Sequence[Spot], belief: State) -> Amounts:
        bus, objects = self._run.bus, belief.universe.objects
        kind = objects[thing].kind
        if kind not in self._hunches and bus.is_served(ports.GUESS_PLACE):
            self._hunches[kind] = {}
            places = tuple(sorted({objects[spot.holder].kind for spot in spots}))
            try:
                reply = await ask(
                    bus, ports.GUESS_PLACE, GuessRequest(kind, places), _HUNCH_SECONDS
                )
                self._calls += reply.model_calls
                with contextlib.suppress(ValueError):  # with no model, there are no shares
                    self._hunches[kind] = dict(zip(places, reply.fits, strict=True))
            except PeerError as error:
                bus.report_fallback(f"the search does without the model: {error}")
        return self._hunches.get(kind, {})
