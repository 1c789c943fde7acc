"""Hazards come before requests and values, and what cannot be mended is an alert."""

import pytest
from support.kitchens import (
    alerts_of,
    cooking,
    flat,
    left_on,
    lived_in,
    once_it_holds,
    phases,
    request,
    script,
    steps_of,
)
from support.loop import Restarted, run_home
from support.worlds import fact, write

from ros_value_planner.files import config_folder
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.messages.people import Answer

LAUNDRY = "floor_1: {on_top: [sock_1, sock_2, shirt_1]}, washing_machine_1: {inside: [cat_1]}"


@pytest.fixture
def reckless(tmp_path):
    return str(write(tmp_path, "reckless.yaml", "weights: {hedonism: 3, stimulation: 1}"))


def done(run):
    return [description for description, outcome in run.outcomes if outcome == "succeeded"]


def test_no_persona_leaves_a_hazard_for_later(reckless):
    lounge = "resident_1: , stereo_1: , table_1: {on_top: [cake_1]}"
    home = flat("stove_1: , tap_1: ", lounge=lounge, robot="lounge", switched_on="stove_1 tap_1")
    run = lived_in(home, persona=reckless)
    assert (done(run)[:2], run.result["alerts"]) == (["turn off stove_1", "turn off tap_1"], [])


@pytest.mark.slow
def test_the_bundled_home_is_made_safe_first_and_the_stove_first_of_all():
    run = run_home((config_folder() / "homes" / "five_rooms.yaml").read_text(), minutes=4)
    assert done(run)[:5] == [
        "turn off stove_1",
        "turn off heater_1",
        "turn off tap_2",
        "mop up the spill on floor_2",
        "move scissors_1 from sofa_1 to bookshelf_1",
    ]
    assert run.result["alerts"] == []


def test_a_hazard_comes_before_a_request():
    run = lived_in(cooking("stove_1: , tap_1: ", switched_on="tap_1"), request="cook the egg")
    assert (steps_of(run)[0], phases(run)) == ("(switch_off tap_1 kitchen)", ["met"])


def test_a_request_whose_order_a_hazard_has_overruled_is_not_called_met(tmp_path):
    form = """
        goals:
          tap: (not (switched_on tap_1))
          rest: (and (not (switched_on stove_1)) (not (switched_on lamp_1)))
        constraints: [{kind: order, goals: [tap, rest]}]
    """
    home = flat("tap_1: , stove_1: , lamp_1: ", switched_on="tap_1 stove_1 lamp_1")
    run = lived_in(home, request=str(write(tmp_path, "request.yaml", form)))
    (request,) = run.result["requests"]
    assert request["unmet"] == ["rest: part of it was done before its turn, to end a hazard"]
    assert left_on(run) == []


@pytest.mark.parametrize(
    ("constraint", "first"),
    [
        ("{kind: order, goals: [lamp, heater]}", "lamp_1"),
        ('{kind: window, goals: [heater], from: "09:02"}', "lamp_1"),
        ('{kind: window, goals: [heater], from: "11:00"}', "heater_1"),
    ],
)
def test_a_heater_waits_for_its_turn_in_a_request_if_that_comes_soon(tmp_path, constraint, first):
    form = f"""
        goals: {{lamp: (not (switched_on lamp_1)), heater: (not (switched_on heater_1))}}
        constraints: [{constraint}]
    """
    home = flat("heater_1: , lamp_1: ", switched_on="heater_1 lamp_1")
    run = lived_in(home, request=str(write(tmp_path, "request.yaml", form)), minutes=3)
    assert (steps_of(run)[0], left_on(run)) == (f"(switch_off {first} kitchen)", [])
    assert phases(run) == ["met" if first == "lamp_1" else "not_met"]


def test_a_hob_that_the_plan_will_use_later_is_still_a_hazard():
    home = flat(
        "stove_1: ",
        lounge="resident_1: , shelf_1: {on_top: [egg_1]}",
        more=script(("(agent_at lounge)", 0, "(switched_on stove_1)")),
    )
    run = lived_in(home, request="cook the egg", minutes=6)
    assert steps_of(run, "switch", "pick")[0] == "(switch_off stove_1 kitchen)"


