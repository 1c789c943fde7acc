"""Seeded fuzzing: damaged input is read or refused, and raises nothing else."""

import io
import random

import pytest
from PIL import Image
from rosbags.rosbag2 import StoragePlugin
from support.bags import rewritten
from support.damage import damaged_bytes, damaged_text, damaged_yaml
from support.formats import READERS, SAMPLES, read_as, text_of

from ros_value_planner.errors import InputError
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner_benchmarks.bags.copies import copy_bag


def refusals(read, damage, original, rounds):
    count = 0
    for seed in range(rounds):
        try:
            read(damage(original, random.Random(seed)))
        except InputError:
            count += 1
    return count


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_text_file(tmp_path, name):
    def read(text):
        return read_as(name, text, tmp_path)

    rounds = {"world.yaml": 4, "domain.pddl": 200, "problem.pddl": 100}.get(name, 20)
    count = refusals(read, damaged_text, text_of(name), rounds)
    if name.endswith((".yaml", ".json")):
        count += refusals(read, damaged_yaml, text_of(name), rounds)
    assert count


@pytest.mark.parametrize("kind", ["PPM", "PNG"])
def test_a_damaged_map(tmp_path, kind):
    def read(data):
        (tmp_path / "image").write_bytes(data)
        return READERS["map.yaml"](tmp_path / "map.yaml")

    (tmp_path / "map.yaml").write_text(text_of("map.yaml").replace("map.pgm", "image"))
    Image.open(SAMPLES / "map.pgm").save(image := io.BytesIO(), kind)
    assert refusals(read, damaged_bytes, image.getvalue(), 300)


@pytest.mark.parametrize("storage", ["mcap", "plain mcap", "sqlite3"])
def test_a_damaged_bag_gives_what_it_can(tmp_path, storage):
    def messages_in(data):
        (tmp_path / "a.mcap").write_bytes(data)
        counts.append(len(list(Bag(tmp_path / "a.mcap").messages(bool))))

    file, counts = SAMPLES / "stored" / "bag" / "bag_0.mcap", []
    if storage == "plain mcap":
        file = rewritten(file, tmp_path / "plain.mcap")
    elif storage == "sqlite3":
        copy_bag(file.parent, tmp_path / "copy", StoragePlugin.SQLITE3)
        file = next((tmp_path / "copy").glob("*.db3"))
    refusals(messages_in, damaged_bytes, file.read_bytes(), 100)
    assert min(counts) < max(counts)
