<launch>
  <!-- Starts the planner with a robot in Gazebo. The arguments of planner.launch.xml work here too. -->
  <arg name="home" default="five_rooms" description="The name of a bundled home, a home file, or a VirtualHome graph."/>
  <arg name="examples" default="none" description="A file that maps objects to the places where they are kept."/>
  <arg name="namespace" default="/" description="The namespace of the nodes, topics, services and actions."/>
  <arg name="minutes" default="20" description="Minutes of robot time after which the run ends. With 0, it never ends."/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled configuration files."/>
  <arg name="domain" default="none" description="A PDDL domain file to use instead of the bundled household domain."/>
  <arg name="seed" default="0" description="The random seed for events and disturbances."/>
  <arg name="scenario" default="none" description="A file of disturbances to inject during the run."/>
  <arg name="gui" default="false" description="Whether to open Gazebo's window."/>
  <arg name="film" default="none" description="A GIF file to record the run in."/>
  <arg name="state_folder" default="$(env ROS_HOME ~/.ros)/log/$(anon value_planner)" description="A folder for the state that must survive a restart. Each launch gets a new one, because the simulated home starts again."/>
  <arg name="start_paused" default="false" description="Whether the robot waits for 'resume' before it starts."/>
  <arg name="speed" default="30" description="The maximum number of simulated seconds per real second. Use 1 to watch the robot."/>

  <include file="$(find-pkg-share ros_value_planner)/launch/planner.launch.xml">
    <arg name="home" value="$(var home)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="use_sim_time" value="true"/>
    <arg name="minutes" value="$(var minutes)"/>
    <arg name="config" value="$(var config)"/>
    <arg name="domain" value="$(var domain)"/>
    <arg name="state_folder" value="$(var state_folder)"/>
    <arg name="start_paused" value="$(var start_paused)"/>
    <arg name="awaits_capabilities" value="true"/>
    <arg name="simulated" value="true"/>
  </include>

  <node pkg="ros_value_planner" exec="gazebo_robot" name="gazebo_robot" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param name="home" value="$(var home)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="examples" value="$(var examples)"/>
    <param name="seed" value="$(var seed)"/>
    <param name="scenario" value="$(var scenario)"/>
    <param name="gui" value="$(var gui)"/>
    <param name="film" value="$(var film)"/>
    <param name="speed" value="$(var speed)"/>
    <param name="use_sim_time" value="true"/>
    <param name="exit_on_bad_input" value="true"/>
  </node>
</launch>
