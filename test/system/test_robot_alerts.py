"""Tests the alerts of a real robot that cannot make its home safe, over real DDS."""

import json
import os

import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger
from support.commands import COMMAND, started
from support.probe import PLANNER_NODES
from support.rig import text_of
from support.smart_home import HOME, write_smart_home
from support.worlds import write

from ros_value_planner import msg
from ros_value_planner.files import config_folder

WARN = """
  (:action warn :parameters (?f - fixture) :precondition (leaking ?f)
    :effect (and (warned ?f) (increase (total-cost) 1)))
  (:action move"""
LEAK_RULE = """\
extends_bundled: true
rules:
  leak:
    for: ?f - fixture
    when: (leaking ?f)
    goal: (warned ?f)
    gains: {environmental_security: 2}
    interrupts: true
    do: warn of the leak at ?f
    because: ?f is leaking
"""


class SmartHome:
    """Devices that publish their states and can be switched off, and a speaker."""

    def __init__(self, probe, start, folder):
        self.probe = probe
        self._start = start
        self._folder = folder
        # A device that is removed from this dictionary stops publishing.
        self.is_on = {"heater": False, "lamp": False, "leak": False}
        self.switched_off = []
        self._publishers = {
            name: probe.node.create_publisher(Bool, f"{name}/state", 10) for name in self.is_on
        }
        probe.node.create_timer(0.1, self._publish_states)
        self._speech = probe.listen(String, "speech", 10)
        self.alerts = probe.listen(msg.Alerts, "alerts")
        self.scenes = probe.listen(msg.Scene, "scene")
        self.questions = probe.listen(msg.Question, "questions")

    def serve(self, *devices):
        for device in devices:

            def switch_off(_, __, device=device):
                self.is_on[device] = False
                self.switched_off.append(device)
                return Trigger.Response(success=True)

            self.probe.node.create_service(Trigger, f"{device}/off", switch_off)

    def launch(self, *edits, home=HOME, **parameters):
        parameters |= write_smart_home(self._folder, *edits, home=home)
        parameters |= {"encoder": "none", "model": "none", "awaits_capabilities": "true"}
        for name in (*PLANNER_NODES, "robot_bridge"):
            self._start(name, state_folder=self._folder / "state", **parameters)
        self.probe.until(lambda: self.alerts)

    def open_alerts(self):
        return [(alert.kind, alert.text) for alert in self.alerts[-1].alerts]

    def spoken(self):
        return [message.data for message in self._speech]

    def believes(self, fact):
        return fact in map(text_of, self.scenes[-1].facts)

    def _publish_states(self):
        for name, is_on in self.is_on.items():
            self._publishers[name].publish(Bool(data=is_on))


@pytest.fixture
def home(probe, start, tmp_path):
    return SmartHome(probe, start, tmp_path)


def test_a_service_that_is_down_at_the_start_disables_only_its_own_skill(home, probe):
    home.is_on |= {"heater": True, "lamp": True}
    home.serve("heater")
    home.launch()
    probe.until(lambda: home.switched_off and home.spoken())
    probe.until(lambda: not home.believes("(switched_on heater_1)"))
    ((kind, text),) = home.open_alerts()
    assert (kind, "'lamp/off'" in text, home.spoken()) == ("server", True, [text])
    assert home.switched_off == ["heater"]

    home.serve("lamp")
    probe.until(lambda: not home.open_alerts())
    probe.until(lambda: home.switched_off == ["heater", "lamp"])
    assert home.spoken() == [text]


def test_a_silent_heater_is_not_taken_to_be_on_and_holds_up_no_other_work(home, probe):
    home.serve("heater", "lamp")
    home.launch()
    assert home.open_alerts() == []
    del home.is_on["heater"]
    (alert,) = probe.until(lambda: home.alerts[-1].alerts)
    assert (alert.kind, alert.objects) == ("sensor", ["heater_1"])
    assert "'heater/state' is silent" in alert.text

    home.is_on["lamp"] = True
    assert probe.until(lambda: home.switched_off) == ["lamp"]
    home.is_on["heater"] = False
    probe.until(lambda: not home.open_alerts())
    assert {each.text for message in home.alerts for each in message.alerts} == {alert.text}
    assert (home.spoken(), home.questions) == ([alert.text], [])


def test_a_leak_that_returns_is_warned_of_again(home, probe, tmp_path):
    config = tmp_path / "config"
    config.mkdir()
    domain = (config_folder() / "domain.pddl").read_text()
    domain = domain.replace("(:predicates", "(:predicates (leaking ?f) (warned ?f)")
    write(config, "domain.pddl", domain.replace("(:action move", WARN))
    write(config, "values.yaml", LEAK_RULE)
    siren = "{topic: siren, type: std_msgs/msg/String, send: {data: '?f'}}"
    warnings = probe.listen(String, "siren", 10)
    home.serve("heater", "lamp")
    home.launch(
        ("skills:\n", f"skills:\n  warn: {{do: {siren}, assumes: warned}}\n"),
        ("facts:\n", "facts:\n  - {topic: leak/state, fact: (leaking floor_1), when: data}\n"),
        config=config,
    )
    for count in (1, 2):
        home.is_on["leak"] = True
        probe.until(
            lambda count=count: len(warnings) >= count and home.believes("(warned floor_1)")
        )
        probe.spin_for(1)
        assert [warning.data for warning in warnings] == ["floor_1"] * count
        home.is_on["leak"] = False
        probe.until(lambda: not home.believes("(warned floor_1)"))


def test_a_spill_that_it_cannot_mop_is_told_everywhere_with_its_true_cause(
    home, probe, domain_id, tmp_path
):
    home.serve("heater", "lamp")
    home.launch(home=HOME + "states: {spilled: [floor_1]}\n")
    (alert,) = probe.until(lambda: home.alerts[-1].alerts)
    assert (alert.kind, alert.rule, alert.objects) == ("hazard", "spill", ["floor_1"])
    assert "without mop_up, and no skill is bound to it" in alert.text
    assert "sensor" not in alert.text
    probe.until(lambda: alert.text in home.spoken())

    late = probe.listen(msg.Alerts, "alerts")
    assert probe.until(lambda: late)[0].alerts == [alert]

    diagnostics = probe.listen(DiagnosticArray, "/diagnostics", 50)
    entry, *_ = probe.until(
        lambda: [d.status[0] for d in diagnostics if d.status[0].name == "/execution_monitor"]
    )
    assert (entry.level, alert.text in entry.message) == (DiagnosticStatus.WARN, True)

    environment = os.environ | {"ROS_DOMAIN_ID": str(domain_id)}
    with started([COMMAND, "status", "--json"], tmp_path / "status", env=environment) as command:
        probe.until(lambda: command.poll() is not None)
    status = json.loads((tmp_path / "status" / "out").read_text())
    assert [(entry["id"], entry["text"]) for entry in status["alerts"]] == [(alert.id, alert.text)]
    assert status["hazards"] == ["someone could slip on floor_1"]
    assert f"ALERT {alert.text}" in " ".join((tmp_path / "status" / "err").read_text().split())
    assert home.spoken().count(alert.text) == 1
