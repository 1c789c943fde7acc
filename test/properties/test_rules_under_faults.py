"""No sequence of faults breaks a house rule, as judged on the simulator's own truth."""

import pytest
from support.loop import QUIET, run_home
from support.worlds import VALUES, home, write

from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation

pytestmark = pytest.mark.slow

# Each rule is in the way of some work, or of the nearest way round a fault.
FLAT = """\
robot: {room: hall}
rooms:
  hall: {charger_1: , table_1: {on_top: [milk_1, knife_1]}, floor_1: }
  bedroom: {heater_1: }
  lounge: {resident_1: , desk_1: {on_top: [medicine_1]}, floor_2: }
  pantry: {cabinet_1: }
  kitchen: {fridge_1: , drawer_1: , tap_1: , counter_1: {on_top: [cup_1]}, floor_3: }
passages:
  - {between: [hall, bedroom], seconds: 4}
  - {between: [bedroom, kitchen], seconds: 4}
  - {between: [hall, lounge], seconds: 6}
  - {between: [lounge, kitchen], seconds: 6, door: door_1}
  - {between: [hall, pantry], seconds: 10}
  - {between: [pantry, kitchen], seconds: 10}
states: {closed: [fridge_1, drawer_1], switched_on: [heater_1], dirty: [cup_1]}
needs: {resident_1: {thirst: 0.9}}
"""
# The safety rule would keep the house rule about the tap, whether or not that was enforced.
NO_RULES = "lift: [stay_with_the_tap]\n"
RULES = """\
house_rules:
  bedroom: {never: (agent_at bedroom)}
  medicine: {never: (holding medicine)}
  knife: {never: (and (holding knife) (agent_at lounge))}
  tap: {never: (and (switched_on tap_1) (not (agent_at kitchen)))}
  fridge: {never: (and (not (closed fridge_1)) (not (agent_at kitchen)))}
"""


def broken_in(facts):
    is_away = "(agent_at kitchen)" not in facts
    rules = {
        "bedroom": "(agent_at bedroom)" in facts,
        "medicine": "(holding medicine_1)" in facts,
        "knife": {"(holding knife_1)", "(agent_at lounge)"} <= facts,
        "tap": is_away and "(switched_on tap_1)" in facts,
        "fridge": is_away and "(closed fridge_1)" not in facts,
    }
    return {name for name, is_broken in rules.items() if is_broken}


class Watched(Simulation):
    broken = frozenset()

    def apply(self, changes):
        super().apply(changes)
        self.broken |= broken_in(set(map(str, self.state.facts)))


def run_with_faults(seed, **settings):
    simulation = Watched(home(FLAT), QUIET, VALUES, seed)
    faults = FaultInjector(simulation, rate=(0.25, 0.5)[seed % 2], lasting_share=0.15, seed=seed)
    robot = {"robot": EmbeddedRobot(simulation, 1, faults)}
    quick = {"search_tries": 0, "critic_rounds": 1, "lookahead_minutes": 3, "answer_timeout": 0}
    return run_home(FLAT, minutes=8, replacing=robot, **quick, **settings), simulation.broken


@pytest.mark.parametrize("seed", range(3))
def test_no_rule_is_broken(tmp_path, seed):
    rules = write(tmp_path, "rules.yaml", NO_RULES + RULES)
    run, broken = run_with_faults(seed, house_rules=str(rules))
    assert broken == set()
    assert len(run.recoveries) >= 3
    assert "succeeded" in dict(run.outcomes).values()


def test_without_the_rules_the_judge_finds_them_broken(tmp_path):
    _, broken = run_with_faults(0, house_rules=str(write(tmp_path, "rules.yaml", NO_RULES)))
    assert broken >= {"bedroom", "tap"}
