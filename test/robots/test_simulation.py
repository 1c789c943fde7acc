"""Tests of the symbolic simulation of a home."""

import pytest
from support.loop import QUIET
from support.worlds import KNOWLEDGE, THIRSTY, VALUES, fact, home, literal

from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.transitions import changes_of

LAUNDRY = """
robot: {room: bathroom}
rooms: {bathroom: {charger_1: , washing_machine_1: {inside: [sock_1]}}}
states: {closed: [washing_machine_1], dirty: [sock_1]}
"""


def wait(simulation, seconds):
    """Advance the simulation in ticks of 5 s, and return what happened, with the times."""
    times = [simulation.time + tick for tick in range(0, seconds + 1, 5)]
    return [(time, news) for time in times for news in simulation.advance(time)]


def test_events_follow_the_seed(five_rooms):
    def two_hours(seed):
        return wait(Simulation(Home(five_rooms), load_dynamics(KNOWLEDGE), VALUES, seed), 7200)

    assert two_hours(1) == two_hours(1) != two_hours(2)
    news = " ".join(text for _, text in two_hours(1))
    assert all(word in news for word in ("spilled", "running", "moves"))


def test_an_event_with_too_many_bindings_still_meets_its_condition(five_rooms, monkeypatch):
    monkeypatch.setattr("ros_value_planner.robots.simulator.simulation._MAX_LISTED_BINDINGS", 2)
    simulation = Simulation(Home(five_rooms), load_dynamics(KNOWLEDGE), VALUES, 1)
    moves = []
    for time in range(0, 4 * 3600, 5):
        before = simulation.state.facts
        for news in simulation.advance(time):
            if news.startswith("someone moves"):
                item, source, target = news.split()[2::2]
                assert fact(f"(on_surface {item} {source})") in before
                assert fact(f"(surface {target})") in before
                assert fact(f"(hob {target})") not in before
                moves.append((item, target))
    items, targets = map(set, zip(*moves, strict=True))
    assert min(len(items), len(targets)) > 2  # More bindings were used than were listed.


def test_needs_grow_and_work_drains_the_battery_faster():
    simulation = Simulation(home(THIRSTY), QUIET, VALUES, 0)
    wait(simulation, 3600)
    simulation.skills_running = 1
    wait(simulation, 3600)
    levels = {term.name: level for term, level in simulation.state.quantities.items()}
    assert levels == pytest.approx({"battery": 0.45, "hunger": 0.6, "thirst": 1, "boredom": 0.7})


def test_with_a_flat_battery_only_charging_works():
    simulation = Simulation(
        home(LAUNDRY.replace("bathroom}", "bathroom, battery: 0}")), QUIET, VALUES, 0
    )
    assert (
        simulation.why_cannot_start(fact("(open washing_machine_1 bathroom)"))
        == "the battery is flat"
    )
    assert simulation.why_cannot_start(fact("(charge charger_1 bathroom)")) is None


def test_an_appliance_runs_for_a_while_by_itself():
    simulation = Simulation(home(LAUNDRY), QUIET, VALUES, 0)
    simulation.apply(changes_of(fact("(start washing_machine_1 bathroom)"), simulation.state))
    wait(simulation, 590)
    assert "running" in simulation.why_cannot_start(fact("(open washing_machine_1 bathroom)"))
    assert fact("(dirty sock_1)") in simulation.state.facts
    wait(simulation, 10)
    assert simulation.why_cannot_start(fact("(open washing_machine_1 bathroom)")) is None
    assert fact("(dirty sock_1)") not in simulation.state.facts


def test_a_scripted_happening_happens_once():
    script = "script: [{after: 20, then: (dirty counter_1), says: crumbs}]"
    assert wait(Simulation(home(THIRSTY + script), QUIET, VALUES, 0), 100) == [(20, "crumbs")]


def test_a_process_follows_a_quantity_while_no_fact_changes():
    simulation = Simulation(home(THIRSTY), load_dynamics(KNOWLEDGE), VALUES, 0)
    simulation.state = simulation.state.with_literals([literal("(charged)")])
    simulation.set_battery(0.901)
    wait(simulation, 10)
    assert fact("(charged)") in simulation.state.facts
    wait(simulation, 100)
    assert fact("(charged)") not in simulation.state.facts
