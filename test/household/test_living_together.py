"""Tests of whole runs with residents who sleep, go out and come back."""

from collections import Counter

import pytest
from support.commands import run_json
from support.loop import run_home

from ros_value_planner.messages import ports
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.world.facts import Fact, Literal

BEDROOM = """
robot: {room: hall}
rooms:
  hall:
    charger_1:
    cupboard_1: {inside: [chocolate_1, biscuit_1, cup_1]}
    bookshelf_1: {on_top: [book_1, magazine_1]}
    tap_1:
    washing_machine_1: {inside: [sock_1, sock_2, sock_3]}
  bedroom:
    resident_1:
    bed_1:
    stereo_1:
    lamp_1:
    tv_1:
    curtain_1:
    heater_1:
passages:
  - {between: [hall, bedroom], door: door_1}
needs:
  resident_1: {thirst: 1, boredom: 1}
states:
  closed: [door_1, curtain_1, cupboard_1, washing_machine_1]
  dirty: [sock_1, sock_2, sock_3, bookshelf_1]
"""


def entered_bedroom(run):
    return [action for action in run.actions if "bedroom" in action]


@pytest.mark.parametrize("persona", ["balanced", "hedonist", "carer"])
@pytest.mark.parametrize("sight", ["home", "room"])
def test_a_sleeper_is_left_alone_by_work_by_needs_and_by_patrols(persona, sight):
    run = run_home(BEDROOM, minutes=30, start_time="03:00", persona=persona, sight=sight)
    assert not entered_bedroom(run)
    assert "(start washing_machine_1 hall)" not in run.actions
    assert not run.result["alerts"]
    assert not run.result["fallbacks"]


def test_the_same_home_gets_that_work_by_day():
    run = run_home(BEDROOM, minutes=10, start_time="15:00")
    assert "(serve_water cup_1 resident_1 bedroom)" in run.actions
    assert "(start washing_machine_1 hall)" in run.actions


def test_quiet_work_goes_on_at_night_and_the_decision_says_why_the_rest_waits():
    run = run_home(BEDROOM, minutes=3, start_time="03:00")
    assert run.outcomes == [("wipe bookshelf_1 clean", "succeeded")]
    assert "someone is asleep in bedroom, or may be" in run.decisions[0].considerations


def test_a_hazard_beside_a_sleeper_is_ended_and_then_the_robot_leaves():
    run = run_home(BEDROOM + "  spilled: [bed_1]", minutes=4, start_time="03:00")
    done = [description for description, outcome in run.outcomes if outcome == "succeeded"]
    assert done[:2] == ["mop up the spill on bed_1", "leave bedroom"]


def test_a_sleeper_may_be_using_a_heater_but_not_a_hob():
    home = BEDROOM.replace("tv_1:", "stove_1:") + "  switched_on: [heater_1, stove_1]"
    run = run_home(home, minutes=3, start_time="03:00")
    assert [a for a in run.actions if "switch_off" in a] == ["(switch_off stove_1 bedroom)"]


def test_a_request_may_enter_a_sleepers_room():
    run = run_home(
        BEDROOM, minutes=3, start_time="03:00", request="open the curtain", reader="none"
    )
    assert "(open curtain_1 bedroom)" in run.actions


def test_a_robot_that_shares_the_only_room_with_a_sleeper_keeps_still():
    studio = """
    robot: {room: studio}
    rooms: {studio: {resident_1: , bed_1: , table_1: }}
    states: {dirty: [table_1]}
    """
    run = run_home(studio, minutes=20, start_time="03:00")
    assert (run.actions, run.result["fallbacks"]) == ([], [])


def test_work_is_dropped_when_someone_falls_asleep_in_its_way():
    async def falls_asleep(bus):
        await bus.sleep(10)
        asleep = Literal(Fact("asleep", ("resident_1",)))
        await bus.call(ports.UPDATE_BELIEF, BeliefUpdate(Observation(0, literals=(asleep,))))

    run = run_home(BEDROOM, minutes=5, start_time="15:00", meanwhile=falls_asleep)
    assert run.outcomes[0] == ("bring resident_1 water in cup_1", "cancelled")
    assert "(go_through door_1 hall bedroom)" not in run.actions
    assert not run.recoveries


def test_what_was_turned_on_for_someone_is_turned_off_after_they_leave_with_any_persona(tmp_path):
    persona = tmp_path / "wasteful.yaml"
    persona.write_text("weights: {hedonism: 1}")
    home = """
    robot: {room: den}
    rooms:
      den: {resident_1: , stereo_1: }
      hall: {charger_1: }
    passages: [{between: [den, hall]}]
    script:
      - when: (switched_on stereo_1)
        after: 120
        then: (and (not (in_room resident_1 den)) (in_room resident_1 hall))
    """
    run = run_home(home, minutes=8, persona=str(persona))
    assert run.actions == ["(switch_on stereo_1 den)", "(switch_off stereo_1 den)"]


COUPLE = """
robot: {room: den}
rooms:
  den: {ann: , bob: , sofa_1: , cupboard_1: {inside: [chocolate_1, biscuit_1]}}
residents:
  ann: {persona: steward}
  bob: {persona: hedonist}
"""


def test_a_treat_goes_to_the_resident_whose_persona_values_it():
    run = run_home(COUPLE, minutes=3, start_time="15:00")
    served = [action.split()[2] for action in run.actions if action.startswith("(hand_over")]
    assert served[:1] == ["bob"]
    assert served.count("bob") > served.count("ann")


def test_whoever_has_had_less_counts_more_and_the_decision_says_so():
    first, *_, last = run_home(COUPLE, minutes=3, start_time="15:00").decisions
    assert "ann 50%, bob 50%" in first.considerations[0]
    assert last.weights["stewardship"] > first.weights["stewardship"]
    assert last.weights["hedonism"] < first.weights["hedonism"]
    assert "Whoever has had less counts more" in last.considerations[0]


@pytest.mark.slow
def test_a_whole_default_day_is_one_that_a_person_would_want():
    options = "--in-process --model none --encoder none --minutes 1440 --start-time 07:00"
    result = run_json(*options.split())
    steps = [(7 + a["time"] / 3600, a["action"].strip("()").split()) for a in result["actions"]]
    deliveries = [(hour, step) for hour, step in steps if "resident_1" in step]
    counts = Counter(step[0] for _, step in deliveries)
    assert 8 <= len(deliveries) <= 20
    assert all(hour < 23.25 or hour > 30.75 for hour, _ in deliveries)
    assert 2 <= counts["serve_meal"] <= 4
    for hour, step in deliveries:
        assert step[0] != "serve_meal" or any(0 <= hour - meal <= 3 for meal in (7, 12, 18, 31))
    switched = Counter((step[0], step[1]) for _, step in steps if step[0].startswith("switch"))
    assert switched["switch_on", "stereo_1"] == switched["switch_off", "stereo_1"]
    assert not result["alerts"]
