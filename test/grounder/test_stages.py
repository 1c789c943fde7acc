from support.worlds import LAMPS, condition, lamps_problem, task

from ros_value_planner.grounder.goal_decomposition import stages
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.world.plans import flaw_in


def test_a_goal_is_split_where_no_object_is_shared_and_gets_its_witnesses(tmp_path):
    state = task(tmp_path, LAMPS, lamps_problem("(lit c) (broken a)", "(and)")).state
    two = "(exists (?x ?y - lamp) (and (lit ?x) (lit ?y) (not (= ?x ?y))))"
    assert [[*map(str, part)] for part in stages(condition(two, state), state)] == [
        ["(lit c)"],
        ["(lit b)"],
    ]
    assert stages(condition("(or (lit a) (lit b))", state), state) == []


def test_patience_gives_a_valid_plan_that_is_no_dearer(five_rooms):
    some = "(exists (?f - fixture) (and (bin ?f) (in_receptacle can_1 ?f)))"
    goal = condition(f"(and {some} (in_receptacle milk_1 fridge_1))", five_rooms)
    hasty, patient = (Planner(30, 2000, patience=s).plan(five_rooms, goal) for s in (0, 4))
    assert flaw_in(patient.steps, five_rooms, goal) is None
    assert patient.objects_used < hasty.objects_used
    assert patient.steps[-1].end <= hasty.steps[-1].end
