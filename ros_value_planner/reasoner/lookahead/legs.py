"""Planning and pricing legs. A leg is one task done from one state, with its plan and its gains."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, Check, any_of
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import QuickPlan, SearchProblem
from ros_value_planner.reasoner.lookahead.compiled_values import (
    CompiledRules,
    CompiledWant,
    LevelChange,
    StatusTrends,
)
from ros_value_planner.reasoner.lookahead.tasks import Selection, Task
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import Ban
from ros_value_planner.world.values.ledger import (
    MET,
    UNDONE,
    added,
    full_gains,
    weighted_loss_per_second,
)
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import MAX_GOAL_LITERALS, Values, Welcomer
from ros_value_planner.world.waits import Waits

# Pass this as `unrestored`, so that the plan restores nothing.
_ALL_BITS = -1


class Payment(NamedTuple):
    """A want that a leg meets or undoes. The share that is paid depends on the earlier legs."""

    rule_index: int
    sign: int
    gains: dict[str, float]
    weighted: float
    repeat: float
    # The index of the status trend whose pressure scales the gains.
    trend: int | None


class LossChange(NamedTuple):
    """A loss that stops (sign 1) or starts (sign -1), some seconds into the leg."""

    loss: dict[str, float]
    sign: int
    after_seconds: float


class Leg(NamedTuple):
    """One task done from one state, with everything that is needed to score it."""

    # The task, and then the errands that are done on its way.
    tasks: tuple[Task, ...]
    operators: tuple[Operator, ...]
    # The time that the robot works, and the time that an appliance works without it.
    seconds: float
    wait_seconds: float
    starts_wait: bool
    # The bits that it changes, and those that it uses and then restores.
    flips: int
    restored: int
    payments: tuple[Payment, ...]
    loss_changes: tuple[LossChange, ...]
    # The weighted loss changes: what they save each second, and what is lost before they happen.
    saving_per_second: float
    delay_cost: float
    level_changes: tuple[LevelChange, ...]


class _Transition(NamedTuple):
    """The states before and after one step of a leg, and the seconds of work until it ends."""

    before: int
    after: int
    seconds: float


class LegPlanner:
    """Plans and prices the legs of one decision's tasks, and caches them."""

    def __init__(
        self,
        search_cache: SearchCache,
        values: Values,
        weights: dict[str, float],
        state: State,
        selection: Selection,
        bans: Sequence[Ban],
        waits: Waits,
        welcome: Welcomer,
    ) -> None:
        self._waits = waits
        self._weights = weights
        self._welcome = welcome
        self._position = search_cache.layout.position
        self._passages = search_cache.passages
        self.trends = StatusTrends(values, weights, state)
        self.rule_indices = {name: index for index, name in enumerate(values.rules)}
        adds = writes = 0
        for task in selection.tasks:
            adds |= task.problem.adds
            writes |= task.problem.writes
        rules = CompiledRules(search_cache.bits, values, state, adds, writes)
        changing = state.domain.changeable | state.domain.derived
        self.start = search_cache.bits.mask(sorted(f for f in state.truths if f.name in changing))
        self._breaches = rules.breaches(bans, self.start)
        self._affected_wants = {
            task: rules.wants_affected_by(task.problem.writes) for task in selection.tasks
        }
        self._by_state: dict[tuple[Task, int, int], Leg | None] = {}
        self._by_plan: dict[tuple[Task, int, int, int], Leg] = {}
        self._with_errands: dict[tuple[int, Task, int], Leg | None] = {}
        for task in selection.tasks:
            self._complete_task(task, rules, selection.can_wait)

    def leg(self, task: Task, bits: int, unrestored: int = 0) -> Leg | None:
        """Return the task's leg from this state, or None if it is not open or has no plan.

        `unrestored` has the bits that the leg may leave for the next task to restore.
        """
        key = task, bits & task.mask, unrestored
        try:
            return self._by_state[key]
        except KeyError:
            leg = self._by_state[key] = self._plan_leg(task, bits, unrestored)
            return leg

    def with_errand(self, leg: Leg, errand: Task, bits: int) -> Leg | None:
        """Return `leg` with `errand` done on its way.

        Return None if the leg does not pass through the errand's room, or if it ends there.
        """
        key = id(leg), errand, bits & errand.own_mask
        try:
            return self._with_errands[key]
        except KeyError:
            joined = self._with_errands[key] = self._insert_errand(leg, errand, bits)
            return joined

    def ban_against(self, task: Task) -> Ban | None:
        """Return the house rule that the task's quickest plan would break, if there is one."""
        plan = task.problem.solve(self.start, 0, NEVER, 0)
        bits = self.start
        for operator in plan.operators if plan else ():
            bits = operator.applied_to(bits)
            for ban, check in self._breaches:
                if check.holds(bits):
                    return ban
        return None

    def _complete_task(self, task: Task, rules: CompiledRules, can_wait: int) -> None:
        """Fill in the fields of a task that depend on the other tasks."""
        problem = task.problem
        task.is_open = rules.is_open(task.want)
        task.banned = any_of(check for _, check in self._breaches if check.mask & problem.writes)
        task.own_mask = problem.own_mask | task.banned.mask | task.is_open.mask
        for compiled in self._affected_wants[task]:
            task.own_mask |= compiled.mask
        task.mask = task.own_mask | problem.mask
        if plan := quick_plan(task.problem, self.start, task.banned):
            task.shareable = plan.used & can_wait
            work = [o for o in plan.operators if not self._passages.issuperset(o.action.arguments)]
            task.errand = work[0] if len(work) == 1 else None

    def _plan_leg(self, task: Task, bits: int, unrestored: int) -> Leg | None:
        if not task.is_open.holds(bits):
            return None
        plan = quick_plan(task.problem, bits, task.banned, unrestored)
        if plan is None:
            return None
        # States that differ only in doors off the route share a plan, so they share a leg too.
        restored = plan.used & ~unrestored
        key = task, id(plan.operators), restored, bits & task.own_mask
        if key not in self._by_plan:
            self._by_plan[key] = self._price((task,), plan.operators, bits, restored)
        return self._by_plan[key]

    def _insert_errand(self, leg: Leg, errand: Task, bits: int) -> Leg | None:
        step = errand.errand
        if step is None:
            return None
        state_at_end = bits ^ leg.flips
        room_at_end = state_at_end & self._position
        ends_in_its_room = step.needs.true & room_at_end
        if ends_in_its_room:
            return None
        # The errand would have to wait for the appliance, or would hide when it is started.
        if leg.starts_wait or self._waits.is_started_by(errand.want.goal):
            return None
        tasks = (*leg.tasks, errand)
        literal_count = sum(len(task.want.goal) for task in tasks)
        if literal_count > MAX_GOAL_LITERALS or not errand.is_open.holds(bits):
            return None
        # An errand that can be done at the start could as well be a subgoal of its own.
        if step.needs.holds(bits):
            return None
        bans = [task.banned for task in tasks if task.banned != NEVER]
        operators: list[Operator] = []
        state = bits
        is_inserted = False
        for operator in leg.operators:
            if not operator.needs.holds(state):
                return None
            steps = [operator]
            if not is_inserted and step.needs.holds(operator.applied_to(state)):
                steps.append(step)
                is_inserted = True
            for taken in steps:
                state = taken.applied_to(state)
                if bans and any(ban.holds(state) for ban in bans):
                    return None
            operators += steps
        return self._price(tasks, tuple(operators), bits, leg.restored) if is_inserted else None

    def _price(
        self, tasks: tuple[Task, ...], operators: tuple[Operator, ...], before: int, restored: int
    ) -> Leg:
        """Work out the time, the payments and the changes to losses of a plan."""
        after = before
        seconds = wait_seconds = 0.0
        touched = 0
        transitions = []
        for operator in operators:
            previous = after
            after = operator.applied_to(previous)
            if self._waits.is_wait(operator.action):
                wait_seconds += operator.seconds
            else:
                seconds += operator.seconds
            touched |= previous ^ after
            transitions.append(_Transition(previous, after, seconds))
        affected = {
            id(compiled): compiled
            for task in tasks
            for compiled in self._affected_wants[task]
            if compiled.mask & touched
        }
        payments: list[Payment] = []
        loss_changes: list[LossChange] = []
        for compiled in affected.values():
            if compiled.goal_mask & (before ^ after):
                payments += self._payments(compiled, before, after)
            if compiled.want.rule.loss:
                loss_changes += _loss_changes(compiled, transitions)
        saving_per_second = delay_cost = 0.0
        for change in loss_changes:
            saving = change.sign * weighted_loss_per_second(change.loss, self._weights)
            saving_per_second += saving
            delay_cost += saving * change.after_seconds
        level_changes = (c for o in operators for c in self.trends.level_changes(o.action))
        return Leg(
            tasks=tasks,
            operators=operators,
            seconds=seconds,
            wait_seconds=wait_seconds,
            starts_wait=wait_seconds > 0 or self._waits.is_started_by(tasks[0].want.goal),
            flips=before ^ after,
            restored=restored,
            payments=tuple(sorted(payments, key=lambda payment: payment.sign)),
            loss_changes=tuple(loss_changes),
            saving_per_second=saving_per_second,
            delay_cost=delay_cost,
            level_changes=tuple(level_changes),
        )

    def _payments(self, compiled: CompiledWant, before: int, after: int) -> Iterator[Payment]:
        """Yield a payment if the want is met or undone between these states."""
        rule = compiled.want.rule
        for sign, open_in, met_in in ((UNDONE, after, before), (MET, before, after)):
            if compiled.is_met.holds(met_in) and compiled.is_open.holds(open_in):
                gains = full_gains(rule, [check.holds(before) for check in compiled.synergies])
                if (factor := self._welcome(compiled.want).factor) != 1:
                    gains = added({}, gains, factor)
                yield Payment(
                    rule_index=self.rule_indices[rule.name],
                    sign=sign,
                    gains=gains,
                    weighted=weigh(gains, self._weights),
                    repeat=rule.repeat,
                    trend=self.trends.index_for(compiled.want),
                )


def quick_plan(
    problem: SearchProblem, bits: int, banned: Check, unrestored: int = 0
) -> QuickPlan | None:
    """Find a plan that restores what it uses, or else one that restores nothing.

    It enters no state in which `banned` holds, and it need not restore the bits of `unrestored`.
    """
    banned_mask = banned.mask
    if plan := problem.solve(bits, unrestored, banned, banned_mask):
        return plan
    untidy = problem.solve(bits, _ALL_BITS, banned, banned_mask)
    return untidy._replace(used=0) if untidy else None


def _loss_changes(compiled: CompiledWant, transitions: list[_Transition]) -> Iterator[LossChange]:
    """Yield each moment at which the want's loss stops or starts."""
    for before, after, seconds in transitions:
        if (before ^ after) & compiled.mask:
            was_open = compiled.is_open.holds(before)
            if was_open != compiled.is_open.holds(after):
                yield LossChange(compiled.want.rule.loss, 1 if was_open else -1, seconds)
