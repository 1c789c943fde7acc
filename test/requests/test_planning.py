"""From requests to a timetable, or to a conflict and an offer. Nothing is carried out."""

import math
from dataclasses import replace
from functools import cache

import pytest
from support.requests import BARE, FLAT, goal
from support.worlds import VALUES, home, write

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.requests import CoordinateRequest, Phase, RequestStatus
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.scheduling.joint_check import Effort
from ros_value_planner.world.requests.model import Constraint, ConstraintKind, Request, Subtask
from ros_value_planner.world.requests.request_file import with_absolute_times, with_descriptions
from ros_value_planner.world.values.persona import load_persona

NINE = 9 * 3600.0


@cache
def scheduler(house_rules):
    options = {"model": "none", "kind_encoder": "none", "house_rules": house_rules}
    return build_reasoner(ReasonerSettings.among(options), None).requests.scheduler


def request_for(*parts):
    asked = goal(*parts)
    timed = tuple(with_absolute_times(constraint, NINE) for constraint in asked.constraints)
    return with_descriptions(Request("1", "", asked.subtasks, timed), NINE, scheduler("").settings)


def arranged(request, home_text=FLAT, persona="balanced", house_rules=""):
    situation = Situation(Scene.of(home(home_text).state), {}, (), math.inf, NINE)
    call = CoordinateRequest(situation, NINE, (RequestStatus(0, request, Phase.UNDERSTOOD),))
    return scheduler(house_rules).arrange(call, load_persona(persona, VALUES.dimensions).weights)


def chosen(forest):
    return {tree.subtask: tree.chosen for tree in forest.trees}


def steps(forest, action):
    return [str(step) for stage in forest.stages for step in stage.steps if step.name == action]


def test_a_budget_forces_another_subplan_and_the_other_trees_keep_theirs():
    free = arranged(request_for("plate bowl lamp")).forest
    tight = arranged(request_for("plate bowl lamp", "budget, resource: water, amount: 10")).forest
    assert (free.uses["water"], tight.uses["water"]) == (12, 10)
    assert chosen(tight) == chosen(free) | dict.fromkeys(("1/plate", "1/bowl"), "with dishwasher_1")
    assert {entry.tree for entry in tight.feedback} == {"1/plate", "1/bowl"}


def test_two_subtasks_share_one_run_of_a_machine():
    forest = arranged(request_for("sock shirt")).forest
    assert steps(forest, "start") == ["(start washing_machine_1 utility)"]
    assert forest.uses["energy"] == 0.9


def test_a_later_subtask_does_not_run_a_machine_again_for_what_is_already_done():
    parts = {
        "wash": "(not (dirty sock_1))",
        "lay": "(and (not (dirty sock_1)) (on_surface sock_1 table_1))",
    }
    request = request_for("sock", "budget, resource: water, amount: 50")
    order = Constraint(ConstraintKind.ORDER, tuple(parts))
    subtasks = tuple(Subtask(name, text, name) for name, text in parts.items())
    forest = arranged(
        replace(request, subtasks=subtasks, constraints=(*request.constraints, order))
    ).forest
    assert (forest.conflict, steps(forest, "start")) == ((), ["(start washing_machine_1 utility)"])


def test_waits_overlap():
    limits = 'deadline, until: "09:14"', "budget, resource: water, amount: 60"
    forest = arranged(request_for("sock plate bowl", *limits)).forest
    first, second = {stage.steps: stage for stage in forest.stages if stage.is_wait}.values()
    assert max(first.start, second.start) + 500 < min(first.end, second.end)


def test_an_order_a_window_and_a_quiet_time_shape_the_timetable():
    limits = "order, goals: [lamp, milk]", 'window, goals: [heater], from: "09:20"'
    request = request_for("milk lamp heater", *limits, 'quiet, things: [bedroom], until: "09:10"')
    lamp, milk, heater = arranged(request, BARE).forest.stages
    assert [stage.subtask for stage in (lamp, milk, heater)] == ["1/lamp", "1/milk", "1/heater"]
    assert (round(lamp.start - NINE, -1), heater.start - NINE) == (600, 1200)


def test_it_does_not_enter_a_room_that_it_could_not_leave_in_time():
    far = BARE.replace("bedroom], seconds: 10", "bedroom], seconds: 100")
    request = request_for("lamp", 'quiet, things: [bedroom], from: "09:04", until: "09:08"')
    assert arranged(request, far).forest.stages[0].start > NINE + 480


def test_a_conflict_names_only_its_own_parts_and_what_is_offered_holds():
    limits = "budget, resource: water, amount: 40", 'deadline, until: "10:00"'
    answer = arranged(request_for("sock lamp", *limits))
    assert answer.forest.conflict == ("use at most 40 l of water", "sock")
    assert answer.forest.concessions[0].says == "'use at most 40 l of water': allow 50 l"
    assert not arranged(*answer.relaxed).forest.fault


@pytest.mark.parametrize(
    ("persona", "offer"), [("steward", "allow until 09:1"), ("carer", "allow 12 l")]
)
def test_the_offer_is_what_costs_the_persona_least(persona, offer):
    limits = "budget, resource: water, amount: 10", 'deadline, until: "09:06"'
    forest = arranged(request_for("plate bowl", *limits), persona=persona).forest
    assert offer in forest.concessions[0].says


def test_to_give_up_the_whole_request_is_not_offered():
    forest = arranged(request_for("lamp", "avoid, things: [bedroom]"), BARE).forest
    assert [concession.says for concession in forest.concessions] == ["drop 'avoid bedroom'"]


@pytest.mark.parametrize(("until", "is_refused"), [("09:10", False), ("12:00", True)])
def test_a_house_rule_is_waited_out_only_if_it_ends_soon(tmp_path, until, is_refused):
    rule = f'{{says: let me sleep, never: (agent_at bedroom), between: ["08:00", "{until}"]}}'
    rules = write(tmp_path, "rules.yaml", f"version: 1\nhouse_rules: {{sleep: {rule}}}")
    forest = arranged(request_for("lamp"), BARE, house_rules=str(rules)).forest
    assert forest.is_forbidden == is_refused == ("let me sleep" in forest.fault)
    assert all(stage.start > NINE + 600 for stage in forest.stages)


def test_a_search_that_is_cut_short_blames_no_rule_that_was_never_in_the_way(monkeypatch):
    kitchen = FLAT.replace("    tap_1:\n", "    tap_1:\n    stove_1:\n    microwave_1:\n")
    request = request_for("plate bowl milk", 'deadline, until: "09:02"')
    call = CoordinateRequest(Situation(Scene.of(home(kitchen).state), {}, (), math.inf), NINE, ())
    assert scheduler("careful").forest_builder(call, {}).rules
    monkeypatch.setattr(Effort, "is_used_up", True)
    forest = arranged(request, kitchen, house_rules="careful").forest
    assert (forest.is_cut_short, forest.is_forbidden) == (True, False)
    assert set(forest.conflict) == {"do everything by 09:02", "plate", "bowl", "milk"}
