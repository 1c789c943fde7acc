"""The main job on real input: the scene graphs of Embodied Agent Interface's VirtualHome tasks."""

import json
import lzma
import re

import pytest
from support.commands import run_json, succeeded
from support.worlds import KNOWLEDGE, TEST_MODEL

from ros_value_planner.world.homes.loading import load_home

GRAPHS = 233


def pytest_generate_tests(metafunc):
    if "index" in metafunc.fixturenames:
        count = metafunc.config.getoption("--graphs")
        metafunc.parametrize("index", [GRAPHS * turn // count for turn in range(count)])


@pytest.fixture(scope="module")
def graphs(request, tmp_path_factory):
    data = request.config.getoption("--data")
    assert data, "give the folder of the public data sets with --data"
    folder, paths = tmp_path_factory.mktemp("graphs"), []
    with lzma.open(data / "eai-virtualhome" / "scene_graphs.jsonl.xz") as lines:
        for entry in map(json.loads, lines):
            paths.append(folder / f"{len(paths)}.json")
            paths[-1].write_text(json.dumps(entry["init_graph"]))
    return paths


def test_every_graph_loads_and_every_node_is_accounted_for(graphs):
    assert len(graphs) == GRAPHS
    for path in graphs:
        home = load_home(str(path), KNOWLEDGE)
        dropped = " ".join(note for note in home.notes if note.startswith(("left out", "merged")))
        accounted = len(home.state.universe.objects) + sum(
            map(int, re.findall(r" (\d+) ", dropped))
        )
        assert accounted == len(json.loads(path.read_text())["nodes"]), path.name


def test_the_four_nodes_do_useful_work_in_it(graphs, index):
    result = run_json("--home", graphs[index], "--model", TEST_MODEL, "--minutes", 4)
    assert len(succeeded(result)) >= 3
    assert result["weighted_gain"] > 0
    # The small test model knows too little about unfamiliar things, and says so.
    assert [cause for cause in result["fallbacks"] if "embeddings are used" not in cause] == []
