"""The planner's nodes as processes, and a robot that misbehaves, over real DDS."""

import os
import sys
import time
from unittest.mock import MagicMock

import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from geometry_msgs.msg import Twist
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import Bool
from std_srvs.srv import Trigger
from support.commands import started
from support.probe import LATCHED
from support.puppet import Puppet
from support.tasks import problem
from support.worlds import MILK_OUT, write

from ros_value_planner import action, msg, srv
from ros_value_planner.ros.heartbeats import Heartbeats

WALK = """
(define (domain walk) (:predicates (at ?p) (road ?a ?b))
  (:action go :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b))))
"""
# The robot is nowhere while it drives, as in PlanSys2's examples.
DRIVE = """
(define (domain walk) (:requirements :durative-actions) (:predicates (at ?p) (road ?a ?b))
  (:durative-action go :parameters (?a ?b) :duration (= ?duration 5)
    :condition (and (at start (at ?a)) (at start (road ?a ?b)))
    :effect (and (at start (not (at ?a))) (at end (at ?b)))))
"""
ROADS = "(at a) (road a b) (road b c) (road c d) (road d e) (road side c)"
PLANNER = "scene_graph", "pddl_grounder", "execution_monitor"


class Stage:
    def __init__(self, probe, start, folder):
        self.probe, self._start, self._folder = probe, start, folder
        self.events = probe.listen(msg.ExecutionEvent, "events")
        self.scenes = probe.listen(msg.Scene, "scene")
        self.nodes = {}

    def walk(self, domain=WALK, nodes=PLANNER, **parameters):
        task = problem("walk", "a b c d e side", ROADS, "(at e)")
        files = {"domain": write(self._folder, "d.pddl", domain)}
        self.open(nodes, problem=write(self._folder, "p.pddl", task), **files, **parameters)

    def open(self, nodes, **parameters):
        for name in nodes:
            self.nodes[name] = self._start(name, encoder="none", model="none", **parameters)

    def tell(self, name):
        return self.probe.call(Trigger, name)

    def status(self):
        return self.probe.call(srv.GetStatus, "status").status

    def places(self):
        return [fact.arguments[0] for fact in self.scenes[-1].facts if fact.name == "at"]

    def outcomes(self, kind):
        return [event.outcome for event in self.events if event.kind == kind]

    def until(self, kind, count=1):
        return self.probe.until(
            lambda: [e for e in self.events if e.kind == kind][count - 1 :], 60
        )[0]


@pytest.fixture
def stage(probe, start, tmp_path):
    return Stage(probe, start, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("domain", "sensed", "place", "then"),
    [(WALK, "(at side)", "side", "(go side c)"), (DRIVE, "(not (at a))", "a", "(go a b)")],
    ids=["seen in a second place", "seen in none"],
)
def test_a_move_that_aborts_halfway_leaves_the_robot_in_one_place(
    stage, domain, sensed, place, then
):
    stage.walk(domain)
    robot = Puppet(stage.probe).serve()
    robot.end(robot.next(), "abort", sensed, part="base")
    assert robot.next().action == then
    stage.probe.until(lambda: stage.places() == [place], 5)


@pytest.mark.slow
def test_a_robot_that_is_seen_nowhere_long_after_its_move_has_aborted_is_put_back(stage):
    stage.walk(DRIVE)
    robot = Puppet(stage.probe).serve()
    robot.end(robot.next(), "abort", part="base")
    stage.until("recovering")
    robot.sense("(not (at a))")
    assert robot.next().action == "(go a b)"
    stage.probe.until(lambda: stage.places() == ["a"], 5)


@pytest.mark.slow
def test_a_pause_sends_nothing_and_resuming_rechecks_and_repeats_nothing(stage):
    stage.walk()
    robot = Puppet(stage.probe).serve()
    robot.go("a", "b")
    second = robot.next()
    assert [step.action.arguments for step in stage.status().running] == [["b", "c"]]
    assert stage.tell("pause").success
    robot.end(second, "canceled")
    diagnostics = stage.probe.listen(DiagnosticArray, "/diagnostics", 50)
    robot.sense("(not (at b))", "(at side)")  # someone carries it off
    stage.probe.spin_for(2)
    assert (len(robot.skills), stage.status().activity) == (2, "paused")
    warnings = {
        d.status[0].message for d in diagnostics if d.status[0].level == DiagnosticStatus.WARN
    }
    assert "paused: asked to pause" in warnings

    assert stage.tell("resume").success
    for origin, target in (("side", "c"), ("c", "d"), ("d", "e")):
        robot.go(origin, target)
    assert stage.until("subgoal_ended").outcome == "succeeded"


