metadata:
  locations: $DATA/example_location_data.yaml
  objects: $DATA/example_object_data.yaml
robots:
  - name: robot
    radius: 0.1
    location: kitchen
    pose: {position: {x: 1.2, y: 1.2}}
    path_planner: {type: rrt}
    path_executor: {type: constant_velocity, linear_velocity: 1.0}
rooms:
  - name: kitchen
    footprint: {type: box, dims: [4, 4]}
  - name: study
    footprint: {type: box, dims: [2, 2]}
    pose: {position: {x: 5, y: 0}}
hallways:
  - room_start: kitchen
    room_end: study
    width: 0.7
    is_open: false
locations:
  - name: table0
    category: table
    parent: kitchen
    pose: {position: {x: 0, y: -0.5}}
objects:
  - name: apple0
    category: apple
    parent: table0
