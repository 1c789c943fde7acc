"""value-planner check, for a request and the files that requests are read by."""

from collections.abc import Sequence

from ros_value_planner.files import Document, Section
from ros_value_planner.messages.requests import Request
from ros_value_planner.reasoning.requests.dangers import DangersFile
from ros_value_planner.reasoning.requests.forms import RequestFile, check_request, read_form
from ros_value_planner.reasoning.requests.terms import TermsFile, load_terms, read_terms
from ros_value_planner.reasoning.requests.words.chores import ChoresFile, read_phrasebook
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Knowledge

FORMATS: tuple[type[Section], ...] = RequestFile, TermsFile, ChoresFile, DangersFile


def describe(
    format_: type[Section], document: Document, knowledge: Knowledge, homes: Sequence[Home]
) -> list[str]:
    if format_ is TermsFile:
        return [f"{len(read_terms(document, knowledge).file.uses)} uses of resources"]
    if format_ is ChoresFile:
        return [f"{len(read_phrasebook(document, knowledge).chores)} chores"]
    if format_ is DangersFile:
        return [f"{len(document.parse(DangersFile).dangers)} dangers"]
    goal = read_form(document)
    for home in homes:
        request = Request("", "", goal.subtasks, goal.constraints)
        check_request(request, home.state, load_terms(knowledge), document)
    summary = f"a request of {len(goal.subtasks)} goals and {len(goal.constraints)} constraints"
    return [summary, *["give a home too, to check them"] * (not homes)]
