"""Tests a killed bridge, forbidden rooms, and two robots, over real DDS."""

from bond.msg import Status
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid
from rclpy.action import ActionServer
from std_msgs.msg import Bool
from support.performer import Performer
from support.probe import LATCHED
from support.rig import TASK, Rig
from support.stand_in_robot import StandInRobot, Thing
from support.worlds import write

from ros_value_planner import action

MOVE = "(move lounge kitchen)"
WITH_A_STUDY = {
    "home": [
        ("  kitchen:\n", "  study:\n  kitchen:\n"),
        ("passages:", "passages:\n  - {between: [lounge, study]}"),
    ],
    "site": [("rooms:", "rooms:\n  study: [[0, 4], [4, 8]]")],
}


def test_a_killed_bridges_goal_is_cancelled_and_nothing_is_sent_until_it_has_stopped(rig):
    robot = StandInRobot(rig.probe, speed=0.01, is_slow_to_stop=True)
    rig.open((*TASK, "value_reasoner"))
    (orphan,) = rig.probe.until(lambda: robot.goals)
    rig.nodes["robot_bridge"].kill()
    rig.start("robot_bridge")
    rig.probe.until(lambda: rig.reported("sent before the restart"))
    rig.probe.spin_for(5)
    assert (robot.goals, orphan.ending) == ([orphan], "")
    robot.is_slow_to_stop = False
    rig.probe.until(lambda: orphan.ending == "canceled", 5)
    robot.speed = 3
    rig.probe.until(lambda: rig.facts("agent_at") == ["(agent_at kitchen)"])


def test_the_emergency_stop_cancels_the_robots_own_goal(rig):
    robot = StandInRobot(rig.probe, speed=0.01)
    stop = rig.probe.node.create_publisher(Bool, "emergency_stop", LATCHED)
    rig.open()
    moving = rig.begin(MOVE)
    (goal,) = rig.probe.until(lambda: robot.goals)
    stop.publish(Bool(data=True))
    assert (rig.result(moving).interrupted, goal.ending) == (True, "canceled")
    assert (rig.do(MOVE).success, robot.goals) == (False, [goal])


def test_before_next_calls_wait_for_the_next_step_even_across_a_restart(rig):
    robot = StandInRobot(rig.probe, percentage=0.2)
    rig.open()
    assert rig.do("(charge charger_1 lounge)").success
    rig.nodes["robot_bridge"].kill()
    rig.probe.until(lambda: "/robot_bridge" not in rig.probe.nodes())
    rig.start("robot_bridge")
    rig.probe.until(rig.is_served)
    rig.probe.spin_for(2)
    assert [goal.server for goal in robot.goals] == ["dock_robot"]
    assert rig.do(MOVE).success
    assert [goal.server for goal in robot.goals[1:]] == ["undock_robot", "navigate_to_pose"]
    assert not rig.probe.node.get_publishers_info_by_topic("/house_rules/mask")


def test_a_robot_that_starts_on_its_dock_is_undocked_once(rig):
    robot = StandInRobot(rig.probe, is_docked=True)
    rig.open()
    rig.probe.until(lambda: rig.level("battery") == 1 and rig.facts("charged"))
    assert (rig.do(MOVE).success, rig.do("(move kitchen lounge)").success) == (True, True)
    assert [goal.server for goal in robot.goals] == ["undock_robot", *["navigate_to_pose"] * 2]


def test_a_person_can_let_a_robot_go_on_that_cannot_be_undocked(rig):
    def answer(handle):
        questions.append(handle.request.text)
        handle.succeed()
        return action.AskPerson.Result(reply="yes")

    questions = []
    ActionServer(rig.probe.node, action.AskPerson, "ask_person", answer)
    StandInRobot(rig.probe, is_docked=True, dock_plugins=("front", "back"))
    rig.open()
    assert rig.do("(charge charger_1 lounge)").success
    assert ("error_code 902" in rig.do(MOVE).detail, questions) == (True, [])
    assert rig.do(MOVE).success
    assert "Can I safely move without that?" in questions[0]


def test_a_node_that_a_manager_activates_keeps_a_bond_until_it_is_deactivated(probe, start):
    beats = probe.listen(Status, "bond", 10)
    start("pddl_grounder", autostart="false")
    for transition in "configure", "activate":
        probe.change_state("pddl_grounder", transition)
    probe.until(lambda: len(beats) > 2)
    assert {(beat.id, beat.active) for beat in beats} == {("pddl_grounder", True)}
    probe.change_state("pddl_grounder", "deactivate")
    probe.until(lambda: not beats[-1].active)


