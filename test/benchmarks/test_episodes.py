"""Rows carry the version of the code that made them, and only those are resumed."""

import json
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.worlds import write

import ros_value_planner
import ros_value_planner_benchmarks
from ros_value_planner.files import config_folder
from ros_value_planner_benchmarks import code_version as code_version_module
from ros_value_planner_benchmarks.code_version import code_version, version_of
from ros_value_planner_benchmarks.episodes import run_episodes


def test_only_rows_of_this_code_are_resumed(tmp_path):
    earlier = [
        {"id": "same", "made": "earlier", "commit": code_version()},
        {"id": "other", "made": "earlier", "commit": "0" * 40},
        {"id": "unknown", "made": "earlier"},
    ]
    file = write(tmp_path, "rows.jsonl", "\n".join(map(json.dumps, earlier)))
    episodes = [SimpleNamespace(id=row["id"], made="now") for row in earlier]
    rows = run_episodes(episodes, vars, file, lambda _: None, sequential=True)
    assert [row["made"] for row in rows] == ["earlier", "now", "now"]
    assert {row["commit"] for row in rows} == {code_version()}


def git(folder, *arguments):
    identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
    command = ["git", "-C", folder, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def make_folders(root):
    folders = {name: root / name for name in ("product", "config", "benchmarks")}
    for folder in folders.values():
        folder.mkdir(parents=True)
        write(folder, "code.py", "first = 1")
    return folders


def commit_all(root):
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    return git(root, "rev-parse", "HEAD")


@pytest.mark.parametrize("changed", ["product", "config", "benchmarks"])
def test_the_version_follows_the_source_with_git_and_without(tmp_path, changed):
    folders = make_folders(tmp_path)
    unversioned = version_of(**folders)
    write(folders[changed], "kinds.yaml", "version: 1")
    assert version_of(**folders) != unversioned

    commit = commit_all(tmp_path)
    assert version_of(**folders) == commit
    write(folders[changed], "code.py", "second = 2")
    assert version_of(**folders).startswith(f"{commit}+")


def test_the_version_follows_benchmarks_that_are_outside_the_checkout(tmp_path):
    folders = make_folders(tmp_path / "clone")
    commit = commit_all(tmp_path / "clone")
    folders["benchmarks"] = make_folders(tmp_path / "elsewhere")["benchmarks"]
    before = version_of(**folders)
    write(folders["benchmarks"], "code.py", "second = 2")
    assert before.startswith(f"{commit}+")
    assert version_of(**folders) != before


def test_the_version_is_that_of_the_running_product_its_config_and_the_benchmarks(monkeypatch):
    monkeypatch.setattr(code_version_module, "version_of", lambda *folders: folders)
    assert code_version.__wrapped__() == (
        Path(ros_value_planner.__file__).resolve().parent,
        config_folder(),
        Path(ros_value_planner_benchmarks.__file__).resolve().parent,
    )
