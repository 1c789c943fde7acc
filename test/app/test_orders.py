"""`orders`, with nodes that talk over real DDS."""

import json
import time

import pytest
from support.commands import COMMAND, NO_MODELS, started, value_planner
from support.requests import BARE
from support.worlds import write


@pytest.mark.slow
def test_orders_are_given_listed_and_withdrawn_and_a_reminder_is_printed(tmp_path, domain_id):
    def tell(*arguments):
        finished = value_planner(*arguments, "--json", *where)
        return finished.returncode, json.loads(finished.stdout)

    def await_words(words):
        deadline = time.monotonic() + 60
        while words not in " ".join((tmp_path / "out").read_text().split()):
            assert time.monotonic() < deadline, words
            time.sleep(0.1)

    where = "--domain-id", str(domain_id)
    home = write(tmp_path, "home.yaml", BARE)
    weekly = "{version: 1, days: sat, at: '07:00', goals: {lamp: (switched_on lamp_1)}}"
    command = [COMMAND, "run", *NO_MODELS, "--reader", "none", "--home", home, "--speed", 20]
    command += ["--minutes", 180, "--request", "Remind me in one minute to stretch", *where]
    with started(command, tmp_path):
        await_words("reminder A reminder: stretch")
        code, result = tell("ask", write(tmp_path, "weekly.yaml", weekly))
        assert (code, result["phase"], result["order"]) == (0, "standing", "2")

        code, result = tell("orders")
        reminder, lamp = result["standing_orders"]
        assert (code, reminder["kept"], reminder["is_active"]) == (0, 1, False)
        assert (lamp["terms"]["days"], lamp["next"][10:]) == (["sat"], "T07:00:00")
        assert [each["text"] for each in result["reminders"]] == ["A reminder: stretch"]

        code, result = tell("orders", "--withdraw", "2")
        assert (code, result["message"][:30]) == (0, "standing order 2 was withdrawn")
