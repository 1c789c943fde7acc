"""Follows the guide "Put it on your robot", starting from an empty folder."""

import json
import math
import signal

import pytest
import yaml
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float32
from std_srvs.srv import Trigger
from support.commands import NO_MODELS, started
from support.guide import FILES, command, copy_files
from support.performer import Performer
from support.stand_in_robot import StandInRobot, Thing
from support.worlds import write

from ros_value_planner import msg


@pytest.fixture
def terminal(probe, domain_id, tmp_path, monkeypatch):
    """Give a function that runs a command of the guide, and returns its output.

    It calls `meanwhile(process)` while the command runs.
    """
    monkeypatch.setenv("ROS_DOMAIN_ID", str(domain_id))
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros"))
    copy_files(tmp_path)

    def terminal(line, *more, meanwhile=lambda _: None, code=0):
        folder = tmp_path / f"terminal_{len(list(tmp_path.iterdir()))}"
        with started(["env", "-C", tmp_path, *command(line), *more], folder) as process:
            process.read_stderr = (folder / "err").read_text
            meanwhile(process)
            probe.until(lambda: process.poll() is not None)
        assert process.returncode == code, (folder / "err").read_text()
        return (folder / "out").read_text()

    return terminal


def test_saving_and_clicking_write_the_site(terminal, probe, tmp_path):
    (tmp_path / "site.yaml").unlink()
    StandInRobot(probe, (1.5, 2, math.pi / 2), drift=(0.5, 0))
    rviz = probe.node.create_publisher(PointStamped, "clicked_point", 10)

    def clicking(*points):
        def click(process):
            probe.until(lambda: probe.node.get_subscriptions_info_by_topic("/clicked_point"))
            probe.spin_for(1)
            for x, y in points:
                rviz.publish(PointStamped(point=Point(x=float(x), y=float(y))))

        probe.until(lambda: not rviz.get_subscription_count())
        return click

    terminal("value-planner save pose lounge")
    terminal("value-planner save pose counter_1 --click", meanwhile=clicking((6.8, 2), (8, 2)))
    corners = [[4, 0], [8, 0], [8, 4], [4, 4]]
    terminal("value-planner save room kitchen", meanwhile=clicking(*corners, (4.05, 0)))
    top = [[7.3, 1.6], [7.9, 2.4]]
    terminal("value-planner save top counter_1 --height 0.9", meanwhile=clicking(*top, top[0]))
    assert yaml.safe_load((tmp_path / "site.yaml").read_text()) == {
        "version": 1,
        "poses": {
            "lounge": {"x": 2, "y": 2, "yaw": 1.571},
            "counter_1": {"x": 6.8, "y": 2, "yaw": 0},
        },
        "rooms": {"kitchen": corners},
        "tops": {"counter_1": yaml.safe_load(FILES["site.yaml"])["tops"]["counter_1"]},
    }


def test_the_fetch(terminal, probe):
    book = Thing("book", (7.5, 2.1, 0.93))
    remote = Thing("remote", (7.5, 1.8, 0.92))
    robot = StandInRobot(probe, things=[book, remote])
    events = probe.listen(msg.ExecutionEvent, "events")
    questions = probe.listen(msg.Question, "questions")
    assert "not checked" not in terminal("value-planner check robot.yaml home.yaml")
    line = "value-planner run --robot robot.yaml --home home.yaml"
    assert "gripper_cmd" in terminal(f"{line} --dry-run --model none --encoder none")

    def operate(process):
        probe.until(lambda: any(event.kind == "paused" for event in events))
        probe.spin_for(2)
        assert robot.goals == []
        terminal("value-planner resume")
        assert probe.until(lambda: questions)[0].text == "Have you got hold of book_1?"
        assert robot.held is book
        terminal("value-planner approve")
        probe.until(lambda: process.read_stderr().count(" done ") == 2)
        process.send_signal(signal.SIGINT)

    result = json.loads(terminal(line, *NO_MODELS, "--json", meanwhile=operate, code=130))
    assert [(s["goal"], s["outcome"]) for s in result["subgoals"]] == [
        ("(served book_1 resident_1)", "succeeded"),
        ("(on_surface remote_1 table_1)", "succeeded"),
    ]
    assert (result["recoveries"], result["fallbacks"]) == ([], [])
    assert "(served book_1 resident_1)" in result["assumed"]
    assert math.dist(book.position, (2, 3.5, 0.9)) < 0.01
    assert math.dist(remote.position, (0.6, 2, 0.75)) < 0.05


