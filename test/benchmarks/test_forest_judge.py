"""The request benchmark's checker and exact solver."""

import pytest
import yaml
from support.worlds import KNOWLEDGE, fact

from ros_value_planner.world.homes.loading import load_home
from ros_value_planner_benchmarks.forest.checker import violations
from ros_value_planner_benchmarks.forest.exact import feasibility_search
from ros_value_planner_benchmarks.forest.exact.replay import Replay
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.solver import Feasibility, feasibility

HOME = load_home("five_rooms", KNOWLEDGE).state
GOALS = {
    "lamp": "(switched_on lamp_1)",
    "dark": "(not (switched_on lamp_1))",
    "tv": "(switched_on tv_1)",
    "table": "(not (dirty table_1))",
    "counter": "(not (dirty counter_1))",
    "stove": "(not (switched_on stove_1))",
    "cycle": "(running dishwasher_1)",
    "book": "(exists (?i - item) (and (pastime ?i) (served ?i resident_1)))",
    "towel": "(not (dirty towel_1))",
    "dishes": "(and (not (dirty plate_1)) (not (dirty bowl_1)) (not (dirty pan_1)))",
    "plants": "(and (not (dry plant_2)) (not (dry plant_3)))",
    "juice": "(served juice_1 resident_1)",
    "fridge": "(closed fridge_1)",
    "heater": "(not (switched_on heater_1))",
    "medicine": "(in_receptacle medicine_1 cabinet_1)",
    "clear": "(forall (?i - item) (not (on_surface ?i bed_1)))",
    "quenched": "(< (thirst resident_1) 0.1)",
}

TO_LOUNGE, TO_KITCHEN = "move hall living_room", "go_through door_1 hall kitchen"
LAMP, DARK = "switch_on lamp_1 living_room", "switch_off lamp_1 living_room"
TV, OUT = "switch_on tv_1 living_room", "move living_room hall"
TABLE, COUNTER = "wipe table_1 kitchen", "wipe counter_1 kitchen"
CYCLE = [TO_KITCHEN, "start dishwasher_1 kitchen", "go_through door_1 kitchen hall"]
BOOK = ["pick book_1 bookshelf_1 living_room", "hand_over book_1 resident_1 living_room"]
TO_BEDROOM = ["open_door door_2 hall bedroom", "go_through door_2 hall bedroom"]
HEATER = [*TO_BEDROOM, "switch_off heater_1 bedroom"]


def request(goals, constraints="", start="10:00", **fields):
    return Item.model_validate(
        {"id": "r", "home": "five_rooms", "start": start, "text": "", "expect": "do"}
        | {"goals": {name: GOALS[name] for name in goals.split()}, **fields}
        | {"constraints": yaml.load(f"[{constraints}]", yaml.BaseLoader)}
    )


def played(script):
    """A number in the script is a time to idle until."""
    replay = Replay(HOME)
    for entry in script:
        if isinstance(entry, str):
            assert replay.take(fact(entry)) is None
        else:
            replay.idle_until(entry)
    return replay


def broken(item, script):
    replay = played(script)
    found = violations(item, HOME, replay.truths, replay.steps, replay.time)
    return [text.partition(":")[0] for text in found]


@pytest.mark.parametrize(
    ("goals", "constraints", "good", "bad", "kind"),
    [
        ("lamp tv", "", [TO_LOUNGE, LAMP, TV], [TO_LOUNGE, LAMP], "goal"),
        ("lamp", "", [TO_LOUNGE, LAMP], [TO_LOUNGE, LAMP, DARK], "undone"),
        (
            "lamp",
            "{kind: deadline, until: 10:01}",
            [TO_LOUNGE, 52, LAMP, 90],
            [TO_LOUNGE, 53, LAMP],
            "deadline",
        ),
        (
            "book",
            "{kind: window, from: 10:01}",
            [TO_LOUNGE, 60, *BOOK],
            [TO_LOUNGE, *BOOK, 70],
            "window",
        ),
        (
            "lamp tv",
            "{kind: order, goals: [tv, lamp]}",
            [TO_LOUNGE, TV, LAMP],
            [TO_LOUNGE, LAMP, TV],
            "order",
        ),
        (
            "lamp dark",
            "{kind: order, goals: [lamp, dark]}",
            [TO_LOUNGE, LAMP, DARK],
            [TO_LOUNGE, LAMP],
            "goal",
        ),
        (
            "table",
            "{kind: budget, resource: money, amount: 0.004}",
            [TO_KITCHEN, TABLE, COUNTER],
            [TO_KITCHEN, COUNTER, TABLE],
            "budget",
        ),
        (
            "stove",
            "{kind: avoid, things: [stove_1, table_1]}",
            [TO_KITCHEN, "switch_off stove_1 kitchen", TABLE],
            [TO_KITCHEN, TABLE, "switch_off stove_1 kitchen"],
            "avoid",
        ),
        (
            "lamp",
            "{kind: avoid, things: [hall]}",
            [50, TO_LOUNGE, LAMP],
            [51, TO_LOUNGE, LAMP],
            "avoid",
        ),
        (
            "cycle",
            "{kind: avoid, things: [dishwasher_1], from: 10:11, until: 10:30}",
            CYCLE,
            [60, *CYCLE],
            "avoid",
        ),
        (
            "cycle",
            "{kind: quiet, things: [kitchen], from: 10:11, until: 10:30}",
            [*CYCLE, 700],
            [60, *CYCLE, 700],
            "quiet",
        ),
        (
            "lamp",
            "{kind: quiet, things: [living_room], from: 10:01, until: 10:02}",
            [TO_LOUNGE, LAMP, OUT, 90],
            [TO_LOUNGE, LAMP, TV, OUT, 90],
            "quiet",
        ),
    ],
)
def test_the_checker_tells_a_good_trace_from_a_bad_one(goals, constraints, good, bad, kind):
    item = request(goals, constraints)
    assert broken(item, good) == []
    assert broken(item, bad) == [kind]


