"""Times the reaction to a hazard, from its observation to the cancel of the running skill.

The four nodes and a bare relay are timed in turn. This process is the sensor and the robot for
both, and keeps the reasoner's model busy.
"""

import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.task import Future

from ros_value_planner import action, msg, srv
from ros_value_planner.app.node_processes import NodeProcesses
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.messages import ports
from ros_value_planner.ros.command_clients import temporary_node
from ros_value_planner.ros.isolation import loopback_environment, unused_domain
from ros_value_planner_benchmarks.recovery import relay

_START_SECONDS = 300
_WARM_UP = 5
_PAUSE_SECONDS = 0.1, 0.3
_SPILL = "spilled", "floor_1"
_MOPPING = "mop_up"


def _observation(is_spilled: bool) -> Any:
    fact = msg.Fact(name=_SPILL[0], arguments=_SPILL[1:])
    return msg.Observation(literals=[msg.Literal(fact=fact, positive=is_spilled)])


class _Robot:
    """A robot that finishes mopping at once, and keeps any other skill running until a cancel."""

    def __init__(self, node: Any, skill: str, topic: str) -> None:
        self.sensor = node.create_publisher(msg.Observation, topic, 10)
        self.cancelled_at = 0.0
        self.working: Any = None
        self._node = node
        group = ReentrantCallbackGroup()
        ActionServer(
            node,
            action.Skill,
            skill,
            self._perform,
            callback_group=group,
            cancel_callback=self._cancel,
        )

    def _cancel(self, _: object) -> Any:
        self.cancelled_at = time.perf_counter()
        self._node.executor.create_task(self.working.set_result, None)
        self.working = None
        return CancelResponse.ACCEPT

    async def _perform(self, handle: Any) -> Any:
        if handle.request.step.action.name == _MOPPING:
            self.sensor.publish(_observation(False))
            handle.succeed()
            return action.Skill.Result(success=True)
        self.working = Future(executor=self._node.executor)
        await self.working
        handle.canceled()
        return action.Skill.Result()


class _ModelLoad:
    """Keeps the model busy, by asking a new question whenever one is answered."""

    def __init__(self, node: Any) -> None:
        self.client = node.create_client(srv.JudgeRecovery, ports.JUDGE.name)
        self.answers = 0

    def ask(self, future: Any = None) -> None:
        self.answers += bool(future and future.result().fits)
        failure = f"attempt {self.answers} failed, " + "and the way is blocked, " * 20
        request = srv.JudgeRecovery.Request(failure=failure, options=["wait", "go round"])
        self.client.call_async(request).add_done_callback(self.ask)


def reaction_figures(model: str, hazards: int) -> dict[str, float]:
    """Start the nodes and the relay, time this many hazards, and return the figures."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="value-planner-")))
        os.environ.update(loopback_environment(stack.enter_context(unused_domain())))
        nodes = NodeProcesses(folder, lambda *_: None)
        stack.callback(nodes.stop)
        settings = {"model": model, "kind_encoder": "none", "state_folder": str(folder)}
        if is_no_model(model):
            settings["encoder"] = "none"
        for name in (ports.SCENE_GRAPH, ports.REASONER, ports.GROUNDER, ports.MONITOR):
            nodes.start(name, settings | {"skill_timeout_margin": "3600"})
        for half in ("forward", "cancel"):
            command = [sys.executable, "-P", "-m", relay.__name__, half]
            stack.callback(subprocess.Popen(command, stderr=subprocess.DEVNULL).kill)
        node_times, relay_times, answers = _measure(
            stack.enter_context(temporary_node("/")), nodes, model, hazards
        )
    p95 = float(np.quantile(node_times, 0.95))
    relay_p95 = float(np.quantile(relay_times, 0.95))
    figures = {"reaction_p95_ms": round(1000 * p95, 2), "relay_p95_ms": round(1000 * relay_p95, 2)}
    name = "reaction_vs_relay" if answers else "reaction_vs_relay_with_no_model"
    return {name: round(p95 / relay_p95, 3)} | figures | {"model_answers_meanwhile": answers}


def _measure(
    node: Any, nodes: NodeProcesses, model: str, hazards: int
) -> tuple[list[float], list[float], int]:
    """Return the reaction times of the nodes and of the relay, and how often the model answered."""
    executor = SingleThreadedExecutor()
    executor.add_node(node)

    def spin_until(condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not condition():
            executor.spin_once(timeout_sec=0.02)
            if time.monotonic() > deadline:
                raise nodes.failure() or ValuePlannerError("the nodes stopped reacting")

    # The home starts with hazards of its own, which a spill would not interrupt.
    belief = node.create_client(srv.UpdateBelief, ports.UPDATE_BELIEF.name)
    spin_until(belief.service_is_ready)
    time.sleep(1)
    calm = msg.Observation(covers=[_SPILL[0], "switched_on"])
    spin_until(belief.call_async(srv.UpdateBelief.Request(observation=calm)).done)
    robots = (
        _Robot(node, ports.SKILL.name, ports.OBSERVATIONS.name),
        _Robot(node, relay.SKILL, relay.INPUT),
    )
    spin_until(lambda: all(robot.working for robot in robots))
    load = _ModelLoad(node)
    if not is_no_model(model):
        spin_until(load.client.service_is_ready)
        load.ask()

    def reaction_of(robot: _Robot) -> float:
        spin_until(lambda: all(robot.working for robot in robots))
        start = time.monotonic() + rng.uniform(*_PAUSE_SECONDS)
        spin_until(lambda: time.monotonic() > start)
        hazard = _observation(True)
        published_at = time.perf_counter()
        robot.sensor.publish(hazard)
        spin_until(lambda: robot.cancelled_at > published_at)
        return robot.cancelled_at - published_at

    rng = random.Random(0)
    times: dict[_Robot, list[float]] = {robot: [] for robot in robots}
    for _ in range(_WARM_UP + hazards):
        for robot in rng.sample(robots, len(robots)):
            times[robot].append(reaction_of(robot))
    node_times, relay_times = (times[robot][_WARM_UP:] for robot in robots)
    return node_times, relay_times, load.answers
