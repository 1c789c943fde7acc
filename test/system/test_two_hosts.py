"""The reasoner in one network namespace and the rest in another, joined by a cable."""

import subprocess
import time

import pytest
from support.commands import started

# Longer than DDS keeps a silent participant.
OUTAGE_SECONDS = 25


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


def inside(holder):
    wait_until(lambda: holder.name() == "sleep", 10)
    return "nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"


def ip(host, *lines):
    subprocess.run([*host, "ip", "-batch", "-"], input="\n".join(lines), text=True, check=True)


@pytest.fixture
def hosts(tmp_path, monkeypatch):
    for product in ("FASTDDS", "FASTRTPS"):
        monkeypatch.delenv(f"{product}_DEFAULT_PROFILES_FILE", raising=False)
    monkeypatch.setenv("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")  # shared memory would need no cable
    hold = "unshare", "--net", "sleep", "300"
    with (
        started(["unshare", "--map-root-user", *hold], tmp_path / "first") as first,
        started([*inside(first), *hold], tmp_path / "second") as second,
    ):
        hosts = inside(first), inside(second)
        ip(hosts[0], f"link add cable type veth peer name cable netns {second.pid}")
        for number, host in enumerate(hosts, 1):
            ip(
                host,
                "link set lo up",
                f"address add 192.0.2.{number}/24 dev cable",
                "link set cable up",
            )
        yield hosts


@pytest.mark.long
def test_the_run_goes_on_after_the_link_to_the_reasoner_is_cut_and_restored(hosts, start, tmp_path):
    robot, desk = hosts
    settings = {"model": "none", "encoder": "none", "use_sim_time": "true", "speed": 15}
    nodes = [start("value_reasoner", wrapper=desk, **settings)]
    for name in ("narrator", "scene_graph", "pddl_grounder", "embedded_robot", "execution_monitor"):
        nodes.append(start(name, wrapper=robot, **settings))

    def told(words):
        return (tmp_path / "narrator" / "out").read_text().count(words)

    wait_until(lambda: told(" chose ") >= 2)
    ip(desk, "link set cable down")
    time.sleep(1)
    chosen = told(" chose ")
    time.sleep(OUTAGE_SECONDS)
    assert told(" chose ") == told(" done ") == chosen
    assert told("value_reasoner") >= 1

    ip(desk, "link set cable up")
    wait_until(lambda: told(" done ") >= chosen + 2)
    assert (told(" failed"), [node.poll() for node in nodes]) == (0, [None] * 6)
