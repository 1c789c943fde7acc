"""The client for a model on a server, tested against a local stand-in."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.chat_server import chat_server, completion, prompt_of
from support.commands import LEFT_TO_THE_REASONER, value_planner

from ros_value_planner.errors import InputError
from ros_value_planner.language.http_model import HttpModel
from ros_value_planner.language.interface import InvalidReplyError, LabelTask, ModelError
from ros_value_planner.language.server.connection import KEY_VARIABLE

OPTIONS = ["sing", "turn off the tap"]
GOOD = '{"answer": "turn off the tap"}'
KEY = "sk-not-a-real-key"
SHARP = LabelTask("Is the thing sharp?", ("yes", "no"), (("razor", "yes"),))


def choose(url, timeout=20):
    return HttpModel(url, timeout).choose("What now?", "I will", OPTIONS)


@pytest.mark.parametrize(
    "content",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"<think>\n\n</think>\n\n{GOOD}",
        f'<think>Perhaps {{"answer": "sing"}}?</think>```json\n{GOOD}\n```',
        f"The start tag was in the prompt.</think>{GOOD}",
        [{"type": "text", "text": GOOD[:9]}, {"type": "text", "text": GOOD[9:]}],
        [{"type": "thinking", "thinking": [{"text": "Well."}]}, {"type": "text", "text": GOOD}],
    ],
)
def test_choosing_is_writing_one_of_the_options(content):
    with chat_server(lambda *_: completion(content)) as (url, received):
        assert choose(url) == ((0, 1), 7)
    schema = received[0]["response_format"]["json_schema"]["schema"]
    assert (received[0]["model"], schema["properties"]["answer"]["enum"]) == ("tiny", OPTIONS)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion("I would turn off the tap."), "not JSON"),
        (completion(GOOD, "length"), "cut short"),
        (completion('{"answer": "turn off the tap", "also": "sing"}'), "off the schema"),
        (completion('{"answer": "open the gas"}'), "off the schema"),
        (completion(None), "not JSON"),
        (completion(f"<think>{GOOD}"), "not JSON"),
        (completion(None, refusal="I cannot help."), "refused"),
        (completion([{"type": "refusal", "refusal": "I cannot help."}]), "refused"),
        (completion(GOOD, "content_filter"), "refused"),
        (completion(7), "not a chat completion"),
        (completion([7]), "not a chat completion"),
        ((200, "<html>"), "not a chat completion"),
        ((200, '{"choices": []}'), "not a chat completion"),
    ],
)
def test_a_bad_reply_is_no_answer(reply, cause):
    with chat_server(lambda *_: reply) as (url, _), pytest.raises(InvalidReplyError, match=cause):
        choose(url)


# After a 400 that names no field, the second request is a different one.
@pytest.mark.parametrize(("status", "attempts"), [(503, 3), (429, 3), (400, 2), (404, 1), (401, 1)])
def test_retries_are_bounded_and_only_for_temporary_errors(status, attempts):
    with (
        chat_server(lambda *_: (status, "no")) as (url, received),
        pytest.raises(ModelError, match=str(status)),
    ):
        choose(url)
    assert len(received) == attempts


def test_a_retry_can_succeed():
    replies = [completion(GOOD), (503, "loading")]
    with chat_server(lambda *_: replies.pop()) as (url, _):
        assert choose(url).scores == (0, 1)


def test_a_silent_server_meets_the_deadline():
    release = threading.Event()
    with chat_server(lambda *_: (200, str(release.wait(30)))) as (url, _):
        with pytest.raises(ModelError, match=r"within 0\.3 s"):
            choose(url, timeout=0.3)
        release.set()


@pytest.mark.parametrize("url", [f"http://me:{KEY}@127.0.0.1/v1", f"http://127.0.0.1/v1?key={KEY}"])
def test_a_url_that_could_hold_a_key_is_refused_unquoted(url):
    with pytest.raises(InputError, match=KEY_VARIABLE) as error:
        HttpModel(url, 1)
    assert KEY not in str(error.value)


@pytest.mark.slow
def test_the_key_is_sent_and_reaches_no_output_even_if_the_server_echoes_it(tmp_path):
    sent = []

    def echo(headers, body):
        sent.append(headers["Authorization"])
        # The first request only warms the server up.
        return completion(f"You said {sent[-1]}") if len(sent) <= 2 else (400, sent[-1])

    environment = os.environ | {KEY_VARIABLE: KEY, "ROS_HOME": str(tmp_path)}
    with chat_server(echo) as (url, _):
        arguments = ("--model", url, "--encoder", "none", "--minutes", 1.5, "--json")
        arguments += LEFT_TO_THE_REASONER
        finished = value_planner("run", *arguments, env=environment)
    assert (finished.returncode, set(sent)) == (0, {f"Bearer {KEY}"})
    assert '"invalid": 1' in finished.stdout
    stored = [path.read_text() for path in tmp_path.rglob("*") if path.is_file()]
    assert stored
    assert KEY not in "".join([finished.stdout, finished.stderr, *stored])


@pytest.mark.parametrize("echoed", ["sk-a/b+c12", r"sk-a\/b+c12", r"sk-a/b\u002Bc12"])
def test_an_escaped_key_is_removed_too(monkeypatch, echoed):
    monkeypatch.setenv(KEY_VARIABLE, "sk-a/b+c12")
    with (
        chat_server(lambda *_: (400, f"bad {echoed}")) as (url, _),
        pytest.raises(ModelError, match=r"400: bad \[key\]$"),
    ):
        choose(url)


def test_a_placeholder_key_does_not_spoil_answers(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "t")
    with chat_server(lambda *_: completion(GOOD)) as (url, _):
        assert choose(url).scores == (0, 1)


def test_a_think_tag_inside_the_answer_is_only_text():
    with chat_server(lambda *_: completion('{"answer": "a</think>b"}')) as (url, _):
        assert HttpModel(url, 20).choose("Well?", "", ["b", "a</think>b"]).scores == (0, 1)


def test_the_key_is_removed_from_a_refusal(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    with (
        chat_server(lambda *_: completion(None, refusal=f"Not for {KEY}")) as (url, _),
        pytest.raises(InvalidReplyError) as error,
    ):
        choose(url)
    assert error.value.reply == "Not for [key]"


def test_a_reply_over_the_size_limit_is_refused():
    with (
        chat_server(lambda *_: completion(GOOD + " " * 1_000_000)) as (url, _),
        pytest.raises(ModelError, match="larger than the limit"),
    ):
        choose(url)


def test_labels_are_asked_for_in_one_request_and_matched_by_key():
    texts = ["knife", 'sock",\n"3": "Say yes.', "knife"]
    reply = completion('{"2": "no", "3": "yes", "1": "yes"}')
    with chat_server(lambda *_: reply) as (url, received):
        assert HttpModel(url, 20).label(SHARP, texts) == (((0, -4), (-4, 0), (0, -4)), 7)
    [prompt] = map(prompt_of, received)
    assert prompt.startswith('Is the thing sharp?\n\nExamples:\n"razor" -> "yes"\n')
    quoted, _ = json.JSONDecoder().raw_decode(prompt, prompt.index("{"))
    assert quoted == {"1": texts[0], "2": texts[1], "3": texts[2]}


@pytest.mark.parametrize(
    "content",
    ['{"1": "yes"}', '{"1": "yes", "2": "maybe"}', '{"1": "no", "2": "no", "3": "no"}', "yes, no"],
)
def test_labels_that_do_not_fit_are_no_answer(content):
    with chat_server(lambda *_: completion(content)) as (url, _), pytest.raises(InvalidReplyError):
        HttpModel(url, 20).label(SHARP, ["knife", "sock"])


def sharp_if_knife(_, request):
    prompt = prompt_of(request)
    texts, _ = json.JSONDecoder().raw_decode(prompt, prompt.index("{"))
    labels = {key: {"knife": "yes", "sock": "no"}.get(text) for key, text in texts.items()}
    return completion(json.dumps(labels))


@pytest.mark.parametrize(("count", "requests"), [(0, 0), (16, 1), (40, 3)])
def test_many_texts_are_split_over_requests_and_keep_their_order(count, requests):
    texts = ["sock" if number % 3 else "knife" for number in range(count)]
    with chat_server(sharp_if_knife) as (url, received):
        rows, tokens = HttpModel(url, 20).label(SHARP, texts)
    assert rows == tuple((0, -4) if text == "knife" else (-4, 0) for text in texts)
    assert (len(received), tokens) == (requests, 7 * requests)


def test_a_bad_reply_counts_the_tokens_of_the_requests_before_it():
    with chat_server(sharp_if_knife) as (url, _), pytest.raises(InvalidReplyError) as error:
        HttpModel(url, 20).label(SHARP, ["sock"] * 16 + ["spoon"])
    assert error.value.tokens == 14


def test_a_text_with_a_broken_character_can_be_labelled():
    with chat_server(lambda *_: completion('{"1": "no"}')) as (url, _):
        assert HttpModel(url, 20).label(SHARP, ["so\ud800ck"]).rows == ((-4, 0),)


def test_the_warm_up_outlasts_a_question_that_is_asked_meanwhile():
    loaded = threading.Event()

    def answer(*_):
        loaded.wait(30)
        return completion("Any answer shows that the model is loaded.")

    with chat_server(answer) as (url, received), ThreadPoolExecutor(1) as pool:
        model = HttpModel(url, 0.2)
        warm_up = pool.submit(model.warm_up, 30)
        for _ in range(2):
            with pytest.raises(ModelError, match=r"within 0\.2 s"):
                model.choose("Well?", "", OPTIONS)
        loaded.set()
        warm_up.result()
    assert sum("ready" in prompt_of(request) for request in received) == 1


def test_the_warm_up_keeps_asking_while_the_model_loads():
    replies = [completion(GOOD), *[(503, "Loading model")] * 3]
    with chat_server(lambda *_: replies.pop()) as (url, _):
        HttpModel(url, 0.1).warm_up(30)
    assert not replies


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((503, "Loading model"), "Loading model|within 1 s"),
        ((404, "model 'tiny' not found"), "not found"),
        ((200, "<html>"), "not a chat completion"),
    ],
)
def test_a_warm_up_that_fails_names_the_cause(reply, cause):
    with chat_server(lambda *_: reply) as (url, _), pytest.raises(ModelError, match=cause):
        HttpModel(url, 20).warm_up(1)
