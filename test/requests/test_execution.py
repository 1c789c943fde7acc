"""Requests that are carried out, in process."""

from dataclasses import replace

import pytest
from support.loop import Restarted
from support.requests import BARE, FLAT, asked, form, goal
from support.worlds import write

from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.requests import CancelRequest
from ros_value_planner.world.requests.model import RequestGoal, Subtask

MILK_OUT = BARE.replace("counter_1: ", "counter_1: {on_top: [milk_1]}").replace(
    "{inside: [milk_1]}", ""
)


def phases(run):
    return [request["phase"] for request in run.result["requests"]]


def times(run, action):
    """When each step with these words in it ended well."""
    ends = (e for e in run.messages["events"] if (e.kind, e.outcome) == ("step_ended", "succeeded"))
    return [event.stamp for event in ends if action in str(event.action)]


def causes(run):
    return [forest.cause for forest in run.messages["forests"]]


@pytest.mark.slow
def test_what_was_asked_for_is_not_undone_or_taken_for_a_hazard():
    run = asked(BARE, RequestGoal("put the milk on the table and turn on the heater"))
    assert phases(run) == ["met"]
    assert {"(on_surface milk_1 table_1)", "(switched_on heater_1)"} <= {*run.result["final_state"]}
    assert causes(run) == ["request 1 has come"]


def test_its_own_work_fills_a_gap_but_does_no_goal_early():
    home = MILK_OUT.replace("states: {", "states: {switched_on: [lamp_1], ")
    run = asked(home, goal("dark", 'window, from: "09:04"'), minutes=5)
    assert phases(run) == ["met"]
    assert times(run, "put_in milk_1")[0] < 240 < times(run, "switch_off lamp_1")[0]


def test_a_goal_that_was_reached_before_its_turn_is_not_called_met():
    kitchen = "counter_1: {on_top: [egg_1]}, stove_1: , tap_1: , resident_1: ,"
    home = BARE.replace("counter_1: ,", kitchen)
    home = home.replace("states: {", "states: {switched_on: [tap_1], ")
    run = asked(home, RequestGoal("Bring me the egg, then turn off the tap"), minutes=6)
    assert times(run, "switch_off tap_1")[0] < times(run, "serve_meal egg_1")[0]
    (request,) = run.result["requests"]
    assert request["unmet"] == ["turn off tap_1: it was done before its turn"]


def test_it_leaves_a_quiet_room_and_its_own_work_there_waits():
    home = MILK_OUT.replace("{room: hall}", "{room: kitchen}")
    run = asked(home, goal("", 'quiet, things: [kitchen], until: "09:02"'))
    assert phases(run) == ["met"]
    assert times(run, "move kitchen hall")[0] < 20
    assert times(run, "move hall kitchen")[0] > 120
    assert times(run, "put_in milk_1")


def test_a_constraint_alone_is_not_met_before_it_has_begun():
    run = asked(BARE, goal("", 'quiet, things: [bedroom], from: "09:32"'), minutes=33)
    assert run.result["requests"][0]["detail"].endswith("up to the end of the run")


def test_its_own_work_spends_none_of_a_budget():
    home = BARE.replace("states: {", "states: {dirty: [table_1], ")
    later = goal("lamp", 'window, from: "09:03"', "budget, resource: water, amount: 0.5")
    run = asked(home, later, persona="achiever", minutes=5)
    assert phases(run) == ["met"]
    assert times(run, "wipe")[0] > times(run, "switch_on")[0]


def test_a_machine_is_started_if_it_will_end_before_a_quiet_time():
    run = asked(FLAT, goal("sock", 'quiet, things: [utility], from: "09:16"'), minutes=11)
    assert phases(run) == ["met"]


def test_an_agreed_offer_is_carried_out():
    hasty = goal("milk lamp", 'deadline, until: "09:01"')
    offer = "'do everything by 09:01': allow until 09:02"
    tries = (replace(hasty, accepts=(accepted,)) for accepted in ("leave out 'milk'", offer))
    run = asked(BARE, *tries, apart=1, minutes=2)
    refused, agreed = run.result["requests"]
    assert phases(run) == ["conflict", "met"]
    assert refused["offer"] == offer
    assert agreed["notes"] == [f"agreed: {refused['offer']}"]
    assert causes(run)[-1] == "a relaxation was agreed"


def test_a_house_rule_refuses_in_its_own_words(tmp_path):
    rule = "{says: never touch the milk, never: (holding milk)}"
    rules = write(tmp_path, "rules.yaml", f"version: 1\nhouse_rules: {{milk: {rule}}}")
    run = asked(BARE, goal("milk"), goal("lamp"), house_rules=str(rules), minutes=1)
    assert phases(run) == ["refused", "met"]
    assert "the house rule 'never touch the milk'" in run.result["requests"][0]["detail"]


def test_an_urgent_request_goes_before_the_stage_in_hand():
    run = asked(BARE, goal("milk"), goal("lamp", 'deadline, until: "09:01"'), apart=5, minutes=2)
    assert phases(run) == ["met", "met"]
    assert times(run, "switch_on")[0] < 60 < times(run, "place")[0]


def test_a_later_request_holds_up_the_first_or_conflicts_with_it_or_replaces_it():
    keep_out, rival = (
        'avoid, things: [kitchen], until: "09:02"',
        goal("", "avoid, things: [milk_1]"),
    )
    later = goal("", keep_out), rival, replace(rival, agrees=True)
    run = asked(BARE, goal("milk"), *later, apart=15, minutes=3)
    assert phases(run) == ["cancelled", "met", "conflict", "met"]
    assert run.result["requests"][2]["conflict"] == ["avoid milk_1", "milk"]
    assert not times(run, "open")


