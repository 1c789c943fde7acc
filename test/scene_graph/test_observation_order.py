"""An older observation never overwrites a newer one."""

import asyncio

import pytest
from support.beliefs import Visit, seen, visit
from support.worlds import TWO_WAYS, fact, home, literal

from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.observations import BeliefUpdate
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.tools.bags.writer import BagWriter, topic_metadata
from ros_value_planner.tools.replay.feeds import ObservationFeed
from ros_value_planner.world.facts import SceneObject

ON, OFF = "(switched_on stove_1)", "(not (switched_on stove_1))"
ALL = {"covers": ("switched_on",)}
BATTERY, FAR = fact("(battery)"), 2e9


async def a_while(bus, scenes):
    await asyncio.sleep(10)


@pytest.mark.parametrize(
    ("steps", "is_on"),
    [
        pytest.param((200, seen(100, ON), seen(20, OFF)), True, id="older"),
        pytest.param((200, seen(100, OFF), seen(20, ON)), False, id="older than a denial"),
        pytest.param((200, seen(100, ON), seen(100, OFF)), False, id="as old"),
        pytest.param((200, seen(100, ON), seen(20, **ALL)), True, id="older cover"),
        pytest.param((200, seen(100, ON, **ALL), seen(20, **ALL)), True, id="two covers"),
        pytest.param((200, seen(100, **ALL), seen(20, ON)), False, id="older than a cover"),
        pytest.param((200, seen(20, ON), seen(100, **ALL)), False, id="newer cover"),
        pytest.param((200, seen(100, ON), seen(20, unknown=(fact(ON),))), True, id="doubt"),
        pytest.param((200, seen(100, ON), seen(20, assumed=(literal(OFF),))), True, id="assumed"),
        pytest.param((200, seen(100, ON), seen(0, OFF)), False, id="no stamp is now"),
        pytest.param((200, seen(0, ON), seen(190, OFF)), True, id="older than now"),
        pytest.param((200, seen(100, ON), 5, seen(5, OFF)), False, id="the clock starts again"),
        pytest.param((200, seen(FAR, ON), seen(200, OFF)), False, id="after a wrong stamp"),
        pytest.param((200, seen(FAR, ON), seen(0, OFF)), False, id="now after a wrong stamp"),
        pytest.param((200, seen(FAR, **ALL), seen(200, ON)), True, id="after a wrong cover"),
        pytest.param((200, seen(FAR, ON), seen(20, OFF)), True, id="before a wrong stamp came"),
        pytest.param((seen(100, ON), seen(20, OFF)), True, id="both ahead of the clock"),
        pytest.param((200, seen(FAR, ON), a_while, seen(230, OFF)), False, id="a lagging clock"),
    ],
)
def test_which_of_two_is_believed(tmp_path, steps, is_on):
    assert (ON in visit(tmp_path, TWO_WAYS, *steps).facts) == is_on


def test_the_rest_of_an_older_observation_is_taken_and_the_caller_is_told(tmp_path):
    newer = seen(100, "(closed door_1)", quantities={BATTERY: 0.5})
    levels = {BATTERY: 0.9, fact("(travel_time hall lounge)"): 99}
    older = seen(20, ON, covers=("closed",), quantities=levels, source="camera")
    user = visit(tmp_path, TWO_WAYS, 200, newer, older)
    assert {text for text in user.facts if "closed" in text} == {"(closed door_1)"}
    assert (ON in user.facts, user.scene.stamp) == (True, 100)
    assert [user.scene.quantities[term] for term in levels] == [0.5, 99]
    assert [origin.stamp for origin in user.scene.origins if "(battery)" in origin.facts] == [100]
    assert [receipt.accepted for receipt in user.receipts] == [True, True]
    assert user.receipts[1].detail == (
        "left out (not (closed door_1)) and 1 more from camera, as a newer observation differs: "
        "its stamp is 20.0, and the clock is at 200.0"
    )


def test_an_older_observation_does_not_change_a_kind_back(tmp_path):
    cat, cushion = (SceneObject("it", "item", kind) for kind in ("cat", "cushion"))
    user = visit(tmp_path, TWO_WAYS, 200, seen(100, objects=(cat,)), seen(20, objects=(cushion,)))
    assert user.about("it") == {"(living it)"}


def test_a_sensor_whose_clock_is_behind_is_reported_once(tmp_path):
    async def keep_publishing(bus, scenes):
        for stamp in range(20, 30):
            bus.publish(ports.OBSERVATIONS, seen(stamp, ON, source="plug"))
            await asyncio.sleep(1)

    (fallback,) = visit(tmp_path, TWO_WAYS, 200, seen(100, OFF), keep_publishing).fallbacks
    assert fallback.startswith(f"left out {ON} from plug")


@pytest.mark.parametrize(("clock", "is_on"), [(300, False), (20, True)])
def test_the_order_outlives_a_restart_unless_the_clock_starts_again(tmp_path, clock, is_on):
    visit(tmp_path, TWO_WAYS, 200, seen(100, OFF))
    assert (ON in visit(tmp_path, TWO_WAYS, clock, seen(20, ON)).facts) == is_on


@pytest.mark.parametrize("stamp", [0, 100, 200.5, 230, FAR])
def test_a_correction_with_the_scenes_stamp_is_taken_and_is_not_final(tmp_path, stamp):
    async def correct(bus, scenes):
        await bus.call(ports.UPDATE_BELIEF, BeliefUpdate(seen(scenes.message.stamp, OFF)))
        assert fact(ON) not in scenes.message.facts

    later = seen(50, "(dirty table_1)")
    user = visit(tmp_path, TWO_WAYS, 200, seen(stamp, ON), later, correct, a_while, seen(210, ON))
    assert ON in user.facts


def test_a_wrong_stamp_does_not_stay_on_the_scene(tmp_path):
    assert visit(tmp_path, TWO_WAYS, 200, seen(FAR, ON), seen(200.5, OFF)).scene.stamp == 200.5


@pytest.mark.parametrize("by_topic", [False, True])
def test_a_bag_is_played_to_the_belief_that_it_was_recorded_with(tmp_path, by_topic):
    """The bag has a late observation, and a clock that restarts."""
    writer = BagWriter(tmp_path / "bag", 1e9, 1e9)

    async def record(bus, scenes):
        for topic in ports.OBSERVATIONS, ports.BELIEF_UPDATES, ports.SCENE:
            listed = topic_metadata(f"/{topic.name}", topic)
            bus.tap(topic, lambda data, listed=listed: writer.write(listed, 1, data))

    first = (
        100,
        seen(100, ON, "(dirty table_1)", "(spilled floor_1)"),
        seen(20, "(not (dirty table_1))"),
    )

    async def publish_off(bus, scenes):
        bus.publish(ports.OBSERVATIONS, seen(5, OFF))

    second = 5, publish_off if by_topic else seen(5, OFF), seen(6, covers=("spilled",))
    live = visit(tmp_path, TWO_WAYS, record, *first, *second)
    writer.close()
    world = home(TWO_WAYS)
    assert live.facts - set(map(str, world.state.facts)) == {"(dirty table_1)"}

    async def play(bus, scenes):
        feed = ObservationFeed(PlannerTopics(Bag(tmp_path / "bag")), world.state.domain)
        clock = 0
        async for time, _ in feed.play(bus, scenes):
            bus.set_clock(clock := max(clock, time))

    run_in_process({"scene_graph": SceneGraph(world, None), "user": (played := Visit((play,)))})
    assert played.facts == live.facts
