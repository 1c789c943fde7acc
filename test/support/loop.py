"""The product's own loop on the simulated clock, with parts that a test can replace."""

import asyncio
import io
import json
from collections import defaultdict
from dataclasses import dataclass, replace

from rich.console import Console

from ros_value_planner.app.settings import MonitorSettings, ReasonerSettings, SightSettings
from ros_value_planner.app.wiring.cores import NODES, build_monitor
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.app.wiring.robots import build_room_sight
from ros_value_planner.files import parse_yaml
from ros_value_planner.language.interface import Completion, LabelScores, Ranking
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest, wait_forever
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.fault_script import read_fault_script
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.tools.narrator import Narrator
from ros_value_planner.tools.terminal import Terminal
from support.worlds import KNOWLEDGE, VALUES, home

QUIET = replace(load_dynamics(KNOWLEDGE), hourly_rates={})


class ScriptedModel:
    """Favours the option that contains `phrase`, and writes each of `replies` in turn."""

    name = "scripted"

    def __init__(self, phrase="", replies=()):
        self.replies = list(replies)
        self.phrase = phrase

    def choose(self, question, opening, options):
        return Ranking(tuple(float(self.phrase in option) for option in options), tokens=10)

    def warm_up(self, seconds):
        return "from a script"

    def label(self, task, texts):
        """Favour no label, so that this model cannot tell what things are like."""
        return LabelScores(((0.0,) * len(task.labels),) * len(texts), tokens=10)

    def write(self, question, schema, max_tokens):
        reply = self.replies.pop(0) if self.replies else "I have nothing more to say."
        return Completion(reply if isinstance(reply, str) else json.dumps(reply), tokens=10)


class Recorder:
    def __init__(self):
        self.messages = defaultdict(list)

    async def run(self, bus):
        topics = ports.DECISIONS, ports.LEDGER, ports.PLAN, ports.EVENTS, ports.QUESTIONS
        for topic in (*topics, ports.MODEL_STATUS):
            bus.subscribe(topic, self.messages[topic.name].append)
        await wait_forever()


class Intercepted:
    """A robot whose skills go through `intercept(bus, goal, perform)` first."""

    def __init__(self, robot, intercept):
        self._robot, self._intercept = robot, intercept

    async def run(self, bus):
        intercept = self._intercept

        class InterceptingBus:
            def __getattr__(self, name):
                return getattr(bus, name)

            def serve_action(self, action, handler):
                bus.serve_action(
                    action, lambda goal, say: intercept(bus, goal, lambda: handler(goal, say))
                )

        await self._robot.run(InterceptingBus())


@dataclass
class Run:
    result: dict
    text: str
    messages: dict

    @property
    def decisions(self):
        return self.messages["decisions"]

    @property
    def outcomes(self):
        return [(entry["description"], entry["outcome"]) for entry in self.result["subgoals"]]

    @property
    def recoveries(self):
        return self.result["recoveries"]

    @property
    def remedies(self):
        return [(entry["error"], entry["remedy"]) for entry in self.recoveries]

    @property
    def actions(self):
        return [entry["action"] for entry in self.result["actions"]]


class Acting:
    """A person or another node, who does `script(bus)` during the run."""

    def __init__(self, script):
        self._script = script

    async def run(self, bus):
        await self._script(bus)
        await wait_forever()


class Restarted:
    """A monitor that dies when its status is as `when` says, and is started again."""

    def __init__(self, when, **settings):
        self._when, self._settings = when, MonitorSettings.among(settings)

    async def run(self, bus):
        first = build_monitor(self._settings)
        work = asyncio.create_task(first.run(bus))
        await Latest(bus, ports.MONITOR_STATUS).until(self._when)
        first._close = lambda *_, **__: asyncio.sleep(0)  # as a killed one, it tidies nothing
        work.cancel()
        await build_monitor(self._settings).run(bus)


def run_home(
    home_text,
    *,
    minutes=4,
    model=None,
    intercept=None,
    replacing=None,
    faults="[]",
    meanwhile=None,
    memory=None,
    answers=None,
    **settings,
):
    world, text, recorder = home(home_text), io.StringIO(), Recorder()
    settings |= {"minutes": minutes, "model": model.name if model else "none"}
    settings.setdefault("kind_encoder", "none")
    cores = {
        name: NODES[name].build(NODES[name].settings.among(settings))
        for name in ("pddl_grounder", "execution_monitor")
    }
    cores["value_reasoner"] = build_reasoner(
        ReasonerSettings.among(settings), model, answers=answers
    )
    simulation = Simulation(world, QUIET, VALUES, seed=0)
    script = read_fault_script(parse_yaml(f"faults: {faults}", "faults"), world.state.universe)
    seeing = SightSettings.among(settings)
    sight, known = build_room_sight(simulation, seeing), seeing.initially_known(world)
    robot = EmbeddedRobot(simulation, 1, FaultInjector(simulation, script=script), sight=sight)
    cores |= {"someone": Acting(meanwhile)} if meanwhile else {}
    narrator = Narrator(Terminal(Console(file=text, width=200)), simulated=True)
    cores |= {
        "scene_graph": SceneGraph(known, None, None, memory, seeing.spots()),
        "robot": Intercepted(robot, intercept) if intercept else robot,
        "recorder": recorder,
        "narrator": narrator,
    }
    run_in_process(cores | (replacing or {}))
    return Run(narrator.log.as_json(), text.getvalue(), recorder.messages)
