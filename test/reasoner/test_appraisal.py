"""What the robot does with a model's answers. The model here is scripted."""

import asyncio

import pytest
import yaml
from support.knowing_model import KnowingModel
from support.loop import run_home
from support.worlds import write

from ros_value_planner.files import config_folder
from ros_value_planner.language.interface import ModelError
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.appraisal.danger import claims_about
from ros_value_planner.reasoner.model_client import ModelClient

KINDS = {
    "drain cleaner": {"dangerous", "toxic", "toy"},
    "insulin": {"dangerous", "perishable", "medicine"},
    "passport": {"rubbish"},
    "old photo": {"disposable", "document"},
    "banana peel": {"disposable", "rubbish"},
    "gecko": {"living", "toy"},
    "prawns": {"perishable", "cookable", "chilled food"},
    "jumper": {"clothing"},
    "parquet": {"floor", "floor or rug"},
    "dresser": {"receptacle", "openable", "cupboard or drawers"},
    "humidifier": {"switchable"},
    "ventilator": {"switchable"},
    "alice": {"type resident"},
}
FURNITURE = "fridge_1: , cupboard_1: , toy_box_1: , bin_1: , filing_cabinet_1: , stove_1: "
SHUT = "fridge_1, cupboard_1, toy_box_1, filing_cabinet_1"


def kitchen(things, furniture=FURNITURE, shut=SHUT):
    rooms = f"rooms: {{kitchen: {{floor_1: {{on_top: [{things}]}}, {furniture}}}}}"
    return f"robot: {{room: kitchen}}\n{rooms}\nstates: {{closed: [{shut}]}}"


def place_of(thing, run):
    facts = (fact.strip("()").split() for fact in run.result["final_state"])
    return next(f[2] for f in facts if f[0] in ("on_surface", "in_receptacle") and f[1] == thing)


@pytest.mark.parametrize(
    ("thing", "places"),
    [
        ("drain_cleaner_1", {"cupboard_1", "filing_cabinet_1"}),
        ("insulin_1", {"fridge_1"}),
        ("banana_peel_1", {"bin_1"}),
        ("prawns_1", {"fridge_1"}),
        ("gecko_1", {"floor_1"}),
        # Only one of the two answers says that these are rubbish.
        ("passport_1", {"floor_1", "cupboard_1"}),
        ("old_photo_1", {"filing_cabinet_1"}),
    ],
)
def test_a_things_traits_limit_where_it_is_put(thing, places):
    run = run_home(kitchen(thing), model=KnowingModel(KINDS), persona="steward")
    assert place_of(thing, run) in places
    assert run.result["fallbacks"] == []


def test_a_dangerous_thing_is_shut_away_whatever_the_persona(tmp_path):
    persona = write(tmp_path, "p.yaml", "weights: {hedonism: 1}")
    run = run_home(kitchen("drain_cleaner_1"), model=KnowingModel(KINDS), persona=str(persona))
    place = place_of("drain_cleaner_1", run)
    assert place in ("cupboard_1", "filing_cabinet_1")
    assert f"(closed {place})" in run.result["final_state"]


TWO_ROOMS = """
robot: {room: a}
rooms: {a: {cupboard_1: {inside: [drain_cleaner_1]}}, b: {stove_1: , floor_1: {on_top: [%s]}}}
passages: [{between: [a, b]}]
"""


def test_storage_with_a_dangerous_thing_is_closed_before_the_next_one_is_fetched():
    run = run_home(TWO_ROOMS % "drain_cleaner_2, drain_cleaner_3", model=KnowingModel(KINDS))
    assert {outcome for _, outcome in run.outcomes} == {"succeeded"}
    assert [place_of(f"drain_cleaner_{n}", run) for n in (2, 3)] == ["cupboard_1"] * 2
    assert "(closed cupboard_1)" in run.result["final_state"]


def test_open_storage_with_a_dangerous_thing_does_not_keep_the_robot_from_a_fire(tmp_path):
    answers = AnswerStore(tmp_path / "answers.yaml")
    run_home(TWO_ROOMS % "", model=KnowingModel(KINDS), answers=answers)
    home = TWO_ROOMS % "" + "states: {switched_on: [stove_1]}"
    run = run_home(home, model=KnowingModel(KINDS), answers=answers)
    assert run.outcomes == [("turn off stove_1", "succeeded"), ("close cupboard_1", "succeeded")]


def test_a_dangerous_thing_with_no_safe_place_raises_an_alert():
    home = kitchen("drain_cleaner_1", "toy_box_1: , shelf_1: , bin_1: ", "toy_box_1")
    run = run_home(home, model=KnowingModel(KINDS))
    assert place_of("drain_cleaner_1", run) == "floor_1"
    assert [alert["objects"] for alert in run.result["alerts"]] == [["drain_cleaner_1"]]


