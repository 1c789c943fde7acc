"""Judging whether requests are met, from what was observed and not from what was planned."""

from collections.abc import Collection, Iterable

from ros_value_planner.messages.requests import Phase
from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.monitor.requests.server import HALF_MINUTE, RequestServer
from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.monitor.safety.hazards import HazardTracker
from ros_value_planner.planning.avoidance import (
    is_in_force,
    matches_any,
    steps_making,
    steps_ruled_out,
    things_in,
)
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.loading import Sight
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.model import Formula, leaves, required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.requests.model import ConstraintKind, Subtask
from ros_value_planner.world.requests.request_file import with_descriptions
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.safety.rules import Hazard
from ros_value_planner.world.values.ledger import added

# A robot that is in a room when it is told to stay out has this long to leave.
_LEAVING_SECONDS = 60.0
_ROUNDING = 1e-9
_FORMULAS_KEPT = 500


class RequestChecker:
    """Marks subtasks as done, records broken constraints, and closes requests as met or not."""

    def __init__(
        self,
        context: MonitorContext,
        settings: RequestSettings,
        server: RequestServer,
        hazards: HazardTracker,
    ) -> None:
        self._context = context
        self._settings = settings
        self._respect_seconds = settings.respect_seconds
        self._server = server
        self._hazards = hazards
        self._unseen_rooms = _UnseenRooms(context, settings.words)
        self._formulas: dict[str, Formula] = {}
        # For each request, the subtasks that a step did before their turn, and that still hold.
        self._done_early: dict[str, set[Subtask]] = {}

    def check_belief(self) -> None:
        """Check the open requests against the current belief."""
        now = self._context.clock.household_time()
        done_early_before = self._done_early
        self._done_early = {}
        for accepted in self._context.requests.open:
            early = done_early_before.get(accepted.request.id, ())
            self._done_early[accepted.request.id] = {s for s in early if self._holds(s.goal)}
            while subtask := self._next_newly_done(accepted):
                self._mark_done(accepted, subtask)
            if now <= accepted.accepted_at + _LEAVING_SECONDS:
                continue
            for constraint, states in accepted.prohibitions():
                if is_in_force(constraint, now) and any(map(self._holds, states)):
                    self._add_unmet(accepted, constraint.says)

    def check_step(self, step: Fact, seconds: float, hazard_objects: Collection[str]) -> None:
        """Check a step that has succeeded. To end a hazard, it may use the `hazard_objects`."""
        belief = self._context.belief.state
        for accepted in self._context.requests.open:
            accepted.changes_made = [
                change
                for change in accepted.changes_made
                if belief.holds(change) or change.fact in belief.unknown
            ]
            self._check_budgets(accepted, step, seconds)
            self._check_prohibitions(accepted, step, hazard_objects)
            self._check_undoing(accepted, step)
            self._check_order(accepted, step, is_for_hazard=bool(hazard_objects))

    def look_needed_for(self, subtask: Subtask) -> str | None:
        """A goal may seem to hold only because its things are unseen. Return a look, in PDDL."""
        if not self._holds(subtask.goal):
            return None
        return self._unseen_rooms.look_for(self._formula(subtask.goal))

    def hazards_caused_by(self, accepted: AcceptedRequest) -> list[Hazard]:
        changes = set(accepted.changes_made)
        return [h for h in self._hazards.open if not h.is_need and not changes.isdisjoint(h.causes)]

    def close_finished(self) -> None:
        """Close the requests that have ended, and forget those that are no longer respected."""
        self.check_belief()
        store = self._context.requests
        now = self._context.clock.household_time()
        for accepted in store.open:
            self._describe_for_today(accepted)
            is_done = not accepted.pending and now >= accepted.earliest_end(self._respect_seconds)
            if is_done and all(map(self._hazards.is_hopeless, self.hazards_caused_by(accepted))):
                self._close(accepted, "everything was done and kept")

        kept = [each for each in store.all if each.is_open or self._is_respected(each, now)]
        if len(kept) < len(store.all):
            store.all[:] = kept
            self._hazards.update()  # A heater that was asked for may now be a hazard.

    def close_all(self) -> None:
        """Close every open request, because the run has ended."""
        for accepted in self._context.requests.open:
            for subtask in accepted.pending:
                accepted.give_up(subtask, "the run ended first")
            self._close(accepted, "everything was done and kept up to the end of the run")

    def _describe_for_today(self, accepted: AcceptedRequest) -> None:
        """What was "tomorrow" when the request came may be today by now."""
        now = self._context.clock.household_time()
        date = self._context.clock.date_text()
        accepted.request = with_descriptions(accepted.request, now, self._settings, date)
        accepted.planned = with_descriptions(accepted.planned, now, self._settings, date)

    def _is_respected(self, closed: AcceptedRequest, now: float) -> bool:
        ends = [each.constraint.end for each in closed.prohibitions(self._respect_seconds)]
        return now < max([(closed.closed_at or now) + self._respect_seconds, *ends])

    def _close(self, accepted: AcceptedRequest, detail_if_met: str) -> None:
        self._hazards.update()
        for hazard in self.hazards_caused_by(accepted):
            accepted.add_unmet(f"it has left something unsafe: {hazard.says}")
        if accepted.unmet:
            self._server.close(accepted, Phase.NOT_MET, "; ".join(accepted.unmet))
        else:
            self._server.close(accepted, Phase.MET, detail_if_met)

    def _check_budgets(self, accepted: AcceptedRequest, step: Fact, seconds: float) -> None:
        # The last goal is seen to hold before the step that reached it has ended.
        started_at = self._context.clock.household_time() - seconds
        if accepted.is_in_progress(started_at) or started_at < accepted.last_done_at:
            uses = self._settings.uses([step], self._context.belief.state)
            accepted.used = added(accepted.used, uses)
        for budget in accepted.constraints_of_kind(ConstraintKind.BUDGET):
            if accepted.used.get(budget.resource, 0.0) > budget.amount + _ROUNDING:
                self._add_unmet(accepted, budget.says)

    def _check_prohibitions(
        self, accepted: AcceptedRequest, step: Fact, allowed_things: Collection[str]
    ) -> None:
        belief = self._context.belief.state
        now = self._context.clock.household_time()
        for constraint, _ in accepted.prohibitions():
            things = things_in(constraint, belief, self._settings).intersection(step.arguments)
            ruled_out = steps_ruled_out(things.difference(allowed_things), belief)
            if is_in_force(constraint, now) and matches_any(step, ruled_out):
                self._add_unmet(accepted, constraint.says)

    def _check_undoing(self, accepted: AcceptedRequest, step: Fact) -> None:
        """Make a subtask pending again if the robot itself has undone it."""
        for subtask in accepted.request.subtasks:
            if subtask.name not in accepted.done or accepted.has_successor(subtask.name):
                continue
            opposites = [Literal(fact, not holds) for fact, holds in accepted.wanted[subtask.name]]
            if self._makes_any(step, opposites) and not self._holds(subtask.goal):
                accepted.done.remove(subtask.name)
                detail = f"{subtask.description} was undone, and is done again"
                self._server.publish_progress(accepted, detail)

    def _check_order(self, accepted: AcceptedRequest, step: Fact, *, is_for_hazard: bool) -> None:
        """Notice a subtask done too early, as when cooking turns off a hob that was to be last."""
        now = self._context.clock.household_time()
        for subtask in accepted.upcoming(now):
            if accepted.may_start(subtask.name, now):
                continue
            if not self._makes_any(step, required_literals(self._formula(subtask.goal))):
                continue
            if self._holds(subtask.goal):
                self._done_early.setdefault(accepted.request.id, set()).add(subtask)
            elif is_for_hazard:
                cause = "part of it was done before its turn, to end a hazard"
                self._add_unmet(accepted, f"{subtask.description}: {cause}")

    def _makes_any(self, step: Fact, literals: Iterable[Literal]) -> bool:
        domain = self._context.config.domain
        return any(matches_any(step, list(steps_making(literal, domain))) for literal in literals)

    def _next_newly_done(self, accepted: AcceptedRequest) -> Subtask | None:
        now = self._context.clock.household_time()
        for subtask in accepted.pending:
            holds_in_its_turn = accepted.may_start(subtask.name, now) and self._holds(subtask.goal)
            if holds_in_its_turn and not self.look_needed_for(subtask):
                return subtask
        return None

    def _mark_done(self, accepted: AcceptedRequest, subtask: Subtask) -> None:
        name = subtask.name
        now = self._context.clock.household_time()
        literals = [*accepted.wanted.get(name, ()), *required_literals(self._formula(subtask.goal))]
        belief = self._context.belief.state
        accepted.wanted[name] = list(filter(belief.holds, dict.fromkeys(literals)))
        accepted.done.append(name)
        accepted.last_done_at = now
        for constraint in accepted.time_constraints(name):
            if constraint.end and now > constraint.end:
                time = clock_text(now + HALF_MINUTE)
                self._add_unmet(accepted, f"{constraint.says}: it was {time}")
        if subtask in self._done_early.get(accepted.request.id, ()):
            self._add_unmet(accepted, f"{subtask.description}: it was done before its turn")
        self._server.publish_progress(accepted, f"done: {subtask.description}")

    def _add_unmet(self, accepted: AcceptedRequest, what: str) -> None:
        if accepted.add_unmet(what):
            self._server.publish_progress(accepted, f"not kept: {what}")

    def _holds(self, pddl: str) -> bool:
        return self._context.belief.state.holds(self._formula(pddl))

    def _formula(self, pddl: str) -> Formula:
        if pddl not in self._formulas:
            if len(self._formulas) > _FORMULAS_KEPT:
                self._formulas.clear()
            self._formulas[pddl] = parse_goal((), pddl, self._context.belief.state)
        return self._formulas[pddl]


