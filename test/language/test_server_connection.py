"""Waiting for as long as a server's Retry-After header asks."""

import email.utils
import time

import pytest
from support.chat_server import chat_server, completion

from ros_value_planner.language.http_model import HttpModel
from ros_value_planner.language.interface import ModelError

YES = completion('{"answer": "yes"}')


def ask(model):
    return model.choose("Well?", "", ["yes", "no"]).scores


def limited(retry_after):
    return 429, "slow down", ("Retry-After", retry_after)


def test_the_next_request_comes_only_after_the_wait():
    times = []

    def answer(*_):
        times.append(time.monotonic())
        return YES if times[-1] >= times[0] + 1 else limited("1")

    with chat_server(answer) as (url, received):
        assert ask(HttpModel(url, 20)) == (1, 0)
    assert len(received) == 2


def test_waits_that_the_server_asks_for_do_not_use_up_the_attempts():
    replies = [YES, *[limited("0")] * 3]
    with chat_server(lambda *_: replies.pop()) as (url, _):
        assert ask(HttpModel(url, 20)) == (1, 0)


@pytest.mark.parametrize("form", ["seconds", "date", "huge"])
def test_a_wait_beyond_the_deadline_fails_at_once_and_holds_for_later_questions(form):
    date = email.utils.formatdate(time.time() + 300, usegmt=True)
    header = {"seconds": "300", "date": date, "huge": "9" * 400}[form]
    with chat_server(lambda *_: limited(header)) as (url, received):
        model = HttpModel(url, 20)
        for _ in range(2):
            with pytest.raises(ModelError, match=r"asks to wait \d{3} s"):
                ask(model)
    assert len(received) == 1


@pytest.mark.parametrize("header", ["soon", "nan", "Mon, 99 Jan 99999 00:00:00 GMT"])
def test_a_header_that_cannot_be_read_is_ignored(header):
    replies = [YES, limited(header)]
    with chat_server(lambda *_: replies.pop()) as (url, _):
        assert ask(HttpModel(url, 20)) == (1, 0)
