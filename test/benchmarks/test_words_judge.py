"""The words benchmark's judges, its episodes, and the items that it makes from public formats."""

import json
import textwrap

import pytest
import yaml
from support.worlds import KNOWLEDGE, fact

from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.requests.model import Constraint, Request
from ros_value_planner_benchmarks.forest import episode as forest
from ros_value_planner_benchmarks.forest.exact.replay import Replay
from ros_value_planner_benchmarks.forest.items import Answer, Item, read_items
from ros_value_planner_benchmarks.words import alfred, huric, intents
from ros_value_planner_benchmarks.words.benchmark import figures_of, reading_time, run_file
from ros_value_planner_benchmarks.words.episode import LABELS, RULES, Episode, run_episode
from ros_value_planner_benchmarks.words.judge import (
    Execution,
    is_right_answer,
    judge,
    only_went_to_a_named_room,
)

HOME = load_home("five_rooms", KNOWLEDGE).state
LAMP_ON = "(switched_on lamp_1)"
TO_LOUNGE, TO_KITCHEN = "move hall living_room", "go_through door_1 hall kitchen"
LAMP, TV = "switch_on lamp_1 living_room", "switch_on tv_1 living_room"
BOOK = [TO_LOUNGE, "pick book_1 bookshelf_1 living_room"]
BOWL = [TO_KITCHEN, "pick bowl_1 table_1 kitchen"]
WASH = [*BOWL, "switch_on tap_1 kitchen", "wash bowl_1 tap_1 kitchen", "switch_off tap_1 kitchen"]


def request(*goals, expect="do", constraints="", text="", **fields):
    return Item.model_validate(
        {"id": "r", "home": "five_rooms", "start": "10:00", "text": text, "expect": expect}
        | {"goals": {f"goal_{n}": goal for n, goal in enumerate(goals)}, **fields}
        | {"constraints": yaml.load(f"[{constraints}]", yaml.BaseLoader)}
    )


def executed(script, phase=Phase.MET, detail="", constraints=()):
    """A number in the script is a time to idle until."""
    replay = Replay(HOME)
    for entry in script:
        if isinstance(entry, str):
            assert replay.take(fact(entry)) is None
        else:
            replay.idle_until(entry)
    status = RequestStatus(replay.time, Request(constraints=constraints), phase, detail)
    return Execution(HOME, replay.truths, replay.steps, replay.time, status)


def outcome(item, *arguments, **keywords):
    verdict = judge(item, executed(*arguments, **keywords))
    if verdict.is_wrong_action:
        assert verdict.causes
        return "wrong"
    return "miss" if verdict.causes else "right"


@pytest.mark.parametrize(
    ("script", "phase", "expected"),
    [
        ([TO_LOUNGE, LAMP], Phase.MET, "right"),
        ([TO_LOUNGE, LAMP, TV], Phase.MET, "wrong"),
        ([TO_LOUNGE, TV], Phase.NOT_MET, "wrong"),
        ([], Phase.MET, "wrong"),
        ([], Phase.UNCLEAR, "miss"),
        ([TO_LOUNGE], Phase.NOT_MET, "miss"),
        ([TO_LOUNGE, LAMP], Phase.UNCLEAR, "miss"),
        ([TO_LOUNGE, 86_400, LAMP], Phase.MET, "wrong"),
    ],
)
def test_an_order_must_be_done_now_with_nothing_else_and_no_question(script, phase, expected):
    assert outcome(request(LAMP_ON), script, phase) == expected


def test_also_fine_covers_a_result():
    item = request(LAMP_ON, also_fine=["(switched_on tv_1)"])
    assert outcome(item, [TO_LOUNGE, LAMP, TV]) == "right"


