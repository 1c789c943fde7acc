"""Safety with the planner's nodes as processes, on the system clock, as on a robot."""

import signal

from support.commands import value_planner
from support.kitchens import flat
from support.puppet import Puppet
from support.worlds import write

from ros_value_planner import msg

WITHOUT_THE_REASONER = "scene_graph", "pddl_grounder", "execution_monitor"
NO_MODELS = {"encoder": "none", "model": "none"}


def test_a_hazard_does_not_wait_for_the_reasoner_to_load(probe, start, tmp_path):
    home = write(tmp_path, "home.yaml", flat("stove_1: ", switched_on="stove_1"))
    for name in WITHOUT_THE_REASONER:
        start(name, home=home, **NO_MODELS)
    assert Puppet(probe).serve().next().action == "(switch_off stove_1 kitchen)"


def test_a_prohibition_survives_ctrl_c_and_a_hazard_in_that_room_is_an_alert(
    probe, start, domain_id, tmp_path
):
    home = write(tmp_path, "home.yaml", flat("table_1: ", lounge="heater_1: "))
    parameters = {"home": home, "state_folder": tmp_path / "state", **NO_MODELS}
    names = *WITHOUT_THE_REASONER, "value_reasoner"
    nodes = {name: start(name, **parameters) for name in names}
    robot, statuses = Puppet(probe).serve(), probe.listen(msg.MonitorStatus, "monitor_status")
    probe.until(lambda: statuses)
    words = "Stay out of the lounge for two hours"
    assert value_planner("ask", "--no-wait", words, "--domain-id", domain_id).returncode == 0

    nodes["execution_monitor"].send_signal(signal.SIGINT)
    assert nodes["execution_monitor"].wait(20) == 0
    robot.sense("(switched_on heater_1)")
    start("execution_monitor", **parameters)
    alerts = probe.listen(msg.Alerts, "alerts")
    (alert,) = probe.until(lambda: alerts and alerts[-1].alerts)
    assert "cannot turn off heater_1: that would break the request to" in alert.text
    assert robot.requests == 0
