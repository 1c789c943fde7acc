# The ros-* wheels export the Python headers of the machine that built them. CMake refuses an
# include folder that does not exist. With an installed ROS this changes nothing.
get_directory_property(python_targets IMPORTED_TARGETS)
list(FILTER python_targets INCLUDE REGEX "__rosidl_generator_py$")
foreach(target IN LISTS python_targets)
  get_target_property(includes ${target} INTERFACE_INCLUDE_DIRECTORIES)
  if(includes)
    list(FILTER includes EXCLUDE REGEX "^/opt/python/cp")
    set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${includes})
  endif()
endforeach()
