"""Tests of the parts that need no Gazebo: the house, its SDF, paths and scenarios."""

import itertools
import os
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import shapely
import yaml
from support.commands import value_planner
from support.worlds import KNOWLEDGE, MILK_OUT, THIRSTY, home, write

from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.files import parse_yaml
from ros_value_planner.robots.gazebo import description, installation, sdf
from ros_value_planner.robots.gazebo.catalogue import load_catalogue
from ros_value_planner.robots.gazebo.house import build_house
from ros_value_planner.robots.gazebo.navigation import FreeSpace, Reach
from ros_value_planner.robots.gazebo.scenario import read_scenario

CATALOGUE = load_catalogue(KNOWLEDGE)
ROOM = shapely.box(0, 0, 6, 6)


def house_of(state):
    return build_house(state, KNOWLEDGE.vocabulary, CATALOGUE, Place("home.yaml"))


@pytest.fixture(scope="module")
def house(five_rooms):
    return house_of(five_rooms)


def test_the_world_has_every_object_and_downloads_nothing(five_rooms, house):
    urdf = description.load_description().path
    world = ElementTree.fromstring(sdf.world_text(house, urdf, with_camera=True))
    assert five_rooms.universe.objects.keys() <= {m.attrib["name"] for m in world.iter("model")}
    assert [uri.text for uri in world.iter("uri")] == [str(urdf)]
    assert world.find(".//model[@name='door_1']/joint[@type='revolute']") is not None


def test_each_thing_starts_where_the_home_file_says(five_rooms, house):
    for name, arguments in five_rooms.facts:
        if name in ("on_surface", "in_receptacle"):
            item, holder = arguments
            point = house.start_positions[item]
            assert house.room_at(*point[:2]) == house.room_of[holder]
            if holder not in house.floors:
                surface = house.bodies[holder].surface_under(point, house.start_joints)
                assert surface.relation == name


def test_a_home_that_no_single_storey_can_have_is_refused():
    rooms = [f"room_{index}" for index in range(5)]
    passages = ", ".join(f"{{between: [{a}, {b}]}}" for a, b in itertools.combinations(rooms, 2))
    text = f"robot: {{room: room_0}}\nrooms: {{{': , '.join(rooms)}: }}\npassages: [{passages}]"
    with pytest.raises(UnsupportedError, match=r"home\.yaml: cannot be built in Gazebo: no floor"):
        house_of(home(text).state)


def test_the_dimensions_match_the_urdf():
    robot = description.load_description()
    joints = {joint.name: joint for joint in robot.joints}
    limits = {
        j.attrib["name"]: j.find("limit") for j in ElementTree.fromstring(robot.text).iter("joint")
    }
    reach = sum(float(limits[name].attrib["upper"]) for name in description.TELESCOPE)
    assert joints["left_wheel"].origin == (
        0,
        description.WHEEL_SEPARATION / 2,
        description.WHEEL_RADIUS,
    )
    assert description.MIN_REACH + reach == pytest.approx(description.MAX_REACH, abs=0.02)
    hook_height = joints["turret"].origin[2] + joints["lift"].origin[2]
    assert hook_height == pytest.approx(description.MIN_HAND_HEIGHT + description.HOOK_ABOVE)


@pytest.mark.parametrize("seed", range(20))
def test_a_route_keeps_the_base_clear_of_everything(seed):
    rng = random.Random(seed)
    corners = [(rng.uniform(1, 4), rng.uniform(1, 4)) for _ in range(5)]
    boxes = [shapely.box(x, y, x + rng.random(), y + rng.random()) for x, y in corners]
    route = FreeSpace(ROOM, boxes, (0.2, 0.2)).plan_path((5.8, 5.8))
    assert route[-1] == (5.8, 5.8)
    assert shapely.distance(boxes, shapely.LineString(route)).min() > description.BASE_RADIUS + 0.05


def test_it_does_not_reach_through_a_wall():
    wall = shapely.box(3, 0, 3.1, 6)
    space = FreeSpace(ROOM, [wall], (1, 3))
    assert space.base_position_for([Reach((3.3, 3), 0.4, 1.0, [wall])], ROOM) is None
    assert space.base_position_for([Reach((3.3, 3), 0.4, 1.0)], ROOM) == pytest.approx((2.35, 3))


