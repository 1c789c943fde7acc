"""Standing orders on the live page, in Chromium, and on a real robot's speaker."""

import itertools
import json
import re

from playwright.sync_api import expect
from std_msgs.msg import Bool, String
from support.bags import MARKUP
from support.browser import PHONE, TOKEN
from support.probe import PLANNER_NODES
from support.smart_home import write_smart_home
from support.worlds import write


def test_a_reminder_is_shown_and_spoken_and_an_order_is_given_and_withdrawn(
    page, probe, start, tmp_path, monkeypatch
):
    monkeypatch.setenv("VALUE_PLANNER_PAGE_TOKEN", TOKEN)
    speech = probe.listen(String, "speech", 10)
    lamp = probe.node.create_publisher(Bool, "lamp/state", 10)
    order = {"version": 1, "when": "(switched_on lamp_1)", "once": True, "reminder": MARKUP}
    parameters = write_smart_home(tmp_path) | {"encoder": "none", "model": "none", "reader": "none"}
    request = write(tmp_path, "order.json", json.dumps(order))
    for name in (*PLANNER_NODES, "robot_bridge"):
        start(name, request=request, **parameters)
    start("live_page", page_address="127.0.0.1:0")
    log = tmp_path / "live_page" / "out"
    url = probe.until(lambda: re.search(r"http://[\d.:]+/", log.read_text()))[0]
    page.goto(f"{url}?token={TOKEN}")
    orders = page.locator("#orders .order")
    expect(orders).to_have_count(1)

    # The lamp goes on and off, so that the robot sees it change whatever it believed before.
    states = itertools.cycle([False, True])
    timer = probe.node.create_timer(0.5, lambda: lamp.publish(Bool(data=next(states))))
    reminder = f"A reminder: {MARKUP}"
    probe.until(lambda: reminder in [message.data for message in speech])
    timer.cancel()
    expect(page.locator("#reminders li")).to_have_text([reminder])
    expect(orders.first).to_contain_text(re.compile("ended.*1 kept, 0 not kept, 0 missed"))
    assert page.locator("img").count() == 0

    page.locator("#ask-text").fill("Remind me every weekday at seven to stretch")
    page.locator("#ask-text").press("Enter")
    page.locator(".request").first.get_by_role("button", name="Yes").click()
    expect(orders.last).to_contain_text(re.compile("active.*every weekday at 07:00.*Next"))
    page.set_viewport_size(PHONE)
    assert page.locator("html").evaluate("root => root.scrollWidth") == PHONE["width"]
    orders.last.get_by_role("button", name="Withdraw").click()
    expect(orders).to_have_count(1)
    assert [message.data for message in speech].count(reminder) == 1
