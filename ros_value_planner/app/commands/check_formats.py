"""How `check` validates each YAML format. The robots' formats are in `check_robot.py`.

A checker describes a valid file, and raises InputError for any other. To make `check` accept a new
format, write a checker and add it to a table at the end of this file.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from ros_value_planner.errors import InputError
from ros_value_planner.files import Document, Section
from ros_value_planner.monitor.goals.errands_file import ErrandsFile, read_errands
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.reasoner.appraisal.answers import AnswersFile, check_names
from ros_value_planner.reasoner.appraisal.appraisal_file import (
    APPRAISAL_FILE,
    AppraisalFile,
    load_appraisal_settings,
    read_appraisal_settings,
)
from ros_value_planner.reasoner.appraisal.groups import GroupsFile
from ros_value_planner.reasoner.requests.dangers import DangersFile
from ros_value_planner.reasoner.requests.linking.chores import ChoresFile, read_phrasebook
from ros_value_planner.reasoner.wishes.wishes_file import WishesFile
from ros_value_planner.robots.simulator.dynamics import SimulationFile, read_dynamics
from ros_value_planner.robots.simulator.fault_script import FaultScript, read_fault_script
from ros_value_planner.world.day.day_file import DayFile
from ros_value_planner.world.homes import pyrobosim_world
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.homes.generator import Recipe, read_recipe
from ros_value_planner.world.homes.home_file import HomeFile, read_home_file
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.pyrobosim_world import PyrobosimFile
from ros_value_planner.world.homes.virtualhome import Translation, read_translation
from ros_value_planner.world.knowledge import (
    TRAITS_FILE,
    KindsFile,
    Knowledge,
    layered_files,
    read_kinds,
)
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.requests.request_file import (
    RequestFile,
    check_request,
    read_request_file,
)
from ros_value_planner.world.requests.settings_file import (
    RequestSettingsFile,
    load_request_settings,
    read_request_settings,
)
from ros_value_planner.world.safety.rules_file import (
    SAFETY_RULES_FILE,
    SafetyRulesFile,
    read_safety_rules,
)
from ros_value_planner.world.search_places import SearchFile, read_search_places
from ros_value_planner.world.traits import TraitsFile, read_traits
from ros_value_planner.world.values.house_rules import HouseRules, HouseRulesFile
from ros_value_planner.world.values.persona import PersonaFile, read_persona
from ros_value_planner.world.values.values_file import ValuesFile, load_values, read_values

T = TypeVar("T")

NO_HOME_NOTE = "give a home too, to check their names"


class FileReport(NamedTuple):
    """What `check` says about a valid file."""

    summary: str
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class GivenFiles:
    """All files on the command line. A file is checked against the others where that matters."""

    paths: Sequence[Path]
    knowledge: Knowledge

    def homes(self) -> list[Home]:
        return read_valid_files(self.paths, lambda path: load_home(str(path), self.knowledge))


Checker = Callable[[Document, GivenFiles], FileReport]


def read_valid_files(paths: Sequence[Path], read: Callable[[Path], T]) -> list[T]:
    """Read each file that `read` accepts, and skip the others."""
    found = []
    for path in paths:
        with contextlib.suppress(InputError):
            found.append(read(path))
    return found


def describe_home(home: Home) -> FileReport:
    return FileReport(f"a home of {len(home.state.universe.objects)} objects", home.notes)


def _check_home(document: Document, given: GivenFiles) -> FileReport:
    return describe_home(read_home_file(document, given.knowledge))


def _check_persona(document: Document, given: GivenFiles) -> FileReport:
    weights = read_persona(document, load_values(given.knowledge).dimensions).weights
    listed = ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items() if weight)
    return FileReport(
        f"a persona: {listed or 'in words; `value-planner persona` shows its weights'}"
    )


def _check_values(document: Document, given: GivenFiles) -> FileReport:
    values = read_values(document, given.knowledge.domain)
    return FileReport(f"{len(values.rules)} value rules")


def _check_kinds(document: Document, given: GivenFiles) -> FileReport:
    _, kinds = read_kinds(document, given.knowledge.domain)
    return FileReport(f"{len(kinds)} kinds of object")


def _check_simulation(document: Document, given: GivenFiles) -> FileReport:
    dynamics = read_dynamics(document, given.knowledge)
    return FileReport(f"a simulation of {len(dynamics.hourly_rates)} events")


def _check_recipe(document: Document, given: GivenFiles) -> FileReport:
    recipe = read_recipe(document, given.knowledge)
    return FileReport(f"a recipe for {len(recipe.rooms)} kinds of room")


def _check_translation(document: Document, given: GivenFiles) -> FileReport:
    translation = read_translation(document, given.knowledge)
    return FileReport(f"{len(translation.kinds)} VirtualHome classes")


def _check_house_rules(document: Document, given: GivenFiles) -> FileReport:
    knowledge = given.knowledge
    rules = HouseRules(document, knowledge.domain, knowledge.kinds)
    safety_files = layered_files(knowledge.overrides, SAFETY_RULES_FILE)
    lifted = read_safety_rules(safety_files, knowledge.domain, rules.lifted).lifted
    notes = [f"the safety rule '{name}' is lifted" for name in sorted(lifted)]
    homes = given.homes()
    for home in homes:
        rules.bans(home.state)  # This raises InputError for a name that the home does not have.
    if not homes:
        notes.append(NO_HOME_NOTE)
    return FileReport(f"{len(rules)} house rules", notes)


def _check_error_matrix(document: Document, given: GivenFiles) -> FileReport:
    return FileReport(f"an error matrix of {len(document.parse(ErrorMatrix).errors)} types")


def _check_errands(document: Document, given: GivenFiles) -> FileReport:
    recipes = read_errands(document, given.knowledge).recipes
    return FileReport(f"{sum(map(len, recipes.values()))} errands")


def _check_safety_rules(document: Document, given: GivenFiles) -> FileReport:
    safety_files = [*layered_files(None, SAFETY_RULES_FILE), document]
    names = read_safety_rules(safety_files, given.knowledge.domain, {}).names
    return FileReport(f"{len(names)} safety rules, with the bundled ones")


def _check_traits(document: Document, given: GivenFiles) -> FileReport:
    read_traits([*layered_files(None, TRAITS_FILE), document], given.knowledge.domain)
    return FileReport(f"{len(document.parse(TraitsFile).traits)} safety traits")


def _check_day(document: Document, given: GivenFiles) -> FileReport:
    return FileReport(f"{len(document.parse(DayFile).periods)} periods of the day")


def _check_appraisal(document: Document, given: GivenFiles) -> FileReport:
    documents = [*layered_files(None, APPRAISAL_FILE), document]
    traits = read_appraisal_settings(documents, given.knowledge).kinds.traits
    return FileReport(f"{len(traits)} traits to ask the model about, with the bundled ones")


def _check_groups(document: Document, given: GivenFiles) -> FileReport:
    return FileReport(f"{len(document.parse(GroupsFile).groups)} groups of things")


def _check_answers(document: Document, given: GivenFiles) -> FileReport:
    answers = document.parse(AnswersFile)
    check_names(answers, document, load_appraisal_settings(given.knowledge).kinds)
    return FileReport(f"the model's answers on {len(answers.kinds)} kinds")


def _check_wishes(document: Document, given: GivenFiles) -> FileReport:
    return FileReport(f"{len(document.parse(WishesFile).wishes)} sorts of wish")


def _check_search(document: Document, given: GivenFiles) -> FileReport:
    spots = read_search_places(document, given.knowledge.domain)
    return FileReport(f"{len(spots.patterns)} kinds of place to search")


def _check_fault_script(document: Document, given: GivenFiles) -> FileReport:
    homes = given.homes()
    script = read_fault_script(document, homes[0].state.universe if homes else None)
    return FileReport(f"faults: {len(script)}", [] if homes else [NO_HOME_NOTE])


def _check_pyrobosim(document: Document, given: GivenFiles) -> FileReport:
    file, _ = pyrobosim_world.read_phrasebook(document, given.knowledge)
    return FileReport(f"{len(file.skills)} skills for pyrobosim")


def _check_request(document: Document, given: GivenFiles) -> FileReport:
    goal = read_request_file(document)
    request = Request("", "", goal.subtasks, goal.constraints, standing=goal.standing)
    homes = given.homes()
    for home in homes:
        check_request(request, home.state, load_request_settings(given.knowledge), document)
    what = "a standing order" if goal.standing else "a request"
    summary = f"{what} of {len(goal.subtasks)} goals and {len(goal.constraints)} constraints"
    return FileReport(summary, [] if homes else ["give a home too, to check them"])


def _check_request_settings(document: Document, given: GivenFiles) -> FileReport:
    settings = read_request_settings(document, given.knowledge)
    return FileReport(f"{len(settings.file.uses)} uses of resources")


def _check_chores(document: Document, given: GivenFiles) -> FileReport:
    return FileReport(f"{len(read_phrasebook(document, given.knowledge).chores)} chores")


def _check_dangers(document: Document, given: GivenFiles) -> FileReport:
    return FileReport(f"{len(document.parse(DangersFile).dangers)} dangers")


# If a file is equally similar to two formats, the earlier one is taken.
PLANNER_CHECKERS: dict[type[Section], Checker] = {
    HomeFile: _check_home,
    PersonaFile: _check_persona,
    ValuesFile: _check_values,
    KindsFile: _check_kinds,
    SimulationFile: _check_simulation,
    Recipe: _check_recipe,
    Translation: _check_translation,
    HouseRulesFile: _check_house_rules,
    ErrorMatrix: _check_error_matrix,
    ErrandsFile: _check_errands,
    SafetyRulesFile: _check_safety_rules,
    TraitsFile: _check_traits,
    SearchFile: _check_search,
    DayFile: _check_day,
    FaultScript: _check_fault_script,
    PyrobosimFile: _check_pyrobosim,
    AnswersFile: _check_answers,
    AppraisalFile: _check_appraisal,
    GroupsFile: _check_groups,
    WishesFile: _check_wishes,
}
REQUEST_CHECKERS: dict[type[Section], Checker] = {
    RequestFile: _check_request,
    RequestSettingsFile: _check_request_settings,
    ChoresFile: _check_chores,
    DangersFile: _check_dangers,
}