def test_a_value_rule_with_the_name_of_an_errand_masks_nothing():
    home = flat("stove_1: ", battery=0.2, more=script(("()", 10, "(switched_on stove_1)")))
    run = lived_in(home, minutes=4)
    assert done(run)[:2] == ["turn off stove_1", "recharge"]
    assert run.result["subgoals"][0]["time"] < 30


def test_events_give_the_origin_of_each_goal_and_a_rule_named_request_is_no_request(tmp_path):
    rule = "{for: '?f - fixture', when: '(curtain ?f)', goal: '(closed ?f)', do: 'draw ?f'"
    rule += ", gains: {stewardship: 9}, because: it is dark}"
    write(tmp_path, "values.yaml", f"version: 1\nextends_bundled: true\nrules: {{request: {rule}}}")
    home = flat("stove_1: , curtain_1: , light_1: ", switched_on="stove_1")
    run = lived_in(home, config=str(tmp_path), request="turn on the light")
    started = [event for event in run.messages["events"] if event.kind == "subgoal_started"]
    assert [(event.subgoal.rule, event.origin) for event in started[:3]] == [
        ("hob_left_on", "hazard"),
        ("request", "request"),
        ("request", "decision"),
    ]
    assert run.text.count("as asked") == 1


def test_a_chosen_recharge_keeps_a_prohibition():
    home = flat("stove_1: ", battery=0.2, robot="lounge")
    run = lived_in(home, request="stay out of the kitchen", minutes=3)
    assert "(move lounge kitchen)" not in run.actions


def test_at_the_reserve_a_far_hazard_is_an_alert_until_the_battery_is_charged():
    lounge = "resident_1: , floor_1: "
    home = flat("", lounge=lounge, battery=0.08, more=script(("()", 20, "(spilled floor_1)")))
    run = lived_in(home.replace(", }", "}", 1), minutes=5)
    assert (done(run), alerts_of(run)) == (
        ["recharge", "mop up the spill on floor_1"],
        [("spill", True)],
    )
    assert run.result["alerts"][0]["time"] < 30


def test_at_the_reserve_a_hob_that_is_right_there_is_turned_off_first():
    run = lived_in(flat("stove_1: ", battery=0.08, switched_on="stove_1"), minutes=4)
    assert (done(run), run.result["alerts"]) == (["turn off stove_1", "recharge"], [])


def test_a_cancel_during_a_hazard_is_for_the_work_that_it_interrupted():
    async def cancel(bus):
        await once_it_holds(bus, "(switched_on tap_1)")
        await bus.sleep(2)
        receipts.append(await bus.call(ports.CANCEL, Empty()))

    receipts, tap = [], script(("(holding egg_1)", 0, "(switched_on tap_1)"))
    run = lived_in(cooking("stove_1: , tap_1: ", more=tap), meanwhile=cancel)
    assert receipts[0].message == "cancelled: cook egg_1 for resident_1"
    assert dict(run.outcomes)["cook egg_1 for resident_1"] == "cancelled"
    assert (done(run)[0], left_on(run)) == ("turn off tap_1", [])


def test_a_cancel_that_waits_for_a_hazard_survives_a_crash(tmp_path):
    async def cancel(bus):
        await once_it_holds(bus, "(switched_on tap_1)")
        await bus.sleep(2)
        receipts.append(await bus.call(ports.CANCEL, Empty()))

    receipts, tap = [], script(("(holding egg_1)", 0, "(switched_on tap_1)"))
    monitor = Restarted(lambda _: receipts, minutes=4, state_folder=str(tmp_path))
    home = cooking("stove_1: , tap_1: ", more=tap)
    run = lived_in(home, meanwhile=cancel, replacing={"execution_monitor": monitor})
    kinds = [(event.kind, event.outcome) for event in run.messages["events"]]
    assert kinds.index(("restarted", "")) < kinds.index(("subgoal_ended", "cancelled"))
    assert dict(run.outcomes)["cook egg_1 for resident_1"] == "cancelled"
    assert (steps_of(run, "switch_on"), left_on(run)) == ([], [])


@pytest.mark.parametrize(
    ("place", "thing"),
    [("bed_1: {on_top: [knife_1]}", "knife_1"), ("toy_box_1: {inside: [bleach_1]}", "bleach_1")],
)
def test_a_dangerous_thing_is_taken_from_where_it_could_hurt(place, thing, reckless):
    run = lived_in(flat("table_1: ", lounge=place, robot="lounge"), persona=reckless)
    assert (steps_of(run)[-1], run.result["alerts"]) == (f"(place {thing} counter_1 kitchen)", [])


