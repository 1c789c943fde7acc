"""The same trees and the same monitor, with something else in the coordinator's place."""

from dataclasses import dataclass, field, replace

from ros_value_planner.language.port import LanguageModel, ModelError, list_of, one_of, record
from ros_value_planner.messages.requests import CAUTIOUS_PACE, CoordinateRequest, CoordinateResponse
from ros_value_planner.reasoner.scheduling.forest.coordinator import Coordination
from ros_value_planner.reasoner.scheduling.forest_builder import Growth
from ros_value_planner.reasoner.scheduling.joint_check import JointCheck
from ros_value_planner.reasoner.scheduling.problem import SchedulingProblem
from ros_value_planner.reasoner.scheduling.scheduler import Scheduler
from ros_value_planner.reasoner.scheduling.segment_planner import Subplan
from ros_value_planner.reasoner.scheduling.timetable import Manner
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import Amounts

_OFFERED, _TOKENS = 4, 300

Plan = dict[str, Subplan]


@dataclass
class Uncoordinated(Scheduler):
    """Each tree's first choice, in the order said. Waits still overlap, and an order is kept."""

    def arrange(self, workload: CoordinateRequest, weights: Amounts) -> CoordinateResponse:
        grove = self.grove(workload, weights)
        case = SchedulingProblem.of(workload.requests, frozenset(grove.rules))
        check = grove.joint_check(case, CAUTIOUS_PACE)
        # Once under way, a subplan that no longer works is proposed afresh.
        for held in (grove.held, {}):
            chosen = {name: tree.tick(held.get(name)) for name, tree in check.trees.items()}
            plan = self.decided({n: plan for n, plan in chosen.items() if plan}, case, check)
            result = Coordination(plan, fault="a tree has no subplan")
            if len(plan) == len(chosen):
                check.table = check.laid_out(plan, Manner(tuple(plan), is_eager=True, shares=False))
                result.fault = check.table.fault.cause if check.table.fault else None
            if result.fault is None:
                break
        return CoordinateResponse(self.forest(workload, case, Growth(result, check)))

    def decided(self, plan: Plan, case: SchedulingProblem, check: JointCheck) -> Plan:
        return plan


@dataclass
class JointDecision(Uncoordinated):
    """The model sees every constraint and each tree's best subplans, and settles all at once."""

    model: LanguageModel | None = None
    _order: list[str] = field(default_factory=list)

    def decided(self, plan: Plan, case: SchedulingProblem, check: JointCheck) -> Plan:
        if plan and self.model and not self._order:
            self._order = list(plan)
            try:
                plan = self._asked(self.model, plan, case, check)
            except ModelError:
                return plan
        return {name: plan[name] for name in self._order if name in plan}

    def _asked(
        self, model: LanguageModel, plan: Plan, case: SchedulingProblem, check: JointCheck
    ) -> Plan:
        names = {name.partition("/")[2]: name for name in plan}
        options = {
            short: {self._told(option): option for option in check.trees[name].options()[:_OFFERED]}
            for short, name in names.items()
        }
        listed = "\n".join(f"- {short}: {'; or '.join(own)}" for short, own in options.items())
        limits = "; ".join(constraint.says for constraint in case.constraints.values())
        prompt = (
            f"You are a household robot. It is {clock_text(check.bounds.clock)}.\n"
            f"Your tasks, each with the ways to do it:\n{listed}\nYou must: {limits}.\n"
            "Choose a way for each task, and the order in which to start them."
        )
        schema = record(
            ways=record(**{short: one_of(list(own)) for short, own in options.items()}),
            order=list_of(one_of(list(names)), len(names), len(names)),
        )
        reply = model.write(prompt, schema, _TOKENS).checked(schema)
        self._order = [names[short] for short in dict.fromkeys([*reply["order"], *names])]
        return {names[short]: options[short][way] for short, way in reply["ways"].items()}

    def _told(self, subplan: Subplan) -> str:
        uses = (
            f"{name} {self.terms.in_words(name, amount)}" for name, amount in subplan.uses.items()
        )
        return f"{subplan} ({', '.join([f'{subplan.span / 60:.0f} minutes', *uses])})"


def in_place_of(arranger: Scheduler, model: LanguageModel | None) -> Scheduler:
    """With a model, one joint decision; without, no coordinator."""
    rules = arranger.house_rules, arranger.terms, arranger.dangers, arranger.safety_rules
    parts = arranger.domain, arranger.values, *rules
    return replace(JointDecision(*parts), model=model) if model else Uncoordinated(*parts)
