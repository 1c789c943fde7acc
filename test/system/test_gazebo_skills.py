"""Tests of the robot's skills and perception in a real Gazebo."""

import asyncio
import math
import os
import re
import time

import pytest
from PIL import Image
from support.commands import COMMAND, NO_MODELS, node_processes, started
from support.gazebo import operate
from support.worlds import KNOWLEDGE, write

from ros_value_planner.files import config_folder
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.robots.gazebo.sdf import ROBOT
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.loading import load_home
from ros_value_planner.world.transitions import Changes

FLAT = """\
robot: {room: hall, battery: 0.5}
rooms:
  hall:
    floor_1: {on_top: [sock_1]}
    table_1: {on_top: [cup_1, book_1, laptop_1, watering_can_1]}
    toy_box_1: {inside: [iron_1]}
    charger_1:
    plant_1:
    curtain_1:
  kitchen:
    floor_2:
    counter_1: {on_top: [apple_1, kettle_1, mug_1]}
    fridge_1: {inside: [egg_1]}
    drawer_1:
    dishwasher_1:
    stove_1:
    tap_1:
    resident_1:
  study: {desk_1: }
passages:
  - {between: [hall, kitchen], door: door_1}
  - {between: [hall, study]}
states:
  closed: [door_1, fridge_1, drawer_1, dishwasher_1, toy_box_1, curtain_1]
  switched_on: [laptop_1, iron_1]
  dirty: [cup_1, table_1]
  spilled: [floor_2]
  dry: [plant_1]
  filled_with_liquid: [watering_can_1, kettle_1]
"""

TOUR = """\
open curtain_1 hall; wipe table_1 hall; switch_off_on laptop_1 table_1 hall; open toy_box_1 hall
switch_off_in iron_1 toy_box_1 hall; pick sock_1 floor_1 hall; put_in sock_1 toy_box_1 hall
close toy_box_1 hall; pick watering_can_1 table_1 hall; water plant_1 watering_can_1 hall
move hall study; place watering_can_1 desk_1 study; move study hall; charge charger_1 hall
pick cup_1 table_1 hall; open_door door_1 hall kitchen; go_through door_1 hall kitchen
close_door door_1 kitchen hall; switch_on tap_1 kitchen; wash cup_1 tap_1 kitchen
fill cup_1 tap_1 kitchen; switch_off tap_1 kitchen; serve_water cup_1 resident_1 kitchen
mop_up floor_2 kitchen; open fridge_1 kitchen; take_out egg_1 fridge_1 kitchen
place egg_1 stove_1 kitchen; switch_on stove_1 kitchen; cook egg_1 stove_1 kitchen
pick egg_1 stove_1 kitchen; serve_meal egg_1 resident_1 kitchen; pick apple_1 counter_1 kitchen
open drawer_1 kitchen; put_in apple_1 drawer_1 kitchen; close drawer_1 kitchen
open drawer_1 kitchen; take_out apple_1 drawer_1 kitchen; put_in apple_1 fridge_1 kitchen
close fridge_1 kitchen; chill apple_1 fridge_1; start dishwasher_1 kitchen; wait_for dishwasher_1
open_door door_1 kitchen hall; go_through door_1 kitchen hall; pick book_1 table_1 hall
go_through door_1 hall kitchen; hand_over book_1 resident_1 kitchen
boil kettle_1 counter_1 kitchen; wait_to_boil kettle_1; pick mug_1 counter_1 kitchen
brew mug_1 kettle_1 counter_1 kitchen"""


@pytest.mark.long
def test_every_action_of_the_domain_has_its_effects_in_gazebo(tmp_path):
    steps = re.split("; |\n", TOUR)
    assert {step.split()[0] for step in steps} == set(KNOWLEDGE.domain.actions)
    for name, slow, quick in (
        ("gazebo.yaml", r"seconds: \d+", "seconds: 1"),
        ("domain.pddl", r"\(total-cost\) (180|600)", "(total-cost) 8"),
    ):
        write(tmp_path, name, re.sub(slow, quick, (config_folder() / name).read_text()))
    operate(tmp_path, FLAT, lambda operator: operator.must_do(*steps), config=tmp_path)


def test_it_reports_only_what_it_can_see(tmp_path):
    scenario = """
    disturbances:
      - {at: 0, move: apple_1, to: drawer_1}
      - {at: 0, move: book_1, to: counter_1}
    """

    async def script(operator):
        await operator.must_do("open curtain_1 hall")
        assert operator.last_observed("on_surface book_1 table_1") is False
        assert operator.last_observed("on_surface book_1 counter_1") is None
        assert operator.last_observed("on_surface apple_1 counter_1") is None
        await operator.must_do("open_door door_1 hall kitchen", "go_through door_1 hall kitchen")
        assert operator.last_observed("on_surface book_1 counter_1") is True
        assert operator.last_observed("on_surface apple_1 counter_1") is False
        assert operator.last_observed("in_receptacle apple_1 drawer_1") is None
        await operator.must_do("open drawer_1 kitchen")
        assert operator.last_observed("in_receptacle apple_1 drawer_1") is True

    operate(tmp_path, FLAT, script, scenario)


def test_it_stops_for_a_crate_and_for_a_door_that_is_shut(tmp_path):
    scenario = """
    disturbances:
      - {at: 0, block: [study, hall], seconds: 15}
      - {at: 0, shut: any}
    """

    async def script(operator):
        await operator.must_do("open curtain_1 hall")
        blocked = await operator.do("move hall study")
        assert blocked.detail == "the way to study is blocked"
        assert blocked.part == "base"
        await operator.must_do("move hall study", "move study hall")
        shut = await operator.do("go_through door_1 hall kitchen")
        assert shut.success is False
        assert operator.last_observed("closed door_1") is True

    operate(tmp_path, FLAT.replace("[door_1, ", "["), script, scenario)


