<launch>
  <!-- The planner, driving the embedded robot. The arguments of planner.launch.xml work here too. -->
  <arg name="home" default="five_rooms" description="A bundled home, a home file or a VirtualHome graph"/>
  <arg name="persona" default="balanced" description="A bundled persona, a persona file, or a few sentences"/>
  <arg name="model" default="HuggingFaceTB/SmolLM2-360M-Instruct" description="Language model: name, folder, URL or none"/>
  <arg name="examples" default="none" description="A file that maps objects to where they are kept"/>
  <arg name="namespace" default="/" description="Namespace of the nodes, topics, services and actions"/>
  <arg name="use_sim_time" default="true" description="False runs in real time, with no /clock"/>
  <arg name="minutes" default="20" description="Robot time after which to stop; 0 for never"/>
  <arg name="domain" default="none" description="A PDDL domain, in place of the household's"/>
  <arg name="problem" default="none" description="A PDDL problem to solve, in place of acting by values"/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled ones"/>
  <arg name="sight" default="home" description="With room, it knows only what it has seen, and patrols"/>
  <arg name="seed" default="0" description="Seeds events, durations and faults"/>
  <arg name="faults" default="0" description="The share of actions that fail"/>
  <arg name="lasting" default="0" description="The share of those faults that last"/>
  <arg name="fault_script" default="none" description="A file of faults that strike particular steps"/>
  <arg name="state_folder" default="$(env ROS_HOME ~/.ros)/log/$(anon value_planner)" description="A new one for each launch, as the home starts afresh"/>
  <arg name="start_paused" default="false" description="Do nothing until resumed"/>
  <arg name="speed" default="30" description="Simulated seconds per second, when not thinking"/>

  <include file="$(find-pkg-share ros_value_planner)/launch/planner.launch.xml">
    <arg name="home" value="$(var home)"/>
    <arg name="persona" value="$(var persona)"/>
    <arg name="model" value="$(var model)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="use_sim_time" value="$(var use_sim_time)"/>
    <arg name="minutes" value="$(var minutes)"/>
    <arg name="config" value="$(var config)"/>
    <arg name="domain" value="$(var domain)"/>
    <arg name="problem" value="$(var problem)"/>
    <arg name="state_folder" value="$(var state_folder)"/>
    <arg name="start_paused" value="$(var start_paused)"/>
    <arg name="sight" value="$(var sight)"/>
    <arg name="simulated" value="true"/>
  </include>

  <node pkg="ros_value_planner" exec="embedded_robot" name="embedded_robot" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param name="home" value="$(var home)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="problem" value="$(var problem)"/>
    <param name="examples" value="$(var examples)"/>
    <param name="sight" value="$(var sight)"/>
    <param name="seed" value="$(var seed)"/>
    <param name="faults" value="$(var faults)"/>
    <param name="lasting" value="$(var lasting)"/>
    <param name="fault_script" value="$(var fault_script)"/>
    <param name="speed" value="$(var speed)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>
</launch>
