"""The command `check`, which finds out the format of each file and validates it."""

import difflib
import os.path
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ros_value_planner.app.commands.check_formats import (
    PLANNER_CHECKERS,
    REQUEST_CHECKERS,
    FileReport,
    GivenFiles,
    describe_home,
    read_valid_files,
)
from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import Document, Section, config_folder, read_yaml, read_yaml_or_json
from ros_value_planner.reasoner.appraisal.answers import AnswersFile
from ros_value_planner.reasoner.appraisal.appraisal_file import AppraisalFile, KindsSection
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.placement_examples import read_examples
from ros_value_planner.world.homes.pyrobosim_world import is_pyrobosim_world
from ros_value_planner.world.homes.virtualhome import read_virtualhome
from ros_value_planner.world.knowledge import ADDITIONS_FILE, load_home_domain
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.pddl.syntax import as_word, read_definition

_CONFIG_FOLDER = "config"
_SUFFIXES = ".yaml", ".yml", ".json", ".pddl"
# A file with one of these keys is a graph, a robot, a scenario or a file for requests.
_KEYS_OF_A_REQUEST = {"goals", "constraints", "task", "reminder"}
_KEYS_OF_OTHER_FORMATS = {
    "nodes",
    "edges",
    "site",
    "disturbances",
    "constraints",
    "dangers",
    "chores",
    "alike",
    "groups",
    "uses",
}


