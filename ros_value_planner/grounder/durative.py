"""Two ways to compile a temporal task for a planner that has no durative actions.

The names that are added here contain a space, so they cannot clash with a user's names.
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


def compile_sequential(state: State, goal: Formula) -> tuple[State, Formula]:
    """Split each durative action into a start and an end, with no other action between them.

    Return the new state and goal. A plan for them is a plan for the original task. There is no such
    plan if the task needs actions to overlap.
    """
    is_numeric = state.domain.is_numeric_with(goal)
    free = Literal(_FREE)
    actions = []
    for action in state.domain.actions.values():
        if action.timing is None:
            actions.append(replace(action, precondition=And((action.precondition, free))))
            continue
        timing = action.timing
        started = _marker("started", action)
        functions = {term.name for term in terms_in(timing.duration)}
        must_check = functions & state.domain.updated_functions or (functions and is_numeric)
        takes_time = Comparison(">", timing.duration, 0.0) if must_check else TRUE
        start = (action.precondition, takes_time, free)
        end = (Literal(started), timing.invariant, timing.end_condition)
        actions += [
            _instant_action(
                action, "", start, (*action.effects, _effect(started), _effect(_FREE, False))
            ),
            _instant_action(
                action, " end", end, (*timing.end_effects, _effect(started, False), _effect(_FREE))
            ),
        ]
    compiled = _with_actions(state, actions)
    return replace(compiled, facts=compiled.facts | {_FREE}), And((goal, free))


def compile_relaxed(state: State) -> State:
    """Split each durative action into a start, a check of its invariant, and an end.

    Other actions may come between them. Every plan in which no action overlaps itself is also a
    plan for the result. So if the result has no plan, the task is unsolvable.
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
        timing = action.timing
        started = _marker("started", action)
        kept = _marker("kept", action)
        # The invariant holds until the end, but another action's end at that instant may break it.
        lasting = [
            literal
            for literal in required_literals(timing.invariant)
            if (literal.fact.name, literal.positive) not in broken_by_ends
            and literal.fact.name not in domain.derived
        ]
        start = (action.precondition, Literal(started, False))
        actions.append(_instant_action(action, "", start, (*action.effects, _effect(started))))
        end = (Literal(started), timing.end_condition, *lasting)
        if lasting != list(conjuncts(timing.invariant)):
            keep = (Literal(started), timing.invariant)
            actions.append(_instant_action(action, " keep", keep, (_effect(kept),)))
            end += (Literal(kept),)
        forget = (_effect(started, False), _effect(kept, False))
        actions.append(_instant_action(action, " end", end, (*timing.end_effects, *forget)))
    return _with_actions(state, actions)


def _marker(word: str, action: Action) -> Fact:
    return Fact(f"{word} {action.name}", tuple(action.parameters))


def _effect(fact: Fact, positive: bool = True) -> Effect:
    return Effect({}, TRUE, Literal(fact, positive))


def _instant_action(
    action: Action, suffix: str, needs: tuple[Formula, ...], effects: tuple[Effect, ...]
) -> Action:
    """Return one part of a durative action. The start has no suffix, and has the whole cost."""
    cost = 0.0 if suffix else action.cost
    return Action(action.name + suffix, action.parameters, And(needs), effects, cost)


def _with_actions(state: State, actions: list[Action]) -> State:
    """Return the state in a domain that has these actions, and declares the marker facts."""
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
