"""The analysis of every public bag."""

import json

from support.bags import analysis_of


def test_every_public_bag_is_read_as_its_storage_holds_it(request):
    data = request.config.getoption("--data")
    assert data, "give the folder of the public data sets with --data"
    folder = data / "rosbag2"
    before, bags = set(folder.rglob("*")), json.loads((folder / "expected.json").read_text())
    assert len(bags) == 21
    for expected in bags:
        analysis = analysis_of(folder / "bags" / expected["bag"])
        for key in ("topics", "first_ns", "last_ns"):
            assert analysis[key] == expected[key], expected["bag"]
        assert analysis["flaws"] == []
    assert set(folder.rglob("*")) == before
