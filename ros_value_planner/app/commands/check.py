"""value-planner check"""

import contextlib
import difflib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from ros_value_planner.app.commands.output import ConfigOption, JsonOption, command_output
from ros_value_planner.app.settings import DomainSettings
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import Document, Section, read_yaml, read_yaml_or_json
from ros_value_planner.monitor.goals.errands_file import ErrandsFile, read_errands
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.robots.dynamics import SimulationFile, read_dynamics
from ros_value_planner.robots.fault_script import FaultScript, read_fault_script
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.generator import Recipe, read_recipe
from ros_value_planner.world.homes.home_file import HomeFile, read_home_file
from ros_value_planner.world.homes.household import read_examples
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.pyrobosim_world import (
    PyrobosimFile,
    is_pyrobosim_world,
    read_phrasebook,
)
from ros_value_planner.world.homes.virtualhome import (
    Translation,
    read_translation,
    read_virtualhome,
)
from ros_value_planner.world.knowledge import (
    TRAITS_FILE,
    KindsFile,
    Knowledge,
    layered_files,
    read_kinds,
)
from ros_value_planner.world.pddl.definition import read_definition
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.pddl.syntax import as_word
from ros_value_planner.world.safety.rules_file import (
    SAFETY_RULES_FILE,
    SafetyRulesFile,
    read_safety_rules,
)
from ros_value_planner.world.spots import SearchFile, read_spots
from ros_value_planner.world.traits import TraitsFile, read_traits
from ros_value_planner.world.values.house_rules import HouseRules, HouseRulesFile
from ros_value_planner.world.values.persona import PersonaFile, read_persona
from ros_value_planner.world.values.values_file import ValuesFile, load_values, read_values

T = TypeVar("T")

_OF_REQUESTS = "constraints", "dangers", "chores", "alike", "groups", "uses"

_FORMATS: tuple[type[Section], ...] = (
    HomeFile,
    PersonaFile,
    ValuesFile,
    KindsFile,
    SimulationFile,
    Recipe,
    Translation,
    HouseRulesFile,
    ErrorMatrix,
    ErrandsFile,
    SafetyRulesFile,
    TraitsFile,
    SearchFile,
    FaultScript,
    PyrobosimFile,
)


