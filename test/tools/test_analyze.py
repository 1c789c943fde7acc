"""`analyze` reads every form of a bag, and reports damage."""

import csv
import io
import os
import shutil
import sqlite3
from dataclasses import replace

import pytest
import zstandard
from mcap.reader import make_reader
from mcap.writer import CompressionType
from rosbags.rosbag2 import StoragePlugin
from support.bags import BUSY, analysis_of, differing, records_in, result_of, rewritten
from support.commands import LEFT_TO_THE_REASONER, NO_MODELS, run_json
from support.worlds import write

from ros_value_planner.app.wiring.replay import Replay
from ros_value_planner.errors import InputError, UnsupportedError
from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.execution import EventKind, ExecutionEvent
from ros_value_planner.tools.analysis import RunSelector
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.tools.bags.writer import BagWriter, topic_metadata
from ros_value_planner.tools.csv_table import as_csv
from ros_value_planner_benchmarks.bags.copies import copy_bag


def counted(analysis):
    return sum(topic["count"] for topic in analysis["topics"].values())


def bag_of(folder, *entries):
    writer = BagWriter(folder, 1e8, 1e9)
    for namespace, topic, record in entries:
        writer.write(topic_metadata(f"{namespace}/{topic.name}", topic), 0, cdr.serialized(record))
    writer.close()
    return folder


@pytest.mark.slow
def test_the_command_gives_the_live_figures_without_ros(recorded, tmp_path):
    (tmp_path / "rclpy.py").write_text("raise ImportError")
    bag, live = recorded
    table, environment = tmp_path / "figures.csv", os.environ | {"PYTHONPATH": str(tmp_path)}
    analysis = result_of("analyze", bag, "--csv", table, env=environment)
    assert differing(live, analysis) == []
    assert (analysis["partial"], analysis["missing"]) == (False, [])
    assert analysis["topics"]["/decisions"] == {
        "type": "ros_value_planner/msg/Decision",
        "count": live["decisions"],
    }
    rows = list(csv.DictReader(table.open(newline="")))
    figures = {row["name"]: row["value"] for row in rows if row["kind"] == "figure"}
    assert float(figures["weighted_gain"]) == live["weighted_gain"]
    assert len([row for row in rows if row["kind"] == "action"]) == len(live["actions"])


def test_a_root_cause_is_the_fault_that_was_not_cured_and_the_time_adds_up(recorded):
    analysis = analysis_of(recorded[0])
    failure = analysis["failures"][0]
    assert (failure["root_cause"], failure["injected"]) == ("effect_missing", "effect_missing")
    assert failure["action"] == "(open fridge_1 kitchen)"
    matrix = analysis["error_matrix"]
    remedies = sum(n for row in matrix.values() for k, n in row.items() if k != "failed_subgoals")
    assert remedies == len(analysis["recoveries"])
    time = analysis["time"]
    assert sum(time.values()) == pytest.approx(analysis["seconds"], abs=0.01)
    assert time["robot"] == pytest.approx(sum(a["duration"] for a in analysis["actions"]), rel=0.1)
    # On the simulated clock, a model takes a second to answer.
    assert time["model"] == pytest.approx(analysis["model"]["calls"], abs=1)
    assert time["planner"] > 0


def as_sqlite(bag, folder):
    copy_bag(bag, folder / "copy", StoragePlugin.SQLITE3, images=1)
    return folder / "copy"


def as_sqlite_with_no_definitions(bag, folder):
    with sqlite3.connect(next(as_sqlite(bag, folder).glob("*.db3"))) as database:
        database.execute("DROP TABLE message_definitions")
    return folder / "copy"


def compressed_by_file(bag, folder):
    file = next(as_sqlite(bag, folder).glob("*.db3"))
    file.with_suffix(".db3.zstd").write_bytes(zstandard.compress(file.read_bytes()))
    file.unlink()
    return folder / "copy"


def compressed_by_message(bag, folder):
    return rewritten(bag / "bag_0.mcap", folder / "a.mcap", change=zstandard.compress)


