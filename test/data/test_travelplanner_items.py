"""The TravelPlanner reader, scorer and planner, on the public items."""

import json

import pytest

from ros_value_planner_benchmarks.travelplanner import benchmark
from ros_value_planner_benchmarks.travelplanner.items import read_items, read_states
from ros_value_planner_benchmarks.travelplanner.offers import Offers
from ros_value_planner_benchmarks.travelplanner.reading import read_trip
from ros_value_planner_benchmarks.travelplanner.sandbox import Sandbox
from ros_value_planner_benchmarks.travelplanner.scorer import broken_rules


@pytest.fixture
def folder(request):
    return request.config.getoption("--data") / "travelplanner"


def test_every_validation_query_is_read_by_rule(folder):
    states = read_states(folder)
    for line in (folder / "validation_queries.jsonl").read_text().splitlines():
        trip = read_trip(json.loads(line)["query"], states, None)
        # Each of the set's trips has two nights in each city.
        assert (trip.last_day - trip.first_day).days == 2 * (trip.city_count or 1)
        assert not trip.unclear


def test_the_scorer_passes_the_annotated_plans(folder):
    sandbox = Sandbox(folder)
    broken = {i.id: broken_rules(i.annotated_plan, i, sandbox) for i in read_items(folder)}
    # That one eats at a chain that is listed twice in its city, at two prices.
    assert {name: rules for name, rules in broken.items() if rules} == {"train-1": ["listed"]}


def test_the_forest_plans_every_item(folder):
    sandbox = Sandbox(folder)
    for item in read_items(folder):
        offers = Offers(item.reference_information)
        episode = benchmark.Episode(
            item.id, item.query, offers, sandbox.states, benchmark.FOREST, "none"
        )
        assert not broken_rules(benchmark.plan(episode)["plan"], item, sandbox), item.id
