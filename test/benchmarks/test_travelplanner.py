"""The TravelPlanner benchmark's reader, planners and scorer, on a small invented database."""

import copy
import csv
import gzip
import json
from dataclasses import replace
from datetime import date

import pytest

from ros_value_planner.errors import InputError
from ros_value_planner.language.interface import Completion, Ranking
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.travelplanner import benchmark, items
from ros_value_planner_benchmarks.travelplanner.offers import Offers
from ros_value_planner_benchmarks.travelplanner.query_facts import UnreadableQueryError
from ros_value_planner_benchmarks.travelplanner.reading import read_trip
from ros_value_planner_benchmarks.travelplanner.sandbox import Sandbox
from ros_value_planner_benchmarks.travelplanner.scorer import broken_rules

STATES = {"Ash": "North", "Elm": "South", "Oak": "South"}
TRIP = "Plan 3 days for two from Ash to Elm, from May 1st to 3rd, 2030, with a budget of $400."
QUERY = f"{TRIP} We need entire rooms that allow pets, and like French food."
LABEL = """{origin: Ash, destination: Elm, start: 2030-05-01, days: 3, cities: 1, people: 2,
    budget: 400, house_rule: pets, room: entire, cuisines: [French]}"""


def table(columns, *rows):
    return [dict(zip(columns.split(","), row, strict=True)) for row in rows]


