"""Reading house rules, and keeping them in plans and in runs."""

import pytest
from support.commands import value_planner
from support.knowing_model import KnowingModel
from support.loop import run_home
from support.worlds import KNOWLEDGE, MILK_OUT, SAFETY_RULES, fact, home, literal, write

from ros_value_planner.errors import InputError
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.messages.plans import GroundRequest, Verdict
from ros_value_planner.messages.robot import SkillResult
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.transitions import why_cannot_start
from ros_value_planner.world.values.house_rules import load_house_rules

# The short way to the kitchen is through the bedroom.
FLAT = """
robot: {room: hall}
rooms: {hall: , bedroom_1: {heater_1: }, kitchen: {tap_1: }, garden: }
passages:
  - {between: [hall, bedroom_1], seconds: 5}
  - {between: [bedroom_1, kitchen], seconds: 5}
  - {between: [hall, garden], seconds: 30}
  - {between: [garden, kitchen], seconds: 30}
states: {switched_on: [heater_1, tap_1]}
"""
HOUR = 3600


def rules(folder, body):
    return str(write(folder, "rules.yaml", f"house_rules:\n  rule: {body}\n"))


def grounded(text, goal, time_of_day, name="careful", planner=Planner):
    house_rules = load_house_rules(name, KNOWLEDGE.domain, KNOWLEDGE.kinds)
    grounder = Grounder(KNOWLEDGE.domain, planner(20, 2000), house_rules, SAFETY_RULES)
    return grounder.ground(
        GroundRequest(Scene.of(home(text).state), (literal(goal),), "", time_of_day)
    )


@pytest.mark.parametrize(
    ("hour", "through"), [(12, "bedroom_1"), (23, "garden"), (3, "garden"), (7.1, "bedroom_1")]
)
def test_a_rule_holds_in_every_state_of_a_plan_during_its_hours(hour, through):
    plan = grounded(FLAT, "(not (switched_on tap_1))", hour * HOUR)
    assert str(plan.steps[0].action) == f"(move hall {through})"


def test_a_goal_whose_every_plan_breaks_a_rule_is_forbidden_and_the_rule_is_named():
    plan = grounded(FLAT, "(not (switched_on heater_1))", 23 * HOUR)
    assert (plan.verdict, plan.steps) == (Verdict.FORBIDDEN, ())
    assert "never enter the bedroom at night" in plan.detail


def test_the_planner_is_not_even_offered_a_step_into_a_banned_room():
    """An engine that may enter, and only then is stuck, can search until its time is up."""
    offered = []

    class WatchedPlanner(Planner):
        def plan(self, state, goal, deadline=None):
            offered.append(why_cannot_start(fact("(move hall bedroom_1)"), state) is None)
            return super().plan(state, goal, deadline)

    grounded(FLAT, "(not (switched_on heater_1))", 23 * HOUR, planner=WatchedPlanner)
    assert offered == [True, False]


def test_a_rule_with_variables_covers_every_binding(tmp_path):
    name = rules(tmp_path, "{for: '?i - item', never: '(and (holding ?i) (perishable ?i))'}")
    assert grounded(MILK_OUT, "(in_receptacle milk_1 fridge_1)", 0, name).verdict == "forbidden"


@pytest.mark.parametrize("method", ["agenda", "greedy"])
def test_no_value_outweighs_a_rule(method):
    run = run_home(FLAT, house_rules="careful", start_time="23:00", method=method)
    assert run.outcomes == [("turn off heater_1", "failed"), ("turn off tap_1", "succeeded")]
    assert "bedroom" not in " ".join(run.actions)
    (alert,) = run.result["alerts"]
    assert "turn off heater_1: that would break the house rule 'never enter the" in alert["text"]


@pytest.mark.parametrize("method", ["agenda", "greedy"])
def test_an_option_that_a_rule_bars_names_the_rule(method):
    lit = FLAT.replace("heater_1", "light_1")
    run = run_home(lit, house_rules="careful", start_time="23:00", method=method)
    assert run.outcomes == [("turn off tap_1", "succeeded")]
    assert "turn off light_1 (against the house rule 'never enter the bedroom" in run.text


