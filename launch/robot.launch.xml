<launch>
  <!-- The planner, on a robot that a robot file describes. The arguments of planner.launch.xml work here too. -->
  <arg name="robot" description="The robot file: see docs/your-robot.md"/>
  <arg name="home" default="five_rooms" description="The home file"/>
  <arg name="house_rules" default="none" description="Bundled house rules, or a file of them"/>
  <arg name="namespace" default="/" description="Namespace of the nodes, and of the robot file's relative names"/>
  <arg name="state_folder" default="$(env ROS_HOME ~/.ros)/value_planner/state/$(var namespace)" description="Where the belief, a pause and the goals under way are kept"/>
  <arg name="use_sim_time" default="false" description="Follow /clock"/>
  <arg name="domain" default="none" description="A PDDL domain, in place of the household's"/>
  <arg name="problem" default="none" description="A PDDL problem to solve, in place of acting by values"/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled ones"/>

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
