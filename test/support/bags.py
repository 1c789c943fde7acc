"""Helpers that record a run, and read or rewrite its bag with other libraries."""

import json

from mcap.reader import make_reader
from mcap.writer import CompressionType, Writer

from ros_value_planner.tools.analysis import analyze_bag
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from support.chat_server import chat_server, completion
from support.commands import LEFT_TO_THE_REASONER, run_json, value_planner
from support.worlds import write

# A home that has work for several personas.
BUSY = """\
robot: {room: hall}
rooms:
  hall: {charger_1: , floor_1: , bin_1: }
  lounge: {resident_1: , stereo_1: , sofa_1: {on_top: [wrapper_1]}}
  kitchen: {counter_1: {on_top: [milk_1]}, stove_1: , fridge_1: }
passages:
  - {between: [hall, kitchen], seconds: 10, door: door_1}
  - {between: [hall, lounge], seconds: 15}
  - {between: [lounge, kitchen], seconds: 15}
states: {closed: [fridge_1], switched_on: [stove_1], spilled: [floor_1]}
"""
MARKUP = "<img src=x onerror=alert(1)></script><script>alert(2)</script> &amp; $data"
FAULTS = """
faults:
  - {error: grasp_failed, action: pick, times: 1}
  - {error: effect_missing, action: open, with: [fridge_1], lasting: true}
"""


def record_a_run(folder, *arguments):
    """Record a run with a temporary model server. One of the server's answers is HTML markup."""

    def answer(headers, body):
        fields = body["response_format"]["json_schema"]["schema"]["properties"]
        choices = {name: field.get("enum", [None])[-1] for name, field in fields.items()}
        # The first request only tests the connection.
        return completion(MARKUP if len(asked) == 2 else json.dumps(choices))

    files = "--home", write(folder, "home.yaml", BUSY), "--record", folder / "bag"
    files += "--fault-script", write(folder, "faults.yaml", FAULTS)
    with chat_server(answer) as (url, asked):
        models = "--model", url, "--encoder", "none", "--set", "kind_encoder=none"
        models += LEFT_TO_THE_REASONER
        live = run_json("--in-process", "--minutes", 6, *files, *models, *arguments)
    return folder / "bag", live


def result_of(*arguments, code=0, **options):
    finished = value_planner(*arguments, "--json", **options)
    assert finished.returncode == code, finished.stderr
    return json.loads(finished.stdout)


def analysis_of(path, **choices):
    """Return the analysis of the bag, after a round trip through JSON."""
    return json.loads(json.dumps(analyze_bag(Bag(path), **choices).result))


def differing(live, analysis):
    return [key for key in live if key != "notes" and analysis[key] != live[key]]


def records_in(path, *topics):
    return list(PlannerTopics(Bag(path)).records(topics))


def mcap_messages(file):
    """Read the messages with the mcap package, which uses the file's index."""
    with file.open("rb") as stream:
        return list(make_reader(stream, validate_crcs=True).iter_messages())


def rewritten(source, target, compression=CompressionType.NONE, change=lambda data: data):
    with target.open("wb") as file:
        writer, channels = Writer(file, chunk_size=20_000, compression=compression), {}
        writer.start("ros2")
        for schema, channel, message in mcap_messages(source):
            if channel.topic not in channels:
                number = writer.register_schema(schema.name, schema.encoding, schema.data)
                channels[channel.topic] = writer.register_channel(channel.topic, "cdr", number)
            writer.add_message(channels[channel.topic], message.log_time, change(message.data), 0)
        writer.finish()
    return target
