"""An object that is added while running gets what follows from its kind."""

import pytest
from support.beliefs import seen, visit
from support.loop import run_home
from support.worlds import MILK_OUT, fact

from ros_value_planner.messages import ports
from ros_value_planner.world.facts import SceneObject

OWN_KIND = MILK_OUT + "kinds: [{names: [poncho], type: item, is: [laundry]}]\n"
HEATER = {"heat_source", "switchable"}


def adding(name, type_, kind, *texts, stamp=0, **fields):
    return seen(stamp, *texts, objects=(SceneObject(name, type_, kind),), **fields)


def traits(user, name):
    return {fact.name for fact in user.scene.facts if fact.arguments == (name,)}


@pytest.mark.parametrize(
    ("thing", "kind", "expected"),
    [
        (("heater_2", "fixture", "heater"), "heater", HEATER),
        (("heater_2", "fixture", ""), "heater", HEATER),
        (("heater_2", "", ""), "heater", HEATER),
        (("warm_one", "", "Heater"), "heater", HEATER),
        (("heater_2", "fixture", "oil radiator"), "oil radiator", HEATER | {"unfamiliar"}),
        (("heater_2", "fixture", "rug"), "rug", set()),
        (("knife_9", "item", ""), "knife", {"dish", "dangerous", "metal", "sharp"}),
        (("knife_9", "fixture", ""), "knife", {"metal", "sharp"}),
        (("tom", "item", "kitten"), "kitten", {"living", "unfamiliar"}),
        (("poncho_1", "item", ""), "poncho", {"laundry", "flammable", "machine_washable"}),
        (("gizmo_1", "item", ""), "gizmo", {"unfamiliar"}),
    ],
)
def test_it_has_the_traits_of_its_kind(tmp_path, thing, kind, expected):
    user = visit(tmp_path, OWN_KIND, adding(*thing))
    assert traits(user, thing[0]) == expected
    assert [entry.kind for entry in user.scene.objects if entry.name == thing[0]] == [kind]


def test_that_needs_no_home_file(tmp_path):
    assert traits(visit(tmp_path, None, adding("heater_2", "", "")), "heater_2") == HEATER


@pytest.mark.parametrize(
    ("texts", "quantities", "type_"),
    [
        ([], {}, "item"),
        (["(on_surface it table_1)", "(switched_on it)"], {}, "item"),
        (["(in_room it hall)"], {}, "fixture"),
        (["(on_surface milk_1 it)"], {}, "fixture"),
        (["(in_room it hall)", "(cooked it)"], {}, "item"),
        (["(in_room it hall)"], {fact("(thirst it)"): 0.8}, "resident"),
        (["(connects it hall kitchen)"], {}, "door"),
    ],
)
def test_the_facts_give_the_type_of_an_unknown_kind(tmp_path, texts, quantities, type_):
    user = visit(tmp_path, MILK_OUT, adding("it", "", "", *texts, quantities=quantities))
    assert SceneObject("it", type_, "it") in user.scene.objects
    assert {*texts, "(unfamiliar it)"} <= user.facts


def test_facts_that_fit_no_single_type_are_refused(tmp_path):
    (receipt,) = visit(tmp_path, MILK_OUT, adding("it", "", "", "(cooked it)", "(hob it)")).receipts
    assert not receipt.accepted
    assert receipt.detail == "(hob it): 'it' has type item, where fixture is expected"


def test_safety_traits_follow_from_the_traits_that_it_is_given(tmp_path):
    user = visit(tmp_path, MILK_OUT, adding("gizmo_1", "item", "", "(gadget gizmo_1)"))
    assert traits(user, "gizmo_1") == {"gadget", "electrical", "unfamiliar"}


def test_a_trait_that_is_denied_stays_so_when_it_is_named_again_and_after_a_restart(tmp_path):
    denial = adding("heater_2", "fixture", "heater", "(not (switchable heater_2))")
    visit(tmp_path, MILK_OUT, denial, adding("heater_2", "fixture", ""))
    assert traits(visit(tmp_path, MILK_OUT), "heater_2") == {"heat_source"}


def test_a_corrected_kind_brings_its_own_traits(tmp_path):
    user = visit(tmp_path, MILK_OUT, adding("it", "item", "cushion"), adding("it", "item", "cat"))
    assert traits(user, "it") == {"living"}


def test_it_belongs_where_its_kind_does_unless_told_otherwise(tmp_path):
    told = adding("egg_2", "item", "egg", "(belongs_on egg_2 table_1)")
    user = visit(tmp_path, MILK_OUT, adding("egg_1", "item", "egg"), told)
    assert {text for text in user.facts if "belongs" in text and "egg" in text} == {
        "(belongs_in egg_1 fridge_1)",
        "(belongs_on egg_2 table_1)",
    }


def test_the_robot_sets_out_to_turn_off_a_heater_that_was_added_switched_on():
    async def plug_in(bus):
        await bus.sleep(1)
        where = "(in_room heater_2 kitchen)", "(switched_on heater_2)"
        bus.publish(ports.OBSERVATIONS, adding("heater_2", "fixture", "heater", *where))

    run = run_home(MILK_OUT, minutes=2, meanwhile=plug_in)
    assert "turn off heater_2" in [description for description, _ in run.outcomes]
