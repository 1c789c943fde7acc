"""The live page's access checks, and its buffer of entries."""

import socket

import pytest
from support.bags import records_in

from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.messages.requests import Forest, Phase, RequestStatus
from ros_value_planner.tools.pages.access import AccessControl
from ros_value_planner.tools.pages.entries import EntryBuilder, as_json
from ros_value_planner.tools.pages.entry_buffer import EntryBuffer
from ros_value_planner.tools.pages.scenes import merge_scene_entries
from ros_value_planner.world.requests.model import Request

TOKEN = "0123456789abcdef"
HERE = {"Host": "127.0.0.1:8750"}


@pytest.mark.parametrize(
    ("address", "token", "cause"),
    [
        ("8750", "short", "at least 16"),
        ("localhost", "", "expected PORT or HOST:PORT"),
        ("70000", "", "expected PORT or HOST:PORT"),
    ],
)
def test_a_bad_address_is_refused_before_anything_listens(address, token, cause):
    with pytest.raises(InputError, match=cause):
        AccessControl.at(address, token)


def test_it_binds_to_loopback_and_says_if_the_port_is_taken():
    with AccessControl.at("0", "").open() as first:
        host, port = first.getsockname()
        assert (host, first.family) == ("127.0.0.1", socket.AF_INET)
        with pytest.raises(InputError, match="cannot listen"):
            AccessControl.at(str(port), "")


@pytest.mark.parametrize(
    ("token", "headers", "given", "status"),
    [
        ("", HERE, "", 401),
        (TOKEN, {"Host": "[::1]:80", "Origin": "http://[::1]:80"}, TOKEN, None),
        (TOKEN, HERE | {"Origin": "http://127.0.0.1:8751"}, TOKEN, 403),
        (TOKEN, HERE | {"Origin": "null"}, TOKEN, 403),
        (TOKEN, HERE | {"Sec-Fetch-Site": "same-site"}, TOKEN, 403),
        (TOKEN, {"Host": "rebound.example:8750", "Origin": "http://rebound.example:8750"}, "", 401),
        (TOKEN, HERE, "", 401),
        (TOKEN, HERE, "\N{SNOWMAN}", 401),
        (TOKEN, {"Host": "robot:8750"}, TOKEN, None),
        (TOKEN, HERE | {"Authorization": f"Bearer {TOKEN}"}, "", None),
        (TOKEN, HERE | {"Origin": "http://other.example"}, TOKEN, 403),
    ],
)
def test_whose_requests_are_taken(token, headers, given, status):
    refusal = AccessControl("127.0.0.1", 8750, token).refusal(headers, given)
    assert (refusal and refusal[0]) == status


def test_with_no_token_given_a_new_one_is_required_and_is_in_the_address():
    access = AccessControl.at("0", "")
    address, _, token = access.address_line(8750).partition("?token=")
    assert (address, len(token)) == ("The live page: http://127.0.0.1:8750/", 32)
    assert access.refusal(HERE, token) is None
    assert access.refusal(HERE, "")[0] == AccessControl.at("0", "").refusal(HERE, token)[0] == 401


def test_a_token_that_the_user_gave_is_not_in_the_address():
    assert (
        AccessControl.at("0", TOKEN)
        .address_line(80)
        .endswith(":80/?token=$VALUE_PLANNER_PAGE_TOKEN")
    )


def test_a_long_history_is_cut_and_keeps_the_whole_scene(recorded):
    builder, short = EntryBuilder(), EntryBuffer(limit=40)
    entries = [
        entry
        for record in records_in(recorded[0], *ports.SHOWN)
        for entry in builder.entries_for(record)
    ]
    for entry in entries:
        short.add(entry)

    def believed(entries):
        return set(
            merge_scene_entries([entry for entry in entries if entry["kind"] == "scene"])["changes"]
        )

    assert len(short.entries) <= 41 < len(entries)
    assert believed(short.entries) == believed(entries)
    assert {"layout", "persona", "decision"} <= {entry["kind"] for entry in short.entries}
    short.add(next(entry for entry in entries if entry.get("what") == "run_started"))
    assert "decision" not in {entry["kind"] for entry in short.entries}


def test_a_cut_history_keeps_open_requests_and_the_latest_coordination():
    told = [("1", Phase.READING), ("2", Phase.READING), ("1", Phase.WORKING), ("2", Phase.MET)]
    records = [RequestStatus(t, Request(id_), phase) for t, (id_, phase) in enumerate(told)]
    records += [Forest(4.0), Forest(5.0), RequestStatus(6.0, Request("1"), Phase.KEEPING)]
    builder, short = EntryBuilder(), EntryBuffer(limit=10)
    entries = [entry for record in records for entry in builder.entries_for(record)]
    for entry in entries + [{"kind": "news", "t": 7.0}] * 30:
        short.add(entry)
    kept = [(entry["kind"], entry["t"]) for entry in short.entries if entry["kind"] != "news"]
    assert kept == [("request", 0), ("request", 6), ("forest", 5)]


def test_entries_are_json_that_cannot_end_a_script():
    assert as_json(["</script>", float("inf")]) == '["\\u003c/script>",null]'