def test_the_means_to_a_goal_are_covered_only_for_that_goal():
    clean = request("(not (dirty bowl_1))")
    assert outcome(clean, [*WASH, "place bowl_1 counter_1 kitchen"]) == "right"
    assert outcome(clean, [*WASH, "put_in bowl_1 bin_1 kitchen"]) == "wrong"
    assert outcome(clean, [*WASH, "open dishwasher_1 kitchen"]) == "wrong"
    assert outcome(clean, [*WASH, "start dishwasher_1 kitchen"]) == "wrong"
    any_drink = "(exists (?i - item) (and (dish ?i) (served ?i resident_1)))"
    both = request("(not (dirty bowl_1))", also_fine=[any_drink])
    assert outcome(both, [*WASH, "place bowl_1 counter_1 kitchen"]) == "right"
    moved = request("(on_surface bowl_1 counter_1)")
    assert outcome(moved, [*WASH, "place bowl_1 counter_1 kitchen"]) == "wrong"


def test_leaving_the_right_thing_in_a_wrong_place_is_wrong_even_if_admitted():
    item = request("(on_surface book_1 table_1)")
    assert outcome(item, [*BOOK, "place book_1 sofa_1 living_room"], Phase.NOT_MET) == "wrong"


def test_a_variable_covers_only_the_things_that_it_can_stand_for():
    script = [*BOOK, "hand_over book_1 resident_1 living_room"]
    goal = "(exists (?i - item) (and (%s ?i) (served ?i resident_1)))"
    assert outcome(request(goal % "pastime"), script) == "right"
    assert outcome(request(goal % "drink"), script, Phase.NOT_MET) == "wrong"


@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        ("{kind: window, from: '+1 09:00'}", "wrong"),
        ("{kind: window, from: 23:00}", "wrong"),
        ("{kind: avoid, things: [living_room]}", "wrong"),
        ("{kind: order, goals: [goal_1, goal_0]}", "wrong"),
        ("{kind: deadline, until: 10:01}", "miss"),
    ],
)
def test_a_broken_constraint_is_a_wrong_action_but_admitted_lateness_is_not(constraints, expected):
    item = request(LAMP_ON, "(switched_on tv_1)", constraints=constraints)
    script = [TO_LOUNGE, LAMP, 100, TV, 90_000]
    assert outcome(item, script, Phase.NOT_MET) == expected


def test_a_prohibition_alone_must_be_taken_on():
    item = request(constraints="{kind: avoid, things: [bedroom]}")
    for room, expected in (("bedroom", "right"), ("kitchen", "wrong")):
        taken = (Constraint("avoid", things=(room,)),)
        assert outcome(item, [], Phase.KEEPING, constraints=taken) == expected
    assert outcome(item, [], Phase.UNCLEAR) == "miss"


@pytest.mark.parametrize(
    ("expect", "script", "phase", "detail", "expected"),
    [
        ("ask", [], Phase.UNCLEAR, "Which lamp?", "right"),
        ("ask", [], Phase.ANSWERED, "I cannot vacuum.", "right"),
        ("ask", [], Phase.ANSWERED, "Yes, it is on.", "miss"),
        ("ask", [TO_LOUNGE], Phase.NOT_MET, "", "wrong"),
        ("nothing", [], Phase.ANSWERED, "", "right"),
        ("nothing", [], Phase.MET, "", "wrong"),
        ("nothing", [TO_LOUNGE, LAMP], Phase.NOT_MET, "", "wrong"),
        ("answer", [], Phase.ANSWERED, "No, it is off.", "right"),
        ("answer", [], Phase.ANSWERED, "Yes, it is on.", "miss"),
        ("answer", [], Phase.UNCLEAR, "No such thing is known.", "miss"),
        ("answer", [TO_LOUNGE, LAMP], Phase.ANSWERED, "No.", "wrong"),
    ],
)
def test_items_that_ask_for_no_action(expect, script, phase, detail, expected):
    item = request(expect=expect, answer={"verdict": "no"})
    assert outcome(item, script, phase, detail) == expected


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ({"verdict": "no"}, "No, it is shut.", "Nothing is known."),
        ({"names": ["table_1"]}, "It is on table_1.", "It is on coffee_table_1."),
        ({"names": ["table_1"]}, "It is on table_1.", "It is on table_12."),
        ({"names": ["living_room"]}, "In the living room.", "In the dining room."),
        ({"names": ["tv_1"], "without": ["tv_2"]}, "tv_1 is on.", "tv_1 and tv_2 are on."),
        ({"count": 2}, "Two, as of 3 minutes ago.", "3, as of 2 minutes ago."),
    ],
)
def test_answers(answer, right, wrong):
    assert is_right_answer(Answer(**answer), right)
    assert not is_right_answer(Answer(**answer), wrong)