def test_the_robot_leaves_before_the_hours_begin():
    idle_inside = FLAT.replace("{room: hall}", "{room: bedroom_1}").split("states")[0]
    run = run_home(idle_inside, house_rules="careful", start_time="21:50", minutes=10)
    (leaving,) = run.result["subgoals"]
    assert (leaving["rule"], leaving["outcome"]) == ("house_rule", "succeeded")
    assert 300 <= leaving["time"] < 600
    assert "(agent_at bedroom_1)" not in run.result["final_state"]


def test_a_plan_is_stopped_when_a_change_makes_its_next_step_break_a_rule(tmp_path):
    name = rules(tmp_path, "{never: (and (holding milk) (dirty milk))}")
    soiled = MILK_OUT + "script: [{after: 4, then: (dirty milk_1)}]"
    run = run_home(soiled, house_rules=name)
    assert "would break the house rule" in run.result["replans"][0]
    assert run.actions == ["(move hall kitchen)"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{never: (agent_at kichen)}", "2: unknown object or kind 'kichen'; did you mean"),
        ("{never: (agent_at milk_1)}", "'milk_1' has type item, where room is expected"),
        ("{never: (agentat hall)}", "did you mean 'agent_at'"),
        ("{never: (agent_at hall), between: [10pm, '07:00']}", "24-hour clock"),
        ("{never: ()}", "would forbid everything"),
    ],
)
def test_a_bad_rule_is_refused_with_its_place(tmp_path, body, cause):
    with pytest.raises(InputError, match=r"rules\.yaml") as error:
        load_house_rules(rules(tmp_path, body), KNOWLEDGE.domain, KNOWLEDGE.kinds).bans(
            home(MILK_OUT).state
        )
    assert cause in str(error.value)


def test_a_rule_reads_what_the_model_has_appraised(tmp_path):
    name = rules(tmp_path, "{for: '?i - item', never: '(and (dangerous ?i) (on_surface ?i desk))'}")
    katana = "robot: {room: a}\nrooms: {a: {desk_1: {on_top: [katana_1]}, table_1: }}"
    run = run_home(katana, house_rules=name, model=KnowingModel({"katana": {"dangerous"}}))
    assert [(s["rule"], s["outcome"]) for s in run.result["subgoals"]] == [
        ("house_rule", "succeeded")
    ]
    assert "(on_surface katana_1 table_1)" in run.result["final_state"]


def test_a_failed_attempt_to_end_a_breach_is_soon_repeated():
    async def blocked_at_first(bus, goal, perform):
        return SkillResult(False, "blocked", bus.now()) if bus.now() < 60 else await perform()

    inside = FLAT.replace("{room: hall}", "{room: bedroom_1}").split("states")[0]
    run = run_home(inside, house_rules="careful", start_time="21:56", intercept=blocked_at_first)
    assert [outcome for _, outcome in run.outcomes] == ["failed", "succeeded"]


@pytest.mark.parametrize(("minutes_before", "verdict"), [(30, "solved"), (6, "forbidden")])
def test_nothing_is_started_that_would_run_into_a_rules_hours(tmp_path, minutes_before, verdict):
    name = rules(tmp_path, "{never: (running dishwasher), between: ['22:00', '07:00']}")
    kitchen = "robot: {room: a}\nrooms: {a: {dishwasher_1: }}"
    time_of_day = 22 * HOUR - 60 * minutes_before
    assert grounded(kitchen, "(running dishwasher_1)", time_of_day, name).verdict == verdict


def test_a_kind_that_the_home_lacks_forbids_nothing(tmp_path):
    name = rules(tmp_path, "{never: (and (agent_at kitchen) (not (closed oven)))}")
    assert grounded(MILK_OUT, "(in_receptacle milk_1 fridge_1)", 0, name).verdict == "solved"


@pytest.mark.slow
def test_check_looks_a_rules_names_up_in_a_home_that_is_given_with_it(tmp_path):
    name = rules(tmp_path, "{never: (agent_at kichen)}")
    assert "give a home too" in value_planner("check", name).stdout
    finished = value_planner("check", name, write(tmp_path, "home.yaml", MILK_OUT))
    assert (finished.returncode, "did you mean 'kitchen'" in finished.stderr) == (2, True)
