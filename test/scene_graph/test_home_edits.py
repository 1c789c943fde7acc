"""A home file that is edited between two launches is merged with the saved belief."""

import json
import shutil

import pytest
from support.beliefs import seen, visit
from support.formats import SAMPLES
from support.worlds import KNOWLEDGE, THIRSTY, fact, home

from ros_value_planner.world.facts import SceneObject
from ros_value_planner.world.homes.generator import generate_home

FLAT = (SAMPLES / "stored/flat/home.yaml").read_text()
WITH_RUG = FLAT.replace("    plant_1:\n", "    plant_1:\n    rug_1:\n")
MERGED = "the home was edited, and is merged with the belief: "
# The stored sample of the flat was made with the same observation.
LIVED = seen(
    5,
    *("(not (on_surface milk_1 counter_1))", "(in_receptacle milk_1 fridge_1)"),
    *("(not (closed drawer_1))", "(switched_on stove_1)"),
    *("(not (agent_at hall))", "(agent_at kitchen)"),
    *("(not (in_room resident_1 kitchen))", "(in_room resident_1 hall)"),
    *("(in_room heater_2 hall)", "(switched_on heater_2)"),
    objects=(SceneObject("heater_2", "fixture", "heater"),),
    quantities={fact("(battery)"): 0.4},
)
HOLDS_BOOK = seen(6, "(holding book_1)", "(not (hand_empty))", "(not (on_surface book_1 table_1))")


def edited(text, *replacements):
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text


def difference(before, after):
    return after.facts - before.facts, before.facts - after.facts


def test_an_added_thing_joins_the_belief_and_is_noted_once(tmp_path):
    before, after = visit(tmp_path, FLAT, LIVED), visit(tmp_path, WITH_RUG)
    assert difference(before, after) == ({"(in_room rug_1 hall)"}, set())
    assert after.scene.quantities == before.scene.quantities
    assert (after.fallbacks, after.scene.revision) == ([MERGED + "added rug_1"], 2)
    again = visit(tmp_path, WITH_RUG)
    assert (again.fallbacks, again.scene.revision, again.facts) == ([], 2, after.facts)


def test_an_edit_that_is_undone_keeps_what_was_seen_meanwhile(tmp_path):
    visit(tmp_path, FLAT, LIVED)
    before = visit(tmp_path, WITH_RUG, seen(6, "(dirty table_1)"))
    after = visit(tmp_path, FLAT)
    assert difference(before, after) == (set(), {"(in_room rug_1 hall)"})
    assert after.fallbacks == [MERGED + "removed rug_1"]


@pytest.mark.parametrize(
    ("replacements", "gained", "lost", "note"),
    [
        (
            [("[milk_1, knife_1", "[knife_1"), ("[book_1]", "[book_1, milk_1]")],
            {"(on_surface milk_1 table_1)"},
            {"(in_receptacle milk_1 fridge_1)"},
            "moved milk_1",
        ),
        (
            [("    plant_1:\n", ""), ("    stove_1:\n", "    stove_1:\n    plant_1:\n")],
            {"(in_room plant_1 kitchen)"},
            {"(in_room plant_1 hall)"},
            "moved plant_1",
        ),
        (
            [("states:\n", "kinds: [{names: [plant], type: fixture, is: [surface]}]\nstates:\n")],
            {"(surface plant_1)"},
            {"(plant plant_1)"},
            "now true (surface plant_1); no longer true (plant plant_1)",
        ),
        (
            [
                (
                    "states:\n",
                    "kinds: [{names: [heater], type: fixture, is: [switchable]}]\nstates:\n",
                )
            ],
            set(),
            {"(heat_source heater_2)"},
            "no longer true (heat_source heater_2)",
        ),
        (
            [("closed: [fridge_1, drawer_1]", "closed: [drawer_1]\n  dry: [plant_1]")],
            {"(dry plant_1)"},
            {"(closed fridge_1)"},
            "now true (dry plant_1); no longer true (closed fridge_1)",
        ),
        (
            [("seconds: 10", "seconds: 30")],
            set(),
            set(),
            "new values for (travel_time hall kitchen), (travel_time kitchen hall)",
        ),
    ],
)
def test_an_edit_changes_only_what_it_is_about(tmp_path, replacements, gained, lost, note):
    before, after = visit(tmp_path, FLAT, LIVED), visit(tmp_path, edited(FLAT, *replacements))
    assert difference(before, after) == (gained, lost)
    assert after.fallbacks == [MERGED + note]


def test_what_was_in_a_removed_thing_is_where_the_file_says(tmp_path):
    visit(tmp_path, FLAT, LIVED)
    after = visit(tmp_path, edited(FLAT, ("    fridge_1:\n", ""), ("fridge_1, ", "")))
    assert after.about("fridge_1") == set()
    assert "(on_surface milk_1 counter_1)" in after.facts
    assert after.fallbacks == [MERGED + "removed fridge_1; moved milk_1"]


def test_a_renamed_room_keeps_its_things_and_the_robot(tmp_path):
    visit(tmp_path, FLAT, LIVED)
    after = visit(tmp_path, FLAT.replace("kitchen", "galley"))
    assert after.about("kitchen") == set()
    assert {"(in_room stove_1 galley)", "(switched_on stove_1)", "(agent_at galley)"} < after.facts
    assert "(in_room resident_1 hall)" in after.facts
    assert after.fallbacks == [MERGED + "renamed kitchen to galley"]