def test_nothing_is_sent_while_a_cancelled_performer_still_runs(rig):
    robot = StandInRobot(rig.probe)
    forks = Performer(rig.probe, "lift", "forks", never_finishes=True)
    rig.open_warehouse(edits={"truck": [("do: plansys2", "do: {use: plansys2, deadline: 3}")]})
    forks.ignores_cancels = True
    lifting = rig.begin("(lift pallet_7 rack)")
    rig.probe.spin_for(4)
    driving = rig.begin("(drive dispatch rack)")
    rig.probe.spin_for(6)
    assert (len(forks.performed), robot.goals) == (1, [])
    forks.ignores_cancels = False
    assert (rig.result(lifting).error, rig.result(driving).success) == ("timeout", True)
    assert rig.reported("nothing serves")[-1].endswith("shutter/open, lower on actions_hub")


def test_a_forbidden_room_is_masked_and_entering_it_cancels_the_move(rig, tmp_path):
    rules = "house_rules: {private: {says: keep out of the study, never: (agent_at study)}}"
    robot = StandInRobot(rig.probe, speed=1.5, detour=[(2, 7.5)])
    masks = rig.probe.listen(OccupancyGrid, "house_rules/mask")
    infos = rig.probe.listen(CostmapFilterInfo, "house_rules/filter_info")
    rig.open(edits=WITH_A_STUDY, house_rules=write(tmp_path, "rules.yaml", rules))

    def cost_at(x, y):
        info = masks[-1].info
        row = int((y - info.origin.position.y) / info.resolution)
        column = int((x - info.origin.position.x) / info.resolution)
        return masks[-1].data[row * info.width + column]

    rig.probe.until(lambda: masks and infos)
    assert [cost_at(2, 6), cost_at(2, 2), cost_at(6, 2)] == [100, 0, 0]
    assert 99 == cost_at(2, 3.8) > cost_at(2, 3.55) > 0
    floor = OccupancyGrid(data=[0] * 200 * 150)
    floor.header.frame_id = "map"
    floor.info.resolution, floor.info.width, floor.info.height = 0.1, 200, 150
    floor.info.origin.position.x = floor.info.origin.position.y = -5.0
    rig.probe.node.create_publisher(OccupancyGrid, "map", LATCHED).publish(floor)
    rig.probe.until(lambda: (masks[-1].info.width, masks[-1].info.height) == (200, 150))
    assert [cost_at(2, 6), cost_at(2, 2), cost_at(-4, -4)] == [100, 0, 0]
    assert infos[0].type == 0
    assert infos[0].filter_mask_topic == "/house_rules/mask"
    assert infos[0].multiplier == 1

    result = rig.do(MOVE)
    assert (result.success, robot.goals[0].ending) == (False, "canceled")
    assert "keep out of the study" in result.detail
    assert 4 < robot.place[1] < 6
    rig.probe.until(lambda: cost_at(2, 6) == 0 and rig.facts("agent_at") == ["(agent_at study)"])
    assert rig.do("(move study lounge)").success
    rig.probe.until(lambda: cost_at(2, 6) == 100)


def test_two_robots_in_two_namespaces_do_not_hear_each_other(probe, start, tmp_path):
    rigs = {}
    robots = {}
    for name, label in (("ann", "remote"), ("bob", "cup")):
        things = [Thing(label, (7.5, 2.1, 0.93))]
        robots[name] = StandInRobot(probe, (6, 2, 0), things, namespace=f"{name}/")
        rigs[name] = Rig(probe, start, tmp_path / name, name)
        edits = {"home": [("{on_top: [book_1]}", "")]}
        rigs[name].open((*TASK, "value_reasoner"), edits, start_paused="true")
    ann, bob = rigs.values()
    probe.until(
        lambda: all(rig.happened("paused") and rig.facts("on_surface") for rig in (ann, bob))
    )
    assert ann.trigger("resume").success
    assert probe.until(lambda: ann.happened("subgoal_ended"))[0].outcome == "succeeded"
    assert ann.facts("on_surface", "agent_at") == [
        "(agent_at lounge)",
        "(on_surface remote_1 table_1)",
    ]
    assert bob.facts("on_surface", "agent_at") == [
        "(agent_at kitchen)",
        "(on_surface cup_1 counter_1)",
    ]
    assert (robots["bob"].goals, bob.happened("resumed")) == ([], [])
    topics = {name for name, _ in probe.node.get_topic_names_and_types()}
    shared = {name for name in topics if not name.startswith(("/ann/", "/bob/"))}
    assert shared == {"/diagnostics", "/parameter_events", "/rosout"}
