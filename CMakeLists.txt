cmake_minimum_required(VERSION 3.21)
project(ros_value_planner)

option(INTERFACES_ONLY "Set by setup.py, which installs everything else itself" OFF)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)

file(GLOB interface_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interface_files} DEPENDENCIES builtin_interfaces)
include(wheel_support/python_headers.cmake)

if(INTERFACES_ONLY)
  include(wheel_support/unity_build.cmake)
else()
  # rosidl has claimed this package name with ament_python_install_package, which may be called
  # only once, so the sources are laid over its output. What a pip build left in the tree stays out.
  ament_get_python_install_dir(python_dir)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
    ${PROJECT_NAME}/*.py ${PROJECT_NAME}/*.xml ${PROJECT_NAME}/py.typed
    ${PROJECT_NAME}/tools/pages/assets/*
    ${PROJECT_NAME}/reasoner/requests/reading/training/examples/*)
  list(FILTER sources EXCLUDE REGEX "^${PROJECT_NAME}/(msg|srv|action|_native)/")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    install(FILES ${source} DESTINATION ${python_dir}/${folder})
  endforeach()

  file(GLOB executables scripts/*)
  install(PROGRAMS ${executables} DESTINATION lib/${PROJECT_NAME})
  install(PROGRAMS scripts/value-planner DESTINATION bin)
  install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME})
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
