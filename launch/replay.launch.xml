<launch>
  <!-- A bag's observations, played to live nodes on sim time. There is no monitor and no robot, so nothing is commanded. -->
  <arg name="bag" description="A rosbag2 folder, or one data file"/>
  <arg name="bag_namespace" default="auto" description="The robot in the bag, or auto for the first"/>
  <arg name="robot" default="none" description="A robot file, whose facts are read from the bag's sensor topics"/>
  <arg name="home" default="none" description="With robot: the home that the bag was recorded in"/>
  <arg name="persona" default="balanced" description="A bundled persona, a persona file, or a few sentences"/>
  <arg name="model" default="HuggingFaceTB/SmolLM2-360M-Instruct" description="Language model: name, folder, URL or none"/>
  <arg name="encoder" default="none" description="Sentence encoder: name, folder or none"/>
  <arg name="method" default="agenda" description="How to decide: agenda, paper or a baseline"/>
  <arg name="house_rules" default="none" description="Bundled house rules, or a file of them"/>
  <arg name="examples" default="none" description="A file that maps objects to where they are kept"/>
  <arg name="speed" default="30" description="The bag's seconds per second, when not thinking"/>
  <arg name="namespace" default="replay" description="Not a live robot's, whose belief would take in the bag"/>
  <arg name="domain" default="none" description="A PDDL domain, in place of the household's"/>
  <arg name="config" default="$(find-pkg-share ros_value_planner)/config" description="A folder whose files replace the bundled ones"/>
  <arg name="params_file" default="$(find-pkg-share ros_value_planner)/config/parameters.yaml" description="Tuning parameters"/>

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
