"""Which actions are waits, what starts one, and when it is running or due."""

from support.worlds import KNOWLEDGE, fact, home

from ros_value_planner.planning.search_cache import SearchCache
from ros_value_planner.world.facts import Literal, Step
from ros_value_planner.world.transitions import changes_of, successor
from ros_value_planner.world.waits import RunningWait, Waits, is_running, is_running_in_bits

IDLE = home("""
robot: {room: utility}
rooms: {utility: {washing_machine_1: {inside: [sock_1]}}}
states: {closed: [washing_machine_1], dirty: [sock_1]}
""").state
START = fact("start washing_machine_1 utility")
WAIT = fact("wait_for washing_machine_1")
STARTED = successor(IDLE, START)
ENDED = successor(STARTED, WAIT)
WAITS = Waits([*KNOWLEDGE.vocabulary.waits, "not_in_the_domain"], KNOWLEDGE.domain)


def test_only_the_named_actions_are_waits():
    assert WAITS.is_wait(WAIT)
    assert not WAITS.is_wait(START)
    assert not Waits((), KNOWLEDGE.domain).is_wait(WAIT)


def test_a_wait_is_started_by_the_only_fact_that_it_needs():
    assert WAITS.is_started_by(changes_of(START, IDLE).literals)
    assert not WAITS.is_started_by(changes_of(WAIT, STARTED).literals)
    # Chilling needs a closed fridge, but it needs more than that.
    assert not WAITS.is_started_by([Literal(fact("closed fridge_1"))])


def test_a_wait_runs_while_its_precondition_holds_in_facts_and_in_bits():
    cache = SearchCache(IDLE, KNOWLEDGE.vocabulary)
    (operator,) = (o for o in cache.operators(frozenset(WAIT.arguments)) if o.action == WAIT)
    for state, expected in ((IDLE, False), (STARTED, True), (ENDED, False)):
        assert is_running(WAIT, state) == expected
        assert is_running_in_bits(operator, cache.bits.mask(state.facts)) == expected


def test_the_running_wait_of_a_plan_is_found():
    steps = [Step(START, 0, 8), Step(WAIT, 8, 600)]
    assert WAITS.first_running(steps, IDLE) is None
    assert WAITS.first_running(steps, STARTED) == steps[1]


def test_a_running_wait_is_due_at_its_time_and_may_stop_before():
    wait = RunningWait(WAIT, due=600)
    assert (wait.seconds_left(100), wait.is_due(100), wait.is_due(600)) == (500, False, True)
    assert (wait.has_stopped(STARTED), wait.has_stopped(ENDED)) == (False, True)
