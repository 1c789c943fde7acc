import asyncio

import pytest

from ros_value_planner.ros.backlog import MAX_WAITING, Backlog


@pytest.mark.parametrize(("sent", "reported"), [(MAX_WAITING, 0), (3 * MAX_WAITING, 1)])
def test_a_flood_costs_the_oldest_messages_and_is_reported_once(sent, reported):
    async def flood_and_go_on():
        backlog = Backlog("observations", handled.append, reports.append)
        for number in range(sent):
            backlog.add(number)
        await asyncio.sleep(0)
        assert 0 < len(handled) < 100, "other work must get its turn"
        await asyncio.to_thread(backlog.add, sent)
        for _ in range(MAX_WAITING):
            await asyncio.sleep(0)

    handled, reports = [], []
    asyncio.run(flood_and_go_on())
    assert handled == list(range(sent - MAX_WAITING, sent + 1))
    assert len([text for text in reports if "'observations'" in text]) == reported
