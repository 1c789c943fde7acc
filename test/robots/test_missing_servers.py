"""What the planner does while a server, such as Nav2's, has not started yet."""

from support.loop import run_home
from support.requests import BARE, asked, goal

from ros_value_planner.messages import ports
from ros_value_planner.messages.robot import Capabilities, Limit

WITHOUT_NAV2 = Capabilities(limits=(Limit("move", why="it is missing"),), missing=("navigate",))


def test_a_patrol_waits_for_the_server_and_begins_when_that_is_there():
    async def nav2_starts_late(bus):
        bus.publish(ports.CAPABILITIES, WITHOUT_NAV2)
        await bus.sleep(30)
        bus.publish(ports.CAPABILITIES, Capabilities())

    run = run_home(BARE, sight="room", meanwhile=nav2_starts_late, minutes=2)
    assert sorted(run.outcomes) == [
        ("look round bedroom", "succeeded"),
        ("look round kitchen", "succeeded"),
    ]


def test_a_request_outlasts_a_restart_of_the_server():
    async def nav2_restarts(bus):
        await bus.sleep(5)
        bus.publish(ports.CAPABILITIES, WITHOUT_NAV2)
        await bus.sleep(25)
        bus.publish(ports.CAPABILITIES, Capabilities())

    run = asked(BARE, goal("milk"), meanwhile=nav2_restarts, answer_timeout=30, minutes=4)
    assert "failed" in [outcome for _, outcome in run.outcomes]
    assert [request["phase"] for request in run.result["requests"]] == ["met"]


def test_a_request_that_cannot_be_met_names_the_missing_server():
    async def nav2_is_missing(bus):
        bus.publish(ports.CAPABILITIES, WITHOUT_NAV2)

    run = asked(BARE, goal("lamp"), meanwhile=nav2_is_missing, minutes=1)
    (request,) = run.result["requests"]
    assert request["detail"] == "no way was found to do 'lamp'; nothing serves navigate just now"
