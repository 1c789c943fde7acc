"""Baselines that keep the product's trees and monitor, and replace only the coordinator."""

from dataclasses import dataclass, field, fields

from ros_value_planner.language.interface import (
    LanguageModel,
    ModelError,
    array_schema,
    enum_schema,
    object_schema,
)
from ros_value_planner.messages.requests import CAUTIOUS_PACE, CoordinateRequest, CoordinateResponse
from ros_value_planner.reasoner.scheduling.behavior_forest import Coordination
from ros_value_planner.reasoner.scheduling.forest_builder import SchedulingProblem, SchedulingResult
from ros_value_planner.reasoner.scheduling.joint_check import JointCheck
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.reasoner.scheduling.segment_planner import Subplan
from ros_value_planner.reasoner.scheduling.timetable import LayoutPolicy
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Amounts

_OFFERED = 4
_TOKENS = 300

Plan = dict[str, Subplan]


@dataclass
class Uncoordinated(Scheduler):
    """Takes each tree's first choice, in the order of the request.

    Waits still overlap, and `order` constraints are still kept.
    """

    def arrange(self, workload: CoordinateRequest, weights: Amounts) -> CoordinateResponse:
        builder = self.forest_builder(workload, weights)
        problem = SchedulingProblem.of(workload.requests, frozenset(builder.rules))
        check = builder.joint_check(problem, CAUTIOUS_PACE)
        # First try the subplans that are in progress. If they no longer work, propose new ones.
        for held in (builder.held, {}):
            chosen = {name: tree.tick(held.get(name)) for name, tree in check.trees.items()}
            proposed = {name: subplan for name, subplan in chosen.items() if subplan}
            plan = self.choose_subplans(proposed, problem, check)
            result = Coordination(plan, fault="a tree has no subplan")
            if len(plan) == len(chosen):
                check.table = check.lay_out(
                    plan, LayoutPolicy(tuple(plan), is_eager=True, shares=False)
                )
                result.fault = check.table.fault.cause if check.table.fault else None
            if result.fault is None:
                break
        return CoordinateResponse(self.forest(workload, problem, SchedulingResult(result, check)))

    def choose_subplans(self, plan: Plan, problem: SchedulingProblem, check: JointCheck) -> Plan:
        """Return the subplans to use, in the order in which they start."""
        return plan


@dataclass
class JointDecision(Uncoordinated):
    """The model sees every constraint and each tree's best subplans, and chooses all at once."""

    model: LanguageModel | None = None
    _order: list[str] = field(default_factory=list)

    def choose_subplans(self, plan: Plan, problem: SchedulingProblem, check: JointCheck) -> Plan:
        if plan and self.model and not self._order:
            self._order = list(plan)
            try:
                plan = self._ask_model(self.model, plan, problem, check)
            except ModelError:
                return plan
        return {name: plan[name] for name in self._order if name in plan}

    def _ask_model(
        self, model: LanguageModel, plan: Plan, problem: SchedulingProblem, check: JointCheck
    ) -> Plan:
        """Ask the model for a subplan for each subtask, and store the order that it gives."""
        names = {name.partition("/")[2]: name for name in plan}
        options = {
            short: {
                self._describe(option): option for option in check.trees[name].options()[:_OFFERED]
            }
            for short, name in names.items()
        }
        listed = "\n".join(f"- {short}: {'; or '.join(ways)}" for short, ways in options.items())
        limits = "; ".join(constraint.says for constraint in problem.constraints.values())
        prompt = (
            f"You are a household robot. It is {clock_text(check.bounds.clock)}.\n"
            f"Your tasks, each with the ways to do it:\n{listed}\nYou must: {limits}.\n"
            "Choose a way for each task, and the order in which to start them."
        )
        schema = object_schema(
            ways=object_schema(
                **{short: enum_schema(list(ways)) for short, ways in options.items()}
            ),
            order=array_schema(enum_schema(list(names)), len(names), len(names)),
        )
        reply = model.write(prompt, schema, _TOKENS).checked(schema)
        self._order = [names[short] for short in dict.fromkeys([*reply["order"], *names])]
        return {names[short]: options[short][way] for short, way in reply["ways"].items()}

    def _describe(self, subplan: Subplan) -> str:
        uses = (
            f"{name} {self.settings.in_words(name, amount)}"
            for name, amount in subplan.uses.items()
        )
        return f"{subplan} ({', '.join([f'{subplan.span / 60:.0f} minutes', *uses])})"


def baseline_scheduler(scheduler: Scheduler, model: LanguageModel | None) -> Scheduler:
    """Return a JointDecision if there is a model, or else an Uncoordinated, with the same setup."""
    setup = {
        entry.name: getattr(scheduler, entry.name)
        for entry in fields(Scheduler)
        if not entry.name.startswith("_")
    }
    return JointDecision(**setup, model=model) if model else Uncoordinated(**setup)
