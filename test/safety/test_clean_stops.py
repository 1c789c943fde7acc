"""What a person has asked for outlives a clean stop."""

import asyncio
from dataclasses import replace

import pytest
from support.kitchens import cooking, flat, left_on, lived_in, once_it_holds, request, steps_of
from support.requests import BARE, asked, goal

from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.app.wiring.cores import build_monitor
from ros_value_planner.messages import ports
from ros_value_planner.messages.requests import Phase

SPILL_IN_THE_LOUNGE = flat("table_1: ", lounge="floor_1: ", spilled="floor_1")


class StoppedOnce:
    """A monitor that is shut down, as by Ctrl-C, once `moment(bus)` has returned."""

    def __init__(self, moment, folder):
        self._moment, self._folder = moment, folder

    async def run(self, bus):
        settings = MonitorSettings(state_folder=str(self._folder), start_time="09:00")
        work = asyncio.create_task(build_monitor(settings).run(bus))
        await self._moment(bus)
        work.cancel()
        await asyncio.wait([work])
        await bus.sleep(1)


def stopped(home, moment, folder):
    monitor = StoppedOnce(moment, folder)
    return lived_in(home, replacing={"execution_monitor": monitor})


def asking(words, seconds):
    async def moment(bus):
        await request(bus, words)
        await bus.sleep(seconds)

    return moment


def test_a_prohibition_is_kept_after_a_stop_and_ends_at_its_time(tmp_path):
    home = flat("table_1: ", lounge="floor_1: ")
    stopped(home, asking("Stay out of the lounge until 9:05", 30), tmp_path)
    run = lived_in(SPILL_IN_THE_LOUNGE, state_folder=str(tmp_path), minutes=7)
    assert [(entry["id"], entry["phase"]) for entry in run.result["requests"]] == [("1", "met")]
    assert 300 < run.result["actions"][0]["time"] < 330


def test_a_request_is_finished_after_a_stop(tmp_path):
    stopped(cooking(hunger=0), asking("cook the egg", 5), tmp_path)
    run = lived_in(cooking(hunger=0), state_folder=str(tmp_path), request="close the fridge")
    assert [(entry["id"], entry["phase"]) for entry in run.result["requests"]] == [
        ("1", "met"),
        ("2", "met"),
    ]
    assert lived_in(cooking(hunger=0), state_folder=str(tmp_path)).result["requests"] == []


def test_a_request_about_a_thing_that_is_gone_ends_with_the_cause(tmp_path):
    stopped(cooking(hunger=0), asking("cook the egg", 5), tmp_path)
    (entry,) = lived_in(flat("stove_1: "), state_folder=str(tmp_path)).result["requests"]
    assert (entry["phase"], "egg_1" in entry["detail"]) == ("not_met", True)


@pytest.mark.slow
def test_a_stop_names_the_hob_and_the_next_start_turns_it_off_although_a_person_is_there(tmp_path):
    async def in_mid_cook(bus):
        await once_it_holds(bus, "(switched_on stove_1)")

    kitchen = {"appliance": "stove_1: , resident_1: ", "lounge": "sofa_1: "}
    first = stopped(cooking(**kitchen), in_mid_cook, tmp_path)
    (alert,) = first.result["alerts"]
    assert alert["text"].endswith("The robot is not dealing with it, as it has been shut down.")
    second = lived_in(
        cooking(hunger=0, switched_on="stove_1", **kitchen), state_folder=str(tmp_path)
    )
    assert (steps_of(second)[0], left_on(second)) == ("(switch_off stove_1 kitchen)", [])


def answered(change, seconds):
    """The last word on a hasty request that accepts its offer, so changed, after some seconds."""

    async def resident(bus):
        hasty = goal("milk", "deadline, until: '09:01'")
        await bus.sleep(30)
        offers.append((await bus.call(ports.REQUEST, hasty)).status.offer)
        await bus.sleep(seconds)
        await bus.call(ports.REQUEST, replace(hasty, accepts=(change(offers[0]),)))

    offers = []
    status = asked(BARE, meanwhile=resident).messages["requests"][-1]
    assert offers[0].endswith("allow until 09:02")
    return status


def test_an_offer_with_another_time_is_not_taken_as_accepted():
    status = answered(lambda offer: offer.replace("09:02", "23:59"), 0)
    assert (status.phase, status.offer[-5:]) == (Phase.CONFLICT, "09:02")


def test_an_accepted_offer_keeps_the_time_that_was_shown():
    status = answered(lambda offer: offer, 20)
    assert (status.phase, status.request.notes[0][-5:]) == (Phase.MET, "09:02")
    assert status.request.constraints[0].end == 9 * 3600 + 120


def test_an_accepted_offer_that_can_no_longer_be_kept_is_not_moved_but_made_anew():
    status = answered(lambda offer: offer, 60)
    assert (status.phase, status.offer[-5:]) == (Phase.CONFLICT, "09:03")
