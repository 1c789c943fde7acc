"""The launch files, executed by play-launch, and the live graph that they produce."""

import contextlib
import math
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import SetParameters
from rclpy.action import ActionServer
from rclpy.parameter import Parameter
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from support.bags import analysis_of, record_a_run, records_in
from support.commands import is_alive, started
from support.guide import copy_files
from support.probe import PLANNER_NODES
from support.stand_in_robot import StandInRobot, Thing
from support.tasks import TASKS
from support.worlds import MILK_OUT, TEST_MODEL, write
from visualization_msgs.msg import MarkerArray

from ros_value_planner import action, msg, srv
from ros_value_planner.messages import ports
from ros_value_planner.messages.dynamic_messages import import_message_type
from ros_value_planner.robots.site.frames import TF_TYPE

RUNNER = Path(sys.prefix, "launch-runner")
# As root, play-launch writes into the cgroup mount, so it gets a private one.
PRIVATE_CGROUPS = (
    "unshare",
    "-m",
    "sh",
    "-c",
    'mount -t tmpfs none /sys/fs/cgroup && exec "$@"',
    "-",
)


@pytest.fixture
def launch(domain_id, tmp_path, probe):
    assert (RUNNER / "installed").exists(), "the launch runner is missing: use `make test-system`"
    libraries = [RUNNER / "site/play_launch/lib", RUNNER / "lib", os.environ["LD_LIBRARY_PATH"]]
    environment = os.environ | {
        "ROS_DOMAIN_ID": str(domain_id),
        "AMENT_PREFIX_PATH": sys.prefix,
        "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}",
        "LD_LIBRARY_PATH": ":".join(map(str, libraries)),
    }
    with contextlib.ExitStack() as stack:

        def launch(file, **arguments):
            command = [
                *(PRIVATE_CGROUPS if os.geteuid() == 0 else ()),
                *(RUNNER / "site/play_launch/bin/play_launch", "launch", "--disable-all"),
                *("ros_value_planner", file, *(f"{k}:={v}" for k, v in arguments.items())),
            ]
            probe.watched = stack.enter_context(started(command, tmp_path, env=environment))
            return probe.watched

        yield launch


def narration(folder):
    return (folder / "play_log/latest/node/narrator/out").read_text()


def test_the_simulation_runs_in_a_namespace_on_sim_time_and_ends(launch, probe, tmp_path):
    settings = {"persona": "steward", "model": TEST_MODEL, "minutes": 8, "seed": 5}
    settings |= {"record": tmp_path / "a bag", "page": "true", "page_address": 0}
    process = launch("simulation.launch.xml", namespace="flat", **settings)
    clock = probe.listen(Clock, "/clock", 10)
    decisions = probe.listen(msg.Decision, "/flat/decisions")
    embeddings = probe.listen(msg.SceneEmbedding, "/flat/scene_embedding")
    probe.until(lambda: decisions and embeddings, 200)

    onlookers = {"narrator", "recorder", "live_page"}
    expected = {f"/flat/{name}" for name in (*PLANNER_NODES, "embedded_robot", *onlookers)}
    assert {name for name in probe.nodes() if name.startswith("/flat/")} == expected
    for name in PLANNER_NODES:
        assert probe.state(f"/flat/{name}") == "active"
        assert probe.parameter(f"/flat/{name}", "use_sim_time") is True
    assert probe.parameter("/flat/embedded_robot", "seed") == 5
    assert (decisions[0].persona, decisions[0].model) == ("steward", TEST_MODEL)
    outside = {t for t, _ in probe.node.get_topic_names_and_types() if not t.startswith("/flat/")}
    assert outside <= {"/clock", "/diagnostics", "/parameter_events", "/rosout"}
    listeners = probe.node.get_subscriptions_info_by_topic("/flat/simulation/report")
    assert {listener.node_name for listener in listeners} == onlookers

    probe.until(lambda: process.poll() is not None, 200)
    assert 475 <= clock[-1].clock.sec <= 510
    assert narration(tmp_path).count(" done ") >= 3
    assert "Value gained as steward" in narration(tmp_path)
    analysis = analysis_of(tmp_path / "a bag")
    assert (analysis["finished"], analysis["flaws"], analysis["missing"]) == (True, [], [])
    assert f"{analysis['weighted_gain']:+.2f}" in narration(tmp_path)
    assert analysis["topics"]["/flat/decisions"]["count"] == len(decisions)


