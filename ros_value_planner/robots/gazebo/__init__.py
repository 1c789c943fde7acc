"""A mobile manipulator in Gazebo, in a world that is generated from the home file.

- The world: `house` builds it from `floor_plan`, `rooms`, `furniture` and `parts`, and `sdf` writes
  it. `catalogue` reads the file that says what things look like.
- The simulation: `server` runs Gazebo in another process. `fact_reader` turns its poses into
  facts, and `disturbances` injects what a `scenario` lists.
- The robot: `robot` is the node's core. `skills` are made from `driving` and `arm`, which command
  the `hardware` and use only what `perception` has seen.
- The outputs: `telemetry` and `markers` for RViz, `painter` and `film` for pictures.
"""
