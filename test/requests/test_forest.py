"""The trees and the coordinator, with subplans that are only prices."""

import itertools

from hypothesis import given
from hypothesis import strategies as st

from ros_value_planner.reasoner.scheduling.behavior_forest import (
    Demand,
    SubtaskSpec,
    SubtaskTree,
    budget_violation,
    coordinate,
)


def price_tree(name, prices, most=100):
    """Return a tree that prefers high prices, up to `most`."""
    return SubtaskTree(
        SubtaskSpec(name, lambda: prices, lambda p: "too dear" if p > most else None, float)
    )


def within(budget, trees, **options):
    def check(plan):
        excess = sum(plan.values()) - budget
        spenders = {tree: plan[tree.name] for tree in trees}
        return budget_violation("over budget", excess, spenders, float, str) if excess > 0 else None

    return coordinate(trees, check, **options)


def test_a_tree_screens_and_ranks_by_its_own_constraints_and_shows_how():
    tree = price_tree("a", [1, 9, 5], most=6)
    nodes = {node.name: node.note for node in tree.to_message(tree.tick()).nodes}
    assert tree.options() == [5, 1]
    assert (nodes["propose"], nodes["screen"]) == ("3 subplans", "1 dropped: too dear")


def nodes_of(tree, choice):
    return [(n.name, n.depth, n.status, n.note) for n in tree.to_message(choice).nodes]


def test_a_tree_shows_each_nodes_latest_result():
    tree = price_tree("a", [1, 2, 3, 4, 5])
    assert nodes_of(tree, tree.tick()) == [
        ("a", 0, "success", "selector"),
        ("keep", 1, "success", "5"),
        ("revise", 1, "success", "sequence"),
        ("propose", 2, "success", "5 subplans"),
        ("screen", 2, "success", "all keep the local constraints"),
        ("rank", 2, "success", "5; 4; 3; 2; 1 more"),
        ("choose", 2, "success", "5"),
    ]


def test_a_tree_with_no_subplan_shows_the_node_that_failed():
    assert nodes_of(price_tree("a", [9], most=5), None) == [
        ("a", 0, "failure", "selector"),
        ("keep", 1, "failure", "it has no subplan that will do"),
        ("revise", 1, "failure", "sequence"),
        ("propose", 2, "success", "1 subplan"),
        ("screen", 2, "failure", "1 dropped: too dear"),
        ("rank", 2, "", ""),
        ("choose", 2, "", ""),
    ]


def test_a_failure_for_a_withdrawn_demand_is_not_shown():
    tree = price_tree("a", [1])
    assert tree.tick(1, [Demand("a", "be free", lambda price: price == 0)]) is None
    statuses = [status for _, _, status, _ in nodes_of(tree, 1)]
    assert statuses == ["success", "success", "", "success", "success", "success", ""]


def test_feedback_goes_only_to_the_tree_that_can_save_most():
    result = within(12, [price_tree("a", [9, 6, 1]), price_tree("b", [3, 2]), price_tree("c", [2])])
    assert (result.fault, result.choices) == (None, {"a": 6, "b": 3, "c": 2})
    assert [(entry.tree, entry.answer) for entry in result.feedback] == [("a", "6")]


def test_a_subplan_that_is_held_stays_and_its_tree_proposes_nothing():
    def never():
        raise AssertionError

    settled = SubtaskTree(SubtaskSpec("a", never, lambda _: None, float))
    result = coordinate([settled, price_tree("b", [3, 2])], lambda _: None, held={"a": 1})
    assert result.choices == {"a": 1, "b": 3}


def test_a_tree_with_no_subplan_says_why():
    assert within(99, [price_tree("a", [1]), price_tree("b", [9], most=5)]).fault == "b: too dear"


def test_a_search_that_is_cut_short_does_not_claim_that_there_is_no_plan():
    trees = [price_tree("a", [9, 1]), price_tree("b", [9, 1])]
    assert within(2, trees, max_rounds=1).is_cut_short
    assert not within(1, trees).is_cut_short


@given(st.lists(st.sets(st.integers(1, 9), min_size=1), min_size=1, max_size=3), st.integers(0, 20))
def test_a_joint_plan_is_found_whenever_there_is_one(prices, budget):
    result = within(
        budget, [price_tree(str(index), sorted(own)) for index, own in enumerate(prices)]
    )
    assert (result.fault is None) == any(sum(mix) <= budget for mix in itertools.product(*prices))
    assert result.fault or sum(result.choices.values()) <= budget
