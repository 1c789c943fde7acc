"""Tests of the diary."""

from support.loop import run_home

from ros_value_planner.messages import ports
from ros_value_planner.tools.diary import Diary

HOME = """
robot: {room: den}
rooms:
  den: {sam: , tap_1: , table_1: , desk_1: , cupboard_1: {inside: [cup_1, cup_2]}}
  bedroom: {bed_1: }
passages: [{between: [den, bedroom]}]
states: {dirty: [table_1, desk_1], spilled: [table_1], closed: [cupboard_1]}
needs: {sam: {thirst: 1}}
residents:
  sam: {schedule: [{is: asleep, between: ["00:05", "07:00"]}]}
"""


def test_the_diary_tells_each_day_in_plain_words():
    diary = Diary()

    async def read(bus):
        for topic in ports.MONITOR_STATUS, ports.SCENE, ports.EVENTS:
            bus.subscribe(topic, diary.add)

    run_home(HOME, minutes=20, meanwhile=read, start_time="23:50", start_date="2027-02-01")
    monday, tuesday = diary.days()
    assert monday["date"] == "Monday 1 February"
    texts = [entry["text"] for entry in monday["entries"]]
    assert texts[:2] == [
        "I mopped up the spill on the table, to be safe.",
        "I brought Sam water in cup 1.",
    ]
    assert "wiped the desk clean" in texts[2]
    assert "wiped the table clean" in texts[2]
    assert "1 thing brought to Sam" in monday["summary"]
    assert tuesday["entries"][0] == {"time": "00:05", "text": "Sam probably went to sleep."}
