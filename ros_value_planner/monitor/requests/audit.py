"""Judging requests by what was observed, and not by what was planned."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from ros_value_planner.monitor.requests.store import AcceptedRequest
from ros_value_planner.monitor.requests.unseen_rooms import Scout
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.planning.avoidance import is_among, steps_making
from ros_value_planner.planning.prohibitions import is_in_force, steps_ruled_out, things_in
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import Formula, required_literals
from ros_value_planner.world.pddl.snippets import goal_of
from ros_value_planner.world.requests.model import ConstraintKind, Subtask
from ros_value_planner.world.requests.settings_file import RequestSettings
from ros_value_planner.world.values.ledger import added

# A robot that is in a room when it is told to stay out has this long to leave.
_LEAVING_SECONDS = 60.0
_ROUNDING = 1e-9
_FORMULAS_KEPT = 500


@dataclass
class Audit:
    run: RunState
    terms: RequestSettings
    tell: Callable[[AcceptedRequest, str], None]
    scout: Scout
    _formulas: dict[str, Formula] = field(default_factory=dict)
    # By request: the subtasks that a step did before their turn, and that have held since.
    _early: dict[str, set[Subtask]] = field(default_factory=dict)

    def look(self) -> None:
        clock = self.run.clock()
        earlier, self._early = self._early, {}
        for commission in self.run.docket.open:
            early = earlier.get(id_ := commission.request.id, ())
            self._early[id_] = {subtask for subtask in early if self._holds(subtask.goal)}
            while subtask := self._newly_done(commission):
                self._note_done(commission, subtask)
            for entry, states in commission.prohibitions(0):
                is_judged = clock > commission.accepted_at + _LEAVING_SECONDS
                if is_judged and is_in_force(entry, clock) and any(map(self._holds, states)):
                    self._fall_short(commission, entry.says)

    def count(self, step: Fact, seconds: float, excused: Collection[str] = ()) -> None:
        """Count a step that has been seen to succeed. It was allowed to touch what is `excused`."""
        run, state = self.run, self.run.belief()
        for commission in run.docket.open:
            commission.changes_made = [
                made
                for made in commission.changes_made
                if state.holds(made) or made.fact in state.unknown
            ]
            # The last goal is seen to hold before the step that did it has ended.
            if commission.is_at_work or run.clock() - seconds < commission.last_done_at:
                commission.used = added(commission.used, self.terms.uses([step], state))
            for budget in commission.of_kind(ConstraintKind.BUDGET):
                if commission.used.get(budget.resource, 0.0) > budget.amount + _ROUNDING:
                    self._fall_short(commission, budget.says)
            for entry, _ in commission.prohibitions(0):
                things = things_in(entry, state, self.terms).intersection(step.arguments)
                steps = steps_ruled_out(things.difference(excused), state)
                if is_in_force(entry, run.clock()) and is_among(step, steps):
                    self._fall_short(commission, entry.says)
            self._check_undoing(commission, step)
            self._check_turns(commission, step, is_for_a_hazard=bool(excused))

    def look_owed(self, subtask: Subtask) -> str | None:
        """A goal may seem to hold only because the robot has not seen what it is about."""
        is_believed = self._holds(subtask.goal)
        return self.scout.look_for(self._formula(subtask.goal)) if is_believed else None

    def _check_undoing(self, commission: AcceptedRequest, step: Fact) -> None:
        for subtask in commission.request.subtasks:
            if subtask.name in commission.done and not commission.is_followed(subtask.name):
                undoings = (Literal(f, not sign) for f, sign in commission.wanted[subtask.name])
                steps = [s for part in undoings for s in steps_making(part, self.run.domain)]
                if is_among(step, steps) and not self._holds(subtask.goal):
                    commission.done.remove(subtask.name)
                    self.tell(commission, f"{subtask.description} was undone, and is done again")

    def _check_turns(
        self, commission: AcceptedRequest, step: Fact, *, is_for_a_hazard: bool
    ) -> None:
        """As when a hob that was to be turned off last is turned off after cooking."""
        run = self.run
        for subtask in commission.pending:
            if commission.is_released(subtask.name, run.clock()):
                continue
            parts = required_literals(self._formula(subtask.goal))
            if not is_among(step, [s for part in parts for s in steps_making(part, run.domain)]):
                continue
            if self._holds(subtask.goal):
                self._early.setdefault(commission.request.id, set()).add(subtask)
            elif is_for_a_hazard:
                cause = "part of it was done before its turn, to end a hazard"
                self._fall_short(commission, f"{subtask.description}: {cause}")

    def _formula(self, text: str) -> Formula:
        if text not in self._formulas:
            if len(self._formulas) > _FORMULAS_KEPT:
                self._formulas.clear()
            self._formulas[text] = goal_of((), text, self.run.belief())
        return self._formulas[text]

    def _holds(self, text: str) -> bool:
        return self.run.belief().holds(self._formula(text))

    def _newly_done(self, commission: AcceptedRequest) -> Subtask | None:
        for subtask in commission.pending:
            is_released = commission.is_released(subtask.name, self.run.clock())
            if is_released and self._holds(subtask.goal) and not self.look_owed(subtask):
                return subtask
        return None

    def _note_done(self, commission: AcceptedRequest, subtask: Subtask) -> None:
        name, clock = subtask.name, self.run.clock()
        parts = [*commission.wanted.get(name, ()), *required_literals(self._formula(subtask.goal))]
        commission.wanted[name] = list(filter(self.run.belief().holds, dict.fromkeys(parts)))
        commission.done.append(name)
        commission.last_done_at = clock
        for entry in commission.timing(name):
            if entry.end and clock > entry.end:
                self._fall_short(commission, f"{entry.says}: it was {clock_text(clock + 30)}")
        if subtask in self._early.get(commission.request.id, ()):
            self._fall_short(commission, f"{subtask.description}: it was done before its turn")
        self.tell(commission, f"done: {subtask.description}")

    def _fall_short(self, commission: AcceptedRequest, what: str) -> None:
        if commission.fall_short(what):
            self.tell(commission, f"not kept: {what}")