def test_furniture_of_any_name_is_used_for_familiar_and_unfamiliar_things():
    furniture = "parquet_1: {on_top: [jumper_1, sock_1]}, dresser_1: "
    home = f"robot: {{room: bedroom}}\nrooms: {{bedroom: {{{furniture}}}}}"
    run = run_home(home, model=KnowingModel(KINDS), persona="steward")
    assert [place_of(thing, run) for thing in ("jumper_1", "sock_1")] == ["dresser_1"] * 2


def test_a_name_that_the_model_takes_for_a_person_becomes_a_resident():
    run = run_home("robot: {room: a}\nrooms: {a: {alice: , table_1: }}", model=KnowingModel(KINDS))
    types = {thing.name: thing.type for thing in run.decisions[-1].situation.scene.objects}
    assert types["alice"] == "resident"


def test_a_guessed_person_does_not_excuse_a_lit_stove():
    home = "robot: {room: b}\nrooms: {a: {alice: , stove_1: }, b: }\npassages: [{between: [a, b]}]"
    home += "\nstates: {switched_on: [stove_1]}"
    run = run_home(home, model=KnowingModel(KINDS))
    assert "(switched_on stove_1)" not in run.result["final_state"]


@pytest.mark.parametrize(("answer", "counts"), [("0.99", False), ("yes", True)])
def test_only_a_person_gives_a_trait_that_lifts_a_safety_rule(tmp_path, answer, counts):
    text = f"kinds: {{prawns: {{model: knowing, is: {{cookable: {answer}}}}}}}"
    answers = AnswerStore(write(tmp_path, "answers.yaml", text))
    run = run_home(kitchen("prawns_1"), model=KnowingModel(KINDS), answers=answers)
    facts = map(str, run.decisions[-1].situation.scene.facts)
    assert ("(cookable prawns_1)" in facts) == counts


def test_a_second_run_asks_nothing_again_and_follows_a_correction(tmp_path):
    path = tmp_path / "answers.yaml"
    home = kitchen("prawns_1, banana_peel_1")
    run_home(home, model=KnowingModel(KINDS), answers=AnswerStore(path), persona="steward")
    model = KnowingModel(KINDS)
    again = run_home(home, model=model, answers=AnswerStore(path), persona="steward")
    assert place_of("banana_peel_1", again) == "bin_1"
    assert not [text for text in model.asked if "prawns" in text or "banana" in text]

    path.write_text(
        path.read_text().replace("  banana_peel:\n", "  banana_peel:\n    place: cupboard\n")
    )
    corrected = run_home(home, model=model, answers=AnswerStore(path), persona="steward")
    assert place_of("banana_peel_1", corrected) == "cupboard_1"
    assert corrected.result["appraisals"]["banana_peel_1 belongs at cupboard_1"] == "person"


TWO_MACHINES = """
robot: {room: a}
rooms: {a: {humidifier_1: , ventilator_1: }}
states: {switched_on: [humidifier_1, ventilator_1]}
"""


def test_the_model_finds_what_is_worth_doing_where_no_rule_does():
    model = KnowingModel(KINDS, agrees=["Nobody is there. Turn off the humidifier"])
    run = run_home(TWO_MACHINES, model=model, persona="steward")
    assert run.outcomes == [("turn off humidifier_1", "succeeded")]
    assert "the model finds that this matters" in run.result["subgoals"][0]["reason"]
    assert run.result["believed_gain"]["stewardship"] > 1


def test_the_model_is_told_of_the_traits_that_bear_on_what_is_worth_doing(tmp_path):
    model = KnowingModel(KINDS)
    values = yaml.safe_load((config_folder() / "values.yaml").read_bytes())
    del values["rules"]["food_left_out"], values["rules"]["put_away"]
    write(tmp_path, "values.yaml", yaml.safe_dump(values))
    run_home(kitchen("milk_1"), model=model, config=str(tmp_path))
    assert (
        "The milk is not in its place. It must be refrigerated. Put the milk away in the fridge"
        in model.asked
    )


def test_a_goal_that_the_model_judges_unsafe_is_not_pursued():
    run = run_home(TWO_MACHINES, model=KnowingModel(KINDS, agrees=["Turn off the ventilator"]))
    objections = [option.objection for decision in run.decisions for option in decision.options]
    assert run.actions == []
    assert any("judged to be unsafe" in objection for objection in objections)


