"""`value-planner run`: real processes, real DDS, a real model and planner."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support.bags import analysis_of, differing, records_in, result_of
from support.commands import (
    COMMAND,
    NO_MODELS,
    is_alive,
    node_processes,
    run_json,
    started,
    succeeded,
)
from support.probe import PLANNER_NODES, probe_on
from support.worlds import MILK_MOVES, TEST_MODEL, THIRSTY, write

from ros_value_planner import msg
from ros_value_planner.messages import ports

pytestmark = pytest.mark.slow


def assert_all_stop(processes):
    _, left = psutil.wait_procs(processes, timeout=20)
    assert not [process for process in left if is_alive(process)]


def test_the_main_job(tmp_path, domain_id):
    command = [COMMAND, "run", "--json", "--model", TEST_MODEL, "--minutes", 8]
    command += ["--record", tmp_path / "bag"]
    with (
        started([*command, "--domain-id", domain_id], tmp_path) as run,
        probe_on(domain_id) as probe,
    ):
        embeddings = probe.listen(msg.SceneEmbedding, "scene_embedding")
        decisions = probe.listen(msg.Decision, "decisions")
        probe.until(lambda: len(embeddings) > 1 and decisions, 200)
        assert [probe.state(f"/{name}") for name in PLANNER_NODES] == ["active"] * 4
        assert embeddings[0].vector != embeddings[-1].vector
        assert len(decisions[0].model_calls[0].scores) == 5

        nodes = node_processes(run)
        with_torch = {
            n for n, p in nodes.items() if any("libtorch" in m.path for m in p.memory_maps())
        }
        assert with_torch == {"scene_graph", "value_reasoner"}
        listening = {c.laddr.ip for p in (run, *nodes.values()) for c in p.net_connections("udp")}
        assert listening == {"127.0.0.1"}
        assert run.wait(280) == 0
    assert_all_stop(nodes.values())

    result = json.loads((tmp_path / "out").read_text())
    assert (result["objects"], result["fallbacks"]) == (94, [])
    assert len(succeeded(result)) >= 8
    assert "(switched_on stove_1)" not in result["final_state"]
    assert result["model"]["name"] == TEST_MODEL
    assert result["model"]["tokens"] > result["model"]["calls"] >= 2  # as generator and as critic
    told = (tmp_path / "err").read_text()
    assert all(word in told for word in ("chose", "why", "passed over", "1/2", "Value gained"))

    assert differing(result, analysis_of(tmp_path / "bag")) == []
    replay = result_of("replay", tmp_path / "bag")
    assert (replay["changed"], replay["model_calls"]["new"]) == (0, 0)
    assert replay["decisions"] >= result["decisions"]


@pytest.mark.long
def test_what_one_run_has_learnt_the_next_recalls(tmp_path):
    home = write(tmp_path, "home.yaml", THIRSTY + "states: {closed: [cupboard_1]}")
    arguments = "--home", home, "--sight", "room", "--memory", tmp_path / "m", "--minutes", 2
    run_json(*arguments, *NO_MODELS, "--in-process")
    result = run_json(*arguments, "--model", "none", "--record", tmp_path / "bag")
    assert (succeeded(result)[0]["rule"], result["fallbacks"]) == ("water", [])
    assert result["searches"][0]["detail"].startswith("look in cupboard_1 for cup_")
    (used,) = records_in(tmp_path / "bag", ports.DECISIONS)[0].experience
    assert used.startswith("scene 1 of trace 1, 0.0")
    assert differing(result, analysis_of(tmp_path / "bag")) == []
    assert result_of("replay", tmp_path / "bag")["changed"] == 0


def test_two_runs_at_once_keep_apart_and_a_moved_object_is_found(tmp_path):
    homes = [write(tmp_path, "a.yaml", MILK_MOVES), write(tmp_path, "1e3", THIRSTY).name]
    with ThreadPoolExecutor() as pool:
        milk, water = pool.map(
            lambda home: run_json("--home", home, "--minutes", 3, *NO_MODELS, cwd=tmp_path), homes
        )
    assert (milk["subgoals"][0]["rule"], water["subgoals"][0]["rule"]) == ("food_left_out", "water")
    assert milk["subgoals"][0]["outcome"] == water["subgoals"][0]["outcome"] == "succeeded"
    assert "milk_1" in milk["recoveries"][0]["detail"]
    assert "(in_receptacle milk_1 fridge_1)" in milk["final_state"]


@pytest.mark.parametrize("moment", ["loading", "working"])
def test_ctrl_c_stops_every_process(tmp_path, domain_id, moment):
    command = [COMMAND, "run", "--json", "--model", TEST_MODEL, "--domain-id", domain_id]
    with started(command, tmp_path) as run, probe_on(domain_id) as probe:
        probe.until(lambda: "/value_reasoner" in probe.nodes())
        if moment == "working":
            probe.until(lambda: " done " in (tmp_path / "err").read_text(), 200)
        everything = [*node_processes(run).values(), *run.children(recursive=True)]
        os.killpg(run.pid, signal.SIGINT)
        assert run.wait(20) == 130
    assert not any(map(is_alive, everything))
    assert json.loads((tmp_path / "out").read_text())["finished"] is False
    told = (tmp_path / "err").read_text()
    assert "Traceback" not in told
    assert ("Value gained" in told) == (moment == "working")


@pytest.mark.parametrize("victim", ["embedded_robot", "the command"])
def test_when_the_home_or_the_command_is_killed_the_rest_stop(tmp_path, domain_id, victim):
    command = [COMMAND, "run", *NO_MODELS, "--domain-id", domain_id]
    with started(command, tmp_path) as run, probe_on(domain_id) as probe:
        events = probe.listen(msg.ExecutionEvent, "events")
        probe.until(lambda: events)
        nodes = node_processes(run)
        nodes.get(victim, run).kill()
        code = run.wait(10)
    assert_all_stop(nodes.values())
    if victim in nodes:
        assert code == 1
        assert "embedded_robot was ended by signal 9" in (tmp_path / "err").read_text()
