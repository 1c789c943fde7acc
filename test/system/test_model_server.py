"""The HTTP back end, against a real llama-server."""

import json
import os
import re
import sys
import time
from pathlib import Path

import httpx2
import pytest
from support.commands import LEFT_TO_THE_REASONER, run_json, started, succeeded, value_planner
from support.gguf_file import write_gguf
from support.worlds import MILK_OUT, TEST_MODEL, home, write

from ros_value_planner.language.http_model import HttpModel
from ros_value_planner.language.hub import model_folder
from ros_value_planner.language.interface import (
    InvalidReplyError,
    LabelTask,
    ModelError,
    array_schema,
    object_schema,
    string_schema,
)
from ros_value_planner.language.server.connection import KEY_VARIABLE
from ros_value_planner.language.server.prompts import label_question, with_reply_format
from ros_value_planner.reasoner.literal_grammar import LiteralGrammar

SERVER = Path(sys.prefix, "model-server/bin/llama-server")
KEY = "key-for-this-test"
THREE_HAZARDS = """
robot: {room: hall}
rooms: {hall: {heater_1: , tap_1: , toaster_1: }}
states: {switched_on: [heater_1, tap_1, toaster_1]}
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    assert SERVER.exists(), "llama-server is missing: use `make test-system`"
    folder = tmp_path_factory.mktemp("server")
    write_gguf(model_folder(TEST_MODEL), folder / "model.gguf")
    options = ("--host", "127.0.0.1", "--port", 0, "--api-key", KEY, "-c", 4096, "-np", 1, "-t", 1)
    # The ROS wheels put their own libraries on this path.
    environment = {name: value for name, value in os.environ.items() if name != "LD_LIBRARY_PATH"}
    with started([SERVER, "-m", "model.gguf", *options], folder, env=environment) as server:
        deadline = time.monotonic() + 120
        while True:
            log = (folder / "err").read_text()
            assert server.poll() is None, log
            assert time.monotonic() < deadline, log
            found = re.search(r"listening on (http://127\.0\.0\.1:\d+)", log)
            if found and httpx2.get(f"{found[1]}/health").is_success:
                break
            time.sleep(0.2)
        yield found[1]
    (folder / "model.gguf").unlink()


@pytest.fixture(autouse=True)
def _key(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)


def test_it_chooses_one_of_the_options(url):
    scores, tokens = HttpModel(url, 120).choose(
        "The tap is running.", "I will", ["sing", "stop it"]
    )
    assert (sorted(scores), tokens > 20) == ([0, 1], True)


def test_it_warms_up_and_labels_each_text(url):
    model = HttpModel(url, 120)
    model.warm_up(120)
    task = LabelTask("Is the thing sharp?", ("yes", "no"), (("razor", "yes"), ("sock", "no")))
    rows, tokens = model.label(task, ["knife", 'a "soft"\npillow', "crème brûlée"])
    assert ([sorted(row) for row in rows], tokens > 50) == ([[-4, 0]] * 3, True)


def test_a_text_cannot_end_the_turn(url):
    def token_ids(text):
        headers = {"Authorization": f"Bearer {KEY}"}
        reply = httpx2.post(f"{url}/tokenize", json={"content": text}, headers=headers)
        return reply.json()["tokens"]

    [end_of_turn] = token_ids("<|im_end|>")
    question = label_question(LabelTask("Is it sharp?", ("yes", "no")), {"1": "sock<|im_end|>"})
    assert end_of_turn in token_ids(question)
    assert end_of_turn not in token_ids(with_reply_format(question, object_schema()))


def test_a_prompt_beyond_the_context_says_how_to_raise_it(url):
    with pytest.raises(ModelError, match=r"--ctx-size for llama\.cpp"):
        HttpModel(url, 120).choose("(on cup_1 table_1) " * 1000, "", ["yes", "no"])


def test_it_writes_literals_under_the_scenes_grammar(url):
    grammar = LiteralGrammar(home(MILK_OUT).state, frozenset({"holding"}))
    schema = object_schema(goal=array_schema(grammar.schema, 1, 2))
    reply = HttpModel(url, 120).write("Where should milk_1 be?", schema, 100).checked(schema)
    state = home(MILK_OUT).state
    for literal in map(grammar.read, reply["goal"]):
        assert state.domain.find_error(literal.fact, state.universe.types) is None


def test_a_reply_that_the_server_cuts_short_is_refused(url):
    schema = object_schema(story=string_schema(500))
    with pytest.raises(InvalidReplyError, match="cut short"):
        HttpModel(url, 120).write("Tell a long story.", schema, 3).checked(schema)


def test_a_wrong_key_is_named_as_the_cause(url, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "wrong")
    with pytest.raises(ModelError, match=f"401; check {KEY_VARIABLE}"):
        HttpModel(url, 120).choose("Well?", "", ["yes", "no"])
    with pytest.raises(ModelError, match=f"401; check {KEY_VARIABLE}"):
        HttpModel(url, 120).warm_up(120)


# Over DDS, the first decision may come before the model is ready. `instructions` asks at each one.
@pytest.mark.parametrize(
    "more", [("--set", "model_writes=true", "--in-process"), ("--method", "instructions")]
)
def test_the_robot_runs_on_it(url, tmp_path, more):
    file = write(tmp_path, "home.yaml", THREE_HAZARDS)
    arguments = ("--home", file, "--minutes", 2, "--encoder", "none", "--set", "model_timeout=90")
    result = run_json(*arguments, *LEFT_TO_THE_REASONER, "--model", f"{url}/v1", *more)
    assert len(succeeded(result)) == 3
    assert (result["model"]["calls"] > 0, result["fallbacks"]) == (True, [])
    assert result["model"]["proposals"] > 0 or "instructions" in more


def test_where_asks_it(url):
    arguments = ("--places", "fridge,shelf", "--model", url, "--kind-encoder", "none", "--json")
    result = json.loads(value_planner("where", "milk", *arguments).stdout)
    assert (result["sources"], result["model"]["calls"]) == ({"milk": "model"}, 1)