LODGINGS = table(
    "NAME,price,room type,house_rules,minimum nights,maximum occupancy,review rate number,city",
    ("Palace", 500, "Entire home/apt", "No smoking", 1, 2, 5, "Elm"),
    ("Hut", 50, "Entire home/apt", "No smoking", 2, 1, 2, "Elm"),
    ("Tidy", 10, "Entire home/apt", "No pets", 1, 2, 5, "Elm"),
    ("Bunk", 10, "Shared room", "No smoking", 1, 2, 5, "Elm"),
    ("Lease", 10, "Entire home/apt", "No smoking", 3, 2, 5, "Elm"),
)
RESTAURANTS = table(
    "Name,Average Cost,Cuisines,Aggregate Rating,City",
    ("Bistro", 30, "Tea, French", 2, "Elm"),
    *((name, 10, "Tea", 4, "Elm") for name in ("Cafe", "Deli", "Grill", "Chain")),
    ("Chain", 1, "Pizza", 5, "Elm"),
    ("Afar", 1, "Tea", 5, "Oak"),
)
SIGHTS = table("Name,City", ("Zoo", "Elm"), ("Park", "Elm"))
ROADS = table(
    "origin,destination,duration,distance",
    ("Ash", "Elm", "2 hours", "200 km"),
    ("Elm", "Ash", "2 hours", "200 km"),
)
REFERENCE = {
    "Attractions in Elm": SIGHTS,
    "Restaurants in Elm": RESTAURANTS[:-1],
    "Accommodations in Elm": LODGINGS,
    "Flight from Ash to Elm on 2030-05-01": table(
        "Flight Number,Price,ActualElapsedTime", ("F1", 20, "0 hours 30 minutes")
    ),
    "Flight from Elm to Ash on 2030-05-03": "There is no flight.",
    "Self-driving from Ash to Elm": "duration: 2 hours, distance: 200 km, cost: 10",
    "Self-driving from Elm to Ash": "duration: 2 hours, distance: 200 km, cost: 10",
}
BLANK = dict.fromkeys(
    ("transportation", "breakfast", "attraction", "lunch", "dinner", "accommodation"), "-"
)
OUT, BACK, HUT = "from Ash to Elm", "from Elm to Ash", {"accommodation": "Hut, Elm"}
MEALS = {"breakfast": "Cafe, Elm", "lunch": "Deli, Elm", "dinner": "Bistro, Elm(South)"}
# It costs 20 for the car, 200 for two rooms and 100 for meals.
PLAN = [
    BLANK | HUT | {"current_city": OUT, "transportation": f"Self-driving, {OUT}"},
    BLANK | HUT | MEALS | {"current_city": "Elm", "attraction": "Zoo, Elm;"},
    BLANK | {"current_city": BACK, "transportation": f"Self-driving, {BACK}"},
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (database := tmp_path / "travelplanner" / "database").mkdir(parents=True)
    names = "clean_accommodations_2022", "clean_restaurant_2022", "attractions", "distance"
    for name, rows in zip(names, (LODGINGS, RESTAURANTS, SIGHTS, ROADS), strict=True):
        with gzip.open(database / f"{name}.csv.gz", "wt", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    (database / "citySet_with_states.txt").write_text("\n".join(map("\t".join, STATES.items())))
    item = {"id": "a", "query": QUERY, "reference_information": REFERENCE, "annotated_plan": PLAN}
    (database.parent / "train.jsonl").write_text(json.dumps(item))
    monkeypatch.setattr(items, "LABELS", tmp_path / "labels.yaml")
    items.LABELS.write_text(f"items:\n  a: {LABEL}")
    return database.parent


def broken(folder, plan, **label):
    (item,) = items.read_items(folder)
    item = replace(item, label=item.label.model_copy(update=label))
    return broken_rules(plan, item, Sandbox(folder))


def run_on(data):
    args = BenchmarkArgs(data, data / "rows.jsonl", full=False, model="none", note=print)
    return benchmark.run(args)


class PicksLast:
    def choose(self, question, opening, options):
        return Ranking(tuple(range(len(options))), 0)

    def write(self, question, schema, max_tokens):
        return Completion(
            json.dumps({k: v["enum"][-1] for k, v in schema["properties"].items()}), 0
        )


@pytest.mark.parametrize(
    ("rule", "days", "field", "text"),
    [
        ("repeated restaurant", [0], "dinner", "Cafe, Elm(South)"),
        ("repeated attraction", [2], "attraction", "Park, Elm;Zoo, Elm"),
        ("minimum nights", [0, 1], "accommodation", "Lease, Elm"),
        ("mixed transport", [0], "transportation", f"Flight Number: F1, {OUT}"),
        ("current city", [1], "lunch", "Afar, Oak"),
        ("current city", [2], "transportation", f"Self-driving, {OUT}"),
        ("listed", [1], "lunch", "Nowhere, Elm"),
        ("listed", [1], "lunch", "Chain, Elm"),
        ("listed", [1], "attraction", "Moon, Elm;"),
        ("listed", [0, 1], "accommodation", "Tent, Elm"),
        ("complete", [1], "lunch", "-"),
        ("complete", [1], "attraction", "-"),
        ("complete", [2], "transportation", "-"),
        ("complete", [0, 1], "accommodation", "-"),
        ("budget", [0, 1], "accommodation", "Palace, Elm"),
        ("house rule", [0, 1], "accommodation", "Tidy, Elm"),
        ("room type", [0, 1], "accommodation", "Bunk, Elm"),
        ("cuisine", [1], "dinner", "Grill, Elm"),
    ],
)
def test_the_scorer_names_the_rule_that_a_line_breaks(folder, rule, days, field, text):
    plan = copy.deepcopy(PLAN)
    for day in days:
        plan[day][field] = text
    assert broken(folder, plan) == [rule]


@pytest.mark.parametrize(
    ("label", "rules"),
    [
        ({"budget": 320}, []),
        ({"budget": 319}, ["budget"]),
        ({"destination": "Oak"}, ["route"]),
        ({"cities": 2}, ["complete"]),
        ({"without": "self-driving"}, ["transport"]),
        ({"days": 5}, ["delivered"]),
    ],
)
def test_the_scorer_holds_a_plan_to_its_label(folder, label, rules):
    assert broken(folder, PLAN, **label) == rules


def test_a_flight_is_listed_only_on_its_day(folder):
    plan = [PLAN[0] | {"transportation": f"Flight Number: F1, {OUT}"}, *PLAN[1:]]
    assert "listed" in broken(folder, plan, start=date(2030, 5, 2))


@pytest.mark.parametrize(
    ("words", "slot", "expected"),
    [
        ("We'd rather not fly, but can drive.", "banned_modes", {"flight"}),
        ("We won\u2019t be driving ourselves.", "banned_modes", {"self-driving"}),
        ("Non-shared rooms that allow pets.", "room_types", {"Entire home/apt", "Private room"}),
        ("Private rooms that are not shared.", "room_types", {"Private room"}),
        ("Rooms that do not restrict parties.", "house_rules", {"parties"}),
        ("Our party of 6 loves Indiana.", "house_rules", set()),
        ("Our party of 6 loves Indiana.", "cuisines", set()),
        ("Our party of 6 loves Indiana.", "people", 6),
    ],
)
def test_clear_cues_need_no_model(words, slot, expected):
    trip = read_trip(f"{TRIP} {words}", STATES, None)
    assert (getattr(trip, slot), trip.unclear) == (expected, ())


def test_an_unclear_cue_is_put_to_the_model():
    trip = read_trip(f"{TRIP} We have no pets.", STATES, PicksLast())
    assert (trip.house_rules, len(trip.unclear)) == (set(), 1)


@pytest.mark.parametrize("part", ["$400", "Ash", "May", "2030"])
def test_a_query_that_lacks_a_fact_is_refused(part):
    with pytest.raises(UnreadableQueryError):
        read_trip(TRIP.replace(part, ""), STATES, None)


def test_only_the_coordinator_keeps_the_shared_constraints(folder, tmp_path):
    report = run_on(tmp_path)
    assert report["figures"] == {
        "travelplanner_pass": 1,
        "travelplanner_pass_no_coordinator": 0,
        "annotated_pass": 1,
    }
    assert report["intervals"]["travelplanner_pass"] == (0.2065, 1)
    assert report["arms"]["no_coordinator"]["broken"] == {"mixed transport": 1, "budget": 1}


def test_one_joint_decision_can_pass(folder, monkeypatch):
    monkeypatch.setattr(benchmark, "shared_model", lambda _: PicksLast())
    row = benchmark.plan(
        benchmark.Episode("a", QUERY, Offers(REFERENCE), STATES, benchmark.JOINT, "last")
    )
    assert (row["rounds"], broken(folder, row["plan"], cuisines=())) == (0, [])


@pytest.mark.parametrize(
    ("query", "fault"),
    [(QUERY.replace("$400", "$319"), "over budget"), (QUERY.replace("Elm", "Oak"), "route")],
)
def test_a_trip_that_cannot_be_had_says_why(query, fault):
    query = query.replace("from Ash", "with no flights from Ash")
    row = benchmark.plan(
        benchmark.Episode("a", query, Offers(REFERENCE), STATES, benchmark.FOREST, "none")
    )
    assert fault in row["fault"]


@pytest.mark.parametrize("name", ["train.jsonl", "database/distance.csv.gz"])
@pytest.mark.parametrize("is_absent", [True, False])
def test_missing_or_damaged_data_is_named(folder, tmp_path, name, is_absent):
    (folder / name).write_text("{")
    if is_absent:
        (folder / name).unlink()
    with pytest.raises(InputError, match=name):
        run_on(tmp_path)
