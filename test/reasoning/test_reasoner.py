import math

import pytest
from support.loop import ScriptedModel, run_home
from support.worlds import MILK_OUT, THIRSTY

from ros_value_planner.language.port import Ranking
from ros_value_planner.messages.records import SkillResult

# The heater is worth far more than the light.
HEATER_AND_LIGHT = """
robot: {room: hall}
rooms: {hall: {heater_1: , light_1: , tap_1: }}
states: {switched_on: [heater_1, light_1, tap_1]}
"""


class BrokenModel(ScriptedModel):
    def __init__(self, reply):
        self._reply = reply

    def choose(self, question, opening, options):
        return self._reply(options)


def test_the_critic_has_loose_ends_tied_up():
    run = run_home(MILK_OUT)
    assert (
        run.result["subgoals"][0]["goal"]
        == "(and (in_receptacle milk_1 fridge_1) (closed fridge_1))"
    )
    assert "afterwards fridge_1 is letting the cold out -> also close fridge_1" in run.text


def test_the_projected_gain_is_what_the_simulator_then_scores():
    run = run_home(MILK_OUT)
    scored = {name: gain for name, gain in run.result["value_gain"].items() if abs(gain) > 0.01}
    assert scored == pytest.approx(run.decisions[0].options[0].gains, abs=0.01)


def test_a_poor_proposal_is_overruled_and_the_reason_given():
    run = run_home(HEATER_AND_LIGHT, model=ScriptedModel("light"))
    assert run.outcomes[0] == ("turn off heater_1", "succeeded")
    assert "the model proposed to turn off light_1 -> it can wait" in run.text
    generator, critic = run.decisions[0].model_calls
    assert (generator.role, critic.role) == ("generator", "critic")
    assert "turn off the heater" in generator.options
    assert "You are about to turn off the light" in critic.prompt


def test_a_proposal_within_the_tolerance_stands():
    run = run_home(HEATER_AND_LIGHT, model=ScriptedModel("tap"), tolerance=0.5)
    assert run.outcomes[0] == ("turn off tap_1", "succeeded")
    assert "close enough" in run.text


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
    run = run_home(HEATER_AND_LIGHT, model=model, **settings)
    assert run.outcomes == run_home(HEATER_AND_LIGHT).outcomes
    use = run.result["model"]
    assert (use["calls"], use["fallbacks"], use["invalid"]) == (2, 2, 2 * invalid)
    assert fault in run.result["fallbacks"][0]
    assert fault in run.text


def test_the_adjuster_finds_another_way_to_the_same_end():
    async def cup_1_is_stuck(bus, goal, perform):
        if "cup_1" in goal.step.action.arguments:
            return SkillResult(False, "it is glued down", bus.now())
        return await perform()

    run = run_home(THIRSTY, intercept=cup_1_is_stuck)
    assert run.outcomes[:2] == [
        ("bring resident_1 water in cup_1", "failed"),
        ("bring resident_1 water in cup_2", "succeeded"),
    ]
    assert run.decisions[1].role == "adjuster"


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
    left_running = {
        step.action.arguments[0]
        for step in run.messages["plan"][0].steps
        if step.action.name == "switch_on"
    }
    left_running -= {
        step.action.arguments[0]
        for step in run.messages["plan"][0].steps
        if step.action.name == "switch_off"
    }
    losses = [c.point for c in run.decisions[0].critique if "loss" in c.answer]
    assert losses == [f"afterwards {tap} is running" for tap in left_running]