def test_after_a_pause_it_coordinates_again_and_owns_up_to_a_missed_deadline():
    async def pause(bus):
        await bus.sleep(15)
        await bus.call(ports.PAUSE, Empty())
        await bus.sleep(120)
        await bus.call(ports.RESUME, Empty())

    run = asked(BARE, goal("milk lamp", 'deadline, until: "09:02"'), meanwhile=pause)
    (request,) = run.result["requests"]
    assert (request["phase"], [s["done"] for s in request["subtasks"]]) == ("not_met", [True] * 2)
    assert request["unmet"] == ["do everything by 09:02: it was 09:04"]
    assert causes(run)[1] == "the work was interrupted: paused"
    assert run.messages["forests"][1].stamp < 140


def test_a_goal_that_keeps_failing_is_given_up_and_the_rest_is_done():
    faults = "[{error: effect_missing, action: open, with: [fridge_1], lasting: true}]"
    run = asked(BARE, goal("milk lamp"), faults=faults, minutes=5)
    (request,) = run.result["requests"]
    assert request["phase"] == "not_met"
    assert [subtask["done"] for subtask in request["subtasks"]] == [False, True]
    assert request["unmet"][0].startswith("milk: ")
    assert causes(run)[1].startswith("a stage failed")


def test_a_request_is_withdrawn_or_cancelled_with_the_subgoal_in_hand():
    async def cancel(bus):
        await bus.sleep(5)
        receipts.append(await bus.call(ports.CANCEL_REQUEST, CancelRequest("7")))
        receipts.append(await bus.call(ports.CANCEL_REQUEST, CancelRequest("1")))
        await bus.sleep(5)
        receipts.append(await bus.call(ports.CANCEL, Empty()))

    receipts = []
    run = asked(BARE, goal("milk"), goal("lamp"), meanwhile=cancel, minutes=2)
    assert [receipt.message for receipt in receipts] == [
        "no request 7 is open",
        "cancelled request 1",
        "cancelled: lamp",
    ]
    assert (phases(run), times(run, "_1")) == (["cancelled"] * 2, [])


def test_a_monitor_that_starts_again_goes_on_with_the_request(tmp_path):
    request = write(tmp_path, "request.yaml", form("milk lamp", "order, goals: [milk, lamp]"))
    monitor = Restarted(
        lambda status: any(step.action.name == "take_out" for step in status.running),
        minutes=2,
        request=str(request),
        state_folder=str(tmp_path / "state"),
    )
    run = asked(BARE, replacing={"execution_monitor": monitor})
    ended = next(status for status in run.messages["requests"] if status.phase.is_final)
    assert (ended.request.id, ended.phase, ended.done) == ("1", "met", ("milk", "lamp"))
    assert "the monitor has started again" in causes(run)
    assert len(times(run, "open")) == 1


def test_seeing_one_room_it_looks_before_it_says_that_a_goal_holds():
    home = FLAT.replace("states:", "states:\n  switched_on: [lamp_1]")
    run = asked(home, goal("milk plate dark"), sight="room")
    (request,) = run.result["requests"]
    assert request["phase"] == "met"
    assert all(times(run, step) for step in ("place milk", "wash plate", "switch_off lamp"))
    assert "as asked  dark\n" in run.text


def test_the_step_that_reaches_the_last_goal_counts_towards_what_was_used():
    assert asked(FLAT, goal("plate"), minutes=1.5).result["requests"][0]["used"]["water"] == 6


def test_the_first_timetable_allows_for_the_open_hazards():
    home = BARE.replace("counter_1: ,", "counter_1: , tap_1: , floor_1: ,")
    home = home.replace("states: {", "states: {switched_on: [tap_1], spilled: [floor_1], ")
    run = asked(home, goal("lamp"))
    (stage,) = run.messages["forests"][0].stages
    assert stage.end - 9 * 3600 == pytest.approx(times(run, "switch_on lamp_1")[0], rel=0.35)
    assert stage.end - 9 * 3600 > times(run, "switch_on lamp_1")[0] > 60

    by_one = goal("lamp", 'deadline, until: "09:01"')
    assert phases(asked(BARE, by_one, minutes=1)) == ["met"]
    assert phases(asked(home, by_one, minutes=1)) == ["conflict"]


def test_a_robot_that_was_asked_into_a_room_leaves_it_when_a_house_rule_begins(tmp_path):
    rule = "{never: (agent_at bedroom), between: ['09:08', '10:00']}"
    rules = write(tmp_path, "rules.yaml", f"version: 1\nhouse_rules: {{nap: {rule}}}")
    go = RequestGoal(subtasks=(Subtask("go", "(agent_at bedroom)"),))
    run = asked(BARE, go, house_rules=str(rules), minutes=8)
    assert phases(run) == ["met"]
    assert run.actions[:2] == ["(move hall bedroom)", "(move bedroom hall)"]


def test_a_request_that_a_blocked_way_defeats_names_that_way():
    blocked = "[{action: move, error: path_blocked, times: 99}]"
    run = asked(BARE, goal("lamp"), faults=blocked, minutes=8)
    (request,) = run.result["requests"]
    assert request["phase"] == "not_met"
    assert "(move hall bedroom)" in request["detail"]
