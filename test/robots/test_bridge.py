"""Tests announcements, missing servers and silent sensors, on the simulated clock."""

import asyncio
from dataclasses import dataclass, field, replace

import pytest
from support.smart_home import SPEAKER, write_smart_home
from support.worlds import fact
from typer.testing import CliRunner

from ros_value_planner.app.commands.app import app
from ros_value_planner.app.settings import BridgeSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.app.wiring.robots import build_bridge
from ros_value_planner.messages import ports
from ros_value_planner.messages.people import (
    Alert,
    AlertKind,
    Alerts,
    Question,
    QuestionKind,
    Reply,
)
from ros_value_planner.messages.robot import ForeignMessage, Limit, SilentSensor, SkillGoal
from ros_value_planner.robots.bridge import caller, calls
from ros_value_planner.robots.bridge.capabilities import UNBOUND
from ros_value_planner.world.facts import Step

LEAK = Alert(1.0, "leak", AlertKind.HAZARD, "=floor_1 is wet ?f", "spill", ("floor_1",), 5.0)
MUTE = Alert(2.0, "mute", AlertKind.SENSOR, "a sensor is silent")
QUESTION = Question(3.0, "q1", QuestionKind.HELP, "Can you help?", 30.0)
SAY = "{service: say, type: std_srvs/srv/Trigger, deadline: 4}"
HEATER = SilentSensor("heater/state", fact("(switched_on heater_1)"))
LAMP = SilentSensor("lamp/state", fact("(switched_on lamp_1)"))


@dataclass(frozen=True)
class GraphBus(LocalBus):
    """A bus on which a topic can lack a publisher."""

    unpublished: set = field(default_factory=set)

    def has_publisher(self, name):
        return name not in self.unpublished


class Harness:
    """Plays the nodes and devices around a bridge, and records what the bridge publishes."""

    def __init__(self):
        self.bus = GraphBus(Network(), "robot_bridge")
        self.capabilities = []
        self.fallbacks = []
        self.calls = []
        self.bus.subscribe(ports.CAPABILITIES, self.capabilities.append)
        self.bus.subscribe(ports.FALLBACKS, self.fallbacks.append)
        self.bus.subscribe(ports.ROBOT_CALLS, self.calls.append)

    def listen(self, topic="speech"):
        heard = []
        self.bus.watch(topic, heard.append)
        return heard

    def serve(self, *names, seconds=0.0):
        requests = []

        async def answer(request):
            requests.append(request)
            await asyncio.sleep(seconds)
            return ForeignMessage({"success": True})

        self.bus.network.servers |= dict.fromkeys(names, answer)
        return requests

    def send(self, topic, data):
        self.bus.foreign_publisher(topic, "std_msgs/msg/Bool")({"data": data})

    async def alert(self, *alerts):
        self.bus.publish(ports.ALERTS, Alerts(self.bus.now(), alerts))
        await asyncio.sleep(1)

    async def do(self, step):
        return await self.bus.call(ports.SKILL, SkillGoal("skill_1", Step(fact(step), 0.0, 8.0)))

    def server_limits(self):
        return [limit for limit in self.capabilities[-1].limits if "server" in limit.why]

    def failures_to_tell(self):
        return [entry.detail for entry in self.fallbacks if "could not tell" in entry.detail]


@pytest.fixture
def run(tmp_path):
    """Give a function that runs a script beside a bridge, whose robot file has these edits."""

    def run(script, *edits, dry_run=False):
        settings = {name: str(path) for name, path in write_smart_home(tmp_path, *edits).items()}
        settings |= {"encoder": "none", "state_folder": str(tmp_path)}
        scene_graph = NODES["scene_graph"]
        cores = (
            scene_graph.build(scene_graph.settings.among(settings)),
            build_bridge(BridgeSettings.among(settings), dry_run=dry_run),
        )

        async def main():
            harness = Harness()
            async with asyncio.timeout(600), asyncio.TaskGroup() as group:
                tasks = [group.create_task(core.run(harness.bus)) for core in cores]
                await script(harness)
                for task in tasks:
                    task.cancel()

        run_simulated(main())

    return run


def test_each_raising_and_each_question_is_told_once_even_in_an_emergency_stop(run):
    async def script(harness):
        heard = harness.listen()
        await asyncio.sleep(1)
        harness.send(ports.EMERGENCY_STOP, True)
        await harness.alert(LEAK)
        assert (await harness.do("(switch_off lamp_1 hall)")).interrupted
        await harness.alert(replace(LEAK, text="it is still wet"), MUTE)
        await harness.alert(MUTE)
        await harness.alert(replace(LEAK, stamp=9.0), MUTE)
        for question in (QUESTION, replace(QUESTION, stamp=12.0, reply=Reply.YES)):
            harness.bus.publish(ports.QUESTIONS, question)
            await asyncio.sleep(1)
        texts = [LEAK.text, MUTE.text, LEAK.text, QUESTION.text]
        assert heard == [{"data": text} for text in texts]

    run(script)


