"""Guesses about unfamiliar objects, and corrections of their types, through update_belief."""

import pytest
from support.beliefs import seen, visit
from support.worlds import KNOWLEDGE, fact

from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.guesses import GUESS_SOURCE, guessed_facts
from ros_value_planner.messages.latest_scene import FEW_FACTS
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.tools.bags.writer import BagWriter, topic_metadata
from ros_value_planner.tools.replay.feeds import ObservationFeed
from ros_value_planner.world.facts import SceneObject

FLAT = """\
robot: {room: den}
rooms:
  den:
    floor_1: {on_top: [ottoman]}
    alice:
    teddy:
    crate: {inside: [gizmo]}
    stove_1: {on_top: [wok]}
    bed_1: {on_top: [toddler]}
  hall:
    rug_1:
    table_1: {on_top: [cup_1]}
    vase:
passages: [{between: [den, hall]}]
"""
# In a large home, most revisions are published and saved as changes.
LARGE_FLAT = FLAT.replace("    vase:\n", "".join(f"    vase_{n}:\n" for n in range(FEW_FACTS)))


def said(*texts, source="a person", stamp=0, quantities=None, **types):
    objects = tuple(SceneObject(name, type_, "") for name, type_ in types.items())
    return seen(stamp, *texts, objects=objects, source=source, quantities=quantities or {})


def guess(*texts, **types):
    return said(*texts, source=GUESS_SOURCE, **types)


def type_of(user, name):
    return next(thing.type for thing in user.scene.objects if thing.name == name)


def guessed(user):
    return set(map(str, guessed_facts(user.scene)))


def accepted(user):
    return [receipt.accepted for receipt in user.receipts]


def test_a_fixture_becomes_a_resident_with_the_usual_needs_and_can_change_back(tmp_path):
    user = visit(tmp_path, FLAT, guess("(surface alice)"), guess(alice="resident"))
    assert type_of(user, "alice") == "resident"
    assert user.about("alice") == {"(in_room alice den)", "(unfamiliar alice)"}
    assert user.scene.quantities[fact("(thirst alice)")] == 0.3
    user = visit(tmp_path, FLAT, guess(alice="fixture"))
    assert type_of(user, "alice") == "fixture"
    assert fact("(thirst alice)") not in user.scene.quantities


def test_a_place_is_converted_with_the_type(tmp_path):
    user = visit(
        tmp_path, FLAT, guess("(surface ottoman)", ottoman="fixture", teddy="item", vase="item")
    )
    assert user.about("ottoman") == {
        "(in_room ottoman den)",
        "(surface ottoman)",
        "(unfamiliar ottoman)",
    }
    assert user.about("teddy") == {"(on_surface teddy floor_1)", "(unfamiliar teddy)"}
    assert user.about("vase") == {"(in_room vase hall)", "(unfamiliar vase)"}
    assert guessed(user) == {"(surface ottoman)"}


def test_a_new_item_lies_on_a_floor_that_is_guessed_with_it(tmp_path):
    flat = FLAT.replace("rug_1", "parquet")
    user = visit(tmp_path, flat, guess("(floor parquet)", vase="item"))
    assert "(on_surface vase parquet)" in user.facts


@pytest.mark.parametrize(
    ("request_", "detail"),
    [
        (guess(crate="item"), "'crate' cannot have type item: (in_receptacle gizmo crate) would"),
        (guess(cup_1="fixture"), "'cup_1' cannot have type fixture: its kind is known"),
        (guess(alice="door"), "a door is part of the floor plan"),
        (guess(gizmo="resident"), "a safety rule may need (in_receptacle gizmo crate)"),
        (guess(wok="fixture"), "a safety rule may need (on_surface wok stove_1)"),
        (guess(toddler="resident"), "a safety rule may need (on_surface toddler bed_1)"),
        (guess(alice="person"), "alice: unknown type 'person'"),
        (guess(bob="resident"), "unknown object 'bob'"),
        (guess("(not (receptacle crate))"), "the home has said otherwise"),
        (guess("(not (living toddler))"), "the home has said otherwise"),
        (guess("(sharp cup_1)"), "the kind of 'cup_1' is known"),
        (guess("(dangerous alice)"), "'alice' has type fixture, where item is expected"),
        (guess("(surfase alice)"), "unknown predicate 'surfase'"),
        (guess("(closed crate)"), "(closed crate) cannot be guessed"),
        (guess("(in_room alice hall)"), "(in_room alice hall) cannot be guessed"),
        (guess("(not (unfamiliar alice))"), "(unfamiliar alice) cannot be guessed"),
        (seen(0, covers=("surface",), source=GUESS_SOURCE), "only objects and literals"),
        (said(crate="item"), "(in_receptacle gizmo crate) would be lost"),
        (said(cup_1="fixture"), "'cup_1' has type item, not fixture"),
        (said(alice="person"), "alice: unknown type 'person'"),
        (said("(hob alice)", alice="resident"), "'alice' has type resident"),
    ],
)
def test_what_is_impossible_is_refused_and_changes_nothing(tmp_path, request_, detail):
    before = visit(tmp_path, FLAT).scene
    user = visit(tmp_path, FLAT, request_, said())
    assert accepted(user) == [False, True]
    assert detail in user.receipts[0].detail
    assert (user.scene.objects, user.scene.facts) == (before.objects, before.facts)


