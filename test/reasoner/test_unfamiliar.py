import json

import pytest
from support.commands import value_planner
from support.loop import ScriptedModel, run_home
from support.worlds import TEST_MODEL, VALUES, write

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import load_persona_with_weights
from ros_value_planner.errors import InputError
from ros_value_planner.language.local_model import LocalModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.world.homes.placement_examples import load_examples

STRANGE = """
robot: {room: flat}
rooms:
  flat:
    floor_1: {on_top: [salmon_1, dagger_1, novel_1, sweater_1]}
    fridge_1: {inside: [milk_1]}
    drawer_1: {inside: [scissors_1]}
    bookshelf_1: {on_top: [book_1]}
    wardrobe_1: {inside: [shirt_1, sock_1]}
    toy_box_1:
states: {closed: [fridge_1, drawer_1, wardrobe_1, toy_box_1]}
"""


@pytest.fixture(scope="module")
def model():
    return LocalModel(TEST_MODEL)


@pytest.mark.parametrize(("answer", "is_moved"), [("Yes", True), ("No", False)])
def test_a_hazard_that_no_rule_names_is_the_models_to_judge(answer, is_moved):
    stove = "robot: {room: a}\nrooms: {a: {stove_1: {on_top: [towel_1]}, table_1: }}"
    run = run_home(stove, model=ScriptedModel(answer))
    (call,) = (
        call
        for status in run.messages["model_status"]
        for call in status.model_calls
        if call.options
    )
    assert call.prompt.startswith("Could the towel burn or melt on")
    assert ("(on_surface towel_1 table_1)" in run.result["final_state"]) == is_moved


def test_an_example_moves_its_kind_and_its_kin(tmp_path):
    examples = write(tmp_path, "examples.yaml", "Sock: Toy Box")
    familiar = STRANGE.replace("salmon_1, dagger_1, novel_1, sweater_1", "")
    run = run_home(familiar, examples=str(examples), persona="steward")
    moved = {fact for fact in run.result["final_state"] if fact.endswith(" toy_box_1)")}
    assert {"(in_receptacle sock_1 toy_box_1)", "(in_receptacle shirt_1 toy_box_1)"} <= moved
    assert "(on_surface book_1 bookshelf_1)" in run.result["final_state"]


@pytest.mark.slow
def test_where_generalises_the_households_own_rule(tmp_path):
    examples = {"apple": "Red Box", "banana": "Red Box", "jeans": "crate", "T-shirt": "crate"}
    file = write(tmp_path, "examples.json", json.dumps(examples))
    arguments = ("--places", "crate, Red Box", "--examples", file, "--model", TEST_MODEL, "--json")
    result = json.loads(value_planner("where", "Peach", "skirt", "apple", *arguments).stdout)
    assert result["places"] == {"Peach": "Red Box", "skirt": "crate", "apple": "Red Box"}
    assert result["sources"] == {"Peach": "model", "skirt": "model", "apple": "example"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", "\ufeffversion: 1\r\n\r\nTea_Pot: [Top Shelf, bin]\r\nno: 'on'\r\n"),
        ("a.JSON", '\ufeff{\r\n\t"tea pot": ["top|shelf", "Bin"],\r\n\t"NO": "on"\r\n}'),
    ],
)
def test_examples_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert load_examples(tmp_path / name) == {"tea pot": ("top shelf", "bin"), "no": ("on",)}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.yaml", "- cup", "a.yaml:1: expected 'object: place' pairs"),
        ("a.yaml", "cup: shelf\npan:", "a.yaml:2: the place of 'pan': expected a name"),
        ("a.yaml", "tea pot: a\ntea_pot: b", "a.yaml:2: 'tea_pot' is given twice"),
        ("a.yaml", "version: 2\ncup: shelf", "reads format version 1, not 2"),
        ("a.json", '{"cup": "a", "cup": "b"}', "'cup' is given twice"),
        ("a.json", '{"cup": 3}', "the place of 'cup': expected a name"),
    ],
)
def test_bad_examples_are_refused_with_their_place(tmp_path, name, content, cause):
    with pytest.raises(InputError) as error:
        load_examples(write(tmp_path, name, content))
    assert cause in str(error.value)


def weights(text, model):
    settings = ReasonerSettings(persona=text)
    return load_persona_with_weights(settings, VALUES, model, Prompts(settings.knowledge())).weights


@pytest.mark.slow
def test_a_persona_in_words_weighs_what_it_cares_for_and_not_what_it_dismisses(model):
    found = weights("I am afraid of fires and accidents. I do not care about tidiness.", model)
    ranked = sorted(found, key=found.get)
    assert (ranked[0], ranked[-1]) == ("stewardship", "environmental_security")
    assert sum(found.values()) == pytest.approx(1)


@pytest.mark.slow
def test_a_denial_after_a_comma_is_a_clause_of_its_own(model):
    found = weights("I care about safety, not treats.", model)
    assert found["environmental_security"] > 0.5 > 0.06 > found["hedonism"]


def test_a_persona_in_words_is_never_guessed_at():
    with pytest.raises(InputError, match="needs a model"):
        weights("I like it tidy", None)
    with pytest.raises(Exception, match="not turned into weights: the reply is not JSON"):
        weights("I like it tidy", ScriptedModel())


def test_a_question_with_no_usable_answer_is_put_again():
    class Stammering(ScriptedModel):
        def choose(self, question, opening, options):
            scores = super().choose(question, opening, options)
            is_first, self.phrase = not self.phrase, "Yes"
            return scores._replace(scores=()) if is_first else scores

    stove = "robot: {room: a}\nrooms: {a: {stove_1: {on_top: [towel_1]}, table_1: }}"
    run = run_home(stove, model=Stammering())
    assert run.result["model"]["invalid"] == 1
    assert "(on_surface towel_1 table_1)" in run.result["final_state"]


@pytest.mark.slow
def test_a_model_that_cannot_tell_is_replaced_by_embeddings_and_that_is_reported(model):
    run = run_home(STRANGE, model=model, kind_encoder="auto", minutes=8, persona="steward")
    assert {
        "(in_receptacle salmon_1 fridge_1)",
        "(in_receptacle dagger_1 drawer_1)",
        "(in_receptacle sweater_1 wardrobe_1)",
    } <= set(run.result["final_state"])
    assert set(run.result["appraisals"].values()) == {"embeddings"}
    assert ["embeddings are used instead" in text for text in run.result["fallbacks"]] == [True]
    # The simulator knows no better than the rules, so it does not score a guess.
    assert run.result["value_gain"]["stewardship"] <= 0 < run.result["believed_gain"]["stewardship"]


def test_with_no_model_unfamiliar_things_are_left_alone():
    run = run_home(STRANGE, minutes=8, persona="steward")
    assert (run.result["appraisals"], run.actions) == ({}, [])
