"""The structured form of a request, and requests.yaml."""

import pytest
from support.requests import BARE, form
from support.worlds import KNOWLEDGE, home

from ros_value_planner.errors import InputError
from ros_value_planner.files import parse_yaml
from ros_value_planner.world.requests.model import Constraint, Request
from ros_value_planner.world.requests.request_file import (
    check_request,
    read_request_file,
    request_goal_for,
    with_absolute_times,
)
from ros_value_planner.world.requests.settings_file import (
    load_request_settings,
    read_request_settings,
)

STATE, TERMS = home(BARE).state, load_request_settings(KNOWLEDGE)


def check(text):
    document = parse_yaml(text, "request.yaml")
    goal = read_request_file(document)
    check_request(Request("", "", goal.subtasks, goal.constraints), STATE, TERMS, document)


@pytest.mark.parametrize(
    ("constraint", "cause"),
    [
        ("dedline", "unknown kind 'dedline'; did you mean 'deadline'"),
        ("deadline", "'deadline' needs 'until'"),
        ('deadline, until: "25:00"', "24-hour clock"),
        ('deadline, until: "10:00", things: [hall]', "'deadline' takes no 'things'"),
        ('deadline, until: "10:00", goals: [lamb]', "unknown goal 'lamb'"),
        ("order, goals: [lamp, lamp]", "two goals or more, each once"),
        ("budget, resource: energy", "a budget needs 'amount'"),
        ("budget, resource: gas, amount: 1", "unknown resource 'gas'"),
        ("budget, resource: water, amount: -1", "0"),
        ("quiet, things: [lamp_1]", "unknown room 'lamp_1'"),
        ("avoid, things: [piano_1]", "unknown object 'piano_1'"),
    ],
)
def test_a_bad_constraint_is_named_by_file_line_and_cause(constraint, cause):
    with pytest.raises(InputError, match=f"^request.yaml:3: .*{cause}"):
        check(form("lamp", constraint))


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("goals: {}", "no goal and no constraint"),
        ("goals: {a: (swiched_on lamp_1)}", "did you mean 'switched_on'"),
        ("goals: {a: (switched_on lamp_9)}", "lamp_9"),
        ("goals: {a: (switched_on lamp_1}", r"\("),
        ("goals: {a: (> (battery) 0.5)}", "cannot compare quantities"),
        ('goals: {a: ""}', "expected a condition"),
        ("gaols: {}", "gaols"),
        ('constraints: [{kind: deadline, until: "10:00"}]', "a deadline needs a goal"),
    ],
)
def test_a_bad_goal_is_named_by_file_line_and_cause(rest, cause):
    with pytest.raises(InputError, match=f"^request.yaml:2: .*{cause}"):
        check(f"version: 1\n{rest}")


def test_words_are_not_taken_for_a_file_nor_a_missing_file_for_words():
    assert request_goal_for("read me notes.yaml").text
    with pytest.raises(InputError, match="cannot be read"):
        request_goal_for("absent.yaml")


@pytest.mark.parametrize(
    ("given", "now", "meant"),
    [
        ((0, 8), 9, (0, 32)),
        ((22, 7), 21, (22, 31)),
        ((22, 7), 23, (22, 31)),
        ((6, 8), 9, (30, 32)),
        ((8, 0), 9, (8, 0)),
        ((6, 0), 23, (30, 0)),
    ],
)
def test_a_time_is_the_next_such_time_unless_its_span_has_begun(given, now, meant):
    timed = with_absolute_times(
        Constraint("quiet", start=given[0] * 3600, end=given[1] * 3600), now * 3600
    )
    assert (timed.start / 3600, timed.end / 3600) == meant


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("uses: [{action: fly, amounts: {}}]", "unknown action 'fly'"),
        ("uses: [{action: cook, amounts: {gas: 1}}]", "unknown resource 'gas'"),
        ("losses: {dedline: {}}", "unknown loss 'dedline'"),
        ("resources: {money: {unit: p}}", "money cannot be a resource"),
    ],
)
def test_a_users_own_request_settings_are_checked(rest, cause):
    with pytest.raises(InputError, match=f"^requests.yaml:2: .*{cause}"):
        read_request_settings(parse_yaml(f"version: 1\n{rest}", "requests.yaml"), KNOWLEDGE)
