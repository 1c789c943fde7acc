"""Adapting to servers that reject fields, to models that think, and to small contexts."""

import re
from itertools import takewhile

import pytest
from support.chat_server import chat_server, completion, prompt_of, rejection

from ros_value_planner.language.http_model import HttpModel
from ros_value_planner.language.interface import InvalidReplyError, ModelError
from ros_value_planner.language.server.connection import KEY_VARIABLE

YES = '{"answer": "yes"}'
OPTIONAL_FIELDS = {
    "max_tokens",
    "temperature",
    "reasoning_effort",
    "chat_template_kwargs",
    "response_format",
}


def ask(model, question="Well?"):
    ranking = model.choose(question, "", ["yes", "no"])
    assert ranking.scores == (1, 0)
    return ranking.tokens


def optional_fields(request):
    return set(request) - {"model", "messages"}


def test_thinking_is_turned_off_in_both_ways():
    with chat_server(lambda *_: completion(YES)) as (url, received):
        ask(HttpModel(url, 20))
    assert received[0]["reasoning_effort"] == "none"
    assert received[0]["chat_template_kwargs"] == {"enable_thinking": False}


def hosted_reasoning_model(_, request):
    if "chat_template_kwargs" in request:
        return rejection("Unknown parameter: 'chat_template_kwargs'.")
    if "max_tokens" in request:
        return rejection("'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if "temperature" in request:
        return rejection("A reasoning model does not support a 'temperature' of 0.")
    if request["reasoning_effort"] != "low":
        return rejection("'reasoning_effort' does not support this value. Use 'low' or 'high'.")
    if request["max_completion_tokens"] < 500:
        return rejection("Could not finish the message because max_tokens was reached.")
    return completion(YES)


@pytest.mark.parametrize("key", ["", "t"])
def test_what_a_hosted_reasoning_model_accepts_is_learned_once(monkeypatch, key):
    monkeypatch.setenv(KEY_VARIABLE, key)
    with chat_server(hosted_reasoning_model) as (url, received):
        model = HttpModel(url, 20)
        ask(model)
        received.clear()
        ask(model)
    [request] = received
    assert request["response_format"]["type"] == "json_schema"


def test_the_warm_up_learns_it_too():
    with chat_server(hosted_reasoning_model) as (url, received):
        model = HttpModel(url, 20)
        model.warm_up(20)
        received.clear()
        ask(model)
    assert len(received) == 1


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize("field", sorted(OPTIONAL_FIELDS))
def test_only_the_rejected_field_is_left_out(field, status):
    rejected = {field, "max_completion_tokens"}

    def answer(_, request):
        names = rejected & set(request)
        return rejection(f"Unknown field {names}", status) if names else completion(YES)

    with chat_server(answer) as (url, received):
        ask(HttpModel(url, 20))
    assert optional_fields(received[-1]) == OPTIONAL_FIELDS - {field}


def test_a_server_that_names_no_field_is_asked_without_the_thinking_fields():
    def answer(_, request):
        return rejection("Bad request") if "reasoning_effort" in request else completion(YES)

    with chat_server(answer) as (url, received):
        ask(HttpModel(url, 20))
    assert optional_fields(received[-1]) == {"max_tokens", "temperature", "response_format"}


@pytest.mark.parametrize(
    ("error", "later_format"),
    [
        ("'response_format' of type 'json_schema' is not supported", "json_object"),
        ("Invalid schema for response_format 'answer': too many values", "json_schema"),
    ],
)
def test_schemas_are_given_up_only_if_the_server_takes_none(error, later_format):
    replies = [completion(YES), completion(YES), rejection(error)]
    with chat_server(lambda *_: replies.pop()) as (url, received):
        model = HttpModel(url, 20)
        ask(model)
        ask(model)
    formats = [request["response_format"]["type"] for request in received]
    assert formats == ["json_schema", "json_object", later_format]


def test_an_error_that_no_change_mends_ends_and_changes_nothing():
    def answer(_, request):
        is_bad = "Bad" in prompt_of(request)
        return rejection(f"Not allowed: {request}") if is_bad else completion(YES)

    with chat_server(answer) as (url, received):
        model = HttpModel(url, 20)
        with pytest.raises(ModelError, match=r"400: .*Not allowed"):
            ask(model, "Bad?")
        ask(model)
    assert optional_fields(received[-1]) == OPTIONAL_FIELDS


@pytest.mark.parametrize(
    "cut_short",
    [
        completion("<think>Let me see", "length"),
        completion("Let me see", "length"),
        completion(None, "length"),
        completion('<think>Let me see.</think>{"ans', "length"),
        completion('{"ans', "length", reasoning="Let me see."),
        completion('{"ans', "length", reasoning_content="Let me see."),
        completion('{"ans', "length", {"completion_tokens_details": {"reasoning_tokens": 30}}),
        completion('{"ans', "length", {"completion_tokens": 2, "total_tokens": 35}),
    ],
)
def test_a_model_that_thinks_anyway_gets_room_from_then_on(cut_short):
    def answer(_, request):
        return completion(YES) if request["max_tokens"] > 2000 else cut_short

    with chat_server(answer) as (url, received):
        model = HttpModel(url, 20)
        ask(model)
        ask(model)
    assert len(received) == 3


@pytest.mark.parametrize(
    ("content", "requests"), [("<think>Let me", 2), ('{"ans', 1), ('<think></think>{"ans', 1)]
)
def test_more_room_is_given_once_and_only_for_thinking(content, requests):
    with (
        chat_server(lambda *_: completion(content, "length")) as (url, received),
        pytest.raises(InvalidReplyError, match="cut short") as error,
    ):
        ask(HttpModel(url, 20))
    assert (len(received), error.value.tokens) == (requests, 7 * requests)


def test_the_room_for_thinking_shrinks_to_fit_the_context():
    def answer(_, request):
        if request["max_tokens"] > 1500:
            return rejection("'max_tokens' is too large. The maximum context length is 2048.")
        return completion(YES) if request["max_tokens"] > 500 else completion("", "length")

    with chat_server(answer) as (url, _):
        ask(HttpModel(url, 20))


def test_a_prompt_that_the_server_rejects_as_too_long_says_what_to_do():
    with (
        chat_server(lambda *_: rejection("it exceeds the available context size")) as (url, asked),
        pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH"),
    ):
        ask(HttpModel(url, 20))
    assert len(asked) == 1


def facts(count):
    """Return facts of eight tokens each."""
    return " ".join(f"(on cup_{number} table top)" for number in range(count))


def counting_server(context=4096, kept=4096, has_cache=False):
    """Return a server's answers. It cuts a prompt beyond `context` to its last `kept` tokens."""
    cache = []

    def answer(_, request):
        tokens = re.findall(r"[a-zA-Z]+|\d+|\S", prompt_of(request))
        if len(tokens) > context:
            tokens = tokens[-kept:]
        matches = (old == new for old, new in zip(cache, tokens, strict=False))
        cached = sum(takewhile(bool, matches)) if has_cache else 0
        cache[:] = tokens
        return completion(YES, usage={"prompt_tokens": max(len(tokens) - cached, 1)})

    return answer


@pytest.mark.parametrize("has_cache", [False, True])
@pytest.mark.parametrize(("kept", "count"), [(2050, 520), (4095, 520), (4096, 520), (3000, 2000)])
def test_a_prompt_that_was_cut_is_an_error_that_says_what_to_do(kept, count, has_cache):
    with chat_server(counting_server(kept=kept, has_cache=has_cache)) as (url, _):
        model = HttpModel(url, 20)
        for _ in range(2):
            with pytest.raises(ModelError, match="OLLAMA_CONTEXT_LENGTH") as error:
                ask(model, facts(count))
            read = re.search(r"only ([\d,]+) tokens", str(error.value))[1]
            # The cache may hold the first tokens of a fact.
            assert kept - 8 < int(read.replace(",", "")) <= kept


def test_a_cut_is_noticed_after_a_prompt_with_more_words_has_fitted():
    counts = [2050, 2050, 3620, 5]
    with chat_server(lambda *_: completion(YES, usage={"prompt_tokens": counts.pop()})) as (url, _):
        model = HttpModel(url, 20)
        ask(model, facts(450))
        with pytest.raises(ModelError, match="only 2,050 tokens"):
            ask(model, "Averylongword " * 2000)


def test_a_prompt_that_fits_takes_one_request():
    with chat_server(counting_server()) as (url, received):
        ask(HttpModel(url, 20), facts(450))
    assert len(received) == 1


def test_a_server_that_counts_only_uncached_tokens_is_probed_once():
    with chat_server(counting_server(has_cache=True)) as (url, received):
        model = HttpModel(url, 20)
        for word in ("One", "Two", "Three", "Four", "Five"):
            ask(model, f"{facts(450)} {word}?")
    assert len(received) == 6


@pytest.mark.parametrize("count", [None, 0, 10, "many"])
def test_a_count_that_is_missing_or_a_placeholder_is_no_error(count):
    with chat_server(lambda *_: completion(YES, usage={"prompt_tokens": count})) as (url, _):
        ask(HttpModel(url, 20), facts(450))
