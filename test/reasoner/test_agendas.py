import pytest
from support.loop import run_home
from support.worlds import MILK_OUT, THIRSTY


def done(run):
    return [description for description, outcome in run.outcomes if outcome == "succeeded"]


def test_it_passes_up_the_best_rate_for_a_room_with_more_to_do():
    fork = """
    robot: {room: hall}
    rooms: {hall: , east: {light_1: }, west: {light_2: , light_3: , light_4: }}
    passages: [{between: [hall, east], seconds: 20}, {between: [hall, west], seconds: 25}]
    states: {switched_on: [light_1, light_2, light_3, light_4]}
    """
    settings = {"minutes": 1, "persona": "steward"}
    assert done(run_home(fork, method="greedy", **settings)) == ["turn off light_1"]
    assert sorted(done(run_home(fork, **settings))) == [f"turn off light_{n}" for n in (2, 3, 4)]


def test_an_errand_is_run_on_the_way():
    corridor = """
    robot: {room: lounge}
    rooms:
      lounge: {table_1: {on_top: [milk_1]}}
      hall: {light_1: }
      kitchen: {fridge_1: }
    passages: [{between: [lounge, hall], seconds: 30}, {between: [hall, kitchen], seconds: 30}]
    states: {switched_on: [light_1], closed: [fridge_1]}
    """
    run = run_home(corridor)
    assert done(run) == ["put milk_1 in fridge_1, and on the way turn off light_1"]
    assert run.actions[1:4] == [
        "(move lounge hall)",
        "(switch_off light_1 hall)",
        "(move hall kitchen)",
    ]


def test_a_table_is_cleared_before_it_is_wiped():
    cluttered = """
    robot: {room: study}
    rooms: {study: {table_1: {on_top: [pencil_1]}, desk_1: }}
    states: {dirty: [table_1]}
    """
    assert done(run_home(cluttered, persona="achiever")) == [
        "put pencil_1 back on desk_1",
        "wipe table_1 clean",
    ]
    greedy = run_home(cluttered, persona="achiever", method="greedy")
    assert done(greedy)[0] == "wipe table_1 clean"


@pytest.mark.slow
def test_the_fridge_is_opened_once_for_two_things():
    run = run_home(MILK_OUT.replace("[milk_1]", "[milk_1, cheese_1]"))
    assert len(done(run)) == 2
    assert run.actions.count("(open fridge_1 kitchen)") == 1
    assert "(closed fridge_1)" in run.result["final_state"]


def test_it_charges_before_the_battery_runs_out_whatever_the_persona(tmp_path):
    persona = tmp_path / "tidy.yaml"
    persona.write_text("weights: {stewardship: 1}")
    low = MILK_OUT.replace("{room: hall}", "{room: hall, battery: 0.055}")
    assert done(run_home(low, persona=str(persona), minutes=6)) == [
        "recharge",
        "put milk_1 in fridge_1",
    ]


DUSTY = """
robot: {room: hall}
rooms: {hall: {table_1: , table_2: , table_3: , heater_1: }}
states: {dirty: [table_1, table_2, table_3]}
"""


def test_it_keeps_its_course_while_nothing_changes():
    run = run_home(DUSTY, persona="achiever")
    first, *later = (decision for decision in run.decisions if decision.agenda)
    assert done(run) == [subgoal.description for subgoal in first.agenda]
    assert [decision.candidates[0].source for decision in later] == ["course", "course"]


def test_it_changes_course_for_something_clearly_better():
    run = run_home(
        DUSTY + "script: [{after: 10, then: (switched_on heater_1)}]", hazards_interrupt=False
    )
    assert done(run)[1] == "turn off heater_1"
    assert "better first: turn off heater_1 -> agreed" in run.text


def test_without_the_critic_nothing_is_reviewed():
    run = run_home(THIRSTY, critic_rounds=0)
    assert done(run)
    assert (run.result["critic_rounds"], run.decisions[0].options[0].planned) == (0, False)
