"""The report and the live page, in Chromium."""

import http.server
import json
import os
import re
import sys
import threading
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect
from support.bags import BUSY, MARKUP, record_a_run, result_of
from support.browser import TOKEN, assert_fits_a_phone
from support.commands import COMMAND, LEFT_TO_THE_REASONER, NO_MODELS, started
from support.worlds import write

from ros_value_planner import msg, srv
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.tools.pages.entries import EntryBuilder, as_json
from ros_value_planner.tools.pages.report import build_page
from ros_value_planner.tools.pages.request_sender import PageRequest
from ros_value_planner.world.requests.model import Request


def test_the_report_shows_any_moment_and_keeps_text_as_text(page, tmp_path):
    persona = {"description": MARKUP.replace("$", ""), "weights": {"environmental_security": 1}}
    persona["weights"] |= {"stewardship": 0.5, "physiological_security": 0.5}
    own = write(tmp_path, "<b>me.yaml", json.dumps(persona))
    bag, live = record_a_run(tmp_path, "--persona", own)
    result_of("analyze", bag, "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())

    expect(page.locator("#figures")).to_contain_text(f"{live['weighted_gain']:+.2f}weighted gain")
    expect(page.locator("#persona-name")).to_have_text("<b>me")
    expect(page.locator("#decisions li")).to_have_count(live["decisions"])
    expect(page.locator("#chart .series")).to_have_count(len(live["weights"]))
    expect(page.locator("#failures")).to_contain_text("The simulator injected: effect missing")
    expect(page.locator("#time-spent")).to_contain_text(re.compile("robot.*model.*planner"))
    assert page.locator("#timeline path").count() >= 2
    expect(page.locator("#requests-card")).to_be_hidden()

    page.locator("#decisions button").first.click()
    expect(page.locator("#decision")).to_contain_text(live["subgoals"][0]["reason"])
    replies = []
    for row in page.locator("#decisions button").all():
        row.click()
        replies += page.locator("#decision pre").all_text_contents()
    assert MARKUP in replies

    robot, stove = page.locator("#robot title"), page.locator("#home .thing", has_text="stove_1")
    page.locator("#time").fill("0")
    expect(robot).to_have_text("the robot, in hall")
    expect(stove).to_have_class("thing on")
    done = next(action for action in live["actions"] if "switch_off stove_1" in action["action"])
    page.locator("#time").fill(str(round(done["time"] + 1)))
    expect(robot).to_have_text("the robot, in kitchen")
    expect(stove).not_to_have_class(re.compile(r"\bon\b"))
    page.locator("#home .thing", has_text="fridge_1").click()
    expect(page.locator("#inspector")).to_contain_text(re.compile(r"fridge_1\)embedded_robot\d+ s"))
    assert_fits_a_phone(page)


def status_of(url, body=None, **headers):
    request = urllib.request.Request(url, body and body.encode(), headers)
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
    except urllib.error.HTTPError as error:
        return error.code


def ask_for_too_much(page):
    """It takes a question and two offers to get it under way, and then it is cancelled."""
    words = "Put the milk in the fridge and mop the floor within 80 seconds. Keep quiet. "
    words += MARKUP
    newest = page.locator(".request").first
    page.locator("#ask-text").fill(words)
    page.locator("#ask-text").press("Enter")
    expect(newest).to_contain_text(f"{words}”Which room is to be kept quiet?")
    expect(page.locator("#ask-text")).to_have_value("")
    newest.get_by_role("button", name="lounge").click()
    expect(newest).to_contain_text(re.compile("request 2.*go on without.*To keep.*lounge"))
    newest.get_by_role("button", name="Accept the offer").click()
    expect(newest).to_contain_text(re.compile("conflict.*request 3.*Offer"))
    newest.get_by_role("button", name="Accept the offer").click()
    expect(newest).to_contain_text(re.compile("working.*request 4.*agreed"))
    expect(page.locator("#requests button")).to_have_text(["Cancel request"])
    assert_shows_the_forest(page)
    newest.get_by_role("button", name="Cancel request").click()
    expect(newest.locator(".pill")).to_have_text("cancelled")


def assert_shows_the_forest(page):
    expect(page.locator("#forest .timetable")).to_contain_text("put milk_1 in fridge_1")
    expect(page.locator(".tree").first).to_contain_text(re.compile("propose.*screen.*choose"))
    while page.locator("#earlier").is_enabled():
        page.locator("#earlier").click()
    expect(page.locator("#forest .feedback")).to_contain_text(re.compile("round 1.*be done sooner"))
    expect(page.locator("#forest table")).to_contain_text("allow until")
    assert_fits_a_phone(page)


@pytest.fixture
def scripted_page():
    """Serve the live page with a confirmation and an answer. Yield its URL, and what it posts."""
    question = "Shall I turn on lamp_1?"
    statuses = [
        RequestStatus(
            0, Request("1", "it is dark"), Phase.UNCLEAR, question, offer=question, speaker="ann"
        ),
        RequestStatus(
            0, Request("2", "is it on?"), Phase.ANSWERED, "No, it is off.", speaker="ann"
        ),
    ]
    entries = [entry for status in statuses for entry in EntryBuilder().entries_for(status)]
    posted, has_ended = [], threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def reply(self, content_type, text):
            self.send_response(200)
            self.send_header("Content-Type", f"{content_type}; charset=utf-8")
            self.end_headers()
            self.wfile.write(text.encode())

        def do_GET(self):
            if self.path != "/entries":
                return self.reply("text/html", build_page("live", None).html)
            data = as_json({"fresh": True, "entries": entries})
            self.reply("text/event-stream", f"data: {data}\n\n")
            return has_ended.wait()

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            posted.append(PageRequest.model_validate_json(body, strict=True))
            self.reply(
                "application/json", as_json({"success": True, "message": f"sent {len(posted)}"})
            )

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/", posted
        has_ended.set()
        server.shutdown()


def test_a_person_sees_answers_and_confirmations_and_replies(page, scripted_page):
    url, posted = scripted_page
    page.goto(url)
    answered, unclear = page.locator(".request").first, page.locator(".request").last
    expect(answered.locator(".good")).to_have_text(["answered", "No, it is off."])
    expect(unclear).to_contain_text(re.compile("from ann.*dark”The robot asks: Shall I turn on"))
    unclear.get_by_role("button", name="Yes").click()
    expect(page.locator("#toast")).to_have_text("sent 1")
    unclear.get_by_role("button", name="Reply in words").click()
    expect(page.locator("#ask-speaker")).to_have_value("ann")
    page.keyboard.type("no, the heater\n")
    expect(page.locator("#toast")).to_have_text("sent 2")
    assert posted == [
        PageRequest(text="it is dark", speaker="ann", accepts=("Shall I turn on lamp_1?",)),
        PageRequest(text="no, the heater", speaker="ann"),
    ]
    assert_fits_a_phone(page)


def test_the_live_page_shows_a_run_and_controls_it(page, probe, domain_id, tmp_path):
    home, bag = write(tmp_path, "home.yaml", BUSY), tmp_path / "bag"
    command = [COMMAND, "run", *NO_MODELS, "--home", home, "--supervise", "subgoals", "--speed", 2]
    command += ["--page", "--set", "page_address=0", "--record", bag, "--domain-id", domain_id]
    command += LEFT_TO_THE_REASONER
    environment = os.environ | {"VALUE_PLANNER_PAGE_TOKEN": TOKEN}
    with started(command, tmp_path, env=environment) as probe.watched:
        told = probe.until(lambda: re.search(r"http://[\d.:]+/", (tmp_path / "out").read_text()))
        url, decisions = told[0], probe.listen(msg.Decision, "decisions")
        signed = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
        assert status_of(url) == status_of(f"{url}entries") == status_of(f"{url}pause", "{}") == 401
        assert status_of(f"{url}pause", "{}", **signed, Origin="http://127.0.0.1:1") == 403
        assert status_of(f"{url}pause", "{}", Authorization=signed["Authorization"]) == 415
        assert status_of(f"{url}answer", '{"id": "", "yes": "no"}', **signed) == 400
        assert status_of(f"{url}request", '{"text": "mop"}') == 401
        for text in (" ", "mop\0", "m" * 2001):
            assert status_of(f"{url}request", json.dumps({"text": text}), **signed) == 400

        page.goto(f"{url}?token={TOKEN}")
        expect(page.locator("#question")).to_contain_text("stove_1")
        page.get_by_role("button", name="Approve").click()
        expect(page.locator("#now .running")).to_contain_text("go_through door_1")
        page.get_by_role("button", name="Pause").click()
        expect(page.locator("#activity")).to_have_text("paused")
        expect(page.locator("#now")).to_contain_text(re.compile(r"stove_1.*Plan: \d of 2 steps"))

        where = msg.Literal(
            fact=msg.Fact(name="in_room", arguments=[MARKUP, "hall"]), positive=True
        )
        thing = msg.SceneObject(name=MARKUP, type="fixture", kind=MARKUP)
        observation = msg.Observation(objects=[thing], literals=[where], source=MARKUP)
        assert probe.call(srv.UpdateBelief, "update_belief", observation=observation).accepted
        page.locator("#home .thing", has_text="onerror").click()
        expect(page.locator("#inspector")).to_contain_text(f"(in_room {MARKUP} hall){MARKUP}")

        page.locator("#weights input[name=hedonism]").fill("1")
        expect(page.locator("#persona-name")).to_have_text("balanced, adjusted")
        assert status_of(f"{url}set_persona", '{"weights": {"fame": 1}}', **signed) == 409
        page.get_by_role("button", name="Resume").click()
        expect(page.locator("#activity")).not_to_have_text("paused")
        page.get_by_role("button", name="Cancel subgoal").click()
        expect(page.locator("#question")).to_contain_text("floor_1")
        probe.until(lambda: len(decisions) > 1)
        assert any("turn on stereo_1" in later.description for later in decisions[-1].agenda)
        weights = {amount.name: amount.value for amount in decisions[-1].weights}
        assert weights["hedonism"] == pytest.approx(1 / 1.94, abs=0.01)
        assert_fits_a_phone(page)
        page.get_by_role("button", name="Veto").click()
        probe.until(lambda: len(decisions) > 2)
        ask_for_too_much(page)
        assert status_of(f"{url}cancel_request", '{"id": "7"}', **signed) == 409
        probe.watched.terminate()
        probe.watched.wait(20)
    expect(page.locator("#activity")).to_have_text(re.compile("connection lost|finished"))
    expect(page.get_by_role("button", name="Pause")).to_be_disabled()
    assert TOKEN not in (tmp_path / "out").read_text() + (tmp_path / "err").read_text()
    replay = result_of("replay", bag)
    assert (replay["decisions"] > 2, replay["changed"]) == (True, 0)

    result_of("analyze", bag, "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#requests")).to_have_text("Nothing has been asked yet.")
    page.locator("#time").press("End")
    phases = ["cancelled", "conflict", "unclear", "unclear"]
    expect(page.locator(".request .pill")).to_have_text(phases)
    expect(page.locator("#requests button")).to_have_count(0)
    assert_shows_the_forest(page)


