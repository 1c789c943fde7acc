"""Reading PDDL, and the errors and warnings for bad files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tasks import TASKS
from support.worlds import LAMPS, fact, lamps_problem, task

from ros_value_planner.errors import InputError, UnsupportedError

PROBLEM = lamps_problem("(wired a b)", "(lit b)")


def test_case_line_endings_and_comments_do_not_matter(tmp_path):
    clean = task(tmp_path, LAMPS, PROBLEM)
    untidy = task(
        tmp_path, "\ufeff; (oops\n" + LAMPS.upper().replace("\n", "\r\n"), PROBLEM.upper()
    )
    assert untidy.state.facts == clean.state.facts == {fact("(wired a b)")}
    assert untidy.goal == clean.goal
    assert untidy.state.domain.actions == clean.state.domain.actions


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(not (lit ?l))", "(not (litt ?l))", ":7: unknown predicate 'litt'; did you mean 'lit'?"),
        ("(not (lit ?l))", "(not (lit ?k))", ":7: unknown variable '?k'"),
        ("(not (lit ?l))", "(not (lit ?l ?l))", ":7: (lit ?l ?l): 'lit' takes 1 argument(s)"),
        ("(?l - lamp)", "(?l - lmap)", ":6: unknown type 'lmap'; did you mean 'lamp'?"),
        ("(?l - lamp)", "(l - lamp)", ":6: expected a variable such as ?x; found 'l'"),
        (":effect", ":efect", ":8: unknown keyword ':efect'; did you mean ':effect'?"),
        (":predicates", ":predicate", ":4: unknown section ':predicate'; did you mean"),
        ("(:types lamp)", "(:types lamp", ":3: '(:types' is never closed"),
        ("(:types lamp)", "(:types lamp))", ":8: this ')' closes nothing"),
        ("(:types lamp)", "(:types lamp - a a - lamp)", ":3: the type 'lamp' is its own ancestor"),
        ("(:types lamp)", "(" * 100, ":3: nested more than 64 deep"),
        ("(domain lamps)", "(problem lamps)", ":1: expected a domain; this file is a problem"),
    ],
)
def test_a_broken_domain_gives_the_line_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(InputError) as caught:
        task(tmp_path, LAMPS.replace(old, new), PROBLEM)
    assert f"domain.pddl{message}" in str(caught.value)
    assert caught.value.exit_code == 2


TIMED = "(:durative-action wait :parameters (?l - lamp) :duration (= ?duration 1) {})(:action"


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("(:action", "(:process drift)(:action", "PDDL+"),
        ("(:action", "(:constraints (always (lit a)))(:action", "trajectory constraints"),
        ("(:action", "(:functions (owner) - lamp)(:action", "functions that return objects"),
        ("(?l - lamp)", "(?l - (either lamp))", "'either' types"),
        ("(and (lit ?l)", "(and (oneof (lit ?l))", "non-deterministic effects"),
        ("(not (broken ?l))", "(preference p (lit ?l))", "preferences"),
        ("(:action", TIMED.replace("(=", "(<=").format(""), "duration inequalities"),
        ("(:action", TIMED.format(":effect (increase (heat) (* #t 2))"), "continuous effects"),
        (
            "(:action",
            TIMED.format(":effect (when (at start (lit ?l)) (at end (broken ?l)))"),
            "another time",
        ),
    ],
)
def test_unsupported_features_are_refused_by_name(tmp_path, old, new, name):
    with pytest.raises(UnsupportedError) as caught:
        task(tmp_path, LAMPS.replace(old, new), PROBLEM)
    assert name in caught.value.cause
    assert caught.value.place.line


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("(:action", TIMED.format(":condition (lit ?l)"), "expected (at start ...) or (over all"),
        (
            "(:action",
            TIMED.format(":effect (over all (lit ?l))"),
            "expected (at start ...) or (at end",
        ),
        ("(:action", "(:durative-action wait)(:action", "expected :duration (= ?duration ...)"),
        (
            "(:action",
            "(:derived (lit ?l) (broken ?l))(:action",
            "'lit' is derived, so it cannot be set",
        ),
        ("(:action", "(:derived (broken ?l) (not (broken ?l)))(:action", "on its own negation"),
        ("(not (broken ?l))", "(not (broken d))", "unknown object 'd'"),
    ],
)
def test_faults_in_durative_actions_axioms_and_constants(tmp_path, old, new, cause):
    with pytest.raises(InputError) as caught:
        task(tmp_path, LAMPS.replace(old, new), PROBLEM)
    assert (cause in caught.value.cause, caught.value.exit_code) == (True, 2)


@pytest.mark.parametrize(
    ("init", "cause"),
    [
        ("(lit a) (not (lit a))", "both true and false"),
        ("(at 5 (lit a))", "timed initial literals"),
    ],
)
def test_an_initial_state_is_not_guessed_at(tmp_path, init, cause):
    with pytest.raises(InputError, match=cause):
        task(tmp_path, LAMPS, lamps_problem(init, "(lit b)"))


def test_what_is_loose_is_read_with_a_warning(tmp_path):
    warnings = task(tmp_path, *TASKS["loose"]).warnings
    assert [warning.split(": ", 1)[1] for warning in warnings] == [
        "(seen ?r): '?r' has type room, where box is expected; accepted as written",
        "'hall' is not a declared constant, so the problem must declare it",
        "this is for 'other', not 'loose'",
        "(open hall): 'hall' has type room, where box is expected; accepted as written",
    ]


def test_a_second_goal_is_not_dropped(tmp_path):
    with pytest.raises(InputError, match=r"expected \(:goal \.\.\.\) with one entry; found 2"):
        task(tmp_path, LAMPS, lamps_problem("", "(lit a) (lit b)"))


WORDS = LAMPS.replace("(", " ( ").replace(")", " ) ").split()


@given(st.integers(0, len(WORDS) - 1), st.sampled_from([*sorted(set(WORDS)), "", "()", "=", "1"]))
def test_a_damaged_domain_is_read_or_refused_but_never_crashes(tmp_path_factory, position, word):
    damaged = " ".join([*WORDS[:position], word, *WORDS[position + 1 :]])
    try:
        outcome = task(tmp_path_factory.mktemp("damaged"), damaged, PROBLEM).state.universe.types
    except InputError as error:
        outcome = error.place.line
    assert outcome in (1, {"a": "lamp", "b": "lamp", "c": "lamp"})
