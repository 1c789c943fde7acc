"""Tests the bridge's skills against stand-in servers, over real DDS."""

import pytest
from control_msgs.action import GripperCommand, ParallelGripperCommand
from nav2_msgs.action import NavigateAsInHumble
from std_srvs.srv import Empty, SetBool, Trigger
from support.performer import Performer
from support.probe import LATCHED
from support.rig import text_of
from support.stand_in_robot import StandInRobot, Thing
from support.worlds import write

from ros_value_planner import msg

MOVE = 'do: {use: navigate_to_pose, with: {to: "=pose(?to)"}}'
PICK = "(pick book_1 counter_1 kitchen)"


def test_an_abort_is_a_failure_whatever_its_code(rig):
    robot = StandInRobot(rig.probe, aborts=[{"error_code": 0}, {"error_code": 207}])
    rig.open()
    results = [rig.do("(move lounge kitchen)") for _ in range(3)]
    assert [(r.success, r.error) for r in results] == [(False, ""), (False, "timeout"), (True, "")]
    assert (results[0].detail, results[0].part) == ("'navigate_to_pose' was aborted", "base")
    goal = robot.goals[0].request.pose
    assert (goal.header.frame_id, goal.pose.position.x, goal.pose.position.y) == ("map", 6, 2)
    assert (rig.facts("agent_at"), results[2].assumed) == (["(agent_at kitchen)"], [])


def test_an_abort_with_no_code_at_all_is_a_failure(rig):
    StandInRobot(rig.probe, navigation=NavigateAsInHumble, aborts=[{}])
    humble = "navigate_to_pose: {use: navigate_to_pose, type: nav2_msgs/NavigateAsInHumble}"
    rig.open(edits={"robot": [("calls:", f"calls:\n  {humble}")]})
    assert [rig.do("(move lounge kitchen)").success for _ in range(2)] == [False, True]


def test_a_gripper_that_closes_has_missed_and_one_that_stalls_is_holding(rig):
    book = Thing("book", (7.5, 2.1, 0.93))
    robot = StandInRobot(rig.probe, (6, 2, 0), [book], misses=1)
    rig.open()
    missed = rig.do(PICK)
    assert (missed.success, missed.part) == (False, "gripper")
    assert rig.facts("holding", "on_surface") == ["(on_surface book_1 counter_1)"]

    held = rig.do(PICK)
    assert (held.success, robot.held) == (True, book)
    grips = robot.sent_to("gripper_controller/gripper_cmd")
    assert [goal.ending for goal in grips] == ["succeed"] * 4 + ["abort"]
    assert rig.facts("holding", "on_surface") == ["(holding book_1)"]
    assert {text_of(each.fact) for each in held.assumed} == {"(holding book_1)", "(hand_empty)"}
    assert "(holding book_1)" in {text_of(each.fact) for each in rig.scenes[-1].assumed}


@pytest.mark.parametrize("gripper", [GripperCommand, ParallelGripperCommand])
def test_either_gripper_controller_holds_a_thing_that_is_thinner_than_its_tolerance(rig, gripper):
    card = Thing("book", (7.5, 2.1, 0.93), width=0.005)
    robot = StandInRobot(rig.probe, (6, 2, 0), [card], gripper=gripper)
    rig.open()
    assert (rig.do(PICK).detail, robot.held) == ("", card)


def test_a_server_of_another_type_is_named_with_its_type(rig):
    StandInRobot(rig.probe, navigation=NavigateAsInHumble)
    rig.open()
    (told,) = rig.probe.until(lambda: rig.reported("nothing serves"), 20)
    assert "navigate_to_pose (it is served as nav2_msgs/action/NavigateAsInHumble" in told