@pytest.mark.parametrize("starter", ["run", "page", "node"])
def test_the_page_opens_at_the_printed_address_and_at_no_other(
    page, probe, domain_id, tmp_path, starter
):
    run = "run", *NO_MODELS, "--page", "--set", "page_address=0", "--record", tmp_path / "bag"
    node = (
        "-m",
        "ros_value_planner.app.node_main",
        "live_page",
        "--ros-args",
        "-p",
        "page_address:=0",
    )
    command = {
        "run": [COMMAND, *run, "--domain-id", domain_id],
        "page": [COMMAND, "page", "--address", 0, "--domain-id", domain_id],
        "node": [sys.executable, *node],
    }[starter]
    environment = os.environ | {"ROS_DOMAIN_ID": str(domain_id), "ROS_HOME": str(tmp_path / "ros")}
    environment.pop("VALUE_PLANNER_PAGE_TOKEN", None)
    out = tmp_path / "out"
    with started(command, tmp_path, env=environment) as probe.watched:
        told = probe.until(lambda: re.search(r"(http://[\d.:]+/)\?token=(\w+)\n", out.read_text()))
        url, token = told.groups()
        assert status_of(url) == status_of(f"{url}entries") == status_of(f"{url}pause", "{}") == 401
        with page.expect_response(re.compile("/entries")) as entries:
            page.goto(told[0].strip())
        assert entries.value.status == 200
        if starter == "run":
            expect(page.locator("#persona-name")).to_have_text("balanced")
        probe.watched.terminate()
        probe.watched.wait(20)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if token.encode() in path.read_bytes()] == [out]
    assert out.stat().st_mode & 0o077 == 0
