"""The recorder writes bags that other tools can read, even after a failure."""

import json
import os
import resource
import signal

import pytest
import yaml
from rosbags.highlevel import AnyReader
from support.bags import BUSY, MARKUP, analysis_of, differing, mcap_messages, records_in, result_of
from support.commands import COMMAND, NO_MODELS, started
from support.worlds import write

from ros_value_planner import msg
from ros_value_planner.errors import InputError
from ros_value_planner.messages import cdr, ports
from ros_value_planner.messages.common import Fallback
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.recorder import latch_key
from ros_value_planner.tools.bags.writer import BagWriter, check_new_folder, topic_metadata
from ros_value_planner.tools.configuration import parameters_of
from ros_value_planner.world.values.persona import Persona


def test_other_readers_decode_it_by_its_own_definitions(recorded):
    bag, live = recorded
    with AnyReader([bag]) as reader:
        decoded = [(c.topic, reader.deserialize(d, c.msgtype)) for c, _, d in reader.messages()]
    information = yaml.safe_load((bag / "metadata.yaml").read_text())["rosbag2_bagfile_information"]
    assert len(decoded) == information["message_count"] == len(mcap_messages(bag / "bag_0.mcap"))
    reasons = [message.reason for topic, message in decoded if topic == "/decisions"]
    assert live["subgoals"][0]["reason"] == reasons[0]


def test_it_holds_the_configuration_sources_skill_results_and_prompts(recorded):
    bag, live = recorded
    nodes = {entry.node: entry for entry in records_in(bag, ports.CONFIGURATION)}
    assert nodes.keys() == {*ports.PLANNER_NODES, "embedded_robot"}
    assert parameters_of(nodes["value_reasoner"])["search_tries"] == 3000
    assert BUSY in [file.text for file in nodes["scene_graph"].files]

    scene = records_in(bag, ports.SCENE)[-1]
    (origin,) = [entry for entry in scene.origins if "(battery)" in entry.facts]
    assert (origin.source, origin.stamp) == ("embedded_robot", scene.stamp)

    calls = [call for call in records_in(bag, ports.ROBOT_CALLS) if call.result]
    goals = [json.loads(call.request) for call in calls]
    assert [goal["step"]["action"] for goal in goals] == [a["action"] for a in live["actions"]]
    assert [goal["parameters"] for goal in goals] == [a["parameters"] for a in live["actions"]]
    assert False in [json.loads(call.result).get("success") for call in calls]

    asked = [call for d in records_in(bag, ports.DECISIONS) for call in d.model_calls]
    assert all(call.prompt for call in asked)
    assert MARKUP in [call.reply for call in asked]


def test_a_bag_is_never_overwritten(bag, tmp_path):
    before = {file: file.read_bytes() for file in bag.iterdir()}
    refusal = result_of("run", "--in-process", *NO_MODELS, "--record", bag, code=2)
    assert refusal["error"] == f"{bag}: exists already, and a bag is never overwritten"
    assert {file: file.read_bytes() for file in bag.iterdir()} == before
    with pytest.raises(InputError, match="not a folder"):
        check_new_folder(bag / "metadata.yaml" / "inner")


def test_splits_stay_under_the_limit_and_each_begins_with_the_context(tmp_path):
    writer, limit = BagWriter(tmp_path, 1e8, 1e6), 1e6
    persona = Persona("monk", "", {"calm": 1.0}, 0.2)
    writer.write(topic_metadata("/persona", ports.PERSONA), 0, cdr.serialized(persona), "persona")
    for index in range(600):
        noise = Fallback(index, "node", os.urandom(4000).hex())
        writer.write(topic_metadata("/fallbacks", ports.FALLBACKS), index, cdr.serialized(noise))
        writer.flush()
        assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= limit
    writer.close()
    files = Bag(tmp_path).files
    assert (writer.dropped > 0, len(files) > 1) == (True, True)
    assert all(records_in(file, ports.PERSONA) == [persona] for file in files)
    stamps = [fallback.stamp for fallback in records_in(tmp_path, ports.FALLBACKS)]
    assert stamps == list(range(600 - len(stamps), 600))
    assert not analysis_of(tmp_path)["partial"]


@pytest.mark.slow
def test_a_run_in_splits_reads_whole_and_a_later_one_says_what_it_lacks(recorded, tmp_path):
    source, writer = Bag(recorded[0]), BagWriter(tmp_path / "bag", 30_000, 1e9)
    topics = {f"/{topic.name}": topic for topic in ports.RECORDED}
    for channel, time, data in source.messages(lambda _: True):
        topic = topics[channel.topic]
        writer.write(topic_metadata(channel.topic, topic), time, data, latch_key(topic, data))
        writer.flush()
    writer.close()
    assert differing(recorded[1], analysis_of(writer.folder)) == []
    files = Bag(writer.folder).files
    later = analysis_of(files[-1])
    assert len(files) > 1
    assert [text.partition(":")[0] for text in later["missing"]] == ["the start of the run"]
    assert later["weights"] == recorded[1]["weights"]
    assert result_of("replay", files[-1])["changed"] == 0


@pytest.mark.slow
def test_when_the_disk_is_full_the_robot_goes_on_and_the_rest_can_be_read(tmp_path):
    def little_room():
        # The copies of the configuration files take the first 40 kB.
        resource.setrlimit(resource.RLIMIT_FSIZE, (65_000, 65_000))

    options = "--home", write(tmp_path, "home.yaml", BUSY), "--record", tmp_path / "bag"
    live = result_of("run", "--in-process", *NO_MODELS, *options, code=1, preexec_fn=little_room)
    analysis = analysis_of(tmp_path / "bag")
    assert live["finished"]
    assert "has stopped: File too large" in live["error"]
    assert [text for text in live["fallbacks"] if "has stopped: File too large" in text]
    assert analysis["partial"]
    assert analysis["actions"] == live["actions"][: len(analysis["actions"])] != []


@pytest.mark.slow
def test_after_sigkill_all_but_the_last_second_can_be_read(tmp_path, probe, domain_id):
    home = write(tmp_path, "home.yaml", BUSY)
    command = [COMMAND, "run", *NO_MODELS, "--home", home, "--record", tmp_path / "bag"]
    with started([*command, "--domain-id", domain_id], tmp_path) as probe.watched:
        events = probe.listen(msg.ExecutionEvent, "events")
        probe.until(lambda: any(event.kind == "subgoal_ended" for event in events))
        heard = [event.kind for event in events]
        probe.spin_for(1)
        os.killpg(probe.watched.pid, signal.SIGKILL)
    assert [e.kind for e in records_in(tmp_path / "bag", ports.EVENTS)][: len(heard)] == heard
    analysis = analysis_of(tmp_path / "bag")
    assert (analysis["partial"], analysis["missing"]) == (True, [])
