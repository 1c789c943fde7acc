<launch>
  <!-- Starts the narrator, and optionally the recorder and the live page. The other launch files include this one. -->
  <arg name="record" default="none" description="A new folder to write a bag to."/>
  <arg name="page" default="false" description="Whether to serve the live page."/>
  <arg name="page_address" default="auto" description="The page's address, as [HOST:]PORT, or 'auto' for a free port on loopback."/>
  <arg name="namespace" default="/" description="The namespace of the nodes, topics, services and actions."/>
  <arg name="use_sim_time" default="false" description="Whether the nodes take their time from /clock."/>
  <arg name="params_file" default="$(find-pkg-share ros_value_planner)/config/parameters.yaml" description="A YAML file of further parameters for the nodes."/>
  <arg name="simulated" default="false" description="Whether to report the simulator's score instead of the monitor's."/>

  <node pkg="ros_value_planner" exec="recorder" name="recorder" unless="$(equals $(var record) none)" namespace="$(var namespace)" output="screen">
    <param from="$(var params_file)"/>
    <param name="record" value="$(var record)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <node pkg="ros_value_planner" exec="live_page" name="live_page" if="$(var page)" namespace="$(var namespace)" output="screen" respawn="true" respawn_delay="0.5">
    <param name="page_address" value="$(var page_address)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)"/>
  </node>

  <node pkg="ros_value_planner" exec="narrator" name="narrator" namespace="$(var namespace)" output="screen" on_exit="shutdown">
    <param name="simulated" value="$(var simulated)"/>
  </node>
</launch>
