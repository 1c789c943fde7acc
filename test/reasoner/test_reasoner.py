import math

import pytest
from support.loop import ScriptedModel, run_home
from support.worlds import MILK_OUT, THIRSTY

from ros_value_planner.language.interface import Ranking
from ros_value_planner.messages.robot import SkillResult

# The heater is worth far more than the light.
HEATER_AND_LIGHT = """
robot: {room: hall}
rooms: {hall: {heater_1: , light_1: , tap_1: }}
states: {switched_on: [heater_1, light_1, tap_1]}
"""
CHORES = """
robot: {room: kitchen}
rooms: {kitchen: {plant_1: , tap_1: , table_1: , counter_1: {on_top: [watering_can_1]}}}
states: {dry: [plant_1], dirty: [table_1]}
"""
FAR_AND_NEAR = """
robot: {room: hall}
rooms: {hall: {light_1: , light_2: , light_3: }, attic: {window_1: , computer_1: }}
passages: [{between: [hall, attic], seconds: 30}]
states: {switched_on: [light_1, light_2, light_3, computer_1]}
"""


def left_to_the_reasoner(**settings):
    return run_home(HEATER_AND_LIGHT, hazards_interrupt=False, **settings)


class BrokenModel(ScriptedModel):
    def __init__(self, reply):
        self._reply = reply

    def choose(self, question, opening, options):
        return self._reply(options)


def test_a_plan_shuts_what_it_opens():
    run = run_home(MILK_OUT)
    assert "(closed fridge_1)" in run.decisions[0].agenda[0].condition
    assert run.actions[-1] == "(close fridge_1 kitchen)"


def test_the_projection_is_what_the_simulator_then_scores():
    run = left_to_the_reasoner()
    idle = left_to_the_reasoner(thinking_seconds=1000)
    agenda = run.decisions[0].candidates[0]
    for name, gain in run.result["value_gain"].items():
        projected = agenda.gains.get(name, 0) + agenda.averted.get(name, 0)
        assert gain - idle.result["value_gain"][name] == pytest.approx(projected, abs=0.02)


def test_a_proposal_that_keeps_a_hazard_waiting_is_overruled():
    run = left_to_the_reasoner(model=ScriptedModel("light"))
    assert run.outcomes[0] == ("turn off heater_1", "succeeded")
    assert "better first: turn off heater_1 -> agreed, in place of: turn off light_1" in run.text
    assert "turn off the heater" in run.decisions[0].model_calls[0].options


@pytest.mark.parametrize("phrase", ["wipe", "water"])
def test_among_near_equals_the_models_proposal_stands(phrase):
    run = run_home(CHORES, model=ScriptedModel(phrase), minutes=6)
    assert run.outcomes[0][0].startswith(phrase)
    assert run.decisions[0].grounds.startswith("the model proposed it")


def test_the_generator_answers_what_the_models_critic_misses():
    run = run_home(FAR_AND_NEAR, model=ScriptedModel("window"), minutes=0.8, persona="steward")
    (critic,) = (call for call in run.decisions[0].model_calls if call.role == "critic")
    assert "close the window" in critic.options
    assert "the model misses: window_1 is open with nobody in attic -> left out" in run.text


def test_a_model_that_writes_gives_a_whole_agenda_and_its_repeats_are_rejected():
    written = ["water the plant", "wipe the table clean", "water the plant"]
    model = ScriptedModel(replies=[{"agenda": written}])
    run = run_home(CHORES, model=model, minutes=6, model_writes=True)
    assert [name for name, _ in run.outcomes] == ["water plant_1", "wipe table_1 clean"]
    assert (run.result["model"]["proposals"], run.result["model"]["rejected"]) == (3, 1)


@pytest.mark.parametrize(
    ("model", "settings", "invalid", "fault"),
    [
        (BrokenModel(lambda options: 1 / 0), {}, False, "ZeroDivisionError"),
        (BrokenModel(lambda options: Ranking((math.nan,) * len(options), 1)), {}, True, "finite"),
        (BrokenModel(lambda options: Ranking((1.0,) * 9, 1)), {}, True, "one finite score"),
        (ScriptedModel("light"), {"model_timeout": 0.5}, False, "did not answer within 0.5 s"),
    ],
)
def test_a_failing_model_is_a_visible_fallback_to_the_rules(model, settings, invalid, fault):
    run = left_to_the_reasoner(model=model, **settings)
    assert run.outcomes == left_to_the_reasoner().outcomes
    use = run.result["model"]
    assert (use["calls"], use["fallbacks"], use["invalid"]) == (1, 1, invalid)
    assert fault in run.result["fallbacks"][0]
    assert fault in run.text


