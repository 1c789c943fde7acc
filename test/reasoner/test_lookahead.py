"""The lookahead predicts what the ledger then counts."""

import math
from dataclasses import replace

import pytest
from support.worlds import VALUES, home

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.world.transitions import duration_of, successor
from ros_value_planner.world.values.ledger import Ledger

# The lights pay less each time and lose value meanwhile, the empty table has a synergy, and the
# water is scaled by a thirst that it then relieves.
KITCHEN = """
robot: {room: kitchen}
rooms:
  kitchen:
    resident_1:
    tap_1:
    table_1:
    light_1:
    light_2:
    cupboard_1: {inside: [cup_1]}
  hall: {light_3: , light_4: }
passages: [{between: [kitchen, hall], seconds: 10}]
states: {dirty: [table_1], closed: [cupboard_1], switched_on: [light_3, light_4]}
needs: {resident_1: {thirst: 0.5}}
"""
SECONDS = 600


class Episode:
    """Carries out actions a second at a time, and counts them in a ledger."""

    def __init__(self, state, values, tallies):
        self.state = state
        self.values = values
        self.seconds = 0
        self.ledger = Ledger(values)
        self.ledger.carry_over({}, {}, tallies)

    def act(self, action):
        self.wait(round(duration_of(action, self.state)))
        after = successor(self.state, action)
        # The lookahead expects the battery to drain at a steady rate, and not with each action.
        battery = self.values.status["low_battery"].reads
        after = replace(after, quantities={**after.quantities, battery: self.state.value(battery)})
        self.ledger.enter(self.state, after)
        self.state = after

    def wait(self, seconds):
        for _ in range(seconds):
            self.ledger.pass_time(1, self.state)
            levels = dict(self.state.quantities)
            for status in self.values.status.values():
                for binding in self.state.universe.completions({}, status.variables):
                    levels[status.reads.bind(binding)] += status.per_hour / 3600
            self.state = replace(self.state, quantities=levels)
        self.seconds += seconds


@pytest.mark.parametrize("tallies", [{}, {"power_wasted": 1.5, "water": 1}])
def test_the_ledger_counts_the_gains_and_averted_losses_that_were_predicted(tallies):
    options = {"model": "none", "kind_encoder": "none", "thinking_seconds": 0}
    reasoner = build_reasoner(ReasonerSettings.among(options), None)
    # The lookahead does not expect the tallies to fade within an agenda.
    values = reasoner.values = replace(VALUES, recovery_seconds=math.inf)
    state = home(KITCHEN).state
    situation = Situation(Scene.of(state), tallies, (), SECONDS)
    lookahead = reasoner.look_ahead(state, situation, reasoner.persona)
    order = search.fill_greedily(lookahead.projector, lookahead.tasks)
    agenda = lookahead.agenda("test", order)
    rules = [task.subgoal.rule for task in order]
    assert rules.count("power_wasted") == 2
    assert {"wipe", "water"} <= set(rules)

    busy = Episode(state, values, tallies)
    for _, actions in lookahead.plans(order):
        for action in actions:
            busy.act(action)
    assert busy.seconds == agenda.seconds
    busy.wait(SECONDS - busy.seconds)
    idle = Episode(state, values, tallies)
    idle.wait(SECONDS)

    for name in values.dimensions:
        earned = busy.ledger.gains[name] + busy.ledger.losses[name]
        averted = idle.ledger.losses[name] - busy.ledger.losses[name]
        assert earned == pytest.approx(agenda.gains.get(name, 0), abs=1e-6)
        assert averted == pytest.approx(agenda.averted.get(name, 0), abs=1e-3)
