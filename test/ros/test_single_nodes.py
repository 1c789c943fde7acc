"""Tests single nodes, each in its own process, with plain rclpy clients over DDS."""

import pytest
from action_msgs.msg import GoalStatus
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from support.worlds import KNOWLEDGE, LAMPS, write

from ros_value_planner import action, msg, srv
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.ros.interfaces import encode
from ros_value_planner.world.homes.loading import load_home

pytestmark = pytest.mark.slow


def fact(name, *arguments):
    return msg.Fact(name=name, arguments=list(arguments))


def test_a_managed_node_survives_a_bad_file_and_serves_only_while_active(probe, start):
    start("scene_graph", autostart="false", encoder="none", home="five_roms")
    diagnostics = probe.listen(DiagnosticArray, "/diagnostics", 10)
    scenes = probe.listen(msg.Scene, "scene")
    assert not probe.change_state("/scene_graph", "configure")
    errors = probe.until(
        lambda: [d.status[0] for d in diagnostics if d.status[0].level == DiagnosticStatus.ERROR]
    )
    assert "did you mean 'five_rooms'" in errors[0].message

    corrected = Parameter("home", value="five_rooms").to_parameter_msg()
    probe.call(SetParameters, "/scene_graph/set_parameters", parameters=[corrected])
    assert probe.change_state("/scene_graph", "configure")
    assert (probe.state("/scene_graph"), scenes) == ("inactive", [])

    def update_belief(literal):
        observation = msg.Observation(literals=[msg.Literal(fact=literal, positive=True)])
        return probe.call(srv.UpdateBelief, "update_belief", observation=observation)

    def is_served():
        return probe.node.count_services("/update_belief") > 0

    assert probe.change_state("/scene_graph", "activate")
    assert update_belief(fact("spilled", "floor_1")).revision == 1
    assert "did you mean 'spilled'" in update_belief(fact("spiled", "floor_1")).detail
    assert probe.change_state("/scene_graph", "deactivate")
    probe.until(lambda: not is_served())
    assert probe.change_state("/scene_graph", "activate")
    assert update_belief(fact("spilled", "floor_3")).revision == 2
    probe.until(lambda: scenes[-1].revision == 2)
    assert fact("spilled", "floor_1") in scenes[-1].facts


def test_a_node_given_a_bad_domain_stays_up_and_takes_the_next(probe, start, tmp_path):
    good = write(tmp_path, "good.pddl", LAMPS)
    bad = write(tmp_path, "bad.pddl", LAMPS.replace(":effect", ":efect"))
    start("pddl_grounder", domain=bad)
    diagnostics = probe.listen(DiagnosticArray, "/diagnostics", 10)
    probe.until(lambda: diagnostics and "bad.pddl:8: unknown" in diagnostics[-1].status[0].message)

    def set_domain(domain):
        parameters = [Parameter("domain", value=str(domain)).to_parameter_msg()]
        response = probe.call(SetParameters, "/pddl_grounder/set_parameters", parameters=parameters)
        return response.results[0]

    def first_action():
        scene = msg.Scene(objects=[msg.SceneObject(name="a", type="lamp")])
        condition = "(exists (?l - lamp) (lit ?l))"
        plan = probe.call(srv.GroundSubgoal, "ground_subgoal", scene=scene, condition=condition)
        return plan.steps[0].action

    assert set_domain(good).successful
    assert first_action() == fact("light", "a")
    assert "bad.pddl:8: unknown keyword" in set_domain(bad).reason
    assert probe.parameter("/pddl_grounder", "domain") == str(good)
    assert first_action() == fact("light", "a")
    assert set_domain(write(tmp_path, "next.pddl", LAMPS.replace("light", "ignite"))).successful
    assert first_action() == fact("ignite", "a")


def test_the_grounder_gives_a_plan_or_a_typed_reason(probe, start):
    start("pddl_grounder")
    scene = encode(Scene.of(load_home("five_rooms", KNOWLEDGE).state), msg.Scene)

    def ground(*words):
        goal = [msg.Literal(fact=fact(*words), positive=True)]
        return probe.call(srv.GroundSubgoal, "ground_subgoal", scene=scene, goal=goal)

    assert ground("closed", "window_9").verdict == "invalid_goal"
    assert ground("cooked", "book_1").verdict == "unsolvable"
    assert [s.action.name for s in ground("closed", "window_1").steps] == ["go_through", "close"]


def test_the_robot_reports_progress_refuses_the_impossible_and_can_be_cancelled(probe, start):
    start("embedded_robot", use_sim_time="true", speed=10)
    client = ActionClient(probe.node, action.Skill, "skill")
    progress = []
    reports = probe.listen(msg.SimulationReport, "simulation/report")
    probe.until(client.server_is_ready)

    def send(*words):
        goal = action.Skill.Goal(step=msg.Step(action=fact(*words)))
        return probe.result(client.send_goal_async(goal, feedback_callback=progress.append))

    refused = probe.result(send("switch_off", "stove_1", "kitchen").get_result_async())
    assert refused.status == GoalStatus.STATUS_ABORTED
    assert "needs (agent_at kitchen)" in refused.result.detail

    charging = send("charge", "charger_1", "hall")
    probe.until(lambda: any(0 < entry.feedback.progress < 1 for entry in progress))
    probe.result(charging.cancel_goal_async())
    assert probe.result(charging.get_result_async()).status == GoalStatus.STATUS_CANCELED

    moved = probe.result(send("move", "hall", "living_room").get_result_async())
    assert moved.status == GoalStatus.STATUS_SUCCEEDED
    probe.until(lambda: fact("agent_at", "living_room") in reports[-1].facts)
    assert fact("charged") not in reports[-1].facts


def test_a_fallback_reaches_the_log_and_the_diagnostics(probe, start, tmp_path):
    start("scene_graph", encoder="none")
    diagnostics = probe.listen(DiagnosticArray, "/diagnostics", 10)
    fallbacks = probe.listen(msg.Fallback, "fallbacks")
    sensor = probe.node.create_publisher(msg.Observation, "observations", 10)
    probe.until(sensor.get_subscription_count)
    sensor.publish(msg.Observation(covers=["nonsense"]))
    probe.until(lambda: fallbacks and diagnostics[-1].status[0].level == DiagnosticStatus.WARN)
    assert "nonsense" in diagnostics[-1].status[0].message
    assert "ignored an observation" in (tmp_path / "scene_graph" / "err").read_text()
