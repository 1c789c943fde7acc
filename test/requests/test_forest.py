"""The trees and the coordinator, with subplans that are only prices."""

import itertools

from hypothesis import given
from hypothesis import strategies as st

from ros_value_planner.reasoner.scheduling.forest.budgets import overspent
from ros_value_planner.reasoner.scheduling.forest.coordinator import coordinate
from ros_value_planner.reasoner.scheduling.forest.trees import Brief, SubtaskTree


def shop(name, prices, most=100):
    """It likes the dearest best."""
    return SubtaskTree(Brief(name, lambda: prices, lambda p: "too dear" * (p > most), float))


def within(budget, trees, **options):
    def check(plan):
        excess, spenders = sum(plan.values()) - budget, {t: plan[t.name] for t in trees}
        return overspent("over budget", excess, spenders, float, str) if excess > 0 else None

    return coordinate(trees, check, **options)


def test_a_tree_screens_and_ranks_by_its_own_constraints_and_shows_how():
    tree = shop("a", [1, 9, 5], most=6)
    nodes = {node.name: node.note for node in tree.shown(tree.tick()).nodes}
    assert tree.options() == [5, 1]
    assert (nodes["propose"], nodes["screen"]) == ("3 subplans", "1 dropped: too dear")


def test_feedback_goes_only_to_the_tree_that_can_save_most():
    result = within(12, [shop("a", [9, 6, 1]), shop("b", [3, 2]), shop("c", [2])])
    assert (result.fault, result.choices) == (None, {"a": 6, "b": 3, "c": 2})
    assert [(entry.tree, entry.answer) for entry in result.feedback] == [("a", "6")]


def test_a_subplan_that_is_held_stays_and_its_tree_proposes_nothing():
    def never():
        raise AssertionError

    settled = SubtaskTree(Brief("a", never, lambda _: None, float))
    result = coordinate([settled, shop("b", [3, 2])], lambda _: None, held={"a": 1})
    assert result.choices == {"a": 1, "b": 3}


def test_a_tree_with_no_subplan_says_why():
    assert within(99, [shop("a", [1]), shop("b", [9], most=5)]).fault == "b: too dear"


def test_a_search_that_is_cut_short_does_not_claim_that_there_is_no_plan():
    trees = [shop("a", [9, 1]), shop("b", [9, 1])]
    assert within(2, trees, max_rounds=1).is_cut_short
    assert not within(1, trees).is_cut_short


@given(st.lists(st.sets(st.integers(1, 9), min_size=1), min_size=1, max_size=3), st.integers(0, 20))
def test_a_joint_plan_is_found_whenever_there_is_one(prices, budget):
    result = within(budget, [shop(str(index), sorted(own)) for index, own in enumerate(prices)])
    assert (result.fault is None) == any(sum(mix) <= budget for mix in itertools.product(*prices))
    assert result.fault or sum(result.choices.values()) <= budget
