from support.loop import run_home
from support.worlds import MILK_OUT, condition, fact, home, literal

from ros_value_planner.monitor.execution.plan_graph import PlanGraph
from ros_value_planner.world.plans import schedule, state_after

START = home(MILK_OUT).state
PLAN = [
    "(move hall kitchen)",
    "(pick milk_1 counter_1 kitchen)",
    "(open fridge_1 kitchen)",
    "(put_in milk_1 fridge_1 kitchen)",
    "(close fridge_1 kitchen)",
    "(move kitchen hall)",
]


def graph():
    goal = condition(
        "(and (in_receptacle milk_1 fridge_1) (closed fridge_1) (agent_at hall))", START
    )
    return PlanGraph(schedule([*map(fact, PLAN)], START), START, goal)


def changed(state, *texts):
    return state.with_literals(map(literal, texts))


def test_each_need_is_linked_to_the_last_step_that_supplies_it():
    links = {(link.condition, link.supplier, link.consumer) for link in graph().as_messages(START)}
    assert {
        ("(on_surface milk_1 counter_1)", 0, 2),
        ("(holding milk_1)", 2, 4),
        ("(not (closed fridge_1))", 3, 4),
        ("(closed fridge_1)", 5, 0),
    } <= links


def test_a_step_is_needed_for_what_holds_now_but_will_be_undone():
    assert graph().needed(START) == [0, 1, 2, 3, 4, 5]
    assert graph().needed(changed(START, "(not (closed fridge_1))")) == [0, 1, 3, 4, 5]
    put_away = changed(START, "(in_receptacle milk_1 fridge_1)", "(not (closed fridge_1))")
    assert graph().needed(put_away) == [0, 4, 5]


def test_only_a_link_that_is_still_needed_can_break():
    plan = graph()
    plan.done |= {0, 1, 2}
    now = state_after(plan.steps[:3], START)
    assert plan.broken_links(changed(now, "(dirty counter_1)", "(spilled table_1)")) == []
    (link,) = plan.broken_links(changed(now, "(closed fridge_1)"))[:1]
    assert link == (literal("(not (closed fridge_1))"), 2, 3)


def test_the_affected_part_ends_with_the_last_step_that_depends_on_it():
    plan = graph()
    assert (plan.first_unaffected([1]), plan.first_unaffected([0])) == (4, 6)
    assert literal("(in_receptacle milk_1 fridge_1)") in plan.conditions_before(4)


def test_a_run_skips_what_someone_has_done_and_ignores_what_does_not_matter():
    script = "script: [{after: 3, then: '(and (not (closed fridge_1)) (dirty table_1))'}]"
    run = run_home(MILK_OUT + script, minutes=1.5)
    assert (run.outcomes[0], run.recoveries) == (("put milk_1 in fridge_1", "succeeded"), [])
    assert "(open fridge_1 kitchen)" not in run.actions
    assert "(open fridge_1 kitchen) is no longer needed" in run.text