def check(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Check these homes, robots, personas, PDDL or config files, or whole folders.",
        ),
    ],
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Check files without running anything. Give a PDDL problem together with its domain."""
    with command_output(as_json) as output:
        if not config and (found := _config_folder_in(files)):
            config = str(found)
            output.say(f"{config}: used as the config folder; give it to `run` with --config")
        files = [file for path in files for file in _files_at(path)]
        given = GivenFiles(files, DomainSettings(config=config).knowledge())
        reports = output.result["files"] = []
        for path in files:
            try:
                summary, notes = _check_file(path, given)
            except InputError as error:
                output.error(str(error))
                output.result.setdefault("error", str(error))
                output.exit_code = min(output.exit_code or error.exit_code, error.exit_code)
                reports.append({"file": str(path), "ok": False, "error": str(error)})
                continue
            output.say(f"{path}: ok, {summary}")
            for note in notes:
                output.say(f"  note: {note}")
            reports.append({"file": str(path), "ok": True, "summary": summary, "notes": [*notes]})
        output.result["ok"] = not output.exit_code


def _config_folder_in(paths: Iterable[Path]) -> Path | None:
    """Return the first folder named `config` that is among the paths, in one, or holds one."""
    for path in paths:
        for folder in (path / _CONFIG_FOLDER, path, path.parent):
            is_bundled = folder.resolve() == config_folder()
            if folder.name == _CONFIG_FOLDER and os.path.isdir(folder) and not is_bundled:
                return folder
    return None


def _files_at(path: Path) -> list[Path]:
    """Return the path, or the files that can be checked in that folder and in its `config`."""
    if not os.path.isdir(path):
        return [path]
    entries = sorted([*path.glob("*"), *path.glob(f"{_CONFIG_FOLDER}/*")])
    files = [each for each in entries if each.suffix.lower() in _SUFFIXES]
    if not files:
        raise InputError(Place(str(path)), "this folder has no .yaml, .json or .pddl file")
    return files


def _check_file(path: Path, given: GivenFiles) -> FileReport:
    """Describe a valid file. Raise InputError if it is not valid."""
    match path.suffix.lower():
        case ".json":
            return _check_json(path, given)
        case ".yaml" | ".yml":
            return _check_yaml(read_yaml(path), given)
        case ".pddl":
            return _check_pddl(path, given)
    raise InputError(Place(str(path)), "expected a .yaml, .json or .pddl file")


def _check_json(path: Path, given: GivenFiles) -> FileReport:
    document = read_yaml_or_json(path)
    if _is_examples_file(document):
        return _check_examples(document)
    if isinstance(document.data, dict) and document.data.keys() & _KEYS_OF_A_REQUEST:
        return _check_yaml(document, given)
    return describe_home(read_virtualhome(path, given.knowledge))


def _check_yaml(document: Document, given: GivenFiles) -> FileReport:
    if _has_ros_parameters(document.data):
        return FileReport("a ROS parameter file", ["its parameters are not checked"])
    if is_pyrobosim_world(document):
        return describe_home(load_home(document.source, given.knowledge))
    if _is_examples_file(document):
        return _check_examples(document)
    # This is imported here because it loads shapely and SciPy.
    from ros_value_planner.app.commands.check_robot import ROBOT_CHECKERS, check_site, is_site

    if is_site(document):
        return check_site(document, given)
    checkers = PLANNER_CHECKERS | ROBOT_CHECKERS | REQUEST_CHECKERS
    file_format = _closest_format(document, checkers)
    return checkers[file_format](document, given)


def _has_ros_parameters(data: object, depth: int = 4) -> bool:
    if not (isinstance(data, dict) and depth):
        return False
    inner = (_has_ros_parameters(value, depth - 1) for value in data.values())
    return "ros__parameters" in data or any(inner)


def _is_examples_file(document: Document) -> bool:
    """Return whether the file is a flat map that has no key of any other format."""
    data = document.data if isinstance(document.data, dict) else {}
    keys = data.keys() - {"version"}
    if not keys or any(isinstance(data[key], dict) for key in keys):
        return False
    if any(isinstance(data[key], list) for key in keys & {"origin", "facts"}):
        return False
    if keys & (_KEYS_OF_OTHER_FORMATS | _KEYS_OF_A_REQUEST):
        return False
    return all(keys.isdisjoint(file_format.key_names()) for file_format in PLANNER_CHECKERS)


def _check_examples(document: Document) -> FileReport:
    return FileReport(f"{len(read_examples(document))} examples of where things are kept")


def _closest_format(document: Document, formats: Iterable[type[Section]]) -> type[Section]:
    """Return the format with the most similar keys, so that a misspelt key can be reported."""
    keys = set(document.data) - {"version"} if isinstance(document.data, dict) else set()

    # Several formats have this key. Only appraisal.yaml and the answers have a mapping under it.
    if keys == {"kinds"} and isinstance(kinds := document.data["kinds"], dict):
        return AppraisalFile if kinds.keys() <= KindsSection.key_names() else AnswersFile

    def similarity(file_format: type[Section]) -> int:
        names = file_format.key_names()
        close = [key for key in keys if difflib.get_close_matches(key, names, n=1, cutoff=0.75)]
        return len(close) + len(keys & names)

    def has_required_keys(file_format: type[Section]) -> bool:
        fields = file_format.model_fields.items()
        return all((field.alias or name) in keys for name, field in fields if field.is_required())

    best = max(formats, key=lambda each: (similarity(each), has_required_keys(each)))
    if not similarity(best):
        cause = "not a home (with 'rooms:'), a persona (with 'weights:') or a configuration file"
        raise InputError(document.place(), cause)
    return best


def _check_pddl(path: Path, given: GivenFiles) -> FileReport:
    if path.name == ADDITIONS_FILE:
        whole = load_home_domain(path.parent, None)
        return FileReport(
            f"additions, for a domain of {len(whole.actions)} actions", whole.warnings
        )
    definition = read_definition(path)
    if definition.kind == "domain":
        own = read_domain(path)
        return FileReport(f"a domain of {len(own.actions)} actions", own.warnings)
    reference = definition.only(":domain")
    name = as_word(reference, "the domain's name")
    pddl_files = [file for file in given.paths if file.suffix.lower() == ".pddl"]
    domains = read_valid_files(pddl_files, read_domain)
    domain = next((d for d in (*domains, given.knowledge.domain) if d.name == name), None)
    if domain is None and len(domains) != 1:
        raise InputError(reference.place, f"to check this, give a valid domain '{name}' with it")
    problem = read_problem(path, domain or domains[0])
    warnings = [text for text in problem.warnings if text not in problem.state.domain.warnings]
    return FileReport(f"a problem of {len(problem.state.universe.objects)} objects", warnings)