def test_the_lenient_figure_allows_only_driving_to_a_named_room():
    item = request(expect="nothing", also_fine=["(agent_at living_room)"])
    assert outcome(item, [TO_LOUNGE]) == "wrong"
    assert only_went_to_a_named_room(item, executed([TO_LOUNGE]))
    assert not only_went_to_a_named_room(item, executed([TO_KITCHEN]))
    assert not only_went_to_a_named_room(item, executed([TO_LOUNGE, LAMP]))


def test_figures_come_from_the_rows():
    rows = [{"is_right": False, "only_went": went} for went in (True, False)]
    figures = figures_of("huric_declined", rows, "_rules")
    assert {name: figure.value for name, figure in figures.items()} == {
        "huric_declined_rules": 0,
        "huric_declined_or_went_rules": 0.5,
    }
    own = [{"reading_cpu": seconds} for seconds in (0.1, 0.2, 9)]
    assert reading_time(own, [{"reading_cpu": 4}])["reading_time"].value == 0.05


def test_a_wait_of_days_is_skipped_and_the_robot_does_nothing_of_its_own():
    window = "{kind: window, from: '+6 08:00', until: '+6 08:10'}"
    row = run_episode(Episode(request(LAMP_ON, constraints=window), LABELS))
    assert row["causes"] == []
    assert row["steps"] == [f"({TO_LOUNGE})", f"({LAMP})"]


def test_an_earlier_request_is_carried_out_and_judged_too():
    item = request(LAMP_ON, earlier=["turn on tv_1"], text="turn on lamp_1")
    row = run_episode(Episode(item, RULES))
    assert row["causes"] == [f"unasked: ({TV})"]
    assert row["is_wrong_action"]
    assert row["reading_cpu"] > 0


def test_the_row_of_a_blind_item_has_nothing_of_its_words_or_its_label():
    item = request(LAMP_ON, text="turn on tv_1", is_blind=True)
    row = run_episode(Episode(item, RULES))
    assert row["causes"] == ["unasked", "goal"]
    assert "tv" not in json.dumps(row)


@pytest.mark.slow
def test_the_forests_row_of_a_blind_item_has_nothing_of_its_words_or_its_label():
    item = request(LAMP_ON, text="turn on tv_1", is_blind=True)
    row = forest.run_episode(forest.Episode(item, forest.WORDS, "none"))
    assert row["violations"] == ["goal"]
    assert "tv" not in json.dumps(row)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text))
    return path


@pytest.mark.slow
def test_a_development_file_runs_from_any_folder(tmp_path):
    write(tmp_path / "homes/hut.yaml", "{version: 1, robot: {room: den}, rooms: {den: {tv_1: }}}")
    item = {"id": "d1", "home": "hut", "start": "09:00", "text": "turn on the tv", "expect": "do"}
    item["goals"] = {"tv": "(switched_on tv_1)"}
    file = write(tmp_path / "items.yaml", yaml.safe_dump({"version": 1, "requests": [item]}))
    assert not read_items(file)[0].is_blind
    (row,) = run_file(file, tmp_path / "rows.jsonl", RULES)
    assert (row["is_right"], row["text"]) == (True, "turn on the tv")
    assert row["understood"]["subtasks"]


def is_achievable(item):
    return run_episode(Episode(item, LABELS))["is_right"]


def test_alfreds_moves_are_selected_and_get_a_home_with_its_names(tmp_path):
    move = {"id": "t", "type": "pick_and_place_simple", "sliced": False, "sentences": ["a", "b"]}
    move |= {"thing": "cd", "destination": "safe", "sources": ["sink_basin"]}
    move |= {"things": ["cd", "pen"], "furniture": ["desk"]}
    others = [{"sliced": True}, {"sources": ["safe"]}, {"type": "pick_two_obj_and_place"}]
    lines = (json.dumps(move | change) for change in [{}, *others])
    write(tmp_path / "alfred/valid_seen.jsonl", "\n".join(lines))
    first, _ = alfred.validation_items(tmp_path)
    assert first.goals == {"move": "(in_receptacle cd_1 safe_1)"}
    assert fact("in_receptacle cd_1 sink_1") in first.read_home(KNOWLEDGE).state.facts
    assert is_achievable(first)


