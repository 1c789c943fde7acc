"""Requests for another day."""

import asyncio

import pytest
from support.requests import BARE, asked, goal
from support.scripted_reader import means, talked

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.app.wiring.cores import build_monitor
from ros_value_planner.errors import InputError
from ros_value_planner.messages import ports
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.requests.model import Constraint, RequestGoal
from ros_value_planner.world.requests.request_file import time_text

NINE = 9 * 3600.0
MONDAY = "2026-03-09"
SUNDAY_AT_TEN = 6 * DAY + NINE + 3600
ON_SUNDAY = Constraint("window", start=SUNDAY_AT_TEN, end=SUNDAY_AT_TEN + 120)
MILK_OUT = BARE.replace("counter_1: ", "counter_1: {on_top: [milk_1]}").replace(
    "{inside: [milk_1]}", ""
)


@pytest.mark.parametrize(
    ("time", "date", "text"),
    [
        (NINE + 60, MONDAY, "09:01"),
        (DAY, MONDAY, "00:00"),
        (NINE + DAY, MONDAY, "09:00 tomorrow"),
        (2 * DAY - 10, MONDAY, "00:00 on Wednesday"),
        (NINE + 6 * DAY, MONDAY, "09:00 on Sunday"),
        (NINE + 7 * DAY, MONDAY, "09:00 on 16 March"),
        (NINE + 365 * DAY, MONDAY, "09:00 on 9 March 2027"),
        (NINE + 6 * DAY, "", "09:00 in 6 days"),
    ],
)
def test_a_time_is_shown_with_its_day(time, date, text):
    assert time_text(time, NINE, date) == text


@pytest.mark.parametrize("date", ["2026-02-30", "20260309", "9 March"])
def test_a_bad_start_date_is_refused(date):
    with pytest.raises(InputError, match="expected a date as YYYY-MM-DD"):
        MonitorSettings.among({"start_date": date})


def test_a_time_may_be_a_year_ahead_and_no_more():
    readings = {
        days: means("lamp", Constraint("window", start=NINE + int(days) * DAY))
        for days in ("365", "400")
    }

    async def script(talk):
        assert (await talk.say("365")).detail.endswith("09:01 on 9 March 2027")
        assert (await talk.say("400")).detail == "a time may be at most a year ahead"

    talked(readings, script, start_date=MONDAY, minutes=0.1)


def test_a_house_rule_holds_on_that_day_too():
    at_night = Constraint("window", start=6 * DAY + 23 * 3600, end=6 * DAY + 23.5 * 3600)

    async def script(talk):
        assert (await talk.say("lamp")).phase == "refused"

    talked({"lamp": means("lamp", at_night)}, script, house_rules="careful", minutes=0.1)


def test_a_distant_request_is_in_the_way_of_nothing():
    no_water = Constraint("budget", resource="water", amount=0)
    no_kitchen = Constraint("avoid", things=("kitchen",))
    readings = {"sunday": means("lamp", ON_SUNDAY, no_water, no_kitchen)}
    timetables = []

    async def script(talk):
        coordinate = talk.bus.network.servers[ports.COORDINATE.name]
        talk.bus.serve(ports.COORDINATE, lambda call: timetables.append(call) or coordinate(call))
        later = await talk.say("sunday")
        assert later.detail == "it should be done by 10:01 on Sunday"
        await talk.bus.sleep(1200)
        assert len(timetables) == 1
        for now in goal("lamp"), goal("dark"):
            status = await talk.say(now)
            await talk.bus.sleep(40)
            assert (talk.phase_of(status), talk.phase_of(later)) == ("met", "working")

    run = talked(readings, script, MILK_OUT, start_date=MONDAY, minutes=23)
    assert any("put_in milk_1" in action for action in run.actions)
    assert len(run.decisions) < 25
    window = run.result["requests"][0]["constraints"][0]
    assert window["says"] == "do everything between 10:00 on Sunday and 10:02 on Sunday"
    assert (window["start"], window["start_date"]) == ("10:00", "2026-03-15")
    assert run.result["requests"][0]["unmet"] == ["lamp: the run ended first"]


class ShutDown:
    """A monitor that is shut down after ten seconds."""

    def __init__(self, **settings):
        self._settings = MonitorSettings.among(settings)

    async def run(self, bus):
        work = asyncio.create_task(build_monitor(self._settings).run(bus))
        await bus.sleep(10)
        work.cancel()
        await asyncio.wait([work])


def test_a_distant_request_survives_a_restart_and_is_done_on_time(tmp_path):
    saved = {"state_folder": str(tmp_path)}
    monitor = ShutDown(start_time="09:00", start_date=MONDAY, **saved)
    sunday = RequestGoal(subtasks=goal("lamp").subtasks, constraints=(ON_SUNDAY,))
    asked(BARE, sunday, replacing={"execution_monitor": monitor})

    run = asked(BARE, start_time="09:57", start_date="2026-03-15", minutes=6, **saved)
    (request,) = run.result["requests"]
    assert request["phase"] == "met"
    assert request["constraints"][0]["says"] == "do everything between 10:00 and 10:02"
    assert 180 < run.result["actions"][0]["time"] < 200
