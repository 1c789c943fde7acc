"""Rows carry the version of the code that made them, and only those are resumed."""

import json
import subprocess
from types import SimpleNamespace

from support.worlds import write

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
    rows = run_episodes(episodes, vars, file, lambda _: None, alone=True)
    assert [row["made"] for row in rows] == ["earlier", "now", "now"]
    assert {row["commit"] for row in rows} == {code_version()}


def test_the_version_follows_the_source_with_git_and_without(tmp_path):
    def git(*arguments):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
        command = ["git", "-C", tmp_path, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    package, config = tmp_path / "package", tmp_path / "config"
    for folder in (package, config):
        folder.mkdir()
    write(package, "code.py", "first = 1")
    unversioned = version_of(package, config)
    write(config, "kinds.yaml", "version: 1")
    assert version_of(package, config) != unversioned

    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    commit = git("rev-parse", "HEAD")
    assert version_of(package, config) == commit
    write(package, "code.py", "second = 2")
    assert version_of(package, config).startswith(f"{commit}+")
