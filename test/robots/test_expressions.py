"""Tests the expression language of robot files."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ros_value_planner.errors import InputError, Place
from ros_value_planner.robots.bridge.expressions import (
    EvaluationError,
    Expression,
    NaNError,
)

MESSAGE = {"data": 0.5, "ranges": [2.0, math.nan, 0.3], "poses": [{"z": 1}, {"z": 4}], "?i": "cup"}


def value_of(text):
    return Expression(text, Place("robot.yaml"), {}).evaluate(MESSAGE, {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DATA * 4 - 1", 1),
        ("0 < data < 1 and not data == 0.4", True),
        ("min(ranges)", 0.3),
        ("max(poses.z)", 4),
        ("poses[-1].z in [3, 4]", True),
        ("'far' if ranges[0] > 1 else 'near'", "far"),
        ("?I + '_link'", "cup_link"),
        ("'?i'", "?i"),
        ("radians(180) == pi", True),
    ],
)
def test_values(text, expected):
    assert value_of(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "unknown function"),
        ("eval('1')", "unknown function"),
        ("data.hex()", "may have only"),
        ("[x for x in ranges]", "may have only"),
        ("lambda: 1", "may have only"),
        ("9 ** 9 ** 9", "may have only"),
        ("f'{data}'", "may have only"),
        ("abs(1, 2)", "calls abs wrongly"),
        ("data >", "cannot be read"),
        ("-" * 200 + "1", "nested"),
        ("1 + " * 300 + "1", "1000 characters"),
    ],
)
def test_other_syntax_is_refused_when_it_is_parsed(text, cause):
    with pytest.raises(InputError, match=f"robot.yaml.*{cause}"):
        Expression(text, Place("robot.yaml"), {})


@pytest.mark.parametrize("text", ["data.__class__", "ranges[7]", "1 / 0", "'a' * 9", "dota"])
def test_an_expression_without_a_value_raises_an_evaluation_error(text):
    with pytest.raises(EvaluationError):
        value_of(text)


@pytest.mark.parametrize("text", ["ranges[1] < 1", "ranges[1] != 1", "not ranges[1]"])
def test_a_test_of_nan_is_neither_true_nor_false(text):
    with pytest.raises(NaNError):
        value_of(text)


TOKENS = "data ranges poses z ?i 1 0 'a' . [ ] ( ) , + / < in not if else min len index".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=8))
def test_any_text_gives_a_value_or_one_of_our_errors(tokens):
    try:
        value = value_of(" ".join(tokens))
    except (InputError, EvaluationError):
        return
    assert isinstance(value, int | float | str | list | dict)
