"""Reading the days of HOMER+, and scoring the routines on days that are written here."""

import pytest

from ros_value_planner.errors import InputError
from ros_value_planner.scene_graph.memory.object_locator import Sightings
from ros_value_planner_benchmarks.arguments import BenchmarkArgs
from ros_value_planner_benchmarks.household import homer_search
from ros_value_planner_benchmarks.household.homer_days import Furniture, parse_household
from ros_value_planner_benchmarks.household.homer_episode import TABLE, score
from ros_value_planner_benchmarks.household.homer_figures import routine_figures, summary
from ros_value_planner_benchmarks.household.homer_scenes import Scenes

DAY = """\
[OPEN] <fridge> (126) [1]
{taken}
<<Graph Changes>>
   (s)126fridge['CLOSED']->['OPEN']

[PUTBACK] <milk> (1001) <sofa> (250) [2]
{taken}
<<Graph Changes>>
   - milk INSIDE fridge
   + milk ON sofa

[PUTIN] <milk> (1001) <fridge> (126) [3]
{returned}
<<Graph Changes>>
   - milk ON sofa
   + milk INSIDE fridge
"""
USUAL = DAY.format(taken=485.0, returned=605.0)
FRIDGE = Furniture("fridge", "dining_room")
SOFA = Furniture("sofa", "home_office")


def test_each_things_place_is_rebuilt_from_the_changes():
    household = parse_household([USUAL], [USUAL])
    (day,) = household.test
    places = [day.places_at(minute, household.morning)["milk"] for minute in (480, 490, 610)]
    assert places == [FRIDGE, SOFA, FRIDGE]
    assert (day.next_moves(450, 30), day.next_moves(460, 300)) == ({}, {"milk": SOFA})


def test_a_wrong_first_look_costs_the_walk_and_the_door():
    scenes = Scenes(parse_household([USUAL], []))
    searches = homer_search.Searches(scenes, Sightings(None))
    costs = searches.costs("milk", SOFA, FRIDGE, {scenes.placing("milk", SOFA): 0.9})
    arms = homer_search.COUNTS, homer_search.LAST_SEEN_THEN_NETWORK, homer_search.NETWORK
    assert [costs[homer_search.SECONDS][arm] for arm in arms] == [12 + 16 + 24, 12 + 16 + 24, 12]
    assert [costs[homer_search.PLACES][arm] for arm in arms] == [2, 2, 1]


@pytest.mark.parametrize(
    ("test_day", "f1"), [(USUAL, 1.0), (DAY.format(taken=905.0, returned=1025.0), 0.0)]
)
def test_only_a_test_day_that_keeps_the_routine_is_predicted(test_day, f1):
    row = {"id": "written here"} | score(parse_household([USUAL] * 24, [test_day]), seed=0)
    report = summary([row])
    assert report["arms"]["F1 of moves"][TABLE] == f1
    assert report["figures"]["needs_that_came_true"] == f1


def test_missing_data_is_named(tmp_path):
    args = BenchmarkArgs(tmp_path, tmp_path / "rows", full=False, model="none", note=print)
    with pytest.raises(InputError, match=r"homer-plus/households_a_b\.tar\.xz.*cannot be read"):
        routine_figures(args)
