<launch>
  <!-- The narrator, and if asked for, the recorder and the live page. The other launch files include this one. -->
  <arg name="record" default="none" description="A new folder to write a bag to"/>
  <arg name="page" default="false" description="Serve the live page"/>
  <arg name="page_address" default="auto" description="Where to serve it: [HOST:]PORT, or auto for loopback"/>
  <arg name="namespace" default="/" description="Namespace of the nodes, topics, services and actions"/>
  <arg name="use_sim_time" default="false" description="Follow /clock"/>
  <arg name="params_file" default="$(find-pkg-share ros_value_planner)/config/parameters.yaml" description="Tuning parameters"/>
  <arg name="simulated" default="false" description="Report the simulator's score, not the monitor's"/>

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
