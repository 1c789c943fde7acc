import pytest
from hypothesis import given
from hypothesis import strategies as st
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
        ("(?l - lamp)", "(?l)", ":7: (lit ?l): '?l' has type object, where lamp is expected"),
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


@pytest.mark.parametrize(
    ("section", "name"),
    [("(:durative-action wait)", "durative actions"), ("(:derived (lit ?l) ())", "derived")],
)
def test_unsupported_features_are_refused_by_name(tmp_path, section, name):
    with pytest.raises(UnsupportedError, match=name):
        task(tmp_path, LAMPS.replace("(:action", section + "(:action"), PROBLEM)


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
