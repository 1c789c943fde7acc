"""What still works when the engines that have no Arm build, or the models' libraries, are gone."""

import json
import os

import pytest
from support.commands import NO_MODELS, succeeded, value_planner
from support.guide import FILES
from support.worlds import LAMPS, lamps_problem, write

pytestmark = pytest.mark.slow

ENGINES = "up_fast_downward", "pymimir", "up_aries"
MODEL_LIBRARIES = "torch", "torch_geometric", "transformers", "llguidance"
UNWIRED_LAMP = lamps_problem("(broken a)", "(lit a)")
DERIVED = LAMPS.replace("(broken ?l - lamp))", "(broken ?l - lamp) (bright))").replace(
    "(:action light", "(:derived (bright) (forall (?l - lamp) (lit ?l))) (:action light"
)


@pytest.fixture
def without(tmp_path):
    """Give a function that runs a command, in whose processes these modules cannot be imported."""

    def without(modules, *words):
        write(tmp_path, "sitecustomize.py", f"import sys; sys.modules |= dict.fromkeys({modules})")
        path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
        finished = value_planner(*words, "--json", env=os.environ | {"PYTHONPATH": path})
        return finished.returncode, json.loads(finished.stdout)

    return without


def test_the_main_job_needs_none_of_those_engines(without):
    code, result = without(ENGINES, "run", "--in-process", *NO_MODELS, "--minutes", 8)
    assert (code, result["fallbacks"]) == (0, [])
    assert len(succeeded(result)) >= 8


@pytest.mark.parametrize(
    ("domain", "problem", "verdict"),
    [(DERIVED, lamps_problem("", "(bright)"), "solved"), (LAMPS, UNWIRED_LAMP, "unsolvable")],
    ids=["derived", "unsolvable"],
)
def test_our_own_search_plans_and_proves(without, tmp_path, domain, problem, verdict):
    files = write(tmp_path, "domain.pddl", domain), write(tmp_path, "problem.pddl", problem)
    _, result = without(ENGINES, "plan", *files)
    assert (result["verdict"], result["engine"]) == (verdict, "best-first")


def test_pddl_is_executed_with_no_torch_and_a_run_names_what_it_lacks(without, tmp_path):
    files = [write(tmp_path, name, FILES[name]) for name in ("warehouse.pddl", "order.pddl")]
    code, result = without(MODEL_LIBRARIES, "execute", *files)
    assert (code, result["goal_reached"]) == (0, True)
    code, result = without(MODEL_LIBRARIES, "run", "--in-process", "--model", "none")
    assert (code, "requirements/models.txt" in result["error"]) == (5, True)
