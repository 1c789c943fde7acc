<launch>
  <!-- Plays a bag's observations to live nodes, on simulated time. There is no monitor and no robot, so nothing is commanded. -->
  <arg name="bag" description="The bag to play: a rosbag2 folder, or one data file."/>
  <arg name="bag_namespace" default="auto" description="The namespace of the robot in the bag, or 'auto' for the first one."/>
  <arg name="robot" default="none" description="A robot file. If it is set, facts are read from the bag's sensor topics."/>
  <arg name="home" default="none" description="The home that the bag was recorded in. It is needed with a robot file."/>
  <arg name="persona" default="balanced" description="The name of a bundled persona, a persona file, or a few sentences."/>
  <arg name="model" default="HuggingFaceTB/SmolLM3-3B" description="The language model: a name, a folder, a server's URL, or 'none'."/>
  <arg name="encoder" default="none" description="The sentence encoder for scenes: a name, a folder, or 'none'."/>
  <arg name="method" default="agenda" description="The decision method: 'agenda', 'paper', or the name of a baseline."/>
  <arg name="house_rules" default="none" description="The name of a bundled set of house rules, or a file of them."/>
  <arg name="examples" default="none" description="A file that maps objects to the places where they are kept."/>
  <arg name="speed" default="30" description="Seconds of the bag to play per real second, except while the reasoner is thinking."/>
  <arg name="namespace" default="replay" description="The namespace of the nodes. Do not use a live robot's, or the bag will change its belief."/>
  <arg name="domain" default="none" description="A PDDL domain file to use instead of the bundled household domain."/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled configuration files."/>
  <arg name="params_file" default="$(find-pkg-share ros_value_planner)/config/parameters.yaml" description="A YAML file of further parameters for the nodes."/>

  <node pkg="ros_value_planner" exec="bag_player" name="bag_player" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param name="bag" value="$(var bag)" type="str"/>
    <param name="bag_namespace" value="$(var bag_namespace)" type="str"/>
    <param name="robot" value="$(var robot)"/>
    <param name="home" value="$(var home)"/>
    <param name="speed" value="$(var speed)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="use_sim_time" value="true"/>
    <param name="exit_on_bad_input" value="true"/>
  </node>

  <node pkg="ros_value_planner" exec="scene_graph" name="scene_graph" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param name="home" value="$(var home)"/>
    <param name="encoder" value="$(var encoder)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="use_sim_time" value="true"/>
    <param name="exit_on_bad_input" value="true"/>
  </node>

  <node pkg="ros_value_planner" exec="value_reasoner" name="value_reasoner" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param from="$(var params_file)"/>
    <param name="persona" value="$(var persona)" type="str"/>
    <param name="model" value="$(var model)"/>
    <param name="method" value="$(var method)"/>
    <param name="house_rules" value="$(var house_rules)"/>
    <param name="examples" value="$(var examples)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="use_sim_time" value="true"/>
    <param name="exit_on_bad_input" value="true"/>
  </node>

  <node pkg="ros_value_planner" exec="pddl_grounder" name="pddl_grounder" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param from="$(var params_file)"/>
    <param name="house_rules" value="$(var house_rules)"/>
    <param name="config" value="$(var config)"/>
    <param name="domain" value="$(var domain)"/>
    <param name="use_sim_time" value="true"/>
    <param name="exit_on_bad_input" value="true"/>
  </node>

  <include file="$(find-pkg-share ros_value_planner)/launch/onlookers.launch.xml">
    <arg name="namespace" value="$(var namespace)"/>
    <arg name="use_sim_time" value="true"/>
    <arg name="params_file" value="$(var params_file)"/>
    <arg name="simulated" value="false"/>
  </include>
</launch>
