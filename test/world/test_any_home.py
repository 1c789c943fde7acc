"""A home file may give any name to its furniture, people and doors."""

import shutil

import pytest
from support.worlds import KNOWLEDGE, fact, home

from ros_value_planner.errors import InputError
from ros_value_planner.files import config_folder
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.knowledge import load_domain, load_knowledge


def flat(things, rest=""):
    return home(f"robot: {{room: den}}\nrooms:\n  den: {{{things}}}\n  yard:\n{rest}")


def about(loaded, name):
    """Return an object's type, and the predicates that hold of it alone."""
    state = loaded.state
    return state.universe.types[name], {f.name for f in state.facts if f.arguments == (name,)}


@pytest.mark.parametrize(
    ("contents", "rest", "type_", "traits"),
    [
        ("", "", "fixture", set()),
        ("{on_top: [cup_1]}", "", "fixture", set()),
        ("{inside: [cup_1]}", "", "fixture", {"receptacle"}),
        ("", "states: {closed: [it]}", "fixture", {"closed", "openable"}),
        ("", "states: {switched_on: [it]}", "fixture", {"switched_on", "switchable"}),
        ("", "states: {chilled: [it]}", "item", {"chilled"}),
        ("", "needs: {it: {hunger: 0.9}}", "resident", set()),
        ("", "passages: [{between: [den, yard], door: it}]", "door", {"openable"}),
    ],
)
def test_an_unknown_thing_is_what_the_file_shows(contents, rest, type_, traits):
    assert about(flat(f"it: {contents}", rest), "it") == (type_, traits | {"unfamiliar"})


def test_a_person_has_the_usual_needs_beside_those_that_are_given():
    state = flat("sofa_1: {on_top: [José]}", "needs: {José: {hunger: 0.9}}").state
    assert fact("(in_room josé den)") in state.facts
    assert [state.value(fact(f"({need} josé)")) for need in ("hunger", "thirst")] == [0.9, 0.3]


def test_the_state_of_an_unknown_item_gives_it_no_affordance():
    loaded = flat("table_1: {on_top: [it]}", "states: {cooked: [it]}")
    assert about(loaded, "it") == ("item", {"cooked", "unfamiliar"})


@pytest.mark.parametrize(
    ("things", "expected", "note"),
    [
        ("toy_1: , floor_1: ", "on_surface toy_1 floor_1", "taken to be on the floor: toy_1"),
        ("toy_1: ", "in_room toy_1 den", "the robot cannot pick them up: toy_1"),
        ("door_1: ", "in_room door_1 den, openable door_1", "taken as fixtures: door_1"),
        ("bowl_1: {inside: [egg_1]}", "in_receptacle egg_1 bowl_1", "taken as fixtures: bowl_1"),
        ("desk_1: {on_top: [lamp_1]}", "in_room lamp_1 den, light lamp_1", "in the room: lamp_1"),
        ("shelf_1: {inside: [cup_1]}", "on_surface cup_1 shelf_1", "to be on top: shelf_1"),
    ],
)
def test_a_known_kind_in_an_odd_place_loads_with_a_note(things, expected, note):
    loaded = flat(things)
    assert set(map(fact, expected.split(","))) <= loaded.state.facts
    assert loaded.notes[-1].endswith(note)


def test_the_door_of_a_passage_holds_nothing():
    with pytest.raises(InputError, match="'gate' is a passage's door"):
        flat("gate: {on_top: [hat_1]}", "passages: [{between: [den, yard], door: gate}]")


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("belongs: {toy_1: pouf_1}", "belongs_on toy_1 pouf_1, surface pouf_1"),
        (
            "belongs: {toy_1: pouf_1}\nstates: {closed: [pouf_1]}",
            "belongs_in toy_1 pouf_1, receptacle pouf_1",
        ),
        (
            "kinds: [{names: [toy], type: item, belongs: [pouf]}]",
            "belongs_on toy_1 pouf_1, surface pouf_1",
        ),
    ],
)
def test_a_thing_may_belong_at_unknown_furniture(rest, expected):
    state = flat("pouf_1: , floor_1: {on_top: [toy_1]}", rest).state
    assert set(map(fact, expected.split(","))) <= state.facts


def test_the_note_on_many_unknown_kinds_is_short_and_starts_with_likely_typing_mistakes():
    others = ", ".join(f"thing{number}x: " for number in range(148))
    note = flat(f"{others}, firdge_1: , tv-stand: ").notes[-1]
    assert "what it is: firdge (not fridge?), tv-stand (not tv_stand?), thing0x," in note
    assert note.endswith("thing7x and 140 more")


def test_only_things_of_an_undefined_kind_are_unfamiliar():
    own = "kinds: [{names: [pouf], type: fixture}]"
    loaded = flat("pouf_1: {on_top: [cup_1, kitten_1]}, crate_1: ", own)
    marked = {f.arguments[0] for f in loaded.state.facts if f.name == "unfamiliar"}
    assert marked == {"kitten_1", "crate_1"}
    assert about(loaded, "kitten_1") == ("item", {"living", "unfamiliar"})


def test_a_users_own_files_need_not_declare_the_mark(tmp_path):
    for name in ("domain.pddl", "kinds.yaml"):
        shutil.copy(config_folder() / name, tmp_path)
    (tmp_path / "traits.yaml").write_text("traits: {}")
    (tmp_path / "home.yaml").write_text("robot: {room: den}\nrooms: {den: {pouf_1: }}")
    loaded = load_home(str(tmp_path / "home.yaml"), load_knowledge(tmp_path))
    assert fact("(unfamiliar pouf_1)") in loaded.state.facts


def test_the_domain_of_a_pddl_problem_has_no_mark():
    assert KNOWLEDGE.vocabulary.unfamiliar not in load_domain(None, None).predicates