def test_a_bag_is_replayed_on_sim_time_and_no_robot_is_commanded(launch, probe, tmp_path):
    bag, live = record_a_run(tmp_path)
    clock, scenes = probe.listen(Clock, "/clock", 10), probe.listen(msg.Scene, "/replay/scene")
    decisions, asked = probe.listen(msg.Decision, "/replay/decisions"), []
    ActionServer(probe.node, action.Skill, "/replay/skill", asked.append)
    process = launch("replay.launch.xml", bag=bag, persona="hedonist", model="none", speed=100)
    probe.until(lambda: decisions)
    assert probe.parameter("/replay/value_reasoner", "use_sim_time") is True
    assert probe.node.count_clients("/replay/skill/_action/send_goal") == 0
    assert probe.node.count_publishers("/observations") == 0
    probe.until(lambda: process.poll() is not None)
    assert (len(decisions), decisions[0].persona, asked) == (live["decisions"], "hedonist", [])
    facts = {(fact.name, tuple(fact.arguments)) for fact in scenes[-1].facts}
    assert facts == set(records_in(bag, ports.SCENE)[-1].facts)
    assert 300 < clock[-1].clock.sec <= 361
    assert "turn on stereo_1" in narration(tmp_path)


def test_the_planner_alone_drives_a_robot_that_keeps_to_the_contract(launch, probe, tmp_path):
    home = MILK_OUT.replace("closed: [fridge_1]", "").replace("milk_1", "")
    home = home.replace("room: hall", "room: kitchen")
    tuning = "/**/execution_monitor: {ros__parameters: {max_adjustments: 1}}"
    process = launch(
        "planner.launch.xml",
        home=write(tmp_path, "home.yaml", home),
        params_file=write(tmp_path, "tuning.yaml", tuning),
        model="none",
        encoder="none",
    )
    events = probe.listen(msg.ExecutionEvent, "events")
    sensor = probe.node.create_publisher(msg.Observation, "observations", 10)
    probe.until(sensor.get_subscription_count)
    assert probe.parameter("/execution_monitor", "max_adjustments") == 1
    assert probe.parameter("/execution_monitor", "use_sim_time") is False
    assert "/embedded_robot" not in probe.nodes()
    assert events == []

    asked = []

    def close_it(handle):
        asked.append(handle.request.step.action)
        closed = msg.Literal(fact=msg.Fact(name="closed", arguments=["fridge_1"]), positive=True)
        sensor.publish(msg.Observation(literals=[closed]))
        handle.succeed()
        return action.Skill.Result(success=True)

    ActionServer(probe.node, action.Skill, "skill", close_it)
    probe.until(lambda: any(event.kind == "paused" for event in events))
    assert (asked, probe.call(Trigger, "resume").success) == ([], True)
    (ending,) = probe.until(lambda: [event for event in events if event.kind == "subgoal_ended"])
    assert ending.outcome == "succeeded"
    assert asked == [msg.Fact(name="close", arguments=["fridge_1", "kitchen"])]

    probe.until(lambda: " done " in narration(tmp_path))  # it may hear of it after the probe
    nodes = process.children(recursive=True)
    process.send_signal(signal.SIGINT)
    _, left = psutil.wait_procs(nodes, timeout=20)
    assert not any(map(is_alive, left))
    assert "+1.50" in narration(tmp_path)
    assert Path(os.environ["ROS_HOME"], "value_planner/state/belief.sqlite").exists()


