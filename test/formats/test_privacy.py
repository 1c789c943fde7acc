"""Stored files are private to their owner, and complete once the nodes have stopped."""

import contextlib
import os
import shutil
import signal
import sqlite3

import pytest
from support.bags import BUSY, result_of
from support.commands import NO_MODELS, run_json
from support.formats import SAMPLES
from support.worlds import write

from ros_value_planner import msg, srv
from ros_value_planner.files.private import make_private_folder
from ros_value_planner.robots.site.editing import save_entry
from ros_value_planner.storage.trials import TrialFile


@pytest.fixture(autouse=True)
def _new_files_are_open_to_all_by_default():
    before = os.umask(0)
    yield
    os.umask(before)


def mode_of(path):
    return path.stat().st_mode & 0o777


def rows_in_a_copy(path, table):
    copy = shutil.copy(path, path.with_name("copy"))
    with contextlib.closing(sqlite3.connect(copy)) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.mark.slow
@pytest.mark.parametrize("wiring", [(), ("--in-process",)], ids=["over ROS", "in process"])
def test_a_run_leaves_private_files_that_are_each_whole(tmp_path, monkeypatch, wiring):
    (out := tmp_path / "out").mkdir(0o755)
    monkeypatch.setenv("ROS_HOME", str(out / "ros"))
    memory, bag, state = out / "new/memory.sqlite", out / "bags/monday", out / "state"
    files = "--memory", memory, "--record", bag, "--set", f"state_folder={state}"
    run_json(
        "--home", write(tmp_path, "home.yaml", BUSY), "--minutes", 2, *files, *NO_MODELS, *wiring
    )
    result_of("analyze", bag, "--html", out / "report.html", "--csv", out / "table.csv")

    ours = [path for path in out.rglob("*") if not path.is_relative_to(out / "ros/log")]
    names = {"belief.sqlite", "reasoner.sqlite", "decisions.json", "metadata.yaml", "table.csv"}
    assert names < {path.name for path in ours}
    assert [path for path in ours if mode_of(path) & 0o077 and path != out / "ros"] == []
    assert mode_of(out) == 0o755
    assert rows_in_a_copy(memory, "scenes") > 0
    assert rows_in_a_copy(state / "belief.sqlite", "checkpoints") > 0
    assert rows_in_a_copy(state / "monitor.sqlite", "checkpoints") > 0


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_reasoner_that_is_stopped_leaves_one_file_with_its_persona(probe, start, tmp_path, stop):
    state = tmp_path / "state"
    reasoner = start("value_reasoner", model="none", state_folder=state)
    weights = [msg.Amount(name="hedonism", value=1.0)]
    assert probe.call(srv.SetPersona, "set_persona", weights=weights).success
    reasoner.send_signal(stop)
    reasoner.wait(30)
    assert [path.name for path in state.iterdir()] == ["reasoner.sqlite"]

    start("value_reasoner", namespace="next", model="none", state_folder=state)
    personas = probe.listen(msg.Persona, "/next/persona")
    assert probe.until(lambda: personas)[0].name == "balanced, adjusted"


def test_a_database_that_was_left_open_to_all_is_made_private_with_its_log(tmp_path):
    path = shutil.copy(SAMPLES / "stored/memory.sqlite", tmp_path / "memory.sqlite")
    path.chmod(0o644)
    with contextlib.closing(sqlite3.connect(path)) as earlier:
        earlier.execute("SELECT count(*) FROM trials")
        assert [mode_of(file) for file in tmp_path.iterdir()] == [0o644] * 3
        assert TrialFile(path).trials
        assert [mode_of(file) for file in tmp_path.iterdir()] == [0o600] * 3


def test_of_the_folders_that_exist_only_our_own_are_made_private(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path / "ros"))
    state, theirs = tmp_path / "ros/value_planner/state", tmp_path / "theirs"
    for folder in state, theirs:
        folder.mkdir(parents=True)
    for folder in state / "flat", theirs, state / "../../../theirs":
        make_private_folder(folder)
    assert [mode_of(folder) for folder in (state / "flat", state, state.parent)] == [0o700] * 3
    assert [mode_of(folder) for folder in (tmp_path / "ros", theirs)] == [0o777] * 2


def test_a_new_site_file_is_private_and_the_users_own_keeps_its_mode(tmp_path):
    path, pose = tmp_path / "site.yaml", {"x": 1, "y": 2, "yaw": 0}
    save_entry(path, "poses", "hall", pose)
    assert mode_of(path) == 0o600
    path.chmod(0o664)
    save_entry(path, "poses", "dock", pose)
    assert mode_of(path) == 0o664
