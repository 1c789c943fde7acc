"""`value-planner bench` finds the benchmarks, or says how to get them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.commands import value_planner
from support.worlds import write

import ros_value_planner_benchmarks
from ros_value_planner.app.commands.bench import Benchmark
from ros_value_planner.errors import ExitCode
from ros_value_planner_benchmarks.runner import BENCHMARKS, run_benchmark
from ros_value_planner_benchmarks.soak import benchmark as soak

PACKAGE = ros_value_planner_benchmarks.__name__
ADVICE = "`pip install ./benchmarks` in a clone"

# This runs the command as if the product were in the folder argv[1], and as if the only
# installed copy of the benchmarks were the one on PYTHONPATH.
COMMAND = f"""
import os, sys
from pathlib import Path
from ros_value_planner.app.commands import bench, main

bench._PRODUCT_ROOT = Path(sys.argv.pop(1))
own = os.environ["PYTHONPATH"].split(os.pathsep)
sys.path[:] = [p for p in sys.path if p in own or not Path(p, "{PACKAGE}").is_dir()]
# An editable install finds its package through an import hook.
sys.meta_path[:] = [f for f in sys.meta_path if "{PACKAGE}" not in f.__module__]
main.main()
"""
# A stand-in for the benchmarks. It reports which copy of it each kind of process finds.
RUNNER = f"""
import multiprocessing, subprocess, sys

def where():
    return __file__

def run_benchmark(name, data, out, full, model, output):
    code = "from {PACKAGE}.runner import where; print(where(), end='')"
    child = subprocess.check_output([sys.executable, "-P", "-c", code], cwd="/", text=True)
    with multiprocessing.Pool(1) as pool:
        output.result = {{"command": where(), "worker": pool.apply(where), "child": child}}
"""


def make_clone(folder, project="ros_value_planner"):
    package = folder / "benchmarks" / PACKAGE
    package.mkdir(parents=True)
    write(folder, "package.xml", f"<package><name>{project}</name></package>")
    write(package, "__init__.py", "")
    write(package, "runner.py", RUNNER)


def python(code, *arguments, **options):
    command = [sys.executable, "-P", "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def bench_in(root):
    """Run the command with the folders `checkout`, `installed` and `current` under `root`."""
    (root / "current").mkdir(exist_ok=True)
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    paths = [path for path in inherited if path and not Path(path, PACKAGE).is_dir()]
    paths.append(str(root / "installed" / "benchmarks"))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    arguments = (root / "checkout", "bench", "soak", "--json")
    return python(COMMAND, *arguments, cwd=root / "current", env=environment)


def without(*modules):
    """Return code that makes these modules impossible to import."""
    return f"import sys; sys.modules.update(dict.fromkeys({modules}))\n"


@pytest.mark.parametrize(
    "copies", [("checkout", "installed", "current"), ("installed", "current"), ("current",)]
)
def test_every_process_finds_the_first_copy_of_the_benchmarks(tmp_path, copies):
    for name in copies:
        make_clone(tmp_path / name)
    finished = bench_in(tmp_path)
    assert finished.returncode == 0, finished.stderr
    expected = str(tmp_path / copies[0] / "benchmarks" / PACKAGE / "runner.py")
    assert json.loads(finished.stdout) == dict.fromkeys(("command", "worker", "child"), expected)


@pytest.mark.parametrize("is_other_project", [False, True])
def test_without_the_benchmarks_it_says_how_to_get_them(tmp_path, is_other_project):
    if is_other_project:
        make_clone(tmp_path / "current", project="another_project")
    finished = bench_in(tmp_path)
    assert finished.returncode == ExitCode.UNSUPPORTED
    assert ADVICE in json.loads(finished.stdout)["error"]
    assert "Traceback" not in finished.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("name", "dependency"), [("values", "matplotlib"), ("pddl", "plado")])
def test_a_missing_dependency_gets_the_same_advice(tmp_path, name, dependency):
    code = without(dependency) + "import ros_value_planner.__main__"
    finished = python(code, "bench", name, "--model", "none", cwd=tmp_path)
    assert finished.returncode == ExitCode.UNSUPPORTED
    assert ADVICE in finished.stderr
    assert dependency in finished.stderr


@pytest.mark.slow
def test_the_other_benchmarks_need_neither_matplotlib_nor_plado():
    modules = [f"{name}.benchmark" for name in BENCHMARKS if name not in ("values", "pddl")]
    # These are imported only while their benchmarks run.
    modules += ["recovery.reaction", "speed.baseline"]
    code = without("matplotlib", "plado")
    code += "\n".join(f"import {PACKAGE}.{module}" for module in modules)
    folder = str(Path(ros_value_planner_benchmarks.__file__).parents[1])
    finished = python(f"import sys; sys.path.insert(0, {folder!r})\n{code}")
    assert finished.returncode == 0, finished.stderr


def test_the_command_offers_exactly_the_benchmarks_of_the_table():
    assert list(Benchmark) == list(BENCHMARKS)


def test_the_help_names_every_benchmark():
    finished = value_planner("bench", "--help", env=os.environ | {"COLUMNS": "80"})
    assert set(BENCHMARKS) <= set(re.findall(r"\w+", finished.stdout))


def test_the_report_is_printed_and_is_the_result(tmp_path, monkeypatch):
    report = {
        "sample": "two homes",
        "figures": {"a": 0.5, "b": 2},
        "intervals": {"a": (0.1, 0.9)},
        "sets": {"a": 3},
        "judged_by": {"people's labels": ["a"], "our own rules or labels": ["b"]},
        "plots": ["a.png"],
        "missed": ["home 1"],
    }
    monkeypatch.setattr(soak, "run", lambda _: report)
    lines = []
    output = SimpleNamespace(say=lines.append, note=print)
    run_benchmark("soak", data=tmp_path, out=tmp_path, full=False, model="none", output=output)
    hardware = output.result.pop("hardware")
    assert output.result == report | {"rows": str(tmp_path / "soak.jsonl")}
    assert lines == [
        f"Sample: two homes. Hardware: {hardware}.",
        "figures:",
        "  a: 0.5 (95%: 0.1 to 0.9)",
        "  b: 2",
        "sets:",
        "  a: 3",
        "Judged by people's labels: a; the rest by our own rules or labels.",
        "missed: home 1",
        "plot: a.png",
    ]
