"""Loads the public PDDL sets."""

import json
import lzma
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import read_text

LARGE_SETS = ("eai-virtualhome", "eai-behavior", "alfworld")
SETS = ("plansys2", "ipc", "viplan-household", *LARGE_SETS)

# The files that the figures leave out are listed here, so that no result of ours can add to them.
# Their source calls the first four faulty. The others are model-labelled.
ILL_FORMED = {
    "domain_2_error.pddl": "an action is never closed",
    "problem_0.pddl": "it has no goal",
    "problem_empty_domain.pddl": "it names no domain",
    "problem_unexpected_syntax.pddl": "a fact has an argument too many",
    "problem_simple_3.pddl": "it has ':goa', and is never closed",
    "cleaning_floors_0_Merom_0_int_1_2021-06-23_16-12-28": "it names an undeclared object",
}
# A temporal task whose id matches one of these has no plan.
UNSOLVABLE = {
    r"problem_simple_2": "the person is in no room, and no action puts one anywhere",
    r"(factory3|bt_example)\.pddl .*problem_factory_1": "no battery is full, or can be charged",
    r"domain_charging\.pddl .*problem_charging": "the battery cannot last the round trips",
}


class Source(NamedTuple):
    """A PDDL file's name and text."""

    name: str
    text: str


class Task(NamedTuple):
    """A domain and a problem.

    A task with no problem only tests that the domain is read. A task with no domain is a problem
    whose domain is not in the set.
    """

    domain: Source | None
    problem: Source | None

    @property
    def id(self) -> str:
        return " + ".join(source.name for source in self if source)

    @property
    def set_name(self) -> str:
        return self.id.partition("/")[0]


def load_tasks(data: Path, every: int) -> list[Task]:
    """Return all tasks of the small sets, and one in `every` problems of the large sets.

    Raises InputError if a set's folder or domain is missing.
    """
    for name in SETS:
        if not (data / name).is_dir():
            raise InputError(
                Place(str(data)),
                f"no folder '{name}' here; give the sets with --data (see docs/benchmarks.md)",
            )
    tasks = [task for name in SETS[:3] for task in _from_files(data, name)]
    for name in LARGE_SETS:
        paths = list((data / name).glob("*.pddl"))
        if len(paths) != 1:
            raise InputError(
                Place(str(data / name)), f"expected one .pddl file, found {len(paths)}"
            )
        path = paths[0]
        domain = Source(f"{name}/{path.name}", read_text(path))
        problems = list(_problems(data / name))[::every]
        tasks += [Task(domain, problem) for problem in (None, *problems)]
    return tasks


def _problems(folder: Path) -> Iterator[Source]:
    for path in sorted(folder.glob("valid_*.jsonl.xz")):
        with lzma.open(path) as lines:
            for entry in map(json.loads, lines):
                yield Source(f"{folder.name}/{entry['id']}", entry["game"]["pddl_problem"])
    for path in folder.glob("tasks.jsonl"):
        for entry in map(json.loads, read_text(path).splitlines()):
            yield Source(f"{folder.name}/{entry['id']}", entry["problem_pddl"])


def _name_after(pattern: str, source: Source) -> str | None:
    """Return the name that follows `pattern` in the source, ignoring comments."""
    match = re.search(pattern + r"\s+([^\s()]+)", re.sub(r";.*", "", source.text.lower()))
    return match[1] if match else None


def _from_files(data: Path, name: str) -> Iterator[Task]:
    """Yield the tasks in a folder of PDDL files.

    Several PlanSys2 domains have the same name, so a problem is paired with each of them.
    """
    paths = sorted((data / name).rglob("*.pddl"))
    sources = [Source(str(path.relative_to(data)), read_text(path)) for path in paths]
    domains: dict[Source, str] = {}
    for source in sources:
        if named := _name_after(r"\(\s*domain", source):
            domains[source] = named
    yield from (Task(domain, None) for domain in domains)
    for problem in (source for source in sources if source not in domains):
        wanted = _name_after(r"\(\s*:domain", problem)
        matching = [domain for domain, named in domains.items() if named == wanted]
        yield from (Task(domain, problem) for domain in matching)
        if not matching:
            yield Task(None, problem)
