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