def test_a_scenario_ignores_case_and_line_endings(house):
    typed = "Disturbances:\r\n\r\n- {At: 5, Block: ANY}\r\n- {at: 9, Move: Cup_1, to: Table_1}\r\n"
    clean = "disturbances: [{at: 5, block: any}, {at: 9, move: cup_1, to: table_1}]"
    first, second = (read_scenario(parse_yaml(text, "s"), house) for text in (typed, clean))
    assert first == second
    assert len(first) == 2


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{at: 1, move: cup_9}", "unknown item 'cup_9'; did you mean"),
        ("{at: 1, move: cup_1, to: lamp_1}", "unknown place for things 'lamp_1'"),
        ("{at: 1, shut: fridge_1}", "unknown door 'fridge_1'"),
        ("{at: 1, block: [kitchen, bedroom]}", "no passage joins kitchen and bedroom"),
        ("{at: 1, block: hall}", "expected two rooms"),
        ("{at: 1, shut: door_1, knock: any}", "give one of move, shut, block, knock"),
        ("{at: 1, shut: door_1, seconds: 5}", "'seconds' goes with 'block'"),
        ("{knock: any}", "the key 'at' is missing"),
    ],
)
def test_a_bad_scenario_names_the_line_and_the_cause(house, entry, cause):
    with pytest.raises(InputError, match=f"s.yaml:2: .*{cause}"):
        read_scenario(parse_yaml(f"disturbances:\n- {entry}", "s.yaml"), house)


@pytest.mark.slow
def test_a_missing_gazebo_says_how_to_get_it(tmp_path):
    environment = os.environ | {"VALUE_PLANNER_GAZEBO": str(tmp_path)}
    finished = value_planner("run", "--robot", "gazebo", env=environment)
    assert finished.returncode == 5
    assert "`value-planner install-gazebo` installs it" in " ".join(finished.stderr.split())


@pytest.mark.slow
def test_check_knows_a_scenario_and_checks_its_names_against_a_home(tmp_path):
    scenario = write(tmp_path, "s.yaml", "disturbances: [{at: 1, move: milk_1, to: hall_floor}]")
    finished = value_planner("check", scenario, write(tmp_path, "home.yaml", MILK_OUT))
    assert "s.yaml: ok, a scenario of 1 disturbances" in finished.stdout
    other = write(tmp_path, "other.yaml", THIRSTY)
    assert "s.yaml:1: unknown item 'milk_1'" in value_planner("check", scenario, other).stderr


def test_gazebo_is_not_installed_into_another_environment(tmp_path):
    (tmp_path / "conda-meta").mkdir()
    finished = value_planner("install-gazebo", "--prefix", tmp_path)
    assert finished.returncode == 2
    assert "is not empty" in " ".join(finished.stderr.split())


@pytest.mark.slow
def test_a_window_with_no_screen_is_refused():
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    finished = value_planner("run", "--robot", "gazebo", "--gui", env=environment)
    assert finished.returncode == 5
    assert "there is no screen" in finished.stderr


def test_unknown_furniture_and_people_are_built_with_the_parts_that_the_file_shows():
    state = home(
        "robot: {room: den}\n"
        "rooms: {den: {ottoman: {on_top: [gizmo]}, crate: {inside: [cup_1], on_top: [cup_2]},"
        " hatch: , fan: , alice: , toy_1: }}\n"
        "states: {closed: [hatch], switched_on: [fan]}\n"
        "needs: {alice: {thirst: 0.5}}"
    ).state
    house = house_of(state)
    urdf = description.load_description().path
    world = ElementTree.fromstring(sdf.world_text(house, urdf, with_camera=False))
    assert state.universe.objects.keys() <= {m.attrib["name"] for m in world.iter("model")}
    assert house.bodies["ottoman"].size == (0.5, 0.9)
    assert [part.predicate for part in house.bodies["hatch"].moving_parts] == ["closed"]
    assert [part.predicate for part in house.bodies["fan"].moving_parts] == ["switched_on"]
    assert [surface.relation for surface in house.bodies["alice"].surfaces] == ["served"]


@pytest.mark.slow
def test_an_exported_world_has_no_robot_and_every_pose_can_be_reached_on_its_map(tmp_path):
    out = tmp_path / "world"
    assert value_planner("export-world", out).returncode == 0
    site = yaml.safe_load((out / "site.yaml").read_text())
    assert {"kitchen", "stove_1", "resident_1"} <= site["poses"].keys()
    assert "counter_1" in site["tops"]
    checked = value_planner("check", out / "site.yaml")
    assert "every pose and room can be reached" in " ".join(checked.stdout.split()), checked.stderr
    world = ElementTree.parse(out / "world.sdf").getroot()[0]
    assert {"kitchen", "milk_1"} <= {model.get("name") for model in world.iter("model")}
    assert world.find("include") is None
    assert value_planner("export-world", out).returncode == 2


def test_the_gazebo_that_ros_installs_is_found_and_run_with_the_systems_python(
    tmp_path, monkeypatch
):
    prefix = tmp_path / "opt" / "gz_tools_vendor"
    (prefix / "bin").mkdir(parents=True)
    (prefix / "bin" / "gz").touch()
    monkeypatch.setattr(installation, "OWN_PREFIX", tmp_path / "none")
    monkeypatch.setattr(installation, "_SYSTEM_PYTHON", Path(shutil.which("true")))
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv(installation.VARIABLE, raising=False)
    assert installation.find_gazebo() == prefix
