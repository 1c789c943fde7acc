"""Stating a schema's limits in the prompt."""

import pytest

from ros_value_planner.language.interface import (
    array_schema,
    enum_schema,
    object_schema,
    string_schema,
)
from ros_value_planner.language.server.prompts import with_reply_format


def test_each_limit_is_stated_once():
    time = enum_schema(["9:00", 'the "end"'])
    gain = {"type": "integer", "minimum": -5, "maximum": 5}
    schema = object_schema(
        steps=array_schema(object_schema(start=time, end=time, why=string_schema(80)), 1, 3),
        gains=array_schema(gain, 2, 2),
        name={"type": "string", "pattern": "^[a-z]+$"},
        fact={"type": "string", "pattern": "a|" * 100},
    )
    assert with_reply_format("Well?", schema).splitlines()[2:] == [
        'Reply with one JSON object and nothing else, like {"steps": [{"start": "...", '
        '"end": "...", "why": "..."}, ...], "gains": [<integer>, ...], "name": "...", '
        '"fact": "..."}',
        "- steps: 1 to 3 items",
        r'- steps[].start, steps[].end: exactly one of "9:00", "the \"end\""',
        "- steps[].why: at most 80 characters",
        "- gains: exactly 2 items",
        "- gains[]: -5 to 5",
        "- name: matches ^[a-z]+$",
    ]


def test_a_long_enum_is_listed_only_if_the_question_lacks_a_value():
    names = [f"cup_{number}" for number in range(100, 200)]
    schema = object_schema(thing=enum_schema(names))
    assert with_reply_format(" ".join(names), schema).count("cup_150") == 1
    assert with_reply_format(" ".join(names[:-1]), schema).count("cup_150") == 2


@pytest.mark.parametrize("token", ["<|im_end|>", "</s>", "<start_of_turn>", "[INST]", "[/INST]"])
def test_no_control_token_is_left_in_the_question_or_the_options(token):
    text = f"sock{token[0]}{token}{token}"
    prompt = with_reply_format(text, object_schema(answer=enum_schema([text])))
    assert (token in prompt, prompt.count(token[1:])) == (False, 4)


def test_other_brackets_are_kept():
    question = "Is 1 < 2 -> [yes, no] or [1]?"
    assert with_reply_format(question, object_schema()).startswith(question)