def test_a_robot_in_its_owners_simulator_is_followed_on_that_clock(terminal, probe, tmp_path):
    def tick():
        simulated.clock.nanosec += 50_000_000
        simulated.clock.sec += simulated.clock.nanosec // 10**9
        simulated.clock.nanosec %= 10**9
        clock.publish(simulated)

    simulated = Clock(clock=Time(sec=500))
    clock = probe.node.create_publisher(Clock, "/clock", 10)
    probe.node.create_timer(0.05, tick)
    StandInRobot(probe, now=lambda: simulated.clock)
    events = probe.listen(msg.ExecutionEvent, "events")

    def resume(_):
        probe.until(lambda: any(event.kind == "paused" for event in events))
        terminal("value-planner resume")

    line = "value-planner run --robot robot.yaml --home home.yaml"
    request = write(tmp_path, "go.yaml", "goals: {go: (agent_at kitchen)}")
    options = "--use-sim-time", "--request", request, "--reader", "none", "--json"
    result = json.loads(terminal(line, *NO_MODELS, *options, meanwhile=resume))
    assert ([r["outcome"] for r in result["requests"]], result["fallbacks"]) == (["succeeded"], [])
    assert 500 < events[0].stamp.sec < 1000
    assert not (tmp_path / "ros" / "value_planner" / "state").exists()


def test_after_ctrl_c_in_a_durative_action_the_next_start_takes_it_up_again(terminal, probe):
    StandInRobot(probe, (1, 1, 0))
    lift = Performer(probe, "lift", "lift_node", never_finishes=True)
    gauge = probe.node.create_publisher(Float32, "shutter/height", 10)
    probe.node.create_timer(0.2, lambda: gauge.publish(Float32(data=3.0)))
    Performer(probe, "lower", "lower_node")
    events = probe.listen(msg.ExecutionEvent, "events")
    line = "value-planner execute warehouse.pddl order.pddl --robot truck.yaml"

    def interrupt_lift_number(count):
        def operate(process):
            probe.until(lambda: sum(event.kind == "paused" for event in events) == count)
            terminal("value-planner resume")
            probe.until(lambda: len(lift.performed) == count)
            process.send_signal(signal.SIGINT)

        terminal(line, meanwhile=operate, code=130)

    interrupt_lift_number(1)
    interrupt_lift_number(2)
    assert lift.performed == [["pallet_7", "rack"]] * 2


def test_the_warehouse(terminal, probe):
    robot = StandInRobot(probe, (1, 1, 0))
    height = Float32(data=0.0)
    forks = [Performer(probe, action, f"{action}_node") for action in ("lift", "lower")]
    gauge = probe.node.create_publisher(Float32, "shutter/height", 10)
    probe.node.create_timer(0.2, lambda: gauge.publish(height))

    def open_shutter(*_):
        height.data = 3.0
        return Trigger.Response(success=True)

    probe.node.create_service(Trigger, "shutter/open", open_shutter)
    events = probe.listen(msg.ExecutionEvent, "events")
    questions = probe.listen(msg.Question, "questions")
    terminal("value-planner check truck.yaml warehouse.pddl order.pddl")
    line = "value-planner execute warehouse.pddl order.pddl --robot truck.yaml"
    assert "shutter/open" in terminal(f"{line} --dry-run")
    assert (robot.goals, height.data) == ([], 0)

    def operate(process):
        probe.until(lambda: any(event.kind == "paused" for event in events))
        terminal("value-planner resume")
        assert probe.until(lambda: questions)[0].text.startswith("Has pallet_7 been signed for")
        terminal("value-planner approve")

    result = json.loads(terminal(line, "--json", meanwhile=operate))
    assert (result["goal_reached"], result["recoveries"]) == (True, [])
    assert [fork.performed for fork in forks] == [
        [["pallet_7", "rack"]],
        [["pallet_7", "dispatch"]],
    ]
    assert [goal.request.pose.pose.position.x for goal in robot.goals] == [6, 1]