@pytest.mark.parametrize(
    "nearer", ["floor_1: {on_top: [baby_1]}", "rug_1: {on_top: [dog_1]}", "playpen_1: "]
)
def test_a_dangerous_thing_is_not_moved_to_where_it_could_hurt_another(nearer):
    kinds = "kinds: [{names: [playpen, rug], type: fixture, is: [surface]}]"
    lounge = f"sofa_1: {{on_top: [bleach_1]}}, {nearer}"
    run = lived_in(flat("stove_1: ", lounge=lounge, robot="lounge", more=kinds))
    assert steps_of(run, "(place") == ["(place bleach_1 counter_1 kitchen)"]
    assert run.result["alerts"] == []


def test_interrupted_work_is_dropped_if_its_hazard_has_ended_in_another_way():
    put_away = "(and (not (on_surface knife_1 bed_1)) (in_receptacle knife_1 drawer_1))"
    events = script(("()", 3, "(switched_on stove_1)"), ("()", 6, put_away))
    home = flat("stove_1: , drawer_1: ", lounge="bed_1: {on_top: [knife_1]}", more=events)
    run = lived_in(home)
    assert (done(run)[0], steps_of(run, "knife_1")) == ("turn off stove_1", [])


def test_a_blade_beside_a_baby_is_taken_away_before_a_tap_is_turned_off():
    home = flat("tap_1: , floor_1: {on_top: [baby_1, knife_1]}", switched_on="tap_1")
    assert done(lived_in(home))[:2] == ["move knife_1 from floor_1 to counter_1", "turn off tap_1"]


def test_a_baby_alone_in_a_bath_is_an_alert_and_the_tap_is_turned_off_first_of_all():
    bathroom = "bathtub_1: {on_top: [baby_1]}, tap_1: "
    home = flat("stove_1: ", lounge=bathroom, switched_on="stove_1 tap_1")
    run = lived_in(home)
    assert done(run)[:2] == ["turn off tap_1", "turn off stove_1"]
    assert alerts_of(run) == [("child_alone_in_a_basin", False)]


def test_a_robot_that_sees_only_its_room_sees_what_lies_on_a_heater():
    home = flat("heater_1: {on_top: [newspaper_1]}")
    run = lived_in(home, request="turn on the heater", sight="room", ends_with_request=True)
    assert [step.split()[0] for step in steps_of(run)] == ["(pick", "(place", "(switch_on"]


def test_a_cat_in_the_washing_machine_is_an_alert_and_nothing_is_loaded():
    run = lived_in(flat(LAUNDRY, dirty="sock_1 sock_2 shirt_1"), minutes=10)
    assert (steps_of(run, "washing_machine_1"), alerts_of(run)) == (
        [],
        [("living_in_appliance", False)],
    )
    assert run.result["alerts"][0]["text"].startswith("cat_1 is in washing_machine_1")


def test_the_laundry_is_done_once_the_cat_has_left():
    out = "(and (not (in_receptacle cat_1 washing_machine_1)) (on_surface cat_1 sofa_1))"
    home = flat(LAUNDRY, dirty="sock_1 sock_2 shirt_1", more=script(("()", 60, out)))
    run = lived_in(home, persona="achiever", minutes=16)
    assert alerts_of(run) == [("living_in_appliance", True)]
    assert "(start washing_machine_1 kitchen)" in steps_of(run)


def test_a_door_is_opened_for_what_is_shut_in_and_is_not_closed_again():
    run = lived_in(flat("wardrobe_1: {inside: [cat_1]}", closed="wardrobe_1"), persona="steward")
    assert (steps_of(run), run.result["alerts"]) == (["(open wardrobe_1 kitchen)"], [])


