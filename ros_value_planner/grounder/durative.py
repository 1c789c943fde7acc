"""Two ways to put a temporal task to a planner that knows no time.

The names added here contain a space, which no user's name can.
"""

from dataclasses import replace

from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.domain import Action, Domain
from ros_value_planner.world.pddl.model import (
    TRUE,
    And,
    Comparison,
    Effect,
    Formula,
    conjuncts,
    required_literals,
    terms_in,
)
from ros_value_planner.world.state import State, Universe

_FREE = Fact("robot free")


def one_at_a_time(state: State, goal: Formula) -> tuple[State, Formula]:
    """Each durative action is two, and nothing comes between them.

    A plan for this is a plan for the task. There is none if the task needs actions to overlap.
    """
    is_numeric = state.domain.is_numeric_with(goal)
    free = Literal(_FREE)
    actions = []
    for action in state.domain.actions.values():
        if action.timing is None:
            actions.append(replace(action, precondition=And((action.precondition, free))))
            continue
        timing, started = action.timing, _marker("started", action)
        functions = {term.name for term in terms_in(timing.duration)}
        must_check = functions & state.domain.updated_functions or (functions and is_numeric)
        takes_time = Comparison(">", timing.duration, 0.0) if must_check else TRUE
        start = (action.precondition, takes_time, free)
        end = (Literal(started), timing.invariant, timing.end_condition)
        actions += [
            _part(action, "", start, (*action.effects, _set(started), _set(_FREE, False))),
            _part(action, " end", end, (*timing.end_effects, _set(started, False), _set(_FREE))),
        ]
    compiled = _with_actions(state, actions)
    return replace(compiled, facts=compiled.facts | {_FREE}), And((goal, free))


def ignoring_time(state: State) -> State:
    """Each durative action starts, is seen to keep its invariant, and ends, with anything between.

    Every plan in which no action overlaps itself is a plan for this. So if this has none, the task
    is unsolvable.
    """
    domain = state.domain
    timings = [action.timing for action in domain.actions.values() if action.timing]
    endings = [effect.change for timing in timings for effect in timing.end_effects]
    broken_by_ends = {(c.fact.name, not c.positive) for c in endings if isinstance(c, Literal)}
    actions = []
    for action in domain.actions.values():
        if action.timing is None:
            actions.append(action)
            continue
        timing, started, kept = action.timing, _marker("started", action), _marker("kept", action)
        # The invariant holds until the end, but another action's end at that instant may break it.
        lasting = [
            literal
            for literal in required_literals(timing.invariant)
            if (literal.fact.name, literal.positive) not in broken_by_ends
            and literal.fact.name not in domain.derived
        ]
        start = (action.precondition, Literal(started, False))
        actions.append(_part(action, "", start, (*action.effects, _set(started))))
        end = (Literal(started), timing.end_condition, *lasting)
        if lasting != list(conjuncts(timing.invariant)):
            keep = (Literal(started), timing.invariant)
            actions.append(_part(action, " keep", keep, (_set(kept),)))
            end += (Literal(kept),)
        forget = (_set(started, False), _set(kept, False))
        actions.append(_part(action, " end", end, (*timing.end_effects, *forget)))
    return _with_actions(state, actions)


def _marker(word: str, action: Action) -> Fact:
    return Fact(f"{word} {action.name}", tuple(action.parameters))


def _set(fact: Fact, positive: bool = True) -> Effect:
    return Effect({}, TRUE, Literal(fact, positive))


def _part(
    action: Action, suffix: str, needs: tuple[Formula, ...], effects: tuple[Effect, ...]
) -> Action:
    cost = 0.0 if suffix else action.cost
    return Action(action.name + suffix, action.parameters, And(needs), effects, cost)


def _with_actions(state: State, actions: list[Action]) -> State:
    markers = {
        _marker(word, action).name: tuple(action.parameters.values())
        for action in state.domain.actions.values()
        for word in ("started", "kept")
    }
    domain: Domain = replace(
        state.domain,
        predicates={**state.domain.predicates, **markers, _FREE.name: ()},
        actions={action.name: action for action in actions},
    )
    return replace(state, universe=Universe(domain, state.universe.objects.values()))
