version: 1
calls:
  dock:
    action: dock_robot
    type: nav2_msgs/action/DockRobot
    with: {id: }
    send: {dock_id: =id}
    deadline: 300
    part: base
    errors: {timeout: error_code == 907}
readings:
  battery:
    topic: battery_state
    quantity: (battery)
    value: percentage
    between: [0, 1]