@pytest.mark.slow
def test_nothing_starts_until_a_slow_skill_has_stopped(stage):
    stage.walk(stop_timeout=5)
    robot = Puppet(stage.probe).serve()
    first = robot.next()
    stage.tell("pause")
    stage.tell("resume")
    stage.probe.until(lambda: first.handle.is_cancel_requested)
    stage.probe.spin_for(2)
    assert robot.requests == 1
    robot.end(first, "canceled")

    # One that never stops leaves the matter to a person.
    assert robot.next().action == "(go a b)"
    stage.tell("pause")
    stage.tell("resume")
    stage.probe.until(lambda: "not seen to stop" in stage.status().detail, 30)
    stage.tell("resume")
    stage.probe.spin_for(1)
    assert robot.requests == 2


@pytest.mark.slow
def test_a_new_run_waits_for_the_last_ones_skill_and_keeps_the_emergency_stop(stage, tmp_path):
    def start_over(seconds):
        change = Parameter("answer_timeout", value=seconds).to_parameter_msg()
        stage.probe.call(SetParameters, "execution_monitor/set_parameters", parameters=[change])

    stage.walk(state_folder=tmp_path / "state")
    robot = Puppet(stage.probe).serve()
    button = stage.probe.node.create_publisher(Bool, "emergency_stop", 10)
    first = robot.next()
    start_over(20.0)
    stage.until("run_started", 2)
    stage.probe.spin_for(2)
    assert robot.requests == 1
    robot.end(first, "canceled")

    second = robot.next()
    button.publish(Bool(data=True))
    robot.end(second, "canceled")
    start_over(21.0)
    stage.until("run_started", 3)
    assert stage.tell("resume").message == "still held by the emergency stop"


@pytest.mark.slow
def test_a_goal_is_cancelled_though_it_was_not_yet_accepted(stage):
    stage.walk()
    robot = Puppet(stage.probe)
    robot.hesitation = robot.future()
    robot.serve()
    stage.probe.until(lambda: robot.requests)
    assert stage.tell("cancel").success
    stage.probe.spin_for(1)
    robot.hesitation.set_result(None)
    robot.end(robot.next(), "canceled")
    stage.until("run_ended")
    assert (stage.outcomes("step_ended"), stage.outcomes("subgoal_ended")) == (["cancelled"],) * 2


ACCEPTS_AND_EXITS = """
import os, time, rclpy
from rclpy.action import ActionServer
from ros_value_planner.action import Skill
rclpy.init()
node = rclpy.create_node("quitter")
server = ActionServer(node, Skill, "skill", lambda handle: (time.sleep(0.3), os._exit(0)))
rclpy.spin(node)
"""


@pytest.mark.slow
def test_a_server_that_accepts_and_exits_fails_the_step_and_the_next_task_runs(
    stage, tmp_path, domain_id
):
    home = "robot: {room: a}\nrooms: {a: {light_1: , light_2: }}\n"
    home = write(tmp_path, "home.yaml", home + "states: {switched_on: [light_1, light_2]}")
    limits = {"skill_timeout_factor": 1, "skill_timeout_margin": 0, "recoveries_per_step": 0}
    stage.open((*PLANNER, "value_reasoner"), home=home, answer_timeout=0, **limits)
    robot = Puppet(stage.probe)
    environment = os.environ | {"ROS_DOMAIN_ID": str(domain_id)}
    with started(
        [sys.executable, "-c", ACCEPTS_AND_EXITS], tmp_path / "q", env=environment
    ) as server:
        failed = stage.until("step_ended")
        assert server.poll() == 0
    assert (failed.outcome, "did not finish within 8 s" in failed.detail) == ("failed", True)

    skill = robot.serve().next()
    other = skill.handle.request.step.action.arguments[0]
    assert other != failed.action.arguments[0]
    robot.end(skill, "succeed", f"(not (switched_on {other}))")
    stage.until("subgoal_ended", 2)
    assert stage.outcomes("subgoal_ended") == ["failed", "succeeded"]


@pytest.mark.slow
def test_an_object_that_moves_between_planning_and_the_first_step(stage, tmp_path):
    home = write(tmp_path, "home.yaml", MILK_OUT)
    stage.open((*PLANNER, "value_reasoner"), home=home, supervise="steps")
    questions = stage.probe.listen(msg.Question, "questions")
    robot = Puppet(stage.probe).serve()
    stage.probe.until(lambda: questions)
    assert "(move hall kitchen)" in questions[0].text
    robot.sense("(not (on_surface milk_1 counter_1))", "(on_surface milk_1 table_1)")
    stage.probe.until(lambda: stage.scenes[-1].revision)
    stage.probe.call(srv.Answer, "answer", id=questions[0].id, yes=True)
    stage.probe.until(lambda: "(pick" in questions[-1].text)
    assert stage.probe.call(srv.Answer, "answer", yes=True).success
    assert robot.next().action == "(pick milk_1 table_1 hall)"
    assert stage.until("recovering").recovery.error == "precondition_violated"


@pytest.mark.slow
def test_a_hazard_cancels_the_skill_although_the_reasoner_is_frozen(stage, tmp_path):
    stage.open((*PLANNER, "value_reasoner"), home=write(tmp_path, "home.yaml", MILK_OUT))
    robot = Puppet(stage.probe).serve()
    moving = robot.next()
    stage.nodes["value_reasoner"].suspend()
    robot.sense("(spilled table_1)")
    robot.end(moving, "canceled")
    mopping = robot.next()
    assert mopping.action == "(mop_up table_1 hall)"
    robot.end(mopping, "succeed", "(not (spilled table_1))")
    assert robot.next().action == moving.action


