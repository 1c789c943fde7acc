"""A home whose heater and lamp are switched by services, and a robot file for it."""

from support.worlds import write

HOME = """\
robot: {room: hall}
rooms:
  hall: {heater_1: , lamp_1: , floor_1: }
"""
SPEAKER = "{topic: speech, type: std_msgs/msg/String, send: {data: =text}}"
ROBOT = f"""\
skills:
  switch_off:
    do:
      - {{use: trigger, service: heater/off, when: "?f == 'heater_1'"}}
      - {{use: trigger, service: lamp/off, when: "?f == 'lamp_1'"}}
tell:
  - {SPEAKER}
facts:
  - {{topic: heater/state, fact: (switched_on heater_1), when: data, stale_after: 3}}
  - {{topic: lamp/state, fact: (switched_on lamp_1), when: data}}
"""


def write_smart_home(folder, *edits, home=HOME):
    """Write both files, and return their node parameters. Each edit is (old, new) text."""
    robot = ROBOT
    for old, new in edits:
        assert old in robot
        robot = robot.replace(old, new, 1)
    return {"home": write(folder, "home.yaml", home), "robot": write(folder, "robot.yaml", robot)}
