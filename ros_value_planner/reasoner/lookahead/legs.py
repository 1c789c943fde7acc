"""A leg is one task done from one state: its plan, its time, and what it pays."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ros_value_planner.planning.bits import NEVER, any_of
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import QuickPlan
from ros_value_planner.reasoner.lookahead.pressures import Gauges, Reset
from ros_value_planner.reasoner.lookahead.stakes import Stakes
from ros_value_planner.reasoner.lookahead.tasks import Selection, Task
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.values.house_rules import Ban
from ros_value_planner.world.values.ledger import added
from ros_value_planner.world.values.persona import weigh
from ros_value_planner.world.values.rules import MAX_GOAL_LITERALS, Values


class Payment(NamedTuple):
    rule: int
    sign: int
    gains: dict[str, float]
    weighted: float
    repeat: float
    gauge: int


class Relief(NamedTuple):
    """A loss that stops (sign 1) or starts (sign -1), some seconds into the leg."""

    loss: dict[str, float]
    sign: int
    after: float


class Leg(NamedTuple):
    # The task, and then the errands that are run on its way.
    tasks: tuple[Task, ...]
    operators: tuple[Operator, ...]
    # The robot's own, and those in which something is left running.
    seconds: float
    waits: float
    # Whether it sets something going.
    starts: bool
    flips: int
    tidied: int
    payments: tuple[Payment, ...]
    reliefs: tuple[Relief, ...]
    # The weighted reliefs: what they save each second, and what is lost before they come.
    saving: float
    delay_cost: float
    resets: tuple[Reset, ...]


class Legs:
    def __init__(
        self,
        book: SearchCache,
        values: Values,
        weights: dict[str, float],
        state: State,
        selection: Selection,
        bans: Sequence[Ban],
        waits: Collection[str] = (),
    ) -> None:
        self._waits, self._starters = waits, set(_starters(waits, state.domain))
        self.gauges = Gauges(values, weights, state)
        self.rules = {name: index for index, name in enumerate(values.rules)}
        self._weights, self._position = weights, book.layout.position
        adds = writes = 0
        for task in selection.tasks:
            adds, writes = adds | task.puzzle.adds, writes | task.puzzle.writes
        stakes = Stakes(book.bits, values, state, adds, writes)
        changing = state.domain.changeable | state.domain.derived
        self.start = book.bits.mask(sorted(f for f in state.truths if f.name in changing))
        self._breaches = stakes.breaches(bans, self.start)
        self._stakes = {task: stakes.touched_by(task.puzzle.writes) for task in selection.tasks}
        self._known: dict[tuple[Task, int, int], Leg | None] = {}
        self._by_sketch: dict[tuple[Task, int, int, int], Leg] = {}
        self._joined: dict[tuple[int, Task, int], Leg | None] = {}
        for task in selection.tasks:
            task.is_open = stakes.is_open(task.want)
            task.banned = any_of(c for _, c in self._breaches if c.mask & task.puzzle.writes)
            task.own_mask = task.puzzle.own_mask | task.banned.mask | task.is_open.mask
            for stake in self._stakes[task]:
                task.own_mask |= stake.mask
            task.mask = task.own_mask | task.puzzle.mask
            if sketch := self._sketch(task, self.start, 0):
                task.shares = sketch.used & selection.can_wait
                work = [
                    o for o in sketch.operators if not book.passages.issuperset(o.action.arguments)
                ]
                task.errand = work[0] if len(work) == 1 else None

    def leg(self, task: Task, bits: int, spare: int) -> Leg | None:
        """None if the task is not called for in this state, or cannot be done from it."""
        key = task, bits & task.mask, spare
        try:
            return self._known[key]
        except KeyError:
            sketch = self._sketch(task, bits, spare) if task.is_open.holds(bits) else None
            leg = self._known[key] = sketch and self._along(task, sketch, bits, spare)
            return leg

    def _along(self, task: Task, sketch: QuickPlan, bits: int, spare: int) -> Leg:
        """States that differ only in doors off the way share a sketch, and so a leg."""
        tidied = sketch.used & ~spare
        key = task, id(sketch.operators), tidied, bits & task.own_mask
        if key not in self._by_sketch:
            self._by_sketch[key] = self._priced((task,), sketch.operators, bits, tidied)
        return self._by_sketch[key]

    def with_errand(self, leg: Leg, errand: Task, bits: int) -> Leg | None:
        """`leg` with `errand` run in passing; None if it does not pass there, or ends there."""
        key = id(leg), errand, bits & errand.own_mask
        try:
            return self._joined[key]
        except KeyError:
            joined = self._joined[key] = self._join(leg, errand, bits)
            return joined

    def ban_against(self, task: Task) -> Ban | None:
        """The house rule that the task's quickest plan would break."""
        bits, sketch = self.start, task.puzzle.sketch(self.start, 0, NEVER, 0)
        for operator in sketch.operators if sketch else ():
            bits = operator.applied_to(bits)
            if ban := next((ban for ban, check in self._breaches if check.holds(bits)), None):
                return ban
        return None

    def _sketch(self, task: Task, bits: int, spare: int) -> QuickPlan | None:
        arguments = task.banned, task.banned.mask
        if sketch := task.puzzle.sketch(bits, spare, *arguments):
            return sketch
        untidy = task.puzzle.sketch(bits, -1, *arguments)
        return untidy and untidy._replace(used=0)

    def _sets_going(self, task: Task) -> bool:
        return any(positive and fact.name in self._starters for fact, positive in task.want.goal)

    def _join(self, leg: Leg, errand: Task, bits: int) -> Leg | None:
        step, tasks = errand.errand, (*leg.tasks, errand)
        if step is None or step.needs.true & (bits ^ leg.flips) & self._position:
            return None
        literals = sum(len(task.want.goal) for task in tasks)
        if leg.starts or self._sets_going(errand):
            return None  # an errand would wait for the appliance, or hide when it is started
        if literals > MAX_GOAL_LITERALS or not errand.is_open.holds(bits):
            return None
        operators: list[Operator] = []
        state, is_run = bits, False
        bans = [task.banned for task in tasks if task.banned != NEVER]
        for operator in leg.operators:
            if not operator.needs.holds(state):
                return None
            # At the start it could as well be a subgoal of its own.
            steps = [operator]
            after = operator.applied_to(state)
            if not is_run and step.needs.holds(after) and not step.needs.holds(bits):
                steps, is_run = [operator, step], True
            for taken in steps:
                state = taken.applied_to(state)
                if bans and any(ban.holds(state) for ban in bans):
                    return None
            operators += steps
        return self._priced(tasks, tuple(operators), bits, leg.tidied) if is_run else None

    def _priced(
        self, tasks: tuple[Task, ...], operators: tuple[Operator, ...], before: int, tidied: int
    ) -> Leg:
        after, seconds, touched, moments = before, 0.0, 0, []
        for operator in operators:
            previous, after = after, operator.applied_to(after)
            seconds += operator.seconds * (operator.action.name not in self._waits)
            touched |= previous ^ after
            moments.append((previous, after, seconds))
        stakes = {id(s): s for task in tasks for s in self._stakes[task] if s.mask & touched}
        payments, reliefs = [], []
        for want, is_open, is_met, synergies, goal_mask, mask in stakes.values():
            rule = want.rule
            for sign, opened, met in ((-1, after, before), (1, before, after)):
                if goal_mask & (before ^ after) and is_met.holds(met) and is_open.holds(opened):
                    gains = rule.gains
                    for synergy, check in zip(rule.synergies, synergies, strict=True):
                        gains = added(gains, synergy.gains) if check.holds(before) else gains
                    weighted, gauge = weigh(gains, self._weights), self.gauges.scaling(want)
                    payment = Payment(
                        self.rules[rule.name], sign, gains, weighted, rule.repeat, gauge
                    )
                    payments.append(payment)
            for previous, state, time in moments if rule.loss else ():
                if (previous ^ state) & mask and (
                    change := is_open.holds(previous) - is_open.holds(state)
                ):
                    reliefs.append(Relief(rule.loss, change, time))
        rates = [r.sign * weigh(r.loss, self._weights) / 60 for r in reliefs]
        waits = sum(o.seconds for o in operators if o.action.name in self._waits)
        return Leg(
            tasks,
            operators,
            seconds,
            waits,
            bool(waits) or self._sets_going(tasks[0]),
            before ^ after,
            tidied,
            tuple(sorted(payments, key=lambda payment: payment.sign)),
            tuple(reliefs),
            sum(rates),
            sum(rate * relief.after for rate, relief in zip(rates, reliefs, strict=True)),
            tuple(reset for o in operators for reset in self.gauges.resets(o.action)),
        )


def _starters(waits: Collection[str], domain: Domain) -> Iterator[str]:
    """The predicates that are all that some wait needs, as a machine need only be running."""
    for action in (domain.actions[name] for name in waits if name in domain.actions):
        needs = [
            x for x in required_literals(action.precondition) if x.fact.name in domain.changeable
        ]
        if len(needs) == 1 and needs[0].positive:
            yield needs[0].fact.name
