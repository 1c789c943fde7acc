"""One recorded run, which the tests of the tools share."""

import shutil

import pytest
from support.bags import record_a_run
from support.worlds import write

RULES = "house_rules: {dry: {says: leave the spill alone, never: (not (spilled floor_1))}}"


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """Return a bag and the result of its run. The files that the run read are deleted."""
    folder = tmp_path_factory.mktemp("recorded")
    rules = write(folder, "rules.yaml", RULES)
    bag, live = record_a_run(folder, "--house-rules", rules)
    for file in folder.glob("*.yaml"):
        file.unlink()
    return bag, live


@pytest.fixture
def bag(recorded, tmp_path):
    return shutil.copytree(recorded[0], tmp_path / "bag")
