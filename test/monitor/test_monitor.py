import pytest
from support.loop import run_home
from support.worlds import MILK_MOVES, MILK_OUT

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import wait_forever
from ros_value_planner.messages.robot import SkillResult

MILK_PUT_AWAY = [("put milk_1 in fridge_1", "succeeded")]


def once_at(name, misbehave):
    done = []

    async def intercept(bus, goal, perform):
        if goal.step.action.name == name and not done:
            done.append(goal)
            return await misbehave(bus)
        return await perform()

    return intercept


async def fail(bus):
    return SkillResult(False, "it slipped", bus.now())


async def pretend(bus):
    return SkillResult(True, "", bus.now())


async def hang(bus):
    await wait_forever()


def test_an_object_moved_during_a_step_is_fetched_from_its_new_place():
    run = run_home(MILK_MOVES)
    assert run.outcomes == MILK_PUT_AWAY
    assert "(on_surface milk_1 counter_1), which does not hold" in run.recoveries[0]["detail"]
    assert "(pick milk_1 table_1 hall)" in run.actions
    assert "(in_receptacle milk_1 fridge_1)" in run.result["final_state"]


def test_a_step_whose_precondition_is_gone_is_never_sent():
    run = run_home(MILK_MOVES.replace("(agent_at kitchen)", "(agent_at hall)"))
    assert run.outcomes == MILK_PUT_AWAY
    assert len(run.recoveries) == 1
    assert {entry["outcome"] for entry in run.result["actions"]} == {"succeeded"}


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (fail, "failed: it slipped"),
        (pretend, "reported success, but (holding milk_1) was not observed"),
        (hang, "did not finish within 66 s"),
    ],
)
def test_a_step_that_goes_wrong_is_tried_again(misbehave, cause):
    run = run_home(MILK_OUT, intercept=once_at("pick", misbehave))
    assert [r["detail"] for r in run.recoveries] == [f"(pick milk_1 counter_1 kitchen) {cause}"]
    assert run.outcomes == MILK_PUT_AWAY
    assert run.actions.count("(move hall kitchen)") == 1
    assert (len(run.messages["plan"]), run.result["replans"]) == (1, [])


def test_a_subgoal_that_keeps_failing_is_given_up_and_tried_again_only_later():
    async def always_fail(bus, goal, perform):
        return await fail(bus)

    run = run_home(MILK_OUT, intercept=always_fail, minutes=15)
    first, second = run.result["subgoals"]
    assert (first["outcome"], second["outcome"], len(run.actions)) == ("failed", "failed", 4 + 1)
    assert second["time"] - first["time"] >= 600
    assert run.result["value_gain"] == {n: -lost for n, lost in run.result["value_lost"].items()}


def test_the_end_of_the_run_cancels_the_skill_under_way():
    stopped = []

    async def slow(bus, goal, perform):
        try:
            await wait_forever()
        finally:
            stopped.append(bus.now())

    run = run_home(MILK_OUT, intercept=slow, minutes=2, skill_timeout_margin=1000)
    assert run.outcomes == [("put milk_1 in fridge_1", "cancelled")]
    assert run.result["actions"][0]["outcome"] == "cancelled"
    assert stopped == [pytest.approx(120, abs=1)]


def test_an_idle_robot_takes_up_new_work_at_once():
    spill = "script:\n  - {after: 200, then: (spilled table_1)}"
    run = run_home(MILK_OUT.replace("milk_1", "") + spill, minutes=6)
    assert run.outcomes == [("mop up the spill on table_1", "succeeded")]
    assert run.result["subgoals"][0]["time"] < 200 + 5 + 35 * 1.15 + 2


def test_the_monitors_ledger_agrees_with_the_simulators():
    run = run_home(MILK_MOVES)
    assert run.messages["value_ledger"][-1].gains == pytest.approx(
        run.result["value_gain"], abs=0.01
    )
    assert run.result["weighted_gain"] > 0


class Mute:
    """A node that takes requests and never answers."""

    def __init__(self, *served):
        self._served = served

    async def run(self, bus):
        for port in self._served:
            bus.serve(port, lambda request: wait_forever())
        await wait_forever()


@pytest.mark.parametrize(
    ("node", "served"),
    [
        ("value_reasoner", (ports.DELIBERATE, ports.ADJUST, ports.READ_REQUEST, ports.COORDINATE)),
        ("pddl_grounder", (ports.GROUND,)),
    ],
)
def test_a_silent_node_is_reported_and_the_run_still_ends(node, served):
    run = run_home(MILK_OUT, replacing={node: Mute(*served)})
    assert (run.result["finished"], run.actions) == (True, [])
    assert f"'{served[0].name}' did not answer" in run.result["fallbacks"][0]