def test_the_robot_is_not_left_in_a_room_that_is_gone(tmp_path):
    with_attic = edited(FLAT, ("passages:", "  attic:\npassages:"))
    visit(tmp_path, with_attic, seen(5, "(agent_at attic)", covers=("agent_at",)))
    after = visit(tmp_path, FLAT)
    assert {text for text in after.facts if "agent_at" in text} == {"(agent_at hall)"}


def test_the_robots_own_state_and_a_state_that_was_seen_outrank_the_file(tmp_path):
    lit = FLAT + "  switched_on: [stove_1]\n"
    before = visit(
        tmp_path, lit, LIVED, HOLDS_BOOK, seen(7, "(agent_at hall)", covers=("agent_at",))
    )
    start = "{room: hall}", "{room: kitchen, battery: 0.9}"
    after = visit(
        tmp_path, edited(FLAT, start, ("{on_top: [book_1]}", ""), ("towel_1", "towel_1, book_1"))
    )
    assert (after.facts, after.scene.quantities) == (before.facts, before.scene.quantities)
    assert after.fallbacks == [MERGED + "kept as observed (agent_at hall), (switched_on stove_1)"]


def test_removing_the_thing_in_the_hand_empties_the_hand(tmp_path):
    visit(tmp_path, FLAT, HOLDS_BOOK)
    after = visit(tmp_path, edited(FLAT, ("{on_top: [book_1]}", "")))
    assert (after.about("book_1"), "(hand_empty)" in after.facts) == (set(), True)


def test_a_thing_that_was_seen_first_can_be_written_into_the_file(tmp_path):
    before = visit(tmp_path, FLAT, LIVED)
    after = visit(tmp_path, edited(FLAT, ("    plant_1:\n", "    plant_1:\n    heater_2:\n")))
    assert (after.facts, after.fallbacks) == (before.facts, [])


def test_a_file_that_is_renamed_keeps_its_belief(tmp_path):
    before, after = visit(tmp_path, FLAT, LIVED), visit(tmp_path, WITH_RUG, file="flat.yaml")
    assert difference(before, after) == ({"(in_room rug_1 hall)"}, set())


def test_a_home_that_doubles_in_size_keeps_its_belief(tmp_path):
    room = "  store:\n" + "".join(f"    shelf_{n}:\n" for n in range(15))
    before = visit(tmp_path, FLAT, LIVED)
    after = visit(tmp_path, edited(FLAT, ("passages:\n", room + "passages:\n")))
    assert before.facts < after.facts
    assert after.fallbacks[0].endswith(" and 8 more")


def test_with_room_sight_an_edit_keeps_what_was_seen(tmp_path):
    before = visit(tmp_path, FLAT, LIVED, sight="room")
    after = visit(tmp_path, edited(FLAT, ("plant_1:", "plant_1:\n    cupboard_1:")), sight="room")
    assert before.facts < after.facts
    assert set(map(str, after.scene.assumed)) == {"(closed cupboard_1)", "(closed fridge_1)"}


def generated(seed):
    return json.dumps(generate_home(94, seed, KNOWLEDGE), indent=1)


@pytest.mark.parametrize("file", ["home.yaml", "other.yaml"])
@pytest.mark.parametrize(
    ("first", "second"), [(FLAT, THIRSTY), (generated(0), generated(1))], ids=["small", "generated"]
)
def test_another_home_starts_from_its_file_and_the_first_keeps_its_belief(
    tmp_path, file, first, second
):
    before = visit(tmp_path, first, seen(5, "(dirty resident_1)"))
    other = visit(tmp_path, second, file=file)
    assert other.facts == set(map(str, home(second).state.facts))
    assert "has no belief of this home, which starts from its file" in other.fallbacks[0]
    back = visit(tmp_path, first)
    assert (back.facts, back.fallbacks) == (before.facts, [])


@pytest.fixture
def released(tmp_path):
    """A state folder of version 0.1.0, which saved no home with the belief."""
    (folder := tmp_path / "released").mkdir()
    shutil.copy(SAMPLES / "stored/flat/belief.sqlite", folder)
    return folder


@pytest.mark.parametrize(
    "text",
    [
        FLAT,
        WITH_RUG,
        edited(FLAT, ("    plant_1:\n", ""), ("    stove_1:\n", "    stove_1:\n    plant_1:\n")),
        edited(FLAT, ("knife_1, ", ""), ("seconds: 10", "seconds: 30")),
    ],
    ids=["unedited", "added", "moved", "removed"],
)
def test_a_belief_that_was_saved_without_its_home_opens_whole(tmp_path, released, text):
    visit(tmp_path, FLAT, LIVED)
    expected, opened = visit(tmp_path, text), visit(released, text)
    assert (opened.facts, opened.scene.quantities) == (expected.facts, expected.scene.quantities)
    assert {"(flammable towel_1)", "(heat_source heater_2)", "(switched_on stove_1)"} < opened.facts
    assert visit(released, text).fallbacks == []


def test_such_a_belief_is_not_mixed_with_another_home(released):
    assert visit(released, THIRSTY).facts == set(map(str, home(THIRSTY).state.facts))
    assert "(in_receptacle milk_1 fridge_1)" in visit(released, FLAT).facts