def compressed_by_lz4(bag, folder):
    return rewritten(bag / "bag_0.mcap", folder / "A.MCAP", CompressionType.LZ4)


def without_metadata(bag, folder):
    (bag / "metadata.yaml").unlink()
    return bag


def with_metadata_from_windows(bag, folder):
    text = (bag / "metadata.yaml").read_text().replace("- bag_0", "- old\\bag_0")
    (bag / "metadata.yaml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    return bag / "metadata.yaml"


def with_broken_metadata(bag, folder):
    (bag / "metadata.yaml").write_text("rosbag2_bagfile_information: [")
    return bag


@pytest.mark.parametrize(
    "form",
    [
        *(as_sqlite, as_sqlite_with_no_definitions, compressed_by_file, compressed_by_message),
        *(compressed_by_lz4, without_metadata, with_metadata_from_windows, with_broken_metadata),
    ],
)
def test_every_form_of_a_bag_gives_the_same_figures(recorded, bag, tmp_path, form):
    analysis = analysis_of(form(bag, tmp_path))
    assert (differing(recorded[1], analysis), analysis["flaws"]) == ([], [])


@pytest.mark.parametrize("storage", ["mcap", "plain mcap", "sqlite3"])
def test_a_file_cut_short_gives_what_it_has_and_is_marked(bag, tmp_path, storage):
    file = bag / "bag_0.mcap"
    if storage == "plain mcap":
        file = rewritten(file, tmp_path / "plain.mcap")
    elif storage == "sqlite3":
        file = next(as_sqlite(bag, tmp_path).glob("*.db3"))
    whole, counts = file.read_bytes(), []
    total = counted(analysis_of(file))
    for length in (0, 5, 100, len(whole) // 2, len(whole) * 9 // 10, len(whole) - 40):
        file.write_bytes(whole[:length])
        analysis = analysis_of(file)
        assert analysis["partial"], length
        assert "cut short" in analysis["flaws"][-1]
        counts.append(counted(analysis))
    assert counts == sorted(counts)
    assert counts[-1] > 0.9 * total


def test_a_missing_split_makes_it_partial(bag):
    listed = (
        (bag / "metadata.yaml").read_text().replace("- bag_0.mcap", "- bag_0.mcap\n  - b_1.mcap")
    )
    (bag / "metadata.yaml").write_text(listed)
    assert analysis_of(bag)["flaws"] == ["b_1.mcap is listed in metadata.yaml, and is not there"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent", None, "no such file or folder"),
        (".", None, "it has no .mcap or .db3 file"),
        ("notes.mcap", b"these are my notes, and no bag", "neither MCAP nor sqlite3"),
        ("old.bag", b"#ROSBAG V2.0\n", "a ROS 1 bag"),
    ],
)
def test_what_is_no_bag_is_refused_by_name(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as refusal:
        analysis_of(tmp_path / name)
    assert refusal.value.place.source == str(tmp_path / name)


def test_a_report_is_not_written_over_the_bag(bag):
    before = (bag / "bag_0.mcap").read_bytes()
    refusal = result_of("analyze", bag, "--html", bag / "bag_0.mcap", code=2)
    assert "never overwritten" in refusal["error"]
    assert (bag / "bag_0.mcap").read_bytes() == before


def test_two_robots_and_two_runs_are_kept_apart(recorded, tmp_path):
    events = records_in(recorded[0], ports.EVENTS)
    entries = [("/a", ports.EVENTS, event) for event in (*events, *events[:1])]
    folder = bag_of(tmp_path / "bag", *entries, ("/b", ports.EVENTS, events[0]))
    first = analysis_of(folder)
    assert (first["actions"], first["runs"], len(first["notes"])) == (recorded[1]["actions"], 2, 2)
    assert (
        analysis_of(folder, run=2)["actions"] == analysis_of(folder, namespace="b")["actions"] == []
    )
    with pytest.raises(InputError, match="unknown namespace '/c'"):
        analysis_of(folder, namespace="c")


@pytest.mark.slow
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_later_run_in_the_bag_leaves_the_first_as_it_was(recorded, bag, tmp_path, is_killed):
    (bag / "metadata.yaml").unlink()
    if is_killed:
        data = (bag / "bag_0.mcap").read_bytes()
        last_chunk = make_reader(io.BytesIO(data)).get_summary().chunk_indexes[-1]
        (bag / "bag_0.mcap").write_bytes(data[: last_chunk.chunk_start_offset + 100])
    alone = analysis_of(bag)
    other = "--home", write(tmp_path, "home.yaml", BUSY), "--method", "greedy", "--seed", 5
    other += LEFT_TO_THE_REASONER
    live = run_json("--in-process", "--minutes", 1, *other, *NO_MODELS, "--record", tmp_path / "b")
    (tmp_path / "b" / "b_0.mcap").rename(bag / "bag_1.mcap")
    assert differing({key: alone[key] for key in live}, analysis_of(bag)) == []
    assert differing(live, analysis_of(bag, run=2)) == []
    for number, method in ((1, "agenda"), (2, "greedy")):
        replay = Replay(PlannerTopics(Bag(bag)), {}, RunSelector(number))
        replay.run()
        result = replay.as_json()
        assert (result["changed"], result["replayed"]["method"], result["runs"]) == (0, method, 2)


@pytest.mark.slow
def test_a_missing_split_is_noticed_without_metadata(bag):
    (bag / "metadata.yaml").unlink()
    shutil.copy(bag / "bag_0.mcap", bag / "bag_2.mcap")
    assert analysis_of(bag)["flaws"] == ["a split is missing between bag_0.mcap and bag_2.mcap"]
    result = result_of("analyze", bag / "bag_0.mcap", "--csv", bag / "bag_2.mcap", code=2)
    assert "never overwritten" in result["error"]


def test_a_damaged_chunk_costs_only_its_own_messages(recorded, tmp_path):
    # A run ends its chunks by the wall clock, so a quick one may have no chunk in the middle.
    writer = BagWriter(tmp_path / "bag", 1e8, 1e9)
    topics = {f"/{topic.name}": topic for topic in ports.RECORDED}
    for number, (channel, time, data) in enumerate(Bag(recorded[0]).messages(lambda _: True)):
        writer.write(topic_metadata(channel.topic, topics[channel.topic]), time, data)
        if number % 50 == 0:
            writer.flush()
    writer.close()
    bag = writer.folder
    whole, file = analysis_of(bag), bag / "bag_0.mcap"
    with file.open("rb") as stream:
        chunks = make_reader(stream).get_summary().chunk_indexes
    data, middle = bytearray(file.read_bytes()), chunks[len(chunks) // 2]
    data[middle.chunk_start_offset + middle.chunk_length - 20] ^= 0xFF
    file.write_bytes(data)
    damaged = analysis_of(bag)
    assert damaged["flaws"] == ["bag_0.mcap: it has a damaged chunk"]
    assert damaged["last_ns"] == whole["last_ns"] > middle.message_end_time


def test_a_newer_format_is_refused(recorded, tmp_path):
    newer = replace(records_in(recorded[0], ports.CONFIGURATION)[0], version=2)
    with pytest.raises(UnsupportedError, match="format version 1, not 2"):
        analysis_of(bag_of(tmp_path / "bag", ("", ports.CONFIGURATION, newer)))


def test_text_in_the_table_is_no_formula():
    topics = {"=cmd()": {"type": 'a,"b"\nc', "count": -1}}
    rows = list(csv.reader(as_csv({"topics": topics}).splitlines(keepends=True)))
    assert rows[1] == ["topic", "'=cmd()", "-1", "", "", 'a,"b"\nc']


def test_a_recording_that_has_the_runs_start_but_lost_the_next_events_says_so(tmp_path):
    kinds = EventKind.RUN_STARTED, EventKind.STEP_ENDED
    events = [("", ports.EVENTS, ExecutionEvent(stamp, kind)) for stamp, kind in enumerate(kinds)]
    missing = analysis_of(bag_of(tmp_path / "late", *events))["missing"]
    assert "some of the monitor's events: the first subgoal has no start" in missing
