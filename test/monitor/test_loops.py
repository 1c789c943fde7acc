import pytest
from support.loop import run_home
from support.worlds import MILK_OUT, home, literal

from ros_value_planner.monitor.goals.loops import LoopDetector
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner_benchmarks.memory.loops import LOOPS, planted_run

STATE = home(MILK_OUT).state
SHUT, OPEN, PUT, SERVE = (
    Subgoal("rule", (literal(text),), text)
    for text in ("(closed a)", "(not (closed a))", "(in a b)", "(served a b)")
)


def objection_after(*history, then, state=None):
    """Each entry is a subgoal with its side effects, or literals that come about, or a rest."""
    loops, state, now = LoopDetector(2), state or STATE, 0.0
    for entry in history:
        now += entry if isinstance(entry, int) else 10
        if isinstance(entry, str):
            state = state.with_literals([literal(entry)])
        elif isinstance(entry, tuple):
            subgoal, *side = entry
            assert loops.loop_in_starting(subgoal, state, now) is None
            start, state = state, state.with_literals([*subgoal.goal, *map(literal, side)])
            loops.observe(state, now)
            loops.note_success(subgoal, start, state, lambda _: True, now)
        loops.observe(state, now)
    loop = loops.loop_in_starting(then, state, now)
    return loop and loop.cause


def test_what_is_soon_undone_twice_is_a_loop_but_not_what_lasts():
    lap = (SHUT,), "(not (closed a))"
    assert objection_after(*lap, then=SHUT) is None
    assert "soon undone" in objection_after(*lap, "(dirty x)", *lap, then=SHUT)
    slow = (SHUT,), 300, "(not (closed a))"
    assert objection_after(*slow, *slow, then=SHUT) is None


def test_undoing_its_own_work_is_a_loop_unless_that_serves_something():
    assert "the robot undid it" in objection_after((SHUT,), (OPEN,), (SHUT,), (OPEN,), then=SHUT)
    used = (PUT,), (SERVE, "(not (in a b))"), 200, "(not (served a b))"
    assert objection_after(*used, *used, then=PUT) is None


def test_coming_round_to_the_same_state_is_a_loop_however_slowly():
    loops, state = LoopDetector(2), STATE.with_literals([literal("(dirty x)")])
    done = state.with_literals(SHUT.goal)
    for start in (0, 400):
        assert loops.loop_in_starting(SHUT, state, start) is None
        loops.note_success(SHUT, state, done, lambda _: False, start + 10)
        loops.note_success(PUT, done, state, lambda _: False, start + 390)
    assert "as it was before" in loops.loop_in_starting(SHUT, state, 800).cause


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["hazard_returns", "rules_in_a_ring", "thing_dodges"])
def test_it_breaks_out_and_gets_on_with_the_rest(kind):
    result = planted_run(kind, 1000, {"minutes": 14})
    (name, _), (loop, *_) = LOOPS[kind], result["loops"]
    assert name in loop["subgoal"]
    later = [s for s in result["subgoals"] if loop["time"] < s["time"] < loop["time"] + 590]
    assert any(loop["subgoal"] in s["description"] for s in later) == ("hazard" in kind)
    assert any("cannot end that" in text for text in result["fallbacks"]) == ("hazard" in kind)


@pytest.mark.slow
def test_a_hazard_that_keeps_coming_back_is_still_ended_and_is_put_to_a_person():
    script = [f"{{after: {seconds}, then: (switched_on stove_1)}}" for seconds in (30, 60, 90)]
    text = f"robot: {{room: a}}\nrooms: {{a: {{stove_1: }}}}\nscript: [{', '.join(script)}]"
    watched, free = run_home(text), run_home(text, loop_laps=0)
    assert watched.outcomes == free.outcomes == [("turn off stove_1", "succeeded")] * 3
    assert watched.result["questions"][0]["text"].startswith("I keep having to turn off stove_1")
    assert (len(watched.result["loops"]), free.result["loops"]) == (1, [])
