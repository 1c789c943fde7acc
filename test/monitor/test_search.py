import pytest
from support.loop import Restarted, ScriptedModel, run_home
from support.worlds import KNOWLEDGE, home, write

from ros_value_planner.app.settings import SceneGraphSettings
from ros_value_planner.errors import InputError
from ros_value_planner.files import parse_yaml
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest, call_with_timeout
from ros_value_planner.messages.common import Empty
from ros_value_planner.world.search_places import read_search_places

# The cup belongs in the cupboard, and is in the wardrobe.
STRAY_CUP = """
robot: {room: kitchen}
rooms:
  kitchen: {resident_1: , tap_1: , cupboard_1: , drawer_1: , counter_1: }
  bedroom: {wardrobe_1: {inside: [cup_1]}, heater_1: }
passages: [{between: [kitchen, bedroom], door: door_1}]
states: {closed: [cupboard_1, drawer_1, wardrobe_1], switched_on: [heater_1]}
needs: {resident_1: {thirst: 0.9}}
"""
WATER = "bring resident_1 water in cup_1"


def run(text=STRAY_CUP, **settings):
    return run_home(text, **{"sight": "room", "persona": "carer", "minutes": 5} | settings)


def opened(finished):
    return [action.split()[1] for action in finished.actions if action.startswith("(open ")]


def test_it_starts_knowing_neither_where_things_are_nor_their_state(tmp_path):
    settings = SceneGraphSettings(home=str(write(tmp_path, "h.yaml", STRAY_CUP)), sight="Room")
    known = settings.initial_home()
    gone = home(STRAY_CUP).state.facts - known.state.facts
    assert set(map(str, gone)) == {"(in_receptacle cup_1 wardrobe_1)", "(switched_on heater_1)"}
    assert "(closed door_1)" in map(str, known.assumed)


def test_it_looks_round_then_in_the_likeliest_places_and_shuts_them_again():
    finished = run()
    assert ("turn off heater_1", "succeeded") in finished.outcomes[:2]
    assert (WATER, "succeeded") in finished.outcomes
    assert (opened(finished)[0], opened(finished)[-1]) == ("cupboard_1", "wardrobe_1")
    assert len(opened(finished)) == len(set(opened(finished)))
    assert {f"(closed {name})" for name in opened(finished)} <= {*finished.result["final_state"]}
    assert (finished.recoveries, finished.result["fallbacks"]) == ([], [])
    before = finished.decisions[0].situation
    assert not [fact for fact in before.scene.facts if fact.name == "in_receptacle"]
    assert str(before.guesses[0].place) == "(in_receptacle cup_1 cupboard_1)"


def test_it_learns_where_this_home_keeps_the_thing(tmp_path):
    assert len(opened(run(memory=tmp_path / "m"))) > 1
    assert opened(run(memory=tmp_path / "m")) == ["wardrobe_1"]


def test_the_models_common_sense_orders_the_search():
    class Sure(ScriptedModel):
        def choose(self, question, opening, options):
            scores, tokens = super().choose(question, opening, options)
            return tuple(9 * score for score in scores), tokens

    assert opened(run())[0] != "wardrobe_1"
    finished = run(model=Sure("wardrobe"))
    assert opened(finished) == ["wardrobe_1"]
    (call,) = (call for event in finished.messages["events"] for call in event.model_calls)
    assert "looking for the cup" in call.prompt


def test_a_thing_that_is_moved_out_of_sight_is_sought_and_is_no_fault():
    text = STRAY_CUP.replace("{inside: [cup_1]}", "").replace(
        "counter_1: ", "counter_1: {on_top: [cup_1]}"
    )
    moved = "(and (not (on_surface cup_1 counter_1)) (in_receptacle cup_1 drawer_1))"
    finished = run(f"{text}script: [{{when: (agent_at bedroom), then: {moved}}}]")
    assert (WATER, "succeeded") in finished.outcomes
    assert (opened(finished)[:2], finished.recoveries) == (["cupboard_1", "drawer_1"], [])


@pytest.mark.parametrize(
    ("settings", "cause"), [({}, "nowhere left to look"), ({"search_minutes": 0.1}, "within 0.1")]
)
def test_a_search_ends(settings, cause):
    gone = "script: [{then: (not (in_receptacle cup_1 wardrobe_1))}]"
    finished = run(STRAY_CUP + gone, **settings)
    subgoals, shut = finished.result["subgoals"], [a for a in finished.actions if "(close " in a]
    assert [action.split()[1] for action in shut] == opened(finished)
    (failed,) = (subgoal for subgoal in subgoals if subgoal["outcome"] == "failed")
    assert failed["detail"].startswith("cup_1 was not found")
    assert cause in failed["detail"]


def test_a_search_outlasts_a_long_pause_and_a_restart(tmp_path):
    def is_looking(status):
        return any(step.action.name == "open" for step in status.running)

    async def pause(bus):
        await Latest(bus, ports.MONITOR_STATUS).until(is_looking)
        await call_with_timeout(bus, ports.PAUSE, Empty(), 5)
        await bus.sleep(700)
        await call_with_timeout(bus, ports.RESUME, Empty(), 5)

    assert (WATER, "succeeded") in run(meanwhile=pause, minutes=16).outcomes
    monitor = Restarted(is_looking, minutes=5, sight="room", state_folder=str(tmp_path))
    outcomes = run(replacing={"execution_monitor": monitor}).outcomes
    assert [entry for entry in outcomes if entry[0] == WATER] == [(WATER, "succeeded")]


def test_a_search_keeps_the_house_rules(tmp_path):
    rules = "house_rules: {private: {says: stay out, never: (agent_at bedroom)}}"
    finished = run(house_rules=str(write(tmp_path, "rules.yaml", rules)))
    assert opened(finished) == ["cupboard_1", "drawer_1"]
    assert not [action for action in finished.actions if "go_through" in action]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("things: itme", "s.yaml:1: .*did you mean 'item'"),
        (
            "hints: [{at: '(dirty ?thing)', times: 2}]",
            "give the PDDL type of the things that can be missing",
        ),
        ("things: item\nhints: [{at: '(dirty ?thing)', times: 2}]", "s.yaml:2: .*and a place"),
        (
            "things: item\nplaces: [{for: '?f - fixture', at: '(on_surface ?thing ?f)', do: look,"
            " seen_when: '(dirty ?thing)'}]",
            "the same for every",
        ),
    ],
)
def test_a_bad_search_file_is_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        read_search_places(parse_yaml(text, "s.yaml"), KNOWLEDGE.domain)
