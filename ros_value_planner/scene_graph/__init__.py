"""The scene_graph node, which keeps the belief, its embedding and the robot's memory.

`core` handles each observation: `observation_order` drops its outdated parts, `new_objects`
completes its new objects, and `belief_publisher` saves and publishes the resulting belief.
"""