def test_a_step_that_is_cancelled_stops_it_and_a_door_left_ajar_is_still_passed(tmp_path):
    async def script(operator):
        joints = operator.robot.home.gazebo.joints
        opening = asyncio.create_task(operator.do("open_door door_1 hall kitchen"))
        while joints["door_1/closed"] < 0.3 and not opening.done():
            await asyncio.sleep(0.05)
        opening.cancel()
        await asyncio.sleep(2)
        assert joints["door_1/closed"] == pytest.approx(0.35, abs=0.15)
        await operator.must_do("go_through door_1 hall kitchen")

    operate(tmp_path, FLAT, script)


def test_the_wheels_stop_when_commands_cease_and_nothing_is_grasped_from_afar(tmp_path):
    async def script(operator):
        gazebo, hardware = operator.robot.home.gazebo, operator.robot.home.hardware
        start = gazebo.position(ROBOT)
        for _ in range(10):
            hardware.drive(0.4, 0)
            gazebo.step()
        places = []
        for _ in range(40):
            gazebo.step()
            places.append(gazebo.position(ROBOT))
        assert math.dist(start, places[0]) > 0.1
        assert math.dist(places[10], places[-1]) < 0.005
        assert hardware.grasp("cup_1", 0.09) is False
        assert hardware.held is None

    operate(tmp_path, FLAT, script)


def test_the_camera_films_the_robot_at_work(tmp_path):
    film = tmp_path / "run.gif"
    operate(tmp_path, FLAT, lambda operator: operator.must_do("pick cup_1 table_1 hall"), film=film)
    with Image.open(film) as animation:
        assert animation.n_frames >= 3
        animation.seek(animation.n_frames - 1)
        colours = [colour for _, colour in animation.convert("RGB").getcolors()]
    assert any(blue > 2 * red + 60 and blue > green + 60 for red, green, blue in colours)


def test_the_judge_rejects_a_door_ajar_and_an_effect_without_a_motion(tmp_path):
    async def script(operator):
        operator.robot.home.gazebo.servo("fridge_1/closed", 0.1, 1)
        operator.robot.home.simulation.apply(Changes({Fact("dirty", ("table_1",)): False}, {}))
        await asyncio.sleep(1)
        operator.report_outcome("open fridge_1 kitchen", Outcome.SUCCEEDED)
        operator.report_outcome("wipe table_1 hall", Outcome.SUCCEEDED)

    with pytest.raises(AssertionError, match=r"open fridge_1.*wipe table_1"):
        operate(tmp_path, FLAT, script)


def test_when_gazebo_dies_the_run_says_so_and_leaves_nothing(tmp_path):
    command = [COMMAND, "run", "--robot", "gazebo", "--home", write(tmp_path, "home.yaml", FLAT)]
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with started(
        [*command, *NO_MODELS], tmp_path, env=os.environ | {"TMPDIR": str(scratch)}
    ) as run:
        deadline = time.monotonic() + 120
        while "chose" not in (tmp_path / "out").read_text():
            assert time.monotonic() < deadline
            assert run.poll() is None
            time.sleep(0.1)
        (server,) = node_processes(run)["gazebo_robot"].children()
        server.kill()
        assert run.wait(30) == 1
    errors = (tmp_path / "err").read_text()
    assert "Gazebo was ended by signal 9" in errors
    assert "Traceback" not in errors
    assert [path.name for path in scratch.iterdir() if not path.name.endswith(".lock")] == []


def full_places(capabilities):
    return [(limit.action, *limit.objects) for limit in capabilities.limits if limit.objects]


def test_the_planner_is_told_of_a_place_that_is_full(tmp_path):
    cups = ", ".join(f"cup_{index}" for index in range(12))
    home = f"robot: {{room: hall}}\nrooms: {{hall: {{table_1: {{on_top: [{cups}]}}, chair_1: }}}}"
    scenario = f"disturbances: [{', '.join(f'{{at: 1, move: cup_{i}}}' for i in range(8))}]"

    async def script(operator):
        published = []
        operator.bus.subscribe(ports.CAPABILITIES, published.append)
        await operator.must_do("pick cup_11 table_1 hall", "place cup_11 table_1 hall")
        assert full_places(published[0]) == []
        assert full_places(published[-1]) == [("place", "chair_1")]

    operate(tmp_path, home, script, scenario)


def test_it_acts_on_a_guessed_affordance_unless_the_body_lacks_the_part(tmp_path):
    home = "robot: {room: hall}\nrooms: {hall: {table_1: {on_top: [cup_1]}, ottoman: }}"

    async def script(operator):
        await operator.must_do("pick cup_1 table_1 hall")
        assert (await operator.do("place cup_1 ottoman hall")).refused
        guesses = [Literal(Fact(trait, ("ottoman",))) for trait in ("surface", "openable")]
        believed = load_home(str(tmp_path / "home.yaml"), KNOWLEDGE).state.with_literals(guesses)
        operator.bus.publish(ports.SCENE, Scene.of(believed))
        await operator.bus.sleep(0.1)
        await operator.must_do("place cup_1 ottoman hall")
        assert (await operator.do("close ottoman hall")).refused

    operate(tmp_path, home, script)