def test_a_caution_is_kept_although_the_type_beside_it_is_left_out(tmp_path):
    user = visit(tmp_path, FLAT, guess("(living gizmo)", gizmo="resident"))
    assert accepted(user) == [True]
    assert "'gizmo' cannot have type resident" in user.receipts[0].detail
    assert guessed(user) == {"(living gizmo)"}


@pytest.mark.parametrize("flat", [FLAT, LARGE_FLAT], ids=["small", "large"])
def test_a_guess_retracts_only_its_own_facts_also_after_a_restart(tmp_path, flat):
    first = guess("(receptacle crate)", "(wipeable crate)", "(surface crate)", "(chills crate)")
    visit(tmp_path, flat, first, said("(surface crate)"), said("(not (chills crate))"), first)
    retraction = guess(
        "(not (receptacle crate))", "(not (wipeable crate))", "(not (surface crate))"
    )
    user = visit(tmp_path, flat, retraction, guess("(chills crate)"))
    assert accepted(user) == [True, False]
    assert user.receipts[1].detail == "(chills crate): a person has said otherwise"
    traits = {f.name for f in user.scene.facts if f.arguments == ("crate",)}
    assert traits == {"receptacle", "surface", "unfamiliar"}
    assert guessed(visit(tmp_path, flat, guess("(wipeable crate)"))) == {"(wipeable crate)"}


def test_a_repeated_guess_makes_no_new_revision(tmp_path):
    same = guess("(living alice)", "(not (sharp alice))", alice="resident")
    first, second = visit(tmp_path, FLAT, same, same).receipts
    assert first == second


def test_a_stated_type_is_never_guessed_away(tmp_path):
    new = said("(on_surface pouf floor_1)", "(on_surface stool floor_1)", pouf="item", stool="")
    visit(tmp_path, FLAT, guess(alice="item"), said(alice="resident"), new)
    user = visit(tmp_path, FLAT, guess(alice="item", pouf="fixture", stool="fixture"))
    types = [type_of(user, name) for name in ("alice", "pouf", "stool")]
    assert types == ["resident", "item", "fixture"]


def test_a_resident_from_the_file_stays_one_before_the_robot_has_seen_a_need(tmp_path):
    flat = FLAT + "needs: {alice: {thirst: 0.9}}"
    user = visit(tmp_path, flat, guess(alice="fixture"), sight="room")
    assert accepted(user) == [False]


def test_an_outdated_observation_changes_no_type(tmp_path):
    user = visit(
        tmp_path, FLAT, 100, said(alice="resident", stamp=90), said(alice="item", stamp=80)
    )
    assert type_of(user, "alice") == "resident"


def test_a_guess_makes_no_observation_outdated(tmp_path):
    user = visit(
        tmp_path, FLAT, 100, guess("(surface crate)"), said("(not (surface crate))", stamp=90)
    )
    assert "(surface crate)" not in user.facts


def test_guesses_survive_a_detector_that_goes_on_as_before(tmp_path):
    moved = said("(not (on_surface ottoman floor_1))", "(on_surface ottoman rug_1)", ottoman="")
    guesses = guess("(surface ottoman)", ottoman="fixture", teddy="item")
    user = visit(tmp_path, FLAT, guesses, moved, said("(in_room teddy den)"))
    assert accepted(user) == [True, True, True]
    assert user.about("ottoman") == {
        "(in_room ottoman hall)",
        "(surface ottoman)",
        "(unfamiliar ottoman)",
    }
    assert user.about("teddy") == {"(on_surface teddy floor_1)", "(unfamiliar teddy)"}


