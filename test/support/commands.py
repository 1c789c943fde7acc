"""The installed command, and other programs, as real processes."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

import psutil

COMMAND = str(Path(sys.executable).with_name("value-planner"))
NO_MODELS = ("--model", "none", "--encoder", "none")
# For a short run that must have decisions, in a home that starts with hazards.
LEFT_TO_THE_REASONER = ("--set", "hazards_interrupt=false")


def value_planner(*arguments, timeout=280, **options):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)


def run_json(*arguments, **options):
    finished = value_planner("run", "--json", *arguments, **options)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def succeeded(result):
    return [subgoal for subgoal in result["subgoals"] if subgoal["outcome"] == "succeeded"]


@contextlib.contextmanager
def started(command, folder, **options):
    """A process with its output in `folder`/out and `folder`/err. None of it outlives the test."""
    folder.mkdir(exist_ok=True)
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        process = psutil.Popen(
            [*map(str, command)],
            stdout=out,
            stderr=err,
            cwd=folder,
            start_new_session=True,
            **options,
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            for member in (*process.children(recursive=True), process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait(10)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def node_processes(run):
    members = {child.cmdline()[4]: child for child in run.children()}
    assert len(members) == 5
    return members
