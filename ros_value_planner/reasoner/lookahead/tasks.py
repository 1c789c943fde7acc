"""The wants that are worth a place in an agenda, each with its own small planning problem."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

from ros_value_planner.messages.decisions import Option, Situation
from ros_value_planner.planning.bits import ALWAYS, NEVER, Check, Compiler, all_of
from ros_value_planner.planning.operators import Operator
from ros_value_planner.planning.relaxation import Relaxation
from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.planning.search_problem import SearchProblem
from ros_value_planner.reasoner.lookahead.nearby import nearby
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And, Or, required_literals
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal, covers, subgoal_for
from ros_value_planner.world.values.ledger import worth
from ros_value_planner.world.values.persona import Persona, weigh
from ros_value_planner.world.values.rules import Restore, Values, Want

MAX_TASKS = 60
_WAYS_PER_PURPOSE = 4
SET_ASIDE = "set aside after a failure"
NO_WAY = "no way to do it was found"
OUTRANKED = "others are far better for now"


@dataclass(eq=False)
class Task:
    want: Want
    subgoal: Subgoal
    puzzle: SearchProblem
    # The rest is filled in once all the tasks are known.
    is_open: Check = ALWAYS
    banned: Check = NEVER
    # Every bit that its plan or its worth depends on.
    mask: int = 0
    # The same, without the rooms and doors of a large building.
    own_mask: int = 0
    # What it uses and may leave for the next task to put right, such as an open cupboard.
    shares: int = 0
    # Its only action, if it needs nothing else but being there.
    errand: Operator | None = None


@dataclass
class Selection:
    tasks: list[Task] = field(default_factory=list)
    # The wants that were left out, with estimates and the reason.
    others: list[Option] = field(default_factory=list)
    # What is to be left as it should be, and the part of that which can wait for the next task.
    tidy: Check = ALWAYS
    can_wait: int = 0


def select_tasks(
    book: SearchCache, values: Values, persona: Persona, state: State, situation: Situation
) -> Selection:
    selection, relaxation = Selection(), Relaxation(state)
    changeable = state.domain.changeable
    compiler = Compiler(book.bits, state, lambda fact: fact.name in changeable, is_hopeful=True)
    selection.tidy, selection.can_wait = tidiness(compiler, values)

    start = book.bits.mask(sorted(f for f in state.facts if book.routes and f.name in changeable))

    def puzzle_for(goal: Check, want: Want) -> SearchProblem:
        needs, spare = [*want.goal, *_unsettled(values, state)], book.somewhere_else(want.goal)
        if book.routes:
            # A large building has many of each thing, and every one multiplies the search.
            nearest = spare.union(relaxation.objects(needs, alternatives=0) or ())
            if (puzzle := book.puzzle(goal, nearest, selection.tidy)).sketch(start, 0, NEVER, 0):
                return puzzle
        return book.puzzle(goal, spare.union(relaxation.objects(needs) or ()), selection.tidy)

    ways: Counter[str] = Counter()
    for want, option in _ranked(
        _prospects(book, values, state, situation), persona, state, situation, relaxation
    ):
        subgoal = option.subgoal
        if any(covers(failed, subgoal) for failed in situation.set_aside):
            objection = SET_ASIDE
        elif math.isinf(option.seconds):
            objection = NO_WAY
        elif _is_on_course(subgoal, situation) or (
            len(selection.tasks) < MAX_TASKS and ways[subgoal.purpose] < _WAYS_PER_PURPOSE
        ):
            ways[subgoal.purpose] += 1
            if any(literal.fact.name in state.domain.derived for literal in want.goal):
                puzzle = _in_one_step(want.goal, option.seconds, book)
            else:
                goal = compiler.check(And((*want.goal, values.settle_when)), {})
                puzzle = puzzle_for(goal, want)
            selection.tasks.append(Task(want, subgoal, puzzle))
            continue
        else:
            objection = OUTRANKED
        selection.others.append(replace(option, objection=objection))
    return selection


def tidiness(compiler: Compiler, values: Values) -> tuple[Check, int]:
    """What is to be left as it should be, and the bits of that which can wait."""
    tidy, can_wait = ALWAYS, 0
    for rule in (rule for rule in values.rules.values() if rule.restore is not Restore.NEVER):
        for binding in compiler.state.bindings(rule.variables, rule.condition):
            check = compiler.check(And(rule.goal), binding)
            if (both := all_of([tidy, check])) != NEVER:
                tidy = both
                can_wait |= check.mask if rule.restore is Restore.SOON else 0
    return tidy, can_wait


def _unsettled(values: Values, state: State) -> list[Literal]:
    return [part for part in required_literals(values.settle_when) if not state.holds(part)]


def _is_on_course(subgoal: Subgoal, situation: Situation) -> bool:
    return any(set(subgoal.goal) <= set(entry.goal) for entry in situation.course)


def _in_one_step(goal: tuple[Literal, ...], seconds: float, book: SearchCache) -> SearchProblem:
    """Sketches derive nothing, so such a goal is taken to come about by itself."""
    true = book.bits.mask(literal.fact for literal in goal if literal.positive)
    false = book.bits.mask(literal.fact for literal in goal if not literal.positive)
    step = Operator(Fact(""), max(seconds, 1.0), ALWAYS, true, false)
    return SearchProblem(Check(true, false), [step], ALWAYS, book.layout)


def _prospects(book: SearchCache, values: Values, state: State, situation: Situation) -> list[Want]:
    """The wants that are open, or that others would open."""
    if book.routes:
        known = state.universe.objects.keys()
        facts = (literal.fact for subgoal in situation.course for literal in subgoal.goal)
        course = [fact for fact in facts if known >= set(fact.arguments)]
        found, part = nearby(values, state, book.seconds_away(state), course)
    else:
        found, part = values.wants(state), state
    wants = {(want.rule.name, want.goal): want for want in found}
    goals = (literal for want in wants.values() for literal in want.goal)
    hoped = replace(part, facts=part.facts.union(g.fact for g in goals if g.positive))
    # Exemptions would hide what a subgoal leads to, since the hoped state has everything at once.
    for want in replace(values, exempt_when=Or(())).wants(hoped):
        if not state.holds(And(want.goal)) and not state.holds(want.rule.condition, want.binding):
            wants.setdefault((want.rule.name, want.goal), want)
    return list(wants.values())


def _ranked(
    wants: list[Want], persona: Persona, state: State, situation: Situation, relaxation: Relaxation
) -> list[tuple[Want, Option]]:
    """By what they might gain in a minute."""
    ranked = []
    for want in wants:
        rule = want.rule
        prospects = (rule.gains, rule.loss, *(synergy.gains for synergy in rule.synergies))
        best = max(weigh(amounts, persona.weights) for amounts in prospects)
        is_vital = rule.needs is not None and rule.needs.floor > -math.inf
        if best > 0 or is_vital:
            gains = worth(want, state, situation.tallies.get(rule.name, 0.0))
            seconds = relaxation.cost(want.goal)
            option = Option(subgoal_for(want), gains, weigh(gains, persona.weights), seconds)
            urgency = math.inf if is_vital else option.rate + weigh(rule.loss, persona.weights)
            ranked.append((urgency, want, option))
    return [entry[1:] for entry in sorted(ranked, key=lambda entry: -entry[0])]
