"""From a household's words to files, and to what the robot then does. The model is scripted."""

import json

import pytest
import yaml
from support.commands import value_planner
from support.worlds import KNOWLEDGE, VALUES, home, write

from ros_value_planner.language.interface import Completion, LabelScores
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.wishes.files import files_for, in_plain_words
from ros_value_planner.reasoner.wishes.reader import Unused, WishReader, clauses_of
from ros_value_planner.reasoner.wishes.wishes_file import load_wishes
from ros_value_planner.world.values.persona import load_persona

FLAT = """
robot: {room: kitchen}
rooms:
  kitchen:
    {floor_1: {on_top: [toy_1]}, table_1: {on_top: [medicine_1]},
     toy_box_1: , cabinet_1: , drawer_1: }
  hall: {floor_2: {on_top: [shoe_1]}, shoe_rack_1: , window_1: , radio_1: , resident_1: }
passages: [{between: [kitchen, hall]}]
states: {closed: [toy_box_1, cabinet_1, drawer_1]}
"""


class Choosing:
    """Chooses this sort of wish and these slots. No kind counts as another."""

    def __init__(self, form, slots):
        self._wanted, self._slots = {form, "no"}, slots

    def label(self, task, texts):
        row = tuple(0.0 if label in self._wanted else -9.0 for label in task.labels)
        return LabelScores((row,) * len(texts), 1)

    def write(self, question, schema, max_tokens):
        return Completion(json.dumps(self._slots), 1)


def read(clause, form, **slots):
    model = Choosing(form, slots)
    reader = WishReader(load_wishes(), KNOWLEDGE, home(FLAT).state, model, Prompts(KNOWLEDGE))
    return reader.read(clause)


def run_with(wishes, folder):
    contents = files_for(wishes, load_persona("balanced", VALUES.dimensions), "item")
    for name, content in contents.items():
        write(folder, name, yaml.safe_dump(content))
    options = ["--config", folder, "--home", write(folder, "flat.yaml", FLAT), "--minutes", 5]
    for option in ("persona", "house-rules", "examples"):
        if (name := f"{option.replace('-', '_')}.yaml") in contents:
            options += [f"--{option}", folder / name]
    plain = ["--in-process", "--model", "none", "--encoder", "none", "--json"]
    done = value_planner("run", *plain, *options)
    return json.loads(done.stdout)


def test_a_text_is_split_into_clauses_but_not_within_a_list_or_a_time():
    text = "My father has dementia: keep knives and pills shut away, "
    text += "and I can't stand mess. No TV after 9:30 p.m."
    assert clauses_of(text) == [
        "My father has dementia",
        "keep knives and pills shut away",
        "I can't stand mess",
        "No TV after 9:30 p.m",
    ]


def test_each_thing_of_a_list_gets_a_rule():
    wishes = read("Lock up knives, razors and the bleach", "shut away", thing="razors")
    assert [wish.slots["thing"].kinds for wish in wishes] == [("knife",), ("razor",), ("bleach",)]


def test_a_time_of_day_becomes_hours():
    (wish,) = read("Stay out of the hall at night", "never enter", room="hall")
    assert in_plain_words(wish)[0] == "Never enter the hall from 22:00 to 07:00."


@pytest.mark.parametrize(
    ("clause", "form", "slots", "reason"),
    [
        ("Sing to me", "something else", {}, "not a sort of wish"),
        ("Stay out of the hall if I am there", "never enter", {"room": "hall"}, "condition ('if')"),
        ("Stay out of the hall on Sundays", "never enter", {"room": "hall"}, "condition"),
        ("Stay out of the hall after dinner", "never enter", {"room": "hall"}, "hours"),
        ("Stay out of the attic", "never enter", {"room": "attic"}, "nothing that counts as"),
        (
            "Leave the shoes in the hall alone",
            "never touch",
            {"thing": "shoes"},
            "leave out 'hall'",
        ),
    ],
)
def test_a_clause_is_used_whole_or_not_at_all(clause, form, slots, reason):
    reading = read(clause, form, **slots)
    assert isinstance(reading, Unused)
    assert reason in reading.reason


@pytest.mark.slow
def test_the_robot_follows_the_files_that_every_sort_of_wish_becomes(tmp_path):
    wishes = [
        *read("keep medicines shut away", "shut away", thing="medicines"),
        *read("I can't stand clutter in the hall", "keep tidy", room="hall"),
        *read("Leave the toys alone", "never touch", thing="toys"),
        *read("Keep the window shut", "keep closed", thing="window"),
        *read("No radio", "never run", thing="radio"),
        *read("Never put shoes on the table", "never put", thing="shoes", place="table"),
        *read("No wine for me", "never bring", thing="wine"),
        *read("Stay out of the hall at night", "never enter", room="hall"),
        *read("Medicines go in the drawer", "belongs at", thing="medicines", place="drawer"),
    ]
    result = run_with(wishes, tmp_path)
    assert {
        "(in_receptacle medicine_1 drawer_1)",
        "(closed drawer_1)",
        "(on_surface shoe_1 shoe_rack_1)",
        "(closed window_1)",
    } <= set(result["final_state"])
    reasons = " ".join(subgoal["reason"] for subgoal in result["subgoals"])
    assert "you want the hall tidy" in reasons
    actions = " ".join(entry["action"] for entry in result["actions"])
    assert "toy_1" not in actions
    assert "radio_1" not in actions