@pytest.mark.parametrize("place", ["(in_receptacle ottoman crate)", "(holding ottoman)"])
def test_a_sensor_that_contradicts_a_guessed_type_wins(tmp_path, place):
    guesses = guess("(surface ottoman)", ottoman="fixture")
    user = visit(tmp_path, FLAT, guesses, said(place), guesses)
    assert accepted(user) == [True, True, False]
    assert user.about("ottoman") == {place, "(unfamiliar ottoman)"}


def test_a_sensed_need_shows_a_resident(tmp_path):
    user = visit(tmp_path, FLAT, said(quantities={fact("(thirst alice)"): 0.9}))
    levels = [user.scene.quantities[fact(f"({need} alice)")] for need in ("thirst", "hunger")]
    assert (type_of(user, "alice"), levels) == ("resident", [0.9, 0.3])


def test_another_kind_replaces_the_guesses(tmp_path):
    renamed = seen(0, objects=(SceneObject("teddy", "", "rug"),))
    user = visit(tmp_path, FLAT, guess("(surface teddy)"), renamed)
    assert user.about("teddy") == {"(in_room teddy den)"}


GUESSES = guess("(surface ottoman)", "(wipeable crate)", alice="resident", ottoman="fixture")


@pytest.mark.parametrize("flat", [FLAT, FLAT.replace("[cup_1]", "[cup_1, cup_2]")])
def test_guesses_survive_a_restart_and_an_unrelated_edit(tmp_path, flat):
    before = visit(tmp_path, FLAT, GUESSES)
    after = visit(tmp_path, flat)
    assert guessed(after) == {"(surface ottoman)", "(wipeable crate)"}
    for name in ("alice", "ottoman"):
        assert (type_of(after, name), after.about(name)) == (
            type_of(before, name),
            before.about(name),
        )
    assert after.scene.quantities == before.scene.quantities


def test_an_edit_that_contradicts_a_guessed_type_wins(tmp_path):
    visit(tmp_path, FLAT, GUESSES)
    flat = FLAT.replace("alice:", "alice: {on_top: [hat_1]}") + "states: {cooked: [ottoman]}"
    user = visit(tmp_path, flat)
    assert (type_of(user, "alice"), type_of(user, "ottoman")) == ("fixture", "item")
    assert fact("(thirst alice)") not in user.scene.quantities
    assert user.about("ottoman") == {
        "(on_surface ottoman floor_1)",
        "(cooked ottoman)",
        "(unfamiliar ottoman)",
    }


def test_a_kind_that_is_defined_later_replaces_the_guesses(tmp_path):
    visit(tmp_path, FLAT, GUESSES)
    user = visit(
        tmp_path, FLAT + "kinds: [{names: [alice, crate], type: fixture, is: [receptacle]}]"
    )
    assert type_of(user, "alice") == "fixture"
    assert guessed(user) == {"(surface ottoman)"}
    assert not user.facts & {"(wipeable crate)", "(unfamiliar crate)"}


def test_a_guess_that_the_file_confirms_is_no_longer_a_guess(tmp_path):
    visit(tmp_path, FLAT, GUESSES, guess("(openable crate)"))
    flat = FLAT + "states: {closed: [crate]}\nneeds: {alice: {thirst: 0.9}}"
    user = visit(tmp_path, flat, guess("(not (openable crate))", alice="fixture"))
    assert accepted(user) == [False]
    assert user.scene.quantities[fact("(thirst alice)")] == 0.9


def test_the_guesses_in_a_bag_are_replayed(tmp_path):
    start = visit(tmp_path, FLAT).scene
    live = visit(tmp_path, FLAT, GUESSES).scene
    writer = BagWriter(tmp_path / "bag", 1e9, 1e9)
    for time, (topic, message) in enumerate(
        [(ports.SCENE, start), (ports.BELIEF_UPDATES, GUESSES)]
    ):
        writer.write(
            topic_metadata(f"/{topic.name}", topic), time + 1, cdr.serialized(message), None
        )
    writer.close()

    async def play(bus, scenes):
        feed = ObservationFeed(PlannerTopics(Bag(tmp_path / "bag")), KNOWLEDGE.domain)
        async for _ in feed.play(bus, scenes):
            pass

    replayed = visit(tmp_path / "replay", None, play).scene
    assert (replayed.objects, replayed.facts) == (live.objects, live.facts)