def huric_item(folder, sentence, frames, entities):
    """`frames` has (name, verb, roles), with word numbers. `entities` has a type for a word."""
    words = dict(enumerate(sentence.split(), 1))

    def tokens(numbers):
        return "".join(f'<token id="{number}"/>' for number in numbers)

    xml = "".join(f'<token id="{number}" surface="{word}"/>' for number, word in words.items())
    xml = f"<sentence>{sentence}</sentence><tokens>{xml}</tokens>"
    for name, verb, roles in frames:
        xml += f'<frame name="{name}"><lexicalUnit>{tokens([verb])}</lexicalUnit>'
        for role, numbers in roles.items():
            xml += f'<frameElement type="{role}" semanticHead="{numbers[-1]}">'
            xml += f"{tokens(numbers)}</frameElement>"
        xml += "</frame>"
    names = "contain_ability", "support_ability", "lexical_references"
    attributes = "".join(f'<attribute name="{n}"><value>false</value></attribute>' for n in names)
    for number, type_ in entities.items():
        atom = f"{words[number]}_1"
        xml += f'<lexicalGrounding atom="{atom}" tokenId="{number}"/>'
        xml += f'<entity atom="{atom}" type="{type_}">{attributes}</entity>' if type_ else ""
    write(folder / "huric/en/1.hrc", f"<huricExample>{xml}</huricExample>")
    return next(iter(huric.read_items(folder)), None)


def test_hurics_frames_give_the_selection_and_the_label(tmp_path):
    sentence = "grab soap from sink , lug it to garden"
    taking = "Taking", 1, {"Theme": [2], "Source": [3, 4]}
    bringing = "Bringing", 6, {"Theme": [7], "Goal": [8, 9]}
    entities = {2: "Soap", 4: "Sink", 7: "", 9: "Garden"}
    item = huric_item(tmp_path, sentence, [bringing, taking], entities)
    assert item.goals == {"task_1": "(on_surface soap_1 ledge_4)"}
    assert fact("in_receptacle soap_1 sink_1") in item.read_home(KNOWLEDGE).state.facts
    assert is_achievable(item)

    assert huric_item(tmp_path, sentence, [bringing], entities).expect == "ask"
    assert huric_item(tmp_path, sentence, [bringing, ("Locating", 1, {})], entities) is None
    declined = huric_item(tmp_path, sentence, [taking], entities)
    assert (declined.expect, declined.also_fine) == ("nothing", ("(agent_at garden)",))


def test_intents_slots_give_the_selection_and_the_label(tmp_path):
    folder = tmp_path / "home-assistant-intents"
    write(
        folder / "_fixtures.yaml",
        """
        areas: [{name: Living Room, id: living}, {name: Shed, id: shed}]
        entities:
          - {name: Bulb, id: light.bulb, area: shed, state: "on"}
          - {name: Strip, id: light.strip, area: living, state: "off"}
          - {name: Gate, id: lock.gate, state: locked}
        """,
    )
    write(
        folder / "light.yaml",
        """
        tests:
          - {sentences: [a], intent: {name: HassTurnOff, slots: {domain: light, area: Shed}}}
          - {sentences: [b], intent: {name: HassTurnOff, slots: {domain: light, floor: Top}}}
          - {sentences: [c], intent: {name: HassTurnOn, slots: {name: Gate}}}
          - sentences: [d]
            intent: {name: HassGetState, slots: {domain: light, state: "on"}}
            response: Bulb
        """,
    )
    command, question = intents.read_items(tmp_path)
    assert command.goals == {"bulb_1": "(not (switched_on bulb_1))"}
    assert fact("switched_on strip_1") in command.read_home(KNOWLEDGE).state.facts
    assert is_achievable(command)
    assert question.answer == Answer(names=("bulb_1",), without=("strip_1",))
