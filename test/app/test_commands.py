"""The small commands, their errors, and how the program starts."""

import json
import os
import shutil

import pytest
import yaml
from support.commands import value_planner
from support.guide import copy_files
from support.worlds import LAMPS, MILK_OUT, TEST_MODEL, lamps_problem, write

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.files import config_folder
from ros_value_planner.language.hub import model_folder


@pytest.fixture
def files(tmp_path):
    write(tmp_path, "domain.pddl", LAMPS)
    write(tmp_path, "easy.pddl", lamps_problem("(wired a b) (broken b)", "(lit b)"))
    write(tmp_path, "impossible.pddl", lamps_problem("(broken b)", "(lit b)"))
    write(tmp_path, "typo.pddl", lamps_problem("\n(wird a b)", "(lit b)"))
    write(tmp_path, "timed.pddl", LAMPS.replace(":action", ":process"))
    write(tmp_path, "home.yaml", MILK_OUT.replace("passages", "pasages"))
    write(tmp_path, "persona.yaml", "wieghts: {hedonism: 1}")
    (tmp_path / "config").mkdir()
    write(tmp_path, "config/domain.pddl", "(define (domain d)\n(:types a")
    return tmp_path


@pytest.mark.slow
def test_plan_prints_one_action_a_line(files):
    finished = value_planner("plan", "domain.pddl", "easy.pddl", cwd=files)
    assert (finished.returncode, finished.stdout, finished.stderr) == (0, "(light a)\n", "")
    as_json = value_planner("plan", "domain.pddl", "easy.pddl", "--json", cwd=files).stdout
    assert json.loads(as_json) == {
        "verdict": "solved",
        "plan": ["(light a)"],
        "cost": 1,
        "engine": "direct",
        "warnings": [],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("plan domain.pddl impossible.pddl", 3, "impossible.pddl: no plan exists"),
        ("plan domain.pddl easy.pddl --timeout 0.001 --engine fast-downward", 4, "ran out of time"),
        (
            "plan timed.pddl easy.pddl",
            5,
            "timed.pddl:5: PDDL+ events and processes are not supported",
        ),
        ("plan domain.pddl typo.pddl", 2, "typo.pddl:2: unknown predicate 'wird'; did you mean"),
        ("plan domain.pddl absent.pddl", 2, "absent.pddl: cannot be read: No such file"),
        ("plan domain.pddl easy.pddl --engine areis", 2, "did you mean 'aries'"),
        ("plan domain.pddl easy.pddl --engine aries", 5, "aries does not support conditional"),
        ("execute domain.pddl impossible.pddl", 3, "impossible.pddl: no plan exists"),
        (
            "execute domain.pddl easy.pddl --timeout 0.001 --engine fast-downward",
            4,
            "ran out of time",
        ),
        ("run --home ~nobody-at-all/home.yaml", 2, "cannot be read: No such file"),
        ("run --model non", 2, "give a folder, OWNER/NAME on the hub, or 'none'"),
        ("run --gui", 2, "--gui: not for this robot"),
        ("run --robot gazebo --film film.mp4", 2, "film.mp4: a film is a .gif file"),
        ("check domain.pddl typo.pddl", 2, "typo.pddl:2: unknown predicate 'wird'"),
        ("check persona.yaml", 2, "persona.yaml:1: unknown key 'wieghts'; did you mean 'weights'"),
        ("run --home home.yaml", 2, "home.yaml:9: unknown key 'pasages'; did you mean 'passages'"),
        ("run --persona gaurdian", 2, "unknown persona 'gaurdian'; did you mean 'guardian'"),
        ("run --config config", 2, "domain.pddl:2: '(:types' is never closed"),
        ("run --minutes 0", 2, "--minutes: must be above zero"),
        ("run --model ./absent", 2, "model './absent': no such folder"),
        ("run --model nobody/nothing", 2, "model 'nobody/nothing': not downloaded yet"),
        ("generate --objects 2", 2, "a home has 8 to 20,000 objects"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_code(files, arguments, code, message):
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    finished = value_planner(*arguments.split(), "--json", cwd=files, env=offline)
    (error,) = [line for line in finished.stderr.splitlines() if line.startswith("error: ")]
    assert (finished.returncode, "Traceback" in finished.stderr) == (code, False)
    assert message in error
    assert message in json.loads(finished.stdout)["error"]


@pytest.mark.slow
def test_a_model_that_fails_inside_its_node_is_still_one_message(tmp_path):
    weights = shutil.ignore_patterns("*.safetensors")
    folder = shutil.copytree(model_folder(TEST_MODEL), tmp_path / "model", ignore=weights)
    (folder / "model.safetensors").write_bytes(b"cut short")
    finished = value_planner("run", "--model", folder, "--encoder", "none")
    assert (finished.returncode, "Traceback" in finished.stderr) == (2, False)
    assert finished.stderr.splitlines()[-1].startswith(f"error: model '{folder}': cannot be loaded")


@pytest.mark.slow
def test_check_accepts_every_bundled_file_and_goes_on_after_a_bad_one(files):
    bundled = [p for p in config_folder().rglob("*.[yp]*") if p.name != "parameters.yaml"]
    finished = value_planner("check", "--json", files / "home.yaml", *bundled)
    verdicts = [report["ok"] for report in json.loads(finished.stdout)["files"]]
    assert (finished.returncode, verdicts) == (2, [False] + [True] * len(bundled))
    assert len(bundled) > 10


@pytest.mark.parametrize("command", ["--help", "check"])
def test_help_and_check_load_no_heavy_library(command, tmp_path):
    copy_files(tmp_path)
    names = "robot.yaml", "home.yaml", "warehouse.pddl"
    files = [tmp_path / name for name in names] * (command == "check")
    finished = value_planner(command, *files, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert (finished.returncode, "typer" in loaded) == (0, True)
    assert loaded & {"torch", "transformers", "unified_planning", "rclpy"} == set()


def test_a_start_time_that_yaml_has_read_as_a_number_is_still_that_time():
    assert yaml.safe_load("21:50") == 1310
    assert MonitorSettings.among({"start_time": 1310}).start_seconds() == 21 * 3600 + 50 * 60
