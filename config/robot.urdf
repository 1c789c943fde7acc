<?xml version="1.0"?>
<!-- Two wheels, a turret with a lift, a telescopic arm, two fingers, and a hook for handles.
     robots/gazebo/description.py repeats the measures that the controllers need.
     The engine reckons efforts for a step of 1 ms, so at our 10 ms a motor gives a tenth of them. -->
<robot name="household_robot">
  <material name="shell"><color rgba="0.95 0.95 0.97 1"/></material>
  <material name="blue"><color rgba="0.05 0.35 0.85 1"/></material>
  <material name="dark"><color rgba="0.12 0.12 0.14 1"/></material>
  <material name="orange"><color rgba="1 0.45 0.05 1"/></material>

  <link name="base_link">
    <inertial><origin xyz="-0.03 0 0.05"/><mass value="45"/><inertia ixx="1.0" iyy="1.0" izz="1.0" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.07"/><geometry><cylinder radius="0.24" length="0.1"/></geometry><material name="blue"/></visual>
    <collision><origin xyz="0 0 0.065"/><geometry><cylinder radius="0.24" length="0.11"/></geometry></collision>
  </link>

  <link name="left_wheel_link">
    <inertial><origin xyz="0 0 0"/><mass value="2"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.06" length="0.04"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.06"/></geometry></collision>
  </link>
  <joint name="left_wheel" type="continuous">
    <parent link="base_link"/><child link="left_wheel_link"/><origin xyz="0 0.19 0.06"/><axis xyz="0 1 0"/>
    <limit effort="80" velocity="30"/>
  </joint>
  <gazebo reference="left_wheel_link">
    <collision><surface><friction>
      <bullet><friction>1.5</friction><rolling_friction>0</rolling_friction></bullet>
      <torsional><coefficient>0</coefficient></torsional>
    </friction></surface></collision>
  </gazebo>

  <link name="right_wheel_link">
    <inertial><origin xyz="0 0 0"/><mass value="2"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0" rpy="1.5708 0 0"/><geometry><cylinder radius="0.06" length="0.04"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.06"/></geometry></collision>
  </link>
  <joint name="right_wheel" type="continuous">
    <parent link="base_link"/><child link="right_wheel_link"/><origin xyz="0 -0.19 0.06"/><axis xyz="0 1 0"/>
    <limit effort="80" velocity="30"/>
  </joint>
  <gazebo reference="right_wheel_link">
    <collision><surface><friction>
      <bullet><friction>1.5</friction><rolling_friction>0</rolling_friction></bullet>
      <torsional><coefficient>0</coefficient></torsional>
    </friction></surface></collision>
  </gazebo>

  <!-- Friction is set by link, so each caster stays one. The front one just clears the floor. -->
  <link name="front_caster_link">
    <inertial><origin xyz="0 0 0"/><mass value="0.5"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="front_caster" type="fixed">
    <parent link="base_link"/><child link="front_caster_link"/><origin xyz="0.2 0 0.0305"/>
  </joint>
  <gazebo reference="front_caster_link">
    <collision><surface><friction>
      <bullet><friction>0</friction><rolling_friction>0</rolling_friction></bullet>
      <torsional><coefficient>0</coefficient></torsional>
    </friction></surface></collision>
  </gazebo>
  <gazebo reference="front_caster"><preserveFixedJoint>true</preserveFixedJoint></gazebo>

  <link name="rear_caster_link">
    <inertial><origin xyz="0 0 0"/><mass value="0.5"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="rear_caster" type="fixed">
    <parent link="base_link"/><child link="rear_caster_link"/><origin xyz="-0.2 0 0.03"/>
  </joint>
  <gazebo reference="rear_caster_link">
    <collision><surface><friction>
      <bullet><friction>0</friction><rolling_friction>0</rolling_friction></bullet>
      <torsional><coefficient>0</coefficient></torsional>
    </friction></surface></collision>
  </gazebo>
  <gazebo reference="rear_caster"><preserveFixedJoint>true</preserveFixedJoint></gazebo>

  <link name="mast">
    <inertial><origin xyz="-0.08 0 0.2"/><mass value="2"/><inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.005"/><geometry><cylinder radius="0.2" length="0.01"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.16 0 0.78"/><geometry><box size="0.07 0.09 1.56"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="-0.16 0 1.6"/><geometry><sphere radius="0.075"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="-0.11 0 1.61"/><geometry><box size="0.06 0.1 0.035"/></geometry><material name="dark"/></visual>
    <collision><origin xyz="-0.16 0 0.78"/><geometry><box size="0.07 0.09 1.56"/></geometry></collision>
  </link>
  <joint name="turret" type="continuous">
    <parent link="base_link"/><child link="mast"/><origin xyz="0 0 0.12"/><axis xyz="0 0 1"/>
    <limit effort="300" velocity="4"/>
  </joint>

  <link name="carriage">
    <inertial><origin xyz="0 0 0"/><mass value="0.6"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-0.16 0 0"/><geometry><box size="0.11 0.13 0.08"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="-0.06 0 0"/><geometry><box size="0.32 0.07 0.06"/></geometry><material name="shell"/></visual>
  </link>
  <joint name="lift" type="prismatic">
    <parent link="mast"/><child link="carriage"/><origin xyz="0 0 0.04"/><axis xyz="0 0 1"/>
    <limit lower="-0.005" upper="1.425" effort="1500" velocity="1"/>
  </joint>

  <link name="tube_1">
    <inertial><origin xyz="0 0 0"/><mass value="0.3"/><inertia ixx="0.005" iyy="0.005" izz="0.005" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-0.06 0 0"/><geometry><box size="0.32 0.058 0.05"/></geometry><material name="blue"/></visual>
  </link>
  <joint name="arm_1" type="prismatic">
    <parent link="carriage"/><child link="tube_1"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.005" upper="0.305" effort="400" velocity="1"/>
  </joint>

  <link name="tube_2">
    <inertial><origin xyz="0 0 0"/><mass value="0.3"/><inertia ixx="0.005" iyy="0.005" izz="0.005" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-0.06 0 0"/><geometry><box size="0.32 0.046 0.04"/></geometry><material name="shell"/></visual>
  </link>
  <joint name="arm_2" type="prismatic">
    <parent link="tube_1"/><child link="tube_2"/><origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.005" upper="0.305" effort="400" velocity="1"/>
  </joint>

  <link name="hand">
    <inertial><origin xyz="0 0 0"/><mass value="0.5"/><inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="-0.16 0 0"/><geometry><box size="0.32 0.034 0.03"/></geometry><material name="blue"/></visual>
    <visual><origin xyz="0 0 -0.02"/><geometry><box size="0.07 0.24 0.03"/></geometry><material name="dark"/></visual>
    <visual><origin xyz="0.085 0 0"/><geometry><box size="0.17 0.015 0.015"/></geometry><material name="orange"/></visual>
    <visual><origin xyz="0.17 0 0"/><geometry><box size="0.015 0.05 0.04"/></geometry><material name="orange"/></visual>
    <!-- Without one, the engine would not wake a resting thing that is grasped. -->
    <collision><origin xyz="0 0 0"/><geometry><sphere radius="0.01"/></geometry></collision>
  </link>
  <joint name="arm_3" type="prismatic">
    <parent link="tube_2"/><child link="hand"/><origin xyz="0.1 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-0.005" upper="0.305" effort="400" velocity="1"/>
  </joint>

  <link name="left_finger_link">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0.006 -0.095"/><geometry><box size="0.04 0.012 0.125"/></geometry><material name="orange"/></visual>
  </link>
  <joint name="left_finger" type="prismatic">
    <parent link="hand"/><child link="left_finger_link"/><origin xyz="0 0.11 0"/><axis xyz="0 -1 0"/>
    <limit lower="-0.005" upper="0.11" effort="20" velocity="1"/>
  </joint>

  <link name="right_finger_link">
    <inertial><origin xyz="0 0 0"/><mass value="0.1"/><inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 -0.006 -0.095"/><geometry><box size="0.04 0.012 0.125"/></geometry><material name="orange"/></visual>
  </link>
  <joint name="right_finger" type="prismatic">
    <parent link="hand"/><child link="right_finger_link"/><origin xyz="0 -0.11 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.005" upper="0.11" effort="20" velocity="1"/>
  </joint>
</robot>
