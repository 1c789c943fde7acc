"""What version 1 stored is still read, with nothing lost. Never write these samples again."""

import contextlib
import gzip
import json
import shutil
import sqlite3

import numpy as np
import pytest
from pydantic import TypeAdapter
from support.bags import analysis_of
from support.formats import READERS, SAMPLES
from support.letter_counts import LetterCounts
from support.worlds import fact

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.app.wiring.cores import build_monitor
from ros_value_planner.messages import cdr
from ros_value_planner.messages.fields import from_message
from ros_value_planner.robots.bridge.journal import open_journal
from ros_value_planner.scene_graph.embedding.encoder import load_encoder
from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.scene_graph.memory.object_locator import Sightings
from ros_value_planner.scene_graph.memory.traces import RecallLimits, Traces
from ros_value_planner.scene_graph.saved_belief import SavedBelief
from ros_value_planner.storage.trials import TrialFile
from ros_value_planner.tools import journal
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import port_of
from ros_value_planner.world.homes.builder import Home

STATE = READERS["problem.pddl"](SAMPLES / "problem.pddl").state


@pytest.fixture
def stored(tmp_path):
    """Copy the samples, because opening a database writes to it."""
    return shutil.copytree(SAMPLES / "stored", tmp_path / "stored")


def rows_of(path, query):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def as_json(record):
    return TypeAdapter(type(record)).dump_python(record, mode="json")


def within(old, new):
    """Return `new` without the fields that `old` lacks. A renamed field raises KeyError."""
    if isinstance(old, dict):
        return {key: within(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_the_belief(stored):
    scene = SavedBelief(stored / "belief.sqlite", Home(STATE)).load()
    assert (scene.stamp, scene.revision, scene.origins[0].source) == (6, 8, "camera")
    assert set(scene.facts) == STATE.facts ^ {fact("(at étage)")}
    assert scene.quantities == dict(sorted(STATE.quantities.items())[1:])


def test_the_monitors_state(stored):
    monitor = build_monitor(MonitorSettings(state_folder=str(stored)))
    rows = rows_of(stored / "monitor.sqlite", "SELECT key, value FROM checkpoints")
    for key, text in rows:
        saved = json.loads(text)
        if key == "progress":  # the hazards that are open are now found from the belief
            del saved["known_hazards"]
        assert within(saved, as_json(getattr(monitor, f"_{key}").load())) == saved
    assert {key for key, _ in rows} == {"pause", "emergency", "launch", "progress"}
    assert any(accepted.is_open for accepted in monitor._progress.load().docket.commissions)


def test_the_robots_state(stored):
    ((text,),) = rows_of(stored / "robot.sqlite", "SELECT value FROM checkpoints")
    saved = json.loads(text)
    assert within(saved, as_json(open_journal(stored / "robot.sqlite").load())) == saved


def test_the_memory(stored):
    path = stored / "memory.sqlite"
    trials = [json.loads(row[-1]) for row in rows_of(path, "SELECT * FROM trials")]
    assert within(trials, [as_json(trial) for trial in TrialFile(path).trials]) == trials != []
    assert Sightings(path).rate("on_surface counter_1", "milk_1", 0, 1) == 0.5
    (recalled,) = Traces(path, "sample", RecallLimits()).nearest(np.eye(64, dtype="float32")[0])
    assert (recalled.distance, recalled.subgoals[0].description) == (0, "shut the fridge")
    shapes = [shape for _, shape in Traces(path, "another", RecallLimits()).stale(99, 99)]
    assert [shape.size for shape in shapes] == [8, 8]


def test_the_encoders_weights(stored):
    path = stored / "encoder.safetensors"
    path.write_bytes(gzip.decompress((stored / "encoder.safetensors.gz").read_bytes()))
    (vector,) = load_encoder(LetterCounts(), path).embed([Shape.of(STATE, {"care": 1.0})])
    assert vector[:4].tolist() == pytest.approx([-0.043, -0.084, -0.063, -0.092], abs=1e-3)


def test_every_field_of_every_message_of_the_bag():
    bag = Bag(SAMPLES / "stored" / "bag")
    for channel, _, data in bag.messages(bool):
        message, (port, _) = bag.decode(channel, data), port_of(channel.topic, channel.type)
        again = cdr.serialized(from_message(message, port.record))
        old = cdr.as_fields(message)
        new = cdr.as_fields(cdr.known_types().deserialize_cdr(again, channel.type))
        assert repr(within(old, new)) == repr(old)  # as NaN is not equal to itself
    assert (len(bag.topics) > 12, bag.flaws) == (True, {})


def test_the_bags_run():
    analysis = analysis_of(SAMPLES / "stored" / "bag")
    assert (analysis["partial"], analysis["missing"]) == (False, [])
    assert [recovery["error"] for recovery in analysis["recoveries"]] == ["grasp_failed"]
    assert [request["phase"] for request in analysis["requests"]] == ["met"]


def test_the_latest_decisions(monkeypatch):
    monkeypatch.setattr(journal, "own_folder", lambda: SAMPLES / "stored")
    assert journal.read_journal()[0]["persona"] == "balanced"