class _UnseenRooms:
    """For a robot that sees only its own room: where it must look before it trusts a goal."""

    def __init__(self, context: MonitorContext, vocabulary: Vocabulary) -> None:
        self._context = context
        self._vocabulary = vocabulary
        # For each room that the robot has not been in, the fact that it is there.
        self._visits: dict[str, Fact] = {}
        if context.config.sight is Sight.ROOM:
            rooms = context.belief.state.universe.members[vocabulary.room_type]
            self._visits = {room: Fact(vocabulary.robot_in, (room,)) for room in rooms}
            self._forget_current_room()
            context.belief.scenes.listen(lambda _: self._forget_current_room())

    def look_for(self, goal: Formula) -> str | None:
        """Return a state in which the robot has seen more of the goal's things, in PDDL."""
        config = self._context.config
        if config.sight is not Sight.ROOM:
            return None
        belief = self._context.belief.state
        literals = [leaf for leaf in leaves(goal) if isinstance(leaf, Literal)]
        names = {name for literal in literals for name in literal.fact.arguments}
        for thing in config.spots.missing(belief):
            if thing in names:
                places = " ".join(str(spot.holding(thing)) for spot in config.spots.of(belief))
                return f"(or {places})"
        has_variables = not names <= belief.universe.objects.keys()
        for room, visit in self._visits.items():
            in_this_room = (Fact(self._vocabulary.in_room, (name, room)) for name in names)
            if has_variables or not belief.facts.isdisjoint(in_this_room):
                return str(visit)
        return None

    def _forget_current_room(self) -> None:
        facts = self._context.belief.state.facts
        self._visits = {room: visit for room, visit in self._visits.items() if visit not in facts}
