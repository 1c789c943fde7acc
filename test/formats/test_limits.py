"""Past each limit in docs/formats.md, a file is refused with the cause."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import yaml
import zstandard
from mcap.writer import CompressionType, Writer
from PIL import Image
from support.formats import HOME, SAMPLES, read_as, text_of
from support.worlds import KNOWLEDGE

from ros_value_planner.errors import InputError
from ros_value_planner.files import MAX_OBJECTS, limits
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.observations import Observation, find_error
from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.scene_graph.memory.traces import RecallLimits, Traces
from ros_value_planner.tools.bags import storage
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.world.facts import SceneObject
from ros_value_planner.world.homes import builder
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.subgoals import Subgoal

TOO_MANY = [f"cup_{number}" for number in range(MAX_OBJECTS + 1)]
PAST_A_LIMIT = {
    "values": ("home.yaml", f"a: {{b:, c:}}\nd: [{'a,' * 500_000}]", "500,000 keys and values"),
    "characters": ("home.yaml", f"a: &a {'x' * 9000}\nb: [{'*a,' * 3000}]", "20,000,000 char"),
    "deep YAML": ("home.yaml", "[" * 200 + "a," * 20_000, "nested more than 64"),
    "deep JSON": ("graph.json", "[" * 70 + "]" * 70, "nested more than 64"),
    "deeper JSON": ("graph.json", "[" * 100_000, "nested more than 64"),
    "deep PDDL": ("domain.pddl", "(" * 100_000, "nested more than 64"),
    "name": ("home.yaml", text_of("home.yaml").replace("hall", "h" * 201), "200 characters"),
    "nodes": ("graph.json", json.dumps({"nodes": TOO_MANY}), "50,000 objects"),
    "objects": (
        "problem.pddl",
        f"(define (problem p) (:domain d) (:objects {' '.join(TOO_MANY)}))",
        "50,000 objects",
    ),
    "operands": (
        "domain.pddl",
        f"(define (domain d) (:action a :precondition (> (+ {'1 ' * 2000}) 0)))",
        "more than 64 operations",
    ),
    "expression": (
        "robot.yaml",
        text_of("robot.yaml").replace("not data", "not " * 300 + "data"),
        "1000 characters",
    ),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(tmp_path, case):
    name, text, cause = PAST_A_LIMIT[case]
    with pytest.raises(InputError, match=cause):
        read_as(name, text, tmp_path)


@pytest.mark.slow
def test_a_building_of_9400_objects_loads(tmp_path):
    text = yaml.dump(generate_home(9400, 0, KNOWLEDGE), Dumper=yaml.CSafeDumper)
    assert len(read_as("home.yaml", text, tmp_path).state.universe.objects) == 9400


def test_a_home_has_no_more_objects_than_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "MAX_OBJECTS", len(HOME.universe.objects) - 1)
    with pytest.raises(InputError, match="more than the limit"):
        read_as("home.yaml", text_of("home.yaml"), tmp_path)


def test_observations_cannot_grow_the_belief_past_the_limit():
    cups = tuple(SceneObject(name, "item", "cup") for name in TOO_MANY[5:])
    assert "50,000 objects" in find_error(Observation(0.0, cups), HOME)
    assert find_error(Observation(0.0, cups[:5]), HOME) is None


@pytest.mark.parametrize("added", ["\tx: 1", "x: \x07"])
def test_a_large_file_is_refused_as_a_small_one_is(tmp_path, added):
    def refusal(comment):
        with pytest.raises(InputError) as caught:
            read_as("home.yaml", f"# {comment}\n{text_of('home.yaml')}{added}", tmp_path)
        return str(caught.value)

    assert refusal("é" * 50_000) == refusal("")


def test_a_map_is_measured_before_it_is_decompressed(tmp_path):
    Image.new("L", (1, 1)).save(tmp_path / "map.png")
    data = (tmp_path / "map.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 5001, 5000) + data[24:29]
    (tmp_path / "map.png").write_bytes(
        data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    )
    with pytest.raises(InputError, match="more than 25,000,000 cells"):
        read_as("map.yaml", text_of("map.yaml").replace(".pgm", ".png"), tmp_path)


def test_a_remembered_scene_is_not_decompressed_past_its_limit(tmp_path):
    path, huge = tmp_path / "scenes", Shape(1, [(0, "x" * 2**26, 1.0)], [], {})
    Traces(path, "old", RecallLimits()).add(huge, None, Subgoal("1"), Outcome.SUCCEEDED, print)
    with pytest.raises(InputError, match=r"scenes: .*damaged"):
        Traces(path, "new", RecallLimits()).stale(1, before=2)


@pytest.mark.parametrize("image", ["deep.pgm", "deep.png"])
def test_a_map_of_16_bits_is_the_same_map(tmp_path, image):
    Image.fromarray(np.asarray(Image.open(SAMPLES / "map.pgm"), np.uint16) * 257).save(
        tmp_path / image
    )
    texts = text_of("map.yaml"), text_of("map.yaml").replace("map.pgm", image)
    usual, deep = (read_as("map.yaml", text, tmp_path) for text in texts)
    assert (deep.free == usual.free).all()


def mcap_of(path, *messages, definition="uint8 data", compression=CompressionType.NONE):
    with path.open("wb") as file:
        writer = Writer(file, compression=compression)
        writer.start("ros2")
        schema = writer.register_schema("other/msg/Thing", "ros2msg", definition.encode())
        channel = writer.register_channel("/thing", "cdr", schema)
        for data in messages:
            writer.add_message(channel, 0, data, 0)
        writer.finish()
    return path


@pytest.mark.parametrize("by", ["message", "chunk", "file"])
def test_a_bag_that_expands_without_end_is_refused(tmp_path, monkeypatch, by):
    monkeypatch.setattr(storage, "MAX_RECORD_BYTES", 0)  # as if that much had been read already
    data = zstandard.compress(bytes(4_000_000)) if by == "message" else bytes(4_000_000)
    compression = CompressionType.ZSTD if by == "chunk" else CompressionType.NONE
    path = mcap_of(tmp_path / "a.mcap", data, data, compression=compression)
    if by == "file":
        path.write_bytes(zstandard.compress(path.read_bytes()))
    with pytest.raises(InputError, match="expands to over 1,000 times its size"):
        list(Bag(path).messages(lambda _: True))


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("string[6000] a\nstring[6000] b", "more than 10,000 fields and members"),
        ("#" * 200_001, "over 200,000 characters"),
    ],
    ids=["arrays", "length"],
)
def test_a_definition_that_would_make_a_huge_decoder_is_a_flaw(tmp_path, definition, cause):
    bag = Bag(mcap_of(tmp_path / "a.mcap", bytes(8), definition=definition))
    assert [bag.decode(channel, data) for channel, _, data in bag.messages(bool)] == [None]
    assert cause in next(iter(bag.flaws))


def test_the_page_has_the_shared_limits():
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text()
    numbers = [f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX")]
    assert [number for number in numbers if f"| {number} " not in page] == []
