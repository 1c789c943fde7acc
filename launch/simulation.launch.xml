<launch>
  <!-- Starts the planner with the embedded robot. The arguments of planner.launch.xml work here too. -->
  <arg name="home" default="five_rooms" description="The name of a bundled home, a home file, or a VirtualHome graph."/>
  <arg name="persona" default="balanced" description="The name of a bundled persona, a persona file, or a few sentences."/>
  <arg name="model" default="HuggingFaceTB/SmolLM3-3B" description="The language model: a name, a folder, a server's URL, or 'none'."/>
  <arg name="examples" default="none" description="A file that maps objects to the places where they are kept."/>
  <arg name="answers" default="auto" description="The file that keeps the model's answers, 'auto' or 'none'."/>
  <arg name="namespace" default="/" description="The namespace of the nodes, topics, services and actions."/>
  <arg name="use_sim_time" default="true" description="Whether the nodes take their time from /clock. With false, the simulation runs in real time."/>
  <arg name="minutes" default="20" description="Minutes of robot time after which the run ends. With 0, it never ends."/>
  <arg name="domain" default="none" description="A PDDL domain file to use instead of the bundled household domain."/>
  <arg name="problem" default="none" description="A PDDL problem file. If it is set, the robot solves it and uses no values."/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled configuration files."/>
  <arg name="sight" default="home" description="What the robot sees: 'home' or 'room'. With 'room', it knows only what it has seen, and it patrols."/>
  <arg name="seed" default="0" description="The random seed for events, durations and faults."/>
  <arg name="faults" default="0" description="The fraction of actions that fail, from 0 to 1."/>
  <arg name="lasting" default="0" description="The fraction of faults that persist, from 0 to 1."/>
  <arg name="fault_script" default="none" description="A file of faults to inject at particular steps."/>
  <arg name="state_folder" default="$(env ROS_HOME ~/.ros)/log/$(anon value_planner)" description="A folder for the state that must survive a restart. Each launch gets a new one, because the simulated home starts again."/>
  <arg name="start_paused" default="false" description="Whether the robot waits for 'resume' before it starts."/>
  <arg name="speed" default="30" description="Simulated seconds per real second, except while the robot is thinking."/>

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
