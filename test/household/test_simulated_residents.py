"""Tests of the days that the simulator's residents live."""

import datetime

import pytest
from support.loop import QUIET
from support.worlds import VALUES, fact, home

from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.day.times import Moment

HOME = """
robot: {room: den}
rooms:
  den: {sam: , sofa_1: , lamp_1: , bookshelf_1: {on_top: [book_1]}}
  bedroom: {bed_1: }
passages: [{between: [den, bedroom]}]
needs: {sam: {thirst: 0}}
residents:
  sam:
    schedule: [{is: away, between: ["09:00", "17:00"], days: [mon]}]
    habits:
      - {does: reads, between: ["20:00", "21:00"], room: den, uses: [book], at: sofa,
         turns_on: [lamp], dirties: [sofa]}
"""
MONDAY = datetime.date(2027, 2, 1)


def live(hours):
    """Return the state at each whole hour after 08:00 on a Monday."""
    world = home(HOME)
    simulation = Simulation(world, QUIET, VALUES, seed=0)
    simulation.add_resident_days(world.residents)
    simulation.set_clock(Moment(MONDAY, 8 * 3600.0), 0.0)
    states = {}
    for time in range(0, hours * 3600 + 1, 60):
        simulation.advance(time)
        states[8 + time / 3600] = simulation.state
    return states


def test_a_resident_goes_out_uses_and_leaves_things_and_sleeps():
    states = live(28)

    def true_at(hour, *facts):
        return [fact(each) in states[hour].facts for each in facts]

    assert true_at(12, "away sam", "in_room sam den") == [True, False]
    assert true_at(18, "away sam", "in_room sam den") == [False, True]
    reading = "on_surface book_1 sofa_1", "switched_on lamp_1", "dirty sofa_1"
    assert true_at(19, *reading) == [False, False, False]
    assert true_at(20.5, *reading) == [True, True, False]
    assert true_at(22, *reading) == [True, False, True]
    assert true_at(27, "asleep sam", "in_room sam bedroom") == [True, True]
    assert true_at(36, "asleep sam", "away sam") == [False, False]  # It is Tuesday.


def test_needs_grow_more_slowly_while_a_resident_is_away():
    states = live(3)
    thirst = {hour: states[hour].value(fact("thirst sam")) for hour in (8, 8.5, 10, 10.5)}
    assert thirst[10.5] - thirst[10] == pytest.approx(0.4 * (thirst[8.5] - thirst[8]))
    assert thirst[10.5] > thirst[10]
