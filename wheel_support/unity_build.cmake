# One compiler run a library reads the ROS headers once, and not once an interface. It is known to
# work only with the pinned wheels' generators, and the sources of two of those clash when joined.
get_directory_property(libraries BUILDSYSTEM_TARGETS)
list(FILTER libraries EXCLUDE REGEX "__rosidl_(generator_c|typesupport_introspection_cpp)$")
set_target_properties(${libraries} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
