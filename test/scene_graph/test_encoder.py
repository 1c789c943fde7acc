"""The scene encoder: what it distinguishes, how it is trained, and which weights it refuses."""

import json
import math
import random
from dataclasses import replace

import pytest
import safetensors.torch
import torch
from support.bags import record_a_run, result_of
from support.worlds import KNOWLEDGE, MILK_OUT, fact, home

from ros_value_planner.app.settings import DEFAULT_ENCODER
from ros_value_planner.app.wiring.training_traces import recorded_traces
from ros_value_planner.errors import InputError
from ros_value_planner.language.sentence_encoder import SentenceEncoder
from ros_value_planner.scene_graph.embedding import training
from ros_value_planner.scene_graph.embedding.encoder import (
    SceneEncoder,
    load_encoder,
    serialize_weights,
    untrained_network,
)
from ros_value_planner.scene_graph.embedding.network import EMBEDDING_SIZE
from ros_value_planner.scene_graph.embedding.shapes import Example, Likeness, Shape
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.state import State, Universe
from ros_value_planner.world.subgoals import Subgoal

STATE, WEIGHTS = home(MILK_OUT).state, {"stewardship": 1.0}


@pytest.fixture(scope="module")
def sentences():
    return SentenceEncoder(DEFAULT_ENCODER)


def distance(encoder, first, second, weights=WEIGHTS):
    return math.dist(*encoder.embed([Shape.of(first, WEIGHTS), Shape.of(second, weights)]))


@pytest.mark.slow
def test_renaming_and_reordering_objects_changes_nothing(sentences, five_rooms):
    objects, encoder = five_rooms.universe.objects, load_encoder(sentences)
    numbers = random.Random(0).sample(range(len(objects)), len(objects))
    names = {name: f"x{number}" for name, number in zip(objects, numbers, strict=True)}
    renamed = State(
        Universe(five_rooms.domain, (o._replace(name=names[o.name]) for o in objects.values())),
        frozenset(entry.bind(names) for entry in five_rooms.facts),
        {term.bind(names): level for term, level in five_rooms.quantities.items()},
    )
    assert distance(encoder, five_rooms, renamed) < 1e-4
    (vector,) = encoder.embed([Shape.of(renamed, WEIGHTS)])
    assert (len(vector), math.hypot(*vector)) == (EMBEDDING_SIZE, pytest.approx(1))


def test_states_edge_types_levels_and_the_persona_count(sentences):
    encoder, there = load_encoder(sentences), fact("(on_surface milk_1 counter_1)")
    inside = replace(STATE, facts=STATE.facts - {there} | {there._replace(name="in_receptacle")})
    opened = replace(STATE, facts=STATE.facts - {fact("(closed fridge_1)")})
    flat = replace(STATE, quantities={**STATE.quantities, Fact("battery"): 0.1})
    assert min(distance(encoder, STATE, other) for other in (inside, opened, flat)) > 1e-2
    assert distance(encoder, STATE, STATE, {"hedonism": 1.0}) > 1e-2


@pytest.mark.slow
@pytest.mark.parametrize("likeness", Likeness)
def test_training_draws_like_scenes_together_and_repeats(sentences, likeness):
    def trace(kind):
        text = MILK_OUT.replace("milk", kind)
        states = home(text).state, home(text.replace("closed: [fridge_1]", "")).state
        return [Example(Shape.of(s, WEIGHTS), Subgoal(str(n))) for n, s in enumerate(states)]

    traces = [trace(kind) for kind in ("milk", "sock", "book", "knife")]
    first, again = (
        training.train(traces, sentences, likeness, 25, 3, torch.device("cpu")) for _ in range(2)
    )
    assert first.losses == again.losses
    shapes = [traces[0][0].shape, traces[1][0].shape, traces[0][1].shape]
    anchor, same_rule, same_trace = SceneEncoder(sentences, first.network).embed(shapes)
    by_rule = math.dist(anchor, same_rule) < math.dist(anchor, same_trace)
    assert by_rule == (likeness is Likeness.SUBGOAL)


@pytest.mark.long
def test_train_learns_from_a_bag_and_from_homes(sentences, tmp_path):
    bag, live = record_a_run(tmp_path)
    done = [s["rule"] for s in live["subgoals"] if s["outcome"] == "succeeded" and s["category"]]
    assert [e.subgoal.rule for trace in recorded_traces(bag, KNOWLEDGE) for e in trace] == done
    out = tmp_path / "own weights"
    result = result_of("train", bag, "--homes", 1, "--steps", 20, "--out", out)
    assert result["scenes"] > len(done)
    assert result["last_loss"] < result["first_loss"]
    assert load_encoder(sentences, out).fingerprint != load_encoder(sentences).fingerprint
    assert "not overwritten" in result_of("train", "--out", out, code=2)["error"]


@pytest.mark.parametrize(
    ("about", "change", "cause"),
    [
        ({"version": 2}, {}, "reads format version 1, not 2"),
        ({}, {}, "not weights from"),
        ({"version": 1, "encoder": "other"}, {"probe": torch.ones(7)}, "sentence encoder other"),
        ({"version": 1}, {"word.weight": torch.ones(1)}, "not those of the network"),
        ({"version": 1}, {"word.weight": torch.tensor([math.nan])}, "not finite"),
    ],
)
def test_bad_weights_are_refused(sentences, tmp_path, about, change, cause):
    tensors = (
        safetensors.torch.load(serialize_weights(untrained_network(sentences), sentences, {}))
        | change
    )
    safetensors.torch.save_file(tensors, tmp_path / "w", {"value_planner": json.dumps(about)})
    with pytest.raises(InputError, match=f"w: .*{cause}"):
        load_encoder(sentences, tmp_path / "w")
    (tmp_path / "w").write_bytes((tmp_path / "w").read_bytes()[:999])
    with pytest.raises(InputError, match="not a whole file"):
        load_encoder(sentences, tmp_path / "w")