def test_a_goal_waits_for_a_server_that_is_not_active_yet(rig):
    robot = StandInRobot(rig.probe, is_active=False)
    robot.serve_lifecycle_state()
    rig.open()
    rig.probe.until(lambda: rig.reported("navigate_to_pose (its node is not active)"), 20)
    moving = rig.begin("(move lounge kitchen)")
    rig.probe.until(lambda: robot.refusals > 7, 30)
    robot.is_active = True
    assert (rig.result(moving).success, len(robot.goals)) == (True, 1)


def test_a_performer_is_told_who_asks_and_for_how_long_and_its_death_is_noticed(rig):
    forks = Performer(rig.probe, "lift", "forks", never_finishes=True)
    rig.open_warehouse(node_name="truck")
    lifting = rig.begin("(lift pallet_7 rack)", duration=10.0)
    rig.probe.until(lambda: forks.performed)
    assert (forks.requester, forks.planned_duration) == ("truck", 10)
    forks.is_dead = True
    result = rig.result(lifting)
    assert (result.error, "forks has been silent" in result.detail) == ("hardware_fault", True)


def test_a_performer_that_restarts_in_mid_step_fails_the_step_at_once(rig):
    forks = Performer(rig.probe, "lift", "forks", never_finishes=True)
    rig.open_warehouse()
    lifting = rig.begin("(lift pallet_7 rack)")
    rig.probe.until(lambda: forks.performed)
    forks.restart()
    assert "forks is idle, and has given no result" in rig.result(lifting).detail


def test_a_detector_that_falls_silent_does_not_deny_a_good_grasp(rig):
    book = Thing("book", (7.5, 2.1, 0.93))
    StandInRobot(rig.probe, (6, 2, 0), [book], publishes_empty_arrays=False)
    rig.open()
    rig.do(PICK)
    rig.probe.until(lambda: rig.facts("holding", "on_surface") == ["(holding book_1)"], 5)


def test_a_thing_that_is_dropped_is_not_believed_to_be_placed(rig):
    book = Thing("book", (7.5, 2.1, 0.93))
    robot = StandInRobot(rig.probe, (6, 2, 0), [book])
    rig.open()
    assert rig.do(PICK).success
    robot.things.remove(book)
    result = rig.do("(place book_1 counter_1 kitchen)")
    assert (result.success, result.error) == (False, "effect_missing")
    assert rig.facts("holding", "on_surface", "hand_empty") == ["(hand_empty)"]


def test_a_performer_that_confirms_and_goes_silent_times_out_and_is_cancelled(rig):
    silent = Performer(rig.probe, "lift", "forks_1", never_finishes=True)
    rig.open_warehouse(edits={"truck": [("do: plansys2", "do: {use: plansys2, deadline: 4}")]})
    result = rig.do("(lift pallet_7 rack)")
    assert (result.success, result.error) == (False, "timeout")
    rig.probe.until(lambda: silent.performed == silent.cancelled == [["pallet_7", "rack"]], 5)
    rig.probe.until(lambda: rig.facts("forks_free", "carrying") == ["(forks_free)"], 5)

    pair = [Performer(rig.probe, "lower", name) for name in ("forks_2", "forks_3")]
    assert rig.do("(lower pallet_7 rack)").success
    assert sorted(len(performer.performed) for performer in pair) == [0, 1]


def test_services_topics_and_an_earlier_result(rig):
    sequence = """do:
      - {use: trigger, service: badge, as: badge}
      - {use: set_bool, service: lamp, with: {data: true}}
      - {use: empty, service: beep}
      - topic: said
        type: ros_value_planner/Fact
        send: {name: =badge.message, arguments: ["?to"]}"""
    answers = [False, True]
    asked = []

    def set_lamp(request, _):
        asked.append(request.data)
        return SetBool.Response(success=True)

    node = rig.probe.node
    node.create_service(
        Trigger, "badge", lambda *_: Trigger.Response(success=answers.pop(0), message="b7")
    )
    node.create_service(SetBool, "lamp", set_lamp)
    node.create_service(Empty, "beep", lambda _, response: response)
    said = rig.probe.listen(msg.Fact, "said", 10)
    rig.open_warehouse(edits={"truck": [(MOVE, sequence)]})
    refused = rig.do("(drive dispatch rack)")
    assert (refused.success, refused.detail, asked) == (False, "'badge' failed (message b7)", [])
    assert rig.do("(drive dispatch rack)").success
    assert (asked, text_of(rig.probe.until(lambda: said)[0])) == ([True], "(b7 rack)")


