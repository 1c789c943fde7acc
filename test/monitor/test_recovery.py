"""The error matrix and the four levels, in the product's own loop."""

import io
import itertools
from dataclasses import replace

import pytest
from rich.console import Console
from support.loop import Restarted, ScriptedModel, run_home
from support.tasks import TASKS, problem
from support.worlds import MILK_OUT, THIRSTY, TWO_WAYS, write

from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.app.wiring.cores import NODES, SIMULATION
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.errors import InputError
from ros_value_planner.files import config_folder, read_yaml
from ros_value_planner.grounder.planner import Planner
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest, wait_forever
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.people import Answer
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import SkillResult
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.pddl.text import condition_text

PUT_AWAY = ("put milk_1 in fridge_1", "succeeded")
BLOCKED_DOOR = "[{error: path_blocked, action: go_through, lasting: true}]"
JAMMED_FRIDGE = "[{error: strategy_error, action: put_in, lasting: true}]"
STRIKES = {ErrorType.PATH_BLOCKED: "go_through", ErrorType.PRECONDITION_VIOLATED: "put_in"}


def execute(folder, texts, **options):
    domain, task = (str(write(folder, f"{i}.pddl", text)) for i, text in enumerate(texts))
    options |= {"domain": domain, "problem": task, "encoder": "none"}
    cores = {node: NODES[node].build(NODES[node].settings.among(options)) for node in SIMULATION}
    narrator = Narrator(Terminal(Console(file=io.StringIO())), simulated=True)
    run_in_process(cores | {"narrator": narrator})
    log, task = narrator.log, DomainSettings.among(options).task()
    truth = replace(task.state, facts=frozenset(log.facts), quantities=log.quantities)
    return log, truth.holds(task.goal)


def tuned(folder, old, new):
    text = (config_folder() / "recovery.yaml").read_text()
    assert old in text
    return str(write(folder, "recovery.yaml", text.replace(old, new)).parent)


@pytest.mark.parametrize("error", [error for error in ErrorType if error])
def test_a_passing_fault_is_diagnosed_and_corrected_with_no_new_plan(error):
    results = []

    async def listen(bus, goal, perform):
        results.append(await perform())
        return results[-1]

    faults = f"[{{error: {error}, action: {STRIKES.get(error, 'pick')}}}]"
    run = run_home(TWO_WAYS, faults=faults, intercept=listen)
    assert [(r["error"], r["level"]) for r in run.recoveries] == [(error, 1)]
    assert (run.outcomes, run.result["replans"], run.result["faults"]) == ([PUT_AWAY], [], 1)
    told = " ".join(f"{result.detail} {result.alarm} {result.part}" for result in results)
    assert not any(word in told for word in error.split("_") if len(word) > 3)


def test_a_grasp_that_fails_from_one_side_is_remembered_in_the_next_run(tmp_path):
    faults, memory = "[{error: grasp_failed, action: pick, lasting: true}]", tmp_path / "m.sqlite"
    first = run_home(MILK_OUT, faults=faults, memory=memory)
    picks = [
        (a["parameters"], a["outcome"]) for a in first.result["actions"] if "pick" in a["action"]
    ]
    assert picks == [({}, "failed"), ({"approach": 90}, "succeeded")]

    # The cause is the milk, so the cure is recalled for another action at another place.
    elsewhere = MILK_OUT.replace("counter_1: {on_top:", "drawer_1: {inside:")
    second = run_home(elsewhere, memory=memory)
    tried = {a["action"].split()[0]: a["parameters"] for a in second.result["actions"]}
    assert (tried["(take_out"], tried["(put_in"]) == ({"approach": 90}, {})
    cheese = run_home(MILK_OUT.replace("milk_1", "cheese_1"), memory=memory)
    assert not any(action["parameters"] for action in cheese.result["actions"])


@pytest.mark.slow
def test_a_blocked_door_is_gone_around_and_then_avoided_both_ways(tmp_path):
    first = run_home(TWO_WAYS, faults=BLOCKED_DOOR, memory=tmp_path / "m.sqlite")
    assert first.remedies == [("path_blocked", "retry"), ("path_blocked", "substitute")]
    assert first.outcomes == [PUT_AWAY]
    assert "retry did not help" in first.recoveries[1]["recalled"][0]

    back = TWO_WAYS.replace("{room: hall}", "{room: kitchen}") + "  spilled: [floor_1]\n"
    second = run_home(back, faults=BLOCKED_DOOR, memory=tmp_path / "m.sqlite")
    assert (second.recoveries, "(move lounge hall)" in second.actions) == ([], True)
    assert "(go_through door_1 kitchen hall)" in run_home(back).actions