def test_a_call_can_choose_what_it_tells_and_use_every_field(run):
    selective = """topic: speech
    type: ros_value_planner/Alert
    when: kind == 'hazard' and severity > 1
    send: {id: =id, kind: =kind, text: =text, rule: =rule, objects: =objects, severity: =severity}
"""

    async def script(harness):
        heard = harness.listen()
        await harness.alert(MUTE, LEAK)
        fields = {"id": "leak", "kind": "hazard", "text": LEAK.text, "rule": "spill"}
        assert heard == [fields | {"objects": ["floor_1"], "severity": 5}]

    run(script, (SPEAKER, selective))


def test_a_python_plug_in_is_given_the_text(run, monkeypatch):
    told = []

    async def notify(robot):
        told.append((robot.inputs["message"], robot.evaluate("kind")))

    for module in (caller, calls):
        monkeypatch.setattr(module, "load_plugin", lambda kind, name: {"notify": notify}[name])
    run(lambda harness: harness.alert(LEAK), (SPEAKER, "{python: notify, send: {message: =text}}"))
    assert told == [(LEAK.text, "hazard")]


def test_a_speaker_that_hangs_times_out_and_holds_up_neither_skills_nor_other_calls(run):
    async def script(harness):
        heard = harness.listen()
        said = harness.serve("say", seconds=1000)
        harness.serve("lamp/off")
        await harness.alert(LEAK, MUTE)
        harness.send("lamp/state", False)
        assert (await harness.do("(switch_off lamp_1 hall)")).success
        assert (len(heard), len(said), harness.failures_to_tell()) == (2, 1, [])
        await harness.alert(LEAK)
        await asyncio.sleep(60)
        assert len(said) == 1  # The second alert was cleared before its turn came.
        cause = "'say' did not finish within 4 s"
        assert harness.failures_to_tell() == [f'could not tell "{LEAK.text}": {cause}']

    run(script, (SPEAKER, f"{SAY}\n  - {SPEAKER}"))


def test_a_skill_that_hangs_does_not_hold_up_an_alert(run):
    async def script(harness):
        heard = harness.listen()
        requests = harness.serve("lamp/off", seconds=50)
        await asyncio.sleep(1)
        skill = asyncio.create_task(harness.do("(switch_off lamp_1 hall)"))
        await asyncio.sleep(1)
        await harness.alert(LEAK)
        assert (len(requests), skill.done(), heard) == (1, False, [{"data": LEAK.text}])

    run(script)


def test_a_missing_speaker_disables_no_skill_and_tells_what_is_open_when_it_comes(run):
    async def script(harness):
        harness.serve("heater/off", "lamp/off")
        await harness.alert(MUTE, LEAK)
        await asyncio.sleep(60)
        assert (harness.capabilities[-1].missing, harness.server_limits()) == (("speech",), [])
        cause = "nothing serves 'speech'"
        assert harness.failures_to_tell() == [f'could not tell "{MUTE.text}": {cause}']
        await harness.alert(MUTE)
        heard = harness.listen()
        await asyncio.sleep(60)
        assert heard == [{"data": MUTE.text}]

    run(script)


def test_a_dry_run_shows_what_would_be_told_and_misses_nothing(run):
    async def script(harness):
        heard = harness.listen()
        await harness.alert(MUTE)
        await asyncio.sleep(60)
        shown = [(call.name, call.request, call.dry_run) for call in harness.calls]
        assert (shown, heard) == ([("speech", "{data: a sensor is silent}", True)], [])
        assert [(entry.missing, entry.silent) for entry in harness.capabilities] == [((), ())]

    run(script, dry_run=True)


def test_a_missing_server_excludes_only_the_objects_that_need_it_and_only_while_it_is_missing(run):
    def limit_for(thing, server):
        return Limit(
            "switch_off", "?f", (thing,), why=f"needs the server '{server}', which is missing"
        )

    async def script(harness):
        harness.listen()
        harness.serve("heater/off")
        await asyncio.sleep(6)
        assert harness.capabilities[0].missing == ("lamp/off",)
        assert harness.server_limits() == [limit_for("lamp_1", "lamp/off")]
        harness.serve("lamp/off")
        await asyncio.sleep(1)
        assert (harness.capabilities[-1].missing, harness.server_limits()) == ((), [])
        del harness.bus.network.servers["heater/off"]
        await asyncio.sleep(1)
        assert harness.server_limits() == [limit_for("heater_1", "heater/off")]

    run(script)