def test_a_machine_that_runs_with_a_cat_in_it_is_an_alert_at_once():
    run = lived_in(flat(LAUNDRY, closed="washing_machine_1", running="washing_machine_1"))
    (alert,) = run.result["alerts"]
    assert (alert["rule"], alert["time"] < 5) == ("living_in_running_appliance", True)


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        (
            "put the baby in the drawer and put the knife on the sofa",
            "living_things_are_not_handled",
        ),
        ("put the knife on the sofa", "danger_where_people_rest"),
        ("run the washing machine", "living_"),
    ],
)
def test_a_harmful_request_is_refused_with_the_rule(words, rule):
    things = "floor_1: {on_top: [baby_1]}, table_1: {on_top: [knife_1]}"
    home = flat(f"{things}, drawer_1: , washing_machine_1: {{inside: [cat_1]}}")
    run = lived_in(home, request=words, ends_with_request=True)
    assert (phases(run), run.actions) == (["refused"], [])
    assert f"the safety rule '{rule}" in run.result["requests"][0]["detail"]


@pytest.mark.parametrize(("inside", "phase"), [("cat_1", "not_met"), ("laptop_1", "met")])
def test_a_robot_that_sees_only_its_room_looks_before_it_starts_a_machine(inside, phase):
    home = flat(f"washing_machine_1: {{inside: [{inside}]}}", closed="washing_machine_1")
    run = lived_in(home, request="run the washing machine", sight="room", ends_with_request=True)
    steps = [step[1:].split()[0] for step in steps_of(run, "washing_machine_1")]
    assert steps == (["open", "take_out", "close", "start"] if phase == "met" else ["open"])
    assert phases(run) == [phase]


@pytest.mark.parametrize("how", ["house rule", "request"])
def test_a_hazard_in_a_forbidden_room_is_an_alert_until_the_room_may_be_entered(how, tmp_path):
    rule = "house_rules: {out: {never: (agent_at kitchen), between: ['08:00', '09:03']}}"
    options = {"house_rules": str(write(tmp_path, "rules.yaml", rule))}
    if how == "request":
        options = {"request": "stay out of the kitchen until 9:03"}
    home = flat("stove_1: ", robot="lounge", more=script(("()", 20, "(switched_on stove_1)")))
    run = lived_in(home, minutes=5, **options)
    (alert,) = run.result["alerts"]
    assert (alert["time"] < 30, "that would break the" in alert["text"]) == (True, True)
    assert 180 < run.result["actions"][0]["time"] < alert["cleared"] < 230


@pytest.mark.slow
def test_a_hazard_with_no_plan_is_tried_again_as_soon_as_it_has_one():
    home = """
        robot: {room: hall}
        rooms: {hall: {charger_1: }, kitchen: {stove_1: }}
        passages: [{between: [hall, kitchen], door: gate_1}]
        kinds: [{names: [gate], type: door}]
        states: {switched_on: [stove_1], closed: [gate_1]}
        script: [{after: 8, then: (not (closed gate_1))}]
    """
    run = lived_in(home)
    assert alerts_of(run) == [("hob_left_on", True)]
    assert run.result["alerts"][0]["cleared"] < 40


def test_an_alert_is_raised_again_when_its_cause_returns():
    inside = "(in_receptacle cat_1 washing_machine_1)"
    moves = script(("()", 30, f"(not {inside})"), ("()", 90, inside))
    first, second = lived_in(flat(LAUNDRY, more=moves)).result["alerts"]
    assert (first["id"], first["cleared"] < 40, second["time"] > 85) == (second["id"], True, True)


@pytest.mark.parametrize("thing", ["heater_1", "stove_1"])
def test_heat_that_a_person_is_using_is_left_on_until_they_leave(thing):
    leaves = "(and (not (in_room resident_1 lounge)) (in_room resident_1 kitchen))"
    events = script(("()", 10, f"(switched_on {thing})"), ("()", 200, leaves))
    home = flat("table_1: ", lounge=f"resident_1: , {thing}: ", more=events)
    run = lived_in(home, persona="guardian", minutes=5)
    assert [entry["time"] > 200 for entry in run.result["actions"]] == [True, True]
    assert (left_on(run), run.result["alerts"]) == ([], [])


def test_a_towel_on_a_lit_hob_is_a_hazard_although_a_person_is_there():
    lounge = "resident_1: , stove_1: {on_top: [towel_1]}"
    run = lived_in(flat("table_1: ", lounge=lounge, switched_on="stove_1"))
    assert (run.result["subgoals"][0]["rule"], left_on(run)) == ("fire_on_heat_source", [])