def test_another_object_is_used_with_no_new_plan():
    two_taps = THIRSTY.replace("tap_1:", "tap_1:\n    tap_2:")
    used = next(a for a in run_home(two_taps).actions if "fill" in a).split()[2]
    faults = f"[{{error: strategy_error, action: fill, with: [{used}], lasting: true}}]"
    run = run_home(two_taps, faults=faults)
    assert [remedy for _, remedy in run.remedies] == ["retry", "substitute"]
    assert (run.outcomes[0][1], run.result["replans"]) == ("succeeded", [])
    assert not [fact for fact in run.result["final_state"] if "switched_on" in fact]


ERRANDS = """
(define (domain errands) (:requirements :adl)
  (:predicates (at ?p) (road ?a ?b) (has ?p) (shop ?p) (rested))
  (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b) (not (rested)))
    :effect (and (not (at ?a)) (at ?b)))
  (:action buy :parameters (?p) :precondition (and (at ?p) (shop ?p) (not (rested)))
    :effect (has ?p))
  (:action rest :parameters () :precondition (and) :effect (rested)))
"""
TOWN = "(at a) (road a b) (road a x) (road x y) (road y z) (road z b) (shop a) (shop b)"


def test_only_the_affected_part_is_planned_again(tmp_path, monkeypatch):
    goals, plan = [], Planner.plan

    def overheard(planner, state, goal, deadline):
        goals.append(condition_text(goal))
        return plan(planner, state, goal, deadline)

    monkeypatch.setattr(Planner, "plan", overheard)
    script = write(tmp_path, "f.yaml", "faults: [{error: path_blocked, action: go, lasting: true}]")
    town = problem("errands", "a b x y z", TOWN, "(and (has b) (rested))")
    log, is_reached = execute(tmp_path, (ERRANDS, town), fault_script=str(script))
    assert is_reached
    assert [str(step.action) for step in log.plans[0]] == ["(go a b)", "(buy b)", "(rest)"]
    assert [step.action.name for step in log.plans[1]] == ["go"] * 4 + ["buy", "rest"]
    assert goals[1:] == ["(and (has b))"]


def test_what_can_still_be_reached_of_a_task_is_reached(tmp_path):
    fault = "faults: [{error: effect_missing, action: buy, with: [a], lasting: true}]"
    town = problem("errands", "a b x y z", TOWN, "(and (has a) (has b))")
    script = str(write(tmp_path, "f.yaml", fault))
    log, is_reached = execute(tmp_path, (ERRANDS, town), fault_script=script)
    assert (is_reached, "(has b)" in map(str, log.facts)) == (False, True)
    assert [subgoal["outcome"] for subgoal in log.subgoals] == ["failed", "succeeded"]


def test_giving_up_says_why_asks_puts_the_thing_down_and_docks():
    run = run_home(TWO_WAYS, faults=JAMMED_FRIDGE, minutes=6)
    failed = run.result["subgoals"][0]
    assert "(put_in milk_1 fridge_1 kitchen) failed" in failed["detail"]
    assert "4 times in a row; no plan exists" in failed["detail"]
    assert [r["level"] for r in run.recoveries] == [1, 3, 1, 1, 4]
    assert run.decisions[1].role == "adjuster"
    assert [question.reply for question in run.messages["questions"]] == ["", "unanswered"]
    assert ("put milk_1 down on counter_1", "succeeded") in run.outcomes
    assert run.outcomes[-1] == ("go back to charger_1", "succeeded")
    assert {"(hand_empty)", "(agent_at hall)"} <= set(run.result["final_state"])


def test_when_a_person_has_helped_it_tries_again():
    jammed = [True]

    async def jam(bus, goal, perform):
        is_stuck = jammed and goal.step.action.name == "open"
        return SkillResult(False, "it is jammed", bus.now()) if is_stuck else await perform()

    async def help_out(bus):
        question = await Latest(bus, ports.QUESTIONS).until(bool)
        assert "it is jammed" in question.text
        assert not (await bus.call(ports.ANSWER, Answer("another", True))).success
        jammed.clear()
        assert (await bus.call(ports.ANSWER, Answer(question.id, True))).success

    run = run_home(MILK_OUT, intercept=jam, meanwhile=help_out)
    assert run.outcomes == [(PUT_AWAY[0], "failed"), PUT_AWAY]


