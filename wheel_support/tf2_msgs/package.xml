<package format="3">
  <name>tf2_msgs</name>
  <version>0.0.0</version>
  <description>TFMessage alone, for where no ROS is installed</description>
  <maintainer email="maintainers@ros-value-planner.invalid">ros_value_planner maintainers</maintainer>
  <license>Apache-2.0</license>
  <member_of_group>rosidl_interface_packages</member_of_group>
</package>
