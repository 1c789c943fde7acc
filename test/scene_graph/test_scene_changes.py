"""A large belief is published, saved and recorded as changes."""

import asyncio
import json
import math
import random

import pytest
from support.bags import records_in
from support.commands import NO_MODELS, run_json
from support.worlds import KNOWLEDGE, fact, home, write

from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.latest_scene import (
    FEW_FACTS,
    LatestScene,
    SceneJoiner,
    apply_change,
)
from ros_value_planner.messages.observations import Observation, apply_observation
from ros_value_planner.messages.scenes import Scene, SceneChange
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.tools.bags.writer import BagWriter, topic_metadata
from ros_value_planner.tools.replay.feeds import ObservationFeed
from ros_value_planner.world.facts import Fact, Literal, SceneObject
from ros_value_planner.world.homes.generator import generate_home

TEXT = json.dumps(generate_home(400, 1, KNOWLEDGE), indent=1)
HOME = home(TEXT)
BATTERY = fact("(battery)")


class Watcher:
    def __init__(self, observations=()):
        self.observations, self.scenes, self.sent = observations, [], []

    async def run(self, bus):
        LatestScene(bus).listen(self.scenes.append)
        for topic in ports.SCENE, ports.SCENE_CHANGE:
            bus.subscribe(topic, self.sent.append)
        await asyncio.sleep(1)
        for observation in self.observations:
            bus.publish(ports.OBSERVATIONS, observation)
            await asyncio.sleep(1)


def watched(observations=(), file=None):
    watcher = Watcher(observations)
    run_in_process({"scene_graph": SceneGraph(HOME, None, file), "watcher": watcher})
    return watcher


def random_observations(count):
    rng, items = random.Random(0), HOME.state.universe.members["item"]
    for stamp in range(1, count + 1):
        first, second = (Fact("dirty", (item,)) for item in rng.sample(items, 2))
        yield Observation(
            stamp,
            objects=(SceneObject("gizmo_1", "item", "gizmo"),) * (stamp == 40),
            literals=(Literal(first, rng.random() < 0.7),),
            unknown=(second,) * (rng.random() < 0.2),
            quantities={BATTERY: rng.choice([0.3, 0.6, math.nan])},
            source="camera",
        )


def content(scene):
    return scene.objects, scene.facts, scene.unknown, scene.quantities


def test_whoever_follows_the_changes_has_the_whole_belief():
    observations, state = list(random_observations(200)), HOME.state
    watcher = watched(observations)
    for observation, scene in zip(observations, watcher.scenes[1:], strict=True):
        marks = [Literal(Fact("unfamiliar", (thing.name,))) for thing in observation.objects]
        state = apply_observation(state, observation).with_literals(marks)
        assert content(scene) == content(Scene.of(state))
        origins = {text: origin.stamp for origin in scene.origins for text in origin.facts}
        told, positive = observation.literals[0]
        assert not positive or origins[str(told)] == observation.stamp
    changes = [message for message in watcher.sent if isinstance(message, SceneChange)]
    assert len(state.facts) > FEW_FACTS
    assert 190 < len(changes) < 199  # a new object and too many changes each call for a whole scene
    assert max(len(change.literals) for change in changes) < len(state.facts) / 20


def test_a_restart_goes_on_from_the_last_change(tmp_path):
    lost = Observation(9, quantities={BATTERY: math.nan})
    before = watched([*random_observations(5), lost], tmp_path / "belief.sqlite")
    assert isinstance(before.sent[-1], SceneChange)
    for _ in range(2):
        (after,) = watched((), tmp_path / "belief.sqlite").scenes
        assert (after.revision, content(after)) == (6, content(before.scenes[-1]))


def test_a_later_split_is_replayed_from_its_scene_and_its_change(tmp_path):
    sent = watched(random_observations(5)).sent
    writer = BagWriter(tmp_path / "bag", 1e9, 1e9)
    for topic, message in (ports.SCENE, sent[0]), (ports.SCENE_CHANGE, sent[-1]):
        writer.write(topic_metadata(f"/{topic.name}", topic), 1, cdr.serialized(message), None)
    writer.close()

    class Player:
        async def run(self, bus):
            feed = ObservationFeed(PlannerTopics(Bag(tmp_path / "bag")), KNOWLEDGE.domain)
            self.scenes = LatestScene(bus)
            async for _ in feed.play(bus, self.scenes):
                await asyncio.sleep(1)

    run_in_process({"scene_graph": SceneGraph(HOME, None), "player": (player := Player())})
    assert player.scenes.message.facts == apply_change(sent[0], sent[-1]).facts != sent[0].facts


def test_a_change_waits_for_its_scene_and_an_outdated_one_is_dropped():
    def scene(revision):
        return Scene(0, revision, (), (), (), {})

    def change(base):
        return SceneChange(0, base + 1, base, (Literal(fact("(lit a)")),), (), {}, (), ())

    joiner = SceneJoiner()
    arrivals = change(0), scene(0), change(5), scene(5), change(0), scene(0)
    joined = [joiner.joined(record) for record in arrivals]
    assert [entry and entry.revision for entry in joined] == [None, 1, None, 6, None, 0]


@pytest.mark.slow
def test_a_large_home_runs_over_ros_and_its_bag_gives_the_final_scene(tmp_path):
    file, bag = write(tmp_path, "home.yaml", TEXT), tmp_path / "bag"
    result = run_json("--home", file, "--minutes", 1, "--record", bag, *NO_MODELS)
    assert "succeeded" in [action["outcome"] for action in result["actions"]]
    assert len(records_in(bag, ports.SCENE_CHANGE)) > 1
    believed = records_in(bag, ports.SCENE)[-1].facts
    assert (
        believed == records_in(bag, ports.SIMULATION_REPORT)[-1].facts != Scene.of(HOME.state).facts
    )
