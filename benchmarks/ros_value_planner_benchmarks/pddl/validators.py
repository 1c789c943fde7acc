"""Validates plans with third-party code: plado, and unified-planning for temporal plans.

They read the original files, and share no code with the product. Both are stricter about syntax
than the files are, so a few spellings are corrected first.
"""

import re
from fractions import Fraction
from typing import Any

from plado.parser.parser import LookaheadStreamer, parse_domain, parse_problem
from plado.parser.tokenizer import tokenize
from plado.pddl import DerivedPredicate
from plado.pddl_utils.normalize import normalize_conditions, normalize_effects
from plado.semantics.applicable_actions_generator import ApplicableActionsGenerator
from plado.semantics.goal_checker import GoalChecker
from plado.semantics.successor_generator import SuccessorGenerator
from plado.semantics.task import Task
from unified_planning.engines.plan_validator import TimeTriggeredPlanValidator
from unified_planning.io import PDDLReader
from unified_planning.model import DurativeAction, StartTiming

# Durations are printed as decimals, and unified-planning computes them as exact fractions.
_DURATION_TOLERANCE = Fraction(1, 1_000_000)

# plado's normalisation looks for a derived predicate's parameters one level too high.
DerivedPredicate.parameters = property(
    lambda axiom: axiom.predicate.parameters,
    lambda axiom, value: setattr(axiom.predicate, "parameters", value),
)


def _normalised(text: str) -> str:
    """Return the PDDL text with the spellings that the validators refuse replaced."""
    text = re.sub(r";.*", "", text.lower()).replace(",", " ")
    text = text.replace(":numeric-fluents", ":fluents")
    text = re.sub(r"\(\s*:functions\s*\)", "", text)
    text = re.sub(r":precondition\s*\(\s*\)", ":precondition (and)", text)
    # plado drops an action that has no effect, and fails in doing so.
    text, idle = re.subn(r":effect\s*\(\s*(and\s*)?\)", ":effect (did-nothing)", text)
    return text.replace(":predicates", ":predicates (did-nothing)") if idle else text


def _without_negative_init(problem: str) -> str:
    start, goal, rest = re.split(r"(\(\s*:goal)", problem, maxsplit=1)
    return re.sub(r"\(\s*not\s*\([^()]*\)\s*\)", "", start) + goal + rest


def _without_constants(problem: str, domain: str) -> str:
    """Drop the lines of :objects that declare the domain's constants again."""
    section = re.search(r"\(\s*:constants([^()]*)", domain)
    constants = set(re.sub(r"-\s+\S+", "", section[1]).split()) if section else set()

    def unless_constant(declaration: re.Match[str]) -> str:
        names = [name for name in declaration[1].split() if name not in constants]
        return f" {' '.join(names)} {declaration[2]}" if names else ""

    def objects(match: re.Match[str]) -> str:
        return re.sub(r"(?s)(.*?)\s(-\s+\S+)", unless_constant, match[0])

    return re.sub(r"(?<=:objects)[^()]*", objects, problem) if constants else problem


def rejection(domain: str, problem: str, plan: list[str]) -> str | None:
    """Return why the plan is invalid, or None if it is valid.

    Its lines are as `plan` prints them.
    """
    domain = _normalised(domain)
    problem = _without_negative_init(_normalised(problem))
    problem = _without_constants(problem, domain)
    check = (
        _check_temporal if ":durative-action " in re.sub(r"\s", " ", domain) else _check_sequential
    )
    try:
        return check(domain, problem, plan)
    except Exception as error:  # a plan that could not be checked must not pass as valid
        return f"the validator failed: {error!r}"


def _check_sequential(domain_text: str, problem_text: str, plan: list[str]) -> str | None:
    domain = parse_domain(LookaheadStreamer(tokenize(domain_text)))
    problem = parse_problem(LookaheadStreamer(tokenize(problem_text)))
    normalize_conditions(domain, problem)
    normalize_effects(domain)
    task = Task(domain, problem)
    applicable = ApplicableActionsGenerator(task)
    successors = SuccessorGenerator(task)
    state = task.initial_state
    for line in plan:
        name, *arguments = line.strip("()").split()
        matching = (
            (index, objects)
            for index, objects in applicable(state)
            if task.actions[index].name == name and [task.objects[o] for o in objects] == arguments
        )
        action = next(matching, None)
        if action is None:
            return f"{line} is not applicable"
        ((state, _),) = successors(state, action)
    return None if GoalChecker(task)(state) else "the goal is not reached"


def _check_temporal(domain: str, problem: str, plan: list[str]) -> str | None:
    reader = PDDLReader()
    task = reader.parse_problem_string(domain, problem)
    task.clear_quality_metrics()
    for action in task.actions:
        if isinstance(action, DurativeAction):
            _allow_rounding(action)
            _check_invariants_early(action)
    validator = TimeTriggeredPlanValidator()
    validator.skip_checks = True
    result = validator.validate(task, reader.parse_plan_string(task, "\n".join(plan)))
    return (
        None if result.status.name == "VALID" else f"{result.reason}: {result.inapplicable_action}"
    )


def _allow_rounding(action: Any) -> None:
    exact = action.duration.lower
    action.set_closed_duration_interval(exact - _DURATION_TOLERANCE, exact + _DURATION_TOLERANCE)


def _check_invariants_early(action: Any) -> None:
    """Check each `over all` condition just after the start too.

    unified-planning checks such a condition only if something else happens during the action.
    """
    for interval, conditions in list(action.conditions.items()):
        for condition in conditions if interval.lower != interval.upper else ():
            action.add_condition(StartTiming(_DURATION_TOLERANCE), condition)