@pytest.mark.parametrize("error", [error for error in ErrorType if error])
def test_no_lasting_fault_hangs_the_robot_or_passes_for_success(error):
    faults = f"[{{error: {error}, action: {STRIKES.get(error, 'pick')}, lasting: true}}]"
    run = run_home(TWO_WAYS, faults=faults, minutes=12)
    is_done = "(in_receptacle milk_1 fridge_1)" in run.result["final_state"]
    assert (PUT_AWAY in run.outcomes) == is_done
    assert is_done or run.result["questions"]
    assert is_done >= (error in ("grasp_failed", "path_blocked", "resource_exhausted"))
    assert len(run.actions) < 30


def test_faults_that_never_repeat_still_use_up_the_budget():
    reports = itertools.cycle([{"part": "base"}, {"refused": True}])

    async def fickle(bus, goal, perform):
        return SkillResult(False, "no", bus.now(), **next(reports))

    run = run_home(MILK_OUT, intercept=fickle, recoveries_per_step=1, minutes=3)
    assert "all 9 recoveries are used up" in run.result["subgoals"][0]["detail"]
    assert len(run.actions) == 10


def test_a_held_thing_is_put_down_although_the_monitor_dies_just_after_the_failure(tmp_path):
    has_begun = []

    def is_escalating(status):
        has_begun.extend(status.subgoals)
        return has_begun and not status.subgoals and status.activity == "thinking"

    monitor = Restarted(is_escalating, minutes=6, state_folder=str(tmp_path))
    run = run_home(MILK_OUT, faults=JAMMED_FRIDGE, replacing={"execution_monitor": monitor})
    kinds = [event.kind for event in run.messages["events"]]
    after_restart = run.messages["events"][kinds.index("restarted") :]
    started = [event.origin for event in after_restart if event.kind == "subgoal_started"]
    assert (run.outcomes[0], started[0]) == ((PUT_AWAY[0], "failed"), "put_down")


def test_the_thresholds_and_the_matrix_are_data(tmp_path):
    patient = tuned(tmp_path, "leave_main: 0.5", "leave_main: 0.9")
    run = run_home(TWO_WAYS, faults=BLOCKED_DOOR, config=patient)
    assert [remedy for _, remedy in run.remedies] == ["retry", "retry", "substitute"]
    renamed = tuned(tmp_path, "signs: [base]", "signs: [base, alarm]")
    assert (
        run_home(TWO_WAYS, faults=BLOCKED_DOOR, config=renamed).remedies[0][0] == "strategy_error"
    )


def edges_of(run):
    recovering = [e for e in run.messages["events"] if e.kind is EventKind.RECOVERING]
    return recovering[1].recovery.edges


def test_the_models_score_can_turn_the_choice(tmp_path):
    config = tuned(tmp_path, "model: 0.15", "model: 5")
    for phrase, remedy in (("try again", "retry"), ("another way", "replan")):
        run = run_home(TWO_WAYS, faults=BLOCKED_DOOR, config=config, model=ScriptedModel(phrase))
        taken, *others = edges = edges_of(run)
        assert (taken.remedy, taken.model > max(e.model for e in others)) == (remedy, True)
        assert sum(edge.probability for edge in edges) == pytest.approx(1)


def test_the_models_score_has_a_deadline(tmp_path):
    async def never_judge(bus):
        await bus.sleep(1)
        bus.serve(ports.JUDGE, lambda request: wait_forever())

    config = tuned(tmp_path, "model: 0.15", "model: 5")
    run = run_home(TWO_WAYS, faults=BLOCKED_DOOR, config=config, meanwhile=never_judge)
    assert run.outcomes == [PUT_AWAY]
    assert "'judge_recovery' did not answer within 3 s" in run.result["fallbacks"][0]


# Where steps must overlap, a failure may use up the only match.
@pytest.mark.parametrize("name", [name for name in TASKS if "overlap" not in name])
def test_passing_faults_stop_no_kind_of_task(tmp_path, name):
    log, is_reached = execute(tmp_path, TASKS[name], faults=0.4, seed=3)
    assert (is_reached, log.subgoals[0]["outcome"]) == (True, "succeeded")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("remedies: [retry, ", 'remedies: ["", ', "unknown remedy ''; expected one of: hand_back,"),
        ("remedies: [retry, ", 'remedies: [" ", ', "unknown remedy ''"),
        ("remedies: [retry, ", "remedies: [retyr, ", "did you mean 'retry'"),
        (
            "\nerrors:\n",
            '\nerrors:\n  "": {description: none, severity: 0, lasts: 0.5}\n',
            "unknown error ''",
        ),
    ],
)
def test_a_remedy_and_an_error_need_a_known_name(tmp_path, old, new, message):
    tuned(tmp_path, old, new)
    with pytest.raises(InputError, match=rf"recovery\.yaml:\d+: .*{message}"):
        read_yaml(tmp_path / "recovery.yaml").parse(ErrorMatrix)
