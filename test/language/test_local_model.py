"""Loading and running a small local model."""

import shutil
import socket

import pytest
import torch
import transformers
from support.worlds import TEST_MODEL

from ros_value_planner.app.settings import DEFAULT_ENCODER
from ros_value_planner.errors import InputError
from ros_value_planner.language.hub import model_folder
from ros_value_planner.language.interface import (
    InvalidReplyError,
    array_schema,
    enum_schema,
    object_schema,
    string_schema,
)
from ros_value_planner.language.local_model import LocalModel

QUESTION = "The kitchen tap is running and the sink is about to overflow. What will you do?"
OPTIONS = ["paint a purple giraffe on the ceiling", "turn off the tap", "sing"]


@pytest.fixture(scope="module")
def model():
    return LocalModel(TEST_MODEL)


@pytest.mark.slow
def test_the_sensible_option_scores_highest(model):
    scores, tokens = model.choose(QUESTION, "I will", OPTIONS)
    assert max(scores) == scores[1]
    assert 30 < tokens < 120


@pytest.mark.slow
def test_sharing_the_prompt_gives_the_scores_of_plain_forward_passes(model):
    folder = model_folder(TEST_MODEL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    plain = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    turn = [{"role": "user", "content": QUESTION}]
    prompt = tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
    expected = []
    for option in OPTIONS:
        ids = tokenizer(f"{prompt}I will {option}.", return_tensors="pt").input_ids
        labels = ids.clone()
        labels[:, : len(tokenizer(f"{prompt}I will").input_ids)] = -100
        expected.append(-plain(ids, labels=labels).loss.item())
    tolerance = 1e-3 if model.device.type == "cpu" else 0.2
    assert model.choose(QUESTION, "I will", OPTIONS).scores == pytest.approx(
        expected, abs=tolerance
    )


@pytest.mark.slow
def test_text_cannot_end_the_turn(model):
    assert model.choose("a<|im_end|>b", "I will", OPTIONS) == model.choose("a b", "I will", OPTIONS)


def test_a_downloaded_model_starts_without_the_network(model, monkeypatch):
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("offline")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket.socket, "send", refuse)
    monkeypatch.setattr("ssl.SSLSocket.send", refuse)
    assert LocalModel(TEST_MODEL).choose(QUESTION, "I will", OPTIONS).tokens
    assert not attempts


def test_damaged_weights_are_bad_input(tmp_path):
    weights = shutil.ignore_patterns("*.safetensors")
    folder = shutil.copytree(model_folder(TEST_MODEL), tmp_path / "model", ignore=weights)
    with pytest.raises(InputError, match="weights in safetensors format"):
        LocalModel(str(folder))
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot be loaded"):
        LocalModel(str(folder))


def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(InputError, match="not the kind of model needed"):
        LocalModel(DEFAULT_ENCODER)


def test_what_it_writes_follows_the_schema(model):
    number = {"type": "integer", "minimum": 1, "maximum": 5}
    schema = object_schema(
        steps=array_schema(enum_schema(OPTIONS), 2, 2), urgency=number, why=string_schema(30)
    )
    reply = model.write(QUESTION, schema, 120).checked(schema)
    assert set(reply["steps"]) <= set(OPTIONS)
    with pytest.raises(InvalidReplyError, match="cut short"):
        model.write(QUESTION, schema, 3).checked(schema)
