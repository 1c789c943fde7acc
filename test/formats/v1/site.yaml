version: 1
map: map.yaml
rooms:
  hall: [[0, 0], [4, 4]]
  küche: [[4, 0], [8, 0], [8, 4], [4, 4]]
poses:
  hall: {x: 2, y: 2}
  küche: {x: 6, y: 2, yaw: 1.5}
tops:
  counter_1: {outline: [[7.3, 1.6], [7.9, 2.4]], height: 0.9}
masses:
  milk_1: 1.1
