# The type of /tf, which has no wheel. Only the pip build compiles it.
cmake_minimum_required(VERSION 3.21)
project(tf2_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
rosidl_generate_interfaces(${PROJECT_NAME} msg/TFMessage.msg DEPENDENCIES geometry_msgs)
include(../python_headers.cmake)
ament_package()
