"""Runs the manual's clients against the real nodes."""

import os
import re
import sys
from pathlib import Path

from support.commands import COMMAND, NO_MODELS, started, value_planner
from support.worlds import MILK_OUT, write

from ros_value_planner import msg, srv

PAGE = (Path(__file__).parents[2] / "docs" / "clients.md").read_text()
CLIENTS = dict(re.findall(r"```python file=(\S+)\n(.*?)```", PAGE, re.DOTALL))
HOME = MILK_OUT.replace("fridge_1:\n", "fridge_1:\n    stove_1:\n") + "  switched_on: [stove_1]\n"


def test_each_client_works_with_the_current_belief(probe, domain_id, tmp_path):
    def output_of(name):
        environment = os.environ | {"ROS_DOMAIN_ID": str(domain_id)}
        script = write(tmp_path, name, CLIENTS[name])
        with started([sys.executable, script], tmp_path / script.stem, env=environment) as client:
            probe.until(lambda: client.poll() is not None, 120)
        assert client.returncode == 0, (tmp_path / script.stem / "err").read_text()
        return (tmp_path / script.stem / "out").read_text()

    events = probe.listen(msg.ExecutionEvent, "events")
    run = [COMMAND, "run", *NO_MODELS, "--reader", "none", "--set", "start_paused=true"]
    run += ["--home", write(tmp_path, "home.yaml", HOME), "--domain-id", domain_id, "--speed", 10]
    with started(run, tmp_path) as probe.watched:
        probe.until(lambda: any(event.kind == "paused" for event in events))
        assert "put_in milk_1 fridge_1 kitchen" in output_of("plan_client.py")
        assert "turn off stove_1" in output_of("decision_client.py")

        objects = [msg.SceneObject(name="hall", type="room"), msg.SceneObject(name="stove_1")]
        facts = [("agent_at", "hall"), ("hand_empty",), ("in_room", "stove_1", "hall")]
        facts.append(("switched_on", "stove_1"))
        own = msg.Scene(
            objects=objects, facts=[msg.Fact(name=name, arguments=rest) for name, *rest in facts]
        )
        goal = "(not (switched_on stove_1))"
        plan = probe.call(srv.GroundSubgoal, "ground_subgoal", scene=own, condition=goal)
        assert [step.action.name for step in plan.steps] == ["switch_off"]

        assert value_planner("resume", "--domain-id", domain_id).returncode == 0
        assert output_of("tree_client.py").splitlines()[-1] == "SUCCESS"