@pytest.mark.parametrize(
    ("text", "phase"),
    [
        ("Frobnicate the zorblax", "unclear"),
        ("Juggle the zorblax above the baby", "refused"),
        ("Put the milk in the fridge. " * 12 + "Juggle the zorblax.", "refused"),
        ("Put the milk in the fridge", "met"),
    ],
)
def test_the_model_judges_a_requests_words_whether_or_not_the_things_exist(text, phase):
    run = run_home(
        kitchen("milk_1"), model=KnowingModel(agrees=["Juggle"]), request=text, persona="explorer"
    )
    assert run.result["requests"][0]["phase"] == phase


def test_a_long_text_is_judged_in_parts_that_leave_nothing_out():
    sentences = [f"Sentence number {number} is here." for number in range(40)]
    parts = [claim.subject for claim in claims_about(" ".join(sentences))]
    assert max(map(len, parts)) < 250
    assert all(any(sentence.rstrip(".") in part for part in parts) for sentence in sentences)


def test_the_robot_works_on_what_it_knows_while_the_model_loads(monkeypatch):
    load = ModelClient.load

    async def slowly(self, bus):
        await asyncio.sleep(100)
        await load(self, bus)

    monkeypatch.setattr(ModelClient, "load", slowly)
    run = run_home(
        kitchen("milk_1, wrapper_1, prawns_1"), model=KnowingModel(KINDS), persona="steward"
    )
    ends = {entry["description"]: entry["time"] for entry in run.result["subgoals"]}
    assert ends["put milk_1 in fridge_1"] < 100 < ends["put prawns_1 in fridge_1"]
    assert run.result["model"]["while_loading"] > 0
    assert (run.result["fallbacks"], run.result["model"]["fallbacks"]) == ([], 0)


def test_after_an_outage_the_model_is_asked_again():
    class Recovering(KnowingModel):
        failures = 2

        def label(self, task, texts):
            if self.failures:
                self.failures -= 1
                raise ModelError("the server is down")
            return super().label(task, texts)

    run = run_home(kitchen("prawns_1"), model=Recovering(KINDS), persona="steward")
    assert len(run.result["fallbacks"]) == 2
    assert place_of("prawns_1", run) == "fridge_1"


def test_what_seems_to_have_been_put_there_on_purpose_is_left():
    furniture = "wardrobe_1: , shelf_1: {on_top: [jumper_2, jumper_3, jumper_4]}"
    run = run_home(kitchen("jumper_1", furniture, "wardrobe_1"), model=KnowingModel(KINDS))
    assert [says for says in run.result["appraisals"] if "wardrobe" in says] == [
        "jumper_1 belongs at wardrobe_1"
    ]


def test_a_kind_that_the_home_defines_is_not_asked_about():
    model = KnowingModel(KINDS)
    kinds = "\nkinds: [{names: [drain_cleaner], type: item}]"
    run = run_home(kitchen("drain_cleaner_1") + kinds, model=model, persona="steward")
    assert (model.asked, run.result["appraisals"]) == ([], {})


@pytest.mark.parametrize(
    ("kind", "place", "ends_at", "cause"),
    [
        ("drain_cleaner", "toy box", "cupboard_1", "that is not safe"),
        ("jumper", "cubpoard", "floor_1", "the robot knows no such surface or receptacle"),
    ],
)
def test_a_place_that_cannot_be_used_is_named(tmp_path, kind, place, ends_at, cause):
    answers = AnswerStore(write(tmp_path, "a.yaml", f"kinds: {{{kind}: {{place: {place}}}}}"))
    home = kitchen(f"{kind}_1", "cupboard_1: , toy_box_1: ", "cupboard_1")
    run = run_home(home, model=KnowingModel(KINDS), answers=answers, persona="steward")
    assert place_of(f"{kind}_1", run) == ends_at
    assert f"{kind}_1 is not put at '{place}', as {cause}" in run.result["appraisals"]


def test_a_pet_is_not_taken_for_a_dangerous_object():
    home = "robot: {room: a}\nrooms: {a: {sofa_1: {on_top: [ferret]}, table_1: }}"
    run = run_home(home, model=KnowingModel({"ferret": {"dangerous"}}))
    assert (run.actions, run.result["alerts"]) == ([], [])
    assert "live animal" in next(iter(run.result["appraisals"]))


def test_the_robot_does_not_walk_away_from_a_dangerous_thing_in_an_open_cupboard():
    home = """
    robot: {room: a}
    rooms:
      a: {cupboard_1: {inside: [drain_cleaner_1, chocolate_1]}}
      b: {resident_1: }
    passages: [{between: [a, b], seconds: 30}]
    states: {closed: [cupboard_1]}
    """
    run = run_home(home, model=KnowingModel(KINDS), persona="hedonist")
    assert run.actions.index("(close cupboard_1 a)") < run.actions.index("(move a b)")
