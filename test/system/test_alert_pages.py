"""Alerts on the live page and in the report, in Chromium."""

import re
from dataclasses import replace

from playwright.sync_api import expect
from support.bags import MARKUP, result_of
from support.browser import LAPTOP, PHONE, TOKEN
from support.probe import LATCHED

from ros_value_planner import msg
from ros_value_planner.messages.execution import Activity, EventKind, ExecutionEvent, MonitorStatus
from ros_value_planner.messages.people import Alert, AlertKind
from ros_value_planner.ros.interfaces import encode

FIRE = "stove_1 is on and could start a fire"
STOVE = Alert(110.0, "stove", AlertKind.HAZARD, f"{FIRE}, and its knob is stuck")
SENSOR = Alert(120.0, "sensor", AlertKind.SENSOR, MARKUP)


def test_the_pages_show_open_alerts_at_the_top_and_list_each_raising(
    page, probe, start, tmp_path, monkeypatch
):
    monkeypatch.setenv("VALUE_PLANNER_PAGE_TOKEN", TOKEN)
    start("live_page", page_address="127.0.0.1:0")
    recorder = start("recorder", record=tmp_path / "bag")
    events = probe.node.create_publisher(msg.ExecutionEvent, "events", LATCHED)
    statuses = probe.node.create_publisher(msg.MonitorStatus, "monitor_status", LATCHED)
    probe.until(lambda: statuses.get_subscription_count() == 2)
    log = tmp_path / "live_page" / "out"
    url = probe.until(lambda: re.search(r"http://[\d.:]+/", log.read_text()))[0]
    events.publish(encode(ExecutionEvent(100.0, EventKind.RUN_STARTED), msg.ExecutionEvent))
    page.goto(f"{url}?token={TOKEN}")
    banner = page.locator("#alerts li")

    def show(stamp, *alerts, hazards=()):
        status = MonitorStatus(stamp, Activity.WAITING, alerts=alerts, hazards=hazards)
        statuses.publish(encode(status, msg.MonitorStatus))
        expect(banner).to_have_count(len(alerts))

    show(110.0, STOVE)
    show(120.0, STOVE, SENSOR, hazards=(FIRE, "tap_1 is running"))
    expect(banner).to_have_text([f"Danger: {STOVE.text}", f"Silent sensor: {MARKUP}"])
    expect(page.locator("#now .bad")).to_have_text("tap_1 is running")
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        page.locator("#configuration").scroll_into_view_if_needed()
        expect(banner.first).to_be_in_viewport(ratio=1)
        assert page.locator("html").evaluate("root => root.scrollWidth") == size["width"]
    show(130.0)
    expect(page.locator("#alerts")).to_be_hidden()
    show(140.0, replace(STOVE, stamp=140.0))
    history = [
        f"00:40Danger: {STOVE.text}Still open",
        f"00:20Silent sensor: {MARKUP}Cleared at 00:30",
        f"00:10Danger: {STOVE.text}Cleared at 00:30",
    ]
    expect(page.locator("#alert-history .row")).to_have_text(history)

    recorder.terminate()
    recorder.wait(20)
    result_of("analyze", tmp_path / "bag", "--html", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#warnings .alert")).to_have_text([f"Open at the end: {STOVE.text}"])
    expect(page.locator("#alert-history .row")).to_have_text(history)
    for seconds, count in (("5", 0), ("25", 2)):
        page.locator("#time").fill(seconds)
        expect(banner).to_have_count(count)