def test_a_killed_monitor_is_respawned_and_goes_on_despite_faults(launch, probe, tmp_path):
    home = write(tmp_path, "home.yaml", MILK_OUT)
    settings = {"model": "none", "encoder": "none", "faults": 0.3, "minutes": 0, "speed": 20}
    process = launch("simulation.launch.xml", home=home, **settings)
    events = probe.listen(msg.ExecutionEvent, "events")
    probe.until(lambda: any(event.outcome == "succeeded" for event in events))
    family = filter(is_alive, process.children(recursive=True))
    next(p for p in family if "__node:=execution_monitor" in p.cmdline()).kill()
    (ending,) = probe.until(lambda: [event for event in events if event.kind == "subgoal_ended"])
    kinds = [event.kind for event in events]
    assert (ending.outcome, kinds.count("run_started"), kinds.count("restarted")) == (
        "succeeded",
        1,
        1,
    )
    assert "recovering" in kinds


def test_a_bad_argument_is_reported_and_can_be_corrected(launch, probe):
    launch("simulation.launch.xml", persona="stewart", model="none", encoder="none")
    diagnostics = probe.listen(DiagnosticArray, "/diagnostics", 50)
    decisions = probe.listen(msg.Decision, "decisions")
    probe.until(lambda: any("did you mean 'steward'" in d.status[0].message for d in diagnostics))
    corrected = Parameter("persona", value="steward").to_parameter_msg()
    probe.call(SetParameters, "/value_reasoner/set_parameters", parameters=[corrected])
    assert probe.until(lambda: decisions)[0].persona == "steward"


@pytest.mark.parametrize("name", ["parallel", "overlap required"])
def test_the_simulation_solves_a_users_problem_with_steps_at_once(launch, probe, tmp_path, name):
    domain, problem = (write(tmp_path, f"{i}.pddl", text) for i, text in enumerate(TASKS[name]))
    process = launch(
        "simulation.launch.xml", domain=domain, problem=problem, encoder="none", speed=5
    )
    events = probe.listen(msg.ExecutionEvent, "events")
    probe.until(lambda: any(event.kind == "run_ended" for event in events))
    assert {event.outcome for event in events if event.outcome} == {"succeeded"}
    steps = [event for event in events if event.kind == "step_ended"]
    ends = [step.stamp.sec + step.stamp.nanosec / 1e9 for step in steps]
    assert ends[1] - steps[1].duration < ends[0] - 2
    process.wait(30)
    assert "done  solve p" in narration(tmp_path)


def test_a_bound_robot_starts_paused_with_its_reasoner_elsewhere(launch, probe, start, tmp_path):
    copy_files(tmp_path)
    robot = StandInRobot(probe, things=[Thing("book", (7.5, 2.1, 0.93))])
    files = {name: tmp_path / f"{name}.yaml" for name in ("robot", "home")}
    settings = {"encoder": "none", "reasoner": "false", "state_folder": tmp_path / "state"}
    launch("robot.launch.xml", **files, **settings)
    events = probe.listen(msg.ExecutionEvent, "events")
    questions = probe.listen(msg.Question, "questions")
    probe.until(lambda: "/robot_bridge" in probe.nodes())
    assert "/value_reasoner" not in probe.nodes()
    start("value_reasoner", model="none", kind_encoder="none")
    probe.until(lambda: any(event.kind == "paused" for event in events))
    assert (robot.goals, probe.call(Trigger, "resume").success) == ([], True)
    assert probe.until(lambda: questions)[0].text == "Have you got hold of book_1?"