def test_house_rules_hold_in_their_hours():
    assert broken(request("heater", house_rules="careful"), HEATER) == []
    assert broken(request("heater", start="23:00", house_rules="careful"), HEATER) == ["house rule"]


@pytest.mark.parametrize(
    ("start", "faults"), [("06:50", ["house rule"]), ("07:00", []), ("21:50", [])]
)
def test_the_night_of_the_house_rules_is_from_ten_to_seven(start, faults):
    assert broken(request("heater", start=start, house_rules="careful"), HEATER) == faults


def test_what_the_world_does_is_not_the_robots_doing():
    assert broken(request("cycle"), [*CYCLE, 700]) == []
    replay = played([TO_LOUNGE, 100, LAMP, 200])
    first, arrived, lit = replay.truths
    lamp = {fact("switched_on lamp_1")}
    truths = [first, arrived, (20, arrived[1] | lamp), (30, arrived[1]), lit, (150, lit[1] - lamp)]
    item = request("lamp", "{kind: window, from: 10:01}")
    assert violations(item, HOME, truths, replay.steps, 200) == []


def test_times_run_past_midnight_and_a_from_just_before_the_start_is_open():
    item = request("lamp", "{kind: window, from: 23:45, until: 00:10}", start="23:50")
    assert item.span_of(item.constraints[0]) == (0, 1200)
    assert item.seconds_spanned() == 1200
    assert yaml.safe_load(item.form())["constraints"] == [
        {"kind": "window", "from": "23:45", "until": "00:10"}
    ]


WATER = "{kind: budget, resource: water, amount: %s}"
BY = "{kind: deadline, until: %s}"


@pytest.mark.parametrize(
    ("goals", "constraints", "enough", "too_little"),
    [
        ("towel", BY, "10:12", "10:10"),
        ("dishes", WATER, "10", "9.9"),
        ("plants", WATER, "2", "1.9"),
        ("dishes", f"{BY % '10:08'}, {WATER}", "18", "17"),
        ("clear", "{kind: window, from: 10:10, until: %s}", "10:12", "10:10"),
        ("table counter", BY, "10:03", "10:01"),
        ("towel", "{kind: quiet, things: [bathroom], from: %s}", "10:13", "10:10"),
        ("table", f"{{kind: avoid, things: [kitchen], until: 10:05}}, {BY}", "10:06", "10:05"),
        ("towel dishes", f"{{kind: order, goals: [towel, dishes]}}, {BY}", "10:16", "10:12"),
        ("juice fridge", "{kind: %s}", "order, goals: [juice, fridge]", "order, goals: [fridge]"),
    ],
)
def test_the_solver_finds_where_a_request_stops_being_possible(
    goals, constraints, enough, too_little
):
    assert feasibility(request(goals, constraints % enough), HOME) is Feasibility.FEASIBLE
    assert feasibility(request(goals, constraints % too_little), HOME) is Feasibility.INFEASIBLE


def test_what_fits_only_at_the_domains_costs_is_borderline():
    # 12 + 45 seconds, or 67.55 at the slower pace.
    assert feasibility(request("table", BY % "10:01"), HOME) is Feasibility.BORDERLINE


def test_the_solver_keeps_the_house_rules():
    assert feasibility(request("medicine"), HOME) is Feasibility.FEASIBLE
    assert feasibility(request("medicine", house_rules="careful"), HOME) is Feasibility.INFEASIBLE


def test_a_subset_is_judged_alone():
    constraints = "{kind: deadline, goals: [towel], until: 10:05}, {kind: avoid, things: [tv_1]}"
    item = request("towel dishes table counter plants", constraints)
    assert feasibility(item, HOME, ["towel"], [0]) is Feasibility.INFEASIBLE
    assert feasibility(item, HOME, ["towel"], [1]) is Feasibility.FEASIBLE
    others = ["dishes", "table", "counter", "plants"]
    assert feasibility(item, HOME, others, [0]) is Feasibility.FEASIBLE


def test_no_verdict_is_given_without_a_witness_or_a_proof(monkeypatch):
    assert feasibility(request("quenched"), HOME) is Feasibility.UNKNOWN
    monkeypatch.setattr(feasibility_search, "faults_in", lambda *_: ["it fails when replayed"])
    assert feasibility(request("lamp"), HOME) is Feasibility.UNKNOWN
