"""Traces are stored, and similar scenes are recalled in later runs."""

import random
import sqlite3
import sys
import time
import zlib

import numpy as np
import pytest
from support.bags import BUSY
from support.commands import started
from support.loop import ScriptedModel, run_home
from support.worlds import MILK_OUT, home, literal, write

from ros_value_planner.messages.common import Outcome
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.scene_graph.memory.traces import RecallLimits, Traces
from ros_value_planner.world.subgoals import Subgoal

SHAPE = Shape.of(home(MILK_OUT).state, {})
LEFT, RIGHT = np.eye(2, dtype=np.float32)


class WordCounts:
    """An encoder that needs no torch."""

    shortcoming = ""

    def __init__(self, fingerprint="first", size=64):
        self.fingerprint, self._size = fingerprint, size

    def embed(self, shapes):
        rows = np.zeros((len(shapes), self._size), np.float32)
        for row, shape in zip(rows, shapes, strict=True):
            for _, word, _ in shape.words:
                row[zlib.crc32(word.encode()) % self._size] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def run_with(memory, text=BUSY, encoder=None, **settings):
    graph = SceneGraph(home(text), encoder or WordCounts(), None, memory)
    return run_home(text, replacing={"scene_graph": graph}, hazards_interrupt=False, **settings)


def remember(memory, text, *subgoals):
    shape, encoder = Shape.of(home(text).state, {}), WordCounts()
    traces = Traces(memory, encoder.fingerprint, RecallLimits())
    for subgoal in subgoals[::-1]:
        traces.end_trace()
        traces.add(shape, encoder.embed([shape])[0], subgoal, Outcome.SUCCEEDED, print)


def test_a_second_run_recalls_the_first_even_with_another_encoder(tmp_path):
    first = run_with(tmp_path / "m")
    assert first.decisions[0].experience == ()
    for encoder in (WordCounts(), WordCounts("retrained", 48)):
        model = ScriptedModel()
        decision = run_with(tmp_path / "m", encoder=encoder, model=model, minutes=1).decisions[0]
        oldest = min(decision.situation.recalled, key=lambda recalled: recalled.scene)
        assert (oldest.scene, oldest.distance) == (1, 0)
        assert [s.description for s in oldest.subgoals] == [d for d, _ in first.outcomes]
        assert any("scene 1 of trace 1" in line for line in decision.experience)
        assert "you once chose to" in decision.model_calls[0].prompt


@pytest.mark.slow
def test_a_recalled_order_is_followed_only_if_it_is_better(tmp_path):
    stove = Subgoal("heat_left_on", (literal("(not (switched_on stove_7))"),), "turn off stove_7")
    remember(tmp_path / "m", BUSY, stove, Subgoal("no_such_rule", description="juggle"))
    hasty = {"model": ScriptedModel("wrapper"), "critic_rounds": 0, "minutes": 5}
    assert "wrapper_1" in run_home(BUSY, hazards_interrupt=False, **hasty).outcomes[0][0]
    run = run_with(tmp_path / "m", **hasty)
    assert run.outcomes[0] == ("turn off stove_1", "succeeded")
    followed, useless = run.decisions[0].experience
    assert "turn off stove_7: the model was told of it; the draft follows it" in followed
    assert useless.endswith("juggle: none of it is called for here")
    assert "recalls  scene" in run.text

    remember(tmp_path / "n", BUSY, Subgoal("rubbish", description="throw it away"))
    assert "passed over for a better" in run_with(tmp_path / "n").decisions[0].experience[0]


def test_a_recalled_step_is_held_to_the_house_rules(tmp_path):
    rules = "house_rules: {wet: {says: leave the spill, never: (not (spilled floor_1))}}"
    remember(tmp_path / "m", BUSY, Subgoal("spill", (literal("(not (spilled floor_1))"),), "mop"))
    run = run_with(tmp_path / "m", house_rules=str(write(tmp_path, "rules.yaml", rules)))
    assert "none of it is called for" in run.decisions[0].experience[0]
    assert "(spilled floor_1)" in run.result["final_state"]


def test_the_model_is_shown_the_consequences_of_each_option():
    def prompt(**settings):
        run = run_home(BUSY, hazards_interrupt=False, model=ScriptedModel(), minutes=2, **settings)
        return run.decisions[0].model_calls[0].prompt

    assert "- turn off the stove: takes 18 s; the stove is no longer switched on" in prompt()
    assert "takes" not in prompt(shows_consequences=False)


def test_failures_the_present_trace_and_far_scenes_are_not_recalled():
    traces = Traces(None, "e", RecallLimits())
    for name, outcome in (("a", Outcome.FAILED), ("b", Outcome.SUCCEEDED), ("c", Outcome.NONE)):
        traces.add(SHAPE, RIGHT if name == "c" else LEFT, Subgoal(name), outcome, print)
    assert traces.nearest(LEFT) == ()
    traces.end_trace()
    assert [subgoal.rule for subgoal in traces.nearest(LEFT)[0].subgoals] == ["b"]
    traces.set_outcome(Subgoal("c"), Outcome.SUCCEEDED, print)
    (recalled,) = traces.nearest(LEFT)
    assert (recalled.scene, [subgoal.rule for subgoal in recalled.subgoals]) == (2, ["b", "c"])
    assert traces.nearest(-LEFT) == ()


def test_the_oldest_scenes_make_way_at_the_size_limit(tmp_path):
    traces, rng = Traces(tmp_path / "m", "e", RecallLimits(megabytes=0.2)), random.Random(0)
    for number in range(300):
        subgoal = Subgoal(str(number), description=rng.randbytes(1000).hex())
        traces.add(SHAPE, RIGHT if number else LEFT, subgoal, Outcome.SUCCEEDED, print)
        traces.end_trace()
    assert (traces.nearest(LEFT), traces.nearest(RIGHT)[0].subgoals[0].rule) == ((), "299")
    sqlite3.connect(tmp_path / "m").execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert 100_000 < (tmp_path / "m").stat().st_size < 220_000


WRITER = """
import itertools, pathlib, numpy
from ros_value_planner.scene_graph.memory.traces import *
traces, shape = Traces(pathlib.Path("m"), "e", RecallLimits()), Shape(1, [], [], {})
for count in itertools.count(1):
    traces.add(shape, numpy.ones(2, "f"), Subgoal(), Outcome.SUCCEEDED, print)
    print(count, flush=True)
"""


def test_what_was_written_survives_a_kill(tmp_path):
    with started([sys.executable, "-c", WRITER], tmp_path):
        deadline = time.monotonic() + 60
        while len((tmp_path / "out").read_text()) < 1000:
            assert time.monotonic() < deadline
            time.sleep(0.02)
    written = len((tmp_path / "out").read_text().split())
    assert len(Traces(tmp_path / "m", "e", RecallLimits())) in (written, written + 1)
    assert sqlite3.connect(tmp_path / "m").execute("PRAGMA integrity_check").fetchone() == ("ok",)