def test_in_gazebo_it_fetches_through_a_door_and_picks_up_what_it_drops(launch, probe, tmp_path):
    home = """
    robot: {room: hall}
    rooms:
      hall: {cupboard_1: }
      kitchen: {table_1: {on_top: [cup_1]}}
    passages: [{between: [hall, kitchen], door: door_1}]
    states: {closed: [door_1, cupboard_1]}
    """
    files = {"home": write(tmp_path, "home.yaml", home)}
    files["scenario"] = write(tmp_path, "scenario.yaml", "disturbances: [{at: 0, knock: cup_1}]")
    settings = {"persona": "steward", "model": "none", "encoder": "none", "minutes": 0}
    process = launch("gazebo.launch.xml", **files, **settings)
    events, clock = probe.listen(msg.ExecutionEvent, "events"), probe.listen(Clock, "/clock", 10)
    scenes, reports = (
        probe.listen(msg.Scene, "scene"),
        probe.listen(msg.SimulationReport, "simulation/report"),
    )
    odometry, joints = (
        probe.listen(Odometry, "odom", 10),
        probe.listen(JointState, "joint_states", 10),
    )
    frames = probe.listen(import_message_type(TF_TYPE), "/tf", 10)
    markers = {n: probe.listen(MarkerArray, f"markers/{n}") for n in ("home", "scene", "plan")}
    (ending,) = probe.until(lambda: [e for e in events if e.kind == "subgoal_ended"], 200)

    def has(message, *words):
        return any((fact.name, *fact.arguments) == words for fact in message.facts)

    done = [e.action for e in events if e.kind == "step_ended" and e.outcome == "succeeded"]
    assert (ending.outcome, done[0].name) == ("succeeded", "open_door")
    assert [step.arguments[1] for step in done if step.name == "pick"] == [
        "table_1",
        "kitchen_floor",
    ]
    assert any("cup_1 fell" in event.detail for event in events if event.kind == "recovering")
    assert any(has(scene, "on_surface", "cup_1", "kitchen_floor") for scene in scenes)
    probe.until(lambda: has(reports[-1], "in_receptacle", "cup_1", "cupboard_1"))

    assert abs(clock[-1].clock.sec - ending.stamp.sec) < 30
    assert max(abs(message.twist.twist.linear.x) for message in odometry) > 0.5
    assert max(message.position[message.name.index("lift")] for message in joints) > 0.7
    parents = {entry.child_frame_id: entry for entry in frames[-1].transforms}
    assert [parents[name].header.frame_id for name in ("odom", "base_link")] == ["map", "odom"]
    assert "hand" in parents
    # Counted from the wheels, `odom` has hardly drifted in `map`.
    first, last = (frames[index].transforms[0].transform.translation for index in (0, -1))
    assert math.dist((first.x, first.y), (last.x, last.y)) < 0.5
    assert {"hall", "table_1"} <= {marker.ns for marker in markers["home"][-1].markers}
    assert {"cup_1", "door_1"} <= {marker.ns for marker in markers["scene"][-1].markers}
    assert any(m.text == "1.open_door" for array in markers["plan"] for m in array.markers)

    family = process.children(recursive=True)
    process.send_signal(signal.SIGINT)
    assert not any(map(is_alive, psutil.wait_procs(family, timeout=20)[1]))


def test_a_changed_persona_outlives_a_launch_until_another_is_given(launch, probe, tmp_path):
    settings = {"model": "none", "encoder": "none", "state_folder": tmp_path / "state"}
    personas, names = probe.listen(msg.Persona, "persona"), []
    for persona in "steward", "steward", "carer":
        personas.clear()
        process = launch("planner.launch.xml", persona=persona, **settings)
        names.append(probe.until(lambda: personas)[0].name)
        if len(names) == 1:
            weights = [msg.Amount(name="hedonism", value=1.0)]
            assert probe.call(srv.SetPersona, "set_persona", weights=weights).success
            probe.until(lambda: personas[-1].name == "steward, adjusted")
        process.send_signal(signal.SIGINT)
        process.wait(30)
    assert names == ["steward", "steward, adjusted", "carer"]
