"""Opinions, learnt preferences and the diary: from the command line, and in Chromium."""

import json
import os
import re

from playwright.sync_api import expect
from support.bags import result_of
from support.browser import TOKEN, assert_fits_a_phone
from support.commands import COMMAND, NO_MODELS, started, value_planner
from support.worlds import write

HOME = """
robot: {room: den}
rooms:
  den: {sam: , desk_1: }
states: {dirty: [desk_1]}
residents: {sam: }
"""
WIPED = "I wiped the desk clean."


def test_a_resident_teaches_the_robot_and_reads_its_diary(page, probe, domain_id, tmp_path):
    def command(*words):
        finished = value_planner(*words, "--domain-id", domain_id, "--json")
        return json.loads(finished.stdout)

    bag = tmp_path / "bag"
    run = [COMMAND, "run", *NO_MODELS, "--home", write(tmp_path, "home.yaml", HOME), "--speed", 4]
    run += ["--persona", "achiever", "--page", "--set", "page_address=0", "--record", bag]
    environment = os.environ | {"VALUE_PLANNER_PAGE_TOKEN": TOKEN}
    with started([*run, "--domain-id", domain_id], tmp_path, env=environment) as probe.watched:
        told = probe.until(lambda: re.search(r"http://[\d.:]+/", (tmp_path / "out").read_text()))
        page.goto(f"{told[0]}?token={TOKEN}")
        expect(page.locator("#diary")).to_contain_text(WIPED)

        page.get_by_role("button", name="Never").dblclick()
        expect(page.locator("#learnt li")).to_contain_text('desk_1 clean. someone said "never", on')
        (learnt,) = command("learnt")["preferences"]
        assert command("learnt", "--correct", learnt["id"], "--hours", "21:00-08:00")["success"]
        expect(page.locator("#learnt li")).to_contain_text("between 21:00 and 08:00")
        assert_fits_a_phone(page)
        page.get_by_role("button", name="Forget").click()
        expect(page.locator("#learnt")).to_have_text("Nothing has been learnt yet.")

        assert "keener" in command("tell", "more", "--about", "desk", "--speaker", "Sam")["message"]
        expect(page.locator("#diary")).to_contain_text("I am keener to wipe the desk clean")
        probe.watched.terminate()
        probe.watched.wait(20)

    assert WIPED in value_planner("analyze", bag, "--diary").stdout
    result = result_of("analyze", bag, "--html", tmp_path / "report.html")
    assert result["preferences"][0]["says"] == "I am keener to wipe desk_1 clean"
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#diary")).to_contain_text(WIPED)
    page.locator("#time").press("End")
    expect(page.locator("#learnt")).to_contain_text("sam asked for more")
    expect(page.get_by_role("button", name="Never")).to_be_hidden()