def test_a_python_skill_plugs_in_by_entry_point(rig, monkeypatch, tmp_path):
    metadata = tmp_path / "site" / "mine-1.dist-info"
    metadata.mkdir(parents=True)
    write(metadata, "METADATA", "Name: mine\nVersion: 1\n")
    write(metadata, "entry_points.txt", "[ros_value_planner.skills]\ntwice = mine:twice\n")
    source = """
        async def twice(robot):
            for pose in robot.evaluate("pose('lounge')"), robot.inputs["to"]:
                goal = {"pose": pose}
                await robot.send_goal("navigate_to_pose", "nav2_msgs/NavigateToPose", goal)
    """
    write(metadata.parent, "mine.py", source)
    monkeypatch.setenv("PYTHONPATH", str(metadata.parent), prepend=":")
    robot = StandInRobot(rig.probe, aborts=[{}])
    rig.open(edits={"robot": [(MOVE, 'do: {python: twice, send: {to: "=pose(?to)"}}')]})
    assert [rig.do("(move lounge kitchen)").success for _ in range(2)] == [False, True]
    assert [goal.request.pose.pose.position.x for goal in robot.goals] == [2, 2, 6]


def test_what_is_unbound_or_too_heavy_is_refused_and_a_robot_with_a_low_battery_docks(rig):
    robot = StandInRobot(rig.probe, percentage=0.2)
    rig.open(edits={"site": [("tops:", "masses: {book: 3}\ntops:")]})
    for step, why in (("(wipe table_1 lounge)", "no skill"), (PICK, "too heavy")):
        result = rig.do(step)
        assert (result.refused, why in result.detail, robot.goals) == (True, True, [])
    assert rig.do("(charge charger_1 lounge)").success
    assert (robot.goals[0].request.dock_id, rig.facts("charged")) == ("home_dock", ["(charged)"])


def test_a_speakers_goal_that_will_not_stop_holds_up_no_skill(rig):
    """A slow base stands in for the speaker, as any action will do."""
    speaker = StandInRobot(rig.probe, namespace="speaker/", speed=0.01, is_slow_to_stop=True)
    StandInRobot(rig.probe)
    say = "action: speaker/navigate_to_pose, type: nav2_msgs/NavigateToPose, deadline: 2"
    say += ", send: {pose: \"=pose('kitchen')\", behavior_tree: =text}"
    rig.open(edits={"robot": [("facts:", f"tell: {{{say}}}\nfacts:")]})
    alerts = msg.Alerts(alerts=[msg.Alert(id="fire", kind="hazard", text="The stove is on.")])
    rig.probe.node.create_publisher(msg.Alerts, "alerts", LATCHED).publish(alerts)
    rig.probe.until(lambda: rig.reported("did not finish within 2 s"))
    assert rig.do("(move lounge kitchen)").success
    told = [(goal.request.behavior_tree, goal.ending) for goal in speaker.goals]
    assert told == [("The stove is on.", "")]


def test_start_up_names_every_missing_server_and_topic(rig):
    rig.open()
    (servers,) = rig.probe.until(lambda: rig.reported("nothing serves"), 15)
    assert set(servers.removeprefix("nothing serves: ").split(", ")) == {
        "navigate_to_pose",
        "dock_robot",
        "undock_robot",
        "move_action",
        "gripper_controller/gripper_cmd",
        "arm_controller/follow_joint_trajectory",
    }
    rig.probe.until(lambda: rig.reported("nothing publishes: battery_state, tf, detections"))
