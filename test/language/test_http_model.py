"""The client for a model on a server, tested against a local stand-in."""

import os
import threading

import pytest
from support.chat_server import chat_server, completion
from support.commands import LEFT_TO_THE_REASONER, value_planner

from ros_value_planner.errors import InputError
from ros_value_planner.language.http_model import KEY_VARIABLE, HttpModel
from ros_value_planner.language.interface import InvalidReplyError, ModelError

OPTIONS = ["sing", "turn off the tap"]
GOOD = '{"answer": "turn off the tap"}'
KEY = "sk-not-a-real-key"


def choose(url, timeout=20):
    return HttpModel(url, timeout).choose("What now?", "I will", OPTIONS)


@pytest.mark.parametrize("content", [GOOD, f"```json\n{GOOD}\n```"])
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
        ((200, "<html>"), "not a chat completion"),
        ((200, '{"choices": []}'), "not a chat completion"),
    ],
)
def test_a_bad_reply_is_no_answer(reply, cause):
    with chat_server(lambda *_: reply) as (url, _), pytest.raises(InvalidReplyError, match=cause):
        choose(url)


@pytest.mark.parametrize(("status", "attempts"), [(503, 3), (429, 3), (400, 1), (401, 1)])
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
        return completion(f"You said {sent[-1]}") if len(sent) == 1 else (400, sent[-1])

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
