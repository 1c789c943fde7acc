"""value-planner check, for a request and the files that requests are read by."""

from collections.abc import Sequence

from ros_value_planner.files import Document, Section
from ros_value_planner.reasoner.requests.dangers import DangersFile
from ros_value_planner.reasoner.requests.words.chores import ChoresFile, read_phrasebook
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.requests.request_file import RequestFile, check_request, read_form
from ros_value_planner.world.requests.settings_file import (
    RequestSettingsFile,
    load_request_settings,
    read_terms,
)

FORMATS: tuple[type[Section], ...] = RequestFile, RequestSettingsFile, ChoresFile, DangersFile


def describe(
    format_: type[Section], document: Document, knowledge: Knowledge, homes: Sequence[Home]
) -> list[str]:
    if format_ is RequestSettingsFile:
        return [f"{len(read_terms(document, knowledge).file.uses)} uses of resources"]
    if format_ is ChoresFile:
        return [f"{len(read_phrasebook(document, knowledge).chores)} chores"]
    if format_ is DangersFile:
        return [f"{len(document.parse(DangersFile).dangers)} dangers"]
    goal = read_form(document)
    for home in homes:
        request = Request("", "", goal.subtasks, goal.constraints)
        check_request(request, home.state, load_request_settings(knowledge), document)
    summary = f"a request of {len(goal.subtasks)} goals and {len(goal.constraints)} constraints"
    return [summary, *["give a home too, to check them"] * (not homes)]
