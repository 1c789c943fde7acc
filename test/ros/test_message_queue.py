"""Tests that a topic's queue stays bounded when messages flood in."""

import asyncio

import pytest

from ros_value_planner.ros.subscriptions import MAX_WAITING, MessageQueue


@pytest.mark.parametrize(("sent", "reported"), [(MAX_WAITING, 0), (3 * MAX_WAITING, 1)])
def test_a_flood_drops_the_oldest_messages_and_is_reported_once(sent, reported):
    async def flood_and_go_on():
        queue = MessageQueue("observations", handled.append, reports.append)
        for number in range(sent):
            queue.add(number)
        await asyncio.sleep(0)
        assert 0 < len(handled) < 100, "other work must get its turn"
        await asyncio.to_thread(queue.add, sent)
        for _ in range(MAX_WAITING):
            await asyncio.sleep(0)

    handled = []
    reports = []
    asyncio.run(flood_and_go_on())
    assert handled == list(range(sent - MAX_WAITING, sent + 1))
    assert len([text for text in reports if "'observations'" in text]) == reported