def check(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Homes, robots, personas, PDDL or configuration files."
        ),
    ],
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Check files without running anything. Give a PDDL problem together with its domain."""
    with command_output(as_json) as output:
        knowledge = DomainSettings(config=config).knowledge()
        reports = output.result["files"] = []
        for path in files:
            try:
                summary, *notes = _check(path, files, knowledge)
            except InputError as error:
                output.error(str(error))
                output.result.setdefault("error", str(error))
                output.exit_code = min(output.exit_code or error.exit_code, error.exit_code)
                reports.append({"file": str(path), "ok": False, "error": str(error)})
                continue
            output.say(f"{path}: ok, {summary}")
            for note in notes:
                output.say(f"  note: {note}")
            reports.append({"file": str(path), "ok": True, "summary": summary, "notes": notes})
        output.result["ok"] = not output.exit_code


def _check(path: Path, files: Sequence[Path], knowledge: Knowledge) -> list[str]:
    """What the file is, followed by any notes."""
    match path.suffix.lower():
        case ".json":
            if _is_flat(document := read_yaml_or_json(path)):
                return _describe_examples(document)
            if isinstance(document.data, dict) and document.data.keys() & {"goals", "constraints"}:
                return _check_yaml(document, files, knowledge)
            return _describe(read_virtualhome(path, knowledge))
        case ".yaml" | ".yml":
            return _check_yaml(read_yaml(path), files, knowledge)
        case ".pddl":
            return _check_pddl(path, files, knowledge)
    raise InputError(Place(str(path)), "expected a .yaml, .json or .pddl file")


def _describe(home: Home) -> list[str]:
    return [f"a home of {len(home.state.universe.objects)} objects", *home.notes]


def _is_flat(document: Document) -> bool:
    """Examples have no sections, and no key of any other format."""
    data = document.data if isinstance(document.data, dict) else {}
    keys = data.keys() - {"version"}
    is_plain = all(not isinstance(data[key], dict | list) for key in keys & {"origin", "facts"})
    is_plain &= all(not isinstance(data[key], dict) for key in keys)
    is_plain &= keys.isdisjoint(("nodes", "edges", "site", "disturbances", *_OF_REQUESTS))
    return bool(keys) and is_plain and all(keys.isdisjoint(f.key_names()) for f in _FORMATS)


def _describe_examples(document: Document) -> list[str]:
    return [f"{len(read_examples(document))} examples of where things are kept"]


def _check_yaml(document: Document, files: Sequence[Path], knowledge: Knowledge) -> list[str]:
    if is_pyrobosim_world(document):
        return _describe(load_home(document.source, knowledge))
    if _is_flat(document):
        return _describe_examples(document)
    # Imported here, as they load shapely and SciPy.
    from ros_value_planner.app.commands import check_gazebo, check_requests
    from ros_value_planner.app.commands.check_robot import ROBOT_FORMATS, describe, is_site

    others = *ROBOT_FORMATS, *check_gazebo.FORMATS, *check_requests.FORMATS
    format_ = ROBOT_FORMATS[0] if is_site(document) else _format_of(document, others)
    for module in (check_gazebo, check_requests):
        if format_ in module.FORMATS:
            homes = _among(files, lambda path: load_home(str(path), knowledge))
            return list(module.describe(format_, document, knowledge, homes))
    if format_ in ROBOT_FORMATS:
        homes = _among(files, lambda path: load_home(str(path), knowledge))
        domains = [*_among(files, read_domain), knowledge.domain]
        tasks = [t for d in domains for t in _among(files, partial(read_problem, domain=d))]
        return describe(format_, document, knowledge, homes, tasks, _among(files, read_yaml))
    if format_ is PyrobosimFile:
        return [f"{len(read_phrasebook(document, knowledge)[0].skills)} skills for pyrobosim"]
    if format_ is HomeFile:
        return _describe(read_home_file(document, knowledge))
    if format_ is PersonaFile:
        weights = read_persona(document, load_values(knowledge).dimensions).weights
        listed = ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items() if weight)
        return [f"a persona: {listed or 'in words; `value-planner persona` shows its weights'}"]
    if format_ is HouseRulesFile:
        rules = HouseRules(document, knowledge.domain, knowledge.kinds)
        safety_files = layered_files(knowledge.overrides, SAFETY_RULES_FILE)
        lifted = read_safety_rules(safety_files, knowledge.domain, rules.lifted).lifted
        homes = _among(files, lambda path: load_home(str(path), knowledge))
        for home in homes:
            rules.bans(home.state)
        return [
            f"{len(rules)} house rules",
            *(f"the safety rule '{name}' is lifted" for name in sorted(lifted)),
            *["give a home too, to check their names"] * (not homes),
        ]
    if format_ is FaultScript:
        homes = _among(files, lambda path: load_home(str(path), knowledge))
        script = read_fault_script(document, homes[0].state.universe if homes else None)
        return [f"{len(script)} faults", *["give a home too, to check their names"] * (not homes)]
    if format_ is ErrorMatrix:
        return [f"an error matrix of {len(document.parse(ErrorMatrix).errors)} types"]
    if format_ is ErrandsFile:
        return [f"{sum(map(len, read_errands(document, knowledge).recipes.values()))} errands"]
    if format_ is SafetyRulesFile:
        safety_files = [*layered_files(None, SAFETY_RULES_FILE), document]
        names = read_safety_rules(safety_files, knowledge.domain, {}).names
        return [f"{len(names)} safety rules, with the bundled ones"]
    if format_ is TraitsFile:
        read_traits([*layered_files(None, TRAITS_FILE), document], knowledge.domain)
        return [f"{len(document.parse(TraitsFile).traits)} safety traits"]
    if format_ is SearchFile:
        return [f"{len(read_spots(document, knowledge.domain).patterns)} kinds of place to search"]
    if format_ is ValuesFile:
        return [f"{len(read_values(document, knowledge.domain).rules)} value rules"]
    if format_ is KindsFile:
        return [f"{len(read_kinds(document, knowledge.domain)[1])} kinds of object"]
    if format_ is SimulationFile:
        return [f"a simulation of {len(read_dynamics(document, knowledge).hourly_rates)} events"]
    if format_ is Recipe:
        return [f"a recipe for {len(read_recipe(document, knowledge).rooms)} kinds of room"]
    return [f"{len(read_translation(document, knowledge).kinds)} VirtualHome classes"]


def _format_of(document: Document, others: Sequence[type[Section]]) -> type[Section]:
    """The format with the most similar keys, so that a misspelt key is still found."""
    keys = set(document.data) - {"version"} if isinstance(document.data, dict) else set()

    def likeness(format_: type[Section]) -> float:
        near = sum(
            bool(difflib.get_close_matches(key, format_.key_names(), 1, 0.75)) for key in keys
        )
        return near + len(keys & format_.key_names())

    best = max((*_FORMATS, *others), key=likeness)
    if not likeness(best):
        cause = "not a home (with 'rooms:'), a persona (with 'weights:') or a configuration file"
        raise InputError(document.place(), cause)
    return best


def _check_pddl(path: Path, files: Sequence[Path], knowledge: Knowledge) -> list[str]:
    definition = read_definition(path)
    if definition.kind == "domain":
        own = read_domain(path)
        return [f"a domain of {len(own.actions)} actions", *own.warnings]
    reference = definition.only(":domain")
    name = as_word(reference, "the domain's name")
    given = _among([file for file in files if file.suffix.lower() == ".pddl"], read_domain)
    domain = next((d for d in (*given, knowledge.domain) if d.name == name), None)
    if domain is None and len(given) != 1:
        raise InputError(reference.place, f"to check this, give a valid domain '{name}' with it")
    problem = read_problem(path, domain or given[0])
    warnings = [text for text in problem.warnings if text not in problem.state.domain.warnings]
    return [f"a problem of {len(problem.state.universe.objects)} objects", *warnings]


def _among(files: Sequence[Path], read: Callable[[Path], T]) -> list[T]:
    found = []
    for path in files:
        with contextlib.suppress(InputError):
            found.append(read(path))
    return found