def test_the_adjuster_finds_another_way_to_the_same_end():
    async def cup_1_is_stuck(bus, goal, perform):
        if "cup_1" in goal.step.action.arguments:
            return SkillResult(False, "it is glued down", bus.now())
        return await perform()

    run = run_home(THIRSTY, intercept=cup_1_is_stuck, hazards_interrupt=False)
    assert run.outcomes[:2] == [
        ("bring resident_1 water in cup_1", "failed"),
        ("bring resident_1 water in cup_2", "succeeded"),
    ]
    assert run.decisions[1].role == "adjuster"


def test_the_adjuster_sets_aside_all_that_needs_the_failed_step():
    jammed = MILK_OUT.replace("[milk_1]", "[milk_1, cheese_1, butter_1]")

    async def fridge_is_jammed(bus, goal, perform):
        if goal.step.action.name == "open":
            return SkillResult(False, "it is jammed", bus.now())
        return await perform()

    run = run_home(jammed, intercept=fridge_is_jammed, minutes=5)
    assert [bool(option.objection) for option in run.decisions[1].options] == [True] * 3
    # Four tries before giving up, and one more when the trap has lapsed.
    assert run.actions.count("(open fridge_1 kitchen)") == 5


def test_the_adjusters_model_is_told_the_robots_reason():
    bored = """
    robot: {room: lounge}
    rooms: {lounge: {resident_1: , tv_1: , bookshelf_1: {on_top: [book_1, magazine_1]}}}
    needs: {resident_1: {boredom: 1}}
    """

    async def first_choice_fails(bus, goal, perform):
        if "book_1" in goal.step.action.arguments:
            return SkillResult(False, "it is glued down", bus.now())
        return await perform()

    run = run_home(bored, model=ScriptedModel("book"), intercept=first_choice_fails, tolerance=1)
    call = next(d for d in run.decisions if d.role == "adjuster").model_calls[0]
    assert call.role == "adjuster"
    assert "it is glued down" in call.prompt


@pytest.mark.slow
def test_a_low_battery_changes_the_choice():
    low = run_home(MILK_OUT.replace("{room: hall}", "{room: hall, battery: 0.15}"), minutes=8)
    assert run_home(MILK_OUT, minutes=8).outcomes == [("put milk_1 in fridge_1", "succeeded")]
    assert low.outcomes == [("recharge", "succeeded"), ("put milk_1 in fridge_1", "succeeded")]
    assert low.decisions[0].pressures == {"(low_battery)": 1}


@pytest.mark.parametrize(
    ("text", "settings", "objection"),
    [
        (MILK_OUT, {"minutes": 0.5}, "not enough time left"),
        (MILK_OUT.replace("seconds: 10", "seconds: 900"), {"minutes": 60}, "not worth the time"),
        (MILK_OUT.replace("- {between: [hall, kitchen], seconds: 10}", ""), {}, "no way to do it"),
    ],
)
def test_doing_nothing_is_a_choice_with_a_reason(text, settings, objection):
    run = run_home(text, **settings)
    assert run.actions == []
    assert run.text.count(f"put milk_1 in fridge_1 ({objection}") == 1


def test_a_subgoal_ends_with_a_free_hand_and_no_tap_running():
    plant = """
    robot: {room: kitchen}
    rooms:
      kitchen: {plant_1: , tap_1: , tap_2: , counter_1: {on_top: [watering_can_1, cup_1]}}
    states: {dry: [plant_1]}
    """
    run = run_home(plant, persona="carer")
    assert run.outcomes[0] == ("water plant_1", "succeeded")
    assert "(hand_empty)" in run.result["final_state"]
    assert not [fact for fact in run.result["final_state"] if "switched_on" in fact]
