"""Reading VirtualHome scene graphs."""

import json

import pytest
from support.worlds import KNOWLEDGE, fact, write

from ros_value_planner.errors import InputError
from ros_value_planner.world.homes.loading import load_home

NODES = [
    (1, "kitchen", "Rooms", "", ""),
    (2, "bedroom", "Rooms", "", ""),
    (3, "door", "Doors", "CAN_OPEN", "CLOSED"),
    (4, "freezer", "Appliances", "CAN_OPEN CONTAINERS", "CLOSED PLUGGED_IN"),
    (5, "table", "Furniture", "SURFACES", ""),
    (6, "tray", "Props", "GRABBABLE", ""),
    (7, "food_cheese", "Food", "GRABBABLE", ""),
    (8, "ceilinglamp", "Lamps", "", "ON"),
    (9, "wall", "Walls", "", "DIRTY"),
    (10, "floor", "Floor", "", "CLEAN"),
    (11, "floor", "Floor", "", "DIRTY"),
    (12, "character", "Characters", "", ""),
    (13, "novel", "Props", "GRABBABLE", ""),
    (14, "Odd) (thing", "Props", "", ""),
]
EDGES = [
    *((number, "INSIDE", 1) for number in (3, 4, 5, 8, 9, 10, 11, 13)),
    *((3, "BETWEEN", room) for room in (1, 2)),
    *(
        (6, "ON", 5),
        (7, "ON", 6),
        (6, "ON", 7),
        (12, "INSIDE", 2),
        (5, "CLOSE", 99),
        (5, "INSDE", 1),
    ),
]


@pytest.fixture
def graph():
    nodes = [
        {"id": i, "class_name": n, "category": c, "properties": p.split(), "states": s.split()}
        for i, n, c, p, s in NODES
    ]
    edges = [{"from_id": a, "relation_type": r, "to_id": b} for a, r, b in EDGES]
    return {"nodes": nodes, "edges": edges}


def load(folder, text):
    return load_home(str(write(folder, "graph.json", text)), KNOWLEDGE)


def test_a_graph_becomes_facts(tmp_path, graph):
    facts = load(tmp_path, json.dumps(graph)).state.facts
    expected = """agent_at bedroom_2, in_room character_12 bedroom_2, closed door_3, dirty floor_10,
        connects door_3 kitchen_1 bedroom_2, on_surface food_cheese_7 table_5, chills freezer_4,
        belongs_in food_cheese_7 freezer_4, switched_on ceilinglamp_8, in_room novel_13 kitchen_1"""
    assert {fact(text) for text in expected.split(",")} <= facts
    assert fact("(switchable ceilinglamp_8)") not in facts


def test_whatever_is_left_out_or_changed_is_noted(tmp_path, graph):
    assert set(load(tmp_path, json.dumps(graph)).notes) == {
        "left out: 1 wall",
        "left out, being in no room: 1 odd_thing",
        "left out, as edges to no node: 1 close",
        "left out, as edges of no known relation: 1 insde",
        "merged into one per room: 1 floor",
        "kept, but of no known kind: 1 tray",
        "fixed in place, as they rest on nothing: 1 novel",
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"edges"', '"edge"', "graph.json: unknown key 'edge'; did you mean 'edges'"),
        ('"states"', '"state"', "graph.json: nodes.0: unknown key 'state'; did you mean 'states'"),
        ('"nodes"', '"init_graph"', "graph.json: this is a task; save its 'init_graph'"),
        ('"id": 2,', '"id": 1,', "graph.json: nodes.1: the id 1 is used twice"),
        ('"id": 2,', '"id": "two",', "graph.json: nodes.1.id: input should be a valid integer"),
        ('"Rooms"', '"Halls"', "graph.json: no node has the category 'Rooms'"),
        ('"edges":', '\n"edges"', "graph.json:2: not valid JSON"),
    ],
)
def test_a_broken_graph_gives_the_place_and_the_cause(tmp_path, graph, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, json.dumps(graph).replace(old, new))
