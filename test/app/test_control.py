"""A `run` that is paused, supervised and killed from outside."""

import json
import os
import pty
import subprocess

import pytest
from support.commands import COMMAND, NO_MODELS, node_processes, started, value_planner
from support.probe import PLANNER_NODES, probe_on
from support.worlds import MILK_OUT, write

from ros_value_planner import msg

pytestmark = pytest.mark.slow

TWO_CHORES = MILK_OUT.replace("[milk_1]", "[milk_1, cheese_1]")


@pytest.mark.parametrize("victim", PLANNER_NODES)
@pytest.mark.long
def test_a_node_that_is_killed_in_mid_task_is_restarted_and_no_step_is_repeated(
    tmp_path, domain_id, victim
):
    home = write(tmp_path, "home.yaml", TWO_CHORES)
    command = [COMMAND, "run", "--json", *NO_MODELS, "--home", home, "--minutes", 3, "--speed", 20]
    with (
        started([*command, "--domain-id", domain_id], tmp_path) as run,
        probe_on(domain_id) as probe,
    ):
        statuses = probe.listen(msg.MonitorStatus, "monitor_status")
        probe.until(lambda: any(s.action.name == "pick" for m in statuses for s in m.running))
        node_processes(run)[victim].kill()
        assert run.wait(120) == 0
    result = json.loads((tmp_path / "out").read_text())
    assert f"{victim}: was ended by signal 9, and is started again" in result["fallbacks"]
    assert [subgoal["outcome"] for subgoal in result["subgoals"]] == ["succeeded"] * 2
    done = [a["action"] for a in result["actions"] if a["outcome"] == "succeeded"]
    handled = [action for action in done if "milk" in action or "cheese" in action]
    assert len(handled) == len(set(handled)) == 4
    assert "failed" not in [action["outcome"] for action in result["actions"]]
    stored = {f"(in_receptacle {food}_1 fridge_1)" for food in ("milk", "cheese")}
    assert stored <= set(result["final_state"])


def test_the_commands_find_a_run_and_control_it(tmp_path, domain_id):
    plain = {name: value for name, value in os.environ.items() if name != "ROS_DOMAIN_ID"}

    def tell(name):
        finished = value_planner(name, "--json", env=plain)
        return finished.returncode, json.loads(finished.stdout)

    home = write(tmp_path, "home.yaml", TWO_CHORES.replace("seconds: 10", "seconds: 60"))
    command = [COMMAND, "run", *NO_MODELS, "--home", home, "--supervise", "subgoals", "--speed", 1]
    with started([*command, "--domain-id", domain_id], tmp_path), probe_on(domain_id) as probe:
        questions = probe.listen(msg.Question, "questions")
        probe.until(lambda: questions)
        assert tell("status")[1]["question"] == questions[0].text
        assert tell("approve")[0] == 0
        assert tell("veto") == (
            1,
            {"success": False} | dict.fromkeys(("message", "error"), "no question is open"),
        )
        assert tell("status")[1]["running"] == ["(move hall kitchen)"]
        assert tell("pause")[0] == 0
        assert "paused" in value_planner("status", env=plain).stdout
        assert tell("resume")[1]["message"] == "resumed"
        assert tell("cancel")[1]["message"].startswith("cancelled: put")
        probe.until(lambda: len(questions) == 3)
    told = (tmp_path / "out").read_text()
    assert all(word in told for word in ("asks", "paused", "resumed", "cancelled on request"))


def test_with_nothing_running_a_command_says_so():
    finished = value_planner("pause")
    assert (finished.returncode, "no monitor is running" in finished.stderr) == (1, True)


def test_a_question_can_be_answered_at_the_keyboard(tmp_path, domain_id):
    keyboard, terminal = pty.openpty()
    home = write(tmp_path, "home.yaml", MILK_OUT)
    command = [COMMAND, "run", *NO_MODELS, "--home", home, "--supervise", "subgoals"]
    take_terminal = ["sh", "-c", f'exec "$@" < {os.ttyname(terminal)}', "-"]
    with (
        started(
            [*take_terminal, *command, "--domain-id", domain_id], tmp_path, stdin=subprocess.DEVNULL
        ),
        probe_on(domain_id) as probe,
    ):
        questions = probe.listen(msg.Question, "questions")
        probe.until(lambda: "type y or n" in (tmp_path / "err").read_text())
        probe.spin_for(0.5)
        os.write(keyboard, b"No\n")
        probe.until(lambda: questions and questions[-1].reply == "no", 30)