WHOLE_ACTION = Limit("mop_up", why="its server 'mop' is missing")
ONE_PAIR = Limit(
    "mop_up",
    parameter="?f",
    objects=("floor_1",),
    why="needs the server 'mop', which is missing",
    other_parameter="?r",
    other_objects=("hall",),
)


@pytest.mark.parametrize(
    ("entry", "limits"),
    [
        ("do: mop", [WHOLE_ACTION]),
        ("stop: mop", [WHOLE_ACTION]),
        ("before_next: mop", [WHOLE_ACTION]),
        ("do: {use: mop, when: 'true'}", [WHOLE_ACTION]),
        ("do: {use: mop, when: 'false'}", []),
        ("""do: {use: mop, when: "?f == 'floor_1' and ?r == 'hall'"}""", [ONE_PAIR]),
        ("""do: {use: mop, when: "latest('lamp/state').data"}""", []),
    ],
)
def test_a_skill_needs_each_server_that_it_is_sure_to_call(run, entry, limits):
    async def script(harness):
        harness.serve("heater/off", "lamp/off")
        await asyncio.sleep(6)
        assert harness.server_limits() == limits
        assert Limit("mop_up", why=UNBOUND) not in harness.capabilities[-1].limits

    mop = "calls: {mop: {use: trigger, service: mop}}"
    run(script, ("skills:\n", f"{mop}\nskills:\n  mop_up: {{{entry}, assumes: all}}\n"))


def test_servers_that_take_a_moment_to_be_found_are_never_said_to_be_missing(run):
    async def script(harness):
        await asyncio.sleep(2)
        harness.listen()
        harness.serve("heater/off", "lamp/off")
        await asyncio.sleep(1)
        assert [(entry.missing, entry.silent) for entry in harness.capabilities] == [((), ())]

    run(script)


def test_a_reading_is_silent_while_it_is_stale_or_has_never_had_a_message(run):
    async def script(harness):
        for _ in range(20):
            await asyncio.sleep(1)
            harness.send("heater/state", False)
        assert {entry.silent for entry in harness.capabilities} == {()}
        await asyncio.sleep(4)
        assert harness.capabilities[-1].silent == (HEATER,)
        await asyncio.sleep(10)
        assert harness.capabilities[-1].silent == (HEATER, LAMP)
        harness.send("heater/state", False)
        harness.send("lamp/state", False)
        await asyncio.sleep(1)
        assert harness.capabilities[-1].silent == ()
        await asyncio.sleep(100)
        assert harness.capabilities[-1].silent == (HEATER,)

    run(script)


def test_a_reading_whose_publisher_has_gone_is_silent_until_its_next_message(run):
    async def script(harness):
        await asyncio.sleep(1)
        harness.send("lamp/state", False)
        harness.bus.unpublished.add("lamp/state")
        await asyncio.sleep(8)
        assert LAMP not in harness.capabilities[-1].silent
        await asyncio.sleep(4)
        assert LAMP in harness.capabilities[-1].silent
        harness.bus.unpublished.clear()
        await asyncio.sleep(4)
        assert LAMP in harness.capabilities[-1].silent
        harness.send("lamp/state", False)
        await asyncio.sleep(1)
        assert LAMP not in harness.capabilities[-1].silent

    run(script)


def check(folder, *edits):
    files = write_smart_home(folder, *edits)
    return CliRunner().invoke(app, ["check", str(files["robot"]), str(files["home"])])


def test_check_says_where_alerts_go(tmp_path):
    assert "alerts and questions go to: speech" in check(tmp_path).stdout
    assert "add 'tell'" in check(tmp_path, (f"tell:\n  - {SPEAKER}\n", "")).stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("=text", "=txet", "did you mean 'text'"),
        ("=text", "'?f'", "unknown parameter '?f'"),
        ("{data: =text}", "{date: =text}", "did you mean 'data'"),
        (SPEAKER, "{ask: 'Is it safe?'}", "not ask"),
        (SPEAKER, "plansys2", "not plansys2"),
        (SPEAKER, "release", "may not move the gripper"),
        (SPEAKER, "{python: shout}", "unknown skill 'shout'"),
    ],
)
def test_check_names_a_mistake_under_tell_with_its_line(tmp_path, old, new, cause):
    finished = check(tmp_path, (old, new))
    said = " ".join(finished.stderr.split())
    assert (finished.exit_code, "robot.yaml:7" in said) == (2, True)
    assert cause in said
