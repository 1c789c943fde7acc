"""The public PDDL sets, as tasks."""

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

# What the figures leave out is fixed here, so that no refusal or verdict of ours can add to it.
# The first four are called faulty by their source; the rest is model-labelled.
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
    name: str
    text: str


class Task(NamedTuple):
    """Without a problem, it is a domain to be read; without a domain, a problem that names none."""

    domain: Source | None
    problem: Source | None

    @property
    def id(self) -> str:
        return " + ".join(source.name for source in self if source)

    @property
    def set_name(self) -> str:
        return self.id.partition("/")[0]


def load_tasks(data: Path, every: int) -> list[Task]:
    """All of the small sets, and one in `every` problems of the large ones."""
    for name in SETS:
        if not (data / name).is_dir():
            raise InputError(
                Place(str(data)), f"no folder '{name}' here; give the sets with --data"
            )
    tasks = [task for name in SETS[:3] for task in _from_files(data, name)]
    for name in LARGE_SETS:
        (path,) = (data / name).glob("*.pddl")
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


def _named(pattern: str, source: Source) -> str | None:
    match = re.search(pattern + r"\s+([^\s()]+)", re.sub(r";.*", "", source.text.lower()))
    return match[1] if match else None


def _from_files(data: Path, name: str) -> Iterator[Task]:
    """Several PlanSys2 domains share a name, so a problem is tried with each that has its name."""
    paths = sorted((data / name).rglob("*.pddl"))
    sources = [Source(str(path.relative_to(data)), read_text(path)) for path in paths]
    domains = {source: named for source in sources if (named := _named(r"\(\s*domain", source))}
    yield from (Task(domain, None) for domain in domains)
    for problem in (source for source in sources if source not in domains):
        wanted = _named(r"\(\s*:domain", problem)
        matching = [domain for domain, named in domains.items() if named == wanted]
        yield from (Task(domain, problem) for domain in matching or [None])  # type: ignore[list-item]
