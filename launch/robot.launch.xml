<launch>
  <!-- Starts the planner with a robot that a robot file describes. The arguments of planner.launch.xml work here too. -->
  <arg name="robot" description="The robot file. See docs/your-robot.md."/>
  <arg name="home" default="five_rooms" description="The home file, or the name of a bundled home."/>
  <arg name="house_rules" default="none" description="The name of a bundled set of house rules, or a file of them."/>
  <arg name="namespace" default="/" description="The namespace of the nodes, and of the relative names in the robot file."/>
  <arg name="state_folder" default="$(env ROS_HOME ~/.ros)/value_planner/state/$(var namespace)" description="A folder for the state that must survive a restart: the belief, a pause and the active goals."/>
  <arg name="use_sim_time" default="false" description="Whether the nodes take their time from /clock."/>
  <arg name="domain" default="none" description="A PDDL domain file to use instead of the bundled household domain."/>
  <arg name="problem" default="none" description="A PDDL problem file. If it is set, the robot solves it and uses no values."/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled configuration files."/>

  <include file="$(find-pkg-share ros_value_planner)/launch/planner.launch.xml">
    <arg name="home" value="$(var home)"/>
    <arg name="house_rules" value="$(var house_rules)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="state_folder" value="$(var state_folder)"/>
    <arg name="use_sim_time" value="$(var use_sim_time)"/>
    <arg name="domain" value="$(var domain)"/>
    <arg name="problem" value="$(var problem)"/>
    <arg name="config" value="$(var config)"/>
    <arg name="awaits_capabilities" value="true"/>
  </include>

  <node pkg="ros_value_planner" exec="robot_bridge" name="robot_bridge" namespace="$(var namespace)" output="screen" respawn="true" respawn_delay="0.1">
    <param name="robot" value="$(var robot)"/>
    <param name="home" value="$(var home)"/>
    <param name="house_rules" value="$(var house_rules)"/>
    <param name="state_folder" value="$(var state_folder)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="problem" value="$(var problem)"/>
    <param name="config" value="$(var config)"/>
  </node>
</launch>
