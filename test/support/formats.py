"""A frozen sample of each text format, and the function that reads each format."""

import dataclasses
import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import shapely
from pydantic import BaseModel
from scipy.spatial.transform import Rotation

from ros_value_planner.errors import Place
from ros_value_planner.files import Document, read_yaml
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.monitor.goals.errands_file import read_errands
from ros_value_planner.monitor.recovery.error_matrix import ErrorMatrix
from ros_value_planner.reasoner.requests.dangers import DangersFile
from ros_value_planner.reasoner.requests.linking import chores
from ros_value_planner.robots.bridge.expressions import Expression
from ros_value_planner.robots.bridge.robot import read_robot
from ros_value_planner.robots.bridge.robot_file import BindingsFile
from ros_value_planner.robots.gazebo.catalogue import read_catalogue
from ros_value_planner.robots.gazebo.scenario import read_scenario
from ros_value_planner.robots.simulator.dynamics import read_dynamics
from ros_value_planner.robots.simulator.fault_script import read_fault_script
from ros_value_planner.robots.site.nav_map import read_map
from ros_value_planner.robots.site.site_file import read_site
from ros_value_planner.world.homes import pyrobosim_world
from ros_value_planner.world.homes.generator import read_recipe
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.homes.placement_examples import load_examples
from ros_value_planner.world.homes.virtualhome import read_translation
from ros_value_planner.world.knowledge import layered_files, read_kinds
from ros_value_planner.world.pddl.reader import read_domain, read_problem
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.requests.request_file import (
    check_request,
    load_request_document,
    request_goal_for,
)
from ros_value_planner.world.requests.settings_file import (
    load_request_settings,
    read_request_settings,
)
from ros_value_planner.world.safety.rules_file import read_safety_rules
from ros_value_planner.world.search_places import read_search_places
from ros_value_planner.world.state import Universe
from ros_value_planner.world.traits import read_traits
from ros_value_planner.world.values.house_rules import HouseRules
from ros_value_planner.world.values.persona import load_persona
from ros_value_planner.world.values.values_file import read_values
from support.worlds import KNOWLEDGE, VALUES

SAMPLES = Path(__file__).parents[1] / "formats" / "v1"
DOMAIN = KNOWLEDGE.domain
REQUEST_SETTINGS = load_request_settings(KNOWLEDGE)
HOME = load_home(str(SAMPLES / "home.yaml"), KNOWLEDGE).state


def _read_request(path):
    goal = request_goal_for(str(path))
    check_request(
        Request("", "", goal.subtasks, goal.constraints),
        HOME,
        REQUEST_SETTINGS,
        load_request_document(str(path)),
    )
    return goal


def _yaml_reader(read, *context):
    """Return a reader that parses a YAML file, and passes it to `read` with `context`."""
    return lambda path: read(read_yaml(path), *context)


READERS = {
    **dict.fromkeys(
        ("home.yaml", "graph.json", "world.yaml"), lambda path: load_home(str(path), KNOWLEDGE)
    ),
    "persona.yaml": lambda path: load_persona(str(path), VALUES.dimensions),
    "house_rules.yaml": _yaml_reader(
        lambda file: HouseRules(file, DOMAIN, KNOWLEDGE.kinds).bans(HOME)
    ),
    "examples.yaml": load_examples,
    "faults.yaml": _yaml_reader(read_fault_script, HOME.universe),
    "request.yaml": _read_request,
    "scenario.yaml": _yaml_reader(read_scenario, None),
    "robot.yaml": _yaml_reader(read_robot, HOME.universe),
    "site.yaml": _yaml_reader(read_site),
    "map.yaml": _yaml_reader(read_map),
    "domain.pddl": read_domain,
    "problem.pddl": lambda path: read_problem(path, read_domain(SAMPLES / "domain.pddl")),
    "config/values.yaml": _yaml_reader(read_values, DOMAIN),
    "config/kinds.yaml": _yaml_reader(read_kinds, DOMAIN),
    "config/simulation.yaml": _yaml_reader(read_dynamics, KNOWLEDGE),
    "config/generator.yaml": _yaml_reader(read_recipe, KNOWLEDGE),
    "config/virtualhome.yaml": _yaml_reader(read_translation, KNOWLEDGE),
    "config/pyrobosim.yaml": _yaml_reader(
        lambda f: pyrobosim_world.read_phrasebook(f, KNOWLEDGE)[0]
    ),
    "config/safety.yaml": _yaml_reader(read_errands, KNOWLEDGE),
    "config/safety_rules.yaml": _yaml_reader(
        lambda file: read_safety_rules(
            [*layered_files(None, "safety_rules.yaml"), file], DOMAIN, {}
        )
    ),
    "config/traits.yaml": _yaml_reader(
        lambda file: read_traits([*layered_files(None, "traits.yaml"), file], DOMAIN)
    ),
    "config/search.yaml": _yaml_reader(read_search_places, DOMAIN),
    "config/recovery.yaml": _yaml_reader(Document.parse, ErrorMatrix),
    "config/requests.yaml": _yaml_reader(read_request_settings, KNOWLEDGE),
    "config/chores.yaml": _yaml_reader(chores.read_phrasebook, KNOWLEDGE),
    "config/dangers.yaml": _yaml_reader(Document.parse, DangersFile),
    "config/gazebo.yaml": _yaml_reader(read_catalogue, KNOWLEDGE),
    "config/bindings.yaml": _yaml_reader(Document.parse, BindingsFile),
    "config/prompts/appraisal.txt": lambda path: Prompts(
        dataclasses.replace(KNOWLEDGE, overrides=path.parents[1])
    ).fill("appraisal", question="Is it hot?"),
}


def text_of(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def read_as(name, content, folder):
    """Save `content` as the sample `name`, beside the files that samples refer to, and read it."""
    if not (folder / "config").exists():
        (folder / "config" / "prompts").mkdir(parents=True)
        for companion in ("site.yaml", "map.pgm"):
            shutil.copy(SAMPLES / companion, folder)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return READERS[name](folder / name)


def meaning(value):
    """Convert a reader's result to plain data that can be compared, without file locations."""
    match value:
        case Place() | Document() | Path():
            return None
        case Expression():
            return value.text
        case Universe():
            return value.objects
        case np.ndarray():
            return value.tolist()
        case Rotation():
            return value.as_quat().tolist()
        case shapely.Geometry():
            return value.wkt
        case BaseModel():
            return meaning(dict(value))
        case Mapping():
            return [(meaning(key), meaning(inner)) for key, inner in value.items()]
        case list() | tuple():
            return [meaning(inner) for inner in value]
        case _ if dataclasses.is_dataclass(value):
            return meaning({f.name: getattr(value, f.name) for f in dataclasses.fields(value)})
    return value
