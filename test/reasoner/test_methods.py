import pytest
from support.loop import ScriptedModel, run_home
from support.worlds import MILK_OUT, VALUES

MIXED = """
robot: {room: kitchen}
rooms:
  kitchen: {resident_1: , tap_1: , fridge_1: , table_1: , cupboard_1: {inside: [cup_1]}}
states: {dirty: [table_1]}
needs: {resident_1: {thirst: 0.9}}
"""
MILK_AWAY = {"why": "it would spoil", "goal": ["(in_receptacle milk_1 fridge_1)"]}
FRIDGE_SHUT = {
    "why": "it is open",
    "goal": ["(in_receptacle milk_1 fridge_1)", "(closed fridge_1)"],
}


def review(*points):
    gains = dict.fromkeys(VALUES.dimensions, 0) | {"stewardship": 4}
    return {"gains": [gains], "points": list(points)}


def paper(*replies, **settings):
    return run_home(MILK_OUT, model=ScriptedModel(replies=replies), method="paper", **settings)


@pytest.mark.parametrize(
    ("method", "first"),
    [
        ("greedy", "close fridge_1"),
        ("needs", "bring resident_1 water in cup_1"),
        ("instructions", "wipe table_1 clean"),
        ("react", "wipe table_1 clean"),
    ],
)
def test_each_baseline_picks_in_its_own_way(method, first):
    run = run_home(MIXED, method=method, model=ScriptedModel("wipe"), minutes=6)
    assert run.outcomes[0] == (first, "succeeded")
    assert run.result["method"] == method


def test_reflexion_acts_on_its_thoughts_and_lessons():
    thoughts = [{"thought": f"idea {n}"} for n in range(3)]
    model = ScriptedModel("wipe", [*thoughts, {"lesson": "hazards first"}, {"thought": "more"}])
    busy = MIXED.replace("table_1: ,", "table_1: , desk_1: ,").replace(
        "[table_1]", "[table_1, desk_1]"
    )
    run = run_home(busy, method="reflexion", model=model, minutes=8)
    prompt = run.decisions[3].model_calls[-1].prompt
    assert all(text in prompt for text in ("hazards first", "You think: more", "You tried to wipe"))


def test_the_papers_generator_answers_its_critic_and_the_gains_are_the_models():
    revision = {"answers": ["true, I will shut it"], "subgoals": [FRIDGE_SHUT]}
    run = paper({"subgoals": [MILK_AWAY]}, review("the fridge stays open"), revision, review())
    decision = run.decisions[0]
    assert run.result["subgoals"][0]["goal"] == f"(and {' '.join(FRIDGE_SHUT['goal'])})"
    assert run.result["subgoals"][0]["outcome"] == "succeeded"
    assert (decision.options[0].gains, decision.critic_rounds) == ({"stewardship": 4}, 2)
    assert "the fridge stays open -> true, I will shut it" in run.text


def test_the_papers_adjuster_is_given_the_planners_reason():
    twice = {"why": "", "goal": ["(on_surface milk_1 table_1)", "(in_receptacle milk_1 fridge_1)"]}
    run = paper({"subgoals": [twice]}, review(), {"subgoals": [MILK_AWAY]})
    assert "The reason: no plan exists" in run.decisions[0].model_calls[-1].prompt
    assert run.result["subgoals"][0]["goal"] == MILK_AWAY["goal"][0]


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        (["(agent_at kitchen)"], "off the schema"),
        (["(in_receptacle fridge_1 milk_1)"], "off the schema"),
        (["(closed safe_1)"], "off the schema"),
        (["(not (closed fridge_1)))(:goal"], "off the schema"),
        (["(dirty milk_1)"] * 4, "off the schema"),
        (["(closed fridge_1)"], "it holds already"),
        (["(cooked milk_1)"], "no action leads to it"),
        (["(closed fridge_1)", "(not (closed fridge_1))"], "it contradicts itself"),
    ],
)
def test_an_invalid_subgoal_is_counted_and_never_pursued(goal, cause):
    run = paper({"subgoals": [{"why": "", "goal": goal}]})
    assert cause in run.decisions[0].rejections[0]
    assert run.outcomes == [("put milk_1 in fridge_1", "succeeded")]
    assert any("the value rules decide" in text for text in run.result["fallbacks"])


@pytest.mark.parametrize("why", ["a\ud83d b", "a\0b"])
def test_a_reply_with_a_broken_character_is_invalid(why):
    run = paper({"subgoals": [MILK_AWAY | {"why": why}]})
    assert run.decisions[0].rejections == ("the reply has a broken character",)


def test_a_subgoal_that_the_papers_critic_scores_as_a_loss_is_not_pursued():
    loss = {"gains": [dict.fromkeys(VALUES.dimensions, -5)], "points": []}
    run = paper({"subgoals": [{"why": "", "goal": ["(on_surface milk_1 table_1)"]}]}, loss)
    assert run.outcomes == [("put milk_1 in fridge_1", "succeeded")]
