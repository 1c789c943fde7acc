# Calls and readings that a robot file can `use`. The format is in docs/robot-file.md.
# If an input under `with` has no value here, the robot file must give one.
version: 1

calls:
  navigate_to_pose:
    action: navigate_to_pose
    type: nav2_msgs/action/NavigateToPose
    with: {to: , behavior_tree: ""}
    send: {pose: =to, behavior_tree: =behavior_tree}
    deadline: 300
    part: base
    # Humble has no error_code, and an abort may carry 0. An abort that matches none of these tests
    # counts as a blocked path.
    errors:
      timeout: error_code in (107, 108, 207, 9003)
      hardware_fault: error_code in (102, 202, 9002)
      script_parsing_error: error_code in (101, 201, 203, 204, 9001)

  dock:
    action: dock_robot
    type: nav2_msgs/action/DockRobot
    with: {id: }
    send: {use_dock_id: true, dock_id: =id}
    deadline: 600
    part: base
    errors:
      script_parsing_error: error_code in (901, 902)
      strategy_error: error_code in (904, 905)
      hardware_fault: error_code == 906
      timeout: error_code == 907

  # If the robot is not in the dock, the server aborts the goal with no error code. A server with
  # several dock plugins answers 902 unless it has just docked the robot, or is given `dock_type`.
  # The call is also due if the battery is charging or full, as after a start on the dock.
  undock:
    action: undock_robot
    type: nav2_msgs/action/UndockRobot
    with: {dock_type: ""}
    send: {dock_type: =dock_type}
    part: base
    even_if_aborted: true
    succeeds_if: error_code == 0
    due_if: latest('battery_state').power_supply_status in (1, 4)

  move_group:
    action: move_action
    type: moveit_msgs/action/MoveGroup
    with: {to: , group: , link: , metres: 0.01, radians: 0.1, speed: 0.1}
    send:
      request:
        group_name: =group
        start_state: {is_diff: true}
        num_planning_attempts: 3
        allowed_planning_time: 5
        max_velocity_scaling_factor: =speed
        max_acceleration_scaling_factor: =speed
        goal_constraints:
          - position_constraints:
              - header: =to.header
                link_name: =link
                constraint_region:
                  primitives: [{type: SPHERE, dimensions: [=metres]}]
                  primitive_poses: [=to.pose]
                weight: 1
            orientation_constraints:
              - header: =to.header
                link_name: =link
                orientation: =to.pose.orientation
                absolute_x_axis_tolerance: =radians
                absolute_y_axis_tolerance: =radians
                absolute_z_axis_tolerance: =radians
                weight: 1
      planning_options:
        planning_scene_diff: {is_diff: true, robot_state: {is_diff: true}}
    part: arm
    succeeds_if: error_code.val == 1
    errors:
      timeout: error_code.val == -6
      # There is no plan or no inverse kinematics solution. A grasp from another side may work.
      grasp_failed: error_code.val in (99999, -1, -12, -31)
      hardware_fault: error_code.val in (-4, -23, -24, -25, -29)
      script_parsing_error: error_code.val in (-15, -16, -17, -18, -21)

  # `closed` and `open` are positions of the gripper's joint. The defaults suit a sliding finger.
  # A stall aborts the goal, unless the controller has allow_stalling. The controller reports a goal
  # as reached while the fingers are still 0.01 away, so it is asked again where they came to rest.
  # A turning joint seldom rests exactly at `closed`, so the margin grows with that position.
  grip:
    action: gripper_controller/gripper_cmd
    type: control_msgs/action/GripperCommand
    with: {closed: 0, max_effort: 20, thinnest: 0.003}
    send: {command: {position: =closed, max_effort: =max_effort}}
    deadline: 15
    part: gripper
    even_if_aborted: true
    again_if: reached_goal
    succeeds_if: >-
      (stalled or reached_goal) and abs(position - closed) > max(thinnest, 0.015 * abs(closed))
    other_types:
      - type: control_msgs/action/ParallelGripperCommand
        send: {command: {position: [=closed], effort: [=max_effort]}}
        succeeds_if: >-
          (stalled or reached_goal)
          and abs(state.position[0] - closed) > max(thinnest, 0.015 * abs(closed))

  release:
    action: gripper_controller/gripper_cmd
    type: control_msgs/action/GripperCommand
    with: {open: 0.08, max_effort: 20}
    send: {command: {position: =open, max_effort: =max_effort}}
    deadline: 15
    part: gripper
    succeeds_if: reached_goal
    errors: {strategy_error: true}
    other_types:
      - type: control_msgs/action/ParallelGripperCommand
        send: {command: {position: [=open], effort: [=max_effort]}}
        succeeds_if: reached_goal

  follow_joint_trajectory:
    action: arm_controller/follow_joint_trajectory
    type: control_msgs/action/FollowJointTrajectory
    with: {joints: , positions: , seconds: 3}
    send:
      trajectory:
        joint_names: =joints
        points: [{positions: =positions, time_from_start: =seconds}]
    part: arm
    succeeds_if: error_code == 0
    errors:
      script_parsing_error: error_code in (-1, -2, -3)

  # The robot file must give the `service` for each of these. A response whose `success` is false is
  # a failure.
  trigger: {type: std_srvs/srv/Trigger}
  empty: {type: std_srvs/srv/Empty}
  set_bool:
    type: std_srvs/srv/SetBool
    with: {data: }
    send: {data: =data}

  plansys2: {plansys2: actions_hub, deadline: 300}

readings:
  battery:
    topic: battery_state
    type: sensor_msgs/msg/BatteryState
    quantity: (battery)
    value: percentage
    between: [0, 1]
    step: 0.005
    stale_after: 60

  charged:
    topic: battery_state
    type: sensor_msgs/msg/BatteryState
    fact: (charged)
    when: power_supply_status == 4 or 0.95 <= percentage <= 1
    until: power_supply_status != 4 and not 0.9 <= percentage <= 1