@pytest.mark.slow
def test_any_topic_pauses_and_the_pause_and_the_belief_survive_a_reboot(stage, tmp_path):
    settings = {"state_folder": tmp_path / "state", "pause_topics": "teleop/cmd_vel"}
    stage.walk(**settings)
    robot = Puppet(stage.probe).serve()
    joystick = stage.probe.node.create_publisher(Twist, "teleop/cmd_vel", qos_profile_sensor_data)
    robot.go("a", "b")
    second, push = robot.next(), Twist()
    stage.probe.until(joystick.get_subscription_count)
    joystick.publish(push)
    stage.probe.spin_for(0.5)
    assert stage.status().activity == "acting"
    push.linear.x = 0.2
    stage.probe.until(lambda: joystick.publish(push) or second.handle.is_cancel_requested)
    joystick.publish(Twist())
    stage.probe.spin_for(0.1)
    assert "still held by the topic 'teleop/cmd_vel'" in stage.tell("resume").message
    robot.end(second, "canceled")
    stage.until("interrupted")

    for process in stage.nodes.values():
        process.kill()
    stage.walk(**settings)
    stage.until("restarted")
    stage.probe.spin_for(1)
    assert (stage.status().activity, stage.places(), len(robot.skills)) == ("paused", ["b"], 2)
    assert stage.tell("resume").success
    assert robot.next().action == "(go b c)"


@pytest.mark.slow
def test_the_emergency_stop_needs_no_planner_and_holds_until_it_is_released(probe, start):
    button = probe.node.create_publisher(Bool, "emergency_stop", LATCHED)
    button.publish(Bool(data=True))  # before the robot is there to hear it
    diagnostics = probe.listen(DiagnosticArray, "/diagnostics", 10)
    start("embedded_robot")
    client = ActionClient(probe.node, action.Skill, "skill")
    probe.until(client.server_is_ready)

    def until_it_says(text):
        diagnostics.clear()
        probe.until(lambda: diagnostics and diagnostics[-1].status[0].message == text)

    def charge():
        step = msg.Step(action=msg.Fact(name="charge", arguments=["charger_1", "hall"]))
        return probe.result(client.send_goal_async(action.Skill.Goal(step=step))).get_result_async()

    until_it_says("stopped by the emergency stop")
    assert [probe.result(charge()).result.refused for _ in range(2)] == [True, True]
    button.publish(Bool(data=False))
    until_it_says("active")
    charging = charge()
    probe.spin_for(0.5)
    assert not charging.done()
    button.publish(Bool(data=True))
    ending = probe.result(charging)
    assert (ending.status, ending.result.interrupted) == (GoalStatus.STATUS_ABORTED, True)


@pytest.mark.slow
def test_releasing_the_emergency_stop_does_not_resume(stage):
    stage.walk()
    robot = Puppet(stage.probe).serve()
    button = stage.probe.node.create_publisher(Bool, "emergency_stop", 10)
    first = robot.next()
    stage.probe.until(lambda: button.get_subscription_count() == 2)
    button.publish(Bool(data=True))
    robot.end(first, "canceled")
    assert stage.tell("resume").message == "still held by the emergency stop"
    button.publish(Bool(data=False))
    stage.probe.spin_for(1)
    assert (stage.status().activity, robot.requests) == ("paused", 1)
    assert stage.tell("resume").success
    assert robot.next().action == first.action


def test_a_node_that_fell_silent_long_ago_is_still_silent(monkeypatch):
    polled = MagicMock()
    heartbeats = Heartbeats(MagicMock(), "execution_monitor", polled)
    assert not heartbeats.is_silent("scene_graph", 3)
    polled.subscribe.call_args.args[2](msg.Heartbeat(incarnation="a"))
    later = time.monotonic() + 3600
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert heartbeats.is_silent("scene_graph", 3)


@pytest.mark.slow
def test_the_skill_stops_when_the_monitor_dies(stage, tmp_path):
    home = write(tmp_path, "home.yaml", MILK_OUT.replace("seconds: 10", "seconds: 30"))
    stage.open((*PLANNER, "value_reasoner", "embedded_robot"), home=home, lease=2)
    goals = stage.probe.listen(action.Skill.Impl.GoalStatusMessage, "skill/_action/status")
    beats = stage.probe.listen(msg.Heartbeat, "heartbeat/execution_monitor")

    def statuses():
        return [goal.status for goal in goals[-1].status_list] if goals else []

    stage.probe.until(lambda: statuses() and len(beats) > 2)
    stage.nodes["execution_monitor"].kill()
    stage.probe.until(lambda: statuses()[-1] == GoalStatus.STATUS_ABORTED, 30)
    assert "the monitor has fallen silent" in (tmp_path / "embedded_robot" / "err").read_text()
