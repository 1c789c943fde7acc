"""Tests the action client against a server whose replies are lost, over real DDS."""

import asyncio

import pytest
import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient, ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from support.worlds import fact

from ros_value_planner import action
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import RefusedError, until
from ros_value_planner.messages.robot import SkillGoal
from ros_value_planner.ros.ros_bus import RosBus
from ros_value_planner.ros.threads import Threads
from ros_value_planner.world.facts import Step

GOAL = SkillGoal("skill_1", Step(fact("(move hall kitchen)"), 0.0, 8.0))
TIMEOUT_SECONDS = 20
# This is less than the 10 s for which a cancelled call still waits for the goal's reply.
CANCEL_SECONDS = 8


class LossyServer:
    """A skill server that drops replies, as Fast DDS does until it has discovered the client.

    A goal is accepted or refused when the test calls `decide`, and succeeds when it calls `finish`.
    """

    def __init__(self, node, threads, monkeypatch):
        self.drops_goal_replies = True
        self.result_replies_to_drop = 0
        # These record every reply, whether it is dropped or not.
        self.goal_replies = []
        self.result_statuses = []
        self.is_running = False
        self.was_cancelled = False
        self._threads = threads
        self._decision = Future(executor=threads.executor)
        self._ending = Future(executor=threads.executor)
        self.action_server = ActionServer(
            node,
            action.Skill,
            "skill",
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._on_goal,
            cancel_callback=self._on_cancel,
        )
        self._intercept_replies(type(self.action_server._handle), monkeypatch)

    def decide(self, response=GoalResponse.ACCEPT):
        self._resolve(self._decision, response)

    def finish(self):
        self._resolve(self._ending, None)

    def _resolve(self, future, result):
        future.set_result(result)
        # An idle executor would not notice that the future is done.
        self._threads.executor.wake()

    def _intercept_replies(self, native_server, monkeypatch):
        send_goal_response = native_server.send_goal_response
        send_result_response = native_server.send_result_response

        def send_or_drop_goal_response(server, header, response):
            self.goal_replies.append(response.accepted)
            if not self.drops_goal_replies:
                send_goal_response(server, header, response)

        def send_or_drop_result_response(server, header, response):
            self.result_statuses.append(response.status)
            if len(self.result_statuses) > self.result_replies_to_drop:
                send_result_response(server, header, response)

        monkeypatch.setattr(native_server, "send_goal_response", send_or_drop_goal_response)
        monkeypatch.setattr(native_server, "send_result_response", send_or_drop_result_response)

    async def _on_goal(self, _):
        return await self._decision

    def _on_cancel(self, _):
        self.finish()
        return CancelResponse.ACCEPT

    async def _execute(self, handle):
        self.is_running = True
        await self._ending
        if handle.is_cancel_requested:
            self.was_cancelled = True
            handle.canceled()
            return action.Skill.Result()
        handle.succeed()
        return action.Skill.Result(success=True, detail="arrived")


@pytest.fixture
def run(domain_id, monkeypatch):
    """Give a function that runs `script(bus, server)`, and checks that one goal was sent."""
    rclpy.init(args=[], domain_id=domain_id, signal_handler_options=SignalHandlerOptions.NO)
    client_node = rclpy.create_node("client")
    server_node = rclpy.create_node("server")

    async def run_script(script):
        client_threads = Threads()
        server_threads = Threads()
        bus = RosBus(client_node, ports.MONITOR, client_threads)
        server = LossyServer(server_node, server_threads, monkeypatch)
        client_threads.start(client_node)
        server_threads.start(server_node)
        try:
            assert await until(lambda: bus.is_served(ports.SKILL), TIMEOUT_SECONDS)
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await script(bus, server)
            assert len(server.goal_replies) == 1
        finally:
            client_threads.stop(10)
            server_threads.stop(10)

    yield lambda script: asyncio.run(run_script(script))
    for node in (client_node, server_node):
        for waitable in list(node.waitables):
            if isinstance(waitable, ActionServer | ActionClient):
                waitable.destroy()
        node.destroy_node()
    rclpy.shutdown()


@pytest.mark.slow
@pytest.mark.parametrize("lost_results", [0, 1])
def test_the_result_arrives_although_the_reply_to_the_goal_is_lost(run, lost_results):
    async def script(bus, server):
        server.result_replies_to_drop = lost_results
        server.decide()
        server.finish()
        result = await bus.call(ports.SKILL, GOAL)
        assert (result.success, result.detail) == (True, "arrived")

    run(script)


@pytest.mark.slow
@pytest.mark.parametrize("is_reply_lost", [True, False])
def test_a_goal_that_the_server_does_not_know_yet_has_not_ended(run, is_reply_lost):
    async def script(bus, server):
        server.drops_goal_replies = is_reply_lost
        call = asyncio.create_task(bus.call(ports.SKILL, GOAL))
        assert await until(lambda: server.result_statuses, TIMEOUT_SECONDS)
        assert server.result_statuses[0] == GoalStatus.STATUS_UNKNOWN
        server.decide()
        assert await until(lambda: server.is_running, TIMEOUT_SECONDS)
        assert not call.done()
        server.finish()
        assert (await call).success

    run(script)


@pytest.mark.slow
def test_a_late_refusal_is_still_a_refusal(run):
    async def script(bus, server):
        server.drops_goal_replies = False
        call = asyncio.create_task(bus.call(ports.SKILL, GOAL))
        assert await until(lambda: server.result_statuses, TIMEOUT_SECONDS)
        server.decide(GoalResponse.REJECT)
        with pytest.raises(RefusedError):
            await call

    run(script)


def test_a_goal_whose_reply_is_lost_is_cancelled_at_once(run):
    async def script(bus, server):
        server.decide()
        call = asyncio.create_task(bus.call(ports.SKILL, GOAL))
        assert await until(lambda: server.is_running, TIMEOUT_SECONDS)
        call.cancel()
        await asyncio.wait([call])
        assert await bus.stopped(ports.SKILL, CANCEL_SECONDS)
        assert server.was_cancelled

    run(script)


@pytest.mark.slow
def test_a_goal_that_is_accepted_after_the_cancel_is_cancelled_although_its_reply_is_lost(run):
    async def script(bus, server):
        call = asyncio.create_task(bus.call(ports.SKILL, GOAL))
        assert await until(lambda: server.result_statuses, TIMEOUT_SECONDS)
        call.cancel()
        await asyncio.wait([call])
        assert not await bus.stopped(ports.SKILL, 0.5)
        server.decide()
        assert await bus.stopped(ports.SKILL, CANCEL_SECONDS)
        assert server.was_cancelled

    run(script)
