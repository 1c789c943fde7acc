"""Reading home files, and generating homes."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from support.worlds import KNOWLEDGE, MILK_OUT, fact, home

from ros_value_planner.errors import InputError
from ros_value_planner.world.homes.generator import generate_home


def test_the_bundled_home_has_94_objects_in_five_rooms(five_rooms):
    assert len(five_rooms.universe.objects) == 94
    assert len(five_rooms.universe.members["room"]) == 5


def test_a_home_becomes_facts():
    state = home(MILK_OUT).state
    expected = """agent_at hall, hand_empty, in_room fridge_1 kitchen, on_surface milk_1 counter_1,
        belongs_in milk_1 fridge_1, perishable milk_1, closed fridge_1, adjoins kitchen hall"""
    assert {fact(text) for text in expected.split(",")} <= state.facts
    assert state.value(fact("(travel_time kitchen hall)")) == 10


def test_a_home_can_add_kinds_and_say_where_things_belong():
    extra = "kinds:\n  - {names: [théière], type: item, is: [dish]}\nbelongs: {théière_1: table_1}"
    state = home(MILK_OUT.replace("[milk_1]", "[Théière_1]") + extra).state
    assert {fact("(dish théière_1)"), fact("(belongs_on théière_1 table_1)")} <= state.facts


def test_rooms_out_of_reach_are_noted():
    text = MILK_OUT.replace("passages:", "  attic:\npassages:")
    assert home(text).notes == ("no passage leads the robot to: attic",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rooms:", "room:", "2: unknown key 'room'; did you mean 'rooms'?"),
        ("room: hall", "room: hal", "1: unknown object 'hal'; did you mean 'hall'?"),
        ("room: hall", "room: table_1", "1: (agent_at table_1): 'table_1' has type fixture"),
        ("room: hall", "room: hall, battery: 80", "1: robot.battery: input should be less than"),
        ("[milk_1]", "[milk_1, milk_1]", "7: 'milk_1' appears twice"),
        ("on_top", "ontop", "7: rooms.kitchen.counter_1: unknown key 'ontop'; did you mean"),
        ("table_1:", "Grandma Rose:", "5: rooms.hall.grandma rose: 'grandma rose' is not a name"),
        ("seconds: 10", "door: table_1", "10: 'table_1' appears twice"),
        ("states:", "needs: {fridge_1: {hunger: 1}}\nstates:", "11: (hunger fridge_1): 'fridge_1'"),
        ("states:", "belongs: {milk_1: charger_1}\nstates:", "11: nothing can be put on or in"),
        (
            "states:",
            "kinds: [{names: [ball], type: item, belongs: [tabel]}]\nstates:",
            "11: unknown kind 'tabel'; did you mean 'table'?",
        ),
        ("[hall, kitchen]", "[hall, kichen]", "10: unknown object 'kichen'; did you mean"),
        ("closed:", "close:", "12: unknown state 'close'; did you mean 'closed'?"),
        ("closed: [fridge_1]", "agent_at: [kitchen]", "12: unknown state 'agent_at'; expected"),
        (
            "states:",
            "  - {between: [kitchen, hall], seconds: 9}\nstates:",
            "11: kitchen and hall are",
        ),
        ("[fridge_1]", "[fridge_2]", "12: unknown object 'fridge_2'; did you mean 'fridge_1'?"),
        ("states:", "script:\n  - then: (dirt table_1)\nstates:", "12: unknown predicate 'dirt'"),
    ],
)
def test_a_broken_home_gives_the_line_and_the_cause(old, new, message):
    with pytest.raises(InputError) as caught:
        home(MILK_OUT.replace(old, new))
    assert str(caught.value).startswith(f"home.yaml:{message}")


@settings(max_examples=25)
@given(st.integers(8, 400), st.integers())
def test_a_generated_home_is_valid_connected_and_of_the_size_asked(objects, seed):
    generated = home(yaml.safe_dump(generate_home(objects, seed, KNOWLEDGE)))
    assert len(generated.state.universe.objects) == objects
    assert len(generated.state.universe.members["resident"]) == 1
    assert not generated.notes


def test_the_seed_decides_the_generated_home():
    first, again, other = (generate_home(94, seed, KNOWLEDGE) for seed in (1, 1, 2))
    assert first == again != other
