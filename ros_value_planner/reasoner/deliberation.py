"""One decision in progress: what every method is given, what it records, and what it returns.

Every method has the grounder plan its first subgoal before the robot is committed to it.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, call_with_retry
from ros_value_planner.messages.decisions import AdjustRequest, Agenda, Critique, Option, Situation
from ros_value_planner.messages.memory import Recalled
from ros_value_planner.messages.plans import GroundRequest, GroundResponse, PlannerCall, Verdict
from ros_value_planner.reasoner.appraisal.appraiser import AppraisalSource
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead, Order
from ros_value_planner.reasoner.model_client import Consultation, in_plain_words
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.plans import state_after
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, subgoal_for, with_conditions
from ros_value_planner.world.values.persona import Persona
from ros_value_planner.world.values.rules import Restore, Values, Want

# Restoring one side effect can change the plan, and the new plan can have another.
_MAX_RESTORE_ROUNDS = 3


@dataclass
class Deliberation:
    """The inputs of one decision, and the record of how it is made."""

    situation: Situation
    # The failure that led to this decision, if one did.
    failed: AdjustRequest | None
    # The scene, with the appraisals taken as true.
    state: State
    values: Values
    persona: Persona
    model: Consultation
    prompts: Prompts
    appraiser: AppraisalSource
    look_ahead: Callable[[], Awaitable[Lookahead]]
    # Runs slow work on the lookahead without blocking the node.
    think: Callable[[Callable[[], Any]], Awaitable[Any]]
    # Is called with the name of each role, such as "critic", when that role starts.
    on_role: Callable[[str], None]
    grounder_timeout: float
    shows_consequences: bool
    # How each recalled scene was used.
    experience: dict[Recalled, list[str]] = field(default_factory=dict)
    critique: list[Critique] = field(default_factory=list)
    critic_rounds: int = 0
    proposals: int = 0
    rejections: list[str] = field(default_factory=list)
    # Options that were considered and refused without the lookahead.
    refused: list[Option] = field(default_factory=list)
    planner_calls: list[PlannerCall] = field(default_factory=list)

    @property
    def pressures(self) -> dict[str, float]:
        return {str(name): level for name, level in self.values.pressures(self.state)}

    @property
    def persona_text(self) -> str:
        """The persona's description, or else a sentence about its highest weight."""
        weights = self.persona.weights
        first = self.values.dimensions[max(weights, key=weights.__getitem__)]
        return self.persona.description or f"You care most about {first}."

    def in_plain_words(self, text: str) -> str:
        return in_plain_words(text, self.state)

    def prompt(self, name: str, **fields: str) -> str:
        """Fill in a prompt with the persona and with these fields, put in plain words."""
        plain = {key: self.in_plain_words(text) for key, text in fields.items()}
        return self.prompts.fill(name, persona=self.persona_text, **plain)

    def add_critique(self, point: str, answer: str) -> None:
        """Record a point that was raised against a draft, and how it was answered."""
        self.critique.append(Critique(point, answer))

    def record_use(self, recalled: Recalled, use: str) -> None:
        uses = self.experience.setdefault(recalled, [])
        if use not in uses:
            uses.append(use)

    def report_fallback(self, detail: str) -> None:
        self.model.bus.report_fallback(detail)

    async def ground(self, subgoal: Subgoal) -> GroundResponse:
        """Ask the grounder for a plan, and record the call. No answer counts as PLANNER_FAILED."""
        if objection := await self.appraiser.objection_to(subgoal, self.state, self.model):
            return GroundResponse(Verdict.FORBIDDEN, detail=objection)
        situation = self.situation
        bus = self.model.bus
        request = GroundRequest(
            scene=situation.scene.with_state(self.state),
            goal=subgoal.goal,
            condition=subgoal.condition,
            time_of_day=situation.time_of_day,
            avoid=situation.avoid,
            limits=situation.limits,
            restrictions=situation.restrictions,
        )
        clock = asyncio.get_running_loop().time
        began = clock()
        try:
            response = await call_with_retry(bus, ports.GROUND, request, self.grounder_timeout)
        except PeerError as error:
            bus.report_fallback(f"could not plan to {subgoal.description}: {error}")
            response = GroundResponse(Verdict.PLANNER_FAILED, detail=str(error))
        self.planner_calls.append(PlannerCall.of(request, response, bus.now(), clock() - began))
        return response

    async def ground_first(self, lookahead: Lookahead, order: Order) -> Option | None:
        """Have the first subgoal of an order planned, and return it as a planned option.

        If it has no plan, return None. Rule out the extra steps that were added on its way, or the
        subgoal itself if it has none.
        """
        option, tasks, expected_changes = lookahead.first_leg(order)
        subgoal = option.subgoal
        plan = await self.ground(subgoal)
        if plan.verdict is not Verdict.SOLVED:
            task, *errands = tasks
            for errand in errands:
                lookahead.rule_out(errand, f"no plan has it as an errand: {plan.detail}")
            if not errands:
                lookahead.rule_out(task, plan.detail, unreachable=True)
            self.add_critique(f"no plan to {subgoal.description}: {plan.detail}", "dropped")
            return None
        for _ in range(_MAX_RESTORE_ROUNDS):
            undone = self._side_effects(plan, expected_changes)
            if not undone:
                break
            extended = with_conditions(
                subgoal, [literal for want in undone for literal in want.goal]
            )
            extended_plan = await self.ground(extended)
            is_solved = extended_plan.verdict is Verdict.SOLVED
            for repair in map(subgoal_for, undone):
                answer = f"also {repair.description}" if is_solved else "left for a later subgoal"
                self.add_critique(f"afterwards {repair.purpose}", answer)
            if not is_solved:
                break
            subgoal, plan = extended, extended_plan
        return with_plan(option, subgoal, plan)

    def _side_effects(self, plan: GroundResponse, expected_changes: set[Fact]) -> list[Want]:
        """Return the wants that the plan undoes unexpectedly, and that must be restored.

        For example, the planner may use another tap than the lookahead did, and leave it running.
        """
        after = state_after(plan.steps, self.state)
        return [
            want
            for want in self.values.met_between(after, self.state)
            if want.rule.restore is not Restore.NEVER
            and expected_changes.isdisjoint(literal.fact for literal in want.goal)
        ]


def with_plan(option: Option, subgoal: Subgoal, plan: GroundResponse) -> Option:
    """Return the option with the subgoal that was planned, and with the plan's duration."""
    seconds = max((step.end for step in plan.steps), default=0.0)
    return replace(option, subgoal=subgoal, seconds=seconds, planned=True)


@dataclass(frozen=True)
class Conclusion:
    """What a method has decided. `chosen` is done next, or is None to wait, and `later` follows."""

    chosen: Option | None
    # Why this was chosen and not something else.
    grounds: str
    later: tuple[Subgoal, ...] = ()
    options: tuple[Option, ...] = ()
    candidates: tuple[Agenda, ...] = ()


class Method(Protocol):
    """A way to decide, as chosen with `--method`."""

    async def decide(self, deliberation: Deliberation) -> Conclusion: ...