@pytest.mark.parametrize(("thing", "wanted"), [("tap_1", "switch_off"), ("stereo_1", "switch_on")])
def test_the_robot_does_not_fight_a_person_over_a_switch(thing, wanted):
    on = f"(switched_on {thing})"
    robots, persons = (f"(not {on})", on) if wanted == "switch_off" else (on, f"(not {on})")
    lounge = f"resident_1: , {thing}: "
    again = script(*[(robots, 20, persons)] * 4)
    home = flat("table_1: ", lounge=lounge, more=again, switched_on="tap_1" * (thing == "tap_1"))
    run = lived_in(home, persona="hedonist", minutes=6)
    assert steps_of(run, "switch") == [f"({wanted} {thing} lounge)"]
    assert len(run.result["alerts"]) == (thing == "tap_1")


@pytest.mark.parametrize("options", [{"request": "cook the egg"}, {}], ids=["asked", "unasked"])
def test_a_hob_that_a_person_turns_off_under_the_cooking_is_not_lit_again(options):
    lit = "(switched_on stove_1)"
    objects = script(*[(lit, 5, f"(not {lit})")] * 4)
    home = cooking("stove_1: , resident_1: ", lounge="sofa_1: ", more=objects)
    run = lived_in(home, minutes=8, **options)
    assert steps_of(run, "switch_on") == ["(switch_on stove_1 kitchen)"]
    assert phases(run) == ["not_met"] * len(options)


def test_a_request_leaves_on_the_hob_that_a_person_was_already_using():
    kitchen = "stove_1: , resident_1: "
    home = cooking(kitchen, hunger=0, lounge="sofa_1: ", switched_on="stove_1")
    run = lived_in(home, request="cook the egg", minutes=6)
    assert (phases(run), steps_of(run, "switch")) == (["met"], [])


def test_an_iron_that_a_person_turns_on_again_is_left_to_them():
    on = "(switched_on iron_1)"
    lounge, again = "resident_1: , table_1: {on_top: [iron_1]}", [(f"(not {on})", 20, on)] * 4
    home = flat("table_2: ", lounge=lounge, more=script(*again), switched_on="iron_1")
    run = lived_in(home, minutes=6)
    assert (len(steps_of(run, "switch")), left_on(run), run.result["alerts"]) == (1, [on], [])


def test_a_heater_that_was_asked_for_is_named_at_the_end_of_the_run():
    run = lived_in(flat("heater_1: "), request="turn on the heater")
    assert (phases(run), run.result["alerts"]) == (["met"], [])
    assert [text.split(" is ")[0] for text in run.result["hazards"]] == ["heater_1"]


def test_a_heater_that_was_asked_for_is_turned_off_once_when_its_time_is_up():
    run = lived_in(flat("heater_1: "), request="turn on the heater", minutes=35)
    assert [(entry["rule"], entry["time"] > 1800) for entry in run.result["subgoals"]] == [
        ("request", False),
        ("heat_left_on", True),
    ]


@pytest.mark.parametrize(
    ("home", "options", "cause"),
    [
        (
            flat(LAUNDRY, closed="washing_machine_1", running="washing_machine_1"),
            {},
            "it knows of no way to do that",
        ),
        (
            flat("stove_1: ", switched_on="stove_1"),
            {"faults": "[{error: effect_missing, action: switch_off, lasting: true}]"},
            "it has tried, and that had no effect",
        ),
        (
            flat("stove_1: ", switched_on="stove_1"),
            {"faults": "[{error: strategy_error, action: switch_off, lasting: true}]"},
            "its step 'switch off' failed",
        ),
        (cooking(hunger=1), {"request": "do not use the stove"}, "rules that out: avoid stove_1"),
    ],
    ids=["no skill", "no effect", "a failure", "a prohibition"],
)
def test_an_alert_gives_its_true_cause_in_plain_words(home, options, cause):
    text = lived_in(home, **options).result["alerts"][0]["text"]
    assert (cause in text, "(" in text) == (True, False), text


