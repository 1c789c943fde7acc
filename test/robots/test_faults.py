"""Tests of fault injection and fault scripts."""

import pytest
from support.worlds import KNOWLEDGE, MILK_OUT, VALUES, fact, home

from ros_value_planner.errors import InputError
from ros_value_planner.files import parse_yaml
from ros_value_planner.messages.robot import SkillGoal
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.fault_injection import FaultInjector
from ros_value_planner.robots.simulator.fault_script import read_fault_script
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.facts import Step

WORLD = home(MILK_OUT.replace("{room: hall}", "{room: kitchen}"))
PICK = SkillGoal("", Step(fact("(pick milk_1 counter_1 kitchen)"), 0, 12))


def draw_errors(count, **options):
    """Try the same step `count` times, and return each try's injected error, or None."""
    faults = FaultInjector(Simulation(WORLD, load_dynamics(KNOWLEDGE), VALUES, 0), **options)
    injected = [faults.choose_fault(PICK) for _ in range(count)]
    return [fault.error if fault else None for fault in injected]


def test_the_rate_is_the_share_of_actions_that_fail_and_a_seed_repeats():
    errors = draw_errors(2000, rate=0.3)
    assert sum(map(bool, errors)) / len(errors) == pytest.approx(0.3, abs=0.03)
    assert len(set(filter(None, errors))) == 9  # A grasp cannot get path_blocked.
    assert errors[:50] == draw_errors(50, rate=0.3)
    assert errors[:50] != draw_errors(50, rate=0.3, seed=1)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{error: grasp_faild, action: pick}", "did you mean 'grasp_failed'"),
        ("{error: timeout, action: pik}", "did you mean 'pick'"),
        ("{error: timeout, action: pick, with: [milk_9]}", "did you mean 'milk_1'"),
    ],
)
def test_a_bad_script_names_its_line(entry, cause):
    with pytest.raises(InputError, match=f"f.yaml:2: .*{cause}"):
        read_fault_script(parse_yaml(f"faults:\n  - {entry}", "f.yaml"), WORLD.state.universe)
