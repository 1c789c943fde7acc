<launch>
  <!-- Starts the four planner nodes and the narrator. You start the robot yourself: see docs/interfaces.md. -->
  <arg name="home" default="five_rooms" description="The name of a bundled home, a home file, or a VirtualHome graph."/>
  <arg name="persona" default="balanced" description="The name of a bundled persona, a persona file, or a few sentences."/>
  <arg name="model" default="HuggingFaceTB/SmolLM3-3B" description="The language model: a name, a folder, a server's URL, or 'none'."/>
  <arg name="encoder" default="sentence-transformers/all-MiniLM-L6-v2" description="The sentence encoder for scenes: a name, a folder, or 'none'."/>
  <arg name="reader" default="bundled" description="The reader of requests in words: 'bundled', a folder from train-reader, or 'none' for rules alone."/>
  <arg name="method" default="agenda" description="The decision method: 'agenda', 'paper', or the name of a baseline."/>
  <arg name="house_rules" default="none" description="The name of a bundled set of house rules, or a file of them."/>
  <arg name="examples" default="none" description="A file that maps objects to the places where they are kept."/>
  <arg name="answers" default="auto" description="The file that keeps the model's answers, 'auto' or 'none'."/>
  <arg name="start_time" default="auto" description="The time of day at the start, as HH:MM, or 'auto' to read the clock."/>
  <arg name="start_date" default="auto" description="The date at the start, as YYYY-MM-DD, or 'auto' for the local date."/>
  <arg name="request" default="none" description="A request to carry out at the start, in words or as a file."/>
  <arg name="speaker" default="none" description="The name of the resident who makes that request."/>
  <arg name="supervise" default="none" description="What a person must approve: none, subgoals or steps."/>
  <arg name="pause_topics" default="none" description="Topics that pause the robot, separated by commas."/>
  <arg name="memory" default="none" description="A file for the robot's experience. With 'none', it is in the state folder."/>
  <arg name="sight" default="home" description="What the robot sees: 'home' or 'room'. With 'room', it knows only what it has seen, and it patrols."/>
  <arg name="record" default="none" description="A new folder to write a bag to."/>
  <arg name="page" default="false" description="Whether to serve the live page."/>
  <arg name="namespace" default="/" description="The namespace of the nodes, topics, services and actions."/>
  <arg name="state_folder" default="$(env ROS_HOME ~/.ros)/value_planner/state/$(var namespace)" description="A folder for the state that must survive a restart: the belief, a changed persona, a pause and the run's progress."/>
  <arg name="use_sim_time" default="false" description="Whether the nodes take their time from /clock."/>
  <arg name="minutes" default="0" description="Minutes of robot time after which the run ends. With 0, it never ends."/>
  <arg name="domain" default="none" description="A PDDL domain file to use instead of the bundled household domain."/>
  <arg name="problem" default="none" description="A PDDL problem file. If it is set, the robot solves it and uses no values."/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled configuration files."/>
  <arg name="engine" default="auto" description="A unified-planning engine, or 'auto' to choose one that suits the problem."/>
  <arg name="params_file" default="$(find-pkg-share ros_value_planner)/config/parameters.yaml" description="A YAML file of further parameters for the nodes."/>
  <arg name="autostart" default="true" description="Whether the four nodes activate themselves. Set it to false if you use a lifecycle manager."/>
  <arg name="start_paused" default="true" description="Whether the robot waits for 'resume' before it starts."/>
  <arg name="awaits_capabilities" default="false" description="Whether to wait for the robot's capabilities before starting."/>
  <arg name="reasoner" default="true" description="Whether to start value_reasoner. Set it to false if that node runs on another host."/>
  <arg name="simulated" default="false" description="Whether to report the simulator's score instead of the monitor's."/>

  <node pkg="ros_value_planner" exec="scene_graph" name="scene_graph" namespace="$(var namespace)" output="screen" respawn="true" respawn_delay="0.5">
    <param from="$(var params_file)"/>
    <param name="home" value="$(var home)"/>
    <param name="encoder" value="$(var encoder)"/>
    <param name="memory" value="$(var memory)"/>
    <param name="sight" value="$(var sight)"/>
    <param name="state_folder" value="$(var state_folder)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="problem" value="$(var problem)"/>
    <param name="autostart" value="$(var autostart)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <node pkg="ros_value_planner" exec="value_reasoner" name="value_reasoner" if="$(var reasoner)" namespace="$(var namespace)" output="screen" respawn="true" respawn_delay="0.5">
    <param from="$(var params_file)"/>
    <param name="persona" value="$(var persona)" type="str"/>
    <param name="model" value="$(var model)"/>
    <param name="reader" value="$(var reader)"/>
    <param name="method" value="$(var method)"/>
    <param name="house_rules" value="$(var house_rules)"/>
    <param name="examples" value="$(var examples)"/>
    <param name="answers" value="$(var answers)"/>
    <param name="state_folder" value="$(var state_folder)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="problem" value="$(var problem)"/>
    <param name="autostart" value="$(var autostart)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <node pkg="ros_value_planner" exec="pddl_grounder" name="pddl_grounder" namespace="$(var namespace)" output="screen" respawn="true" respawn_delay="0.5">
    <param from="$(var params_file)"/>
    <param name="engine" value="$(var engine)"/>
    <param name="house_rules" value="$(var house_rules)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="problem" value="$(var problem)"/>
    <param name="autostart" value="$(var autostart)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <node pkg="ros_value_planner" exec="execution_monitor" name="execution_monitor" namespace="$(var namespace)" output="screen" respawn="true" respawn_delay="0.5">
    <param from="$(var params_file)"/>
    <param name="minutes" value="$(var minutes)"/>
    <param name="start_paused" value="$(var start_paused)"/>
    <param name="launch_id" value="$(anon launch)" type="str"/>
    <param name="awaits_capabilities" value="$(var awaits_capabilities)"/>
    <param name="sight" value="$(var sight)"/>
    <param name="supervise" value="$(var supervise)"/>
    <param name="pause_topics" value="$(var pause_topics)" type="str"/>
    <param name="state_folder" value="$(var state_folder)"/>
    <param name="house_rules" value="$(var house_rules)"/>
    <param name="request" value="$(var request)" type="str"/>
    <param name="speaker" value="$(var speaker)" type="str"/>
    <param name="start_time" value="$(var start_time)" type="str"/>
    <param name="start_date" value="$(var start_date)" type="str"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="problem" value="$(var problem)"/>
    <param name="autostart" value="$(var autostart)"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <include file="$(find-pkg-share ros_value_planner)/launch/onlookers.launch.xml">
    <arg name="record" value="$(var record)"/>
    <arg name="page" value="$(var page)"/>
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="use_sim_time" value="$(var use_sim_time)"/>
    <arg name="params_file" value="$(var params_file)"/>
    <arg name="simulated" value="$(var simulated)"/>
  </include>
</launch>