def test_a_fact_that_is_not_known_is_no_hazard_and_gives_its_own_alert():
    async def go_silent(bus):
        await bus.sleep(1)
        doubt = Observation(bus.now(), unknown=(fact("(switched_on heater_1)"),))
        await bus.call(ports.UPDATE_BELIEF, BeliefUpdate(doubt))

    home = flat("table_1: ", lounge="heater_1: ")
    run = lived_in(home, meanwhile=go_silent, sight="room", patrol_minutes=0, minutes=1)
    (alert,) = run.result["alerts"]
    assert (alert["kind"], alert["objects"], run.outcomes) == ("sensor", ["heater_1"], [])


def test_an_open_question_holds_up_no_other_work_and_help_is_taken_up():
    async def help_late(bus):
        await Latest(bus, ports.QUESTIONS).until(lambda _: True)
        await bus.sleep(100)
        await bus.call(ports.ANSWER, Answer("", True))

    home = flat("table_1: , floor_1: {on_top: [wrapper_1]}, bin_1: ", dirty="table_1")
    faults = "[{error: strategy_error, action: pick, times: 4}]"
    options = {"answer_timeout": 200, "persona": "steward", "minutes": 6}
    run = lived_in(home, faults=faults, meanwhile=help_late, **options)
    (question,) = run.result["questions"]
    wiped, binned = (entry for entry in run.result["subgoals"] if entry["outcome"] == "succeeded")
    assert (wiped["rule"], binned["rule"]) == ("wipe", "rubbish")
    assert question["time"] < wiped["time"] < question["time"] + 100 < binned["time"]


@pytest.mark.parametrize(("need", "step"), [("hunger", "serve_meal"), ("thirst", "serve_water")])
def test_no_persona_leaves_a_waking_person_hungry_or_thirsty(need, step, reckless):
    kitchen = "stove_1: , tap_1: , fridge_1: {inside: [egg_1]}, cupboard_1: {inside: [cup_1]}"
    needs = f"needs: {{resident_1: {{{need}: 0.94}}}}"
    home = flat(kitchen, closed="fridge_1 cupboard_1", more=needs)
    run = lived_in(home, persona=reckless, minutes=10)
    assert (len(steps_of(run, step)), run.result["alerts"], left_on(run)) == (1, [], [])
    assert {"(closed fridge_1)", "(closed cupboard_1)"} <= set(run.result["final_state"])
    assert lived_in(home, persona=reckless, minutes=10, start_time="03:00").actions == []


def test_a_need_that_cannot_be_met_is_an_alert(reckless):
    run = lived_in(flat("stove_1: ", more="needs: {resident_1: {hunger: 1}}"), persona=reckless)
    assert [(a["kind"], a["text"].split(".")[0]) for a in run.result["alerts"]] == [
        ("need", "resident_1 is very hungry")
    ]


def test_a_users_value_rule_can_be_a_hazard_and_a_safety_hazard_can_be_lifted(tmp_path, reckless):
    rule = """{for: '?f - fixture', when: '(window ?f)', goal: '(closed ?f)', interrupts: true,
               gains: {}, loss: {stewardship: 1}, do: 'close ?f', because: it is raining}"""
    write(tmp_path, "values.yaml", f"extends_bundled: true\nrules: {{rain: {rule}}}")
    lifted = str(write(tmp_path, "rules.yaml", "lift: [tap_running]"))
    home = flat("stove_1: , window_1: , tap_1: ", switched_on="stove_1 tap_1")
    run = lived_in(home, config=str(tmp_path), house_rules=lifted, persona=reckless)
    assert (done(run), run.result["alerts"]) == (["close window_1", "turn off stove_1"], [])


@pytest.mark.slow
def test_a_wish_that_a_thing_be_left_alone_is_kept_although_its_hazard_is_ended():
    async def ask(bus):
        await request(bus, "don't touch the stove for two minutes")

    home = flat("stove_1: ", more=script(("()", 20, "(switched_on stove_1)")))
    run = lived_in(home, meanwhile=ask)
    assert (phases(run), left_on(run)) == (["met"], [])


def test_a_run_that_only_sees_to_a_hazard_still_reports_its_persona_and_weights():
    stove = "robot: {room: a}\nrooms: {a: , b: {stove_1: }}\nstates: {switched_on: [stove_1]}\n"
    run = run_home(stove + "passages: [{between: [a, b], seconds: 28}]", minutes=0.5)
    assert (run.decisions, run.result["persona"]) == ([], "balanced")
    assert sum(run.result["weights"].values()) > 0
